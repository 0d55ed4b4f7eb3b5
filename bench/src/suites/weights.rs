//! The travelling salesman, on random cities. There is no peer.

use crate::report::Bench;
use crate::{Result, measure, tools};

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("cities.tsp");
    for cities in [20, 50, 100] {
        bench.alone(&format!("The cheapest tour of {cities} cities, slowest of ten"), || {
            let mut slowest: Option<measure::Measure> = None;
            for seed in 0..10 {
                let mut rng = fastrand::Rng::with_seed(seed);
                let places = (1..=cities)
                    .map(|at| format!("{at} {} {}\n", rng.u32(..1000), rng.u32(..1000)));
                let header = format!("TYPE: TSP\nDIMENSION: {cities}\nEDGE_WEIGHT_TYPE: EUC_2D\n");
                std::fs::write(
                    &path,
                    header + "NODE_COORD_SECTION\n" + &places.collect::<String>(),
                )?;
                let arguments = "count subgraphs cycles --visit-all --weights --best --threads 1";
                let mut command = tools::backtrail(arguments)?;
                let ran = measure::program(command.arg(&path).stderr(std::process::Stdio::null()))?;
                slowest = slowest.filter(|it| it.seconds > ran.seconds).or(Some(ran));
            }
            Ok(slowest.ok_or("no run")?)
        })?;
    }
    Ok(())
}
