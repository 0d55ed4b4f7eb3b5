//! End-to-end tests: cover.
