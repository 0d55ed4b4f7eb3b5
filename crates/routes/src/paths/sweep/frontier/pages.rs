//! The pages that hold counts. They pass from the spent parts of a level to the next level.
//!
//! They are mapped, not allocated: a heap keeps the room of small pages when larger ones are wanted.

use backtrail::{Reason, Reservation, Run};

use parking_lot::Mutex;

use crate::paths::sweep::out_of_memory;

/// The most words in a page that several blocks share.
pub(super) const LARGEST_PAGE: usize = 1 << 20;
const SMALLEST_PAGE: usize = 1 << 9;

#[cfg(not(target_family = "wasm"))]
fn zeroed(bytes: usize) -> Option<memmap2::MmapMut> {
    memmap2::MmapMut::map_anon(bytes).ok()
}

/// WebAssembly has only the heap.
#[cfg(target_family = "wasm")]
fn zeroed(bytes: usize) -> Option<Vec<u64>> {
    bytemuck::try_zeroed_vec(bytes / size_of::<u64>()).ok()
}

pub(super) struct Page {
    #[cfg(not(target_family = "wasm"))]
    map: memmap2::MmapMut,
    #[cfg(target_family = "wasm")]
    map: Vec<u64>,
    /// How many of its words are in use.
    pub(super) used: usize,
    memory: Reservation,
}

impl Page {
    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.map)
    }

    #[inline]
    pub(super) fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.map)
    }

    pub(super) fn bytes(&self) -> usize {
        self.memory.bytes()
    }
}

/// Why a step was given up.
pub(crate) enum Setback {
    Stopped(Reason),
    /// Counts of several words have outgrown the memory. The run goes on.
    TooWide,
}

impl From<Reason> for Setback {
    fn from(reason: Reason) -> Self {
        Self::Stopped(reason)
    }
}

pub(super) struct Pages {
    /// The pages that are free, and how many bytes more may be allocated.
    spare: Mutex<(Vec<Page>, usize)>,
    pub(super) page_words: usize,
    run: Run,
}

impl Pages {
    pub(super) fn new(run: &Run) -> Self {
        Self {
            spare: Mutex::new((Vec::new(), usize::MAX)),
            page_words: SMALLEST_PAGE,
            run: run.clone(),
        }
    }

    /// Starts on a level for which pages of about `words` are best, and `bytes` of pages may be added
    /// to those in use.
    pub(super) fn restart(&mut self, words: usize, bytes: usize) {
        if !(words / 2..=words * 4).contains(&self.page_words) {
            self.page_words = words.next_power_of_two().clamp(SMALLEST_PAGE, LARGEST_PAGE);
        }
        let (spare, allowance) = self.spare.get_mut();
        spare.retain(|page| page.words().len() == self.page_words);
        *allowance = bytes.saturating_sub(spare.iter().map(Page::bytes).sum());
    }

    pub(super) fn spare_bytes(&self) -> usize {
        self.spare.lock().0.iter().map(Page::bytes).sum()
    }

    pub(super) fn take_back(&self, pages: Vec<Page>) {
        let (spare, allowance) = &mut *self.spare.lock();
        for page in pages {
            if page.words().len() == self.page_words {
                spare.push(page);
            } else {
                *allowance = allowance.saturating_add(page.bytes());
            }
        }
    }

    /// An empty page of so many words.
    pub(super) fn page(&self, words: usize) -> Result<Page, Setback> {
        let bytes = words.saturating_mul(size_of::<u64>());
        let (spare, allowance) = &mut *self.spare.lock();
        if words == self.page_words
            && let Some(mut page) = spare.pop()
        {
            page.used = 0;
            return Ok(page);
        }
        // A page of another size takes the place of spare ones.
        let dropped = spare.drain(spare.len().saturating_sub(words / self.page_words)..);
        let freed: usize = dropped.map(|page| page.bytes()).sum();
        *allowance = allowance.saturating_add(freed).checked_sub(bytes).ok_or(Setback::TooWide)?;
        let memory = self.run.reserve(bytes)?;
        Ok(Page { map: zeroed(bytes).ok_or_else(|| out_of_memory(&self.run))?, used: 0, memory })
    }
}
