//! Parts of a whole as percentages, on a scale of colours that fits them.

use backtrail_view::{Caption, Fill, Mark, Tone};
use num_bigint::BigUint;
use num_traits::{CheckedDiv, ToPrimitive};

/// The percentages that the hottest colour may stand for.
const TOPS: [u32; 6] = [2, 4, 10, 20, 50, 100];

pub(super) struct Shares<'a> {
    total: &'a BigUint,
    top: u32,
}

impl<'a> Shares<'a> {
    pub(super) fn new<'p>(total: &'a BigUint, parts: impl Iterator<Item = &'p BigUint>) -> Self {
        let most = parts.max().cloned().unwrap_or_default() * 100u32;
        Self { total, top: TOPS.into_iter().find(|&top| most <= total * top).unwrap_or(100) }
    }

    /// A part's percentage on its colour. Only the whole is 100%, and no part is 0%.
    pub(super) fn mark(&self, part: &BigUint) -> Mark {
        let share = (part * 10_000u32).checked_div(self.total).and_then(|it| it.to_u32());
        let share = share.unwrap_or(0);
        let text = match (share + 50) / 100 {
            0 => "<1%".into(),
            100 if part < self.total => ">99%".into(),
            percentage => format!("{percentage}%"),
        };
        let heat = (255 * share / (100 * self.top)).min(255) as u8;
        Mark::new(text, Tone::Plain).filled(Fill::Heat(heat))
    }

    pub(super) fn caption(&self, text: String) -> Caption {
        Caption::new(text).scale([0, self.top / 2, self.top].map(|tick| format!("{tick}%")))
    }
}
