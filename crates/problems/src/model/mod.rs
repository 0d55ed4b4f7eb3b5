//! Constraint models over whole numbers.
