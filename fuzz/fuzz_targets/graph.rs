//! Graphs in every format, told from the text or given by name.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::paths::{self, GraphOptions};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, choice| {
        let mut options = GraphOptions::default();
        (options.directed, options.visit_all) = (choice & 16 != 0, choice & 32 != 0);
        options.weights = choice & 2 != 0;
        options.from = (choice & 1 != 0).then(|| "1".into());
        options.to = (choice & 64 != 0).then(|| "2".into());
        options.max_length = (choice >= 128).then_some(usize::from(choice % 16));
        let formats =
            ["edges", "counted", "csv", "arrows", "adjacency", "matrix", "dimacs", "mtx", "tsplib"];
        options.format = formats.get(text.len() % 36).and_then(|name| name.parse().ok());
        Ok([paths::graph(text, &options)?])
    });
});
