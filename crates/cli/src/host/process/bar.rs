//! The progress bar on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

const STEPS: u64 = 1000;

static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Takes the bar off the screen while `write` uses the terminal.
pub(super) fn without(write: impl FnOnce()) {
    match &*BAR.lock() {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

/// Draws the share that is done, or without one a spinner.
pub(crate) fn show_progress(share: Option<f64>, text: String) {
    let mut bar = BAR.lock();
    let bar = bar.get_or_insert_with(if share.is_some() { new } else { ProgressBar::new_spinner });
    if let Some(share) = share {
        bar.set_position((share * STEPS as f64) as u64);
    }
    bar.set_message(text);
}

pub(crate) fn clear_progress() {
    if let Some(bar) = BAR.lock().take() {
        bar.finish_and_clear();
    }
}

fn new() -> ProgressBar {
    let style = ProgressStyle::with_template("[{bar:16}] {wide_msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    ProgressBar::new(STEPS).with_style(style)
}
