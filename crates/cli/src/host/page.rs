//! The surroundings in the playground: one thread, and the object `host` of `web/site/worker.js`.
//!
//! No signal comes here. The page stops a run by ending its worker.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::time::Duration;

use backtrail::{Run, Stop};
use wasm_bindgen::prelude::wasm_bindgen;
use web_time::Instant;

use crate::failure::Failure;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(js_name = read)]
    fn file(name: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(js_name = save)]
    fn keep(name: &str, bytes: &[u8]);
    #[wasm_bindgen(js_name = print)]
    fn output(bytes: &[u8]);
    #[wasm_bindgen(js_name = remark)]
    pub(crate) fn print_remark(text: &str);
    #[wasm_bindgen(js_name = progress)]
    pub(crate) fn show_progress(share: Option<f64>, text: String);
}

pub(crate) const IS_PROCESS: bool = false;

pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    file(&path.to_string_lossy()).ok_or_else(|| io::ErrorKind::NotFound.into())
}

pub(crate) fn exists(path: &Path) -> bool {
    read(path).is_ok()
}

pub(crate) fn check_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    keep(&path.to_string_lossy(), bytes);
    Ok(())
}

pub(crate) fn print(bytes: &[u8]) -> io::Result<()> {
    output(bytes);
    Ok(())
}

pub(crate) fn print_usage(usage: &clap::Error) {
    print_remark(&usage.to_string());
}

pub(crate) fn takes_colour() -> bool {
    false
}

pub(crate) fn shows_progress(_: bool) -> bool {
    true
}

pub(crate) fn clear_progress() {
    show_progress(None, String::new());
}

pub(crate) fn catch_signals(_: Stop, _: bool) {}

pub(crate) fn signal_exit_code() -> Option<u8> {
    None
}

pub(crate) fn load_within<T>(
    run: &Run,
    load: impl FnOnce(&Run) -> Result<T, Failure>,
) -> Result<T, Failure> {
    load(run)
}

/// It does its work if that is due at the given time, and returns whether it goes on.
type Task = Box<dyn FnMut(Instant) -> bool>;

thread_local! {
    static TASKS: RefCell<Vec<Task>> = RefCell::default();
}

/// With no other thread, tasks run whenever the run is checked.
pub(crate) fn every(pause: Duration, run: &Run, mut task: impl FnMut() -> bool + 'static) {
    let mut due = Instant::now();
    let when_due = move |now| {
        now < due || {
            due = now + pause;
            task()
        }
    };
    TASKS.with_borrow_mut(|tasks| tasks.push(Box::new(when_due)));
    let _ = run.clone().on_check(|_| {
        let now = Instant::now();
        TASKS.with_borrow_mut(|tasks| tasks.retain_mut(|task| task(now)));
    });
}
