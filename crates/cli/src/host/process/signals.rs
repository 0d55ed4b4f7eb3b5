//! Ctrl-C and other signals: they stop the search, which then saves, and says how far it came.

use std::ffi::c_int;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};
use std::thread::sleep;
use std::time::Duration;

use backtrail::Stop;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

const LOOK_EVERY: Duration = Duration::from_millis(10);
/// How long a stopped run may take to end, for instance while its reader does not read.
const GRACE: Duration = Duration::from_millis(500);

/// The exit code for the signal that has come, or 0.
static EXIT_CODE: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(crate) fn signal_exit_code() -> Option<u8> {
    u8::try_from(EXIT_CODE.load(SeqCst)).ok().filter(|&code| code > 0)
}

/// From now on a signal cancels the run. One that is `saving` gets all the time it needs for its last
/// write, unless Ctrl-C or SIGTERM comes twice.
pub(crate) fn catch_signals(stop: Stop, saving: bool) {
    // Once `abrupt` is set, Ctrl-C or SIGTERM ends the process at once.
    let [abrupt, asked] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
    // Where a signal cannot be caught it keeps its usual effect.
    for signal in [SIGINT, SIGTERM] {
        let _ = flag::register_conditional_shutdown(signal, 128 + signal, abrupt.clone());
        let _ = flag::register(signal, asked.clone());
    }
    for signal in [SIGINT, SIGTERM].into_iter().chain(notices()) {
        let _ = flag::register_usize(signal, EXIT_CODE.clone(), 128 + signal as usize);
    }
    std::thread::spawn(move || {
        let code = loop {
            match signal_exit_code() {
                Some(code) => break code,
                None => sleep(LOOK_EVERY),
            }
        };
        stop.cancel();
        while saving && !asked.load(SeqCst) {
            sleep(LOOK_EVERY);
        }
        sleep(GRACE);
        abrupt.store(true, SeqCst);
        if !saving {
            signal_hook::low_level::exit(code.into());
        }
    });
}

/// The signals by which a system says that the terminal has closed, or that a job's time is nearly up.
/// It may repeat them unasked, so they never cut a save short. One that is ignored, as under `nohup`,
/// stays so.
#[cfg(unix)]
fn notices() -> impl Iterator<Item = c_int> {
    use signal_hook::consts::{SIGHUP, SIGUSR1, SIGXCPU};
    [SIGHUP, SIGUSR1, SIGXCPU].into_iter().filter(|&signal| !is_ignored(signal))
}

#[cfg(not(unix))]
fn notices() -> impl Iterator<Item = c_int> {
    std::iter::empty()
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeroes are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
