//! End-to-end tests, which drive the real program.

mod classic;
mod cover;
mod flatzinc;
mod model;
mod paths;
mod program;
mod sweep;
mod trace;
