//! What mazes, graphs and knight's tours share: routes, as the verbs want them.

mod counting;
pub(crate) mod methods;
pub(crate) mod presentation;
mod reach;
mod survey;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod weighted;
