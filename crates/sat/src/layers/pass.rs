//! One pass over an order: a layer of states, each with its count, becomes the next.

use backtrail::{Count, Reason, Reservation};
use backtrail_circuit::levels::Levels;
use backtrail_solver::Budget;
use backtrail_solver::word::mix;

use super::plan::{Bits, Plan, Transition};

/// The states between two looks at the work.
const BATCH: usize = 256;
/// A forecast rests on so many of the last layers.
const RECENT: usize = 8;

pub(super) enum Progress {
    Paused,
    OutOfMemory,
    Counted(Count),
}

/// A pass, whatever the size of its states.
pub(super) trait Pass: Send {
    /// Goes on for about this much work.
    fn resume(&mut self, work: u64, budget: &mut Budget) -> Result<Progress, Reason>;

    /// The work that is left, if states go on growing with the width as they have so far.
    fn forecast(&self) -> f64;

    /// The states of the current layer.
    fn states(&self) -> usize;

    /// Its order as a circuit.
    fn into_levels(self: Box<Self>) -> Levels;
}

pub(super) fn new(plan: Plan, budget: &Budget) -> Box<dyn Pass> {
    match plan.bits.div_ceil(64) {
        0..=1 => Box::new(PassOf::<1>::new(plan, budget)),
        2 => Box::new(PassOf::<2>::new(plan, budget)),
        3..=4 => Box::new(PassOf::<4>::new(plan, budget)),
        _ => Box::new(PassOf::<8>::new(plan, budget)),
    }
}

/// Rows of a state's `W` words and its count's `limbs`, least significant first.
#[derive(Default)]
struct Layer {
    rows: Vec<u64>,
    limbs: usize,
    states: usize,
    /// More than the sum of its counts, in units of the highest limb.
    mass: u128,
}

struct PassOf<const W: usize> {
    plan: Plan,
    step: usize,
    live: Vec<u32>,
    /// Those of the current step, once it has begun.
    transitions: Option<[Transition<W>; 2]>,
    layer: Layer,
    /// How many of its states have been taken on to the next layer.
    done: usize,
    next: Layer,
    /// The rows of the next layer by their hash, each plus one.
    index: Vec<u32>,
    /// For each layer so far, the logarithm of its states.
    sizes: Vec<f32>,
    /// For each width, how many of the steps to come have it.
    ahead: Vec<u32>,
    memory: Reservation,
}

impl<const W: usize> PassOf<W> {
    fn new(plan: Plan, budget: &Budget) -> Self {
        let mut ahead = vec![0; plan.bits + 1];
        plan.widths.iter().for_each(|&width| ahead[usize::from(width)] += 1);
        Self {
            plan,
            step: 0,
            live: Vec::new(),
            transitions: None,
            layer: Layer { rows: [&[0; W][..], &[1]].concat(), limbs: 1, states: 1, mass: 2 },
            done: 0,
            next: Layer::default(),
            index: Vec::new(),
            sizes: Vec::new(),
            ahead,
            memory: Reservation::empty(budget.run()),
        }
    }

    /// Makes room for the next layer, which has twice the states at most. `false` if there is none.
    fn begin(&mut self) -> bool {
        let (layer, next) = (&self.layer, &mut self.next);
        next.limbs = layer.limbs + usize::from(layer.mass >> 63 > 0);
        (next.states, next.mass, self.done) = (0, 0, 0);
        next.rows.clear();
        let (words, slots) =
            (2 * layer.states * (W + next.limbs), (3 * layer.states).next_power_of_two());
        let bytes = 8 * (layer.rows.capacity() + words.max(next.rows.capacity())) + 4 * slots;
        if layer.states >> 30 > 0 || !self.memory.try_resize(bytes) {
            return false;
        }
        if words > next.rows.capacity() {
            next.rows = Vec::new();
            next.rows.reserve_exact(words);
        }
        // Fresh pages are cleared when they are first used, between two looks at the run.
        if slots == self.index.len() && slots < 1 << 24 {
            self.index.fill(0);
        } else {
            self.index = Vec::new();
            self.index = vec![0; slots];
        }
        true
    }

    /// Takes the states up to `end` on to the next layer.
    fn advance(&mut self, transitions: &[Transition<W>; 2], end: usize) {
        let Self { layer, next, index, .. } = self;
        let (stride, next_stride, mask) = (W + layer.limbs, W + next.limbs, index.len() - 1);
        let rows = &layer.rows[self.done * stride..end * stride];
        // All successors are hashed first, so that the looks at the index overlap.
        let (mut successors, mut found) = ([(Bits([0; W]), 0u32, 0u32); 2 * BATCH], 0);
        for transition in transitions {
            for (at, row) in rows.chunks_exact(stride).enumerate() {
                let (state, is_alive) =
                    transition.apply(Bits(std::array::from_fn(|word| row[word])));
                let hash = state.0.iter().fold(0, |hash, &word| mix(hash, word));
                successors[found % (2 * BATCH)] = (state, (hash as usize & mask) as u32, at as u32);
                found += usize::from(is_alive);
            }
        }
        std::hint::black_box(
            successors[..found].iter().fold(0, |all, it| all | index[it.1 as usize]),
        );
        for &(state, slot, at) in &successors[..found] {
            let (mut slot, count) =
                (slot as usize, &rows[at as usize * stride + W..][..layer.limbs]);
            next.mass += u128::from(count.get(next.limbs - 1).copied().unwrap_or(0)) + 1;
            loop {
                let Some(place) = (index[slot] as usize).checked_sub(1) else {
                    next.rows.extend(state.0);
                    count.iter().for_each(|&limb| next.rows.push(limb));
                    if next_stride > stride {
                        next.rows.push(0);
                    }
                    next.states += 1;
                    index[slot] = next.states as u32;
                    break;
                };
                let (own, sum) = next.rows[place * next_stride..][..next_stride].split_at_mut(W);
                if *own == state.0 {
                    add(sum, count);
                    break;
                }
                slot = (slot + 1) & mask;
            }
        }
        self.done = end;
    }
}

/// The sum has one limb more at most, and does not overflow.
#[inline(always)]
fn add(sum: &mut [u64], count: &[u64]) {
    let mut carry = 0;
    for (own, &other) in sum.iter_mut().zip(count) {
        let total = u128::from(*own) + u128::from(other) + carry;
        (*own, carry) = (total as u64, total >> 64);
    }
    if let Some(highest) = sum.get_mut(count.len()) {
        *highest += carry as u64;
    }
}

impl<const W: usize> Pass for PassOf<W> {
    fn resume(&mut self, work: u64, budget: &mut Budget) -> Result<Progress, Reason> {
        let until = budget.after(work);
        while self.step < self.plan.widths.len() && self.layer.states > 0 {
            if budget.work >= until {
                return Ok(Progress::Paused);
            }
            let transitions = match self.transitions.take() {
                Some(transitions) => transitions,
                None if !self.begin() => return Ok(Progress::OutOfMemory),
                None => {
                    budget.tick(128 + 32 * self.live.len())?;
                    self.plan.transitions(self.step, &mut self.live)
                }
            };
            let rules = transitions[0].rules() + transitions[1].rules();
            let misses = self.layer.states.ilog2().saturating_sub(14) as usize;
            let price = 4 + W + rules * W / 3 + self.next.limbs / 2 + misses;
            let batch = BATCH.min(self.layer.states - self.done);
            budget.nodes += batch as u32;
            budget.tick(batch * price)?;
            self.advance(&transitions, self.done + batch);
            if self.done < self.layer.states {
                self.transitions = Some(transitions);
                continue;
            }
            std::mem::swap(&mut self.layer, &mut self.next);
            self.sizes.push((self.layer.states.max(1) as f32).log2());
            self.ahead[usize::from(self.plan.widths[self.step])] -= 1;
            self.step += 1;
        }
        // After the last step no suffix is left, so there is one state at most.
        Ok(Progress::Counted(Count::from_words(self.layer.rows.get(W..).unwrap_or_default())))
    }

    fn forecast(&self) -> f64 {
        let recent = self.step.saturating_sub(RECENT)..self.step;
        let widths: f64 = self.plan.widths[recent.clone()].iter().copied().map(f64::from).sum();
        let growth = f64::from(self.sizes[recent].iter().sum::<f32>()) / widths.max(1.0);
        let states = (0..)
            .zip(&self.ahead)
            .map(|(width, &steps)| f64::from(steps) * (growth * f64::from(width)).exp2());
        let steps = (self.plan.widths.len() - self.step) as f64;
        states.sum::<f64>() * (8 + 2 * W + self.layer.limbs / 2) as f64 + 256.0 * steps
    }

    fn into_levels(self: Box<Self>) -> Levels {
        super::recorded::levels::<W>(self.plan)
    }

    fn states(&self) -> usize {
        self.layer.states
    }
}
