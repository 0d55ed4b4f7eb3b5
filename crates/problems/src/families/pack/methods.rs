//! The family itself: a cover, with a board's symmetries and pictures.

use std::sync::Arc;

use backtrail::{Count, Decision, Outcome, Shard};
use backtrail_circuit::Compiled;
use backtrail_cover::search::Covering;
use backtrail_solver::cut::Cut;
use backtrail_solver::symmetry::{Element, Group};
use backtrail_view::{Picture, Scene, Tracer};
use serde_json::Value;

use super::puzzle::Puzzle;
use super::trace::Traced;
use crate::Job;
use crate::families::cover::Cover;
use crate::family::{
    Counting, Decisions, Finding, Listing, Offered, Points, Premises, Presentation, Scope, Solver,
    Symmetric, Symmetries, Tree,
};

pub(super) struct Packing {
    cover: Cover,
    puzzle: Arc<Puzzle>,
    obstacle: Option<String>,
}

impl Packing {
    pub(super) fn new(puzzle: Puzzle) -> Self {
        let cover = Cover::new(puzzle.matrix());
        let bare = || {
            cover
                .obstacle()
                .and(puzzle.bare_cell())
                .map(|cell| format!("no piece can cover cell {}", puzzle.cell_name(cell)))
        };
        Self { obstacle: puzzle.obstacle().or_else(bare), cover, puzzle: Arc::new(puzzle) }
    }

    fn with(&self, cover: Cover) -> Arc<dyn Solver> {
        Arc::new(Self { cover, puzzle: self.puzzle.clone(), obstacle: self.obstacle.clone() })
    }

    /// The single pieces, and a corner. A search would do badly to start in the middle.
    fn anchors(&self) -> Vec<u32> {
        let mut items = self.cover.exact_items();
        items.retain(|&item| item == 0 || item as usize >= self.puzzle.cells.len());
        items
    }
}

impl Presentation for Packing {
    fn title(&self) -> String {
        format!("pack {}", self.puzzle.size_name())
    }

    fn identity(&self) -> Vec<i64> {
        let cells = self.puzzle.cells.iter().flatten().map(|&it| it.into());
        cells.chain(self.cover.identity()).collect()
    }

    fn decisions(&self) -> Decisions<'_> {
        self.cover.decisions()
    }

    fn decision_name(&self, decision: Decision) -> String {
        self.puzzle.placement_name(!decision.variable as u32)
    }

    fn board(&self) -> Option<Scene> {
        Some(self.puzzle.empty_scene())
    }

    fn places(&self, decision: Decision) -> Vec<(usize, Option<String>)> {
        self.puzzle.contents(!decision.variable as u32)
    }

    fn nouns(&self) -> (&'static str, &'static str) {
        let value = match (self.puzzle.has_one_shape(), self.puzzle.is_solid()) {
            (false, _) => "piece",
            (true, false) => "way for its piece to go on",
            (true, true) => "way for its piece to go on (+ and − are to other layers)",
        };
        ("square", value)
    }

    fn value(&self, solution: &[i64]) -> i128 {
        solution.iter().filter(|&&it| !self.puzzle.kind(it as u32).is_hole).count() as i128
    }

    fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        for (at, piece) in self.puzzle.named(solution).into_iter().enumerate() {
            out.extend_from_slice(if at > 0 { b" | " } else { b"" });
            self.puzzle.write_placement(piece, out);
        }
    }

    fn scene(&self, solution: &[i64]) -> Scene {
        self.puzzle.scene(solution)
    }

    fn picture(&self, solution: &[i64]) -> Picture {
        Picture::outlined(&self.scene(solution))
    }

    fn data(&self, solution: &[i64]) -> Value {
        self.puzzle.data(solution)
    }
}

impl Solver for Packing {
    fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        self.cover.circuit_of(self.puzzle.pieces(), scope, job)
    }

    /// An obstacle says more than the cells would.
    fn premises(&self, is_restricted: bool) -> Option<Box<dyn Premises + '_>> {
        self.cover.premises(is_restricted).filter(|_| self.obstacle.is_none())
    }

    fn narrowed(&self, decision: Decision, holds: bool) -> Option<Arc<dyn Solver>> {
        Some(self.with(self.cover.deciding(decision, holds)?))
    }

    fn solution_of(&self, decisions: &[Decision]) -> Option<Vec<i64>> {
        self.cover.solution_of(decisions)
    }

    fn cut(&self, shard: Shard, job: &Job) -> Outcome<Option<Cut>> {
        self.cover.cut(shard, job)
    }

    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>> {
        self.cover.plain(job)
    }

    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()> {
        let search = Covering::new(&self.cover.matrix, 1, tracer.run())?;
        tracer.follow(Traced::new(search, &self.puzzle, prune))
    }

    fn has_pruning(&self) -> bool {
        true
    }

    fn obstacle(&self) -> Option<String> {
        self.obstacle.clone()
    }

    fn counting(&self, job: &Job) -> Offered<Box<dyn Counting + '_>> {
        self.cover.counting(job)
    }

    fn listing(&self, job: &Job) -> Offered<Box<dyn Listing + '_>> {
        self.cover.listing(job)
    }

    fn finding(&self) -> Option<&dyn Finding> {
        self.cover.finding()
    }

    fn symmetric(&self) -> Option<&dyn Symmetric> {
        Some(self)
    }
}

impl Symmetric for Packing {
    fn symmetries(&self, _: &Job) -> Offered<Symmetries> {
        Ok(Some(self.puzzle.symmetries()))
    }

    fn count_fixed(
        &self,
        (_, element): (&Points, &Element),
        _: &Count,
        job: &Job,
    ) -> Offered<Count> {
        self.cover.fixed_solutions(element, job)
    }

    fn counting_orbits(
        &self,
        symmetries: &dyn Fn() -> Offered<Symmetries>,
        job: &Job,
    ) -> Offered<Box<dyn Counting + '_>> {
        symmetries()?.map_or(Ok(None), |own| self.cover.by_orbits(&own, &self.anchors(), job))
    }

    fn confined(&self, group: &Group) -> Option<(Vec<u32>, Arc<dyn Solver>)> {
        self.cover.confined_by(group, &self.anchors()).map(|(anchor, own)| (anchor, self.with(own)))
    }
}
