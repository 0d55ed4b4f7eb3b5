//! A sweep with every level kept: a decision diagram whose paths are the sets that obey the rules.

use std::sync::Arc;

use backtrail::{Meter, Reason, Reservation, Run};

use super::forecast::time_of;
use super::level::{Rows, Shape};
use super::plan::Plan;
use super::schedule::OUTCOMES;
use super::specification::Children;
use super::table::Table;

pub const NO_NODE: u32 = u32::MAX;
const BATCH: usize = 256;

/// The nodes of one pass.
pub struct Layer {
    /// The edges that it decides. Bit `k` of an outcome says that edge `k` is taken.
    pub edges: Vec<u32>,
    /// For each node and outcome, a node of the next layer, or [`NO_NODE`].
    pub nodes: Vec<[u32; OUTCOMES]>,
}

/// It starts at node 0 of the first layer. Every node is on a path from there past the last layer.
pub struct Diagram {
    pub layers: Vec<Layer>,
    /// The least cost of a set; `None` if there is no set.
    pub cost: Option<i128>,
    _memory: Reservation,
}

/// A diagram in the making, which can pause between any two passes.
pub struct DiagramBuilder {
    plan: Arc<Plan>,
    layers: Vec<Layer>,
    steps_done: usize,
    keys: Rows,
    table: Table,
    spent: f64,
    memory: Reservation,
    run: Run,
}

impl DiagramBuilder {
    pub fn new(plan: Arc<Plan>, run: &Run) -> Result<Self, Reason> {
        let (keys, table) = (Rows::copy_of(plan.rules.root(), run)?, Table::new(run));
        let (memory, run) = (Reservation::empty(run), run.clone());
        Ok(Self { plan, layers: Vec::new(), steps_done: 0, keys, table, spent: 0.0, memory, run })
    }

    /// Goes on while all its work stays within `budget` nanoseconds. Returns whether it is complete.
    pub fn resume(&mut self, budget: f64) -> Result<bool, Reason> {
        let (words, mut children) = (self.plan.rules.root().len(), Children::default());
        let mut meter = Meter::new(&self.run);
        for pass in self.plan.schedule.passes(self.steps_done) {
            let states = self.keys.words.len() / words;
            if self.spent + time_of(states as f64, words) > budget {
                return Ok(false);
            }
            self.memory.resize(self.memory.bytes() + states * size_of::<[u32; OUTCOMES]>() + 64)?;
            self.table.restart(Shape { key: words, row: words }, &[], states)?;
            let mut nodes = Vec::with_capacity(states);
            for parents in self.keys.words.chunks(BATCH * words) {
                self.plan.rules.expand(pass, (parents, words), &mut children);
                self.table.make_room(OUTCOMES * children.alive.len())?;
                for (keys, alive) in children.keys.chunks(OUTCOMES * words).zip(&children.alive) {
                    nodes.push(std::array::from_fn(|outcome| match alive >> outcome & 1 {
                        0 => NO_NODE,
                        _ => self.table.find::<0>(&keys[outcome * words..]) as u32,
                    }));
                }
                if !meter.tick(children.alive.len() as u32) {
                    self.run.check()?;
                }
            }
            self.table.swap_rows(&mut self.keys);
            self.layers.push(Layer { edges: pass.iter().map(|step| step.edge).collect(), nodes });
            self.steps_done += pass.len();
            self.spent += time_of(states as f64, words);
        }
        Ok(true)
    }

    /// The complete diagram, kept to the cheapest sets if the edges have `costs`.
    pub fn finish(self, costs: Option<&[i128]>) -> Result<Diagram, Reason> {
        let Self { plan, mut layers, keys, mut memory, run, .. } = self;
        let keys = keys.words.chunks(plan.rules.root().len());
        // For each node of the layer below, the least cost from there on.
        let mut below: Vec<_> = keys.map(|key| plan.rules.accepts(key).then_some(0)).collect();
        for layer in layers.iter_mut().rev() {
            let prices: [i128; OUTCOMES] = std::array::from_fn(|outcome| {
                let taken = layer.edges.iter().enumerate().filter(|(at, _)| outcome >> at & 1 == 1);
                taken.map(|(_, &edge)| costs.map_or(0, |costs| costs[edge as usize])).sum()
            });
            let mut here = Vec::with_capacity(layer.nodes.len());
            for nodes in layer.nodes.chunks_mut(1 << 16) {
                run.check()?;
                here.extend(nodes.iter_mut().map(|node| {
                    let through: [Option<i128>; OUTCOMES] = std::array::from_fn(|outcome| {
                        Some((*below.get(node[outcome] as usize)?)? + prices[outcome])
                    });
                    let least = through.into_iter().flatten().min();
                    let worse =
                        node.iter_mut().zip(through).filter(|it| it.1.is_none() || it.1 != least);
                    worse.for_each(|(child, _)| *child = NO_NODE);
                    least
                }));
            }
            below = here;
        }
        keep_reachable(&mut layers, &run)?;
        memory.resize(layers.iter().map(|layer| size_of_val(&*layer.nodes)).sum())?;
        Ok(Diagram { layers, cost: below[0], _memory: memory })
    }
}

fn keep_reachable(layers: &mut [Layer], run: &Run) -> Result<(), Reason> {
    let mut kept = vec![0];
    for at in 0..layers.len() {
        let below = layers.get(at + 1).map_or(0, |layer| layer.nodes.len());
        let (mut numbers, mut next) = (vec![NO_NODE; below], Vec::new());
        let mut nodes = Vec::with_capacity(kept.len());
        for kept in kept.chunks(1 << 16) {
            run.check()?;
            nodes.extend(kept.iter().map(|&node| {
                layers[at].nodes[node as usize].map(|child| match numbers.get_mut(child as usize) {
                    Some(number) if *number == NO_NODE => {
                        *number = next.len() as u32;
                        next.push(child);
                        *number
                    }
                    Some(number) => *number,
                    None => child,
                })
            }));
        }
        (layers[at].nodes, kept) = (nodes, next);
    }
    Ok(())
}
