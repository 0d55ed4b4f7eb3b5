//! End-to-end tests: flatzinc.
