//! The command on queens and permutations.

use std::fs::File;
use std::hint::black_box;

use crate::Result;
use crate::baselines::{permutations, queens};
use crate::measure::{function, program, silenced};
use crate::report::Bench;
use crate::tools::backtrail;

pub(super) fn run(bench: &Bench) -> Result<()> {
    let count = |n, threads| {
        move || program(&mut backtrail(&format!("count queens {n} --threads {threads}"))?)
    };
    for n in [16, 17] {
        let classic = || function(|| Ok(queens::mirrored(black_box(n))));
        bench.compare(
            &format!("`count queens {n}`"),
            count(n, 1),
            "bitmask recursion with mirror",
            classic,
        )?;
    }
    bench.patient().compare(
        "`count queens 17`, two threads",
        count(17, 2),
        "one thread",
        count(17, 1),
    )?;

    let ours = || silenced(&mut backtrail("list permutations 11 --threads 1")?);
    let peer =
        || function(|| Ok(permutations::write(11, File::create("/dev/null")?).map(|()| "")?));
    bench.compare("`list permutations 11`", ours, "`itertools` 0.14", peer).map(drop)
}
