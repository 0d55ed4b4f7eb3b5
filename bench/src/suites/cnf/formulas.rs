//! Formulas of several kinds, from seeds, each in its textbook encoding.

use std::collections::BTreeSet;

use fastrand::Rng;

#[derive(Default)]
pub(crate) struct Formula {
    variables: i32,
    clauses: Vec<Vec<i32>>,
    shown: Option<Vec<i32>>,
}

pub(crate) type Edges = Vec<(usize, usize)>;

impl Formula {
    pub(crate) fn dimacs(&self) -> String {
        let line = |numbers: &Vec<i32>| {
            numbers.iter().map(|number| format!("{number} ")).collect::<String>() + "0\n"
        };
        let header = format!("p cnf {} {}\n", self.variables, self.clauses.len());
        let shown = self.shown.iter().map(|shown| format!("c p show {}", line(shown)));
        [header].into_iter().chain(shown).chain(self.clauses.iter().map(line)).collect()
    }

    /// Keeps to the first `shown` variables.
    pub(crate) fn projected(self, shown: i32) -> Self {
        Self { shown: Some((1..=shown).collect()), ..self }
    }

    fn fresh(&mut self, count: usize) -> Vec<i32> {
        self.variables += count as i32;
        (self.variables - count as i32 + 1..=self.variables).collect()
    }

    fn at_most_one(&mut self, literals: &[i32]) {
        for (at, a) in literals.iter().enumerate() {
            self.clauses.extend(literals[..at].iter().map(|b| vec![-a, -b]));
        }
    }

    fn exactly_one(&mut self, literals: &[i32]) {
        self.clauses.push(literals.to_vec());
        self.at_most_one(literals);
    }

    fn and(&mut self, a: i32, b: i32) -> i32 {
        let y = self.fresh(1)[0];
        self.clauses.extend([vec![-y, a], vec![-y, b], vec![y, -a, -b]]);
        y
    }

    fn xor(&mut self, a: i32, b: i32) -> i32 {
        let y = self.fresh(1)[0];
        self.clauses.extend([[-y, a, b], [-y, -a, -b], [y, -a, b], [y, a, -b]].map(Vec::from));
        y
    }
}

fn signed(variable: i32, rng: &mut Rng) -> i32 {
    if rng.bool() { variable } else { -variable }
}

fn some_literals(variables: &[i32], count: usize, rng: &mut Rng) -> Vec<i32> {
    let chosen = rng.choose_multiple(variables, count);
    chosen.into_iter().map(|&variable| signed(variable, rng)).collect()
}

pub(crate) fn grid(side: usize) -> Edges {
    let across = (0..side * side).filter(|at| at % side > 0).map(|at| (at - 1, at));
    across.chain((side..side * side).map(|at| (at - side, at))).collect()
}

pub(crate) fn random_graph(vertices: usize, edges: usize, seed: u64) -> Edges {
    let (mut rng, mut chosen) = (Rng::with_seed(seed), BTreeSet::new());
    while chosen.len() < edges {
        let [a, b] = [(); 2].map(|()| rng.u32(..vertices as u32) as usize);
        chosen.extend((a < b).then_some((a, b)));
    }
    chosen.into_iter().collect()
}

fn vertices(edges: &Edges) -> usize {
    edges.iter().map(|&(_, high)| high + 1).max().unwrap_or(0)
}

pub(crate) fn random(length: usize, variables: usize, clauses: usize, seed: u64) -> Formula {
    let (mut formula, mut rng) = (Formula::default(), Rng::with_seed(seed));
    let all = formula.fresh(variables);
    formula.clauses.extend((0..clauses).map(|_| some_literals(&all, length, &mut rng)));
    formula
}

/// Two random clauses of three literals on each square of four cells.
pub(crate) fn random_on_grid(side: usize, seed: u64) -> Formula {
    let (mut formula, mut rng) = (Formula::default(), Rng::with_seed(seed));
    let cells = formula.fresh(side * side);
    for at in (side..side * side).filter(|at| at % side > 0) {
        let square = [at - side - 1, at - side, at - 1, at].map(|at| cells[at]);
        formula.clauses.extend([(); 2].map(|()| some_literals(&square, 3, &mut rng)));
    }
    formula
}

pub(crate) fn independent_sets(edges: &Edges) -> Formula {
    let mut formula = Formula::default();
    let chosen = formula.fresh(vertices(edges));
    formula.clauses.extend(edges.iter().map(|&(a, b)| vec![-chosen[a], -chosen[b]]));
    formula
}

pub(crate) fn perfect_matchings(edges: &Edges) -> Formula {
    let mut formula = Formula::default();
    let chosen = formula.fresh(edges.len());
    for vertex in 0..vertices(edges) {
        let own = edges.iter().zip(&chosen).filter(|&(&(a, b), _)| a == vertex || b == vertex);
        formula.exactly_one(&own.map(|(_, &edge)| edge).collect::<Vec<_>>());
    }
    formula
}

pub(crate) fn colourings(edges: &Edges, colours: usize) -> Formula {
    let mut formula = Formula::default();
    let has: Vec<_> = (0..vertices(edges)).map(|_| formula.fresh(colours)).collect();
    has.iter().for_each(|colours| formula.exactly_one(colours));
    for &(a, b) in edges {
        formula.clauses.extend(has[a].iter().zip(&has[b]).map(|(a, b)| vec![-a, -b]));
    }
    formula
}

pub(crate) fn queens(side: usize) -> Formula {
    let mut formula = Formula::default();
    let squares = formula.fresh(side * side);
    let line = |is_on: &dyn Fn(usize, usize) -> bool| -> Vec<i32> {
        (0..side * side).filter(|at| is_on(at / side, at % side)).map(|at| squares[at]).collect()
    };
    for at in 0..side {
        formula.exactly_one(&line(&|row, _| row == at));
        formula.exactly_one(&line(&|_, column| column == at));
    }
    for at in 0..2 * side {
        formula.at_most_one(&line(&|row, column| row + column == at));
        formula.at_most_one(&line(&|row, column| row + side - column == at));
    }
    formula
}

/// Random gates, a quarter of them XOR, with a clause on each three of the last `outputs`.
pub(crate) fn circuit(inputs: usize, gates: usize, outputs: usize, seed: u64) -> Formula {
    let (mut formula, mut rng) = (Formula::default(), Rng::with_seed(seed));
    let mut wires = formula.fresh(inputs);
    for _ in 0..gates {
        let pair = some_literals(&wires, 2, &mut rng);
        let gate = if rng.u8(..4) == 0 { Formula::xor } else { Formula::and };
        wires.push(gate(&mut formula, pair[0], pair[1]));
    }
    for three in wires[wires.len() - outputs..].chunks(3) {
        formula.clauses.push(some_literals(three, three.len(), &mut rng));
    }
    formula
}

/// Pairs of numbers whose product has three given bits in the middle.
pub(crate) fn multiplier(bits: usize, seed: u64) -> Formula {
    let (mut formula, mut rng) = (Formula::default(), Rng::with_seed(seed));
    let (left, right) = (formula.fresh(bits), formula.fresh(bits));
    let mut columns = vec![Vec::new(); 2 * bits + 1];
    for (i, &a) in left.iter().enumerate() {
        for (j, &b) in right.iter().enumerate() {
            columns[i + j].push(formula.and(a, b));
        }
    }
    for place in 0..2 * bits {
        while let [.., a, b] = columns[place][..] {
            let rest = columns[place].len() - 2;
            columns[place].truncate(rest);
            let (mut sum, mut carry) = (formula.xor(a, b), formula.and(a, b));
            if let Some(c) = columns[place].pop() {
                let second = formula.and(sum, c);
                (sum, carry) = (formula.xor(sum, c), -formula.and(-carry, -second));
            }
            columns[place].push(sum);
            columns[place + 1].push(carry);
        }
    }
    for column in &columns[bits - 1..bits + 2] {
        formula.clauses.push(vec![signed(column[0], &mut rng)]);
    }
    formula
}
