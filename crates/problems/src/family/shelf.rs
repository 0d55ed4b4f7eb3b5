//! The circuit of a query, and the circuits that an instance keeps for later ones.
//!
//! An instance shares its shelf with all that are made from it. Every restriction is a filter, so a circuit
//! serves each query that has at least its restrictions.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use backtrail::{Outcome, Run};
use backtrail_circuit::Compiled;
use parking_lot::Mutex;

use super::population::Sifted;
use super::{Instance, Need, Offered, Population, Restriction, Scope, Solver};
use crate::{Job, Method};

/// A circuit is kept if all that are kept then take at most this share of its run's memory.
const SHARE: usize = 8;
static KEPT_BYTES: AtomicUsize = AtomicUsize::new(0);
/// The nodes that any attempt at the whole problem's circuit may take.
const SPARE_NODES: u64 = 1 << 14;

struct Kept {
    /// What the solver had taken in.
    restrictions: Vec<Restriction>,
    /// Whether the solver would have made it only for many solutions.
    are_many: bool,
    /// The limit that it was made under, which may have decided the method.
    memory_limit: usize,
    compiled: Compiled,
    bytes: usize,
}

impl Drop for Kept {
    fn drop(&mut self) {
        KEPT_BYTES.fetch_sub(self.bytes, Relaxed);
    }
}

#[derive(Default)]
pub(super) struct Shelf {
    /// A circuit whose labels tell decisions, and the last that was made for samples.
    kept: Mutex<[Option<Kept>; 2]>,
    /// The nodes of all circuits of restricted problems, now and at the last attempt at the whole.
    spent: Mutex<(u64, u64)>,
}

impl Shelf {
    fn get(
        &self,
        need: Need,
        fits: impl Fn(&Kept) -> bool,
    ) -> Option<(Vec<Restriction>, Compiled)> {
        let kept = self.kept.lock();
        let kept = kept[usize::from(need == Need::Samples)].as_ref().filter(|it| fits(it))?;
        Some((kept.restrictions.clone(), kept.compiled.clone()))
    }

    /// Has a solver compile, and keeps the circuit unless it has a more general one.
    fn compile(
        &self,
        solver: &dyn Solver,
        restrictions: Vec<Restriction>,
        scope: Scope,
        job: &Job,
    ) -> Offered<Compiled> {
        let Some(mut compiled) = solver.circuit(scope, job)? else { return Ok(None) };
        let is_general = |own: &Kept| own.restrictions.iter().all(|it| restrictions.contains(it));
        let is_wanted = match scope.need {
            Need::Samples => true,
            Need::Decisions => self.get(scope.need, is_general).is_none(),
            Need::Values => false,
        };
        if is_wanted {
            let slot = usize::from(scope.need == Need::Samples);
            self.kept.lock()[slot] = None;
            let room = (job.run.memory_limit() / SHARE).saturating_sub(KEPT_BYTES.load(Relaxed));
            if let Some(bytes) = compiled.circuit.store(room, &job.run)? {
                KEPT_BYTES.fetch_add(bytes, Relaxed);
                self.kept.lock()[slot] = Some(Kept {
                    restrictions,
                    are_many: scope.are_many,
                    memory_limit: job.run.memory_limit(),
                    compiled: compiled.clone(),
                    bytes,
                });
            }
        }
        Ok(Some(compiled))
    }
}

fn is_usual(job: &Job) -> bool {
    job.method == Method::Auto && job.method_id.is_none() && job.shard.is_none()
}

/// `None` if the labels do not tell.
fn restricted(
    mut compiled: Compiled,
    restrictions: &[Restriction],
    run: &Run,
) -> Offered<Compiled> {
    for some in restrictions.chunk_by(|a, b| a.decision().and(b.decision()).is_some()) {
        let kept = match some[0] {
            Restriction::Optimum { value, maximize } => compiled.kept_to(value, maximize, run)?,
            _ => compiled.given(&Restriction::decisions(some).unwrap_or_default(), run)?,
        };
        let Some(kept) = kept else { return Ok(None) };
        compiled = kept;
    }
    Ok(Some(compiled))
}

impl Instance {
    /// The same with a shelf of its own, which is empty.
    #[doc(hidden)]
    #[must_use]
    pub fn unshelved(&self) -> Self {
        let mut other = self.clone();
        other.shelf = Default::default();
        other
    }

    fn restrictions_without(&self, others: &[Restriction]) -> Vec<Restriction> {
        self.query.restrictions.iter().copied().filter(|it| !others.contains(it)).collect()
    }

    fn is_within(&self, kept: &Kept) -> bool {
        kept.restrictions.iter().all(|it| self.query.restrictions.contains(it))
    }

    /// Its circuit, if that takes no search. It must not be sampled, since one seed gives the same samples
    /// whatever was asked before.
    pub(crate) fn circuit_at_hand(&self, job: &Job) -> Offered<Compiled> {
        match self.shelf.get(Need::Decisions, |own| self.is_within(own)) {
            Some((own, compiled))
                if is_usual(job) && self.query.classes.is_none() && !self.is_hopeless() =>
            {
                restricted(compiled, &self.restrictions_without(&own), &job.run)
            }
            _ => Ok(None),
        }
    }

    /// The circuit of what its solver has taken in.
    fn solvers_circuit(&self, mut scope: Scope, job: &Job) -> Offered<Compiled> {
        let (rest, before) = (&self.query.rest, job.run.stats().nodes);
        let taken = self.restrictions_without(rest);
        if scope.need == Need::Samples && rest.iter().any(|it| it.decision().is_some()) {
            scope.need = Need::Decisions;
        }
        let is_same = |own: &Kept| {
            own.restrictions == taken
                && own.are_many <= scope.are_many
                && own.memory_limit == job.run.memory_limit()
        };
        if let Some((_, kept)) =
            self.shelf.get(scope.need, is_same).filter(|_| scope.need != Need::Values)
        {
            return Ok(Some(kept));
        }
        let is_part = scope.need == Need::Decisions && !taken.is_empty();
        let compiled = self.shelf.compile(&*self.solver, taken, scope, job)?;
        self.shelf.spent.lock().0 += u64::from(is_part) * (job.run.stats().nodes - before);
        Ok(compiled)
    }

    pub(crate) fn circuit(&self, scope: Scope, job: &Job) -> Offered<Compiled> {
        self.solvers_circuit(scope, job)?
            .map_or(Ok(None), |it| restricted(it, &self.query.rest, &job.run))
    }

    /// Where parts of the problem have been compiled one after another, tries to compile the whole. That may be far
    /// harder, so it gets a few times what they have taken, each time that this has doubled.
    pub(crate) fn try_whole(&self, job: &Job) -> Outcome<()> {
        let (mut spent, scope) =
            (self.shelf.spent.lock(), Scope { need: Need::Decisions, are_many: true });
        if spent.0 <= 2 * spent.1
            || !is_usual(job)
            || self.shelf.get(scope.need, |own| self.is_within(own)).is_some()
        {
            return Ok(());
        }
        let (mut own, nodes) = (job.aside(), 4 * spent.0 + SPARE_NODES);
        (own.run, spent.1) = (job.run.trial(Duration::MAX).max_nodes(nodes), spent.0);
        drop(spent);
        drop(self.shelf.compile(&*self.original, Vec::new(), scope, &own));
        Ok(job.run.charge(&own.run)?)
    }

    /// Answers for all its solutions at once.
    pub(crate) fn population(&self, scope: Scope, job: &Job) -> Offered<Box<dyn Population + '_>> {
        if self.query.classes.is_some() {
            return Ok(None);
        }
        let Some(whole) = self.solvers_circuit(scope, job)? else {
            return Ok(self.solver.population(&self.query.rest, scope));
        };
        Ok(Some(match restricted(whole.clone(), &self.query.rest, &job.run)? {
            Some(compiled) => Box::new(compiled),
            None => Box::new(Sifted(whole, self)),
        }))
    }
}
