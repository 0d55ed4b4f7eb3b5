//! The colours behind marks.

/// A colour that says more about a mark. It is light in the light theme and dark in the dark one, so that
/// text can be read on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fill {
    /// One of several groups, counted from 0, such as the parts of a partition.
    Group(u32),
    /// How much, from 0 to 255.
    Heat(u8),
}

/// Red, green and blue.
type Rgb = [u8; 3];

/// The luminances within which each theme's ink has a contrast of 4.5, with a little to spare.
const DARKEST_BY_DAY: f64 = 0.26;
const LIGHTEST_BY_NIGHT: f64 = 0.135;

impl Fill {
    /// In the light theme.
    pub(crate) fn rgb(self) -> Rgb {
        match self {
            Self::Group(group) => {
                shade(group, [0.78, 0.68, 0.86], 0.02, |it| luminance(it) >= DARKEST_BY_DAY)
            }
            Self::Heat(heat) => blend([255, 250, 225], [245, 105, 60], heat),
        }
    }

    fn night_rgb(self) -> Rgb {
        match self {
            Self::Group(group) => {
                shade(group, [0.42, 0.22, 0.3], -0.02, |it| luminance(it) <= LIGHTEST_BY_NIGHT)
            }
            Self::Heat(heat) => blend([52, 46, 44], [176, 62, 22], heat),
        }
    }

    /// As a `style` attribute of SVG. `page/palette.css` switches to the second colour.
    pub(crate) fn style(self) -> String {
        let hex = |[red, green, blue]: Rgb| format!("#{red:02x}{green:02x}{blue:02x}");
        format!(r#"style="fill:{};--night:{}""#, hex(self.rgb()), hex(self.night_rgb()))
    }
}

/// A group's hue at one of three lightnesses, which moves by `step` until text is legible on it. Hues a
/// golden angle apart stay distinct however many there are.
fn shade(group: u32, lightnesses: [f64; 3], step: f64, is_legible: impl Fn(Rgb) -> bool) -> Rgb {
    let hue = (6.8 + f64::from(group) * 4.583_592) % 12.0;
    let mut light = lightnesses[group as usize / 5 % 3];
    loop {
        let colour = [0.0, 8.0, 4.0].map(|offset: f64| {
            let turn = (offset + hue) % 12.0;
            let away = (turn - 3.0).min(9.0 - turn).clamp(-1.0, 1.0);
            (255.0 * (light - 0.75 * light.min(1.0 - light) * away)) as u8
        });
        if is_legible(colour) {
            return colour;
        }
        light += step;
    }
}

fn blend(cold: [u32; 3], hot: [u32; 3], heat: u8) -> Rgb {
    let heat = u32::from(heat);
    [0, 1, 2].map(|at| ((cold[at] * (255 - heat) + hot[at] * heat) / 255) as u8)
}

/// As the Web Content Accessibility Guidelines define it.
fn luminance(colour: Rgb) -> f64 {
    let [red, green, blue] = colour.map(|part| match f64::from(part) / 255.0 {
        low @ ..=0.04045 => low / 12.92,
        high => ((high + 0.055) / 1.055).powf(2.4),
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markup::PALETTE;

    #[test]
    fn ink_can_be_read_on_every_fill_in_both_themes() {
        let inks = PALETTE.lines().filter_map(|line| line.trim().strip_prefix("--ink: #"));
        let rgb = |hex: &str| [0, 2, 4].map(|at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap());
        let [by_day, by_night] = Vec::from_iter(inks.map(rgb))[..] else { panic!("two themes") };
        let contrast = |light, dark| (luminance(light) + 0.05) / (luminance(dark) + 0.05);
        for fill in (0..2000).map(Fill::Group).chain((0..=255).map(Fill::Heat)) {
            assert!(contrast(fill.rgb(), by_day) >= 4.5, "{fill:?}");
            assert!(contrast(by_night, fill.night_rgb()) >= 4.5, "{fill:?} in the dark");
        }
    }
}
