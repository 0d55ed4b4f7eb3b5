//! The colours behind marks.

/// A colour that says more about a mark. All are light, so dark text can be read on them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fill {
    /// One of several groups, counted from 0, such as the parts of a partition.
    Group(u32),
    /// How much, from 0 to 255.
    Heat(u8),
}

impl Fill {
    /// Red, green and blue.
    pub(crate) fn rgb(self) -> [u8; 3] {
        match self {
            // Hues a golden angle apart stay distinct however many there are.
            Self::Group(group) => {
                let hue = (6.8 + f64::from(group) * 4.583_592) % 12.0;
                let light = [0.78, 0.68, 0.86][group as usize / 5 % 3];
                [0.0, 8.0, 4.0].map(|offset: f64| {
                    let turn = (offset + hue) % 12.0;
                    let away = (turn - 3.0).min(9.0 - turn).clamp(-1.0, 1.0);
                    (255.0 * (light - 0.75 * (1.0 - light) * away)) as u8
                })
            }
            Self::Heat(heat) => {
                let (cold, hot, heat) = ([255, 250, 225], [245, 105, 60], u32::from(heat));
                [0, 1, 2].map(|at| ((cold[at] * (255 - heat) + hot[at] * heat) / 255) as u8)
            }
        }
    }

    /// As a `style` attribute of SVG.
    pub(crate) fn style(self) -> String {
        let [red, green, blue] = self.rgb();
        format!(r#"style="fill:#{red:02x}{green:02x}{blue:02x}""#)
    }
}
