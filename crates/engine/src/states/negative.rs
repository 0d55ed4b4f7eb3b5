//! The look beyond a lazy optimum, for a negative cost that would undo it.
//!
//! An endless space cannot be cleared of them, so the look is as long as they are likely. They are common as rewards
//! in a dynamic program, which has a bottom and no way back, and make little sense where a move can be undone.

use std::collections::VecDeque;
use std::ops::ControlFlow::{self, Break, Continue};

use num_traits::Zero;

use super::Space;
use super::cheapest::Reached;
use super::expansion::{Expander, Spread};
use crate::Reason;

/// The states to expand, or one for so many that are known if that is more.
const REVERSIBLE: (usize, usize) = (1 << 10, 16);
const BOTTOMLESS: (usize, usize) = (1 << 13, 16);
const FINITE: (usize, usize) = (1 << 17, 2);
/// A dive ends at a state that has grown by so many bytes.
const SWOLLEN: usize = 1 << 16;

/// Goes deep and wide by turns, from the states in `wide`.
pub(super) fn finds_negative<P: Space>(
    setting: (&P, &dyn Spread<P>),
    Reached { table, parents, .. }: &mut Reached<P>,
    expander: &mut Expander<P>,
    mut wide: VecDeque<u32>,
) -> Result<bool, Reason> {
    let (known, mut deep) = (table.len(), Vec::new());
    let (mut is_reversible, mut has_bottom) = (false, false);
    for turn in 0usize.. {
        let (least, share) = if is_reversible {
            REVERSIBLE
        } else if has_bottom {
            FINITE
        } else {
            BOTTOMLESS
        };
        let is_deep = turn % 2 == 0 || wide.is_empty();
        let next = if is_deep { deep.pop().or_else(|| wide.pop_back()) } else { wide.pop_front() };
        let Some(next) = next.filter(|_| turn < least.max(known / share) && !table.is_full(0))
        else {
            break;
        };
        if turn < 256 && turn % 4 == 0 && table.growth(setting.0, next) > SWOLLEN {
            break;
        }
        let mut leads_on = false;
        let flow: ControlFlow<()> = expander.expand(setting, table, &[next], |table, m| {
            parents.extend(m.is_new.then_some(next));
            is_reversible |= parents[next as usize] == m.to;
            leads_on |= !table.goals[m.to as usize];
            match m.is_new && !table.goals[m.to as usize] {
                true if is_deep => deep.push(m.to),
                true => wide.push_back(m.to),
                false => {}
            }
            Ok(if m.cost < P::Cost::zero() { Break(()) } else { Continue(()) })
        })?;
        if flow.is_break() {
            return Ok(true);
        }
        has_bottom |= !leads_on;
    }
    Ok(false)
}
