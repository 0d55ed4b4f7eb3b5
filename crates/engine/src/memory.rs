//! A run's memory limit, and how much of it is taken.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::cgroup;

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

    pub(crate) fn in_use(&self) -> usize {
        self.used.load(Relaxed)
    }

    pub(crate) fn peak(&self) -> usize {
        self.peak.load(Relaxed)
    }

    pub(crate) fn release(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Whether `total` is within `eighths` of the limit.
    #[inline]
    pub(crate) fn allows(&self, total: usize, eighths: u128) -> bool {
        (total <= ALWAYS_AFFORDABLE && self.limit.load(Relaxed) == DEFAULT)
            || total as u128 * 8 <= self.limit() as u128 * eighths
    }

    /// Takes `bytes` if the total is then [allowed](Self::allows).
    pub(crate) fn take(&self, bytes: usize, eighths: u128) -> bool {
        let fits = |total: &usize| self.allows(*total, eighths);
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
        let allotted = cgroup::memory_limit("/".as_ref()).unwrap_or(u64::MAX);
        let half = system.total_memory().min(allotted) / 2;
        usize::try_from(half).unwrap_or(usize::MAX / 2).max(ALWAYS_AFFORDABLE)
    })
}
