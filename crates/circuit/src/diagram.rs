//! [Levels](crate::levels) that are all kept, and trimmed to the states from which the last can be reached.
//!
//! No way down from the root is a dead end, so a diagram lists its solutions without search, and a
//! [`Follower`] can tell another search at each move whether a solution lies ahead.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::Duration;

use backtrail::{Count, Meter, Outcome, Reason, Reservation, Run};
use backtrail_solver::portfolio::Resumable;
use backtrail_solver::{Rows, StopCheck};

use crate::levels::{Arcs, Levels};

const NONE: u32 = u32::MAX;
/// The work of making a level: for itself, for each state before it, and for each word of those.
const LEVEL_WORK: (usize, usize, usize) = (500, 15, 3);

/// Nodes are numbered from the end back. Every solution ends at node 0, and the root comes last.
#[derive(Debug)]
pub struct Diagram {
    /// For each node, the child and the choice of each arc. There are no nodes if there is no solution.
    arcs: Rows<[u32; 2]>,
    /// The labels of each choice.
    choices: Rows<u32>,
    /// For each step, first to last, the nodes that it leaves and its choices.
    steps: Vec<[Range<u32>; 2]>,
    _memory: Reservation,
}

/// A diagram in the making, which can pause between any two levels.
pub struct Builder {
    level: Levels,
    steps: Vec<Arc<Arcs>>,
    /// The work that it has been given and has not spent.
    allowance: u64,
    memory: Reservation,
    run: Run,
}

impl Builder {
    pub fn new(level: Levels, run: &Run) -> Self {
        let (memory, run) = (Reservation::empty(run), run.clone());
        Self { level, steps: Vec::new(), allowance: 0, memory, run }
    }
}

impl Resumable<Diagram> for Builder {
    fn resume(&mut self, work: u64) -> Outcome<Option<Diagram>> {
        self.allowance = self.allowance.saturating_add(work);
        loop {
            let (states, words) =
                (self.steps.last().map_or(1, |it| it.states), self.level.bytes() / 8);
            let work = LEVEL_WORK.0 + LEVEL_WORK.1 * states + LEVEL_WORK.2 * words;
            let Some(left) = self.allowance.checked_sub(work as u64) else { return Ok(None) };
            let Some((level, arcs)) = self.level.next(&self.run)? else {
                return Ok(Some(Diagram::trimmed(std::mem::take(&mut self.steps), &self.run)?));
            };
            self.memory.grow(arcs.bytes() + 64 * arcs.choices.len())?;
            (self.level, self.allowance) = (level, left);
            self.steps.push(arcs);
        }
    }
}

impl Diagram {
    /// `None` if it does not fit in memory.
    pub fn of(levels: Levels, run: &Run) -> Result<Option<Self>, Reason> {
        let trial = run.trial(Duration::MAX);
        let built = Builder::new(levels, &trial).resume(u64::MAX);
        run.charge(&trial).map(|()| built.ok().flatten())
    }

    /// From the arcs of each step, first to last. A node has its arcs in the reverse of their order there.
    pub fn trimmed(mut all: Vec<Arc<Arcs>>, run: &Run) -> Result<Self, Reason> {
        let (mut kept, mut choices, mut steps) = (Rows::default(), Rows::default(), Vec::new());
        let (mut memory, mut stop) = (Reservation::empty(run), StopCheck::new(run));
        kept.end_row();
        // The node of each state after the step; and the arcs to those, in a linked list for each state before.
        let (mut nodes, mut heads, mut lists) = (vec![0], Vec::new(), Vec::new());
        while let Some(arcs) = all.pop() {
            let (first_node, first_choice) = (kept.len() as u32, choices.len() as u32);
            heads.clear();
            heads.resize(all.last().map_or(1, |before| before.states), NONE);
            lists.clear();
            for bundle in &arcs.bundles {
                let most = kept.cells.len() + lists.len() + bundle.pairs.len();
                if most >= NONE as usize {
                    return Err(Reason::failed("a diagram has too many arcs"));
                }
                let bytes = 12 * (most + lists.len()) + 8 * heads.len();
                memory.hold(bytes)?;
                stop.tick(2 * bundle.pairs.len())?;
                for [from, to] in arcs.ends(bundle) {
                    if let Some(&child) = nodes.get(to).filter(|&&child| child != NONE) {
                        let next = std::mem::replace(&mut heads[from], lists.len() as u32);
                        lists.push(([child, first_choice + bundle.choice], next));
                    }
                }
            }
            for head in heads.iter_mut().filter(|head| **head != NONE) {
                stop.tick(4)?;
                let mut at = std::mem::replace(head, kept.len() as u32);
                while let Some(&(arc, next)) = lists.get(at as usize) {
                    kept.cells.push(arc);
                    at = next;
                }
                kept.end_row();
            }
            for labels in &arcs.choices {
                choices.cells.extend(labels);
                choices.end_row();
            }
            steps.push([first_node..kept.len() as u32, first_choice..choices.len() as u32]);
            std::mem::swap(&mut nodes, &mut heads);
        }
        if nodes[0] == NONE {
            (kept, steps) = Default::default();
        }
        steps.reverse();
        kept.cells.shrink_to_fit();
        let words = 2 * kept.cells.len() + kept.len() + choices.cells.len() + choices.len();
        memory.resize(4 * words + size_of_val(&*steps))?;
        Ok(Self { arcs: kept, choices, steps, _memory: memory })
    }

    fn root(&self) -> Option<u32> {
        (self.arcs.len() as u32).checked_sub(1)
    }

    /// Whether there is no solution.
    pub fn is_empty(&self) -> bool {
        self.root().is_none()
    }

    fn last_arcs(&self) -> impl Iterator<Item = [u32; 2]> {
        let onward = |node: u32| self.arcs.row(node).last().copied();
        std::iter::successors(self.root().and_then(onward), move |arc| onward(arc[0]))
    }

    /// The labels of the solution that takes each node's last arc.
    pub fn last(&self) -> impl Iterator<Item = u32> {
        self.last_arcs().flat_map(|arc| self.choices.row(arc[1])).copied()
    }

    pub fn count(&self, run: &Run) -> Result<Count, Reason> {
        let (mut memory, mut stop) = (Reservation::empty(run), StopCheck::new(run));
        let (mut below, mut first) = (vec![Count::from(u64::from(!self.is_empty()))], 0);
        for [nodes, _] in self.steps.iter().rev() {
            let bytes = size_of::<Count>() + 8 * below[0].to_words().len();
            memory.resize((nodes.len() + below.len()) * bytes)?;
            let paths = |node| {
                stop.tick(bytes / 4)?;
                Ok(self.arcs.row(node).iter().map(|arc| &below[(arc[0] - first) as usize]).sum())
            };
            (below, first) =
                (nodes.clone().map(paths).collect::<Result<_, Reason>>()?, nodes.start);
        }
        Ok(below.into_iter().sum())
    }

    /// Hands the labels of every solution to `reader`, until it breaks. Each is a node of the run.
    pub fn for_each(
        &self,
        run: &Run,
        mut reader: impl FnMut(&[u32]) -> ControlFlow<()>,
    ) -> Result<(), Reason> {
        let (mut labels, mut meter) = (Vec::new(), Meter::new(run));
        // The nodes that are yet to be entered, each with its choice and the number of labels before that.
        let mut open = Vec::from_iter(self.root().map(|root| (root, &[][..], 0)));
        while let Some((node, choice, before)) = open.pop() {
            labels.truncate(before);
            labels.extend(choice);
            let entry =
                |&[child, choice]: &[u32; 2]| (child, self.choices.row(choice), labels.len());
            open.extend(self.arcs.row(node).iter().map(entry));
            if node == 0 && (!meter.tick(1) || reader(&labels).is_break()) {
                break;
            }
        }
        if meter.is_interrupted() { run.check() } else { Ok(()) }
    }
}

/// Follows a search through a diagram, in which each label must belong to one step.
///
/// It keeps one solution that agrees with the moves, and mends it around the steps where a move departs from it.
/// A node that leads to none is barred by the latest move that is to blame, for as long as that move stands.
#[derive(Clone, Debug)]
pub struct Follower {
    diagram: Arc<Diagram>,
    /// The step of each label.
    steps: Arc<[u32]>,
    /// For each node and then each choice, the move that bars it, and the next that is barred by that move.
    bars: Vec<[u32; 2]>,
    /// For each move, the first that it bars.
    barred: Vec<u32>,
    /// The arc of the kept solution at each step.
    witness: Vec<[u32; 2]>,
    /// The nodes of a path, each with its untried arcs and the move to blame for the others.
    path: Vec<(u32, Range<usize>, u32)>,
    /// How many arcs and nodes it has looked at.
    pub visits: u64,
    _memory: Arc<Reservation>,
}

impl Follower {
    /// `None` if there is no memory for so many `copies`.
    pub fn new(diagram: Arc<Diagram>, copies: usize, run: &Run) -> Option<Self> {
        let (bars, mut memory) =
            (diagram.arcs.len() + diagram.choices.len(), Reservation::empty(run));
        if !memory.try_resize((8 * bars + 40 * diagram.steps.len()).saturating_mul(copies)) {
            return None;
        }
        let mut steps =
            vec![NONE; diagram.choices.cells.iter().max().map_or(0, |&it| it as usize + 1)];
        for (step, [_, choices]) in (0..).zip(&diagram.steps) {
            let labels = choices.clone().flat_map(|choice| diagram.choices.row(choice));
            labels.for_each(|&label| steps[label as usize] = step);
        }
        Some(Self {
            witness: diagram.last_arcs().collect(),
            diagram,
            steps: steps.into(),
            bars: vec![[NONE; 2]; bars],
            barred: Vec::new(),
            path: Vec::new(),
            visits: 0,
            _memory: Arc::new(memory),
        })
    }

    /// How many moves it has followed.
    pub fn depth(&self) -> usize {
        self.barred.len()
    }

    /// Follows a move, which says of some labels whether they are taken, unless no solution is left then.
    pub fn advance(
        &mut self,
        said: impl Iterator<Item = (u32, bool)>,
        stop: &mut StopCheck,
    ) -> bool {
        let (depth, nodes) = (self.depth(), self.diagram.arcs.len() as u32);
        let (mut is_possible, mut first, mut last) = (!self.diagram.is_empty(), usize::MAX, 0);
        self.barred.push(NONE);
        for (label, is_taken) in said {
            let step = self.steps.get(label as usize).map_or(usize::MAX, |&step| step as usize);
            let Some([_, choices]) = self.diagram.steps.get(step) else {
                is_possible &= !is_taken;
                continue;
            };
            for choice in choices.clone() {
                if self.diagram.choices.row(choice).contains(&label) != is_taken {
                    if self.witness[step][1] == choice {
                        (first, last) = (first.min(step), last.max(step));
                    }
                    self.bar(nodes + choice, depth as u32);
                }
            }
        }
        let is_sound = is_possible && (first > last || self.mend(first, last, stop));
        if !is_sound {
            self.retreat(depth);
        }
        is_sound
    }

    /// Takes back all but the first `depth` moves.
    #[inline]
    pub fn retreat(&mut self, depth: usize) {
        while self.barred.len() > depth {
            let mut next = self.barred.pop().unwrap_or(NONE);
            while let Some(bar) = self.bars.get_mut(next as usize) {
                [_, next] = std::mem::replace(bar, [NONE; 2]);
            }
        }
    }

    fn bar(&mut self, place: u32, by: u32) {
        if let bar @ [NONE, _] = &mut self.bars[place as usize] {
            *bar = [by, std::mem::replace(&mut self.barred[by as usize], place)];
        }
    }

    /// Looks for a way that leaves the witness at the step `first`, or else as little earlier as can be, and
    /// meets it again after the step `last`.
    fn mend(&mut self, mut first: usize, last: usize, stop: &mut StopCheck) -> bool {
        self.path.clear();
        while !stop.must_give_up() {
            let (arcs, step) = (&self.diagram.arcs, first + self.path.len());
            self.visits += 1;
            let Some((node, untried, blame)) = self.path.last_mut() else {
                let root = arcs.len() as u32 - 1;
                let node = first.checked_sub(1).map_or(root, |before| self.witness[before][0]);
                self.path.push((node, arcs.span(node), 0));
                continue;
            };
            if let Some(at) = untried.next() {
                let [child, choice] = arcs.cells[at];
                match self.bars[child as usize][0].min(self.bars[arcs.len() + choice as usize][0]) {
                    NONE if step > last && child == self.witness[step - 1][0] => {
                        for (own, (_, untried, _)) in
                            self.witness[first..].iter_mut().zip(&self.path)
                        {
                            *own = arcs.cells[untried.start - 1];
                        }
                        return true;
                    }
                    NONE => self.path.push((child, arcs.span(child), 0)),
                    by => *blame = by.max(*blame),
                }
                continue;
            }
            let (node, blame) = (*node, *blame);
            self.path.pop();
            self.bar(node, blame);
            match self.path.last_mut() {
                Some(above) => above.2 = above.2.max(blame),
                None if first == 0 => break,
                None => first -= 1,
            }
        }
        false
    }
}
