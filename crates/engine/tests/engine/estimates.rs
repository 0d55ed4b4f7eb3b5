//! Estimates of varied trees, beside their exact counts.

use backtrail::{Figure, Keyed, Problem, Search};

type State = [i64; 3];

/// A tree that a function unfolds. Its solutions are the states that start with 0.
struct Unfolded<F>(Vec<State>, F);

impl<F: Fn(State) -> Vec<State>> Problem for Unfolded<F> {
    type Move = State;
    type Moves = Vec<State>;
    type Solution = ();

    fn moves(&mut self) -> Vec<State> {
        if self.is_solution() { Vec::new() } else { self.1(self.0[self.0.len() - 1]) }
    }
    fn make(&mut self, next: State) -> bool {
        self.0.extend((next[0] >= 0).then_some(next));
        next[0] >= 0
    }
    fn undo(&mut self, _: State) {
        self.0.pop();
    }
    fn is_solution(&self) -> bool {
        self.0[self.0.len() - 1][0] == 0
    }
    fn solution(&self) {}
}

impl<F: Fn(State) -> Vec<State>> Keyed for Unfolded<F> {
    fn key(&self, key: &mut Vec<u64>) {
        key.extend(self.0[self.0.len() - 1].map(|it| it as u64));
    }
}

type Children = Box<dyn Fn(State) -> Vec<State> + Sync>;

fn sums(parts: &'static [i64]) -> Children {
    Box::new(move |[left, least, _]| {
        parts.iter().filter(|&&it| it >= least).map(|&it| [left - it, it, 0]).collect()
    })
}

fn noise(a: i64, b: i64) -> i64 {
    i64::from(backtrail::states::hashed(&(a, b)) >> 8)
}

fn trees() -> Vec<(&'static str, State, Children)> {
    fn of(children: impl Fn(State) -> Vec<State> + Sync + 'static) -> Children {
        Box::new(children)
    }
    let partitions = |gap| {
        of(move |[left, least, _]| (least..=left).map(|it| [left - it, it + gap, 0]).collect())
    };
    let random = |most: i64| {
        of(move |[left, at, _]| {
            (0..noise(left, at) % most)
                .map(|it| [left - 1, noise(at, it + left) % 500, 0])
                .collect()
        })
    };
    vec![
        ("six primes", [1000, 0, 0], sums(&[2, 3, 5, 7, 11, 13])),
        ("coins", [1500, 0, 0], sums(&[1, 2, 5, 10, 20, 50, 100, 200])),
        ("squares", [900, 0, 0], sums(&[1, 4, 9, 16, 25, 36, 49, 64, 81, 100])),
        ("partitions", [130, 1, 0], partitions(0)),
        ("distinct parts", [220, 1, 0], partitions(1)),
        (
            "largest part first",
            [130, 130, 0],
            of(|[left, most, _]| (1..=most.min(left)).map(|it| [left - it, it, 0]).collect()),
        ),
        ("stairs", [70, 0, 0], of(|[left, ..]| vec![[left - 1, 0, 0], [left - 2, 0, 0]])),
        (
            "long strides",
            [90, 0, 0],
            of(|[left, ..]| [1, 7, 8, 9, 30].map(|it| [left - it, 0, 0]).into()),
        ),
        ("compositions", [45, 0, 0], of(|[left, ..]| (0..left).map(|it| [it, 0, 0]).collect())),
        (
            "subset sum",
            [400, 50, 0],
            of(|[left, next, _]| {
                if next > 0 {
                    vec![[left - next, next - 1, 0], [left, next - 1, 0]]
                } else {
                    vec![]
                }
            }),
        ),
        (
            "rare subset sum",
            [1200, 50, 0],
            of(|[left, next, _]| {
                if next > 0 {
                    vec![[left - next, next - 1, 0], [left, next - 1, 0]]
                } else {
                    vec![]
                }
            }),
        ),
        (
            "brackets",
            [80, 0, 0],
            of(|[left, open, _]| {
                [open + 1, open - 1]
                    .into_iter()
                    .filter(|it| (0..left).contains(it))
                    .map(|it| [left - 1, it, 0])
                    .collect()
            }),
        ),
        (
            "lattice",
            [70, 25, 0],
            of(|[left, up, _]| {
                [up, up - 1]
                    .into_iter()
                    .filter(|it| (0..left).contains(it))
                    .map(|it| [left - 1, it, 0])
                    .collect()
            }),
        ),
        (
            "set partitions",
            [24, 0, 0],
            of(|[left, parts, _]| (0..=parts).map(|it| [left - 1, parts.max(it + 1), 0]).collect()),
        ),
        ("factorial", [25, 0, 0], of(|[left, ..]| vec![[left - 1, 0, 0]; left as usize])),
        (
            "ascending",
            [20, 0, 0],
            of(|[left, last, _]| (last..60).map(|it| [left - 1, it, 0]).collect()),
        ),
        (
            "dice",
            [70, 20, 0],
            of(|[left, dice, _]| {
                (1..=6)
                    .filter(|it| dice > 1 && *it < left || dice == 1 && *it == left)
                    .map(|it| [left - it, dice - 1, 0])
                    .collect()
            }),
        ),
        ("random and bushy", [40, 7, 0], random(6)),
        ("random and sparse", [90, 5, 0], random(4)),
        (
            "wide",
            [4, 0, 0],
            of(|[left, last, _]| (0..2000 - last).map(|it| [left - 1, it, 0]).collect()),
        ),
        (
            "runs of at most three",
            [50, 0, 0],
            of(|[left, run, _]| {
                [0, run + 1].into_iter().filter(|it| *it < 4).map(|it| [left - 1, it, 0]).collect()
            }),
        ),
    ]
}

#[test]
fn the_truth_is_within_three_errors_or_the_estimate_declines() {
    let is_given = |(name, root, children): &(&str, State, Children)| {
        let tree = || Search::new(Unfolded(vec![*root], children));
        let truth = tree().count_memoised().unwrap().to_f64();
        let is_near = |it: &Figure| (it.value - truth).abs() <= 3.0 * it.error + 1e-9 * truth;
        // How many tours there are depends on the clock, so a seed is no proof against one miss by chance.
        let figure = (1..=2).map(|seed| tree().estimate(seed).unwrap().solutions).find(is_near);
        let figure = figure.unwrap_or_else(|| panic!("{name} is missed twice"));
        assert!(!figure.is_lower_bound() || figure.value <= truth, "{name}: {figure:?}, {truth}");
        !figure.is_lower_bound()
    };
    let all = trees();
    let given: usize = std::thread::scope(|scope| {
        let halves = all.chunks(all.len().div_ceil(2));
        let halves = Vec::from_iter(
            halves.map(|half| scope.spawn(|| half.iter().filter(|it| is_given(it)).count())),
        );
        halves.into_iter().map(|it| it.join().unwrap()).sum()
    });
    assert!(given >= all.len() / 4, "only {given} estimates");
}
