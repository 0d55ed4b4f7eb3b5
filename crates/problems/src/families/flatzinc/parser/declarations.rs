//! Declarations of parameters and variables. One with a value makes no variable: it is another name.

use backtrail::InputError;
use backtrail_formats::read::quoted;

use super::Parser;
use crate::families::flatzinc::syntax::{
    Array, Call, Indexes, Meaning, Output, Set, Sort, Term, Value, Variable,
};

/// The JSON form of an array nests this deep at most.
const MOST_DIMENSIONS: usize = 32;

enum Element {
    /// With its domain, if it has one.
    Scalar(Sort, Option<Set>),
    Set,
    Float,
}

struct Declaration<'a> {
    name: &'a str,
    line: usize,
    /// Of an array.
    length: Option<usize>,
    is_variable: bool,
    element: Element,
}

impl Declaration<'_> {
    fn error(&self, fault: &str) -> InputError {
        InputError::at(self.line, format!("{} {fault}", quoted(self.name)))
    }

    fn accepts(&self, value: &Value) -> bool {
        match (&self.element, self.length, value) {
            (Element::Scalar(wanted, _), None, Value::Scalar(sort, term)) => {
                wanted == sort && (self.is_variable || term.constant().is_some())
            }
            (Element::Scalar(sort, _), Some(length), Value::Array(array)) => {
                array.holds(*sort)
                    && array.terms.len() == length
                    && (self.is_variable || array.is_constant)
            }
            (Element::Scalar(..), ..) => false,
            (Element::Set, None, _) => matches!(value, Value::Set(_) | Value::Unusable),
            (Element::Set | Element::Float, ..) => true,
        }
    }
}

impl<'a> Parser<'a> {
    pub(super) fn declaration(&mut self) -> Result<(), InputError> {
        let declaration = self.heading()?;
        let marked = self.output_annotations(&declaration)?;
        let is_assigned = self.tokens.take("=")?;
        let mut value = if is_assigned { self.value()? } else { self.variables(&declaration)? };
        if !declaration.accepts(&value) {
            return Err(declaration.error("has a value that does not fit its type"));
        }

        let Declaration { name, length, .. } = declaration;
        match &declaration.element {
            Element::Scalar(sort, domain) => {
                self.count_entries(if declaration.is_variable { value.size() } else { 0 })?;
                if let Some(domain) = domain
                    .as_ref()
                    .filter(|set| (is_assigned || !set.is_finite()) && *sort == Sort::Integer)
                {
                    for &term in value.terms() {
                        self.confine(term, domain, declaration.line)?;
                    }
                }
                let output = |indexes| Output { name, sort: *sort, indexes, value: value.clone() };
                // An array with a value only gathers variables that have names of their own.
                let stands_alone = declaration.is_variable && !(is_assigned && length.is_some());
                if let Some(indexes) = marked {
                    self.file.outputs.push(output(indexes));
                } else if stands_alone && self.file.outputs.is_empty() {
                    self.declared.push(output(whole(length)));
                }
            }
            Element::Set if length.is_none() => {}
            Element::Set | Element::Float => value = Value::Unusable,
        }
        match self.names.insert(name, value) {
            Some(_) => Err(declaration.error("is declared twice")),
            None => Ok(()),
        }
    }

    /// The type and the name.
    fn heading(&mut self) -> Result<Declaration<'a>, InputError> {
        let line = self.tokens.line;
        let mut length = None;
        if self.tokens.take("array")? {
            self.tokens.expect("[")?;
            if !self.tokens.take("1")? {
                return Err(self.tokens.unexpected("indexes that start at 1"));
            }
            self.tokens.expect("..")?;
            length = Some(usize::try_from(self.tokens.integer()?.max(0)).unwrap_or(usize::MAX));
            self.tokens.expect("]")?;
            self.tokens.expect("of")?;
        }
        let is_variable = self.tokens.take("var")?;
        let is_set = self.tokens.take("set")?;
        if is_set {
            self.tokens.expect("of")?;
        }
        let element = self.element()?;
        let element = match if is_set { Element::Set } else { element } {
            // An empty array has no variable of a type that is not supported.
            Element::Set | Element::Float if is_variable && length == Some(0) => {
                Element::Scalar(Sort::Integer, None)
            }
            element => element,
        };
        self.tokens.expect(":")?;
        let declaration =
            Declaration { name: self.tokens.word()?, line, length, is_variable, element };
        match declaration.element {
            _ if matches!(declaration.name, "true" | "false") => {
                Err(declaration.error("cannot be a name"))
            }
            Element::Float if is_variable => {
                Err(declaration
                    .error("is a float variable; only integers and Booleans are supported"))
            }
            Element::Set if is_variable => Err(declaration.error(
                "is a set variable; compile the model with Backtrail's solver library, which turns \
                 sets into Booleans",
            )),
            _ => Ok(declaration),
        }
    }

    fn element(&mut self) -> Result<Element, InputError> {
        let element = match self.tokens.text {
            "int" => Element::Scalar(Sort::Integer, None),
            "bool" => Element::Scalar(Sort::Boolean, Some(self.truths.clone())),
            "float" => Element::Float,
            _ => {
                return match self.simple_value()? {
                    Value::Set(set) => Ok(Element::Scalar(Sort::Integer, Some(set))),
                    Value::Unusable => Ok(Element::Float),
                    _ => Err(self.tokens.error("a domain must be a range or a set")),
                };
            }
        };
        self.tokens.advance().map(|_| element)
    }

    /// The index ranges to show it with, if it is marked for output.
    fn output_annotations(
        &mut self,
        declaration: &Declaration,
    ) -> Result<Option<Indexes>, InputError> {
        let mut marked = None;
        while self.tokens.take("::")? {
            match self.annotation_name()? {
                "output_var" => marked = Some(whole(declaration.length)),
                "output_array" => marked = Some(self.index_ranges(declaration)?),
                _ => self.tokens.skip_brackets()?,
            }
        }
        if marked.is_some() && !declaration.is_variable {
            return Err(declaration.error("is marked for output, but is no variable"));
        }
        Ok(marked)
    }

    fn index_ranges(&mut self, declaration: &Declaration) -> Result<Indexes, InputError> {
        let misfit = || declaration.error("does not have the size that its output_array gives");
        self.tokens.expect("(")?;
        self.tokens.expect("[")?;
        let (mut ranges, mut size) = (Vec::new(), 1i128);
        while self.tokens.continues("]", ranges.is_empty())? {
            let Value::Set(Set { ends: (low, high), open: (false, false), .. }) =
                self.simple_value()?
            else {
                return Err(misfit());
            };
            if ranges.len() == MOST_DIMENSIONS {
                return Err(declaration.error(&format!("has over {MOST_DIMENSIONS} dimensions")));
            }
            size = size.saturating_mul((i128::from(high) - i128::from(low) + 1).max(0));
            ranges.push((low, high));
        }
        self.tokens.expect(")")?;
        let fits = !ranges.is_empty() && declaration.length.is_some_and(|it| it as i128 == size);
        if fits { Ok(ranges.into()) } else { Err(misfit()) }
    }

    /// The new variables of a declaration that has no value.
    fn variables(&mut self, declaration: &Declaration<'a>) -> Result<Value, InputError> {
        let &Declaration { name, line, length, is_variable, ref element } = declaration;
        let (true, Element::Scalar(sort, domain)) = (is_variable, element) else {
            return Err(declaration.error("is a parameter without a value"));
        };
        self.count_items(length.unwrap_or(0))?;
        let (first, count) = (self.file.variables.len(), length.unwrap_or(1));
        self.count_entries(count.saturating_mul(domain.as_ref().map_or(0, |set| set.size)))?;
        let domain = domain.clone().filter(Set::is_finite);
        let made = (0..count).map(|_| Variable { name, line, domain: domain.clone() });
        self.file.variables.extend(made);
        let terms = (first..first + count).map(Term::Variable);
        Ok(match length {
            Some(_) => Value::Array(Array::new(*sort, terms.collect())),
            None => Value::Scalar(*sort, Term::Variable(first)),
        })
    }

    /// Keeps a term within the domain of another name for it.
    fn confine(&mut self, term: Term, domain: &Set, line: usize) -> Result<(), InputError> {
        self.count_entries(domain.size)?;
        match term.variable().map(|at| &mut self.file.variables[at].domain) {
            Some(own @ None) if domain.is_finite() => *own = Some(domain.clone()),
            Some(Some(own)) if own.values == domain.values => {}
            _ => {
                self.count_items(1)?;
                self.file.calls.push(Call {
                    name: "the domain",
                    line,
                    meaning: Meaning::Member,
                    arguments: [Value::Scalar(Sort::Integer, term), Value::Set(domain.clone())]
                        .into(),
                    control: None,
                    defines: None,
                });
            }
        }
        Ok(())
    }
}

/// The index ranges of an array of this length, or of a scalar.
fn whole(length: Option<usize>) -> Indexes {
    length.iter().map(|&length| (1, length as i64)).collect()
}
