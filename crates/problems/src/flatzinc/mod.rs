//! FlatZinc, the language that MiniZinc compiles to.
