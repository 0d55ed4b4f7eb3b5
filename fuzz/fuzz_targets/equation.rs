//! Equations, one to a line.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::model::equation::Equation;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, choice| {
        let equation = Equation::new(text.lines()).base((choice % 32).into());
        Ok([equation.leading_zeros(choice >= 128).build()?])
    });
});
