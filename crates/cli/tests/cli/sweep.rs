//! End-to-end tests: sweep.
