//! What mazes, graphs and knight's tours share: routes, as the verbs want them.

mod circuit;
mod counting;
pub(crate) mod front;
mod histogram;
mod length;
pub(crate) mod methods;
mod reach;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod weighted;
