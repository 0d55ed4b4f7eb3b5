//! Mazes in every format.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::paths::{self, MazeOptions, Moves};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, choice| {
        let mut options = MazeOptions::default();
        options.moves = [Moves::Knight, Moves::Four, Moves::Eight][usize::from(choice % 3)];
        options.max_length = (choice >= 128).then_some(usize::from(choice % 32));
        Ok([paths::maze(text, &options)?])
    });
});
