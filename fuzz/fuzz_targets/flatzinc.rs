//! FlatZinc.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::flatzinc;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, _| Ok([flatzinc::read(text)?]));
});
