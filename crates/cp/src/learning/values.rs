//! Literals for "this variable has this value": a Boolean for each value, kept in step with the bounds.

use super::literal::{FALSE, Literal, Side, TRUE, View};
use super::trail::{Implied, NONE, Reason, Trail};

/// The Booleans of one variable, which are consecutive.
#[derive(Clone, Copy, Debug)]
struct Encoding {
    variable: u32,
    first: u32,
    low: i64,
    high: i64,
    /// The cell that counts the values left.
    size: u32,
}

impl Encoding {
    /// For a value of one side of the variable.
    #[inline(always)]
    fn literal(&self, side: Side, value: i64) -> Literal {
        let value = if side.is_negative() { -value } else { value };
        if value < self.low || value > self.high {
            return FALSE;
        }
        Side::of(self.first as usize + (value - self.low) as usize).at_least(1)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Encodings {
    all: Vec<Encoding>,
    /// For each variable, the encoding that it has or belongs to.
    of: Vec<u32>,
}

impl Encodings {
    pub(super) fn add_variable(&mut self) {
        self.of.push(NONE);
    }

    #[inline(always)]
    fn own(&self, side: Side) -> Option<&Encoding> {
        let encoding = self.all.get(self.of[side.variable()] as usize)?;
        (encoding.variable as usize == side.variable()).then_some(encoding)
    }

    pub(super) fn has(&self, side: Side) -> bool {
        self.own(side).is_some()
    }

    /// The variable and the value that a Boolean stands for.
    #[inline(always)]
    pub(super) fn meaning(&self, boolean: Side) -> Option<(Side, i64)> {
        let encoding = self.all.get(self.of[boolean.variable()] as usize)?;
        let place = boolean.variable().checked_sub(encoding.first as usize)?;
        Some((Side::of(encoding.variable as usize), encoding.low + place as i64))
    }
}

impl Trail {
    /// Gives a variable a Boolean for each value that it has left, of which there are over two.
    pub(super) fn encode(&mut self, variable: usize) {
        let (low, high) = self.range(Side::of(variable));
        let (first, number) = (self.variables(), self.encodings.all.len() as u32);
        (low..=high).for_each(|_| _ = self.add_variable(0, 1));
        let size = self.add_cell(high - low + 1);
        self.encodings.of[variable] = number;
        self.encodings.of[first..].fill(number);
        let (variable, first) = (variable as u32, first as u32);
        self.encodings.all.push(Encoding { variable, first, low, high, size });
    }

    /// The literal that a view has this value, if it is encoded.
    #[inline(always)]
    pub(super) fn equals(&self, view: View, value: i64) -> Option<Literal> {
        Some(self.encodings.own(view.side)?.literal(view.side, value - view.offset))
    }

    pub(crate) fn contains(&self, view: View, value: i64) -> bool {
        let (low, high) = self.range(view);
        (low..=high).contains(&value) && self.equals(view, value).is_none_or(|it| !self.fails(it))
    }

    /// How many values a view has left, at a fixed point.
    #[inline]
    pub(super) fn size(&self, view: View) -> i64 {
        match self.encodings.own(view.side) {
            Some(encoding) => self.cell(encoding.size),
            None => self.upper(view) - self.lower(view) + 1,
        }
    }

    /// Literals that hold and say that a fixed view has its value.
    #[inline]
    pub(crate) fn fixing(&self, view: View) -> [Literal; 2] {
        match self.equals(view, self.lower(view)) {
            Some(equal) if self.holds(equal) => [equal, TRUE],
            _ => [self.strongest(view.side), self.strongest(-view.side)],
        }
    }

    /// Takes a value from a view, if it is encoded or that is a bound.
    pub(crate) fn remove(&mut self, view: View, value: i64, premises: &[Literal]) -> Implied {
        let premises = premises.iter().copied();
        if let Some(equal) = self.equals(view, value) {
            self.imply(!equal, premises)
        } else if self.lower(view) == value {
            self.imply(view.at_least(value + 1), premises.chain([view.at_least(value)]))
        } else if self.upper(view) == value {
            self.imply(view.at_most(value - 1), premises.chain([view.at_most(value)]))
        } else {
            Ok(())
        }
    }

    /// Passes a change on between a variable's bounds and its Booleans.
    #[inline(always)]
    pub(super) fn channel(&mut self, old: Literal, new: Literal) -> Implied {
        let side = new.side();
        let Some(&encoding) = self.encodings.all.get(self.encodings.of[side.variable()] as usize)
        else {
            return Ok(());
        };
        let variable = Side::of(encoding.variable as usize);
        if side.variable() == variable.variable() {
            return self.follow_bound(&encoding, old, new);
        }
        let value = encoding.low + (side.variable() - encoding.first as usize) as i64;
        if !side.is_negative() {
            self.set(variable.at_least(value), Reason::Literal(new))?;
            return self.set((-variable).at_least(-value), Reason::Literal(new));
        }
        self.subtract(encoding.size, 1);
        if self.lower(variable) == value {
            self.skip_gap(&encoding, variable)
        } else if self.upper(variable) == value {
            self.skip_gap(&encoding, -variable)
        } else {
            Ok(())
        }
    }

    fn follow_bound(&mut self, encoding: &Encoding, old: Literal, new: Literal) -> Implied {
        let side = new.side();
        let least = if side.is_negative() { -encoding.high } else { encoding.low };
        for value in old.bound().max(least)..new.bound() {
            self.work += 1;
            self.set(!encoding.literal(side, value), Reason::Literal(side.at_least(value + 1)))?;
        }
        if self.strongest(side) != new {
            return Ok(());
        }
        self.skip_gap(encoding, side)?;
        if self.is_fixed(side) {
            let bounds = [self.strongest(side), self.strongest(-side)];
            self.imply(encoding.literal(side, self.lower(side)), bounds)?;
        }
        Ok(())
    }

    /// Raises a side's lower bound past the values that are gone.
    fn skip_gap(&mut self, encoding: &Encoding, side: Side) -> Implied {
        let (low, high) = self.range(side);
        let is_left = |&value: &i64| !self.fails(encoding.literal(side, value));
        let next = (low..=high).find(is_left).unwrap_or(high + 1);
        let gone = (low..next).map(|value| !encoding.literal(side, value));
        self.imply(side.at_least(next), gone.chain([side.at_least(low)]))
    }
}
