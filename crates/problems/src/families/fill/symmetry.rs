//! The symmetries of a grid, with its givens and its rule.

use backtrail_cp::expressions::builder::Model;
use backtrail_solver::symmetry::Element;

use super::Puzzle;
use crate::families::isometry;
use crate::family::{Points, Symmetries};
use crate::{Error, Job};

impl Puzzle {
    pub(super) fn grid_symmetries(&self, job: &Job) -> Result<Symmetries, Error> {
        let (board, size) = (&self.board, self.board.size());
        let content = |output: u32| board.grid.cells[board.squares[output as usize]];
        let keeps_givens =
            |it: &Element| it.to.iter().zip(0..).all(|(&to, at)| content(to) == content(at));
        let mut all: Vec<_> = isometry::of_squares(size, board.squares.iter().copied())
            .filter(keeps_givens)
            .collect();

        let output = |cell: backtrail_formats::read::Cell| {
            board.squares.partition_point(|&it| it < cell.row * size.columns + cell.column)
        };
        let keeps_order =
            |it: &Element| board.pairs.iter().all(|&[a, b]| it.to[output(a)] < it.to[output(b)]);
        if !all.iter().all(keeps_order) && !self.is_rule_symmetric(job)? {
            all.retain(keeps_order);
        }
        Ok(Symmetries::new(Points::Entries, all))
    }

    /// Whether the rule holds for `b` and `a` wherever it does for `a` and `b`.
    fn is_rule_symmetric(&self, job: &Job) -> Result<bool, Error> {
        let mut model = Model::new();
        let [a, b] = [(); 2].map(|()| model.int(self.values.clone()));
        let (mut forwards, mut backwards) = (Vec::new(), Vec::new());
        for formula in &self.rules.rules {
            let condition = formula.condition(2, self.values.clone().into_inner(), 10)?;
            forwards.push(condition.on(&[a, b], &mut model));
            backwards.push(condition.on(&[b, a], &mut model));
        }
        let (forwards, backwards) = (model.all(&forwards), model.all(&backwards));
        let forms = model.graph.normal_forms();
        if forms[forwards.node as usize] == forms[backwards.node as usize] {
            return Ok(true);
        }
        let fails = model.not(backwards);
        [forwards, fails].into_iter().for_each(|condition| model.require(condition));
        Ok(crate::model::Modelled::instance(model)?.solve(&job.aside())?.is_none())
    }
}
