//! Every verb on every problem.
