//! The key of a node on masks, in the fields of the [layout](crate::layout).

use std::ops::Range;

use super::bits::{Bits, meet};
use super::residue::Residue;
use super::sheet::{Node, Room, Sheet};
use crate::layout::{FREE, Field, Tail, write_key};

/// Exact columns within one word, whose fields follow one another in one word too.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    first: usize,
    length: usize,
    field: Field,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Keys {
    stretches: Vec<Stretch>,
    /// All zero between uses.
    fields: Vec<u64>,
    /// The words of `fields` that the residue's items lie in.
    span: Range<usize>,
    key: Vec<u64>,
}

impl Keys {
    pub(super) fn prepare(&mut self, residue: &Residue, key_words: usize) {
        self.fields.resize(key_words, 0);
        let words = residue.items.iter().map(|(_, field)| field.word as usize);
        self.span = words.clone().min().unwrap_or(0)..words.max().map_or(0, |last| last + 1);
        self.stretches.clear();
        for column in Bits::of(&residue.exact) {
            let field = residue.items[column].1;
            let goes_on = |last: &&mut Stretch| {
                let next = (last.field.word, usize::from(last.field.shift) + last.length);
                let follows = last.first + last.length == column && !column.is_multiple_of(64);
                follows && next == (field.word, field.shift.into())
            };
            match self.stretches.last_mut().filter(goes_on) {
                Some(last) => last.length += 1,
                None => self.stretches.push(Stretch { first: column, length: 1, field }),
            }
        }
    }

    /// The key of a node on a sheet of this width.
    #[inline(never)]
    pub(super) fn of(
        &mut self,
        (node, room): (&Node, &Room),
        (sheet, width): (&Sheet, usize),
        residue: &Residue,
    ) -> &[u64] {
        for &Stretch { first, length, field } in &self.stretches {
            let open = node.open[first / 64] >> (first % 64) & u64::MAX >> (64 - length);
            self.fields[field.word as usize] |= open << field.shift;
        }
        let live = &node.live[..width];
        let is_used = |column: usize| meet(sheet.column(column, width), live);
        let mut set = |column: usize, value| residue.items[column].1.write(&mut self.fields, value);
        for column in residue.multiples.iter().map(|multiple| usize::from(multiple.column)) {
            set(column, if is_used(column) { room[column] } else { 0 });
        }
        for column in residue.secondaries.iter().map(|&column| usize::from(column)) {
            set(column, if is_used(column) { FREE } else { 0 });
        }
        // An item whose live options all agree on a colour is as good as bound to it.
        for colour in &residue.colours {
            if !is_used(colour.column.into()) && is_used(colour.item.into()) {
                set(colour.item.into(), colour.number);
            }
        }

        let column = usize::from(node.column);
        let is_live = |&bit: &usize| live[bit / 64] >> (bit % 64) & 1 == 1;
        let next = node.half_way.then(|| Bits::of(sheet.column(column, width)).find(is_live));
        let option = |bit: usize| residue.rows[usize::from(sheet.rows[bit])].option;
        let at_hand = next.flatten().map(|bit| (residue.items[column].0, option(bit)));

        let words = &mut self.fields[self.span.clone()];
        let end = words.iter().rposition(|&word| word != 0).map_or(0, |last| last + 1);
        let start = words.iter().position(|&word| word != 0).unwrap_or(0);
        write_key(
            &mut self.key,
            (self.span.start + start, &words[start..end], Tail::Zeros),
            at_hand,
        );
        words.fill(0);
        &self.key
    }
}
