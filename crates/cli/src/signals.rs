//! Ctrl-C and SIGTERM: they stop the search, which then says how far it came.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::thread::sleep;
use std::time::Duration;

use backtrail::{Reason, Stop};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// How long a stopped run may take to end, for instance while its reader does not read.
const GRACE: Duration = Duration::from_millis(500);

/// The exit code for the signal that has come, or 0.
static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(crate) fn exit_code() -> Option<u8> {
    u8::try_from(EXIT_CODE.load(SeqCst)).ok().filter(|&code| code > 0)
}

/// Fails once a signal has come, a moment before the run hears of it.
pub(crate) fn check() -> Result<(), Reason> {
    exit_code().map_or(Ok(()), |_| Err(Reason::Cancelled))
}

/// From now on a signal cancels the run. One that is `saving` gets all the time it needs for its last
/// write, unless a second signal comes.
pub(crate) fn catch(stop: Stop, saving: bool) {
    // Once this is set, a signal ends the process at once.
    let abrupt = Arc::new(AtomicBool::new(false));
    for (signal, code) in [(SIGINT, 130), (SIGTERM, 143)] {
        // Where a signal cannot be caught it keeps its usual effect.
        let _ = flag::register_conditional_shutdown(signal, code, abrupt.clone());
        let _ = flag::register_usize(signal, EXIT_CODE.clone(), code as usize);
    }
    std::thread::spawn(move || {
        let code = loop {
            match exit_code() {
                Some(code) => break code,
                None => sleep(LOOK_EVERY),
            }
        };
        stop.cancel();
        sleep(GRACE);
        abrupt.store(true, SeqCst);
        if !saving {
            signal_hook::low_level::exit(code.into());
        }
    });
}
