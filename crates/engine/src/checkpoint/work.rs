//! The work that a search has left, as a checkpoint holds it.
//!
//! A piece is named by child numbers, which mean nothing once the tree changes. So it is saved as a
//! [`Branch`] of decisions where the problem has them, and otherwise with a check of its tree.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::legacy::Unchecked;
use crate::Decision;
use crate::piece::{ALL, Case, Piece};
use crate::tree::Tree;

/// A check tries so many of each node's moves.
const MOVES_CHECKED: usize = 64;

/// One piece, in the form in which it is saved.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Work {
    Decided(Branch),
    Numbered {
        #[serde(flatten)]
        piece: Piece,
        /// Of the nodes along its path.
        check: String,
        /// The decisions of its case.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        assumed: Option<Vec<Decision>>,
    },
    Legacy(Unchecked),
}

/// Sets of solutions that hang off one chain of decisions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Branch {
    chain: Vec<Decision>,
    /// `(n, decision)`: the solutions for which it and the first `n` of the chain hold.
    left: Vec<(usize, Decision)>,
    /// What is left of those for which the whole chain holds.
    last: Last,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Last {
    None,
    All,
    /// The one that makes no further decision, if it is a solution.
    Itself,
}

/// What is known of a node on a piece's path.
pub(crate) enum Node {
    /// The decision of each move.
    Decided(Vec<Decision>),
    /// A hash of whether it is a solution, how many moves it has, and which are accepted.
    Checked(u64),
}

fn hash(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Node {
    /// The problem's current node. One with decisions is asked to make no move, so that it can be
    /// described after a stop.
    pub(crate) fn of(problem: &mut dyn Tree) -> Self {
        problem.open();
        std::iter::from_fn(|| problem.take(0).then(|| problem.decision()))
            .collect::<Option<_>>()
            .map_or_else(|| Self::Checked(Self::check(problem)), Self::Decided)
    }

    fn check(problem: &mut dyn Tree) -> u64 {
        problem.open();
        let mut check = problem.is_solution().into();
        for _ in 0..MOVES_CHECKED {
            if !problem.take(0) {
                return hash(check, 0);
            }
            check = hash(check, problem.accepts().into());
        }
        hash(check, problem.count_rest())
    }

    fn decisions(&self) -> Option<&[Decision]> {
        match self {
            Self::Decided(decisions) => Some(decisions),
            Self::Checked(_) => None,
        }
    }
}

/// A problem that is taken from node to node. Pieces share most of their paths, and a node may be wide,
/// so it keeps what it knows of the nodes above it. Dropping it takes the problem back to the root.
pub(crate) struct Navigator<'a> {
    problem: &'a mut dyn Tree,
    case: Option<Arc<Case>>,
    /// The nodes from the root on, and the child number of each after the first.
    nodes: Vec<Node>,
    made: Vec<u64>,
}

impl<'a> Navigator<'a> {
    pub(crate) fn new(problem: &'a mut dyn Tree) -> Self {
        Self { problem, case: None, nodes: Vec::new(), made: Vec::new() }
    }

    fn rise_to(&mut self, depth: usize) {
        self.made.drain(depth..).for_each(|_| self.problem.rise());
        self.nodes.truncate(depth + 1);
    }

    fn enter(&mut self, case: Option<&Arc<Case>>) -> bool {
        if self.case.as_ref() == case {
            return true;
        }
        self.rise_to(0);
        self.nodes.clear();
        self.case = case.cloned();
        self.problem.assume(case.map_or(&[], |case| &case.decisions))
    }

    /// The first `length` nodes of a path, on which `next` picks each child. `None` means that there
    /// is no such child.
    fn descend(
        &mut self,
        length: usize,
        mut next: impl FnMut(usize, &Node) -> Option<u64>,
    ) -> Option<&[Node]> {
        if self.nodes.is_empty() && length > 0 {
            self.nodes.push(Node::of(self.problem));
        }
        for depth in 0..length.saturating_sub(1) {
            let index = next(depth, &self.nodes[depth])?;
            if self.made.get(depth) != Some(&index) {
                self.rise_to(depth);
                self.made.push(self.problem.go(index).then_some(index)?);
                self.nodes.push(Node::of(self.problem));
            }
        }
        Some(&self.nodes[..length])
    }
}

impl Drop for Navigator<'_> {
    fn drop(&mut self) {
        self.rise_to(0);
        self.enter(None);
    }
}

impl Work {
    /// The saved form of `piece`, given the nodes along its path.
    pub(crate) fn new(piece: &Piece, nodes: &[Node]) -> Self {
        let nodes = &nodes[..piece.path.len()];
        Branch::new(piece, nodes).map_or_else(
            || {
                let checks = nodes.iter().map(|node| match node {
                    Node::Decided(decisions) => decisions.len() as u64,
                    Node::Checked(check) => *check,
                });
                let check = format!("{:016x}", checks.fold(0, hash));
                let assumed = piece.case.as_ref().map(|case| case.decisions.clone());
                Self::Numbered { piece: piece.clone(), check, assumed }
            },
            Self::Decided,
        )
    }

    /// The same for any piece; `None` if the problem has no such piece.
    pub(crate) fn of(piece: &Piece, problem: &mut Navigator) -> Option<Self> {
        (piece.path.is_empty() || problem.enter(piece.case.as_ref())).then_some(())?;
        let nodes = problem.descend(piece.path.len(), |depth, _| Some(piece.path[depth]));
        let is_child = |(node, &index): (&Node, _)| {
            node.decisions().is_none_or(|decisions| index <= decisions.len() as u64)
        };
        let nodes = nodes.filter(|nodes| nodes.iter().zip(&piece.path).all(is_child))?;
        Some(Self::new(piece, nodes))
    }

    pub(crate) fn is_sound(&self) -> bool {
        match self {
            Self::Decided(Branch { chain, left, .. }) => {
                left.is_sorted_by_key(|left| left.0)
                    && left.iter().all(|left| left.0 <= chain.len())
            }
            Self::Numbered { piece, .. } => piece.is_sound(),
            Self::Legacy(unchecked) => unchecked.piece().is_sound(),
        }
    }

    /// The pieces of `problem` for saved work, and whether they lie in its own tree. `None` if the
    /// problem cannot take it up.
    pub(crate) fn resume(all: &[Self], problem: &mut dyn Tree) -> Option<(Vec<Piece>, bool)> {
        let all = all.iter().filter(|work| !matches!(work, Self::Decided(it) if it.is_empty()));
        let mut navigator = Navigator::new(problem);
        if let Some(pieces) = all.clone().map(|work| work.locate(&mut navigator)).collect() {
            return Some((pieces, true));
        }
        drop(navigator);
        let mut cases = Vec::new();
        for work in all {
            let Self::Decided(branch) = work else { return None };
            cases.extend(branch.cases()?);
        }
        let can_assume = cases.iter().all(|case| problem.assume(case));
        problem.assume(&[]);
        can_assume.then(|| (Piece::cases(cases), false))
    }

    /// The piece of the problem's own tree that is exactly this work, if there is one.
    fn locate(&self, problem: &mut Navigator) -> Option<Piece> {
        match self {
            Self::Decided(branch) => branch.locate(problem),
            Self::Numbered { piece, check, assumed } => {
                let case = assumed.clone().map(|decisions| Arc::new(Case { number: 0, decisions }));
                let piece = Piece { case, ..piece.clone() };
                let found = Self::of(&piece, problem)?;
                matches!(found, Self::Numbered { check: own, .. } if own == *check).then_some(piece)
            }
            Self::Legacy(unchecked) => unchecked.locate(problem),
        }
    }
}

impl Branch {
    fn new(piece: &Piece, nodes: &[Node]) -> Option<Self> {
        let mut chain = piece.case.as_ref().map_or(Vec::new(), |case| case.decisions.clone());
        let mut left = Vec::new();
        for (depth, (node, &index)) in nodes.iter().zip(&piece.path).enumerate() {
            let (moves, index) = (node.decisions()?, index as usize);
            let is_start = depth >= piece.floor && depth + 1 == nodes.len();
            if depth >= piece.floor {
                let end = if depth == piece.floor { piece.end } else { ALL };
                let end = end.min(moves.len() as u64) as usize;
                let later = (index + usize::from(!is_start)).min(end)..end;
                left.extend(merged(moves, later).into_iter().map(|each| (chain.len(), each)));
            }
            if is_start {
                chain.truncate(left.last().map_or(0, |left| left.0));
                return Some(Self { chain, left, last: Last::None });
            }
            chain.push(*moves.get(index)?);
        }
        Some(Self { chain, left, last: if piece.end == ALL { Last::All } else { Last::Itself } })
    }

    fn is_empty(&self) -> bool {
        self.left.is_empty() && self.last == Last::None
    }

    /// Guesses the piece, and takes it if saving that would give this branch again.
    fn locate(&self, problem: &mut Navigator) -> Option<Piece> {
        let place = |depth: usize, node: &Node| {
            let index = node.decisions()?.iter().position(|&own| own == self.chain[depth])?;
            Some(index as u64)
        };
        problem.enter(None);
        let nodes = problem.descend(self.chain.len() + 1, place)?;
        let steps = nodes.iter().take(self.chain.len()).enumerate();
        let path = steps.map(|(depth, node)| place(depth, node)).collect::<Option<_>>()?;
        let mut piece = Piece::node(path);
        if self.last == Last::All {
            piece.end = ALL;
        } else if let [(floor, _), ..] = self.left[..] {
            let span = |depth: usize| {
                let mut left = self.left.iter().filter(|left| left.0 == depth);
                let (first, last) = (left.clone().next()?.1, left.next_back()?.1);
                let within = |all: Decision| {
                    move |own: &Decision| own.variable == all.variable && all.allows(own.low)
                };
                let moves = nodes[depth].decisions()?;
                Some((moves.iter().position(within(first))?, moves.iter().rposition(within(last))?))
            };
            piece.path.push(span(self.chain.len())?.0 as u64);
            (piece.floor, piece.end) = (floor, span(floor)?.1 as u64 + 1);
        }
        let is_same = piece.is_sound() && Self::new(&piece, &nodes[..piece.path.len()])? == *self;
        is_same.then_some(piece)
    }

    /// Its sets of solutions, each as all the decisions that hold in it.
    fn cases(&self) -> Option<impl Iterator<Item = Vec<Decision>>> {
        let left = self.left.iter().map(|&(n, decision)| [&self.chain[..n], &[decision]].concat());
        let whole = (self.last == Last::All).then(|| self.chain.clone());
        (self.last != Last::Itself).then(|| whole.into_iter().chain(left.rev()))
    }
}

/// The decisions of some of a node's moves: one range, if the moves take one variable's values in order.
fn merged(moves: &[Decision], some: Range<usize>) -> Vec<Decision> {
    let precedes = |a: &Decision, b: &Decision| a.variable == b.variable && a.high < b.low;
    match moves[some] {
        [first, .., last]
            if moves.is_sorted_by(precedes) || moves.is_sorted_by(|a, b| precedes(b, a)) =>
        {
            vec![Decision::new(first.variable, first.low.min(last.low)..=first.high.max(last.high))]
        }
        ref some => some.to_vec(),
    }
}
