//! MiniZinc's standard flags, and the output that it expects of a solver.
//!
//! Only a search that ran to its end may say so: a stop or a limit never prints [`COMPLETE`] or
//! [`UNSATISFIABLE`].

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use backtrail::{Count, Reason, Run, Stopped};
use backtrail_problems::flatzinc::{Options, Program};
use backtrail_problems::{Error, InputError, Job};
use clap::Args;

use crate::failure::Failure;
use crate::host;
use crate::output::{Output, remark};
use crate::problems::source;

const SEPARATOR: &[u8] = b"----------\n";
const COMPLETE: &str = "==========";
const UNSATISFIABLE: &str = "=====UNSATISFIABLE=====";
const UNKNOWN: &str = "=====UNKNOWN=====";

#[derive(Args)]
pub(super) struct Flags {
    /// Print all solutions or, when optimising, each better one
    #[arg(short = 'a')]
    all: bool,
    /// Stop after N solutions of a satisfaction problem; 0 means all
    #[arg(short = 'n', value_name = "N")]
    most: Option<u64>,
    /// When optimising, print each better solution
    #[arg(short = 'i')]
    intermediate: bool,
    /// Ignore the search annotations
    #[arg(short = 'f')]
    free: bool,
    /// The number of threads; 0 means one for each core
    #[arg(short = 'p', value_name = "N", default_value_t = 1)]
    threads: u16,
    /// Print statistics
    #[arg(short = 's')]
    statistics: bool,
    /// Stop after this many milliseconds; 0 means never
    #[arg(short = 't', value_name = "MS", default_value_t = 0)]
    time_limit: u64,
    /// The seed for search annotations that choose at random
    #[arg(short = 'r', value_name = "SEED", default_value_t = 0, allow_negative_numbers = true)]
    seed: i128,
    /// Log the run on standard error
    #[arg(short = 'v')]
    verbose: bool,
}

/// The solutions so far.
struct Report<'a> {
    program: &'a Program,
    output: &'a Output,
    solutions: u64,
    objective: Option<i64>,
}

pub(super) fn answer(file: PathBuf, flags: &Flags, output: &Output) -> Result<(), Failure> {
    let mut job = Job::new(&match flags.time_limit {
        0 => Run::new(),
        limit => Run::new().timeout(Duration::from_millis(limit)),
    });
    if flags.threads > 0 {
        job.threads = flags.threads.into();
    }
    let mut options = Options::default();
    (options.free_search, options.marked_only) = (flags.free, true);
    options.seed = flags.seed as u64;
    host::catch_signals(job.run.stop_handle(), false);
    let read = move |_: &Run| source::read(&file, |text| Program::read(text, options));
    let program = match host::load_within(&job.run, read) {
        Err(Failure::Stopped(_)) => return output.line(UNKNOWN),
        other => other?,
    };
    program.instance().remarks().iter().for_each(|text| remark(format_args!("% {text}")));
    let loaded = job.run.stats().elapsed;
    if flags.verbose {
        let title = program.instance().title();
        remark(format_args!("% read a {title} in {:.3} s", loaded.as_secs_f64()));
    }

    output.keep_flushing(&job.run);
    let mut report = Report { program: &program, output, solutions: 0, objective: None };
    let ended = match (program.has_objective(), flags.most) {
        (true, _) => report.optimise(&job, flags.all || flags.intermediate),
        (false, Some(0)) => report.satisfy(&job, u64::MAX),
        (false, most) => report.satisfy(&job, most.unwrap_or(if flags.all { u64::MAX } else { 1 })),
    };
    match (matches!(ended, Ok(true)), report.solutions) {
        (true, 0) => output.line(UNSATISFIABLE)?,
        (true, _) => output.line(COMPLETE)?,
        (false, 0) => output.line(UNKNOWN)?,
        (false, _) => {}
    }
    if flags.verbose {
        let (stats, solutions) = (job.run.stats(), report.solutions);
        let (nodes, seconds) = (stats.nodes, stats.elapsed.as_secs_f64());
        remark(format_args!("% ended at {seconds:.3} s; nodes: {nodes}, solutions: {solutions}"));
    }
    if flags.statistics {
        report.statistics(&job.run, loaded)?;
    }
    // A variable lacks a bound. What was printed stands, and claims nothing about the rest.
    if let Err(Error::Stopped(Stopped { reason: Reason::Failed(why), .. })) = &ended
        && why.is::<InputError>()
    {
        remark(format_args!("% {why}"));
        return Ok(());
    }
    match ended.map_err(Failure::from) {
        Err(Failure::Stopped(stopped)) => match stopped.reason {
            // MiniZinc asks for these stops itself, and takes any exit code but 0 for a crash.
            Reason::TimeLimit | Reason::Cancelled => Ok(()),
            _ => Err(Failure::Stopped(stopped.with(Count::from(report.solutions)))),
        },
        other => other.map(drop),
    }
}

impl Report<'_> {
    /// Returns whether the search was complete.
    fn satisfy(&mut self, job: &Job, most: u64) -> Result<bool, Error> {
        let (program, instance) = (self.program, self.program.instance());
        let mut is_complete = true;
        let mut found = |solution: &[i64]| {
            self.solutions += 1;
            is_complete = self.print(solution) && self.solutions < most;
            if is_complete { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if most > 1 {
            program.listing_remarks().iter().for_each(|text| remark(format_args!("% {text}")));
            instance.list(job, found)?;
        } else if let Some(solution) = instance.solve(job)? {
            let _ = found(&solution);
        }
        Ok(is_complete)
    }

    /// Returns whether the search was complete. The best so far is printed even after a stop.
    fn optimise(&mut self, job: &Job, prints_each: bool) -> Result<bool, Error> {
        let (mut unprinted, mut is_complete) = (None, true);
        let ended = self.program.improve_on_threads(job, |solution, objective| {
            self.solutions += 1;
            self.objective = Some(objective);
            if prints_each {
                is_complete = self.print(solution);
            } else {
                unprinted = Some(solution.to_vec());
            }
            if is_complete { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if let Some(best) = unprinted {
            self.print(&best);
        }
        Ok(ended.map(|_| is_complete)?)
    }

    /// Returns whether the output still works. It keeps its error for the last flush.
    fn print(&self, solution: &[i64]) -> bool {
        let written = self.output.append(|bytes| {
            self.program.write(solution, bytes);
            bytes.extend_from_slice(SEPARATOR);
        });
        written.is_ok()
    }

    fn statistics(&self, run: &Run, loaded: Duration) -> Result<(), Failure> {
        let stats = run.stats();
        let seconds = |time: Duration| format!("{:.6}", time.as_secs_f64());
        let figures = [
            ("initTime", seconds(loaded)),
            ("solveTime", seconds(stats.elapsed.saturating_sub(loaded))),
            ("solutions", self.solutions.to_string()),
            ("nodes", stats.nodes.to_string()),
        ];
        // Not every search counts its failures, so 0 would mislead.
        let failures = (stats.refusals > 0).then(|| ("failures", stats.refusals.to_string()));
        let objective = self.objective.map(|objective| ("objective", objective.to_string()));
        for (name, value) in figures.into_iter().chain(failures).chain(objective) {
            self.output.line(format_args!("%%%mzn-stat: {name}={value}"))?;
        }
        self.output.line("%%%mzn-stat-end")
    }
}
