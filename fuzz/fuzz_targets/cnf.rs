//! Formulas in the DIMACS CNF format.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::cnf;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, _| Ok([cnf::read(text)?]));
});
