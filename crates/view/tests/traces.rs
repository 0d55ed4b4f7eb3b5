//! Traces of problems that a user might write.

use std::io::{self, Write};
use std::time::Duration;

use backtrail::{Explain, Problem, Reason, Run, Stop};
use backtrail_view::{Depict, Ending, Format, Layout, Mark, Prospect, Scene, Summary, Tone, Trace};

include!("support/sparse.rs");

const FORMATS: [Format; 5] = [Format::Text, Format::Json, Format::Dot, Format::Svg, Format::Html];
const HOSTILE: &str = "</script><b x='1'>\"&amp;\\N\u{1b}\n]]>";

/// A tree with `width` moves at each node, of which only move 0 is accepted, down to `depth`.
#[derive(Default)]
struct Comb {
    width: u64,
    depth: usize,
    made: usize,
    name: &'static str,
    /// Fail the run at the first move that is not 0.
    fails: bool,
    stop: Option<Stop>,
}

impl Problem for Comb {
    type Move = u64;
    type Moves = std::ops::Range<u64>;
    type Solution = ();

    fn moves(&mut self) -> Self::Moves {
        0..if self.is_solution() { 0 } else { self.width }
    }
    fn make(&mut self, m: u64) -> bool {
        if let Some(stop) = self.stop.as_ref().filter(|_| self.fails && m > 0) {
            stop.fail("the callback raised");
        }
        self.made += usize::from(m == 0);
        m == 0
    }
    fn undo(&mut self, _: u64) {
        self.made -= 1;
    }
    fn is_solution(&self) -> bool {
        self.made == self.depth
    }
    fn solution(&self) {}
    fn attach(&mut self, stop: Stop) {
        self.stop = Some(stop);
    }
}

impl Explain for Comb {
    fn describe(&self, _: u64) -> String {
        self.name.into()
    }
    fn refusal(&self, _: u64) -> String {
        self.name.into()
    }
}

/// It names places that its scene does not have, too.
impl Depict for Comb {
    fn scene(&self) -> Scene {
        Scene::new(Layout::Table { labels: vec![self.name.into()] })
    }
    fn targets(&self, _: u64) -> Vec<usize> {
        vec![0, usize::MAX]
    }
    fn changes(&self, _: u64) -> Vec<(usize, Mark)> {
        [0, 7].map(|place| (place, Mark::new(self.name, Tone::Chosen).after(9))).into()
    }
    fn prospects(&self, _: Option<u64>, _: bool) -> Vec<Vec<Prospect>> {
        let name = || self.name.to_string();
        let own = vec![
            Prospect::Attacked(usize::MAX),
            Prospect::Candidates { place: 7, left: 1 },
            Prospect::Range { place: 0, text: name() },
            Prospect::Copies { item: usize::MAX, left: 1 },
        ];
        vec![own, vec![Prospect::Attacked(0)]]
    }
}

fn comb(width: u64, depth: usize) -> Comb {
    Comb { width, depth, name: "m", ..Comb::default() }
}

fn written(trace: Trace, problem: impl Depict) -> (String, Summary) {
    let mut bytes = Vec::new();
    let summary = trace.write(problem, &mut bytes).unwrap();
    (String::from_utf8(bytes).unwrap(), summary)
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    assert!(document.descendants().all(|node| !matches!(node.tag_name().name(), "b" | "script")));
    document
        .descendants()
        .filter(|node| node.is_text())
        .filter_map(|n| n.text())
        .map(String::from)
        .collect()
}

#[test]
fn text_has_a_line_for_each_event_and_a_table() {
    let expected = "\
accept bit 0 = 0
  accept bit 1 = 0
    solution 1
  undo bit 1 = 0
  accept bit 1 = 1
    solution 2
  undo bit 1 = 1
undo bit 0 = 0
accept bit 0 = 1
  accept bit 1 = 0
    solution 3
  undo bit 1 = 0
  reject bit 1 = 1: next to another 1
undo bit 0 = 1

6 attempts: 5 accepted, 1 refused; 3 solutions

depth    tried  refused  solutions
    0        2        0          0
    1        4        1          0
    2        0        0          3
total        6        1          3
";
    assert_eq!(written(Trace::new(Format::Text), Sparse::new(2)).0, expected);
}

#[test]
fn every_format_takes_a_root_that_is_a_solution_or_has_no_moves() {
    for format in FORMATS {
        assert_eq!(written(Trace::new(format), Sparse::new(0)).1.total.solutions, 1);
        assert_eq!(written(Trace::new(format), comb(0, 1)).1.total, Default::default());
    }
}

#[test]
fn endless_refusals_are_cut_at_the_default_size_and_the_run_goes_on() {
    for (format, size) in FORMATS.into_iter().zip([20_000, 200_000, 5_000, 1_000, 200_000]) {
        let run = Run::new();
        let (text, summary) = written(Trace::new(format).within(&run), comb(u64::MAX, 1));
        assert!(matches!(summary.ending, Ending::Cut) && run.check().is_ok());
        assert_eq!(summary.total.tried, size);
        let says_so = text.contains(&format!("cut after {size} attempts"));
        assert_eq!(says_so, !matches!(format, Format::Json | Format::Html), "{format:?}");
    }
}

#[test]
fn a_trace_that_just_fits_is_complete() {
    let ending = |width| written(Trace::new(Format::Svg), comb(width, 1)).1.ending;
    assert!(matches!((ending(1000), ending(1001)), (Ending::Complete, Ending::Cut)));
}

#[test]
fn a_node_limit_counts_accepted_moves_and_bounds_refusals_too() {
    let limited = |nodes| Trace::new(Format::Svg).max_nodes(nodes);
    for (nodes, problem, accepted, tried) in
        [(7, comb(1, 50), 7, 7), (30, comb(u64::MAX, 1), 1, 3000)]
    {
        let summary = written(limited(nodes), problem).1;
        assert!(matches!(summary.ending, Ending::Stopped(Reason::NodeLimit)));
        assert_eq!((summary.total.accepted(), summary.total.tried), (accepted, tried));
    }
    assert!(matches!(written(limited(1500), comb(2, 1500)).1.ending, Ending::Complete));
}

#[test]
fn other_limits_end_a_trace_that_is_still_whole() {
    let endless =
        |run| written(Trace::new(Format::Dot).within(&run).max_nodes(u64::MAX), comb(u64::MAX, 1));
    let (dot, summary) = endless(Run::new().memory(1 << 16));
    assert!(matches!(summary.ending, Ending::Stopped(Reason::MemoryLimit)));
    assert!(dot.contains("the memory limit was reached") && dot.ends_with("}\n"));
    let summary = endless(Run::new().timeout(Duration::ZERO)).1;
    assert!(matches!(summary.ending, Ending::Stopped(Reason::TimeLimit)));
}

#[test]
fn a_refusal_caused_by_a_failure_is_not_shown() {
    let (text, summary) = written(Trace::new(Format::Text), Comb { fails: true, ..comb(3, 1) });
    assert!(matches!(summary.ending, Ending::Stopped(Reason::Failed(_))));
    assert!(!text.contains("reject") && text.contains("the callback raised"));
}

#[test]
fn lines_are_written_as_they_come_and_a_failure_to_write_ends_the_search() {
    struct Closing(Vec<u8>);
    impl Write for Closing {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if self.0.is_empty() {
                self.0.write(bytes)
            } else {
                Err(io::ErrorKind::BrokenPipe.into())
            }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut pipe = Closing(Vec::new());
    let ended = Trace::new(Format::Text).max_nodes(u64::MAX).write(comb(u64::MAX, 1), &mut pipe);
    assert_eq!(ended.unwrap_err().kind(), io::ErrorKind::BrokenPipe);
    assert_eq!(String::from_utf8(pipe.0).unwrap().trim_end(), "accept m");
}

#[test]
fn a_deep_trace_keeps_its_lines_short() {
    let text = written(Trace::new(Format::Text), comb(1, 15_000)).0;
    assert!(text.lines().all(|line| line.len() < 100) && text.contains(" [15000] solution 1\n"));
}

#[test]
fn trees_mark_refusals_and_solutions() {
    let svg = written(Trace::new(Format::Svg), Sparse::new(3)).0;
    assert_eq!((svg.matches("node refused").count(), svg.matches("node solution").count()), (2, 5));
    assert!(texts(&svg).contains(&"bit 2 = 1: next to another 1".into()));
    let dot = written(Trace::new(Format::Dot), Sparse::new(3)).0;
    assert_eq!(
        ["class=refused", "class=solution", " -> "].map(|part| dot.matches(part).count()),
        [2, 5, 12]
    );
}

#[test]
fn names_stay_text() {
    let hostile =
        |format| written(Trace::new(format).title(HOSTILE), Comb { name: HOSTILE, ..comb(2, 1) }).0;
    let shown = HOSTILE.replace(['\u{1b}', '\n'], "\u{fffd}");
    assert!(hostile(Format::Text).starts_with(&format!("accept {shown}\n")));
    let json = hostile(Format::Json);
    let first: serde_json::Value = serde_json::from_str(json.lines().next().unwrap()).unwrap();
    assert_eq!(first["move"], HOSTILE);
    assert!(texts(&hostile(Format::Svg)).contains(&format!("{shown}: {shown}")));
    assert!(hostile(Format::Dot).contains(r#"[label="</script><b x='1'>\"&amp;amp;\\N"#));
    let html = hostile(Format::Html);
    assert_eq!((html.matches("</script>").count(), html.matches("<b x").count()), (2, 0));

    let names = vec![HOSTILE.to_string(); 2];
    let graph =
        Layout::Graph { names: names.clone(), edges: vec![(0, 1), (1, 1), (0, 5)], directed: true };
    for layout in [Layout::board(1, 2), graph, Layout::Table { labels: names }] {
        let mut scene = Scene::new(layout);
        scene.set(1, Mark::new(HOSTILE, Tone::Chosen).after(0));
        let svg = scene.svg("a scene");
        assert!(texts(&svg).contains(&shown) && svg.contains(r#"class="route"#));
    }
}

#[test]
fn empty_scenes_draw_and_files_need_no_css_variables() {
    let graph = Layout::Graph { names: vec![], edges: vec![], directed: false };
    for layout in
        [Layout::chessboard(0, 0), Layout::board(3, 0), graph, Layout::Table { labels: vec![] }]
    {
        let svg = Scene::new(layout).svg("nothing");
        assert!(texts(&svg).contains(&"nothing".into()));
        assert!(!svg.contains("var(") && !svg.contains("NaN"));
    }
}
