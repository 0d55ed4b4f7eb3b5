//! Keeping to the optimal solutions, for any verb.

use backtrail::{InputError, Summary};
use backtrail_formats::Decimal;

use crate::family::{Optimised, Optimising, restricted};
use crate::{Error, Goal, Instance, Job, Method};

impl Instance {
    /// Whether its input states an objective: a model's, the costs of a cover or of your own problem,
    /// weights that were asked for, or those of a TSPLIB or Steiner file. [`solve`](Self::solve) then
    /// gives an optimal solution.
    pub fn has_objective(&self) -> bool {
        self.objective.is_stated
    }

    /// The same instance, for which [`solve`](Self::solve) takes any solution, optimal or not.
    ///
    /// ```
    /// use backtrail_problems::{Job, flatzinc};
    ///
    /// let most = flatzinc::read("var 1..9: x :: output_var; solve maximize x;")?;
    /// let job = Job::new(&backtrail::Run::new());
    /// assert_eq!(most.solve(&job)?, Some(vec![9]));
    /// assert!(most.any().solve(&job)?.is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn any(&self) -> Self {
        self.clone().with_objective(false)
    }

    /// The objective of one of its solutions: a total weight or cost, a length, or the best that a
    /// model's outputs allow. `None` if it has no objective, or is your own problem.
    pub fn objective(&self, solution: &[i64], job: &Job) -> Result<Option<Decimal>, Error> {
        if let Some((_, optimum)) = self.exact_optimum() {
            return Ok(Some(optimum));
        }
        self.refuse_faulty_weights()?;
        let units = self.original.objective(solution, job)?;
        Ok(units.map(|units| Decimal::new(units, self.original.value_places())))
    }

    /// The same instance, which refuses for this `cause` every question that would need its weights.
    #[doc(hidden)]
    #[must_use]
    pub fn with_faulty_weights(mut self, cause: String) -> Self {
        self.objective.fault = Some(InputError::new(cause).unweighable());
        self
    }

    pub(super) fn refuse_faulty_weights(&self) -> Result<(), InputError> {
        self.objective.fault.clone().map_or(Ok(()), Err)
    }

    /// The optimal solutions, where `solve` is to give one of them and they are not known yet.
    pub(super) fn best_if_stated(&self, job: &Job) -> Result<Option<Self>, Error> {
        let is_due = self.has_objective() && self.optimised.is_none();
        is_due.then(|| self.best(Goal::Best, job)).transpose()
    }

    /// Finds the optimum, and returns the instance that has only the solutions that reach it.
    /// A count that is being resumed takes a whole optimum from its checkpoint.
    pub fn best(&self, goal: Goal, job: &Job) -> Result<Self, Error> {
        if self.has_probability() {
            return Err(InputError::new("a probability is of all solutions, not the best").into());
        } else if self.classes.is_some() {
            // A listing of the classes is saved under a label of its own.
            let mut own = job.clone();
            own.checkpoint.take_if(|_| self.classes_for(job).is_none());
            return Ok(self.unfolded().best(goal, &own)?.folded_like(self));
        }
        if self.optimised.is_none() {
            self.refuse_faulty_weights()?;
            if let Some(heaviest) =
                self.objective.heaviest.clone().filter(|_| goal == Goal::Longest)
            {
                let (mut other, all) = (self.clone(), self.restrictions.iter());
                other.family = all.fold(heaviest.clone(), |kept, it| restricted(&kept, it.0, it.1));
                (other.original, other.objective.heaviest) = (heaviest, None);
                return other.best(goal, job);
            } else if let Some(weight) = self.family.weighing(goal) {
                let units = |whole: i64| i128::from(whole).checked_mul(10i128.pow(weight.places()));
                let saved = self.saved_optimum(goal, job)?.flatten().and_then(units);
                return self.kept_to(&*weight, saved.map(Some), goal, job);
            } else if let Some(objective) = self.family.optimising(goal) {
                return self.kept_to(&*objective, self.saved_optimum(goal, job)?, goal, job);
            }
        }
        let lacks = match goal {
            Goal::Best => {
                "no objective, so there is no best solution; leave out --best, or state the \
                 problem as a model with one"
            }
            Goal::Longest if self.family.optimising(Goal::Best).is_some() => {
                "no routes of different lengths, so there is no longest; use --best for its objective"
            }
            Goal::Longest => {
                "no routes of different lengths, so there is no longest; --longest is for maze, \
                 graph, subgraphs and a cover with costs"
            }
        };
        Err(InputError::new(format!("{} has {lacks}", self.title())).into())
    }

    fn kept_to<V: Copy + Eq + Into<i128>>(
        &self,
        objective: &dyn Optimising<V>,
        saved: Option<Option<V>>,
        goal: Goal,
        job: &Job,
    ) -> Result<Self, Error> {
        let places = objective.places();
        job.begin_weighing(objective.maximizes(), places);
        objective.prepare(job)?;
        let found = saved.map_or_else(|| self.find_optimum(objective, job), Ok)?;
        let (mut kept, optimum) = (self.clone(), found.map(Into::into));
        optimum.into_iter().for_each(|optimum| job.bound_weight(optimum));
        kept.optimised = Some(Optimised { goal, name: objective.name(), optimum, places });
        if let Some(optimum) = found {
            kept.family = objective.keep_to(optimum);
        }
        Ok(kept)
    }

    fn saved_optimum(&self, goal: Goal, job: &Job) -> Result<Option<Option<i64>>, Error> {
        let Some(path) = job.checkpoint.as_ref().filter(|path| path.exists()) else {
            return Ok(None);
        };
        let saved = Summary::read(path)?.label;
        if saved.fingerprint != self.label(Some(goal), saved.revision).fingerprint {
            let message = format!("{} is for another problem ({})", path.display(), saved.problem);
            return Err(InputError::new(message).into());
        }
        Ok(Some(saved.optimum))
    }

    fn find_optimum<V: Copy + Eq + Into<i128>>(
        &self,
        objective: &dyn Optimising<V>,
        job: &Job,
    ) -> Result<Option<V>, Error> {
        if job.is_plain() {
            return Ok(objective.optimum(job, true)?);
        }
        let fast = if self.is_hopeless() { None } else { objective.optimum(job, false)? };
        let plain = if job.method == Method::Verify { objective.optimum(job, true)? } else { fast };
        if fast != plain {
            let written = |value: V| Decimal::new(value.into(), objective.places()).to_string();
            let [fast, plain] = [fast, plain].map(|value| value.map_or("none".into(), written));
            let name = objective.name();
            return Err(Error::Mismatch(format!("the {name} is {fast}, by backtracking {plain}")));
        }
        Ok(fast)
    }
}
