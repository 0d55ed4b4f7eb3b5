//! A solution drawn into a file.

use std::path::Path;

use backtrail_problems::Instance;
use backtrail_view::Format;

use crate::failure::Failure;
use crate::host;

/// Refuses a file name of the wrong kind, or in no folder, before the search.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    if Format::of_file(path) != Some(Format::Svg) {
        return Err(Failure::input(format!(
            "{}: a solution is drawn as a .svg file",
            path.display()
        )));
    }
    host::check_folder(path).map_err(|error| Failure::writing(path.display(), &error))
}

pub(crate) fn write(path: &Path, instance: &Instance, solution: &[i64]) -> Result<(), Failure> {
    save(path, instance.scene(solution).svg(&instance.title()).as_bytes())
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    host::save(path, bytes).map_err(|error| Failure::writing(path.display(), &error))
}
