//! Which of some numbers add up to a target? `cargo run --example subset_sum`

use backtrail::{Keyed, Problem, Search};

#[derive(Clone, Debug, PartialEq)]
struct SubsetSum {
    numbers: Vec<u64>,
    /// What is still missing from the target.
    missing: u64,
    /// For each number decided so far, whether it was taken.
    taken: Vec<bool>,
}

impl Problem for SubsetSum {
    type Move = bool;
    type Moves = Vec<bool>;
    type Solution = Vec<u64>;

    // The choices: take the next number, or leave it.
    fn moves(&mut self) -> Vec<bool> {
        if self.taken.len() < self.numbers.len() { vec![true, false] } else { vec![] }
    }

    // The check: a number may not overshoot the target.
    fn make(&mut self, take: bool) -> bool {
        let amount = if take { self.numbers[self.taken.len()] } else { 0 };
        if amount > self.missing {
            return false;
        }
        self.missing -= amount;
        self.taken.push(take);
        true
    }

    // The exit: every number is decided, and nothing is missing.
    fn is_solution(&self) -> bool {
        self.taken.len() == self.numbers.len() && self.missing == 0
    }

    fn solution(&self) -> Vec<u64> {
        self.numbers.iter().zip(&self.taken).filter(|(_, taken)| **taken).map(|(n, _)| *n).collect()
    }

    // The undo.
    fn undo(&mut self, take: bool) {
        self.taken.pop();
        self.missing += if take { self.numbers[self.taken.len()] } else { 0 };
    }
}

impl Keyed for SubsetSum {
    fn key(&self, key: &mut Vec<u64>) {
        key.extend([self.taken.len() as u64, self.missing]);
    }
}

fn subset_sum(numbers: impl IntoIterator<Item = u64>, target: u64) -> SubsetSum {
    SubsetSum { numbers: numbers.into_iter().collect(), missing: target, taken: Vec::new() }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for solution in Search::new(subset_sum([3, 34, 4, 12, 5, 2], 9)).solutions() {
        println!("{:?}", solution?);
    }
    let ways = Search::new(subset_sum(1..=100, 2525)).count_memoised()?;
    println!("{ways} subsets of 1 to 100 add up to 2525");
    Ok(())
}

#[test]
fn it_keeps_the_contract_and_counts() {
    backtrail::check_contract(subset_sum(1..=20, 50), Clone::clone).unwrap();
    assert_eq!(Search::new(subset_sum(1..=20, 105)).count().unwrap(), 15272);
    assert_eq!(Search::new(subset_sum(1..=20, 105)).count_memoised().unwrap(), 15272);
}
