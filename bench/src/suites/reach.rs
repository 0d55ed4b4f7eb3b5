//! Large counts with no peer, on every core. They take minutes, so they run only when named.

use crate::report::Bench;
use crate::{Result, measure, tools};

pub(super) fn run(bench: &Bench) -> Result<()> {
    for arguments in [
        "count maze --open 17x17",
        "count maze --open 21x21 --memory 16G",
        "count knight 8x8 --closed --threads 1",
        "count subgraphs partitions --grid 8x8 --parts 8 --part-size 8",
        "count subgraphs partitions --grid 9x9 --parts 9 --part-size 9 --memory 16G",
        "count cover inputs/cover/ypent15x15.dlx",
    ] {
        bench.alone(&format!("`{arguments}`"), || {
            measure::program(&mut tools::backtrail(arguments)?)
        })?;
    }
    Ok(())
}
