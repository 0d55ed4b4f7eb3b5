//! Permutations by `itertools`, formatted by hand.

use std::io::{self, Write};

use itertools::Itertools;

/// Writes the permutations of 1 to `n`, for `n` below 100, a line each.
pub(crate) fn write(n: u8, mut out: impl Write) -> io::Result<()> {
    let mut bytes = Vec::new();
    for permutation in (1..=n).permutations(n.into()) {
        for item in permutation {
            if item >= 10 {
                bytes.push(b'0' + item / 10);
            }
            bytes.extend([b'0' + item % 10, b' ']);
        }
        bytes.pop();
        bytes.push(b'\n');
        if bytes.len() >= 1 << 16 {
            out.write_all(&bytes)?;
            bytes.clear();
        }
    }
    out.write_all(&bytes)
}
