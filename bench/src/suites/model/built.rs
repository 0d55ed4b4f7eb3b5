//! The models of `inputs/models`, written with the Rust builder and the same constraints.

use backtrail_problems::model::{Comparison, Expr, Model};

type Builder = fn() -> Model;

/// The four on which Backtrail is compared with Gecode.
pub(in crate::suites) const CLASSICS: [(&str, Builder); 4] = [
    ("queens12", || queens(12)),
    ("magic4", || magic(4)),
    ("latin5", || latin(5)),
    ("costas10", || costas(10)),
];

fn variables(count: usize, most: usize) -> (Model, Vec<Expr>) {
    let mut model = Model::new();
    let variables = (0..count).map(|_| model.int(1..=most as i64)).collect();
    (model, variables)
}

fn differ(model: &mut Model, items: &[Expr]) {
    let distinct = model.all_different(items);
    model.require(distinct);
}

/// The rows and the columns of a square.
fn lines(cells: &[Expr], n: usize) -> Vec<Vec<Expr>> {
    let column = |at: usize| cells[at..].iter().copied().step_by(n).collect();
    (0..n).flat_map(|at| [cells[at * n..][..n].to_vec(), column(at)]).collect()
}

fn queens(n: usize) -> Model {
    let (mut model, queens) = variables(n, n);
    for slope in [0, 1, -1] {
        let lines =
            (1..).zip(&queens).map(|(row, &queen)| model.linear(&[(1, queen)], slope * row));
        let lines: Vec<_> = lines.collect();
        differ(&mut model, &lines);
    }
    model
}

fn magic(n: usize) -> Model {
    let (mut model, cells) = variables(n * n, n * n);
    differ(&mut model, &cells);
    let diagonals = [(0, n + 1), (n - 1, n - 1)];
    let diagonals =
        diagonals.map(|(first, step)| (0..n).map(|at| cells[first + at * step]).collect());
    let total = model.constant((n * (n * n + 1) / 2) as i64);
    for line in lines(&cells, n).into_iter().chain(diagonals) {
        let sum = model.sum(&line);
        let is_magic = model.compare(sum, Comparison::Equal, total);
        model.require(is_magic);
    }
    model
}

fn latin(n: usize) -> Model {
    let (mut model, cells) = variables(n * n, n);
    lines(&cells, n).iter().for_each(|line| differ(&mut model, line));
    model
}

fn costas(n: usize) -> Model {
    let (mut model, marks) = variables(n, n);
    differ(&mut model, &marks);
    for gap in 1..n - 1 {
        let steps = marks.iter().zip(&marks[gap..]).map(|(&from, &to)| model.difference(to, from));
        let steps: Vec<_> = steps.collect();
        differ(&mut model, &steps);
    }
    model
}

/// The colourings of an `n` by `n` grid with three colours.
pub(super) fn colouring(n: usize) -> Model {
    let (mut model, cells) = variables(n * n, 3);
    for pair in lines(&cells, n).iter().flat_map(|line| line.windows(2)) {
        let differs = model.compare(pair[0], Comparison::NotEqual, pair[1]);
        model.require(differs);
    }
    model
}
