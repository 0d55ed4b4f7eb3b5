//! A solution drawn into a file.

use std::fs;
use std::path::Path;

use backtrail_problems::Instance;
use backtrail_view::Format;

use crate::failure::Failure;

/// Refuses a file name of the wrong kind, or in no folder, before the search.
pub(crate) fn check(path: &Path) -> Result<(), Failure> {
    if Format::of_file(path) != Some(Format::Svg) {
        return Err(Failure::input(format!(
            "{}: a solution is drawn as a .svg file",
            path.display()
        )));
    }
    let folder = fs::metadata(path.with_file_name("."));
    folder.map(drop).map_err(|error| Failure::writing(path.display(), &error))
}

pub(crate) fn write(path: &Path, instance: &Instance, solution: &[i64]) -> Result<(), Failure> {
    save(path, instance.scene(solution).svg(&instance.title()).as_bytes())
}

pub(crate) fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    fs::write(path, bytes).map_err(|error| Failure::writing(path.display(), &error))
}
