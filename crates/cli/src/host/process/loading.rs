//! Reading the input on a thread of its own, so that a stop need not wait for the reader.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{panic, thread};

use backtrail::Run;

use crate::failure::Failure;

const LOOK_EVERY: Duration = Duration::from_millis(5);
/// How long after a stop the reader may take to finish, or to clear up after itself.
const GRACE: Duration = Duration::from_millis(40);
/// As much as a main thread has.
const STACK_BYTES: usize = 8 << 20;

/// What `load` gives, unless the run stops first. Then the thread is left to end with the process.
pub(crate) fn load_within<T: Send + 'static>(
    run: &Run,
    load: impl FnOnce(&Run) -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    let ((sender, loaded), shared) = (mpsc::channel(), run.clone());
    let reader = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(load(&shared))))
        .map_err(|error| Failure::input(format!("cannot start a thread: {error}")))?;
    loop {
        let going = run.check();
        match loaded.recv_timeout(if going.is_ok() { LOOK_EVERY } else { GRACE }) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Timeout) => going?,
            Err(RecvTimeoutError::Disconnected) => {
                panic::resume_unwind(reader.join().expect_err("it sends unless it panics"))
            }
        }
    }
}
