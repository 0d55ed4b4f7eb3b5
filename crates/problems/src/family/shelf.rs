//! The circuit of a query, and the circuits that an instance keeps for later ones.
//!
//! An instance shares its shelf with all that are made from it. Every restriction is a filter, so a circuit
//! serves each query that has at least its restrictions.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use backtrail::Run;
use backtrail_circuit::Compiled;
use parking_lot::Mutex;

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
        fits: impl Fn(&[Restriction]) -> bool,
    ) -> Option<(Vec<Restriction>, Compiled)> {
        let kept = self.kept.lock();
        let kept = kept[usize::from(need == Need::Samples)]
            .as_ref()
            .filter(|it| fits(&it.restrictions))?;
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
        let is_general = |own: &[Restriction]| own.iter().all(|it| restrictions.contains(it));
        let is_wanted = match scope.need {
            Need::Samples => true,
            Need::Decisions => {
                compiled.says.is_some() && self.get(scope.need, is_general).is_none()
            }
            Need::Values => false,
        };
        if is_wanted {
            let slot = usize::from(scope.need == Need::Samples);
            self.kept.lock()[slot] = None;
            let room = (job.run.memory_limit() / SHARE).saturating_sub(KEPT_BYTES.load(Relaxed));
            if let Some(bytes) = compiled.circuit.store(room, &job.run)? {
                KEPT_BYTES.fetch_add(bytes, Relaxed);
                self.kept.lock()[slot] =
                    Some(Kept { restrictions, compiled: compiled.clone(), bytes });
            }
        }
        Ok(Some(compiled))
    }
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

    /// Its circuit, if that takes no search. It must not be sampled, since one seed gives the same samples
    /// whatever was asked before.
    pub(crate) fn circuit_at_hand(&self, job: &Job) -> Offered<Compiled> {
        let is_usual = job.method == Method::Auto && job.method_id.is_none() && job.shard.is_none();
        let is_general =
            |own: &[Restriction]| own.iter().all(|it| self.query.restrictions.contains(it));
        match self.shelf.get(Need::Decisions, is_general) {
            Some((own, compiled))
                if is_usual && self.query.classes.is_none() && !self.is_hopeless() =>
            {
                restricted(compiled, &self.restrictions_without(&own), &job.run)
            }
            _ => Ok(None),
        }
    }

    pub(crate) fn circuit(&self, mut scope: Scope, job: &Job) -> Offered<Compiled> {
        let (rest, before) = (&self.query.rest, job.run.stats().nodes);
        let taken = self.restrictions_without(rest);
        if scope.need == Need::Decisions && !taken.is_empty() && self.try_whole(scope, job)? {
            return self
                .circuit_at_hand(job)?
                .map_or_else(|| self.circuit(scope, job), |it| Ok(Some(it)));
        } else if scope.need == Need::Samples && rest.iter().any(|it| it.decision().is_some()) {
            scope.need = Need::Decisions;
        }
        let compiled =
            match self.shelf.get(scope.need, |own| own == taken && scope.need != Need::Values) {
                Some((_, compiled)) => Some(compiled),
                None => self.shelf.compile(&*self.solver, taken.clone(), scope, job)?,
            };
        if scope.need == Need::Decisions && !taken.is_empty() {
            self.shelf.spent.lock().0 += job.run.stats().nodes - before;
        }
        compiled.map_or(Ok(None), |compiled| restricted(compiled, rest, &job.run))
    }

    /// The whole problem may be far harder than its parts. So it gets a few times what they have taken, each
    /// time that this has doubled. Returns whether that was enough.
    fn try_whole(&self, scope: Scope, job: &Job) -> backtrail::Outcome<bool> {
        let mut spent = self.shelf.spent.lock();
        if spent.0 <= 2 * spent.1 || self.shelf.get(scope.need, <[_]>::is_empty).is_some() {
            return Ok(false);
        }
        let mut own = job.aside();
        (own.run, spent.1) =
            (job.run.trial(Duration::MAX).max_nodes(4 * spent.0 + SPARE_NODES), spent.0);
        drop(spent);
        let is_made =
            matches!(self.shelf.compile(&*self.original, Vec::new(), scope, &own), Ok(Some(_)));
        job.run.charge(&own.run)?;
        Ok(is_made)
    }

    /// Answers for all its solutions at once.
    pub(crate) fn population(&self, scope: Scope, job: &Job) -> Offered<Box<dyn Population + '_>> {
        if self.query.classes.is_some() {
            return Ok(None);
        }
        let compiled = self.circuit(scope, job)?.map(|compiled| Box::new(compiled) as _);
        Ok(compiled.or_else(|| self.solver.population(&self.query.rest, scope)))
    }
}
