//! Splitting what an assignment leaves of a component into parts that share no variable.

use backtrail::Reason;
use backtrail_graph::UnionFind;
use backtrail_solver::{Budget, Rows};

use crate::cdcl::{OPEN, Propagator, TRUE};
use crate::formula::{Formula, Lit};

/// The formula as the search reads it.
pub(crate) struct Structure {
    pub formula: Formula,
    /// The clauses of three literals or more.
    pub(super) long: Rows<Lit>,
    /// For each variable, the binary clauses in which it is the lower one, its own literal first.
    pub(super) binary: Rows<[Lit; 2]>,
    /// What is added to each variable's score.
    pub(crate) preferences: Vec<f32>,
}

impl Structure {
    pub(crate) fn new(
        formula: Formula,
        preferences: Vec<f32>,
        budget: &mut Budget,
    ) -> Result<Self, Reason> {
        let mut lists = vec![Vec::new(); formula.variables()];
        let (mut long, mut binary) = (Rows::default(), Rows::default());
        for clause in formula.clauses.iter() {
            budget.tick(4 + clause.len())?;
            if let [a, b] = *clause {
                lists[a.variable()].push([a, b]);
            } else if clause.len() > 2 {
                long.cells.extend_from_slice(clause);
                long.end_row();
            }
        }
        for list in lists {
            binary.cells.extend(list);
            binary.end_row();
        }
        Ok(Self { formula, long, binary, preferences })
    }

    /// The numbers that a key gives to those of these clauses that have lost a literal.
    #[inline]
    pub(super) fn shortened(&self, clauses: &[u32]) -> impl Iterator<Item = u32> {
        let first = self.formula.variables() as u32;
        clauses.iter().filter(|&entry| entry & 1 == 1).map(move |entry| first + (entry >> 1))
    }
}

/// Open variables and the long clauses on them that are not satisfied, as a stretch of the lists. A
/// clause is twice its number, plus one if it has lost a literal. Both lists increase.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Component {
    start: usize,
    middle: usize,
    end: usize,
    /// The variable to branch on: a counted one, unless there is none.
    pub(super) branch: u32,
}

impl Component {
    pub(super) fn variables(self, lists: &[u32]) -> &[u32] {
        &lists[self.start..self.middle]
    }

    pub(super) fn clauses(self, lists: &[u32]) -> &[u32] {
        &lists[self.middle..self.end]
    }

    pub(super) fn size(self) -> usize {
        self.middle - self.start
    }
}

/// A stack of components.
pub(super) struct Components {
    pub(super) lists: Vec<u32>,
    /// Those that wait to be counted, the next one last.
    pub(super) waiting: Vec<Component>,
    /// The counted variables that the last split left in no clause.
    pub(super) free: Vec<u32>,
    /// For each variable: its parent among the disjoint sets, how many clauses hold it, and its part.
    parents: UnionFind,
    scores: Vec<u32>,
    parts: Vec<u32>,
    open: Vec<u32>,
    /// The clauses that are left, each with one of its variables.
    left: Vec<(u32, u32)>,
}

impl Components {
    /// With the component of everything.
    pub(super) fn new(structure: &Structure) -> (Self, Component) {
        let variables = structure.formula.variables();
        let clauses = (0..structure.long.len() as u32).map(|clause| clause << 1);
        let lists: Vec<_> = (0..variables as u32).chain(clauses).collect();
        let whole = Component { start: 0, middle: variables, end: lists.len(), branch: 0 };
        let (parents, [scores, parts]) =
            (UnionFind::new(variables), [(); 2].map(|()| vec![0; variables]));
        let (waiting, open, left) = (Vec::new(), Vec::new(), Vec::new());
        (Self { lists, waiting, free: Vec::new(), parents, scores, parts, open, left }, whole)
    }

    /// Joins a variable to the set of `root`, and returns the root of both: the lower.
    #[inline(always)]
    fn join(&mut self, root: u32, variable: usize) -> u32 {
        self.scores[variable] += 1;
        let other = self.parents.root(variable as u32);
        self.parents.set_parent(root.max(other), root.min(other));
        root.min(other)
    }

    /// Joins the open variables of each clause that is left. Returns the work.
    fn connect(
        &mut self,
        whole: Component,
        structure: &Structure,
        propagator: &Propagator,
    ) -> usize {
        self.open.clear();
        self.open.extend(
            whole.variables(&self.lists).iter().filter(|&&it| propagator.is_open(it as usize)),
        );
        for &variable in &self.open {
            self.parents.set_parent(variable, variable);
            self.scores[variable as usize] = 0;
        }
        let mut work = whole.size() + 4 * self.open.len();
        for at in 0..self.open.len() {
            let (variable, clauses) = (self.open[at], structure.binary.row(self.open[at]));
            let mut root = self.parents.root(variable);
            work += clauses.len();
            for [_, other] in clauses.iter().filter(|[_, other]| propagator.value(*other) == OPEN) {
                self.scores[variable as usize] += 1;
                root = self.join(root, other.variable());
            }
        }
        self.left.clear();
        for at in whole.middle..whole.end {
            let clause = self.lists[at] >> 1;
            let lits = structure.long.row(clause);
            work += 2 * lits.len();
            let values = lits.iter().map(|&lit| propagator.value(lit));
            let (highest, lowest) =
                values.fold((OPEN, OPEN), |(high, low), it| (it.max(high), it.min(low)));
            let mut open = lits.iter().filter(|&&lit| propagator.value(lit) == OPEN);
            if highest != TRUE
                && let Some(first) = open.next()
            {
                self.scores[first.variable()] += 1;
                let root = self.parents.root(first.variable() as u32);
                let root = open.fold(root, |root, lit| self.join(root, lit.variable()));
                self.left.push((clause << 1 | u32::from(lowest != OPEN), root));
            }
        }
        work
    }

    /// Has the parts of `whole` wait, the largest to be counted last. `bonus` adds to a variable's score.
    pub(super) fn split(
        &mut self,
        whole: Component,
        (structure, propagator): (&Structure, &Propagator),
        bonus: impl Fn(usize) -> f32,
        budget: &mut Budget,
    ) -> Result<(), Reason> {
        budget.tick(self.connect(whole, structure, propagator))?;
        let first = self.waiting.len();
        self.free.clear();
        // At first `middle` and `end` count a part's variables and clauses.
        self.open.retain(|&variable| {
            let variable = variable as usize;
            if self.scores[variable] == 0 {
                self.free.extend(structure.formula.is_counted[variable].then_some(variable as u32));
                return false;
            }
            let parent = self.parents.parent(variable as u32) as usize;
            if parent == variable {
                self.parts[variable] = self.waiting.len() as u32;
                self.waiting.push(Component::default());
            }
            self.parts[variable] = self.parts[parent];
            self.waiting[self.parts[variable] as usize].middle += 1;
            true
        });
        self.left
            .iter()
            .for_each(|&(_, it)| self.waiting[self.parts[it as usize] as usize].end += 1);
        let mut end = self.lists.len();
        for part in &mut self.waiting[first..] {
            let (start, middle) = (end, end + part.middle);
            end = middle + part.end;
            (part.start, part.middle, part.end) = (start, start, middle);
        }
        self.lists.resize(end, 0);
        for &variable in &self.open {
            let part = &mut self.waiting[self.parts[variable as usize] as usize];
            self.lists[part.middle] = variable;
            part.middle += 1;
        }
        for &(clause, variable) in &self.left {
            let part = &mut self.waiting[self.parts[variable as usize] as usize];
            self.lists[part.end] = clause;
            part.end += 1;
        }
        for part in &mut self.waiting[first..] {
            let mut best = (false, f32::MIN);
            for &variable in part.variables(&self.lists) {
                let at = variable as usize;
                let score = self.scores[at] as f32 + structure.preferences[at] + bonus(at);
                if (structure.formula.is_counted[at], score) > best {
                    (best, part.branch) = ((structure.formula.is_counted[at], score), variable);
                }
            }
        }
        self.waiting[first..].sort_by_key(|part| std::cmp::Reverse(part.size()));
        Ok(())
    }
}
