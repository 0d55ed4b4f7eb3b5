//! How far a search has come, shown once it has lasted a second.

use std::sync::Arc;
use std::time::Duration;

use backtrail::{Progress, Run};
use backtrail_problems::{Incumbent, Instance, Job};
use parking_lot::Mutex;
use web_time::Instant;

use crate::host;
use crate::units::{duration, rounded};

const FIRST_DRAWN: Duration = Duration::from_secs(1);
const DRAW_EVERY: Duration = Duration::from_millis(100);

/// Draws a run's progress until it is dropped, which it notes here.
pub(crate) struct Watcher(Arc<Mutex<bool>>);

impl Watcher {
    pub(crate) fn start(run: &Run) -> Self {
        let watched = run.clone().watched();
        let (started, nodes_before) = (Instant::now(), run.stats().nodes);
        // The share that a resumed count starts from is known only once it has been seen.
        let mut first: Option<(Instant, f64)> = None;
        Self::drawing(run, move || {
            let Some(progress) = watched.progress() else {
                first = None;
                return;
            };
            let (since, from) = *first.get_or_insert((Instant::now(), progress.share));
            if started.elapsed() >= FIRST_DRAWN {
                let nodes = watched.stats().nodes - nodes_before;
                let rate = nodes as f64 / started.elapsed().as_secs_f64();
                draw(&progress, rate, (progress.share - from) / since.elapsed().as_secs_f64());
            }
        })
    }

    /// Shows the best objective so far.
    pub(crate) fn of_optimum(instance: &Instance, job: &Job) -> Self {
        let (instance, watched, started) = (instance.clone(), job.clone(), Instant::now());
        Self::drawing(&job.run, move || {
            if let Some(best) = watched.best_so_far().filter(|_| started.elapsed() >= FIRST_DRAWN) {
                host::show_progress(None, best_so_far(&instance, &best));
            }
        })
    }

    fn drawing(run: &Run, mut draw: impl FnMut() + Send + 'static) -> Self {
        let over = Arc::new(Mutex::new(false));
        let watcher = Self(over.clone());
        host::every(DRAW_EVERY, run, move || {
            let is_over = over.lock();
            if !*is_over {
                draw();
            }
            !*is_over
        });
        watcher
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        *self.0.lock() = true;
        host::clear_progress();
    }
}

/// What an optimisation has reached, in words.
pub(crate) fn best_so_far(instance: &Instance, best: &Incumbent) -> String {
    let bound = best
        .exact_bound
        .as_ref()
        .map_or(String::new(), |it| format!(" (bound {})", instance.value_text(it)));
    format!("best so far: {}{bound}", instance.value_text(&best.exact_value))
}

/// `pace` is the share done in a second.
fn draw(progress: &Progress, nodes_per_second: f64, pace: f64) {
    let share = progress.share.min(0.999);
    let left = match pace > 0.0 {
        true => format!("{} left", duration((1.0 - share) / pace)),
        false => "time left unknown".into(),
    };
    let (solutions, rate) = (rounded(progress.solutions.to_f64()), rounded(nodes_per_second));
    let text = format!("{:.1}%, {left}, {solutions} found, {rate} nodes/s", share * 100.0);
    host::show_progress(Some(share), text);
}
