//! The memory limit. Whatever can grow large reserves its bytes before it allocates them.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Reason, Run};

/// Up to here the default limit is taken to hold, which spares small runs from asking the system.
const ALWAYS_AFFORDABLE: usize = 16 << 20;
const DEFAULT: usize = usize::MAX;

#[derive(Debug)]
pub(crate) struct Account {
    limit: AtomicUsize,
    used: AtomicUsize,
    peak: AtomicUsize,
}

impl Default for Account {
    fn default() -> Self {
        Self { limit: DEFAULT.into(), used: 0.into(), peak: 0.into() }
    }
}

impl Account {
    pub(crate) fn set_limit(&self, bytes: usize) {
        self.limit.store(bytes.min(DEFAULT - 1), Relaxed);
    }

    pub(crate) fn limit(&self) -> usize {
        match self.limit.load(Relaxed) {
            DEFAULT => half_the_machine(),
            limit => limit,
        }
    }

    pub(crate) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    /// Takes `bytes` if the total then stays within `eighths` of the limit.
    fn take(&self, bytes: usize, eighths: u128) -> bool {
        let fits = |total: &usize| {
            (*total <= ALWAYS_AFFORDABLE && self.limit.load(Relaxed) == DEFAULT)
                || *total as u128 * 8 <= self.limit() as u128 * eighths
        };
        self.used
            .fetch_update(Relaxed, Relaxed, |used| used.checked_add(bytes).filter(fits))
            .map(|before| self.peak.fetch_max(before + bytes, Relaxed))
            .is_ok()
    }
}

fn half_the_machine() -> usize {
    static HALF: OnceLock<usize> = OnceLock::new();
    *HALF.get_or_init(|| {
        let mut system = sysinfo::System::new();
        system.refresh_memory();
        let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        let half = system.total_memory().min(container) / 2;
        usize::try_from(half).unwrap_or(usize::MAX / 2).max(ALWAYS_AFFORDABLE)
    })
}

/// A share of a run's memory limit, given back when dropped. See [`Run::reserve`].
#[derive(Debug)]
pub struct Reservation {
    run: Run,
    bytes: usize,
}

impl Reservation {
    /// A reservation of nothing, to be resized.
    pub fn empty(run: &Run) -> Self {
        Self { run: run.clone(), bytes: 0 }
    }

    /// The bytes held.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Changes the size, or stops the run if the limit forbids it.
    pub fn resize(&mut self, bytes: usize) -> Result<(), Reason> {
        if self.set(bytes, 8) { Ok(()) } else { Err(self.run.halt(Reason::MemoryLimit)) }
    }

    /// Changes the size of something the run can do without, such as a cache. It leaves an eighth
    /// of the limit to what is needed, and a refusal does not stop the run.
    pub fn try_resize(&mut self, bytes: usize) -> bool {
        self.set(bytes, 7)
    }

    fn set(&mut self, bytes: usize, eighths: u128) -> bool {
        let account = self.run.account();
        if bytes <= self.bytes {
            account.used.fetch_sub(self.bytes - bytes, Relaxed);
        } else if !account.take(bytes - self.bytes, eighths) {
            return false;
        }
        self.bytes = bytes;
        true
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.set(0, 8);
    }
}
