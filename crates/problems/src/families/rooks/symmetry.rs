//! A board's symmetries, and how many placements one of them fixes.
//!
//! A fixed placement is made of whole orbits of squares, and each of those takes one or two whole orbits
//! of lines. So it is a matching among the orbits of lines. Twins, which have the same neighbours, are
//! interchangeable, and a state records only how many of each kind are left.

use std::collections::{BTreeMap, BTreeSet};

use backtrail::{Count, Memo, Meter, Outcome, Run};
use backtrail_solver::symmetry::{Element, orbits};

use super::Rooks;
use crate::families::isometry;
use crate::family::{Points, Symmetries};

/// For each number of rooks, the orbits of that many squares.
type Ways = BTreeMap<usize, u64>;

/// The ways to take two sets of lines together, or one alone.
type Links = BTreeMap<(usize, usize), Ways>;

impl Rooks {
    pub(super) fn board_symmetries(&self) -> Symmetries {
        let all = 0..self.size.rows * self.size.columns;
        let usable: Vec<_> = all.clone().filter(|&square| self.is_usable(square)).collect();
        let on_board = |element: Element| {
            let image = |square| {
                usable.binary_search(&square).map_or(square, |at| usable[element.to[at] as usize])
            };
            Element::new(&element.name, all.clone().map(|square| image(square) as u32))
        };
        Symmetries::new(
            Points::Members,
            isometry::of_squares(self.size, usable.iter().copied()).map(on_board),
        )
    }

    /// The row and the column of a square, as lines. The rows come first.
    fn lines(&self, square: u32) -> [u32; 2] {
        let cell = self.size.cell(square as usize);
        [cell.row as u32, (self.size.rows + cell.column) as u32]
    }

    /// For each line, the first of its orbit.
    fn line_orbits(&self, element: &Element) -> Vec<usize> {
        let squares = (0..element.to.len() as u32).filter(|&it| self.is_usable(it as usize));
        let images = |is_swapped: bool| {
            let mut to = vec![None; self.size.rows + self.size.columns];
            for square in squares.clone() {
                let mut images = self.lines(element.of(square));
                images.rotate_left(is_swapped.into());
                for (line, image) in self.lines(square).into_iter().zip(images) {
                    (*to[line as usize].get_or_insert(image) == image).then_some(())?;
                }
            }
            Some(Vec::from_iter(to.into_iter().zip(0..).map(|(image, line)| image.unwrap_or(line))))
        };
        let to = images(false).or_else(|| images(true)).expect("an isometry maps lines to lines");
        let mut firsts = vec![0; to.len()];
        orbits(&to)
            .for_each(|all| all.iter().for_each(|&it| firsts[it as usize] = all[0] as usize));
        firsts
    }

    fn links(&self, element: &Element) -> Links {
        let (firsts, mut links) = (self.line_orbits(element), Links::new());
        for squares in orbits(&element.to) {
            let mut lines: Vec<_> = squares.iter().flat_map(|&square| self.lines(square)).collect();
            lines.sort_unstable();
            if lines.is_sorted_by(|a, b| a < b)
                && squares.iter().all(|&it| self.is_usable(it as usize))
            {
                let [a, b] = self.lines(squares[0]).map(|line| firsts[line as usize]);
                *links
                    .entry((a.min(b), a.max(b)))
                    .or_default()
                    .entry(squares.len())
                    .or_default() += 1;
            }
        }
        links
    }

    pub(super) fn fixed_placements(&self, element: &Element, run: &Run) -> Outcome<Count> {
        let links = self.links(element);
        let link = |a: usize, b: usize| links.get(&(a.min(b), a.max(b)));
        let all = BTreeSet::from_iter(links.keys().flat_map(|&(a, b)| [a, b]));
        let mut kinds = Vec::<Vec<usize>>::new();
        for &own in &all {
            let is_twin = |kind: &&mut Vec<usize>| {
                let mut others = all.iter().filter(|&&it| it != own && it != kind[0]);
                link(own, own) == link(kind[0], kind[0])
                    && others.all(|&it| link(own, it) == link(kind[0], it))
            };
            match kinds.iter_mut().find(is_twin) {
                Some(kind) => kind.push(own),
                None => kinds.push(vec![own]),
            }
        }
        let moves = |(at, kind): (usize, &Vec<usize>)| {
            let partners = kinds.iter().enumerate().skip(at).filter_map(|(other, own)| {
                Some((Some(other), link(kind[0], *own.last().filter(|&&it| it != kind[0])?)?))
            });
            let all = partners.chain(link(kind[0], kind[0]).map(|ways| (None, ways)));
            all.flat_map(|(other, ways)| {
                ways.iter().map(move |(&rooks, &ways)| (other, rooks, ways))
            })
            .collect()
        };
        let moves = kinds.iter().enumerate().map(moves).collect();
        let mut matchings = Matchings { moves, memo: Memo::new(run), meter: Meter::new(run) };
        let count =
            matchings.count(&mut Vec::from_iter(kinds.iter().map(|kind| kind.len() as u8)), self.k);
        Ok(run.check().map(|()| count)?)
    }
}

struct Matchings {
    /// For each kind: the kind that it may go with, if any, the rooks, and the ways.
    moves: Vec<Vec<(Option<usize>, usize, u64)>>,
    memo: Memo,
    meter: Meter,
}

impl Matchings {
    /// The ways to place so many more rooks, with so many of each kind `left`.
    fn count(&mut self, left: &mut [u8], rooks: usize) -> Count {
        let Some(kind) = left.iter().position(|&left| left > 0).filter(|_| rooks > 0) else {
            return u64::from(rooks == 0).into();
        };
        let word = |bytes: &[u8]| bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
        let key: Vec<_> = left.chunks(8).map(word).chain([rooks as u64]).collect();
        if let Some(count) =
            self.memo.get(&key).or_else(|| (!self.meter.tick(8)).then_some(Count::ZERO))
        {
            return count;
        }
        left[kind] -= 1;
        let mut count = self.count(left, rooks);
        for at in 0..self.moves[kind].len() {
            let (other, placed, ways) = self.moves[kind][at];
            let partners = other.map_or(1, |other| left[other]);
            if partners > 0 && placed <= rooks {
                other.into_iter().for_each(|other| left[other] -= 1);
                count += self.count(left, rooks - placed) * (ways * u64::from(partners));
                other.into_iter().for_each(|other| left[other] += 1);
            }
        }
        left[kind] += 1;
        self.memo.insert(&key, &count);
        count
    }
}
