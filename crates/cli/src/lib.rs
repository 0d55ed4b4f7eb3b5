//! The `backtrail` command: arguments, files, progress and exit codes. It holds no algorithm.

mod answers;
mod arguments;
mod competition;
mod drawing;
mod estimate;
mod failure;
mod host;
mod legacy;

mod manual;
mod merge;
mod minizinc;
mod options;
mod output;
mod problems;
mod progress;
mod questions;
mod session;

mod solver;
mod trace;
mod units;
mod why;

use std::ffi::OsString;
use std::mem::ManuallyDrop;

use backtrail::Reason;

use crate::arguments::{Command, Question};
use crate::failure::{Answer, Failure};
use crate::options::Verb;
use crate::output::{Output, remark};
use crate::problems::Problem;
use crate::session::Session;
pub use crate::solver::run as run_solver;

/// Runs the command with these arguments, the program's name first, and returns its exit code.
///
/// It takes over the process's handling of Ctrl-C and other signals, so call it once, as a program's main.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments: Vec<_> = arguments.into_iter().collect();
    // This is how the program `fzn-backtrail` hands over. Its own path and arguments follow.
    if host::IS_PROCESS && arguments.get(1).is_some_and(|first| first == "--as-fzn-backtrail") {
        return run_solver(arguments.into_iter().skip(2));
    }
    let output = Output::new();
    let answer = match arguments::question(&arguments) {
        Some((verb, question)) => ask(verb, question, &arguments, &output),
        None => match arguments::parse(&arguments) {
            Ok(command) => obey(command, &arguments, &output),
            Err(usage) => return host::end_with_usage(&usage),
        },
    };
    let answer = match (answer, output.flush()) {
        // A signal may have closed the terminal, or ended the reader too.
        (Err(Failure::ClosedPipe), _) if host::check_signals().is_err() => {
            Err(Reason::Cancelled.into())
        }
        (Err(failure), _) if host::check_signals().is_err() => Err(failure),
        (answer, flushed) => flushed.and(answer),
    };
    match answer {
        Ok(Answer::Yes) => 0,
        Ok(Answer::No) => 1,
        Ok(Answer::Code(code)) => code,
        Err(failure) => {
            if let Some(message) = failure.message() {
                remark(format_args!("backtrail: {message}"));
            }
            failure.exit_code()
        }
    }
}

fn obey(command: Command, arguments: &[OsString], output: &Output) -> Result<Answer, Failure> {
    let ask = |verb, question| ask(verb, question, arguments, output);
    match command {
        Command::Solve(question) => ask(Verb::Solve, question),
        Command::List(question) => ask(Verb::List, question),
        Command::Count(question) => ask(Verb::Count, question),
        Command::Unique(question) => ask(Verb::Unique, question),
        Command::Sample(question) => ask(Verb::Sample, question),
        Command::Marginals(question) => ask(Verb::Marginals, question),
        Command::Why(question) => ask(Verb::Why, question),
        Command::Estimate(question) => ask(Verb::Estimate, question),
        Command::Trace(question) => ask(Verb::Trace, question),
        // This keeps their code out of the playground.
        _ if !host::IS_PROCESS => Err(Failure::input("this verb needs the installed command")),
        Command::Merge { files, json } => merge::run(&files, json, output),
        Command::Completions { shell } => manual::completions(shell, output),
        Command::Man => manual::man_page(output),
    }
}

fn ask(
    verb: Verb,
    question: Question,
    arguments: &[OsString],
    output: &Output,
) -> Result<Answer, Failure> {
    let Question { problem, options } = question;
    let mut session = Session::start(verb, options, output)?;
    session.job.arguments = arguments::of_problem(arguments);
    let answer = answer(verb, problem, &mut session);
    answer.map_err(|failure| match (failure, &session.options.checkpoint) {
        (Failure::Input(message), Some(checkpoint)) => {
            let advice = legacy::defaults::advice(arguments, checkpoint, &session.job.run);
            Failure::Input(message + &advice.unwrap_or_default())
        }
        (failure, _) => failure,
    })
}

fn answer(verb: Verb, problem: Problem, session: &mut Session) -> Result<Answer, Failure> {
    let problem = problem.asked(verb, &session.job);
    if problem.is_for_competition() {
        return competition::run(verb, problem, session);
    }
    let source = problem.minizinc();
    // The process is about to end, and freeing a large input takes as long as a quick answer.
    let batch = ManuallyDrop::new(session.load(problem)?);
    session.answer(&batch, |session, instance| match verb {
        Verb::Solve => answers::solve(session, instance),
        Verb::List => answers::list(session, instance),
        Verb::Count if session.options.histogram => questions::histogram(session, instance),
        Verb::Sample => questions::sample(session, instance),
        Verb::Marginals => questions::marginals(session, instance),
        Verb::Why => why::run(session, instance, source.as_ref()),
        Verb::Count => answers::count(session, instance),
        Verb::Unique => answers::unique(session, instance),
        Verb::Estimate => estimate::run(session, instance),
        Verb::Trace => trace::run(session, instance),
    })
}
