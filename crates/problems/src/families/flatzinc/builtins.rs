//! The predicates that are understood, and the arguments that each takes.
//!
//! Each also comes with the suffix `_reif` or `_imp` and a Boolean as its last argument.

use backtrail_formats::read::quoted;

use super::globals::Global;
use super::syntax::{Call, Control, Function, Meaning, Sort, Value};
use crate::families::model::Comparison;

#[derive(Clone, Copy)]
enum Parameter {
    One(Sort),
    Many(Sort),
    Constants(Sort),
    Number,
    Set,
}

const INT: Parameter = Parameter::One(Sort::Integer);
const BOOL: Parameter = Parameter::One(Sort::Boolean);
const INTS: Parameter = Parameter::Many(Sort::Integer);
const BOOLS: Parameter = Parameter::Many(Sort::Boolean);
const NUMBERS: Parameter = Parameter::Constants(Sort::Integer);
const TRUTHS: Parameter = Parameter::Constants(Sort::Boolean);

impl Parameter {
    fn accepts(self, value: &Value) -> bool {
        match (self, value) {
            (Self::One(wanted), Value::Scalar(sort, _)) => wanted == *sort,
            (Self::Many(sort), Value::Array(array)) => array.holds(sort),
            (Self::Constants(sort), Value::Array(array)) => array.holds(sort) && array.is_constant,
            (Self::Number, Value::Scalar(Sort::Integer, term)) => term.constant().is_some(),
            (Self::Set, Value::Set(_)) => true,
            _ => false,
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::One(Sort::Integer) => "an integer",
            Self::One(Sort::Boolean) => "a Boolean",
            Self::Many(Sort::Integer) => "an array of integers",
            Self::Many(Sort::Boolean) => "an array of Booleans",
            Self::Constants(Sort::Integer) => "an array of constant integers",
            Self::Constants(Sort::Boolean) => "an array of constant Booleans",
            Self::Number => "a constant integer",
            Self::Set => "a constant set of integers",
        }
    }
}

type Signature = (Meaning, &'static [Parameter]);

fn comparing(name: &str) -> Option<Signature> {
    let (kind, relation) = name.rsplit_once('_')?;
    let comparison = match relation {
        "eq" => Comparison::Equal,
        "ne" => Comparison::NotEqual,
        "lt" => Comparison::Less,
        "le" => Comparison::AtMost,
        "gt" => Comparison::Greater,
        "ge" => Comparison::AtLeast,
        _ => return None,
    };
    Some(match kind {
        "int" => (Meaning::Compare(comparison), &[INT, INT]),
        "bool" => (Meaning::Compare(comparison), &[BOOL, BOOL]),
        "int_lin" => (Meaning::Linear(comparison), &[NUMBERS, INTS, INT]),
        "bool_lin" => (Meaning::Linear(comparison), &[NUMBERS, BOOLS, INT]),
        _ => return None,
    })
}

fn global(name: &str) -> Option<Signature> {
    use Parameter::{Number, Set};
    let (less, at_most) = (Global::Lex(Comparison::Less), Global::Lex(Comparison::AtMost));
    let (global, parameters): (_, &[_]) = match name.strip_prefix("backtrail_")? {
        "all_different_except_0" => (Global::DistinctExceptZero, &[INTS]),
        "cardinality" => (Global::Cardinality, &[INTS, NUMBERS, INTS]),
        "inverse" => (Global::Inverse, &[INTS, Number, INTS, Number]),
        "circuit" => (Global::Circuit, &[INTS, Number]),
        "subcircuit" => (Global::Subcircuit, &[INTS, Number]),
        "connected" => (Global::Connected, &[NUMBERS, NUMBERS, BOOLS, BOOLS]),
        "tree" => (Global::Tree, &[NUMBERS, NUMBERS, BOOLS, BOOLS]),
        "path" => (Global::Path, &[NUMBERS, NUMBERS, BOOLS, BOOLS, Number, Number]),
        "regular" => (Global::Regular, &[INTS, Set, NUMBERS, Number, Set]),
        "regular_nfa" => (Global::RegularNfa, &[INTS, NUMBERS, Number, Set]),
        "cumulative" => (Global::Cumulative, &[INTS, INTS, INTS, INT]),
        "disjunctive" => (Global::Disjunctive { is_strict: false }, &[INTS, INTS]),
        "disjunctive_strict" => (Global::Disjunctive { is_strict: true }, &[INTS, INTS]),
        "lex_less_int" => (less, &[INTS, INTS]),
        "lex_lesseq_int" => (at_most, &[INTS, INTS]),
        "lex_less_bool" => (less, &[BOOLS, BOOLS]),
        "lex_lesseq_bool" => (at_most, &[BOOLS, BOOLS]),
        "value_precede_chain" => (Global::Precedence, &[NUMBERS, INTS]),
        _ => return None,
    };
    Some((Meaning::Global(global), parameters))
}

fn signature(name: &str) -> Option<Signature> {
    let function = Meaning::Function;
    Some(match name {
        "bool2int" => (Meaning::Compare(Comparison::Equal), &[BOOL, INT]),
        "bool_not" => (Meaning::Negation, &[BOOL, BOOL]),
        "bool_and" => (Meaning::And, &[BOOL, BOOL]),
        "bool_or" => (Meaning::Or, &[BOOL, BOOL]),
        "bool_xor" => (Meaning::Xor, &[BOOL, BOOL]),
        "array_bool_and" => (Meaning::And, &[BOOLS]),
        "array_bool_or" => (Meaning::Or, &[BOOLS]),
        "array_bool_xor" => (Meaning::Xor, &[BOOLS]),
        "bool_clause" => (Meaning::Clause, &[BOOLS, BOOLS]),
        "set_in" => (Meaning::Member, &[INT, Parameter::Set]),
        "int_abs" => (function(Function::Abs), &[INT, INT]),
        "int_plus" => (function(Function::Plus), &[INT, INT, INT]),
        "int_minus" => (function(Function::Minus), &[INT, INT, INT]),
        "int_times" => (function(Function::Times), &[INT, INT, INT]),
        "int_div" => (function(Function::Div), &[INT, INT, INT]),
        "int_mod" => (function(Function::Mod), &[INT, INT, INT]),
        "int_pow" | "int_pow_fixed" => (function(Function::Pow), &[INT, INT, INT]),
        "int_min" => (function(Function::Min), &[INT, INT, INT]),
        "int_max" => (function(Function::Max), &[INT, INT, INT]),
        "array_int_minimum" => (function(Function::Min), &[INT, INTS]),
        "array_int_maximum" => (function(Function::Max), &[INT, INTS]),
        "array_int_element" | "array_var_int_element" | "array_var_int_element_nonshifted" => {
            (function(Function::Element), &[INT, INTS, INT])
        }
        "array_bool_element" | "array_var_bool_element" | "array_var_bool_element_nonshifted" => {
            (function(Function::Element), &[INT, BOOLS, BOOL])
        }
        "fzn_all_different_int" | "all_different_int" => (Meaning::AllDifferent, &[INTS]),
        "backtrail_table_int" | "fzn_table_int" => (Meaning::Table, &[INTS, NUMBERS]),
        "backtrail_table_bool" | "fzn_table_bool" => (Meaning::Table, &[BOOLS, TRUTHS]),
        _ => return comparing(name).or_else(|| global(name)),
    })
}

/// A predicate that is understood.
pub(super) struct Builtin<'a> {
    name: &'a str,
    signature: Signature,
    control: Option<Control>,
}

impl<'a> Builtin<'a> {
    pub(super) fn named(name: &'a str) -> Result<Self, String> {
        let (stem, control) = match name.rsplit_once('_') {
            Some((stem, "reif")) => (stem, Some(Control::Reified)),
            Some((stem, "imp")) => (stem, Some(Control::HalfReified)),
            _ => (name, None),
        };
        let signature = signature(stem).ok_or_else(|| match name.contains("float") {
            true => format!("{} is a predicate on floats, which are not supported", quoted(name)),
            false => format!(
                "unknown predicate {}; compile the model with Backtrail's solver library",
                quoted(name)
            ),
        })?;
        Ok(Self { name, signature, control })
    }

    /// Checks the arguments.
    pub(super) fn call(self, line: usize, mut arguments: Vec<Value>) -> Result<Call<'a>, String> {
        let Self { name, signature: (meaning, parameters), control } = self;
        let given = arguments.len();
        // A connective is reified without a suffix, as in `bool_and(a, b, r)`.
        let is_connective = matches!(meaning, Meaning::And | Meaning::Or | Meaning::Xor);
        let has_result = is_connective && given > parameters.len();
        let control = control.or(has_result.then_some(Control::Reified));

        let wanted = parameters.len() + usize::from(control.is_some());
        if given != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(format!("{name} takes {wanted} argument{plural}, not {given}"));
        }
        for ((number, parameter), value) in
            (1..).zip(parameters.iter().chain([&BOOL])).zip(&arguments)
        {
            if !parameter.accepts(value) {
                let wanted = parameter.description();
                return Err(format!("argument {number} of {name} must be {wanted}"));
            }
        }
        let control = control.and_then(|control| Some((control, arguments.pop()?.terms()[0])));

        let length = |at: usize| arguments[at].terms().len();
        match meaning {
            Meaning::Linear(_) if length(0) != length(1) => {
                let (weights, terms) = (length(0), length(1));
                return Err(format!(
                    "the arrays of {name} differ in length: {weights} and {terms}"
                ));
            }
            Meaning::Table if !length(1).is_multiple_of(length(0)) => {
                let (columns, values) = (length(0), length(1));
                return Err(format!("{name} has {values} values, which are not rows of {columns}"));
            }
            Meaning::Global(global) => global.check(name, &arguments)?,
            // These alone have their result first.
            Meaning::Function(Function::Min | Function::Max) if arguments.len() == 2 => {
                arguments.reverse();
            }
            _ => {}
        }
        Ok(Call { name, line, meaning, arguments: arguments.into(), control, defines: None })
    }
}
