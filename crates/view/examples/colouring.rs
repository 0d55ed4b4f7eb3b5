//! Colours the mainland of Australia, and writes the search as a page.
//!
//! `cargo run -p backtrail-view --example colouring > colouring.html`

use std::io;
use std::ops::Range;

use backtrail::{Explain, Problem};
use backtrail_view::{Depict, Format, Layout, Mark, Scene, Tone, Trace};

const REGIONS: [&str; 6] = ["WA", "NT", "QLD", "NSW", "VIC", "SA"];
const BORDERS: [(usize, usize); 9] =
    [(0, 1), (1, 2), (2, 3), (3, 4), (0, 5), (1, 5), (2, 5), (3, 5), (4, 5)];
const COLOURS: [&str; 3] = ["red", "green", "blue"];

/// The colours of the first regions.
struct Colouring(Vec<usize>);

impl Colouring {
    /// The neighbours of the next region that already have `colour`.
    fn clashes(&self, colour: usize) -> Vec<usize> {
        let borders = BORDERS.into_iter().filter(|&(_, later)| later == self.0.len());
        borders.map(|(earlier, _)| earlier).filter(|&earlier| self.0[earlier] == colour).collect()
    }
}

impl Problem for Colouring {
    type Move = usize;
    type Moves = Range<usize>;
    type Solution = Vec<usize>;

    fn moves(&mut self) -> Range<usize> {
        if self.is_solution() { 0..0 } else { 0..COLOURS.len() }
    }

    fn make(&mut self, colour: usize) -> bool {
        let fits = self.clashes(colour).is_empty();
        if fits {
            self.0.push(colour);
        }
        fits
    }

    fn undo(&mut self, _: usize) {
        self.0.pop();
    }

    fn is_solution(&self) -> bool {
        self.0.len() == REGIONS.len()
    }

    fn solution(&self) -> Vec<usize> {
        self.0.clone()
    }
}

impl Explain for Colouring {
    fn describe(&self, colour: usize) -> String {
        format!("{} in {}", REGIONS[self.0.len()], COLOURS[colour])
    }

    fn refusal(&self, colour: usize) -> String {
        format!("its neighbour {} is {}", REGIONS[self.clashes(colour)[0]], COLOURS[colour])
    }
}

impl Depict for Colouring {
    fn scene(&self) -> Scene {
        let names = REGIONS.map(String::from).into();
        Scene::new(Layout::Graph { names, edges: BORDERS.into(), directed: false })
    }

    fn targets(&self, _: usize) -> Vec<usize> {
        vec![self.0.len()]
    }

    fn changes(&self, colour: usize) -> Vec<(usize, Mark)> {
        vec![(self.0.len() - 1, Mark::new(COLOURS[colour], Tone::Chosen))]
    }

    fn conflicts(&self, colour: usize) -> Vec<usize> {
        self.clashes(colour)
    }
}

fn main() -> io::Result<()> {
    let trace = Trace::new(Format::Html).title("colouring Australia");
    eprintln!("{}", trace.write(Colouring(Vec::new()), io::stdout().lock())?);
    Ok(())
}
