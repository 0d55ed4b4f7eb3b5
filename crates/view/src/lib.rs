//! Pictures of states and searches. It knows no puzzle.
//!
//! A [`Picture`] is text for a terminal. A [`Scene`] is a board, a graph or a table with marks on it,
//! and draws itself as SVG. A [`Trace`] follows any problem that implements [`Depict`], and writes its
//! search as text, JSON, a tree or a page to step through.

mod caption;
mod chart;
mod deduction;
mod depict;
mod drawing;
mod fill;
mod markup;
mod outlined;
mod output;
mod picture;
mod prospect;
mod scene;
mod summary;
mod totals;
mod trace;
mod tracer;

pub use caption::Caption;
pub use chart::{Bar, bar_chart};
pub use deduction::Deduction;
pub use depict::Depict;
pub use fill::Fill;
pub use picture::Picture;
pub use prospect::Prospect;
pub use scene::{Layout, Mark, Scene, Tone};
pub use summary::{Ending, Summary, Tally};
pub use trace::{Format, Trace};
pub use tracer::{Event, Tracer};
