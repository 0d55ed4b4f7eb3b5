//! The values that each open output has left, step by step.
//!
//! At each step they are the domains that the next reason cites, less what clashes with a value in sight.

use backtrail_cp::propagation::facts::{Cause, Fact};
use backtrail_cp::propagation::network::Network;
use backtrail_cp::propagation::pencil::Pencil;
use backtrail_cp::propagation::store::Var;
use backtrail_view::Prospect;

use super::reasons::{Reasons, Story};
use super::words::Words;

/// A model with more variables, the hidden ones included, shows no candidates.
const MOST_VARIABLES: usize = 2048;

pub(super) fn has_candidates(network: &Network) -> bool {
    !network.is_refuted && network.root.variables() <= MOST_VARIABLES
}

/// The first and the last of a variable's values, if there is room to name them all.
fn named_values(network: &Network, var: Var) -> Option<(i128, i128)> {
    Some(network.root.bounds(var))
        .filter(|&(low, high)| high.abs_diff(low) < Prospect::MOST_VALUES as u128)
}

impl Words<'_> {
    /// The values of each output, and those that it has left.
    pub(super) fn first_candidates(&self, network: &Network, pencil: &Pencil) -> Vec<Prospect> {
        let mut all = Vec::new();
        for (output, &var) in network.outputs.iter().enumerate() {
            if let Some((low, high)) = named_values(network, var) {
                let names = (low..=high).map(|value| self.value(var, value)).collect();
                all.push(Prospect::Values { place: self.presentation.place(output), names });
            }
        }
        all.extend(self.candidates(network, pencil, &network.outputs));
        all
    }

    pub(super) fn candidates(
        &self,
        network: &Network,
        pencil: &Pencil,
        vars: &[Var],
    ) -> Vec<Prospect> {
        let of = |var: Var, place| match (named_values(network, var), pencil.domain(var)) {
            (Some((first, _)), domain) => {
                Prospect::Candidates { place, left: domain.map_or(0, |it| it.word(first) as u32) }
            }
            (None, Some(it)) => Prospect::Range { place, text: self.range(var, it.low, it.high) },
            (None, None) => Prospect::Range { place, text: "none".into() },
        };
        vars.iter().flat_map(|&var| self.places(var).map(move |place| of(var, place))).collect()
    }
}

impl Reasons<'_> {
    /// What the last move or the root leaves, and then what each step of its story does.
    pub(super) fn prospects(self, story: &Story, is_root: bool) -> Vec<Vec<Prospect>> {
        let (network, first) = (self.deducer.network, self.deducer.first_fact());
        let mut pencil = Pencil::new(network, |var| self.domain((var, first)));
        let (mut facts, mut all) = (story.facts.iter().copied().peekable(), Vec::new());
        // The values in sight that have yet to strike out their clashes.
        let mut written = Vec::new();
        if is_root {
            let fixed = network.outputs.iter().filter(|&&var| network.root.is_fixed(var));
            written.extend(fixed.map(|&var| (var, network.root.min(var))));
        }
        let choices = (first..self.now()).take_while(|&at| self.fact(at).cause == Cause::Choice);
        choices.for_each(|at| self.pencil_in(at, &mut pencil, &mut written));

        let mut mark = 0;
        for next in story.steps.iter().copied().map(Some).chain([None]) {
            while let Some(at) = facts.next_if(|&at| next.is_none_or(|next| at < next)) {
                pencil.narrow(self.fact(at).var, self.fact(at).domain);
            }
            // A constraint that narrows several variables at once has not seen these clashes yet.
            if !next.is_some_and(|next| self.cites_domains(next) && self.fact(next).time < next) {
                written.drain(..).for_each(|(var, value)| pencil.write(var, value));
            }
            all.push(match is_root && all.is_empty() {
                true => self.words.first_candidates(network, &pencil),
                false => self.words.candidates(network, &pencil, &pencil.changed_since(mark)),
            });
            mark = pencil.mark();
            next.into_iter().for_each(|at| self.pencil_in(at, &mut pencil, &mut written));
        }
        all
    }

    fn pencil_in(self, at: usize, pencil: &mut Pencil, written: &mut Vec<(Var, i128)>) {
        let Fact { var, domain, .. } = self.fact(at);
        pencil.narrow(var, domain);
        written.extend(domain.is_fixed().then_some((var, domain.low)));
    }
}
