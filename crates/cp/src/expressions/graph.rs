//! The expressions of a model, as one graph in which equal expressions are one node.
//!
//! A node's arguments have lower numbers than it has, so nothing that walks the graph need recurse.

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::operation::{Bounds, LARGEST, Operation, magnitude};

pub type NodeId = u32;

pub const FALSE: NodeId = 0;
pub const TRUE: NodeId = 1;

/// The most nodes in a model.
pub(crate) const MOST_NODES: usize = 1 << 22;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub operation: Operation,
    pub arguments: SmallVec<[NodeId; 4]>,
}

/// The variables that an expression depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    None,
    One(NodeId),
    /// The lower number first.
    Two(NodeId, NodeId),
    Many,
}

impl Scope {
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::None, any) | (any, Self::None) => any,
            _ if self == other => self,
            (Self::One(a), Self::One(b)) => Self::Two(a.min(b), a.max(b)),
            (Self::One(c), Self::Two(a, b)) | (Self::Two(a, b), Self::One(c))
                if c == a || c == b =>
            {
                Self::Two(a, b)
            }
            _ => Self::Many,
        }
    }
}

/// What is known of a node without a search.
#[derive(Clone, Copy, Debug)]
pub struct Facts {
    pub bounds: Bounds,
    /// How far from zero a partial sum can be, once nested sums are multiplied out.
    reach: i128,
    pub scope: Scope,
    /// The terms that it has once nested sums are multiplied out, at most.
    pub terms: u32,
    /// The nodes that have it as an argument.
    pub uses: u32,
}

/// Why a node could not be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Value,
    Nodes,
}

#[derive(Clone, Debug)]
pub struct Graph(IndexMap<Node, Facts, RandomState>);

impl Graph {
    pub fn new() -> Self {
        let constant = |value| {
            let node = Node { operation: Operation::Constant(value), arguments: SmallVec::new() };
            let bounds = (value, value);
            (node, Facts { bounds, reach: value, scope: Scope::None, terms: 0, uses: 0 })
        };
        Self([0, 1].map(constant).into_iter().collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.0.keys()
    }

    pub fn node(&self, id: NodeId) -> &Node {
        self.0.get_index(id as usize).expect("a node of this graph").0
    }

    pub fn facts(&self, id: NodeId) -> &Facts {
        &self.0[id as usize]
    }

    pub fn bounds(&self, id: NodeId) -> Bounds {
        self.facts(id).bounds
    }

    /// The value of a node that can have only one.
    pub fn value(&self, id: NodeId) -> Option<i128> {
        let (low, high) = self.bounds(id);
        (low == high).then_some(low)
    }

    pub(crate) fn add_variable(&mut self, number: u32, bounds: Bounds) -> Result<NodeId, Excess> {
        let node = Node { operation: Operation::Variable(number), arguments: SmallVec::new() };
        let scope = Scope::One(self.len() as NodeId);
        self.insert(node, Facts { bounds, reach: magnitude(bounds), scope, terms: 1, uses: 0 })
    }

    /// The node for an operation, or a constant if its bounds leave one value.
    pub fn add(&mut self, operation: Operation, of: &[NodeId]) -> Result<NodeId, Excess> {
        let bounds = operation.bounds(of.len(), |at| self.bounds(of[at]));
        let (reach, terms) = match &operation {
            Operation::Linear(weights, constant) => {
                let parts = weights.iter().zip(of).map(|(weight, &id)| (weight, self.facts(id)));
                parts.fold((constant.saturating_abs(), 0u32), |(reach, terms), (weight, part)| {
                    let more = weight.saturating_abs().saturating_mul(part.reach);
                    (reach.saturating_add(more), terms.saturating_add(part.terms))
                })
            }
            Operation::Not => (self.facts(of[0]).reach + 1, self.facts(of[0]).terms),
            _ => (magnitude(bounds), 1),
        };
        if reach > LARGEST {
            return Err(Excess::Value);
        }
        if bounds.0 == bounds.1 && !matches!(operation, Operation::Constant(_)) {
            return self.add(Operation::Constant(bounds.0), &[]);
        }
        let mut arguments = SmallVec::with_capacity(of.len());
        for &id in of {
            let constant = self.value(id).map(|value| self.add(Operation::Constant(value), &[]));
            arguments.push(constant.unwrap_or(Ok(id))?);
        }
        let scope = arguments.iter().fold(Scope::None, |all, &id| all.with(self.facts(id).scope));
        self.insert(Node { operation, arguments }, Facts { bounds, reach, scope, terms, uses: 0 })
    }

    fn insert(&mut self, node: Node, facts: Facts) -> Result<NodeId, Excess> {
        if let Some(known) = self.0.get_index_of(&node) {
            return Ok(known as NodeId);
        }
        if self.len() == MOST_NODES {
            return Err(Excess::Nodes);
        }
        for &argument in &node.arguments {
            let uses = &mut self.0[argument as usize].uses;
            *uses = uses.saturating_add(1);
        }
        Ok(self.0.insert_full(node, facts).0 as NodeId)
    }
}
