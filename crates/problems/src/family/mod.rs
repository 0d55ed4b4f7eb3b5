//! The one interface between a family of problems and the verbs.
//!
//! A family supplies its plain search and says how a solution is shown. Whatever else it offers is a
//! faster way to the same answers, and is tested against the plain search.

mod classes;
mod filtered;
mod incumbent;
mod instance;
mod job;
mod method_id;
pub(crate) mod methods;
mod narrated;
mod restricted;
mod shuffled;
mod survey;
pub(crate) mod symmetry;

use std::ops::ControlFlow;
use std::sync::Arc;

use backtrail::{Checkpoint, Count, Decision, InputError, Outcome, Shard};
use backtrail_circuit::Histogram;
use backtrail_formats::Decimal;
use backtrail_solver::cut::Cut;
use backtrail_solver::symmetry::{Element, Group};
use backtrail_solver::{Estimate, Solution};
use backtrail_view::{Picture, Scene, Tracer};
use serde_json::Value;

pub(crate) use self::classes::Classes;
pub(crate) use self::filtered::shown_as_whole;
pub use self::incumbent::Incumbent;
pub use self::instance::Instance;
pub(crate) use self::instance::{DISTINCT, Objective, Optimised};
pub use self::job::{Goal, Job, Method};
pub use self::method_id::MethodId;
pub(crate) use self::narrated::{Narrated, Narrator};
pub(crate) use self::restricted::restricted;
pub(crate) use self::survey::{
    Offered, Premise, Premises, Restriction, Scope, Survey, Tally, one_bar,
};
pub(crate) use self::symmetry::{Points, Symmetries};
use crate::{Error, Style};

/// The revision from which the shards of models and covers are [cut](Family::cut) on what was declared.
pub(crate) const DECLARED_CUT: u32 = 2;

pub(crate) type Decisions<'a> = Box<dyn Iterator<Item = Decision> + 'a>;

pub(crate) type Reader<'a> = &'a mut dyn FnMut(&[i64]) -> ControlFlow<()>;

/// Takes whole lines of text, and their number.
pub(crate) type LineReader<'a> = &'a mut dyn FnMut(&[u8], u64) -> ControlFlow<()>;

/// One validated instance of a family.
pub(crate) trait Family: Send + Sync {
    /// The instance in a few words, such as "queens 8". The first names the family and never changes.
    fn title(&self) -> String;

    /// Numbers that tell this input from every other of its family, for a method of this revision.
    /// Checkpoints hold their hash, so they must never change.
    fn identity(&self, revision: u32) -> Vec<i64>;

    /// The decisions that a solution may make, in the problem's own order.
    fn decisions(&self) -> Decisions<'_>;

    /// One of the [`decisions`](Self::decisions), as a user writes it.
    fn decision_name(&self, decision: Decision) -> String;

    /// The decision that has this name.
    fn decision_named(&self, name: &str) -> Option<Decision> {
        self.decisions().find(|&decision| self.decision_name(decision) == name)
    }

    /// What sorts decisions into their own order.
    fn decision_order(&self, decision: Decision) -> (i64, i64) {
        (decision.variable.max(!decision.variable), decision.low)
    }

    /// The problem with nothing chosen, if its decisions have [places](Self::place) on that.
    fn board(&self) -> Option<Scene> {
        None
    }

    /// A decision's place on the board, and what it puts there, unless it only says that the place is used.
    fn place(&self, decision: Decision) -> (usize, Option<String>) {
        (!decision.variable as usize, None)
    }

    /// What a histogram sorts a solution by, in units of so many [decimal places](Self::value_places):
    /// its objective, or else its size.
    fn value(&self, solution: &[i64]) -> i128 {
        solution.len() as i128
    }

    fn value_places(&self) -> u32 {
        0
    }

    /// The best objective that one of its solutions can have, in the units of [`value`](Self::value).
    fn objective(&self, _solution: &[i64], _job: &Job) -> Offered<i128> {
        Ok(None)
    }

    /// The histogram by counts alone, where a listing would be slow or could not tell the values.
    fn histogram(&self, _job: &Job) -> Offered<Histogram> {
        Ok(None)
    }

    /// A way to answer for all the solutions at once.
    fn survey<'a>(&'a self, _scope: Scope<'a>, _job: &Job) -> Offered<Box<dyn Survey + 'a>> {
        Ok(None)
    }

    /// Whether its fastest count meets every solution, so that a listing takes little longer.
    fn counts_one_by_one(&self) -> bool {
        false
    }

    /// A solution that varies with the seed, if there is a quicker way to one than the plain search.
    fn varied(&self, _seed: u64, _job: &Job) -> Offered<Solution> {
        Ok(None)
    }

    /// What a conflict may be made of, beside restrictions by decisions if it `is_restricted`.
    fn premises(&self, _is_restricted: bool) -> Option<Box<dyn Premises + '_>> {
        None
    }

    /// The same instance with only the solutions for which one of its decisions `holds`, or fails,
    /// if its methods can take that in. Otherwise the solutions are filtered.
    fn narrowed(&self, _decision: Decision, _holds: bool) -> Option<Arc<dyn Family>> {
        None
    }

    /// The rotations and reflections that map it to itself, if it lies on a board.
    fn symmetries(&self, _job: &Job) -> Offered<Symmetries> {
        Ok(None)
    }

    /// The same with one solution of each class, if it has its own methods for that. A class is kept if
    /// one of its solutions agrees with all the `decisions`, each of which holds or fails.
    fn folded(&self, _decisions: &[(Decision, bool)]) -> Option<Arc<dyn Family>> {
        None
    }

    /// Refuses a permutation that a user has declared, unless it is a symmetry.
    fn check_symmetry(
        &self,
        _points: &Points,
        _element: &Element,
        _job: &Job,
    ) -> Result<(), Error> {
        Err(InputError::new("a symmetry can be declared for a model or a cover").into())
    }

    /// How many of its solutions, which are `total`, a symmetry maps to themselves. `None` leaves that
    /// to a listing.
    fn count_fixed(
        &self,
        _symmetry: (&Points, &Element),
        _total: &Count,
        _job: &Job,
    ) -> Offered<Count> {
        Ok(None)
    }

    /// A count that `symmetries` shorten: if the job names it, or else if it pays.
    fn counting_orbits(
        &self,
        _symmetries: &dyn Fn() -> Offered<Symmetries>,
        _job: &Job,
    ) -> Offered<Box<dyn Counting + '_>> {
        Ok(None)
    }

    /// An [anchor](backtrail_solver::symmetry::anchor) that the whole group maps to itself, and the family
    /// with only the least member of each of its orbits.
    fn confined(&self, _group: &Group) -> Option<(Vec<u32>, Arc<dyn Family>)> {
        None
    }

    /// A shard of a count as cases of the declared variables. `None` leaves the engine to cut the
    /// method's own tree, which must then depend on the input alone.
    fn cut(&self, _shard: Shard, _job: &Job) -> Outcome<Option<Cut>> {
        Ok(None)
    }

    /// The plain search, in the [revision](Job::revision) that the job asks for. It defines the
    /// solutions and their order.
    fn plain(&self, job: &Job) -> Outcome<Box<dyn Tree + '_>>;

    /// Has `tracer` follow the plain search, with its optional pruning or without.
    fn trace(&self, prune: bool, tracer: &mut Tracer) -> Outcome<()>;

    /// What a trace is headed with, in place of the title.
    fn heading(&self) -> Option<String> {
        None
    }

    /// Whether the plain search has pruning that a trace can switch off.
    fn has_pruning(&self) -> bool {
        false
    }

    /// Why there can be no solution, where that is plain at a glance.
    fn obstacle(&self) -> Option<String> {
        None
    }

    /// A faster way to count: the one that the job [names](Job::names), or else one that pays here.
    fn counting(&self, _job: &Job) -> Outcome<Option<Box<dyn Counting + '_>>> {
        Ok(None)
    }

    /// A faster way to list the same solutions in the same order. Shards use the plain search if this
    /// one cannot be sharded.
    fn listing(&self, _job: &Job) -> Outcome<Option<Box<dyn Listing + '_>>> {
        Ok(None)
    }

    /// A faster way to write the lines of all solutions than one by one.
    fn line_writer(&self) -> Option<Box<dyn LineWriter + '_>> {
        None
    }

    /// A shortcut to one solution.
    fn finding(&self) -> Option<&dyn Finding> {
        None
    }

    /// The objective for `goal`, if the instance has one.
    fn optimising(&self, _goal: Goal) -> Option<Box<dyn Optimising + '_>> {
        None
    }

    /// The total weight as the objective for `goal`, if the instance has weights. It comes before
    /// [`optimising`](Self::optimising).
    fn weighing(&self, _goal: Goal) -> Option<Box<dyn Optimising<i128> + '_>> {
        None
    }

    /// The chance of a solution, if the instance was given chances. It stands in place of a count.
    fn probability(&self) -> Option<&dyn Probability> {
        None
    }

    /// The styles that a solution can be shown in, the default first.
    fn styles(&self) -> &'static [Style] {
        &[Style::Picture, Style::Line]
    }

    /// Appends a solution as one line of UTF-8, without the line's end.
    fn line(&self, solution: &[i64], out: &mut Vec<u8>);

    /// A solution as marks on a board, a graph or a table.
    fn scene(&self, solution: &[i64]) -> Scene;

    /// A solution drawn in text.
    fn picture(&self, solution: &[i64]) -> Picture {
        Picture::framed(&self.scene(solution))
    }

    /// Whether pictures are parted by a blank line even when they are one line high.
    fn pictures_are_blocks(&self) -> bool {
        false
    }

    /// A solution as cells of 0 and 1, if [`styles`](Self::styles) has that one.
    fn bits(&self, solution: &[i64]) -> Picture {
        crate::show::chosen_squares(&self.scene(solution))
    }

    /// A solution as plain data, for JSON and Python.
    fn data(&self, solution: &[i64]) -> Value;
}

/// Says whether a solution is wanted.
pub(crate) type Keeps<'a> = &'a (dyn Fn(&[i64]) -> bool + Sync);

/// A way to count. [`self::methods`] makes one of a search, a tuned counter or a formula.
pub(crate) trait Counting {
    /// The name that statistics and checkpoints give it, and its revision.
    fn method(&self) -> (&'static str, u32);

    /// Whether it keeps to the job's shard.
    fn can_shard(&self) -> bool {
        false
    }

    /// Counts, resuming from the checkpoint and saving to it. The caller records the finished count.
    fn count(self: Box<Self>, job: &Job, checkpoint: Option<&Checkpoint>) -> Outcome<Count, Count>;

    /// What counting would take.
    fn estimate(self: Box<Self>, job: &Job, seed: u64) -> Outcome<Estimate>;
}

/// A way to list.
pub(crate) trait Listing {
    fn name(&self) -> &'static str;

    /// Whether it keeps to the job's shard.
    fn can_shard(&self) -> bool {
        false
    }

    /// Hands each solution to `reader` until it breaks.
    fn list(self: Box<Self>, job: &Job, reader: Reader) -> Outcome<()>;

    /// Counts the solutions that `keeps` accepts. Only a search tree can save that as it goes.
    fn count_kept(
        self: Box<Self>,
        keeps: Keeps,
        job: &Job,
        _checkpoint: Option<&Checkpoint>,
    ) -> Outcome<Count, Count> {
        let mut count = Count::ZERO;
        let listed = self.list(job, &mut |solution| {
            count += u64::from(keeps(solution));
            ControlFlow::Continue(())
        });
        listed.map(|()| count.clone()).map_err(|stopped| stopped.with(count))
    }
}

/// A way to list as text, where solutions follow each other so fast that writing them is the work.
pub(crate) trait LineWriter: Listing {
    /// Hands the lines of the first `most` solutions to `reader`, many at a time, until it breaks.
    fn write_lines(&self, job: &Job, most: u64, reader: LineReader) -> Outcome<()>;
}

/// A search tree, which can do both.
pub(crate) trait Tree: Counting + Listing {
    /// A solution, if some short searches with their moves in random orders find one.
    fn varied(self: Box<Self>, _seed: u64, _job: &Job) -> Offered<Solution> {
        Ok(None)
    }
}

/// A way to one solution, the same on every run.
pub(crate) trait Finding {
    fn name(&self) -> &'static str;

    /// `None` means that there is no solution.
    fn find(&self, job: &Job) -> Outcome<Option<Solution>>;

    /// Two solutions, or fewer if there are no more. `None` leaves that to the listing.
    fn find_two(&self, _job: &Job) -> Outcome<Option<Vec<Solution>>> {
        Ok(None)
    }

    /// A different solution, if `first` gives one for nothing, as by a mirror.
    fn another(&self, _first: &[i64]) -> Option<Solution> {
        None
    }

    /// Checks a solution against the rules, sharing nothing with `find`.
    fn accepts(&self, solution: &[i64]) -> bool;
}

/// A way to the chance of a solution.
pub(crate) trait Probability {
    /// The name of the fastest way.
    fn name(&self) -> &'static str;

    /// The chance, by the plain search or the fastest way.
    fn compute(&self, job: &Job, plain: bool) -> Outcome<Decimal>;
}

/// An objective, whose values are whole numbers of some unit.
pub(crate) trait Optimising<Value = i64> {
    /// What the optimum is called, such as "shortest length".
    fn name(&self) -> &'static str;

    /// Whether more is better.
    fn maximizes(&self) -> bool;

    /// How many of a value's digits follow the decimal point.
    fn places(&self) -> u32 {
        0
    }

    /// Numbers that tell it from every other, beyond the family's [identity](Family::identity).
    fn identity(&self) -> Vec<i64> {
        Vec::new()
    }

    /// Does what both [`optimum`](Self::optimum) and [`keep_to`](Self::keep_to) need done first.
    fn prepare(&self, _job: &Job) -> Outcome<()> {
        Ok(())
    }

    /// The optimum, by the plain search or the fastest way; `None` if there is no solution. Better
    /// solutions on the way go to [`Job::improve`] or [`Job::improve_weight`].
    fn optimum(&self, job: &Job, plain: bool) -> Outcome<Option<Value>>;

    /// The same instance with only the solutions that reach `optimum`.
    fn keep_to(&self, optimum: Value) -> Arc<dyn Family>;
}
