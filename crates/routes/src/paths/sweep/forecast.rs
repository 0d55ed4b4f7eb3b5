//! How many states a sweep will have, from the shape of its frontiers alone.
//!
//! The patterns of a frontier are counted by their number of ends, and each is given the matings
//! that such ends can have. No level is taken to outgrow the last by more than the hub's choices.
//! Only exactly rounded arithmetic is used, so every machine predicts the same.

use std::collections::HashMap;

use backtrail::Reason;
use backtrail_solver::StopCheck;
use backtrail_solver::word::positions as slots;
use foldhash::fast::FixedState;

use super::frontier::{Level, SLOTS, Step, Steps};
use super::plan::Part;

/// Nanoseconds on a typical core. Only their ratios to those of a search's node decide anything.
const STEP_TIME: f64 = 2000.0;
const PATTERN_TIME: f64 = 50.0;
const BOUNDED_PATTERN_TIME: f64 = 150.0;
const PLANAR_STATE_TIME: f64 = 4.0;
const NONPLANAR_STATE_TIME: f64 = 16.0;
/// A block, and its share of the lists that cut a level into batches.
const PATTERN_BYTES: f64 = 56.0;

/// A step frees the old level as it writes the new one.
const LEVELS_HELD: f64 = 1.2;

/// About how long the step to a real level took.
pub(super) fn time_of(level: &Level, is_bounded: bool) -> f64 {
    let move_time = if is_bounded { BOUNDED_PATTERN_TIME } else { PATTERN_TIME };
    STEP_TIME + level.moves() as f64 * move_time + level.states() as f64 * 2.0 * PLANAR_STATE_TIME
}

/// The predicted size of the level after a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub(super) states: f64,
    pub(super) nanoseconds: f64,
    pub(super) bytes: f64,
    /// The same with one word for a count.
    pub(super) narrow_bytes: f64,
}

/// The sweep of one or more parts.
#[derive(Clone, Debug, Default)]
pub(super) struct CostEstimate {
    /// The most vertices on the frontier between two steps.
    pub(super) width: usize,
    /// Whether a step needs more than [`SLOTS`]. Nothing else is predicted then.
    pub(super) is_too_wide: bool,
    pub(super) steps: Vec<Size>,
}

impl CostEstimate {
    /// The steps of all `parts`, as they are swept: the last part first.
    pub(super) fn new(parts: &[Part], slack: u32, stop: &mut StopCheck) -> Result<Self, Reason> {
        let mut cost =
            Self { width: parts.iter().map(width).max().unwrap_or(0), ..Self::default() };
        let mut known = HashMap::with_hasher(FixedState::default());
        for part in parts.iter().rev() {
            let mut crossings = Crossings::default();
            for step in Steps::new(part) {
                stop.tick(SLOTS)?;
                let Ok(step) = step else {
                    return Ok(Self { is_too_wide: true, steps: Vec::new(), ..cost });
                };
                crossings.watch(&step);
            }
            let mut model = Model::new(part, crossings.planarity(), slack);
            for step in Steps::new(part).map_while(Result::ok) {
                stop.tick(SLOTS)?;
                let frontier = model.enter(&step);
                let room = *known.entry(frontier).or_insert_with(|| frontier.room());
                cost.steps.push(model.size(&step, room));
            }
        }
        Ok(cost)
    }

    pub(super) fn total(&self) -> Size {
        self.of_first(self.steps.len())
    }

    /// The sum over so many steps, with the largest of their memories.
    pub(super) fn of_first(&self, steps: usize) -> Size {
        if self.is_too_wide {
            return Size {
                states: f64::INFINITY,
                nanoseconds: f64::INFINITY,
                bytes: f64::INFINITY,
                narrow_bytes: f64::INFINITY,
            };
        }
        self.steps.iter().take(steps).fold(Size::default(), |total, step| Size {
            states: total.states + step.states,
            nanoseconds: total.nanoseconds + step.nanoseconds,
            bytes: total.bytes.max(step.bytes),
            narrow_bytes: total.narrow_bytes.max(step.narrow_bytes),
        })
    }
}

/// The most vertices that have both decided and undecided edges at one time.
fn width(part: &Part) -> usize {
    let multigraph = &part.multigraph;
    let mut left = vec![0u32; multigraph.vertices as usize];
    multigraph.edges.iter().flat_map(|edge| edge.ends).for_each(|end| left[end as usize] += 1);
    let (mut is_seen, mut now, mut most) = (vec![false; left.len()], 0, 0);
    for of_one_hub in multigraph.edges.chunk_by(|a, b| a.ends[0] == b.ends[0]) {
        for end in of_one_hub.iter().flat_map(|edge| edge.ends).map(|end| end as usize) {
            left[end] -= 1;
            now += usize::from(!std::mem::replace(&mut is_seen[end], true));
            now -= usize::from(left[end] == 0);
        }
        most = most.max(now);
    }
    most
}

/// How freely fragments can cross.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
enum Planarity {
    #[default]
    Planar,
    Partial,
    None,
}

/// Counts the arms that pass over a seat.
#[derive(Default)]
struct Crossings {
    arms: u64,
    crossing: u64,
    seen: u64,
    /// The tied vertices and apexes, which sit apart from the line.
    apart: Option<u64>,
}

impl Crossings {
    fn watch(&mut self, step: &Step) {
        let apart = self.apart.get_or_insert(step.live & !step.touched);
        let line = self.seen & !(*apart | step.apexes | step.touched);
        for arm in
            step.arms.iter().filter(|arm| arm.to.bit & self.seen & !(*apart | step.apexes) != 0)
        {
            let passed = (arm.to.before ^ step.hub.before) & line;
            self.arms += 1;
            self.crossing += u64::from(passed != 0 && passed != line);
        }
        *apart &= !step.leaving;
        self.seen = (self.seen | step.touched) & !step.leaving;
    }

    fn planarity(&self) -> Planarity {
        match 100 * self.crossing / self.arms.max(1) {
            0..15 => Planarity::Planar,
            15..40 => Planarity::Partial,
            _ => Planarity::None,
        }
    }
}

/// The vertices of a frontier, by what else than an end each can be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frontier {
    /// How many have no other state, one, and two.
    vertices: [u32; 3],
    planarity: Planarity,
    slack: Option<u32>,
}

impl Frontier {
    /// The patterns and the states that it has room for.
    fn room(&self) -> (f64, f64) {
        let mut by_ends = [0.0; SLOTS + 1];
        by_ends[0] = 1.0;
        for (others, &vertices) in self.vertices.iter().enumerate() {
            for _ in 0..vertices {
                for ends in (0..=SLOTS).rev() {
                    let fewer = ends.checked_sub(1).map_or(0.0, |fewer| by_ends[fewer]);
                    by_ends[ends] = by_ends[ends] * others as f64 + fewer;
                }
            }
        }
        let (mut patterns, mut states, mut planar, mut free) = (0.0, 0.0, 1.0, 1.0);
        for pairs in 0..=SLOTS as u32 / 2 {
            // Each fragment after the first is a detour of two edges or more.
            let spare = self.slack.map_or(Some(0), |slack| (slack / 2 + 1).checked_sub(pairs));
            let Some(spare) = spare else { break };
            let these = by_ends[2 * pairs as usize] * f64::from(spare.min(SLOTS as u32) + 1);
            patterns += these;
            states += these
                * match self.planarity {
                    Planarity::Planar => planar,
                    Planarity::Partial => f64::sqrt(planar * free),
                    Planarity::None => free,
                };
            planar *= f64::from(4 * pairs + 2) / f64::from(pairs + 2);
            free *= f64::from(2 * pairs + 1);
        }
        (patterns, states)
    }
}

/// Follows one part from step to step.
#[derive(Default)]
struct Model {
    planarity: Planarity,
    slack: Option<u32>,
    /// The slots with one decided edge or more, with two or more, and with at most one undecided.
    once: u64,
    twice: u64,
    scarce: u64,
    tied: u64,
    patterns: f64,
    states: f64,
    /// The bits in a count.
    bits: f64,
    /// From 0 to 1 while the frontier moves on by a little over twice its width, and its gain in a step.
    age: f64,
    ageing: f64,
}

impl Model {
    fn new(part: &Part, planarity: Planarity, slack: u32) -> Self {
        Self {
            planarity,
            slack: (part.multigraph.shortest > 0 || slack > 0).then_some(slack),
            tied: if part.multigraph.tied.is_some() { 0b11 } else { 0 },
            patterns: 1.0,
            states: 1.0,
            ageing: 1.0 / (2.3 * width(part) as f64),
            ..Self::default()
        }
    }

    /// The frontier after the step.
    fn enter(&mut self, step: &Step) -> Frontier {
        for arm in &step.arms {
            self.twice |= self.once & arm.to.bit;
            self.once |= arm.to.bit;
        }
        self.scarce |= step.scarce;
        for set in [&mut self.once, &mut self.twice, &mut self.scarce, &mut self.tied] {
            *set &= !step.leaving;
        }
        let mut vertices = [0; 3];
        for slot in slots(step.live & !step.leaving) {
            let has = |set: u64| usize::from(set >> slot & 1 == 1);
            vertices[match (has(self.tied), has(self.scarce), has(step.required)) {
                (1, ..) => has(self.once),
                (_, 1, 1) => has(self.twice),
                (_, 1, _) => 1,
                _ => 1 + has(self.twice),
            }] += 1;
        }
        Frontier { vertices, planarity: self.planarity, slack: self.slack }
    }

    fn size(&mut self, step: &Step, (patterns, states): (f64, f64)) -> Size {
        // The hub is as likely to be untouched as to be an end.
        let arms = step.arms.len() as f64;
        let is_optional = step.hub.bit & step.required == 0;
        let moves = ((arms * (arms + 1.0) / 2.0 + f64::from(u8::from(is_optional))) / 2.0).max(1.0);
        let growth = f64::sqrt(2.0 * moves).max(1.5);
        // Fitted to boards. Few of a tour's patterns balance their colours, and its crossings take rows
        // to develop. Fragments that end at an apex cross the others.
        self.age = (self.age + self.ageing).min(1.0);
        let (balanced, ripe) = match (is_optional, self.planarity) {
            (true, _) => (1.0, 1.0),
            (false, Planarity::Planar) => (0.4, 1.0),
            (false, _) => (0.4, (self.age * self.age).max(0.1)),
        };
        let crossed =
            if step.apexes != 0 && self.planarity == Planarity::Planar { 2.0 } else { 1.0 };
        self.states =
            (self.states * growth).min(states * balanced * ripe * ripe * crossed).max(1.0);
        self.patterns =
            (self.patterns * growth).min(patterns * balanced * ripe).clamp(1.0, self.states);
        self.bits += if is_optional { 0.8 } else { 0.5 * (arms - 1.0).min(2.0) };
        let limbs = (self.bits / 64.0).floor() + 1.0;
        let state_time = if self.planarity == Planarity::Planar {
            PLANAR_STATE_TIME
        } else {
            NONPLANAR_STATE_TIME
        };
        // Patterns that cross freely seldom share their matings.
        let words = if self.planarity == Planarity::None { limbs + 1.0 } else { limbs };
        let pattern_time = if self.slack.is_some() { BOUNDED_PATTERN_TIME } else { PATTERN_TIME };
        let bytes =
            |words: f64| LEVELS_HELD * (self.patterns * PATTERN_BYTES + self.states * words * 8.0);
        let per_move = self.patterns * pattern_time + self.states * (state_time + limbs - 1.0);
        Size {
            states: self.states,
            nanoseconds: STEP_TIME + per_move * moves,
            bytes: bytes(words),
            narrow_bytes: bytes(words + 1.0 - limbs),
        }
    }
}
