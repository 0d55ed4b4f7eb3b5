use std::ops::Range;

use backtrail::{Problem, check_contract};

use crate::tree::Tree;

/// Too large to check whole, and wrong only far from where a search starts.
#[derive(Clone, Debug, PartialEq)]
struct Leaky {
    digits: Vec<u8>,
    sum: u32,
}

impl Problem for Leaky {
    type Move = u8;
    type Moves = Range<u8>;
    type Solution = ();

    fn moves(&mut self) -> Range<u8> {
        0..if self.is_solution() { 0 } else { 10 }
    }

    fn make(&mut self, digit: u8) -> bool {
        self.digits.push(digit);
        self.sum += u32::from(digit);
        true
    }

    fn undo(&mut self, digit: u8) {
        self.digits.pop();
        if self.digits.first() != Some(&7) {
            self.sum -= u32::from(digit);
        }
    }

    fn is_solution(&self) -> bool {
        self.digits.len() == 9
    }

    fn solution(&self) {}
}

#[test]
fn a_sound_problem_passes() {
    assert_eq!(check_contract(Tree::new(3, 13, 7), Clone::clone), Ok(()));
}

#[test]
fn a_bad_undo_is_found_with_its_moves() {
    let violation = check_contract(Leaky { digits: vec![], sum: 0 }, Clone::clone).unwrap_err();
    assert_eq!((violation.fault, &*violation.moves[0]), ("undo did not restore the state", "7"));
    assert_ne!(violation.before, violation.after);
}
