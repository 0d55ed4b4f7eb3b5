//! The viewer with 200,000 events and more: the page's size, and how it opens and scrubs in Chromium.

use std::cell::OnceCell;
use std::path::Path;

use serde_json::Value;

use crate::measure::{self, Measure};
use crate::report::Bench;
use crate::{Result, tools};

const EVENTS: u64 = 200_000;
/// Each is cut at the page's default size.
const PROBLEMS: [&str; 2] = ["queens 10", "knight 6x6"];
/// The fields of `measure.js`. A jump of the scrubber is timed to its frame, at the 95th percentile.
const FIGURES: [(&str, &str); 3] =
    [("opening", "open"), ("folded", "scrub, p95"), ("unfolded", "scrub with all in view, p95")];

pub(super) fn run(bench: &Bench) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let page = folder.path().join("search.html");
    for problem in PROBLEMS {
        let write = || {
            let mut trace = tools::backtrail(&format!("trace {problem} --output"))?;
            let written = measure::program(trace.arg(&page).stderr(std::process::Stdio::null()))?;
            let megabytes = page.metadata()?.len() as f64 / 1e6;
            Ok(Measure { answer: format!("a page of {megabytes:.2} MB"), ..written })
        };
        bench.alone(&format!("{problem}: write"), write)?;

        // One visit gives all three figures.
        let visit = OnceCell::new();
        for (field, work) in FIGURES {
            bench.alone(&format!("{problem}: {work}"), || {
                let figures = visit.get_or_init(|| write().and_then(|_| in_chromium(&page)));
                let figures = figures.as_ref().map_err(ToString::to_string)?;
                let seconds = figures[field].as_f64().ok_or("the browser gave no time")?;
                Ok(Measure {
                    seconds,
                    bytes: None,
                    answer: format!("{} events", figures["events"]),
                })
            })?;
        }
    }
    Ok(())
}

fn in_chromium(page: &Path) -> Result<Value> {
    let mut script = tools::node("crates/view/tests/browser/measure.js")?;
    let figures: Value = serde_json::from_str(&measure::program(script.arg(page))?.answer)?;
    if figures["events"].as_u64() < Some(EVENTS) {
        return Err(format!("the trace has only {} events", figures["events"]).into());
    }
    Ok(figures)
}
