//! Boards for rooks, alone and in batches.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::rooks;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, choice| match choice {
        0..8 => Ok(vec![rooks::board(text, choice.into())?]),
        _ => rooks::batch(text),
    });
});
