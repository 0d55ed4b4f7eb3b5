//! The options that all problems share, and which verbs take them.

use std::path::PathBuf;
use std::time::Duration;

use backtrail::{Run, Shard};
use backtrail_problems::{Goal, Job, Method, MethodId, Style};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};

use self::Verb::{Count, Estimate, List, Marginals, Sample, Solve, Trace, Unique, Why};
use crate::failure::Failure;

/// The verbs that take a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Solve,
    List,
    Count,
    Unique,
    Sample,
    Marginals,
    Why,
    Estimate,
    Trace,
}

#[derive(Args, Default)]
#[command(next_help_heading = "Common options")]
pub(crate) struct Options {
    /// Keep to the optimal solutions: the shortest routes, the cheapest by weight or cost, the fewest colours, or a model's best
    #[arg(long, global = true)]
    best: bool,
    /// Keep to the longest routes, or the solutions of the greatest weight or cost
    #[arg(long, global = true)]
    longest: bool,
    /// Take any solution, though the problem states an objective
    #[arg(long, global = true)]
    pub(crate) any: bool,
    /// Keep one solution of each class under rotation and reflection: for queens, pack, knight, rooks, fill and subgraphs --grid
    #[arg(long, global = true)]
    pub(crate) distinct: bool,
    /// Show a solution as a drawing, as one line, or as cells of 0 and 1
    #[arg(long, global = true, value_parser = style())]
    pub(crate) style: Option<Style>,
    /// Write JSON Lines
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Write a picture or a chart (.svg) or a trace (.svg, .dot, .html) to a file
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) output: Option<PathBuf>,
    /// End after N solutions
    #[arg(long, global = true, value_name = "N")]
    pub(crate) limit: Option<u64>,
    /// List the best first, or with --longest the longest
    #[arg(long, global = true)]
    pub(crate) ranked: bool,
    /// Try this decision first, written as marginals prints it; repeat it for more
    #[arg(long, global = true, value_name = "DECISION")]
    pub(crate) hint: Vec<String>,
    /// Show the fewest givens or constraints without which there is a solution
    #[arg(long, global = true)]
    pub(crate) repair: bool,
    /// Draw N solutions [default: 1]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub(crate) samples: Option<u32>,
    /// Count the solutions by their objective, or else their size
    #[arg(long, global = true)]
    pub(crate) histogram: bool,
    /// Show only the decisions that every solution makes, and count nothing
    #[arg(long, global = true)]
    pub(crate) forced: bool,
    /// Stop after this long
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stop after N nodes
    #[arg(long, global = true, value_name = "N")]
    pub(crate) max_nodes: Option<u64>,
    /// Stay within this much memory, such as 500M or 8G [default: half of the machine's, or the job's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    memory: Option<usize>,
    /// Use N threads [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// auto for the fastest, backtrack for the plain search, or any by name, as NAME or NAME@REVISION
    #[arg(long, global = true)]
    method: Option<MethodId>,
    /// Run both methods, and fail if they differ
    #[arg(long, global = true)]
    verify: bool,
    /// Save the count to FILE as it goes, and resume from it
    #[arg(long, global = true, value_name = "FILE")]
    pub(crate) checkpoint: Option<PathBuf>,
    /// Save this often [default: 60]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    checkpoint_every: Option<Duration>,
    /// Do part I of N, from 1
    #[arg(long, global = true, value_name = "I/N")]
    shard: Option<Shard>,
    /// Cut shards at this depth, as merge says to for a missing one
    #[arg(long, global = true, value_name = "DEPTH", requires = "shard")]
    cut: Option<u64>,
    /// Seed the samples or an estimate's probes, or vary the solution
    #[arg(long, global = true, value_name = "N")]
    pub(crate) seed: Option<u64>,
    /// Switch off the family's optional pruning
    #[arg(long, global = true)]
    pub(crate) no_prune: bool,
    /// Show each forced value as a step, with its rule
    #[arg(long, global = true)]
    pub(crate) deductions: bool,
    /// Show only the totals, and follow the search to its end
    #[arg(long, global = true, conflicts_with_all = ["output", "deductions"])]
    pub(crate) totals: bool,
    /// Report the method, nodes, refusals and time on standard error
    #[arg(long, global = true)]
    pub(crate) stats: bool,
}

fn style() -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(["picture", "line", "bits"]).try_map(|name| name.parse::<Style>())
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 30 or 0.5")
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text).ok();
    bytes.and_then(|bytes| bytes.try_into().ok()).ok_or("expected a size, such as 500M or 8G")
}

impl Options {
    /// The options that only some verbs take: whether each was given, and those verbs.
    fn particular(&self) -> [(&'static str, bool, &'static [Verb]); 21] {
        const SEARCHING: &[Verb] = &[Solve, List, Count, Unique, Sample, Marginals, Why, Estimate];
        [
            ("style", self.style.is_some(), &[Solve, List, Unique, Sample]),
            ("output", self.output.is_some(), &[Solve, Count, Sample, Marginals, Why, Trace]),
            ("any", self.any, &[Solve]),
            ("limit", self.limit.is_some(), &[List]),
            ("ranked", self.ranked, &[List]),
            ("hint", !self.hint.is_empty(), &[Solve]),
            ("repair", self.repair, &[Why]),
            ("samples", self.samples.is_some(), &[Sample]),
            ("histogram", self.histogram, &[Count]),
            ("forced", self.forced, &[Marginals]),
            ("threads", self.threads.is_some(), SEARCHING),
            ("method", self.method.is_some(), SEARCHING),
            ("verify", self.verify, &[Solve, List, Count, Unique, Marginals, Why]),
            ("checkpoint", self.checkpoint.is_some(), &[Count]),
            ("checkpoint-every", self.checkpoint_every.is_some(), &[Count]),
            ("shard", self.shard.is_some(), &[List, Count, Estimate]),
            ("cut", self.cut.is_some(), &[Count, Estimate]),
            ("seed", self.seed.is_some(), &[Solve, Sample, Estimate]),
            ("no-prune", self.no_prune, &[Trace]),
            ("deductions", self.deductions, &[Trace]),
            ("totals", self.totals, &[Trace]),
        ]
    }

    /// Refuses whatever would otherwise be ignored.
    pub(crate) fn check(&self, verb: Verb) -> Result<(), Failure> {
        for (name, given, verbs) in self.particular() {
            if given && !verbs.contains(&verb) {
                let verbs: Vec<_> = verbs.iter().map(|verb| verb.name()).collect();
                let (verbs, verb) = (verbs.join(", "), verb.name());
                return Err(Failure::input(format!(
                    "--{name} is not for {verb}, only for {verbs}"
                )));
            }
        }
        let clashes = [
            (
                verb == Count && self.output.is_some() && !self.histogram,
                "--output is for count only with --histogram",
            ),
            (
                self.output.is_some() && self.samples > Some(1),
                "--output draws one sample, not several",
            ),
            (self.any && self.goal().is_some(), "--any cannot go with --best or --longest"),
            (verb == Why && self.goal().is_some(), "why is about all solutions, not the best"),
            (
                verb == Solve && self.seed.is_some() && self.verify,
                "a varied solution cannot be verified",
            ),
            (self.json && self.style.is_some(), "--json has its own form, so it takes no --style"),
            (
                self.verify && self.method.is_some(),
                "--verify runs both methods; leave out --method",
            ),
            (
                self.checkpoint_every.is_some() && self.checkpoint.is_none(),
                "--checkpoint-every needs --checkpoint FILE",
            ),
        ];
        clashes.iter().find(|clash| clash.0).map_or(Ok(()), |clash| Err(Failure::input(clash.1)))
    }

    pub(crate) fn goal(&self) -> Option<Goal> {
        (self.best || self.longest && !self.ranked).then(|| self.ranking())
    }

    /// Which solutions are the better ones.
    pub(crate) fn ranking(&self) -> Goal {
        if self.longest { Goal::Longest } else { Goal::Best }
    }

    /// The time limit runs from this call.
    pub(crate) fn job(&self) -> Job {
        let mut run = Run::new()
            .timeout(self.timeout.unwrap_or(Duration::MAX))
            .max_nodes(self.max_nodes.unwrap_or(u64::MAX));
        if let Some(bytes) = self.memory {
            run = run.memory(bytes);
        }
        let mut job = Job::new(&run);
        job.threads = self.threads.map_or(job.threads, usize::from);
        job.method = if self.verify { Method::Verify } else { Method::Auto };
        job.method_id = self.method.clone().filter(|id| id.to_string() != "auto");
        (job.shard, job.cut) = (self.shard, self.cut);
        job.checkpoint.clone_from(&self.checkpoint);
        job.checkpoint_every = self.checkpoint_every.unwrap_or(job.checkpoint_every);
        job
    }
}

impl Verb {
    pub(crate) const ALL: [Self; 9] =
        [Solve, List, Count, Unique, Sample, Marginals, Why, Estimate, Trace];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Solve => "solve",
            List => "list",
            Count => "count",
            Unique => "unique",
            Sample => "sample",
            Marginals => "marginals",
            Why => "why",
            Estimate => "estimate",
            Trace => "trace",
        }
    }

    pub(crate) fn hide_foreign_options(self, command: clap::Command) -> clap::Command {
        let particular = Options::default().particular();
        command.mut_args(|option| {
            let entry = particular.iter().find(|(name, ..)| option.get_long() == Some(name));
            let foreign = entry.is_some_and(|(.., verbs)| !verbs.contains(&self));
            option.hide(foreign)
        })
    }
}
