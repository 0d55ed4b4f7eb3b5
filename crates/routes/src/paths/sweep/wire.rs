//! The numbers in a checkpoint: seven bits to a byte, lowest first, the top bit set on all but the
//! last (LEB128).

use std::io::{self, BufRead, Read, Write};

use backtrail::Reason;

/// Why a saved state was not read to its end.
pub(crate) enum Unreadable {
    Damaged(io::Error),
    Stopped(Reason),
}

impl Unreadable {
    pub(crate) fn damaged(why: &'static str) -> Self {
        Self::Damaged(io::Error::other(why))
    }
}

impl From<io::Error> for Unreadable {
    fn from(error: io::Error) -> Self {
        Self::Damaged(error)
    }
}

impl From<Reason> for Unreadable {
    fn from(reason: Reason) -> Self {
        Self::Stopped(reason)
    }
}

pub(crate) fn ensure(holds: bool, otherwise: &'static str) -> Result<(), Unreadable> {
    if holds { Ok(()) } else { Err(Unreadable::damaged(otherwise)) }
}

pub(crate) fn put(out: &mut dyn Write, numbers: impl IntoIterator<Item = u64>) -> io::Result<()> {
    for mut number in numbers {
        while number >= 0x80 {
            out.write_all(&[number as u8 | 0x80])?;
            number >>= 7;
        }
        out.write_all(&[number as u8])?;
    }
    Ok(())
}

pub(crate) fn get<T: TryFrom<u128>>(input: &mut dyn BufRead) -> Result<T, Unreadable> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let mut byte = [0];
        input.read_exact(&mut byte)?;
        number |= u128::from(byte[0] & 0x7f) << shift;
        if byte[0] < 0x80 {
            return T::try_from(number).map_err(|_| Unreadable::damaged("a number is too large"));
        }
    }
    Err(Unreadable::damaged("a number is too large"))
}

/// Reads `len` bytes, allocating only for those that are really there.
pub(crate) fn bytes(
    input: &mut dyn BufRead,
    len: u64,
    into: &mut Vec<u8>,
) -> Result<(), Unreadable> {
    into.clear();
    ensure(input.take(len).read_to_end(into)? as u64 == len, "it ends early")
}
