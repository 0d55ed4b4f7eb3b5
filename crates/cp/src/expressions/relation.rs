//! Relations that the user supplies: a table of rows, or a function.
//!
//! Two relations are equal only if one is a clone of the other, which makes it cheap to see that many
//! constraints share one.

use std::error::Error;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use backtrail::Stop;

use super::digest::Digest;

/// The rows that a [`table`](crate::expressions::builder::Model::table) constraint allows. Clones share them.
#[derive(Clone, Debug)]
pub struct Table(Arc<[Box<[i64]>]>, pub(super) Digest);

impl Table {
    /// A table of these rows, in any order.
    pub fn new<Row: AsRef<[i64]>>(rows: impl IntoIterator<Item = Row>) -> Self {
        let mut rows: Vec<Box<[i64]>> = rows.into_iter().map(|row| row.as_ref().into()).collect();
        rows.sort_unstable_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        rows.dedup();
        let digest = rows.iter().fold(Digest::default(), |all, row| all.with(row.iter().copied()));
        Self(rows.into(), digest)
    }

    /// The distinct rows, by length and then in lexicographic order.
    pub fn rows(&self) -> &[Box<[i64]>] {
        &self.0
    }

    pub fn contains(&self, values: &[i128]) -> bool {
        let order = |row: &[i64]| row.iter().map(|&v| i128::from(v)).cmp(values.iter().copied());
        self.0.binary_search_by(|row| order(row)).is_ok()
    }
}

type Test = dyn Fn(&[i64]) -> Result<bool, Box<dyn Error + Send + Sync>> + Send + Sync;

/// Any function as a [`predicate`](crate::expressions::builder::Model::predicate). Clones share it.
#[derive(Clone)]
pub struct Predicate(Arc<(String, Box<Test>)>);

impl Predicate {
    /// Wraps `test`, whose answer must depend on its arguments alone. It may be asked about any
    /// combination of their values, from any thread. An error ends the run as
    /// [`Reason::Failed`](backtrail::Reason::Failed).
    ///
    /// A checkpoint cannot see inside a function, and tells two apart by `name` alone.
    pub fn new(
        name: impl Into<String>,
        test: impl Fn(&[i64]) -> Result<bool, Box<dyn Error + Send + Sync>> + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new((name.into(), Box::new(test))))
    }

    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// `None` means that the run has stopped, perhaps because of this call.
    pub fn ask(&self, values: &[i128], stop: &Stop) -> Option<bool> {
        if stop.requested() {
            return None;
        }
        let values: smallvec::SmallVec<[i64; 16]> = values.iter().map(|&v| v as i64).collect();
        self.0.1(&values).map_err(|error| stop.fail(error)).ok()
    }
}

impl fmt::Debug for Predicate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Predicate").field(&self.name()).finish()
    }
}

macro_rules! equal_if_shared {
    ($($Relation:ty),*) => {$(
        impl PartialEq for $Relation {
            fn eq(&self, other: &Self) -> bool {
                Arc::ptr_eq(&self.0, &other.0)
            }
        }

        impl Eq for $Relation {}

        impl Hash for $Relation {
            fn hash<H: Hasher>(&self, state: &mut H) {
                Arc::as_ptr(&self.0).cast::<()>().hash(state);
            }
        }
    )*};
}

equal_if_shared!(Table, Predicate);
