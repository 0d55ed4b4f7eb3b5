//! The weights that a file gives its edges, as they were written.

/// One edge's weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Weight<'a> {
    /// The edge's place in the file's list.
    pub edge: usize,
    pub text: &'a str,
}

impl Weight<'_> {
    pub fn value(&self) -> Option<f64> {
        number(self.text)
    }
}

/// A number with a decimal point or a decimal comma.
pub(crate) fn number(text: &str) -> Option<f64> {
    let respelled = || text.replace(',', ".").replace('−', "-").parse().ok();
    text.parse().ok().or_else(|| text.contains([',', '−']).then(respelled)?)
}

/// Whether it is a number, perhaps with a unit, as in `4km` and `12 min`.
pub(crate) fn is_quantity(text: &str) -> bool {
    let figure = text.trim_end_matches(char::is_alphabetic);
    text.len() - figure.len() <= 5 && number(figure.trim_end()).or_else(|| number(text)).is_some()
}

/// In the order of their edges, some of which may have none. The texts share one string.
#[derive(Debug, Default)]
pub struct Weights {
    texts: String,
    /// The edge, and where the text starts and ends.
    entries: Vec<[u32; 3]>,
}

impl Weights {
    pub fn push(&mut self, edge: usize, text: &str) {
        let start = self.texts.len();
        self.texts.push_str(text);
        self.entries.push([edge, start, self.texts.len()].map(|number| number as u32));
    }

    pub(crate) fn last_edge(&self) -> Option<usize> {
        self.entries.last().map(|entry| entry[0] as usize)
    }

    /// Gives a later edge, `copy`, the weight of `edge`.
    pub fn repeat(&mut self, edge: usize, copy: usize) {
        if let Ok(at) = self.entries.binary_search_by_key(&(edge as u32), |entry| entry[0]) {
            let [_, start, end] = self.entries[at];
            self.entries.push([copy as u32, start, end]);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Weight<'_>> {
        self.entries.iter().map(|entry| {
            let [edge, start, end] = entry.map(|number| number as usize);
            Weight { edge, text: &self.texts[start..end] }
        })
    }
}
