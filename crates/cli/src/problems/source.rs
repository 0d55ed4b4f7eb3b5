//! Input files, with `-` for standard input.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use backtrail_problems::{InputError, decode};
use parking_lot::Mutex;

use crate::failure::Failure;
use crate::host;

/// The text of each pipe, for a problem that is [read again](crate::resume).
static PIPED: Mutex<Vec<(PathBuf, Arc<String>)>> = Mutex::new(Vec::new());

/// Hands the text of a file to `parse`, and puts the file's name before any error.
pub(crate) fn read<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T, InputError>,
) -> Result<T, Failure> {
    let piped = path == Path::new("-");
    let name = if piped { "standard input".into() } else { path.display().to_string() };
    let named = |error| Failure::input(format!("{name}: {error}"));
    let kept = PIPED.lock().iter().find(|(own, _)| own == path).map(|(_, text)| text.clone());
    if let Some(text) = kept {
        return parse(&text).map_err(named);
    }
    let bytes =
        host::read(path).map_err(|error| Failure::input(format!("cannot read {name}: {error}")))?;
    let text = Arc::new(decode(&bytes).map_err(named)?);
    drop(bytes);
    if is_pipe(path) {
        PIPED.lock().push((path.into(), text.clone()));
    }
    parse(&text).map_err(named)
}

/// Whether it can be read only once.
pub(crate) fn is_pipe(path: &Path) -> bool {
    path == Path::new("-") || path.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir())
}
