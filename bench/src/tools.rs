//! Where the programs and the inputs are.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Result, measure};

const FIRST_RELEASE: &str = "2a4dd64";
pub(crate) const LAST_RELEASE: &str = "ceb58f7";

/// A file under `bench/`, such as `inputs/cover/soma.dlx`.
pub(crate) fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(name)
}

/// A file or program in the folder of the release build.
pub(crate) fn built(name: &str) -> Result<PathBuf> {
    Ok(std::env::current_exe()?.with_file_name(name))
}

/// One of our programs: from the folder that `BACKTRAIL_PROGRAMS` names, or else as built.
pub(crate) fn ours(name: &str) -> Result<PathBuf> {
    match std::env::var_os("BACKTRAIL_PROGRAMS") {
        Some(folder) => Ok(std::path::absolute(folder)?.join(name)),
        None => built(name),
    }
}

/// The files of a folder that have this extension, in order.
pub(crate) fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let all = std::fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut files: Vec<_> =
        all.filter(|path| path.extension().is_some_and(|it| it == extension)).collect();
    files.sort();
    Ok(files)
}

/// The `backtrail` command, run in `bench/`. `arguments` are separated by spaces.
pub(crate) fn backtrail(arguments: &str) -> Result<Command> {
    let mut command = Command::new(ours("backtrail")?);
    command.args(arguments.split(' ')).current_dir(file(""));
    Ok(command)
}

/// The interpreter of a private Python environment, after installing `packages` into it.
pub(crate) fn python(packages: &[impl AsRef<OsStr>]) -> Result<PathBuf> {
    let folder = built("bench-python")?;
    let python = folder.join("bin/python");
    if !python.exists() {
        measure::program(Command::new("python3").args(["-m", "venv"]).arg(folder))?;
    }
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    measure::program(Command::new(&python).args(install).args(packages))?;
    Ok(python)
}

/// Node with a script of the repository, run in `bench/`, after installing the packages that it needs.
pub(crate) fn node(script: &str) -> Result<Command> {
    let root = file("..");
    if !root.join("node_modules").exists() {
        measure::program(Command::new("npm").args(["ci", "--silent"]).current_dir(&root))?;
    }
    let mut command = Command::new("node");
    command.arg(root.join(script)).current_dir(file(""));
    Ok(command)
}

/// A MiniZinc model under `bench/`, compiled with Backtrail's library.
pub(crate) fn compiled(name: &str, folder: &Path) -> Result<PathBuf> {
    let flat = folder.join(name.replace('/', "-") + ".fzn");
    if !flat.exists() {
        measure::program(Command::new(ours("fzn-backtrail")?).arg("--install").arg(folder))?;
        let mut compile = Command::new("minizinc");
        compile.arg("--solver").arg(folder.join("backtrail.msc"));
        compile.args(["-c", "--no-output-ozn", "--fzn"]).arg(&flat);
        measure::program(compile.arg(file(name)))?;
    }
    Ok(flat)
}

/// The command of the first release.
pub(crate) fn released() -> Result<PathBuf> {
    release(FIRST_RELEASE)
}

/// The command at a commit, built from the repository's history.
pub(crate) fn release(commit: &str) -> Result<PathBuf> {
    let folder = built("released")?.join(commit);
    let program = folder.join("target/release/backtrail");
    if !program.exists() {
        std::fs::create_dir_all(&folder)?;
        let archive = folder.join("source.tar");
        let mut git = Command::new("git");
        measure::program(
            git.args(["archive", commit, "-o"]).arg(&archive).current_dir(file("..")),
        )?;
        measure::program(Command::new("tar").arg("-xf").arg(&archive).current_dir(&folder))?;
        let build = [
            "build",
            "--quiet",
            "--release",
            "--locked",
            "-p",
            "backtrail-cli",
            "--target-dir",
            "target",
        ];
        measure::program(Command::new("cargo").args(build).current_dir(&folder))?;
    }
    Ok(program)
}
