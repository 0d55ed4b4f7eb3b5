//! Input files, with `-` for standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use backtrail_problems::{InputError, MOST_INPUT_BYTES, decode};

use crate::failure::Failure;

/// Hands the text of a file to `parse`, and puts the file's name before any error.
pub(crate) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, InputError>,
) -> Result<T, Failure> {
    let piped = path == Path::new("-");
    let name = if piped { "standard input".into() } else { path.display().to_string() };
    let bytes = if piped { read_all(io::stdin()) } else { File::open(path).and_then(read_all) };
    let bytes = bytes.map_err(|error| Failure::input(format!("cannot read {name}: {error}")))?;
    let text = decode(&bytes);
    drop(bytes);
    text.and_then(|text| parse(&text)).map_err(|error| Failure::input(format!("{name}: {error}")))
}

/// Reads just past the limit, for `decode` to refuse.
fn read_all(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(MOST_INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
