//! The instances that one command asks about.

use backtrail_problems::{Instance, Style};

/// Where an instance stands in its batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Only,
    /// One of a range of sizes.
    Size(usize),
    /// One of several in a file, from 1.
    Number(usize),
}

pub(crate) struct Batch {
    instances: Vec<Instance>,
    first: Place,
    /// The style that suits the input, where that is not the family's usual one.
    pub(crate) style: Option<Style>,
}

impl Batch {
    /// The instances of one file.
    pub(super) fn several(instances: Vec<Instance>) -> Self {
        Self { instances, first: Place::Number(1), style: None }
    }

    /// One instance for each size from `first` on.
    pub(super) fn sizes(first: usize, instances: Vec<Instance>) -> Self {
        Self { instances, first: Place::Size(first), style: None }
    }

    pub(crate) fn entries(&self) -> impl ExactSizeIterator<Item = (Place, &Instance)> {
        self.instances.iter().enumerate().map(|(at, instance)| match self.first {
            Place::Only => (Place::Only, instance),
            Place::Size(first) => (Place::Size(first + at), instance),
            Place::Number(first) => (Place::Number(first + at), instance),
        })
    }
}

impl From<Instance> for Batch {
    fn from(instance: Instance) -> Self {
        Self { instances: vec![instance], first: Place::Only, style: None }
    }
}
