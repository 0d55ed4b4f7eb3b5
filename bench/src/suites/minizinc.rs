//! A collection of MiniZinc models, beside Gecode and Pumpkin: how many each solves or proves in time.
//!
//! Each folder of the collection gives its median model with its median data, by file size. Each solver
//! gets FlatZinc from its own library, and the compiling is not timed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::report::Bench;
use crate::{Result, measure, tools};

const LIMIT: Duration = Duration::from_secs(10);
const COMPILING_LIMIT: Duration = Duration::from_secs(30);

struct Solver {
    name: &'static str,
    /// What MiniZinc knows it by, and the command that takes FlatZinc.
    configuration: PathBuf,
    program: PathBuf,
    flags: &'static [&'static str],
}

/// What a solver made of an instance.
#[derive(Default)]
struct Outcome {
    /// If it solved it, refuted it or proved an optimum.
    seconds: Option<f64>,
    has_solution: bool,
    /// The last objective, turned round if need be so that less is better.
    cost: Option<i64>,
}

impl Outcome {
    fn contradicts(&self, other: &Self) -> bool {
        let is_beaten = other.cost.zip(self.cost).is_some_and(|(other, own)| other < own);
        self.seconds.is_some() && (is_beaten || (other.has_solution && !self.has_solution))
    }
}

pub(super) fn run(bench: &Bench) -> Result<()> {
    let collection = bench.collection.as_ref().ok_or("it needs --collection FOLDER")?;
    let scratch = tempfile::tempdir()?;
    let ours = tools::ours("fzn-backtrail")?;
    measure::program(Command::new(&ours).arg("--install").arg(scratch.path()))?;
    let solver = |name, configuration: &str, program: &Path, flags| Solver {
        name,
        configuration: configuration.into(),
        program: program.into(),
        flags,
    };
    let solvers = [
        solver("Backtrail", &scratch.path().join("backtrail.msc").to_string_lossy(), &ours, &[]),
        solver("Gecode", "gecode", "fzn-gecode".as_ref(), &[]),
        // Its free search solves more than its default.
        solver("Pumpkin", "pumpkin", "pumpkin-solver".as_ref(), &["-f"]),
    ];
    println!(
        "| Model | {} |\n| --- | --- | --- | --- |",
        solvers.each_ref().map(|it| it.name).join(" | ")
    );

    let mut folders = Vec::from_iter(fs::read_dir(collection)?.flatten().map(|entry| entry.path()));
    folders.retain(|folder| bench.wants(&folder.to_string_lossy()));
    folders.sort();
    let (waiting, rows) = (Mutex::new(folders.iter()), Mutex::new(Vec::new()));
    let work = || {
        while let Some(folder) = waiting.lock().ok().and_then(|mut waiting| waiting.next()) {
            let row = compare(folder, &solvers).map_err(|it| format!("{}: {it}", folder.display()));
            rows.lock().into_iter().zip([row]).for_each(|(mut rows, row)| rows.push(row));
        }
    };
    thread::scope(|scope| (0..bench.jobs).for_each(|_| _ = scope.spawn(work)));
    let rows = rows.into_inner()?.into_iter().filter_map(|row| row.transpose());
    let rows = rows.collect::<std::result::Result<Vec<_>, _>>()?;
    let solved = [0, 1, 2].map(|at| rows.iter().filter(|row| row[at]).count().to_string());
    println!("| Solved or proved, of {} | {} |", rows.len(), solved.join(" | "));
    Ok(())
}

/// Prints a row, and returns who finished. `None` if there is no model that Gecode's library compiles.
fn compare(folder: &Path, solvers: &[Solver; 3]) -> Result<Option<[bool; 3]>> {
    let Some(model) = median(folder, "mzn") else { return Ok(None) };
    let (files, scratch) =
        (Vec::from_iter([model].into_iter().chain(median(folder, "dzn"))), tempfile::tempdir()?);
    let flat = |solver: &Solver| scratch.path().join(solver.name).with_extension("fzn");
    let compile = |solver: &Solver| {
        let mut command = Command::new("minizinc");
        command.arg("--solver").arg(&solver.configuration).arg("--fzn").arg(flat(solver));
        command.args(["-c", "--no-output-ozn", "--output-objective", "--output-mode", "dzn"]);
        within(command.args(&files).stdout(Stdio::null()), COMPILING_LIMIT)
    };
    if compile(&solvers[1])?.is_none()
        || fs::read_to_string(flat(&solvers[1]))?.contains("var float")
    {
        return Ok(None);
    }
    let mut outcomes = Vec::new();
    for solver in solvers {
        let is_compiled = flat(solver).exists() || compile(solver)?.is_some();
        outcomes.push(if is_compiled { solve(solver, &flat(solver))? } else { Outcome::default() });
    }
    let cell = |outcome: &Outcome| outcome.seconds.map_or("-".into(), |it| format!("{it:.2} s"));
    let cells: Vec<_> = outcomes.iter().map(cell).collect();
    println!("| {} | {} |", folder.file_name().unwrap_or_default().display(), cells.join(" | "));
    let differs =
        |other: &Outcome| outcomes[0].contradicts(other) || other.contradicts(&outcomes[0]);
    match outcomes.iter().position(differs) {
        Some(at) => Err(format!("{} disagrees", solvers[at].name).into()),
        None => Ok(Some([0, 1, 2].map(|at| outcomes[at].seconds.is_some()))),
    }
}

/// The file of median size with this extension, anywhere under a folder.
fn median(folder: &Path, extension: &str) -> Option<PathBuf> {
    let (mut waiting, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = waiting.pop() {
        waiting.extend(fs::read_dir(&path).into_iter().flatten().flatten().map(|it| it.path()));
        if path.extension().is_some_and(|own| own == extension) {
            files.push((path.metadata().ok()?.len(), path));
        }
    }
    files.sort();
    files.get(files.len() / 2).map(|file| file.1.clone())
}

fn solve(solver: &Solver, flat: &Path) -> Result<Outcome> {
    let text = fs::read_to_string(flat)?;
    let mut ending = text.trim_end().trim_end_matches(';').rsplit(' ');
    let goal = ending.next().zip(ending.next()).filter(|goal| goal.1.ends_with("imize"));
    let printed = flat.with_extension("out");
    let mut command = Command::new(&solver.program);
    command.args(solver.flags).args(goal.map(|_| "-a")).arg(flat);
    let seconds = within(command.stdout(fs::File::create(&printed)?), LIMIT)?;
    let printed = fs::read_to_string(printed)?;
    let cost = goal.and_then(|(name, sense)| {
        let value = |line: &str| {
            line.strip_prefix(name)?.strip_prefix(" = ")?.strip_suffix(';')?.parse().ok()
        };
        printed
            .lines()
            .rev()
            .find_map(value)
            .map(|it: i64| if sense == "minimize" { it } else { -it })
    });
    let has_solution = printed.contains("----------");
    let is_done = printed.contains("=====UNSATISFIABLE")
        || if goal.is_some() { printed.contains("==========") } else { has_solution };
    Ok(Outcome { seconds: seconds.filter(|_| is_done), has_solution, cost })
}

/// Runs a program, and kills it at the limit. Returns its time if it succeeded before that.
fn within(command: &mut Command, limit: Duration) -> Result<Option<f64>> {
    let started = Instant::now();
    let spawned = command.stderr(Stdio::null()).spawn();
    let mut child = spawned.map_err(|error| format!("cannot run {command:?}: {error}"))?;
    while started.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(status.success().then(|| started.elapsed().as_secs_f64()));
        }
        thread::sleep(Duration::from_millis(2));
    }
    child.kill().and_then(|()| child.wait())?;
    Ok(None)
}
