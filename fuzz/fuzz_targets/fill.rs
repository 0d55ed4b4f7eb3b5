//! A rule on the first line, and under it a grid to fill.
#![no_main]

use backtrail_fuzz::try_reader;
use backtrail_problems::model::fill::Fill;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    try_reader(bytes, |text, choice| {
        let (rule, grid) = text.split_once('\n').unwrap_or(("a < b", text));
        let fill = Fill::new().values(-1..=(choice % 16).into()).repeat(choice >= 128);
        Ok([fill.rule(rule)?.read(grid)?])
    });
});
