//! The one place where bytes become text.

use std::borrow::Cow;
use std::io::Read;

use backtrail::InputError;
use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;

use super::lines;

/// The largest input that is read, in bytes, both before and after it is unpacked.
pub const MOST_INPUT_BYTES: usize = 256 << 20;
/// Room for an xz dictionary as large as the largest input.
const MOST_XZ_KIB: u32 = 300 << 10;

/// Text from the bytes of a file: UTF-8, or UTF-16 with a byte order mark, perhaps packed by gzip or xz.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    within_limit(bytes, "")?;
    let bytes = match bytes {
        [0x1f, 0x8b, ..] => Cow::Owned(unpacked(MultiGzDecoder::new(bytes), "gzip")?),
        [0xfd, b'7', b'z', b'X', b'Z', ..] => {
            Cow::Owned(unpacked(XzReader::new_mem_limit(bytes, true, MOST_XZ_KIB), "xz")?)
        }
        _ => Cow::Borrowed(bytes),
    };
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    let bad = |c| c == '\0' || (malformed && c == char::REPLACEMENT_CHARACTER);
    if (malformed || text.contains('\0'))
        && let Some(line) = lines(&text).find(|line| line.text.contains(bad))
    {
        return Err(line.error(
            "this is not UTF-8 text; save the file as UTF-8, and unpack any archive but .gz or .xz",
        ));
    }
    Ok(text.into_owned())
}

fn unpacked(archive: impl Read, format: &str) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    archive.take(MOST_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(|error| {
        InputError::new(format!(
            "cannot unpack this {format} file, which may be damaged or cut short: {error}"
        ))
    })?;
    within_limit(&bytes, " when it is unpacked")?;
    Ok(bytes)
}

fn within_limit(bytes: &[u8], when: &str) -> Result<(), InputError> {
    if bytes.len() > MOST_INPUT_BYTES {
        return Err(InputError::new(format!(
            "the input is over {} MiB{when}",
            MOST_INPUT_BYTES >> 20
        )));
    }
    Ok(())
}
