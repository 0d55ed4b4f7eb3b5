//! The words and pictures of a packing.

use backtrail_view::{Fill, Layout, Mark, Scene, Tone};
use serde_json::{Value, json};

use super::puzzle::Puzzle;

impl Puzzle {
    /// A cell's row and column, after its layer in a solid.
    fn coordinates(&self, cell: u32) -> &[i32] {
        &self.cells[cell as usize][usize::from(!self.is_solid())..]
    }

    pub(super) fn cell_name(&self, cell: u32) -> String {
        let mut name = Vec::new();
        self.write_cell(cell, &mut name);
        String::from_utf8_lossy(&name).into()
    }

    fn write_cell(&self, cell: u32, out: &mut Vec<u8>) {
        for &coordinate in self.coordinates(cell) {
            crate::show::number(coordinate.into(), out);
            out.push(b',');
        }
        out.pop();
    }

    pub(super) fn size_name(&self) -> String {
        Vec::from_iter(self.sides[usize::from(!self.is_solid())..].iter().map(i32::to_string))
            .join("x")
    }

    pub(super) fn write_placement(&self, (name, placement): (&str, u32), out: &mut Vec<u8>) {
        out.extend_from_slice(name.as_bytes());
        for &cell in self.placements.row(placement) {
            out.push(b' ');
            self.write_cell(cell, out);
        }
    }

    pub(super) fn placement_name(&self, placement: u32) -> String {
        let mut name = Vec::new();
        self.write_placement((self.kind(placement).name(), placement), &mut name);
        String::from_utf8_lossy(&name).into()
    }

    /// The pieces of a solution, kind by kind, each with its name. Of the names of one kind, each gets
    /// the pieces that it must have, and the first those that are over.
    pub(super) fn named(&self, solution: &[i64]) -> Vec<(&str, u32)> {
        let mut pieces: Vec<_> =
            solution.iter().map(|&it| it as u32).filter(|&it| !self.kind(it).is_hole).collect();
        pieces.sort_by_key(|&placement| self.kind_of[placement as usize]);
        let mut named = Vec::with_capacity(pieces.len());
        for own in pieces.chunk_by(|&a, &b| self.kind_of[a as usize] == self.kind_of[b as usize]) {
            let (kind, mut own) = (self.kind(own[0]), own.iter().copied());
            let mut over = (own.len() as u32).saturating_sub(kind.bounds(self.cells.len()).least);
            for (name, copies) in &kind.names {
                let more = over.min(copies.end() - copies.start());
                named.extend(
                    own.by_ref().take((copies.start() + more) as usize).map(|it| (&name[..], it)),
                );
                over -= more;
            }
        }
        named
    }

    pub(super) fn data(&self, solution: &[i64]) -> Value {
        let piece = |(name, placement)| {
            let cells = self.placements.row(placement).iter().map(|&cell| self.coordinates(cell));
            json!({ "piece": name, "cells": Vec::from_iter(cells) })
        };
        self.named(solution).into_iter().map(piece).collect()
    }

    pub(super) fn place_of(&self, cell: u32) -> usize {
        self.place(self.cells[cell as usize])
    }

    pub(super) fn has_one_shape(&self) -> bool {
        self.kinds.iter().filter(|kind| !kind.is_hole).nth(1).is_none()
    }

    /// What a placement puts on each of its places: its piece's name or, if that tells no pieces apart,
    /// arrows to the neighbours in the same piece.
    pub(super) fn contents(&self, placement: u32) -> Vec<(usize, Option<String>)> {
        const WAYS: [(char, [i32; 3]); 6] = [
            ('←', [0, 0, -1]),
            ('↑', [0, -1, 0]),
            ('↓', [0, 1, 0]),
            ('→', [0, 0, 1]),
            ('−', [-1, 0, 0]),
            ('+', [1, 0, 0]),
        ];
        let (cells, has_arrows) = (self.cells_of(placement), self.has_one_shape());
        let content = |&cell: &[i32; 3]| {
            let goes_on = |way: &&(char, [i32; 3])| {
                has_arrows && cells.binary_search(&[0, 1, 2].map(|k| cell[k] + way.1[k])).is_ok()
            };
            let arrows = String::from_iter(WAYS.iter().filter(goes_on).map(|way| way.0));
            let text = if arrows.is_empty() { self.kind(placement).name().into() } else { arrows };
            (self.place(cell), Some(text))
        };
        cells.iter().map(content).collect()
    }

    /// In reading order.
    fn cells_of(&self, placement: u32) -> Vec<[i32; 3]> {
        self.placements.row(placement).iter().map(|&it| self.cells[it as usize]).collect()
    }

    pub(super) fn empty_scene(&self) -> Scene {
        let [layers, rows, columns] = self.sides.map(|side| side as usize);
        let mut scene = Scene::new(if self.is_solid() {
            Layout::Layers { layers, rows, columns }
        } else {
            Layout::board(rows, columns)
        });
        (0..scene.marks().len()).for_each(|place| scene.set(place, Mark::new("", Tone::Wall)));
        self.cells.iter().for_each(|&cell| scene.set(self.place(cell), Mark::default()));
        scene
    }

    /// The marks of a piece, in the colour with this number.
    pub(super) fn marks(&self, (label, placement): (&str, u32), colour: u32) -> Vec<(usize, Mark)> {
        let cells = self.cells_of(placement);
        let mark = |&[layer, row, column]: &[i32; 3]| {
            let ends =
                |(down, right)| cells.binary_search(&[layer, row + down, column + right]).is_err();
            let mut mark = Mark::new(label, Tone::Chosen).filled(Fill::Group(colour));
            mark.outline = Some([(-1, 0), (0, 1), (1, 0), (0, -1)].map(ends));
            (self.place([layer, row, column]), mark)
        };
        cells.iter().map(mark).collect()
    }

    /// In a solid, outlines cannot show which cells of two layers are one piece, so copies are numbered.
    pub(super) fn scene(&self, solution: &[i64]) -> Scene {
        let (mut scene, mut colour) = (self.empty_scene(), 0);
        for copies in self.named(solution).chunk_by(|a, b| a.0 == b.0) {
            for (number, &(name, placement)) in (1..).zip(copies) {
                let label = if self.is_solid() && copies.len() > 1 {
                    format!("{name}{number}")
                } else {
                    name.into()
                };
                self.marks((&label, placement), colour)
                    .into_iter()
                    .for_each(|it| scene.set(it.0, it.1));
                colour += 1;
            }
        }
        scene
    }
}
