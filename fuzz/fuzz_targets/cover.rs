//! Exact covers in the DLX format.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::cover;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, _| Ok([cover::read(text)?]));
});
