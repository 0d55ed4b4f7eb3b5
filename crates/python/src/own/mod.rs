//! The caller's own problem, in four steps.
//!
//! Most verbs are those of any instance. Listings and samples go to the engine itself, which can hold Python's objects
//! and search on the reader's thread.

mod contract;
mod key;
mod methods;
mod steps;

use std::sync::Arc;

use backtrail::{Optimal, Outcome, Problem, Run, Search, Shard};
use backtrail_problems::{self as problems, Error};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use self::methods::Methods;
use self::steps::Steps;
use crate::callbacks::{Object, confirmed, listening};
use crate::instance::Instance;
use crate::pulled::Pulled;
use crate::settings::Settings;
use crate::solution::SolutionStore;

#[pyclass(frozen, module = "backtrail._native")]
#[derive(Clone)]
pub(crate) struct Own {
    methods: Arc<Methods>,
    name: String,
}

type Listed = Box<dyn Iterator<Item = Outcome<Object>> + Send>;

fn listed<P>(search: Search<P>, shard: Option<Shard>) -> Listed
where
    P: Problem<Solution = Object, Move = usize, Moves: IntoIterator<IntoIter: Send>>
        + Send
        + 'static,
{
    Box::new(shard.into_iter().fold(search, Search::shard).solutions())
}

impl Own {
    fn steps(&self) -> Steps<()> {
        Steps::new(self.methods.clone(), ())
    }

    fn uses_key(&self, settings: &Settings) -> bool {
        self.methods.key.is_some() && settings.job.method_id.is_none()
    }

    /// The search for the optimal solutions, if those are asked for and there are any.
    fn optimal(
        &self,
        settings: &Settings,
        run: &Run,
    ) -> Result<Option<Search<Optimal<Steps<()>>>>, Error> {
        let optimum = settings.narrow(&self.instance(b"").inner)?.optimum();
        Ok(optimum.map(|(_, cost)| Search::within(Optimal::of_whole_cost(self.steps(), cost), run)))
    }
}

#[pymethods]
impl Own {
    #[new]
    fn new(
        problem: Bound<'_, PyAny>,
        key: Option<Py<PyAny>>,
        allows: Option<Py<PyAny>>,
        is_ordered: bool,
    ) -> PyResult<Self> {
        let name = problem.get_type().name()?.to_string();
        Ok(Self { methods: Methods::of(problem, key, allows, is_ordered)?.into(), name })
    }

    fn instance(&self, identity: &[u8]) -> Instance {
        let make = match self.methods.key {
            Some(_) => problems::Instance::custom_keyed,
            None => problems::Instance::custom,
        };
        let store = Arc::<SolutionStore>::default();
        let root = Steps::new(self.methods.clone(), store.clone());
        let inner = make(root, &self.name, identity, self.methods.cost.is_some());
        Instance { inner, calls_back: true, store: Some(store) }
    }

    fn solutions(&self, options: &Bound<'_, PyDict>) -> PyResult<Pulled> {
        let (own, settings) = (self.clone(), self.instance(b"").settings(options)?);
        let (run, shard) = (settings.job.run.clone(), settings.job.shard);
        Ok(Pulled::new(&run.clone(), move || {
            let all = Search::within(own.steps(), &run);
            let solutions = match own.optimal(&settings, &run)? {
                Some(optimal) => listed(optimal, shard),
                None if settings.goal.is_some() => Box::new(std::iter::empty()),
                None if own.uses_key(&settings) => listed(all.skipping(), shard),
                None => listed(all, shard),
            };
            Ok(solutions.map(|found| Ok(found?.0)))
        }))
    }

    fn sample(
        &self,
        samples: usize,
        seed: u64,
        options: &Bound<'_, PyDict>,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let settings = self.instance(b"").settings(options)?;
        let run = &settings.job.run;
        listening(run);
        let mut all = Search::within(self.steps(), run);
        let drawn = self.optimal(&settings, run).and_then(|optimal| {
            Ok(match optimal {
                Some(mut optimal) => optimal.sample(samples, seed)?,
                None if settings.goal.is_some() => Vec::new(),
                None if self.uses_key(&settings) => all.sample_memoised(samples, seed)?,
                None => all.sample(samples, seed)?,
            })
        });
        Ok(confirmed(options.py(), run, drawn)?.into_iter().map(|it| it.0).collect())
    }
}
