//! Literals, clauses, and which variables tell solutions apart.

use std::ops::Not;

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_solver::{Budget, Rows};

/// A longer clause is a chain in the primal graph, where its clique would be too large.
const LONGEST_CLIQUE: usize = 48;
/// The cliques get shorter until they have at most so many arcs.
const MOST_ARCS: usize = 1 << 22;

/// Twice its variable, plus one if it is negated. Variables are numbered from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(pub(super) u32);

impl Lit {
    /// That `variable` has this value.
    #[inline(always)]
    pub fn new(variable: usize, value: bool) -> Self {
        Self((variable as u32) << 1 | u32::from(!value))
    }

    /// From the number that DIMACS gives it, which is not 0.
    pub fn from_dimacs(number: i64) -> Self {
        Self::new(number.unsigned_abs() as usize - 1, number > 0)
    }

    pub fn dimacs(self) -> i64 {
        (self.variable() as i64 + 1) * if self.value() { 1 } else { -1 }
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        self.index() >> 1
    }

    /// The value of its variable that makes it true.
    #[inline(always)]
    pub fn value(self) -> bool {
        self.0 & 1 == 0
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    /// The same sign on another variable.
    pub(super) fn on(self, variable: usize) -> Self {
        Self::new(variable, self.value())
    }
}

impl Not for Lit {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A solution gives values to the counted variables, such that some values of the others, the hidden
/// ones, satisfy every clause. Clauses are sorted, and hold no variable twice.
#[derive(Clone, Debug, Default)]
pub struct Formula {
    pub is_counted: Vec<bool>,
    pub clauses: Rows<Lit>,
}

impl Formula {
    pub fn new(is_counted: Vec<bool>) -> Self {
        Self { is_counted, clauses: Rows::default() }
    }

    pub fn variables(&self) -> usize {
        self.is_counted.len()
    }

    /// Its variables and literals together, which is what one pass over it takes.
    pub fn size(&self) -> usize {
        self.variables() + self.clauses.cells.len()
    }

    pub fn counted(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.variables()).filter(|&variable| self.is_counted[variable])
    }

    pub(crate) fn has_hidden(&self) -> bool {
        self.is_counted.contains(&false)
    }

    /// Adds a clause without its repeats, unless it always holds.
    pub fn add(&mut self, clause: impl IntoIterator<Item = Lit>) {
        let cells = &mut self.clauses.cells;
        let start = cells.len();
        cells.extend(clause);
        cells[start..].sort_unstable();
        let mut end = start;
        for at in start..cells.len() {
            if end > start && cells[end - 1] == !cells[at] {
                return cells.truncate(start);
            }
            if end == start || cells[end - 1] != cells[at] {
                cells[end] = cells[at];
                end += 1;
            }
        }
        cells.truncate(end);
        self.clauses.end_row();
    }

    /// Keeps to the solutions that make all of one of `cubes` true. They are leaves of one tree of
    /// decisions, in its order, so a clause for each branch without one excludes the rest.
    pub fn keep_to(&mut self, cubes: &[Vec<Lit>]) {
        let mut open = vec![(cubes, 0)];
        while let Some((cubes, depth)) = open.pop() {
            let Some(first) = cubes.first() else { return self.add([]) };
            let Some(&decision) = first.get(depth) else { continue };
            let (with, without) = cubes.split_at(cubes.partition_point(|it| it[depth] == decision));
            open.push((with, depth + 1));
            if without.is_empty() {
                self.add(first[..depth].iter().map(|&lit| !lit).chain([decision]));
            } else {
                open.push((without, depth + 1));
            }
        }
    }

    /// The primal graph, which joins variables that share a clause. It only guides heuristics.
    pub(super) fn graph(&self, budget: &mut Budget) -> Result<Graph, Reason> {
        let mut arcs = [0; LONGEST_CLIQUE + 1];
        for length in self.clauses.iter().map(<[Lit]>::len).filter(|&it| it <= LONGEST_CLIQUE) {
            arcs[length] += length * length;
        }
        let fits = |&longest: &usize| arcs[..=longest].iter().sum::<usize>() <= MOST_ARCS;
        let longest = (3..=LONGEST_CLIQUE).take_while(fits).last().unwrap_or(2);
        let mut lists = vec![Vec::new(); self.variables()];
        for clause in self.clauses.iter() {
            let reach = if clause.len() <= longest { longest } else { 1 };
            budget.tick(4 * clause.len() * clause.len().min(reach))?;
            for (at, a) in clause.iter().enumerate() {
                for b in &clause[at.saturating_sub(reach)..at] {
                    lists[a.variable()].push(b.variable() as u32);
                    lists[b.variable()].push(a.variable() as u32);
                }
            }
        }
        for list in &mut lists {
            budget.tick(4 * list.len())?;
            list.sort_unstable();
            list.dedup();
        }
        Ok(Graph::new(lists))
    }
}
