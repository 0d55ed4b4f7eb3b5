//! Recording a search at a size that suits its output.
//!
//! Sizes are counted in attempts, not in the engine's nodes, because a refused move takes as much
//! room in a trace as an accepted one.

use std::cell::Cell;
use std::io::{self, LineWriter, Write};
use std::path::Path;
use std::rc::Rc;

use backtrail::{Reason, Reservation, Run};

use crate::output::{Json, Output, Page, Text, Tree, dot, svg};
use crate::{Depict, Ending, Event, Summary, Tracer};

/// How many attempts each node of a caller's limit allows.
const ATTEMPTS_PER_NODE: u64 = 100;
/// The most that an output may hold back until the end: by default, and what a browser can open.
const DEFAULT_BYTES: usize = 32 << 20;
const MOST_BYTES: usize = 256 << 20;
/// A page shows what is still possible until it has changed so often, which takes about 5 MB.
const MOST_PROSPECTS: usize = 500_000;

/// What a trace is written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// An indented line for each event, then a table per depth. It is written as the search goes.
    Text,
    /// A JSON object on a line for each event, and nothing else. It is written as the search goes.
    Json,
    /// The search tree for Graphviz.
    Dot,
    /// The search tree as a picture.
    Svg,
    /// A self-contained page that steps through the search.
    Html,
}

impl Format {
    /// The format that a file's extension stands for: `.dot`, `.svg` or `.html`, in either case.
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "dot" | "gv" => Some(Self::Dot),
            "svg" => Some(Self::Svg),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }

    fn default_attempts(self) -> u64 {
        match self {
            Self::Svg => 1_000,
            Self::Dot => 5_000,
            Self::Text => 20_000,
            Self::Json | Self::Html => 200_000,
        }
    }
}

/// Follows a search and writes it out.
///
/// ```
/// # mod sparse { include!("../tests/support/sparse.rs"); }
/// # use sparse::Sparse;
/// use backtrail_view::{Format, Trace};
///
/// // `Sparse` is the problem on the engine's front page, with `Explain` and an empty `Depict`.
/// let mut text = Vec::new();
/// let summary = Trace::new(Format::Text).write(Sparse::new(2), &mut text)?;
/// assert_eq!(summary.to_string(), "6 attempts: 5 accepted, 1 refused; 3 solutions");
/// assert!(String::from_utf8(text)?.contains("  reject bit 1 = 1: next to another 1\n"));
///
/// let page = tempfile::tempfile()?;
/// Trace::new(Format::Html).title("sparse bits").write(Sparse::new(8), page)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Trace {
    format: Format,
    title: String,
    run: Option<Run>,
    max_nodes: Option<u64>,
    coloured: bool,
    deductions: bool,
}

impl Trace {
    /// A trace of the default size for `format`.
    pub fn new(format: Format) -> Self {
        let title = "search".into();
        Self { format, title, run: None, max_nodes: None, coloured: false, deductions: false }
    }

    /// Names the problem, in the heading of a tree or a page.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Shares the limits, stop signal and statistics of `run`. A cut at the default size leaves the
    /// run going.
    #[must_use]
    pub fn within(self, run: &Run) -> Self {
        Self { run: Some(run.clone()), ..self }
    }

    /// Replaces the default size with a limit on the run's accepted moves. So that refusals alone
    /// cannot go on for ever, it also allows only 100 attempts a node, or the default size if that
    /// is more.
    #[must_use]
    pub fn max_nodes(self, nodes: u64) -> Self {
        Self { max_nodes: Some(nodes), ..self }
    }

    /// Whether [`Format::Text`] has ANSI colours.
    #[must_use]
    pub fn coloured(self, coloured: bool) -> Self {
        Self { coloured, ..self }
    }

    /// Whether it shows what is [forced](Depict::deductions), and why. A page always does.
    #[must_use]
    pub fn deductions(self, deductions: bool) -> Self {
        Self { deductions, ..self }
    }

    /// Traces `problem` into `out`. A trace that is cut or stopped is still written.
    ///
    /// `out` is given whole lines as they come, so a file is best wrapped in a `BufWriter`.
    pub fn write(&self, problem: impl Depict, out: impl Write) -> io::Result<Summary> {
        self.write_with(out, |tracer| {
            tracer.follow(problem).map_err(|s| io::Error::other(s.reason.to_string()))
        })
    }

    /// The same for a problem whose type is hidden: `search` hands it to [`Tracer::follow`], once.
    ///
    /// If `search` fails because the run has stopped, that is the trace's [`Ending`]. Any other
    /// failure is passed on.
    pub fn write_with<E: From<io::Error>>(
        &self,
        out: impl Write,
        search: impl FnOnce(&mut Tracer) -> Result<(), E>,
    ) -> Result<Summary, E> {
        let mut run = self.run.clone().unwrap_or_default();
        if let Some(nodes) = self.max_nodes {
            run = run.max_nodes(nodes);
        }
        let mut out = LineWriter::with_capacity(1 << 16, out);
        let mut recorder = self.recorder(&run, &mut out);

        let closed = Rc::new(Cell::new(false));
        let mut written = Ok(());
        let mut sink = |event| {
            written = recorder.record(event);
            closed.set(written.is_err() || !matches!(recorder.summary.ending, Ending::Complete));
        };
        let is_page = self.format == Format::Html;
        let searched = search(
            &mut Tracer::until(closed.clone(), &run, &mut sink)
                .deductions(self.deductions || is_page)
                .prospects(if is_page { MOST_PROSPECTS } else { 0 }),
        );
        written?;

        let Recorder { output, mut summary, .. } = recorder;
        if let Err(error) = searched {
            summary.ending = Ending::Stopped(run.check().err().ok_or(error)?);
        }
        output.finish(&self.title, &summary, &mut out)?;
        out.flush()?;
        Ok(summary)
    }

    fn recorder<'a>(&self, run: &Run, out: &'a mut dyn Write) -> Recorder<'a> {
        let output: Box<dyn Output> = match self.format {
            Format::Text => Box::new(Text::new(self.coloured)),
            Format::Json => Box::new(Json),
            Format::Dot => Box::new(Tree::new(dot::write)),
            Format::Svg => Box::new(Tree::new(svg::write)),
            Format::Html => Box::<Page>::default(),
        };
        let (summary, memory) = (Summary::new(), Reservation::empty(run));
        let asked = self.max_nodes.map(|nodes| nodes.saturating_mul(ATTEMPTS_PER_NODE));
        let attempts = self.format.default_attempts().max(asked.unwrap_or(0));
        Recorder { output, out, summary, memory, attempts, is_default: asked.is_none() }
    }
}

/// Passes events to an output until the trace is full.
struct Recorder<'a> {
    output: Box<dyn Output>,
    out: &'a mut dyn Write,
    summary: Summary,
    memory: Reservation,
    attempts: u64,
    is_default: bool,
}

impl Recorder<'_> {
    fn record(&mut self, event: Event) -> io::Result<()> {
        // Only a further attempt cuts a trace, so one that fits exactly is complete.
        if matches!(event, Event::Accept { .. } | Event::Reject { .. })
            && let Some(ending) = self.lack_of_room()
        {
            self.summary.ending = ending;
            return Ok(());
        }
        self.summary.add(&event);
        self.output.add(event, &self.summary, self.out)
    }

    fn lack_of_room(&mut self) -> Option<Ending> {
        let (held, spent) = (self.output.held_bytes(), self.summary.total.tried >= self.attempts);
        if self.is_default && (spent || held > DEFAULT_BYTES) {
            Some(Ending::Cut)
        } else if spent {
            Some(Ending::Stopped(Reason::NodeLimit))
        } else if held > MOST_BYTES {
            Some(Ending::Stopped(Reason::MemoryLimit))
        } else if held > self.memory.bytes() {
            // Vectors double as they grow.
            self.memory.resize(2 * held).err().map(Ending::Stopped)
        } else {
            None
        }
    }
}
