//! Asking for memory before it is read. Where there is no way to ask, the read just waits.
#![allow(unsafe_code)]

#[inline(always)]
pub fn prefetch(words: &[u64]) {
    #[cfg(target_arch = "x86_64")]
    for line in words.chunks(8) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        #[allow(unused_unsafe)]
        // SAFETY: every x86-64 processor has it, and it changes nothing.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(line.as_ptr().cast());
        }
    }
    let _ = words;
}
