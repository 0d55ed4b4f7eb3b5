//! Drawings, as a board and as its own pieces.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::pack::{Board, PackOptions, Pieces, pack};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, _| {
        Ok([pack(&Board::read(text)?, &Pieces::read(text)?, &PackOptions::default())?])
    });
});
