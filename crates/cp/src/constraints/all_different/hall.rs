//! Hall sets: items that differ, and have just as many values between them as they are. No other item
//! can have those values. This is Régin's filtering (1994), on sets of bits.

use backtrail_solver::word::positions;

use crate::expressions::operation::hull;
use crate::propagation::store::{Narrowed, Store, Var, Wipeout};

/// The most items that are looked at, the smallest domains first.
const MOST_ITEMS: usize = 512;
/// Values that span more than this are numbered by sorting.
const WIDEST_WINDOW: i128 = 512;
const NONE: u32 = u32::MAX;

/// Items that differ, each a variable plus an offset.
#[derive(Clone, Debug)]
pub struct Hall {
    pub items: Box<[(Var, i128)]>,
    /// Whether any number of them may be 0.
    pub spares_zero: bool,
    /// Whether its open variables are always in one component.
    pub is_joined: bool,
}

#[derive(Clone, Copy, Debug)]
struct Candidate {
    size: usize,
    /// Among the items of the constraint.
    place: usize,
    var: Var,
    offset: i128,
}

/// Working space: the items that may be in a Hall set, matched to values of their own.
#[derive(Clone, Debug, Default)]
pub struct Matching {
    items: Vec<Candidate>,
    /// For each item of the constraint, its value if it is one of those.
    own_values: Vec<u32>,
    /// The value of each bit.
    values: Vec<i128>,
    /// For each item, a set of `words` words.
    domains: Vec<u64>,
    words: usize,
    /// For each item its value, and for each value its item.
    matched: Vec<u32>,
    holders: Vec<u32>,
    /// For each value, the item that a search reached it from.
    parents: Vec<u32>,
    waiting: Vec<u32>,
    seen: Vec<u64>,
    pub work: usize,
}

fn has(set: &[u64], bit: u32) -> bool {
    set[bit as usize / 64] >> (bit % 64) & 1 == 1
}

fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(word, &bits)| positions(bits).map(move |it| 64 * word + it))
}

impl Hall {
    /// Fails if the items cannot all have values of their own. With `prunes`, it also removes each
    /// value that is in no such matching.
    pub fn propagate(&self, store: &mut Store, prunes: bool, space: &mut Matching) -> Narrowed {
        space.work = 8 + self.items.len();
        let items = &mut space.items;
        items.clear();
        for (place, &(var, offset)) in self.items.iter().enumerate() {
            if !(store.is_fixed(var) || self.spares_zero && store.contains(var, -offset)) {
                let size = store.size(var).min(MOST_ITEMS as u128 + 1) as usize;
                items.push(Candidate { size, place, var, offset });
            }
        }
        items.sort_unstable_by_key(|item| item.size);
        items.truncate(MOST_ITEMS);
        // A set of k items matters only if none has more than k values, and fails only with fewer.
        let may_matter = |&count: &usize| items[count - 1].size + usize::from(!prunes) <= count;
        let Some(count) = (1..=items.len()).rfind(may_matter) else { return Ok(()) };
        items.truncate(count);

        space.read_domains(store);
        (0..count as u32).try_for_each(|item| space.augment(item))?;
        if prunes { self.prune(store, space) } else { Ok(()) }
    }

    fn prune(&self, store: &mut Store, space: &mut Matching) -> Narrowed {
        // Each item's domain becomes the values that can be freed for it by moving others along.
        let Matching { items, own_values, values, domains, matched, holders, seen, work, .. } =
            space;
        let (count, words) = (items.len(), space.words);
        own_values.clear();
        own_values.resize(self.items.len(), NONE);
        items.iter().zip(&*matched).for_each(|(item, &value)| own_values[item.place] = value);
        *work += count * count * words / 2;
        for (through, &value) in matched.iter().enumerate() {
            seen.copy_from_slice(&domains[through * words..][..words]);
            for domain in domains.chunks_mut(words).filter(|domain| has(domain, value)) {
                domain.iter_mut().zip(&*seen).for_each(|(own, more)| *own |= more);
            }
        }
        for (holder, reached) in domains.chunks(words).enumerate() {
            if members(reached).any(|value| holders[value] == NONE) {
                continue;
            }
            // Its holder and all that it reaches are a Hall set, so the value is for them alone.
            let value = values[matched[holder] as usize];
            *work += self.items.len();
            for (&(var, offset), &own) in self.items.iter().zip(&*own_values) {
                if !store.is_fixed(var) && (own == NONE || !has(reached, own)) {
                    store.remove(var, value - offset)?;
                }
            }
        }
        Ok(())
    }
}

impl Matching {
    /// How many items the last look took in.
    pub fn items(&self) -> usize {
        self.items.len()
    }

    fn read_domains(&mut self, store: &Store) {
        let ends = |&Candidate { var, offset, .. }: &Candidate| {
            (store.min(var) + offset, store.bounds(var).1 + offset)
        };
        let (low, high) = hull(self.items.iter().map(ends));
        self.values.clear();
        self.domains.clear();
        if high - low < WIDEST_WINDOW {
            self.values.extend(low..=high);
            self.words = self.values.len().div_ceil(64);
            for &Candidate { var, offset, .. } in &self.items {
                let starts = (0..self.words as i128).map(|word| low - offset + 64 * word);
                self.domains.extend(starts.map(|start| store.window(var, start)));
            }
        } else {
            let values_of = |item: &Candidate| {
                let ((low, high), Candidate { var, offset, .. }) = (ends(item), *item);
                (low..=high).step_by(64).flat_map(move |start| {
                    positions(store.window(var, start - offset)).map(move |it| start + it as i128)
                })
            };
            self.values.extend(self.items.iter().flat_map(values_of));
            self.work += 16 * self.values.len();
            self.values.sort_unstable();
            self.values.dedup();
            self.words = self.values.len().div_ceil(64);
            self.domains.resize(self.items.len() * self.words, 0);
            for (item, domain) in self.items.iter().zip(self.domains.chunks_mut(self.words)) {
                for bit in values_of(item).flat_map(|value| self.values.binary_search(&value)) {
                    domain[bit / 64] |= 1 << (bit % 64);
                }
            }
        }
        self.work += self.values.len() + 4 * self.domains.len();
        self.matched.clear();
        self.matched.resize(self.items.len(), NONE);
        self.holders.clear();
        self.holders.resize(self.values.len(), NONE);
        self.parents.resize(self.values.len(), NONE);
        self.seen.resize(self.words, 0);
    }

    /// Gives an item a value, moving others along the shortest path to a free one.
    fn augment(&mut self, start: u32) -> Narrowed {
        self.seen.fill(0);
        self.waiting.clear();
        self.waiting.push(start);
        let mut next = 0;
        while let Some(&item) = self.waiting.get(next) {
            next += 1;
            for word in 0..self.words {
                let new = self.domains[item as usize * self.words + word] & !self.seen[word];
                self.seen[word] |= new;
                for mut value in positions(new).map(|bit| (64 * word + bit) as u32) {
                    self.work += 1;
                    self.parents[value as usize] = item;
                    if self.holders[value as usize] != NONE {
                        self.waiting.push(self.holders[value as usize]);
                        continue;
                    }
                    while value != NONE {
                        let item = self.parents[value as usize];
                        self.holders[value as usize] = item;
                        value = std::mem::replace(&mut self.matched[item as usize], value);
                    }
                    return Ok(());
                }
            }
        }
        Err(Wipeout)
    }
}
