//! Pictures of states and searches. It knows no puzzle.
//!
//! A [`Picture`] is text for a terminal. A [`Scene`] is a board, a graph or a table with marks on it.
//! A problem that implements [`Depict`] can be followed by a [`Tracer`].

mod picture;
mod scene;
mod tracer;

pub use picture::Picture;
pub use scene::{Depict, Layout, Mark, Scene, Tone};
pub use tracer::{Event, Tracer};
