//! The textbook search: each output in turn gets each of its declared values, and a constraint is
//! checked once all its variables have one. An all-different is checked pair by pair.
//!
//! The solver has the last word at each leaf, which sees to hidden variables and restrictions.

use backtrail::{Explain, Problem, Run, Stop};
use backtrail_cp::expressions::builder::Model;
use backtrail_cp::expressions::graph::NodeId;
use backtrail_cp::expressions::operation::Operation;
use backtrail_cp::propagation::network::{NO_ORIGIN, Network};
use backtrail_cp::propagation::pencil::Pencil;
use backtrail_cp::propagation::store::Var;
use backtrail_cp::search::plain::ModelSearch;
use backtrail_cp::task::Task;
use backtrail_solver::Solution;
use backtrail_solver::variables::Variable;
use backtrail_view::{Depict, Mark, Prospect, Scene, Tone};
use foldhash::HashSet;

use super::candidates::has_candidates;
use super::words::{Words, listed};

#[derive(Clone, Copy)]
enum Fault {
    /// A required node is false.
    False(NodeId),
    /// Two arguments of a required all-different are equal.
    Equal(NodeId, [NodeId; 2]),
    /// The objective has this value, which is not the optimum.
    Worse(i128),
    /// The solver refuses the leaf.
    Leaf,
}

pub(super) struct Checking<'a> {
    model: &'a Model,
    network: &'a Network,
    optimum: Option<i64>,
    solver: ModelSearch<'a>,
    words: Words<'a>,
    stop: Stop,
    outputs: Vec<NodeId>,
    /// The outputs that are open at the root, in the order in which they get values.
    order: Vec<usize>,
    /// For each node: its value, the nodes that use it, how many of its arguments have no value, and
    /// the constraint that requires it.
    values: Vec<Option<i128>>,
    users: Vec<Vec<NodeId>>,
    missing: Vec<usize>,
    required: Vec<Option<u32>>,
    /// The nodes with values, and how many there were before each move.
    trail: Vec<NodeId>,
    made: Vec<usize>,
    /// The candidates, if it shows them, and their mark before each move that stands.
    pencil: Option<Pencil<'a>>,
    pencilled: Vec<usize>,
    /// Why the last move was refused, and why the root is if it is.
    fault: (String, Vec<usize>),
    is_refuted: bool,
}

impl<'a> Checking<'a> {
    pub(super) fn new(
        task: &Task<'a>,
        solver: ModelSearch<'a>,
        words: Words<'a>,
        run: &Run,
    ) -> Self {
        let (model, network, graph) = (task.model, task.network, &task.model.graph);
        let mut users = vec![Vec::new(); graph.len()];
        for (id, node) in (0..).zip(graph.nodes()) {
            node.arguments.iter().for_each(|&argument| users[argument as usize].push(id));
        }
        let mut search = Self {
            model,
            network,
            optimum: task.optimum,
            solver,
            words,
            stop: run.stop_handle(),
            outputs: model.output_nodes(),
            order: Vec::new(),
            values: vec![None; graph.len()],
            users,
            missing: graph.nodes().map(|node| node.arguments.len()).collect(),
            required: required(model),
            trail: Vec::new(),
            made: Vec::new(),
            pencil: has_candidates(network).then(|| Pencil::declared(network)),
            pencilled: Vec::new(),
            fault: Default::default(),
            is_refuted: false,
        };
        let mut known: Vec<_> =
            (0..graph.len() as NodeId).filter_map(|id| Some((id, graph.value(id)?))).collect();
        for &(var, (low, high)) in task.assumed.iter().filter(|it| it.1.0 == it.1.1) {
            let output = search.words.output(var).map(|output| search.outputs[output]);
            known.extend(
                output.filter(|&node| model.values_of(node).contains(high)).map(|node| (node, low)),
            );
        }
        let fits = known.into_iter().all(|(node, value)| search.set(node, value));
        let (first, mut seen) =
            (network.output_numbers.iter().map(|&it| it as usize), HashSet::default());
        let open =
            first.chain(0..search.outputs.len()).filter(|&output| search.value(output).is_none());
        search.order = open.filter(|&output| seen.insert(search.outputs[output])).collect();
        search.is_refuted = !fits || !search.is_sound();
        (0..search.outputs.len()).for_each(|output| search.pencil_in(output));
        search
    }

    pub(super) fn refutation(&self) -> Option<(String, Vec<usize>)> {
        self.is_refuted.then(|| self.fault.clone())
    }

    fn value(&self, output: usize) -> Option<i128> {
        self.values[self.outputs[output] as usize]
    }

    fn var(&self, output: usize) -> Var {
        self.network.outputs[output]
    }

    fn pencil_in(&mut self, output: usize) {
        let (var, value) = (self.var(output), self.value(output));
        if let Some((pencil, value)) = self.pencil.as_mut().zip(value) {
            pencil.write(var, value);
        }
    }

    /// Takes back the values of the last attempt.
    fn unset(&mut self) {
        for node in self.trail.drain(self.made.pop().unwrap_or_default()..) {
            self.values[node as usize] = None;
            self.users[node as usize].iter().for_each(|&user| self.missing[user as usize] += 1);
        }
    }

    /// Gives a node a value, and works out all that then can be.
    fn set(&mut self, node: NodeId, value: i128) -> bool {
        let (graph, mut waiting, mut fault) = (&self.model.graph, vec![(node, value)], None);
        while fault.is_none()
            && let Some((id, value)) = waiting.pop()
        {
            if let Some(known) = self.values[id as usize] {
                fault = (known != value).then_some(Fault::Leaf);
                continue;
            }
            self.values[id as usize] = Some(value);
            self.trail.push(id);
            self.users[id as usize].iter().for_each(|&user| self.missing[user as usize] -= 1);
            fault = self.fault_at(id, value);
            for &user in
                self.users[id as usize].iter().filter(|&&it| self.missing[it as usize] == 0)
            {
                let node = graph.node(user);
                let of: Vec<_> =
                    node.arguments.iter().flat_map(|&it| self.values[it as usize]).collect();
                waiting.extend(node.operation.apply(&of, &self.stop).map(|value| (user, value)));
            }
        }
        fault.map(|fault| self.fault = self.told(fault)).is_none()
    }

    fn fault_at(&self, id: NodeId, value: i128) -> Option<Fault> {
        let is_objective = self.model.objective.is_some_and(|objective| objective.node == id);
        if value == 0 && self.required[id as usize].is_some() {
            return Some(Fault::False(id));
        } else if is_objective && self.optimum.is_some_and(|optimum| value != optimum.into()) {
            return Some(Fault::Worse(value));
        }
        self.users[id as usize].iter().filter(|&&it| self.required[it as usize].is_some()).find_map(
            |&user| {
                let node = Some(self.model.graph.node(user))
                    .filter(|it| it.operation == Operation::AllDifferent)?;
                let same =
                    |&&other: &&NodeId| other != id && self.values[other as usize] == Some(value);
                Some(Fault::Equal(user, [*node.arguments.iter().find(same)?, id]))
            },
        )
    }

    /// Whether this is a solution, if every output has a value.
    fn is_sound(&mut self) -> bool {
        if self.made.len() < self.order.len() {
            return true;
        }
        let values = self.solution().into_iter().enumerate();
        let all: Vec<_> = values.map(|(output, value)| Variable::Entry(output).is(value)).collect();
        let is_sound = self.solver.assume(&all) && self.solver.is_solution();
        if !is_sound {
            self.fault = self.told(Fault::Leaf);
        }
        is_sound
    }

    fn told(&self, fault: Fault) -> (String, Vec<usize>) {
        let (required, nodes) = match fault {
            Fault::False(node) => (node, vec![node]),
            Fault::Equal(node, pair) => (node, pair.into()),
            Fault::Worse(value) => {
                return (format!("its objective is {value}, which is not the best"), Vec::new());
            }
            Fault::Leaf => return ("these values are part of no solution".into(), Vec::new()),
        };
        let (mut below, mut waiting) = (HashSet::default(), nodes);
        while let Some(node) = waiting.pop() {
            waiting.extend(
                self.model.graph.node(node).arguments.iter().filter(|_| !below.contains(&node)),
            );
            below.insert(node);
        }
        let origin = self.required[required as usize].unwrap_or(NO_ORIGIN);
        let mut outputs: Vec<_> =
            (0..self.outputs.len()).filter(|&it| below.contains(&self.outputs[it])).collect();
        if let Some(&output) = outputs.first().filter(|_| origin != NO_ORIGIN) {
            let value = self.value(output).unwrap_or_default() as i64;
            outputs.extend(self.words.presentation.givens_against(origin as usize, value));
        }
        let fact = |&output: &usize| {
            let value = self.words.value(self.var(output), self.value(output)?);
            Some(format!("{}={value}", self.words.presentation.subject(output)))
        };
        let (rule, facts) =
            (self.words.rule(origin), listed(outputs.iter().filter_map(fact).collect()));
        let reason = if facts.is_empty() {
            format!("{rule} can never hold")
        } else {
            format!("{rule} does not allow {facts}")
        };
        (reason, outputs.into_iter().map(|output| self.words.presentation.place(output)).collect())
    }

    fn marks(&self, output: usize) -> impl Iterator<Item = (usize, Mark)> {
        self.value(output)
            .into_iter()
            .flat_map(move |value| self.words.marks(self.var(output), value))
    }
}

/// For each node, the constraint that needs it to hold: as a whole, or as a part of a conjunction.
fn required(model: &Model) -> Vec<Option<u32>> {
    let mut required = vec![None; model.graph.len()];
    let guards = model.guards.iter().map(|&node| (NO_ORIGIN, node));
    for (origin, node) in (0..).zip(model.constraints.iter().copied()).chain(guards) {
        let mut waiting = vec![node];
        while let Some(id) = waiting.pop() {
            let node = model.graph.node(id);
            if required[id as usize].is_none() {
                required[id as usize] = Some(origin);
                waiting.extend(node.arguments.iter().filter(|_| node.operation == Operation::All));
            }
        }
    }
    required
}

impl Problem for Checking<'_> {
    type Move = (usize, i64);
    type Moves = Box<dyn Iterator<Item = (usize, i64)>>;
    type Solution = Solution;

    fn moves(&mut self) -> Self::Moves {
        let Some(&output) = self.order.get(self.made.len()).filter(|_| !self.is_refuted) else {
            return Box::new(std::iter::empty());
        };
        let runs = self.model.values_of(self.outputs[output]).runs().to_vec();
        Box::new(runs.into_iter().flat_map(|(low, high)| low..=high).map(move |it| (output, it)))
    }

    fn make(&mut self, (output, value): Self::Move) -> bool {
        self.made.push(self.trail.len());
        let fits = self.set(self.outputs[output], value.into()) && self.is_sound();
        if fits {
            self.pencilled.extend(self.pencil.as_ref().map(Pencil::mark));
            self.pencil_in(output);
        } else {
            self.unset();
        }
        fits
    }

    fn undo(&mut self, _: Self::Move) {
        self.unset();
        if let Some((pencil, mark)) = self.pencil.as_mut().zip(self.pencilled.pop()) {
            pencil.undo(mark);
        }
    }

    fn is_solution(&self) -> bool {
        !self.is_refuted && self.made.len() == self.order.len()
    }

    fn solution(&self) -> Solution {
        (0..self.outputs.len())
            .map(|output| self.value(output).unwrap_or_default() as i64)
            .collect()
    }
}

impl Explain for Checking<'_> {
    fn describe(&self, (output, value): Self::Move) -> String {
        self.words.setting(self.var(output), (value.into(), value.into()))
    }

    fn refusal(&self, _: Self::Move) -> String {
        self.fault.0.clone()
    }
}

impl Depict for Checking<'_> {
    fn scene(&self) -> Scene {
        let mut scene = self.words.presentation.empty_scene(self.outputs.len());
        for (place, mark) in (0..self.outputs.len()).flat_map(|output| self.marks(output)) {
            if scene.marks()[place].tone != Tone::Given {
                scene.set(place, mark);
            }
        }
        scene
    }

    fn targets(&self, (output, _): Self::Move) -> Vec<usize> {
        self.words.places(self.var(output)).collect()
    }

    fn changes(&self, (output, _): Self::Move) -> Vec<(usize, Mark)> {
        self.marks(output).collect()
    }

    fn conflicts(&self, m: Self::Move) -> Vec<usize> {
        let own = self.targets(m);
        self.fault.1.iter().copied().filter(|place| !own.contains(place)).collect()
    }

    fn prospects(&self, _: Option<Self::Move>, is_made: bool) -> Vec<Vec<Prospect>> {
        let Some(pencil) = self.pencil.as_ref().filter(|_| is_made) else { return Vec::new() };
        vec![match self.pencilled.last() {
            Some(&mark) => self.words.candidates(self.network, pencil, &pencil.changed_since(mark)),
            None => self.words.first_candidates(self.network, pencil),
        }]
    }
}
