//! The words under a drawing.

/// What a [`Scene`](crate::Scene) shows, and how to read it.
///
/// ```
/// use backtrail_view::{Caption, Layout, Scene};
///
/// let caption = Caption::new("How often each square is used.").scale(["0%", "50%", "100%"]);
/// let scene = Scene::new(Layout::board(2, 2)).captioned(caption.key("blank", "never"));
/// assert!(scene.svg("squares").contains(">never</text>"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caption {
    pub(crate) text: String,
    pub(crate) scale: Option<[String; 3]>,
    pub(crate) keys: Vec<(String, String)>,
}

impl Caption {
    /// A sentence or two, with no legend.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Adds a bar of the [heat](crate::Fill::Heat) colours, with what its start, middle and end stand for.
    #[must_use]
    pub fn scale(self, ticks: [impl Into<String>; 3]) -> Self {
        Self { scale: Some(ticks.map(Into::into)), ..self }
    }

    /// Adds a line to the legend: something that the picture shows, and what it means.
    #[must_use]
    pub fn key(mut self, sample: impl Into<String>, meaning: impl Into<String>) -> Self {
        self.keys.push((sample.into(), meaning.into()));
        self
    }
}
