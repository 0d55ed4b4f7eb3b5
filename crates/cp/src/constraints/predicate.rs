//! Any function of the user's as a constraint.

use std::error::Error;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use backtrail::Stop;

use crate::expressions::builder::{Expr, Model};
use crate::expressions::digest::Digest;
use crate::expressions::operation::Operation;

impl Model {
    /// Whether `predicate` accepts the values of `items`.
    pub fn predicate(&mut self, items: &[Expr], predicate: &Predicate) -> Expr {
        let digest = Digest::of("predicate", items).with(predicate.name().bytes().map(i64::from));
        for &item in items {
            let node = self.own(item).node;
            self.expect_64_bits(node, "an argument of a predicate");
        }
        digest.on(self.condition(Operation::Predicate(predicate.clone()), items))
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

    #[doc(hidden)]
    pub fn name(&self) -> &str {
        &self.0.0
    }

    /// `None` means that the run has stopped, perhaps because of this call.
    #[doc(hidden)]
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

/// Two relations are equal only if one is a clone of the other, which makes it cheap to see that many
/// constraints share one.
macro_rules! equal_if_shared {
    ($Relation:ty) => {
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
    };
}

pub(super) use equal_if_shared;

equal_if_shared!(Predicate);
