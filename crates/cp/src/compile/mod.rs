//! From a model's expressions to a network of propagators.
//!
//! A condition on one or two small variables becomes masks, by evaluation. Anything else is broken
//! up: an inner expression gets a variable of its own, and waits in a list to be defined, so that the
//! depth of an expression costs no stack.

mod assembly;
mod links;
mod tabulation;

use backtrail::{Outcome, Run};
use foldhash::{HashMap, HashSet};

use self::links::{Links, Pairing};
use self::tabulation::Tabulations;
use super::constraints::linear::compile::Form;
use super::expressions::builder::Model;
use super::expressions::graph::NodeId;
use super::expressions::operation::{Bounds, Operation};
use super::propagation::network::{Constraint, NO_ORIGIN, Network};
use super::propagation::sources::Sources;
use super::propagation::store::{Var, bits_between, is_small};
use super::propagators::{Function, Hall, Linear, Propagator, Relation};

/// A generous figure for what compiling takes for each node of the graph, and for each argument of one.
const BYTES_PER_NODE: usize = 256;
const BYTES_PER_ARGUMENT: usize = 16;
const UNASSIGNED: Var = Var::MAX;

fn bytes(model: &Model) -> usize {
    model.graph.nodes().map(|node| BYTES_PER_NODE + BYTES_PER_ARGUMENT * node.arguments.len()).sum()
}

pub fn compile(model: &Model, run: &Run) -> Outcome<Network> {
    let _memory = run.reserve(bytes(model))?;
    Compiler::new(model, run)
        .translate()?
        .assemble()
        .and_then(|made| assembly::settled(made.0, run))
}

/// The same variables and constraints, as they are before any propagation, and with no shortcuts.
pub fn with_sources(model: &Model, run: &Run) -> Outcome<(Network, Sources)> {
    let _memory = run.reserve(2 * bytes(model))?;
    let mut compiler = Compiler::new(model, run);
    compiler.sources = Some(Sources::default());
    compiler.declared = compiler.allowed.clone();
    compiler.translate()?.assemble()
}

/// Whether a constraint must hold, must fail, or decides a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Truth {
    Known(bool),
    Of(Var),
}

pub(crate) struct Compiler<'a> {
    pub(crate) model: &'a Model,
    pub(crate) run: &'a Run,
    /// The declared variables come first, with their own numbers.
    pub(crate) domains: Vec<Bounds>,
    /// For each small variable, the bits that no constraint on it alone rules out.
    pub(crate) allowed: Vec<u64>,
    origins: Vec<u32>,
    /// For each node, its variable if it has one.
    variables: Vec<Var>,
    constants: HashMap<i128, Var>,
    /// Nodes that have a variable, and nothing yet to tie it to their arguments.
    undefined: Vec<(NodeId, u32)>,
    required: HashSet<(NodeId, bool)>,
    pub(crate) links: Links,
    tabulations: Tabulations,
    pub(crate) constraints: Vec<Constraint>,
    pub(crate) halls: Vec<Hall>,
    /// The disequalities of three or four small variables so far.
    pub(crate) disequalities: HashSet<Linear>,
    pub(crate) origin: u32,
    pub(crate) is_refuted: bool,
    /// For a trace: where the masks come from, and the bits of the variables as they were declared.
    sources: Option<Sources>,
    declared: Vec<u64>,
}

impl<'a> Compiler<'a> {
    fn new(model: &'a Model, run: &'a Run) -> Self {
        let mut compiler = Self {
            model,
            run,
            domains: Vec::new(),
            allowed: Vec::new(),
            origins: Vec::new(),
            variables: vec![UNASSIGNED; model.graph.len()],
            constants: HashMap::default(),
            undefined: Vec::new(),
            required: HashSet::default(),
            links: Links::default(),
            tabulations: Tabulations::default(),
            constraints: Vec::new(),
            halls: Vec::new(),
            disequalities: HashSet::default(),
            origin: NO_ORIGIN,
            is_refuted: false,
            sources: None,
            declared: Vec::new(),
        };
        for declared in &model.variables {
            let var = compiler.new_variable(model.graph.bounds(declared.node));
            compiler.variables[declared.node as usize] = var;
        }
        for (var, declared) in (0..).zip(&model.variables) {
            let runs = declared.values.runs();
            if let (true, Some(&(base, _))) = (compiler.is_small(var), runs.first()) {
                let runs = runs.iter().map(|&(low, high)| bits_between(low - base, high - base));
                compiler.allowed[var as usize] = runs.sum();
            } else if runs.len() > 1 {
                let result = compiler.constant(1);
                compiler.function(Operation::Member(declared.values.clone()), vec![var], result);
            }
        }
        compiler
    }

    fn translate(mut self) -> Outcome<Self> {
        let numbered = (0..).zip(&self.model.constraints);
        for (origin, &node) in
            numbered.chain(self.model.guards.iter().map(|node| (NO_ORIGIN, node)))
        {
            self.origin = origin;
            self.require(node)?;
            if let Some(sources) = self.sources.as_mut().filter(|_| self.is_refuted) {
                sources.impossible.get_or_insert(origin);
            }
        }
        self.origin = NO_ORIGIN;
        Ok(self)
    }

    /// Keeps only these bits of a small variable.
    pub(crate) fn allow(&mut self, var: Var, bits: u64) {
        self.allowed[var as usize] &= bits;
        if let Some(sources) = &mut self.sources {
            sources.unary.push((var, bits, self.origin));
        }
    }

    pub(crate) fn link(&mut self, x: Var, y: Var, pairing: Pairing) {
        if let Some(sources) = &mut self.sources {
            self.links.note([x, y], pairing, self.origin, sources);
        }
        self.links.add(x, y, pairing);
    }

    fn new_variable(&mut self, (low, high): Bounds) -> Var {
        self.domains.push((low, high));
        self.allowed.push(bits_between(0, (high - low).min(63) as i64));
        self.origins.push(self.origin);
        self.domains.len() as Var - 1
    }

    pub(crate) fn is_small(&self, var: Var) -> bool {
        is_small(self.domains[var as usize])
    }

    pub(crate) fn base(&self, var: Var) -> i128 {
        self.domains[var as usize].0
    }

    /// The bits that a small variable spans.
    pub(crate) fn span(&self, var: Var) -> usize {
        (self.domains[var as usize].1 - self.base(var)) as usize + 1
    }

    pub(crate) fn constant(&mut self, value: i128) -> Var {
        if let Some(&var) = self.constants.get(&value) {
            return var;
        }
        let var = self.new_variable((value, value));
        self.constants.insert(value, var);
        var
    }

    /// The variable that holds a node's value.
    pub(crate) fn variable(&mut self, node: NodeId) -> Var {
        if self.variables[node as usize] == UNASSIGNED {
            self.variables[node as usize] = match self.model.graph.value(node) {
                Some(value) => self.constant(value),
                None => {
                    self.undefined.push((node, self.origin));
                    self.new_variable(self.model.graph.bounds(node))
                }
            };
        }
        self.variables[node as usize]
    }

    pub(crate) fn variables_of(&mut self, nodes: &[NodeId]) -> Vec<Var> {
        nodes.iter().map(|&node| self.variable(node)).collect()
    }

    pub(crate) fn post(&mut self, propagator: Propagator) {
        let scope = propagator.variables().into();
        self.constraints.push(Constraint { propagator, scope, origin: self.origin, tally: None });
    }

    fn require(&mut self, condition: NodeId) -> Outcome<()> {
        let graph = &self.model.graph;
        let mut waiting = vec![(condition, true)];
        while let Some((id, truth)) = waiting.pop() {
            self.run.check()?;
            let node = graph.node(id);
            if let Some(value) = graph.value(id) {
                self.is_refuted |= value != truth.into();
            } else if !self.required.insert((id, truth)) {
            } else if node.operation == Operation::Not
                || (node.operation == Operation::All && truth)
            {
                let truth = node.operation == Operation::All || !truth;
                waiting.extend(node.arguments.iter().rev().map(|&part| (part, truth)));
            } else if self.is_plainly_linear(id) || !self.tabulate_condition(id, truth)? {
                self.post_condition(id, truth)?;
            }
        }
        Ok(())
    }

    fn post_condition(&mut self, id: NodeId, truth: bool) -> Outcome<()> {
        let node = self.model.graph.node(id);
        match &node.operation {
            Operation::IsZero if truth && self.alias(node.arguments[0]) => {}
            Operation::AllDifferent if truth => self.all_different(&node.arguments)?,
            Operation::Table(table) if truth => self.table(table, &node.arguments),
            Operation::Variable(var) => {
                let form = Form { terms: vec![(1, *var)], constant: -i128::from(truth) };
                self.post_linear(form, Relation::Zero, Truth::Known(true));
            }
            _ => {
                let result = self.constant(truth.into());
                self.post_definition(id, result);
            }
        }
        Ok(())
    }

    /// Makes `gap = 0` hold for nothing, if it says that a variable equals an expression that has
    /// none yet: that variable can stand for the expression.
    fn alias(&mut self, gap: NodeId) -> bool {
        let graph = &self.model.graph;
        let node = graph.node(gap);
        let (Operation::Linear(weights, 0), &[a, b]) = (&node.operation, &node.arguments[..])
        else {
            return false;
        };
        let fits = |&(expression, holder): &(NodeId, NodeId)| {
            let (outer, inner) = (graph.bounds(expression), graph.bounds(holder));
            self.variables[expression as usize] == UNASSIGNED
                && !matches!(
                    graph.node(expression).operation,
                    Operation::Linear(..) | Operation::Not
                )
                && matches!(graph.node(holder).operation, Operation::Variable(_))
                && outer.0 <= inner.0
                && inner.1 <= outer.1
        };
        let found = [(a, b), (b, a)].into_iter().find(fits).filter(|_| weights[0] == -weights[1]);
        if let Some((expression, holder)) = found {
            self.variables[expression as usize] = self.variables[holder as usize];
            self.undefined.push((expression, self.origin));
        }
        found.is_some()
    }

    fn define_all(&mut self) -> Outcome<()> {
        while let Some((id, origin)) = self.undefined.pop() {
            self.run.check()?;
            self.origin = origin;
            let result = self.variables[id as usize];
            if !self.tabulate_definition(id, result)? {
                self.post_definition(id, result);
            }
        }
        Ok(())
    }

    /// Posts that the node's operation on its arguments gives `result`.
    fn post_definition(&mut self, id: NodeId, result: Var) {
        let node = self.model.graph.node(id);
        let truth = match self.domains[result as usize] {
            (low, high) if low == high => Truth::Known(low == 1),
            _ => Truth::Of(result),
        };
        match &node.operation {
            Operation::Linear(..) | Operation::Not => {
                let mut form = self.expanded(id);
                form.terms.push((-1, result));
                self.post_linear(form, Relation::Zero, Truth::Known(true));
            }
            Operation::IsZero | Operation::AtMostZero => {
                let form = self.form([(1, node.arguments[0])], 0);
                let is_zero = node.operation == Operation::IsZero;
                self.post_linear(
                    form,
                    if is_zero { Relation::Zero } else { Relation::AtMostZero },
                    truth,
                );
            }
            Operation::All => {
                let failures = node.arguments.iter().map(|&part| (-1, part));
                let form = self.form(failures, node.arguments.len() as i128);
                self.post_linear(form, Relation::AtMostZero, truth);
            }
            Operation::Global(global) => self.global(global, &node.arguments, result),
            operation => {
                let arguments = self.variables_of(&node.arguments);
                self.function(operation.clone(), arguments, result);
            }
        }
    }

    fn function(&mut self, operation: Operation, arguments: Vec<Var>, mut result: Var) {
        if arguments.contains(&result) {
            result = self.copy_of(result);
        }
        self.post(Propagator::Function(Function {
            operation,
            arguments: arguments.into(),
            result,
        }));
    }

    /// A new variable that equals `var`, for a propagator that may not see one variable twice.
    pub(crate) fn copy_of(&mut self, var: Var) -> Var {
        let copy = self.new_variable(self.domains[var as usize]);
        let form = Form { terms: vec![(1, var), (-1, copy)], constant: 0 };
        self.post_linear(form, Relation::Zero, Truth::Known(true));
        copy
    }
}
