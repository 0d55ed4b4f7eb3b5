//! Counts the pairs of an upper and a lower half that share no diagonal.
//!
//! The halves of one side, the *targets*, are divided by one busy diagonal after another, and those that
//! take it meet only the *queries* from the other side that do not. Once the targets are few, they become
//! a [`Table`], in which a query looks up all of its clashes at once: the method of the Four Russians.

use backtrail::Meter;

use super::Routines;

/// The most targets in a table.
const TARGETS: usize = 512;
/// The fields of a query: four in each of its two words.
pub(super) const FIELDS: usize = 8;
/// With fewer queries than this, dividing the targets saves less than it costs.
const FEW_QUERIES: usize = 64;
/// So many halves of each side show which diagonals are busy.
const SAMPLE: usize = 63;

/// A bit for each target.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Targets(pub(super) [u64; TARGETS / 64]);

/// For each field of a query and each of its values, the targets that it does not clash with.
pub(super) struct Table {
    /// The bits in a field.
    pub(super) width: usize,
    /// Whether only the first half of each entry is in use.
    pub(super) is_short: bool,
    pub(super) entries: Vec<Targets>,
    /// How many bits of a word are diagonals that reach the other half.
    crossing: usize,
}

impl Table {
    /// The bit of one side's halves for the diagonal that has `bit` on the other side.
    #[inline(always)]
    fn opposite(&self, bit: usize) -> usize {
        (bit ^ 32) / 32 * 32 + self.crossing - 1 - bit % 32
    }

    #[inline(always)]
    pub(super) fn fill(&mut self, targets: &[u64]) {
        self.is_short = targets.len() <= TARGETS / 2;
        // A place with no target has every diagonal, and every query has some.
        let mut slices = [Targets([u64::MAX; TARGETS / 64]); 64];
        let (quarters, rest) = targets.as_chunks::<4>();
        for (at, quarter) in quarters.iter().enumerate() {
            slices[at % 64].0[at / 64 * 4..][..4].copy_from_slice(quarter);
        }
        slices[quarters.len() % 64].0[quarters.len() / 64 % 2 * 4..][..rest.len()]
            .copy_from_slice(rest);
        transpose(&mut slices);

        for field in 0..FIELDS {
            let first = field << self.width;
            self.entries[first] = Targets([u64::MAX; TARGETS / 64]);
            for bit in 0..self.width {
                let diagonal = field % 4 * self.width + bit;
                let clashes = match diagonal < self.crossing {
                    true => slices[self.opposite(field / 4 * 32 + diagonal)].0,
                    false => [0; TARGETS / 64],
                };
                let (without, with) = self.entries[first..][..2 << bit].split_at_mut(1 << bit);
                for (with, without) in with.iter_mut().zip(without) {
                    *with = Targets(std::array::from_fn(|word| without.0[word] & !clashes[word]));
                }
            }
        }
    }
}

/// Transposes eight matrices of 64 by 64 bits, by exchanging ever smaller corners.
#[inline(always)]
fn transpose(rows: &mut [Targets; 64]) {
    let mut low = u64::MAX >> 32;
    for side in [32, 16, 8, 4, 2, 1] {
        for square in rows.chunks_exact_mut(2 * side) {
            let (above, below) = square.split_at_mut(side);
            for (above, below) in above.iter_mut().zip(below) {
                let moved: [_; TARGETS / 64] =
                    std::array::from_fn(|word| (above.0[word] >> side ^ below.0[word]) & low);
                *above = Targets(std::array::from_fn(|word| above.0[word] ^ moved[word] << side));
                *below = Targets(std::array::from_fn(|word| below.0[word] ^ moved[word]));
            }
        }
        low ^= low << (side / 2);
    }
}

pub(super) struct Pairs {
    /// The look-ups so far. Each counts as a node.
    pub(super) looked_up: u64,
    routines: Routines,
    table: Table,
    /// The queries' bits, the busiest diagonal first.
    order: Vec<usize>,
    /// The queries and the targets at each depth of division.
    lists: Vec<[Vec<u64>; 2]>,
}

impl Pairs {
    pub(super) fn new(n: usize, routines: Routines) -> Self {
        let crossing = n - 1 - n % 2;
        let width = crossing.div_ceil(4).max(4);
        let entries = vec![Targets([0; TARGETS / 64]); FIELDS << width];
        Self {
            looked_up: 0,
            routines,
            table: Table { width, is_short: false, entries, crossing },
            order: (0..crossing).chain(32..32 + crossing).collect(),
            lists: vec![Default::default(); 2 * crossing + 1],
        }
    }

    pub(super) fn bytes(&self) -> usize {
        let lists: usize = self.lists.iter().flatten().map(Vec::capacity).sum();
        size_of::<u64>() * lists + size_of_val(&*self.table.entries)
    }

    /// The pairs, or a lower bound if the meter gives up.
    pub(super) fn count(&mut self, one: &[u64], other: &[u64], meter: &mut Meter) -> u64 {
        let (queries, targets) = if one.len() < other.len() { (other, one) } else { (one, other) };
        let [busy_queries, busy_targets] = [queries, targets].map(|halves| {
            // Each byte counts one bit of the sample.
            let sample = halves.iter().step_by(halves.len().div_ceil(SAMPLE));
            sample.fold([0u64; 8], |sums, half| {
                std::array::from_fn(|bit| sums[bit] + (half >> bit & 0x0101_0101_0101_0101))
            })
        });
        let taking = |sums: &[u64; 8], bit: usize| sums[bit % 8] >> (bit / 8 * 8) & 0xff;
        self.order.sort_unstable_by_key(|&bit| {
            (!(taking(&busy_queries, bit) * taking(&busy_targets, self.table.opposite(bit))), bit)
        });
        let ([_, own], deeper) =
            self.lists.split_first_mut().expect("there is a list for each depth");
        own.clear();
        own.extend(targets);
        Division {
            routines: self.routines,
            table: &mut self.table,
            looked_up: &mut self.looked_up,
            meter,
        }
        .count(queries, own, &self.order, deeper)
    }
}

struct Division<'a> {
    routines: Routines,
    table: &'a mut Table,
    looked_up: &'a mut u64,
    meter: &'a mut Meter,
}

impl Division<'_> {
    fn count(
        &mut self,
        queries: &[u64],
        targets: &mut Vec<u64>,
        mut order: &[usize],
        lists: &mut [[Vec<u64>; 2]],
    ) -> u64 {
        let mut found = 0;
        while targets.len() > TARGETS
            && queries.len() >= FEW_QUERIES
            && !self.meter.is_interrupted()
            && let Some(&bit) = order.split_off_first()
            && let [[free, taking], deeper @ ..] = lists
        {
            (self.routines.split)(targets, 1 << self.table.opposite(bit), taking);
            (self.routines.filter)(queries, 1 << bit, free);
            found += self.count(free, taking, order, deeper);
        }
        for targets in targets.chunks(TARGETS) {
            if queries.is_empty() || !self.meter.tick(queries.len() as u32) {
                break;
            }
            *self.looked_up += queries.len() as u64;
            found += (self.routines.look_up)(queries, targets, self.table);
        }
        found
    }
}
