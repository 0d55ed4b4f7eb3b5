//! End-to-end tests: trace.
