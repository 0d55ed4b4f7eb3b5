//! Searching without the GIL, and yet hearing Ctrl-C.
//!
//! Python handles a signal only when its main thread asks. So the search runs on another thread,
//! while the caller's waits and asks now and then.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use backtrail::Run;
use parking_lot::Mutex;
use pyo3::exceptions::PyRuntimeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

const ASK_EVERY: Duration = Duration::from_millis(20);

/// A thread with the usual stack of a main one, since callbacks may recurse in Python.
pub(crate) fn searcher() -> thread::Builder {
    thread::Builder::new().name("backtrail".into()).stack_size(8 << 20)
}

/// Raises if a signal, or whoever has set this thread's `poll`, wants the search to end.
pub(crate) fn ask(py: Python<'_>) -> PyResult<()> {
    static POLL: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    py.check_signals()?;
    let poll = POLL.import(py, "backtrail._interrupt", "poll")?.call_method0(intern!(py, "get"))?;
    if poll.is_none() { Ok(()) } else { poll.call0().map(drop) }
}

/// Does `work` on a thread that Python did not start. If that `calls_back`, the thread keeps one state in Python, which
/// would otherwise be made anew for each call.
pub(crate) fn on_searcher<T: Send>(calls_back: bool, work: impl FnOnce() -> T + Send) -> Option<T> {
    if calls_back { Python::try_attach(|py| py.detach(work)) } else { Some(work()) }
}

/// The next message, or `None` if the sender has gone. A signal's exception cancels the run.
pub(crate) fn receive<T: Send>(
    py: Python<'_>,
    from: &Mutex<Receiver<T>>,
    run: &Run,
) -> PyResult<Option<T>> {
    loop {
        if let Some(Ok(ready)) = from.try_lock().map(|from| from.try_recv()) {
            return Ok(Some(ready));
        }
        match py.detach(|| from.lock().recv_timeout(ASK_EVERY)) {
            Ok(message) => return Ok(Some(message)),
            Err(RecvTimeoutError::Disconnected) => return Ok(None),
            Err(RecvTimeoutError::Timeout) => {
                ask(py).inspect_err(|_| run.stop_handle().cancel())?
            }
        }
    }
}

/// Does `work`, which stops when `run` does.
pub(crate) fn wait_for<T: Send>(
    py: Python<'_>,
    (run, calls_back): (&Run, bool),
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| {
        let work = move || on_searcher(calls_back, work).map(|done| sender.send(done).is_ok());
        let worker = searcher().spawn_scoped(scope, work)?;
        let result = receive(py, &Mutex::new(receiver), run);
        // The worker may need the GIL to get to its end.
        let _ = py.detach(|| worker.join());
        result?.ok_or_else(broken)
    })
}

pub(crate) fn broken() -> PyErr {
    PyRuntimeError::new_err("the search failed from a fault in Backtrail; please report it")
}
