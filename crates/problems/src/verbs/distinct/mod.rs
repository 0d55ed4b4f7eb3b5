//! Keeping one solution of each class under the symmetries, for any verb.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use backtrail::{Count, InputError, Reservation, Summary};
use backtrail_circuit::{Draws, big, counted};
use backtrail_solver::{Estimate, Solution};

use crate::family::{Classes, DISTINCT, Offered, Symmetries};
use crate::{Error, Instance, Job, Method};

/// The most samples of all solutions that are drawn at once.
const BATCH: u64 = 1 << 16;

impl Instance {
    /// The instance with one solution of each class under its symmetries: the rotations and reflections
    /// that map a board and all its rules to themselves, or those [declared](Self::with_symmetry).
    ///
    /// ```
    /// use backtrail_problems::{Job, paths};
    ///
    /// let job = Job::new(&backtrail::Run::new());
    /// let tours = paths::knight("6x6".parse()?, None, true)?;
    /// assert_eq!(tours.count(&job)?, 9862);
    /// assert_eq!(tours.distinct(&job)?.count(&job)?, 1245);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distinct(&self, job: &Job) -> Result<Self, Error> {
        if self.has_probability() {
            return Err(
                InputError::new("a probability is of all solutions, not the distinct").into()
            );
        }
        let decisions = self.query.decisions().concat();
        if let Some(folded) = self.original.symmetric().and_then(|own| own.folded(&decisions)) {
            return Ok(self.refolded(folded));
        }
        let Some(symmetries) = self.symmetries(job)? else {
            return Err(InputError::new(format!(
                "{} has no symmetries that are known; --distinct is for queens, pack, knight, rooks, \
                 fill and subgraphs --grid, and for a model or a cover that declares its own",
                self.title()
            ))
            .into());
        };
        job.note("symmetries", symmetries.description());
        Ok(self.unfolded().folded(symmetries))
    }

    /// The symmetries that its restrictions leave.
    pub(super) fn symmetries(&self, job: &Job) -> Offered<Symmetries> {
        let declared = self.declared.as_ref().map(|declared| declared.1.clone());
        let all = declared.map_or_else(
            || self.original.symmetric().map_or(Ok(None), |own| own.symmetries(job)),
            |own| Ok(Some(own)),
        )?;
        Ok(all.map(|all| self.kept_by_restrictions(&all)))
    }

    fn kept_by_restrictions(&self, symmetries: &Symmetries) -> Symmetries {
        // Those before an optimum must be kept by themselves, since they decide what it is.
        self.query.decisions().iter().fold(symmetries.clone(), |all, own| all.keeping(own))
    }

    /// With every solution of each class.
    pub(crate) fn unfolded(&self) -> Self {
        let mut all = self.clone();
        all.query.classes = None;
        all
    }

    fn folded(mut self, symmetries: Symmetries) -> Self {
        self.query.classes = Some(Arc::new(Classes::new(&self, symmetries)));
        self
    }

    /// Folded, if `other` is, by those of its symmetries that are left.
    pub(crate) fn folded_like(self, other: &Self) -> Self {
        let Some(classes) = &other.query.classes else { return self };
        let symmetries = self.kept_by_restrictions(&classes.symmetries);
        self.folded(symmetries)
    }

    /// The classes, if the job allows them to be answered for by way of all the solutions.
    pub(super) fn classes_for(&self, job: &Job) -> Option<&Classes> {
        let classes =
            self.query.classes.as_ref().filter(|_| !job.is_plain() && job.shard.is_none());
        // A count of the classes one by one is resumed as it was begun.
        let saved = classes.and(job.checkpoint.as_ref()).and_then(|path| Summary::read(path).ok());
        let is_begun = saved.is_some_and(|saved| saved.label.problem.ends_with(DISTINCT));
        classes.filter(|_| !is_begun).map(|classes| &**classes)
    }

    /// Burnside's lemma: the classes are as many as the solutions that a symmetry fixes, on average.
    /// A checkpoint is that of the count of all, which is nearly all of the work.
    pub(super) fn count_classes(&self, classes: &Classes, job: &Job) -> Result<Count, Error> {
        let (Symmetries { points, group }, all) = (&classes.symmetries, self.unfolded());
        let share = |count: &Count| counted(&(big(count) / group.order()));
        let mut own = job.clone();
        own.method = Method::Auto;
        let total = all.count(&own).map_err(|error| match error {
            Error::Stopped(stopped) => {
                let partial = share(&stopped.partial);
                stopped.with(partial).into()
            }
            other => other,
        })?;
        let (own, mut sum) = (job.aside(), total.clone());
        for (element, conjugates) in group.classes().into_iter().filter(|_| !total.is_zero()) {
            let fixed = all
                .symmetric()
                .map_or(Ok(None), |it| it.count_fixed((points, element), &total, &own));
            match fixed.map_err(|stopped| stopped.with(share(&sum)))? {
                Some(fixed) => sum += fixed * conjugates,
                None => {
                    job.note("classes", "by listing");
                    return Ok(self.counting(&own)?.0.count(&own, None)?);
                }
            }
        }
        job.note("classes", "by Burnside's lemma");
        let count = share(&sum);
        match count.clone() * group.order() == sum {
            true => Ok(count),
            false => Err(Error::Mismatch(format!(
                "{sum} fixed solutions, by {} symmetries",
                group.order()
            ))),
        }
    }

    /// That of all the solutions. Few of many are symmetric.
    pub(super) fn estimate_classes(
        &self,
        classes: &Classes,
        job: &Job,
        seed: u64,
    ) -> Result<Estimate, Error> {
        let (mut estimate, order) =
            (self.unfolded().estimate(job, seed)?, classes.symmetries.group.order() as f64);
        estimate.solutions = estimate
            .solutions
            .map(|all| backtrail::Figure::new(all.value / order, all.error / order));
        if estimate.exact.take().is_some() {
            let trial = Estimate::by_trial(&job.run, |run| {
                let mut own = job.aside();
                own.run = run.clone();
                self.count_classes(classes, &own).map_err(Error::into_stop)
            })?;
            (estimate.exact, estimate.solutions) =
                (trial.exact, trial.solutions.or(estimate.solutions));
        }
        Ok(estimate)
    }

    /// A sample of all solutions meets a class in proportion to its size, so it is kept in inverse
    /// proportion.
    pub(super) fn sample_classes(
        &self,
        classes: &Classes,
        (samples, seed): (usize, u64),
        job: &Job,
    ) -> Result<Vec<Solution>, Error> {
        let (all, order) = (self.unfolded(), classes.symmetries.group.order());
        let (mut kept, mut draws) = (Vec::new(), Draws::new(seed));
        let mut memory = Reservation::empty(&job.run);
        while kept.len() < samples {
            let wanted =
                ((samples - kept.len()) as u64 * 5 / 4 + 8).saturating_mul(order).min(BATCH);
            let drawn = all.sample(wanted as usize, draws.index(usize::MAX) as u64, job)?;
            if drawn.is_empty() {
                break;
            }
            for solution in drawn {
                job.run.check()?;
                let (representative, fixing) = classes.representative(&solution);
                if (draws.index(order as usize) as u64) < fixing {
                    memory.grow(8 * representative.len())?;
                    kept.push(representative);
                }
            }
        }
        kept.truncate(samples);
        Ok(kept)
    }

    /// Refuses a question whose answer would depend on which solution stands for its class.
    pub(super) fn refuse_classes(&self, verb: &str) -> Result<(), InputError> {
        match self.query.classes {
            Some(_) => Err(InputError::new(format!(
                "{verb} are of all solutions, since those of a class make different decisions; leave out --distinct"
            ))),
            None => Ok(()),
        }
    }
}
