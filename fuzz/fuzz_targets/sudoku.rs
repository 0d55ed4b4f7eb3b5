//! Sudoku, as grids and as lines.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::model::sudoku;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, choice| {
        Ok(sudoku::read(text, (choice >= 128).then_some(usize::from(choice % 32)))?.instances)
    });
});
