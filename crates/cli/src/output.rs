//! Standard output, buffered for speed and yet prompt, and remarks on standard error.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::Duration;

use backtrail::Run;
use parking_lot::Mutex;

use crate::failure::Failure;
use crate::host;

const BUFFER_BYTES: usize = 1 << 16;
const FLUSH_EVERY: Duration = Duration::from_millis(50);

/// Writes a line to standard error.
pub(crate) fn remark(text: impl Display) {
    host::print_remark(&format!("{text}\n"));
}

#[derive(Clone, Default)]
pub(crate) struct Output(Arc<Mutex<Buffer>>);

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    /// The first error; nothing is written after it.
    error: Option<io::Error>,
}

impl Buffer {
    fn flush(&mut self) -> Result<(), Failure> {
        if self.error.is_none() && !self.bytes.is_empty() {
            self.error = host::print(&self.bytes).err();
        }
        self.bytes.clear();
        self.error.as_ref().map_or(Ok(()), |error| Err(Failure::writing("the output", error)))
    }
}

impl Output {
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Flushes in the background, so that a solution shows although the next is far off, and ends
    /// the run if that fails.
    pub(crate) fn keep_flushing(&self, run: &Run) {
        let (output, stop) = (self.clone(), run.stop_handle());
        host::every(FLUSH_EVERY, run, move || {
            output.flush().inspect_err(|_| stop.cancel()).is_ok()
        });
    }

    /// Lets `write` append whole lines.
    #[inline]
    pub(crate) fn append(&self, write: impl FnOnce(&mut Vec<u8>)) -> Result<(), Failure> {
        let mut buffer = self.0.lock();
        write(&mut buffer.bytes);
        if buffer.bytes.len() >= BUFFER_BYTES { buffer.flush() } else { Ok(()) }
    }

    pub(crate) fn line(&self, text: impl Display) -> Result<(), Failure> {
        // Writing to a vector cannot fail.
        self.append(|bytes| drop(writeln!(bytes, "{text}")))
    }

    pub(crate) fn flush(&self) -> Result<(), Failure> {
        self.0.lock().flush()
    }
}
