//! Backtrail beside Gecode, through the real `minizinc`. `.ci/minizinc` runs these.

mod current;
mod driver;
mod globals;
mod models;
mod random;
mod stored;
