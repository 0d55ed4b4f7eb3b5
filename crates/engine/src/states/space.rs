//! What a search needs to know of a state space, and the space that closures make.

use std::hash::{BuildHasher, Hash, Hasher};
use std::marker::PhantomData;

use foldhash::fast::FixedState;
use num_traits::{CheckedAdd, CheckedSub, One, Zero};

use crate::{InputError, Reason};

/// An exact cost: any integer type, or a type such as `num_rational::Ratio`. A total that overflows is an error.
pub trait Cost: Clone + Ord + Zero + One + CheckedAdd + CheckedSub + Send + Sync {}

impl<C: Clone + Ord + Zero + One + CheckedAdd + CheckedSub + Send + Sync> Cost for C {}

#[inline]
pub(super) fn sum<C: Cost>(a: &C, b: &C) -> Result<C, Reason> {
    a.checked_add(b).ok_or_else(overflow)
}

#[cold]
fn overflow() -> Reason {
    Reason::failed(InputError::new("a total cost is too large for its type; use a wider one"))
}

/// A graph that is never written down. [`States::new`](super::States::new) makes one of closures.
pub trait Space {
    /// A vertex.
    type State: Clone;
    /// What a move costs.
    type Cost: Cost;

    /// Where every route begins.
    fn start(&self) -> Self::State;

    /// The states that are one move on. They must depend on `state` alone.
    fn successors(&self, state: &Self::State) -> impl Iterator<Item = Self::State>;

    /// Whether a route ends here.
    fn is_goal(&self, state: &Self::State) -> bool;

    /// A well-mixed hash, which is equal for states that are the [`same`](Self::same).
    fn hash(&self, state: &Self::State) -> u32;

    /// Whether two states are one.
    fn same(&self, a: &Self::State, b: &Self::State) -> bool;

    /// The bytes that a state holds besides its own size, roughly.
    fn heap_bytes(&self, _state: &Self::State) -> usize {
        0
    }

    /// Whether any move may cost other than 1.
    fn has_costs(&self) -> bool {
        false
    }

    /// What a move costs.
    fn cost(&self, _from: &Self::State, _to: &Self::State) -> Self::Cost {
        Self::Cost::one()
    }

    /// Whether [`heuristic`](Self::heuristic) is to be asked.
    fn has_heuristic(&self) -> bool {
        false
    }

    /// A lower bound on the cost from here to a goal; `None` if no goal can be reached.
    fn heuristic(&self, _state: &Self::State) -> Option<Self::Cost> {
        Some(Self::Cost::zero())
    }

    /// For an error's message: a state whose heuristic is more than the cost that is `left`.
    fn overestimate(&self, _state: &Self::State, _left: &Self::Cost) -> String {
        "the heuristic of a state is more than the cost from there to a goal".into()
    }
}

pub(super) fn overestimated<P: Space>(space: &P, state: &P::State, left: &P::Cost) -> Reason {
    let advice = "; it must never be, or the optimum may be wrong. Lower it, or leave it out";
    Reason::failed(InputError::new(space.overestimate(state, left)).followed_by(advice))
}

/// The [`Space`] that [`States::new`](super::States::new) makes.
pub struct Closures<S, N, G, K = Absent, H = Absent, C = u64> {
    pub(super) start: S,
    pub(super) successors: N,
    pub(super) goal: G,
    pub(super) cost: K,
    pub(super) heuristic: H,
    pub(super) unit: PhantomData<C>,
}

/// Stands for a closure that was not given.
#[derive(Clone, Copy, Debug)]
pub struct Absent;

pub trait Weigh<S, C> {
    const IS_GIVEN: bool = true;

    fn weigh(&self, from: &S, to: &S) -> C;
}

impl<S, C, K: Fn(&S, &S) -> C> Weigh<S, C> for K {
    #[inline]
    fn weigh(&self, from: &S, to: &S) -> C {
        self(from, to)
    }
}

impl<S, C: Cost> Weigh<S, C> for Absent {
    const IS_GIVEN: bool = false;

    #[inline]
    fn weigh(&self, _: &S, _: &S) -> C {
        C::one()
    }
}

pub trait Guess<S, C> {
    const IS_GIVEN: bool = true;

    fn guess(&self, state: &S) -> C;
}

impl<S, C, H: Fn(&S) -> C> Guess<S, C> for H {
    #[inline]
    fn guess(&self, state: &S) -> C {
        self(state)
    }
}

impl<S, C: Cost> Guess<S, C> for Absent {
    const IS_GIVEN: bool = false;

    fn guess(&self, _: &S) -> C {
        C::zero()
    }
}

impl<S, N, I, G, K, H, C> Space for Closures<S, N, G, K, H, C>
where
    S: Clone + Eq + Hash,
    N: Fn(&S) -> I,
    I: IntoIterator<Item = S>,
    G: Fn(&S) -> bool,
    K: Weigh<S, C>,
    H: Guess<S, C>,
    C: Cost,
{
    type State = S;
    type Cost = C;

    fn start(&self) -> S {
        self.start.clone()
    }

    #[inline]
    fn successors(&self, state: &S) -> impl Iterator<Item = S> {
        (self.successors)(state).into_iter()
    }

    #[inline]
    fn is_goal(&self, state: &S) -> bool {
        (self.goal)(state)
    }

    #[inline]
    fn hash(&self, state: &S) -> u32 {
        hashed(state)
    }

    #[inline]
    fn same(&self, a: &S, b: &S) -> bool {
        a == b
    }

    /// What a state has on the heap is taken to be what it hashes.
    fn heap_bytes(&self, state: &S) -> usize {
        let mut bytes = Length(16);
        state.hash(&mut bytes);
        if std::mem::needs_drop::<S>() { bytes.0 } else { 0 }
    }

    fn has_costs(&self) -> bool {
        K::IS_GIVEN
    }

    #[inline]
    fn cost(&self, from: &S, to: &S) -> C {
        self.cost.weigh(from, to)
    }

    fn has_heuristic(&self) -> bool {
        H::IS_GIVEN
    }

    #[inline]
    fn heuristic(&self, state: &S) -> Option<C> {
        Some(self.heuristic.guess(state))
    }
}

/// A hash as [`Space::hash`] wants it.
#[inline]
pub fn hashed(value: &impl Hash) -> u32 {
    // The table takes the highest bits, which one round of a fast hash leaves too regular.
    (FixedState::default().hash_one(value).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}

struct Length(usize);

impl Hasher for Length {
    fn write(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    fn finish(&self) -> u64 {
        self.0 as u64
    }
}
