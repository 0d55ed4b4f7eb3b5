//! What a call says, in the model's expressions: as a condition, or solved for one of its variables.

use backtrail_cp::expressions::builder::Model;
use foldhash::HashMap;

use super::syntax::{Call, Control, Function, Meaning, Term, Value};
use crate::families::model::{Comparison, Expr, Rounding, Table};

/// Where in a call stands the variable that the others determine.
#[derive(Clone, Copy)]
pub(super) enum Unknown {
    /// It is the Boolean of a reified call.
    Truth,
    /// It is this argument.
    Argument(usize),
    /// It is this term of a sum, with a weight of 1 or -1.
    Summand(usize),
}

impl Unknown {
    /// `None` if the call cannot be solved for `variable`, whatever its annotation claims.
    pub(super) fn find(call: &Call, variable: usize) -> Option<Self> {
        let term = Term::Variable(variable);
        if let Some(control) = call.control {
            return (control == (Control::Reified, term)).then_some(Self::Truth);
        }
        let argument =
            |at: usize| (call.arguments[at].terms() == [term]).then_some(Self::Argument(at));
        match call.meaning {
            Meaning::Function(_) => argument(call.arguments.len() - 1),
            Meaning::Compare(Comparison::Equal) | Meaning::Negation => argument(1).or(argument(0)),
            Meaning::Linear(Comparison::Equal) => argument(2).or_else(|| {
                let at = call.arguments[1].terms().iter().position(|&other| other == term)?;
                let is_unit = matches!(call.arguments[0].terms()[at], Term::Constant(1 | -1));
                is_unit.then_some(Self::Summand(at))
            }),
            _ => None,
        }
    }
}

pub(super) struct Writer {
    pub(super) model: Model,
    /// What each variable of the file stands for, once that is settled.
    pub(super) variables: Vec<Option<Expr>>,
    /// By the address of their values and their width, so that calls share a named table.
    tables: HashMap<(*const Term, usize), Table>,
}

impl Writer {
    pub(super) fn new(variables: usize) -> Self {
        Self { model: Model::new(), variables: vec![None; variables], tables: HashMap::default() }
    }

    pub(super) fn term(&mut self, term: Term) -> Expr {
        match term {
            Term::Constant(value) => self.model.constant(value),
            Term::Variable(at) => {
                self.variables[at].expect("a variable is settled before its uses")
            }
        }
    }

    /// The terms of these values, end to end.
    pub(super) fn terms<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Vec<Expr> {
        values.into_iter().flat_map(Value::terms).map(|&term| self.term(term)).collect()
    }

    fn scalar(&mut self, value: &Value) -> Expr {
        self.term(value.terms()[0])
    }

    /// The condition that the call holds.
    pub(super) fn constraint(&mut self, call: &Call) -> Expr {
        let condition = self.condition(call);
        let Some((control, truth)) = call.control else { return condition };
        match (control, truth, self.term(truth)) {
            (_, Term::Constant(1), _) => condition,
            (Control::Reified, Term::Constant(_), _) => self.model.not(condition),
            (Control::Reified, _, truth) => self.model.compare(condition, Comparison::Equal, truth),
            (Control::HalfReified, _, truth) => self.model.implies(truth, condition),
        }
    }

    /// The one value of the unknown at which the call holds. It is undefined if there is none.
    pub(super) fn solved(&mut self, call: &Call, unknown: Unknown) -> Expr {
        let arguments = &call.arguments;
        match (unknown, call.meaning) {
            (Unknown::Truth, _) => self.condition(call),
            (Unknown::Summand(at), _) => {
                let (rest, right) = (self.sum(call, Some(at)), self.scalar(&arguments[2]));
                match arguments[0].terms()[at] {
                    Term::Constant(1) => self.model.difference(right, rest),
                    _ => self.model.difference(rest, right),
                }
            }
            (Unknown::Argument(at), Meaning::Function(function)) => {
                self.function(function, &arguments[..at])
            }
            (Unknown::Argument(_), Meaning::Linear(_)) => self.sum(call, None),
            (Unknown::Argument(at), meaning) => {
                let other = self.scalar(&arguments[1 - at]);
                if meaning == Meaning::Negation { self.model.not(other) } else { other }
            }
        }
    }

    /// The call without its control.
    fn condition(&mut self, call: &Call) -> Expr {
        let arguments = &call.arguments[..];
        let last = arguments.len() - 1;
        let (left, comparison) = match call.meaning {
            Meaning::Compare(comparison) => (self.scalar(&arguments[0]), comparison),
            Meaning::Negation => (self.scalar(&arguments[0]), Comparison::NotEqual),
            Meaning::Linear(comparison) => (self.sum(call, None), comparison),
            Meaning::Function(function) => {
                (self.function(function, &arguments[..last]), Comparison::Equal)
            }
            Meaning::And => return self.over(arguments, Model::all),
            Meaning::Or => return self.over(arguments, Model::any),
            Meaning::Xor => return self.over(arguments, Model::xor),
            Meaning::AllDifferent => return self.over(arguments, Model::all_different),
            Meaning::Global(global) => return global.condition(arguments, self),
            Meaning::Clause => return self.clause(arguments),
            Meaning::Table => return self.table(&arguments[0], arguments[1].terms()),
            Meaning::Member => {
                let Value::Set(set) = &arguments[1] else { unreachable!("the call was checked") };
                let item = self.scalar(&arguments[0]);
                return self.model.member(item, set.values.clone());
            }
        };
        let right = self.scalar(&arguments[last]);
        self.model.compare(left, comparison, right)
    }

    fn over(&mut self, values: &[Value], combine: fn(&mut Model, &[Expr]) -> Expr) -> Expr {
        let items = self.terms(values);
        combine(&mut self.model, &items)
    }

    fn clause(&mut self, arguments: &[Value]) -> Expr {
        let mut literals = self.terms(arguments);
        for literal in &mut literals[arguments[0].terms().len()..] {
            *literal = self.model.not(*literal);
        }
        self.model.any(&literals)
    }

    fn table(&mut self, items: &Value, values: &[Term]) -> Expr {
        let items = self.terms([items]);
        if items.is_empty() {
            return self.model.constant(1);
        }
        let table = self.tables.entry((values.as_ptr(), items.len())).or_insert_with(|| {
            let values: Vec<_> = values.iter().filter_map(|term| term.constant()).collect();
            Table::new(values.chunks(items.len()))
        });
        self.model.table(&items, table)
    }

    /// The left side of a linear call, perhaps without one of its terms.
    fn sum(&mut self, call: &Call, without: Option<usize>) -> Expr {
        let weights = call.arguments[0].terms().iter().filter_map(|weight| weight.constant());
        let terms = weights.zip(call.arguments[1].terms()).enumerate();
        let terms = terms.filter(|&(at, _)| Some(at) != without);
        let terms: Vec<_> = terms.map(|(_, (weight, &term))| (weight, self.term(term))).collect();
        self.model.linear(&terms, 0)
    }

    fn function(&mut self, function: Function, inputs: &[Value]) -> Expr {
        let (of, model) = (self.terms(inputs), &mut self.model);
        match function {
            Function::Abs => model.abs(of[0]),
            Function::Plus => model.sum(&of),
            Function::Minus => model.difference(of[0], of[1]),
            Function::Times => model.product(of[0], of[1]),
            Function::Div => model.quotient(of[0], of[1], Rounding::TowardZero),
            Function::Mod => model.remainder(of[0], of[1], Rounding::TowardZero),
            Function::Pow => power(model, of[0], of[1]),
            Function::Min => model.min(&of),
            Function::Max => model.max(&of),
            Function::Element => element(model, of),
        }
    }
}

/// For a negative exponent FlatZinc has `1 div base ^ -exponent`, which is `(1 div base) ^ -exponent`.
fn power(model: &mut Model, base: Expr, exponent: Expr) -> Expr {
    let whole = model.power_in_64_bits(base, exponent);
    if model.bounds(exponent).is_some_and(|(least, _)| least >= 0) {
        return whole;
    }
    let (zero, one) = (model.constant(0), model.constant(1));
    let (inverse, times) = (model.quotient(one, base, Rounding::TowardZero), model.abs(exponent));
    let fraction = model.power(inverse, times);
    let is_negative = model.compare(exponent, Comparison::Less, zero);
    model.element(is_negative, &[whole, fraction])
}

/// The first of `terms` picks one of the others, counted from 1.
fn element(model: &mut Model, mut terms: Vec<Expr>) -> Expr {
    let index = terms[0];
    if terms.len() > 1 && model.bounds(index).is_some_and(|(least, _)| least >= 1) {
        // An item that is never picked is cheaper than a second variable for the index less 1.
        terms[0] = terms[1];
        return model.element(index, &terms);
    }
    let from_zero = model.linear(&[(1, index)], -1);
    model.element(from_zero, &terms[1..])
}
