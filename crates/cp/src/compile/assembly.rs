//! The last step: watches, search orders, and propagation at the root.

use backtrail::{Outcome, Run};

use super::Compiler;
use crate::constraints::all_different::compile::find_joined_halls;
use crate::constraints::linear::shortcuts::turn_truth_links;
use crate::propagation::network::{NO_ORIGIN, Network, WatchLists};
use crate::propagation::solver::Solver;
use crate::propagation::sources::Sources;
use crate::propagation::store::{Store, Var, is_small};
use crate::propagators::Propagator;
use crate::search::branching::{Order, Rule};

type Stage = (Vec<Var>, Rule);

impl Compiler<'_> {
    /// The network before propagation. The sources are empty unless they were kept.
    pub(super) fn assemble(mut self) -> Outcome<(Network, Sources)> {
        let model = self.model;
        let outputs = self.variables_of(&model.output_nodes());
        let objective = model.objective.map(|it| (self.variable(it.node), it.maximize));
        let free = if model.free_phases.is_empty() { &model.phases } else { &model.free_phases };
        let [stages, free_stages]: [Vec<_>; 2] = [&model.phases, free].map(|phases| {
            phases.iter().map(|(nodes, rule)| (self.variables_of(nodes), *rule)).collect()
        });
        self.define_all()?;

        let mut network = Network { objective, outputs, ..Network::default() };
        self.arrange(&stages, &free_stages, &mut network);
        let _memory = self.run.reserve(self.links.bytes() + Store::bytes_for(&self.domains))?;
        network.watches = self.watches();
        network.masks =
            std::mem::take(&mut self.links).lay_out(&mut network.watches, &mut self.allowed);
        if self.sources.is_none() {
            self.gather_equalities(&mut network.watches);
        }
        network.halls_of =
            vec![Vec::new(); if self.halls.is_empty() { 0 } else { self.domains.len() }];
        for (number, hall) in (0..).zip(&self.halls) {
            hall.items.iter().for_each(|item| network.halls_of[item.0 as usize].push(number));
        }

        let globals = self.constraints.iter().map(|constraint| match &constraint.propagator {
            Propagator::Global(global) => global.cells(),
            _ => 0,
        });
        // The root and the solver that settles it each have them, and a cell's number has 32 bits.
        let globals: usize = globals.sum();
        let _cells =
            self.run.reserve(if globals < 1 << 31 { 16 * globals } else { usize::MAX / 2 })?;
        let rows = self.constraints.iter().map(|constraint| match &constraint.propagator {
            Propagator::Rows(rows) => rows.table.rows().len(),
            _ => 0,
        });
        let _rows = self.run.reserve(2 * size_of::<u32>() * rows.sum::<usize>())?;
        let mut cells = vec![0; self.constraints.len()];
        for constraint in &mut self.constraints {
            let first = cells.len() as u32;
            match &mut constraint.propagator {
                Propagator::Rows(rows) => {
                    let length = rows.table.rows().len();
                    (rows.list, rows.cell) = (network.rows.len(), first);
                    cells.push(length as u64);
                    network.rows.push((0..length as u32).collect());
                }
                Propagator::Global(global) => {
                    global.cell = first;
                    cells.resize(cells.len() + global.cells(), 0);
                }
                Propagator::Equalities(equalities) => {
                    equalities.cell = first;
                    cells.extend(equalities.cells());
                }
                _ => {}
            }
        }
        match &mut self.sources {
            None => self.add_tallies(&mut network.watches, &mut cells),
            // The root has the declared values, and a trace takes the others away itself.
            Some(sources) => {
                let allowed =
                    std::mem::replace(&mut self.allowed, std::mem::take(&mut self.declared));
                let small = (0..).zip(allowed).filter(|it| is_small(self.domains[it.0 as usize]));
                sources.unary.extend(small.map(|(var, bits)| (var, bits, NO_ORIGIN)));
            }
        }
        let mut root = Store::new(&self.domains, cells);
        for (var, &bits) in (0..).zip(&self.allowed) {
            self.is_refuted |= root.is_small(var) && root.keep(var, bits).is_err();
        }
        let network = Network {
            root,
            constraints: self.constraints,
            halls: self.halls,
            origins: self.origins,
            is_refuted: self.is_refuted,
            ..network
        };
        Ok((network, self.sources.unwrap_or_default()))
    }

    fn arrange(&self, stages: &[Stage], free_stages: &[Stage], network: &mut Network) {
        let variables = self.domains.len();
        let mut is_output = vec![false; variables];
        network.outputs.iter().for_each(|&var| is_output[var as usize] = true);

        let (mut order, mut free_order) = (Order::new(variables), Order::new(variables));
        for (stage, rule) in stages {
            order.add(stage.iter().copied().filter(|&var| is_output[var as usize]), *rule);
        }
        order.add(network.outputs.iter().copied(), Rule::default());
        network.cut = order.variables.len();
        network.output_numbers = vec![0; network.cut];
        for (number, &var) in network.outputs.iter().enumerate().rev() {
            network.output_numbers[order.place(var) as usize] = number as u32;
        }
        for (order, stages) in [(&mut order, stages), (&mut free_order, free_stages)] {
            stages.iter().for_each(|(stage, rule)| order.add(stage.iter().copied(), *rule));
            order.add(network.outputs.iter().copied(), Rule::default());
            // The variables of expressions come last, by when propagation has fixed them.
            order.add(0..self.model.variables.len() as Var, Rule::default());
            order.add(0..variables as Var, Rule::default());
        }
        (network.order, network.free_order) = (order, free_order);
    }

    fn watches(&self) -> Vec<WatchLists> {
        let mut watches: Vec<_> = self.domains.iter().map(|_| WatchLists::default()).collect();
        for (number, constraint) in (0..).zip(&self.constraints) {
            let mut is_woken = true;
            match &constraint.propagator {
                Propagator::Linear(linear) => {
                    for (var, mut view) in self.disequality(linear).into_iter().flatten() {
                        (view.constraint, is_woken) = (number, false);
                        watches[var as usize].disequalities.push(view);
                    }
                }
                Propagator::Distinct(distinct) => {
                    is_woken = !distinct.all_masked;
                    for (item, &(var, _)) in (0..).zip(&distinct.items) {
                        watches[var as usize].exclusions.push((number, item));
                    }
                }
                _ => {}
            }
            for &var in &constraint.scope {
                watches[var as usize].constraints.push(number);
                watches[var as usize].watchers.extend(is_woken.then_some(number));
            }
        }
        watches
    }
}

/// Propagates the root, and forgets the variables that this fixes.
pub(super) fn settled(mut network: Network, run: &Run) -> Outcome<Network> {
    let mut solver = Solver::new(&network, run)?;
    let is_refuted = network.is_refuted || solver.settle_root().is_err();
    solver.confirm()?;
    if is_refuted {
        return Ok(Network { is_refuted, ..network });
    }
    let (mut root, rows) = (solver.store, solver.scratch.into_rows());
    root.forget_trail();
    for watches in &mut network.watches {
        watches.links.retain(|link| !root.is_fixed(link.to));
        watches.tight_links.retain(|link| !root.is_fixed(link.to));
        watches.watchers.retain(|&number| root.cell(number) == 0);
        watches.constraints.retain(|&number| root.cell(number) == 0);
    }
    for constraint in &mut network.constraints {
        constraint.scope =
            constraint.scope.iter().copied().filter(|&var| !root.is_fixed(var)).collect();
    }
    let mut network = Network { root, rows, ..network };
    turn_truth_links(&mut network);
    find_joined_halls(&mut network);
    Ok(network)
}
