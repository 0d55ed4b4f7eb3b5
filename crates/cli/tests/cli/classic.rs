//! End-to-end tests: classic.
