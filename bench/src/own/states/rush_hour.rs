//! Michael Fogleman's hardest position of Rush Hour.

use backtrail::States;
use pathfinding::prelude::*;

use crate::Result;

const JAM: [u8; 36] = *b"GBB.L.GHI.LMGHIAAMCCCK.M..JKDDEEJFF.";

fn successors(board: &[u8; 36]) -> Vec<[u8; 36]> {
    let mut all = Vec::new();
    for first in (0..36).filter(|&at| board[at] != b'.' && !board[..at].contains(&board[at])) {
        let stride = if board.get(first + 1) == Some(&board[first]) { 1 } else { 6 };
        let last = board.iter().rposition(|&it| it == board[first]).unwrap_or(first);
        for (mut front, mut back, step) in [(last, first, stride), (first, last, -stride)] {
            let mut next = *board;
            while let Some(ahead) = front
                .checked_add_signed(step)
                .filter(|&it| next.get(it) == Some(&b'.') && (stride == 6 || it / 6 == first / 6))
            {
                next.swap(ahead, back);
                (front, back) = (ahead, back.wrapping_add_signed(step));
                all.push(next);
            }
        }
    }
    all
}

pub(super) mod theirs {
    use super::*;

    pub(crate) fn run() -> Option<usize> {
        bfs(&JAM, successors, |it: &[u8; 36]| it[17] == b'A').map(|route| route.len() - 1)
    }
}

pub(super) mod ours {
    use super::*;

    pub(crate) fn run(threads: usize) -> Result<Option<u64>> {
        Ok(States::new(JAM, successors, |it: &[u8; 36]| it[17] == b'A')
            .threads(threads)
            .best()?
            .map(|best| best.cost))
    }
}
