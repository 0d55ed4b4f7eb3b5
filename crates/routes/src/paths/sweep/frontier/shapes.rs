//! Shapes: the sets of matings that occur with some pattern, each stored once for a level.

use std::sync::Arc;

use backtrail::{Reason, Reservation, Run};
use hashbrown::HashTable;
use parking_lot::Mutex;

use super::mates::words;

/// Threads lock one shelf at a time.
const SHELVES: usize = 16;
/// What a shape takes beside its matings, with room for the tables to grow.
const OVERHEAD: usize = 128;

/// Distinct matings, in no particular order.
#[derive(Clone, Debug)]
pub(crate) struct Shape {
    pub ends: u32,
    pub(crate) matings: Arc<[u64]>,
}

impl Shape {
    pub(crate) fn len(&self) -> usize {
        self.matings.len() / words(self.ends)
    }
}

struct Shelf {
    shapes: Vec<Shape>,
    by_hash: HashTable<(u64, u32)>,
    bytes: usize,
    memory: Reservation,
}

/// The shapes of a level that is being built.
pub(super) struct Catalogue([Mutex<Shelf>; SHELVES]);

impl Catalogue {
    pub(super) fn new(run: &Run) -> Self {
        Self(std::array::from_fn(|_| {
            let memory = Reservation::empty(run);
            Mutex::new(Shelf { shapes: Vec::new(), by_hash: HashTable::new(), bytes: 0, memory })
        }))
    }

    /// The number of the shape with this hash that `is_same` accepts, or else of the `new` one.
    pub(super) fn file(
        &self,
        hash: u64,
        mut is_same: impl FnMut(&Shape) -> bool,
        new: impl FnOnce() -> Shape,
    ) -> Result<u32, Reason> {
        let which = (hash >> 32) as usize % SHELVES;
        let shelf = &mut *self.0[which].lock();
        let matches =
            |&(other, at): &(u64, u32)| other == hash && is_same(&shelf.shapes[at as usize]);
        let at = match shelf.by_hash.find(hash, matches) {
            Some(&(_, at)) => at,
            None => {
                let (shape, at) = (new(), shelf.shapes.len() as u32);
                shelf.bytes += size_of_val(&*shape.matings) + OVERHEAD;
                if shelf.bytes > shelf.memory.bytes() {
                    shelf.memory.resize(shelf.bytes + shelf.bytes / 16)?;
                }
                shelf.shapes.push(shape);
                shelf.by_hash.insert_unique(hash, (hash, at), |&(hash, _)| hash);
                at
            }
        };
        Ok(at * SHELVES as u32 + which as u32)
    }

    pub(super) fn close(self) -> Shapes {
        Shapes(self.0.map(Mutex::into_inner).map(|shelf| (shelf.shapes, shelf.memory)))
    }
}

/// The shapes of a finished level.
pub(super) struct Shapes([(Vec<Shape>, Reservation); SHELVES]);

impl Shapes {
    #[inline]
    pub(super) fn get(&self, number: u32) -> &Shape {
        &self.0[number as usize % SHELVES].0[number as usize / SHELVES]
    }

    /// Gives each rank of blocks its own shapes, and rewrites their numbers. A shape lasts, and is
    /// reserved, as long as the last rank that has it.
    pub(super) fn divide<'a>(
        self,
        ranks: impl DoubleEndedIterator<Item = impl Iterator<Item = &'a mut u32>>,
        run: &Run,
    ) -> Result<Vec<Self>, Reason> {
        let all = self.0.map(|(shapes, _)| shapes);
        // For each shape, the last rank that was seen to have it, from 1, and its number there.
        let mut seen = vec![(0, 0); SHELVES * all.iter().map(Vec::len).max().unwrap_or(0)];
        let mut divided = Vec::new();
        for (numbers, rank) in ranks.rev().zip(1u32..) {
            let mut own = Self(std::array::from_fn(|_| (Vec::new(), Reservation::empty(run))));
            let (mut count, mut bytes) = (0, 0);
            for number in numbers {
                let (last, renumbered) = &mut seen[*number as usize];
                if *last != rank {
                    let shape = &all[*number as usize % SHELVES][*number as usize / SHELVES];
                    bytes += size_of::<Shape>()
                        + if *last == 0 { size_of_val(&*shape.matings) + OVERHEAD / 4 } else { 0 };
                    own.0[count as usize % SHELVES].0.push(shape.clone());
                    (*last, *renumbered, count) = (rank, count, count + 1);
                }
                *number = *renumbered;
            }
            own.0[0].1.resize(bytes)?;
            divided.push(own);
        }
        divided.reverse();
        Ok(divided)
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.iter().map(|(_, memory)| memory.bytes()).sum()
    }
}
