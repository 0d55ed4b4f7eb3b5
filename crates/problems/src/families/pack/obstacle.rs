//! Why a board cannot be packed, where its area or a colouring shows it.
//!
//! Give each cell a weight. The pieces' weights, however they lie, must add up to the board's.

use std::collections::BTreeSet;

use backtrail_formats::read::counted;
use num_bigint::BigUint;

use super::puzzle::{Kind, Puzzle};
use crate::families::isometry::Point;

const MOST_COLOURS: i32 = 6;
/// A colouring is not tried if that takes more steps than this, in words.
const MOST_WORK: usize = 1 << 22;

/// What decides a cell's colour, and what such a colouring is called.
const DIRECTIONS: [(Point, &str); 5] = [
    ([1, 1, 1], "diagonal"),
    ([1, 1, -1], "anti-diagonal"),
    ([0, 1, 0], "row"),
    ([0, 0, 1], "column"),
    ([1, 0, 0], "layer"),
];

/// How many of some cells have each colour.
fn tally(cells: &[Point], direction: Point, colours: i32) -> [i32; MOST_COLOURS as usize] {
    let mut tally = [0; _];
    for cell in cells {
        tally[(0..3).map(|k| cell[k] * direction[k]).sum::<i32>().rem_euclid(colours) as usize] +=
            1;
    }
    tally
}

impl Puzzle {
    pub(super) fn obstacle(&self) -> Option<String> {
        let (area, mut is_placed) = (self.cells.len(), vec![false; self.kinds.len()]);
        self.kind_of.iter().for_each(|&kind| is_placed[kind as usize] = true);
        let lost = self.kinds.iter().zip(is_placed).find(|it| !it.1 && it.0.bounds(area).least > 0);
        let lost = lost.map(|(kind, _)| format!("piece {} fits nowhere on the board", kind.name()));
        self.by_area().or(lost).or_else(|| self.by_colouring())
    }

    /// A cell that no placement covers.
    pub(super) fn bare_cell(&self) -> Option<u32> {
        let covered = BTreeSet::from_iter(&self.placements.cells);
        (0..self.cells.len() as u32).find(|cell| !covered.contains(cell))
    }

    /// The cells that the pieces cover, at least and at most.
    fn areas(&self) -> (u64, u64) {
        let add = |(least, most): (u64, u64), kind: &Kind| {
            let (bounds, size) = (kind.bounds(self.cells.len()), kind.size() as u64);
            (least + size * u64::from(bounds.least), most + size * u64::from(bounds.most))
        };
        self.kinds.iter().fold((0, 0), add)
    }

    fn by_area(&self) -> Option<String> {
        let (area, (least, most)) = (self.cells.len(), self.areas());
        let pieces = if self.kinds.iter().any(|kind| kind.is_hole) {
            "the pieces and holes"
        } else {
            "the pieces"
        };
        let board = format!("the board has {}", counted(area, "cell", "cells"));
        if least == most && least != area as u64 {
            Some(format!("{board} and {pieces} have {least}"))
        } else if least > area as u64 {
            Some(format!("{board} and {pieces} have at least {least}"))
        } else {
            let is_possible =
                self.may_add_up(area as i32, |kind| BTreeSet::from([kind.size() as i32]));
            (!is_possible).then(|| format!("{board}, and no choice of {pieces} has that many"))
        }
    }

    /// A dark cell weighs as much as the light ones between two, and they count against it, so that a
    /// piece with its share of dark cells weighs nothing.
    fn by_colouring(&self) -> Option<String> {
        let shapes = || self.kinds.iter().flat_map(|kind| &kind.orientations);
        let longest = shapes().flat_map(|shape| shape.sides()).max().unwrap_or(0);
        let area = self.cells.len() as i32;
        for colours in 2..=longest.clamp(2, MOST_COLOURS) {
            for (direction, line) in DIRECTIONS.into_iter().take(4 + usize::from(self.is_solid())) {
                let weights = |kind: &Kind| {
                    let fitting = kind
                        .orientations
                        .iter()
                        .filter(|it| self.is_solid() || it.0.iter().all(|cell| cell[0] == 0));
                    let darks = fitting.flat_map(|it| {
                        tally(&it.0, direction, colours).into_iter().take(colours as usize)
                    });
                    darks.map(|dark| colours * dark - kind.size() as i32).collect()
                };
                let own = tally(&self.cells, direction, colours);
                let darks = BTreeSet::from_iter(own.into_iter().take(colours as usize));
                if let Some(dark) =
                    darks.into_iter().find(|dark| !self.may_add_up(colours * dark - area, weights))
                {
                    let colouring = match (colours, line) {
                        (2, "diagonal") => "coloured like a chessboard".into(),
                        _ => format!("with one {line} in {colours} coloured dark"),
                    };
                    let light = area - dark;
                    return Some(format!(
                        "{colouring}, the board has {dark} dark cells and {light} light ones, which the pieces cannot match however they lie"
                    ));
                }
            }
        }
        None
    }

    /// Whether some allowed numbers of the pieces, each with one of its `weights`, may make `total`.
    fn may_add_up(&self, total: i32, weights: impl Fn(&Kind) -> BTreeSet<i32>) -> bool {
        let (area, (all_least, all_most)) = (self.cells.len() as u64, self.areas());
        // Bit `k` says that `lowest + k` can be made.
        let (mut sums, mut lowest, mut work) = (BigUint::from(1u8), 0, 0);
        for kind in &self.kinds {
            let (weights, bounds, size) =
                (weights(kind), kind.bounds(area as usize), kind.size() as u64);
            let others = |all: u64, own: u32| all - size * u64::from(own);
            let least = area
                .saturating_sub(others(all_most, bounds.most))
                .div_ceil(size)
                .max(bounds.least.into());
            let most = (area.saturating_sub(others(all_least, bounds.least)) / size)
                .min(bounds.most.into());
            if least > most {
                return false;
            }
            let low = weights.first().map_or(0, |&first| first.min(0));
            for copy in 0..most {
                let own = weights.iter().copied().chain((copy >= least).then_some(0));
                sums = own.fold(BigUint::ZERO, |all, weight| all | &sums << (weight - low));
                (lowest, work) = (
                    lowest + i64::from(low),
                    work + (weights.len() + 1) * (sums.bits() as usize / 64 + 8),
                );
                if work > MOST_WORK {
                    return true;
                }
            }
        }
        u64::try_from(i64::from(total) - lowest).is_ok_and(|bit| sums.bit(bit))
    }
}
