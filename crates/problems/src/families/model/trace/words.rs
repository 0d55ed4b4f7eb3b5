//! Variables, domains and constraints as a presentation names them.

use backtrail_cp::propagation::facts::Domain;
use backtrail_cp::propagation::network::{NO_ORIGIN, Network};
use backtrail_cp::propagation::store::Var;
use backtrail_view::{Layout, Mark, Tone};

use crate::families::model::Wording;

/// A longer list is cut short.
const LONGEST_LIST: usize = 12;

pub(super) struct Words<'a> {
    pub(super) presentation: &'a dyn Wording,
    /// For each variable, the outputs that it is.
    outputs: Vec<Vec<usize>>,
    objective: Option<Var>,
    /// Whether a place has room for a range of values.
    has_room: bool,
}

impl<'a> Words<'a> {
    pub(super) fn new(network: &Network, presentation: &'a dyn Wording) -> Self {
        let mut outputs = vec![Vec::new(); network.origins.len()];
        for (output, &var) in network.outputs.iter().enumerate() {
            outputs[var as usize].push(output);
        }
        let scene = presentation.empty_scene(network.outputs.len());
        let has_room = matches!(scene.layout(), Layout::Table { .. });
        Self { presentation, outputs, objective: network.objective.map(|it| it.0), has_room }
    }

    pub(super) fn output(&self, var: Var) -> Option<usize> {
        self.outputs[var as usize].first().copied()
    }

    /// `None` for a variable that is hidden, or stands for an expression.
    pub(super) fn subject(&self, var: Var) -> Option<String> {
        let objective = || (self.objective == Some(var)).then(|| "the objective".into());
        self.output(var).map(|output| self.presentation.subject(output)).or_else(objective)
    }

    pub(super) fn name(&self, var: Var) -> String {
        self.output(var).map_or_else(|| "some variable".into(), |it| self.presentation.name(it))
    }

    pub(super) fn places(&self, var: Var) -> impl Iterator<Item = usize> {
        self.outputs[var as usize].iter().map(|&output| self.presentation.place(output))
    }

    pub(super) fn marks(&self, var: Var, value: i128) -> impl Iterator<Item = (usize, Mark)> {
        self.outputs[var as usize].iter().map(move |&output| {
            (self.presentation.place(output), self.presentation.mark(output, value as i64))
        })
    }

    /// The marks of a value, or of a range where there is room.
    pub(super) fn domain_marks(&self, var: Var, domain: Domain) -> Vec<(usize, Mark)> {
        if domain.is_fixed() {
            return self.marks(var, domain.low).collect();
        }
        let text =
            if self.has_room { self.range(var, domain.low, domain.high) } else { String::new() };
        self.places(var).map(|place| (place, Mark::new(&text, Tone::Faint))).collect()
    }

    pub(super) fn value(&self, var: Var, value: i128) -> String {
        self.output(var)
            .map_or_else(|| value.to_string(), |it| self.presentation.text(it, value as i64))
    }

    pub(super) fn range(&self, var: Var, low: i128, high: i128) -> String {
        format!("{}..{}", self.value(var, low), self.value(var, high))
    }

    /// A move, or what is forced: `E = 5`, or `E in 4..7`.
    pub(super) fn setting(&self, var: Var, (low, high): (i128, i128)) -> String {
        match low == high {
            true => format!("{} = {}", self.name(var), self.value(var, low)),
            false => format!("{} in {}", self.name(var), self.range(var, low, high)),
        }
    }

    /// A fact as a decision is written: `E=5`, `E in 4..7`, or `E in {4 6 7}`.
    pub(super) fn fact(&self, var: Var, domain: Domain) -> Option<String> {
        let Domain { low, high, size, .. } = domain;
        let subject = self.subject(var)?;
        Some(if domain.is_fixed() {
            format!("{subject}={}", self.value(var, low))
        } else if domain.is_narrow() && size <= high.abs_diff(low) && size <= LONGEST_LIST as u128 {
            let values: Vec<_> = domain.values().map(|value| self.value(var, value)).collect();
            format!("{subject} in {{{}}}", values.join(" "))
        } else {
            format!("{subject} in {}", self.range(var, low, high))
        })
    }

    pub(super) fn rule(&self, origin: u32) -> String {
        match origin {
            NO_ORIGIN => "the model".into(),
            origin => self.presentation.rule(origin as usize),
        }
    }

    pub(super) fn unit(&self, origin: u32) -> String {
        if origin == NO_ORIGIN {
            self.rule(origin)
        } else {
            self.presentation.unit(origin as usize)
        }
    }

    pub(super) fn breach(&self, origin: u32) -> String {
        match origin {
            NO_ORIGIN => "it leaves some variable no value".into(),
            origin => self.presentation.breach(origin as usize),
        }
    }
}

/// The first few, and how many more there are.
pub(super) fn shortened(mut items: Vec<String>) -> Vec<String> {
    if items.len() > LONGEST_LIST + 1 {
        let more = items.split_off(LONGEST_LIST).len();
        items.push(format!("{more} more"));
    }
    items
}

/// `a, b and c`.
pub(super) fn listed(items: Vec<String>) -> String {
    match &shortened(items)[..] {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        all => all.concat(),
    }
}
