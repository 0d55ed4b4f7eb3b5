//! Which call of `require` each mask of a network comes from. Only a trace needs to know.

use backtrail_solver::word::positions;
use foldhash::HashMap;
use smallvec::SmallVec;

use super::network::NO_ORIGIN;
use super::store::Var;

#[derive(Debug, Default)]
pub struct Sources {
    /// What is left of a small variable by a constraint on it alone, and that constraint; in order.
    pub(crate) unary: Vec<(Var, u64, u32)>,
    /// For two linked variables, the lower first: each constraint on them, and its relation's number.
    pub pairs: HashMap<(Var, Var), Constraints>,
    /// For each bit of the lower variable, the bits of the higher.
    pub(crate) relations: Vec<Box<[u64]>>,
    /// The first constraint that was seen to be impossible as it was compiled.
    pub(crate) impossible: Option<u32>,
}

type Constraints = SmallVec<[(u32, usize); 2]>;

impl Sources {
    /// The constraint by which the bit `position` of `to` goes with none of the bits `word` of `from`.
    /// If only all of them together see that, it is the first.
    pub fn of_link(&self, (from, word): (Var, u64), (to, position): (Var, u32)) -> u32 {
        let Some(all) = self.pairs.get(&(from.min(to), from.max(to))) else { return NO_ORIGIN };
        let rules_out = |&&(_, relation): &&(u32, usize)| {
            let rows = &self.relations[relation];
            match from < to {
                true => positions(word).all(|row| rows[row] >> position & 1 == 0),
                false => rows[position as usize] & word == 0,
            }
        };
        all.iter().find(rules_out).unwrap_or(&all[0]).0
    }
}
