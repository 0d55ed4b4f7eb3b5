//! End-to-end tests: paths.
