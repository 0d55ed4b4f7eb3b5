//! Literals, names and arrays of them. Arrays do not nest, so nothing here recurses.

use backtrail::InputError;
use backtrail_formats::flatzinc::Class;
use backtrail_formats::read::quoted;

use super::Parser;
use crate::families::flatzinc::syntax::{Array, Set, Sort, Term, Value};

impl<'a> Parser<'a> {
    pub(super) fn value(&mut self) -> Result<Value, InputError> {
        if !self.tokens.take("[")? {
            return self.simple_value();
        }
        let (mut terms, mut sort, mut is_usable) = (Vec::new(), None, true);
        while self.tokens.continues("]", is_usable && terms.is_empty())? {
            self.count_entries(1)?;
            match self.simple_value()? {
                Value::Scalar(own, term) if own == *sort.get_or_insert(own) => terms.push(term),
                Value::Scalar(..) => {
                    return Err(self.tokens.error("an array mixes integers and Booleans"));
                }
                Value::Array(_) => return Err(self.tokens.error("an array holds another array")),
                Value::Set(_) | Value::Unusable => is_usable = false,
            }
        }
        let array = || Value::Array(Array::new(sort.unwrap_or(Sort::Integer), terms));
        Ok(if is_usable { array() } else { Value::Unusable })
    }

    /// Anything but an array that is written out.
    pub(super) fn simple_value(&mut self) -> Result<Value, InputError> {
        let first = self.operand()?;
        let (Value::Set(set), "union") = (&first, self.tokens.text) else { return Ok(first) };
        // This is how MiniZinc writes a set with a gap and no end.
        let mut parts = vec![set.clone()];
        while self.tokens.take("union")? {
            let Value::Set(part) = self.operand()? else {
                return Err(self.tokens.error("a union must be of sets of integers"));
            };
            self.count_entries(part.size)?;
            parts.push(part);
        }
        Ok(Value::Set(Set::union(&parts)))
    }

    /// The rest of a range, after its `..`. A missing start is infinite.
    fn range(&mut self, low: Option<i64>) -> Result<Value, InputError> {
        let is_endless = self.tokens.take("+")? || self.tokens.text == "infinity";
        let high = match is_endless {
            true => self.tokens.expect("infinity").map(|()| i64::MAX)?,
            false => self.tokens.integer()?,
        };
        let open = (low.is_none(), is_endless);
        Ok(Value::Set(Set { open, ..Set::range(low.unwrap_or(i64::MIN), high) }))
    }

    fn operand(&mut self) -> Result<Value, InputError> {
        match self.tokens.class {
            Class::Symbol if self.tokens.text == "-" => {
                ["-", "infinity", ".."].iter().try_for_each(|text| self.tokens.expect(text))?;
                if self.tokens.class == Class::Float {
                    return self.tokens.advance().map(|_| Value::Unusable);
                }
                self.range(None)
            }
            Class::Integer => {
                let low = self.tokens.integer()?;
                Ok(match self.tokens.take("..")? {
                    true => self.range(Some(low))?,
                    false => Value::Scalar(Sort::Integer, Term::Constant(low)),
                })
            }
            Class::Float => {
                self.tokens.advance()?;
                if self.tokens.take("..")? {
                    self.tokens.advance()?;
                }
                Ok(Value::Unusable)
            }
            Class::Word => self.named_value(),
            _ if self.tokens.text == "{" => self.set(),
            _ => Err(self.tokens.unexpected("a value")),
        }
    }

    fn set(&mut self) -> Result<Value, InputError> {
        self.tokens.advance()?;
        let (mut members, mut has_floats) = (Vec::new(), false);
        while self.tokens.continues("}", !has_floats && members.is_empty())? {
            self.count_entries(1)?;
            if self.tokens.class == Class::Float {
                has_floats = true;
                self.tokens.advance()?;
            } else {
                members.push(self.tokens.integer()?);
            }
        }
        if has_floats {
            return Ok(Value::Unusable);
        }
        let ends = members.iter().copied().min().zip(members.iter().copied().max());
        let (ends, size) = (ends.unwrap_or((1, 0)), members.len());
        Ok(Value::Set(Set {
            values: members.into_iter().collect(),
            ends,
            open: (false, false),
            size,
        }))
    }

    fn named_value(&mut self) -> Result<Value, InputError> {
        let name = self.tokens.text;
        let value = match name {
            "false" | "true" => {
                Value::Scalar(Sort::Boolean, Term::Constant((name == "true").into()))
            }
            _ => self.names.get(name).cloned().ok_or_else(|| {
                self.tokens.error(format!("{} has not been declared", quoted(name)))
            })?,
        };
        self.tokens.advance()?;
        let Value::Array(array) = &value else { return Ok(value) };
        if !self.tokens.take("[")? {
            return Ok(value);
        }
        // Older compilers, and the specification's own examples, index arrays.
        let index = self.tokens.integer()?;
        let at = usize::try_from(index).ok().and_then(|index| index.checked_sub(1));
        let term = at.and_then(|at| array.terms.get(at)).ok_or_else(|| {
            let (name, length) = (quoted(name), array.terms.len());
            self.tokens.error(format!("{name} has indexes 1..{length}, not {index}"))
        })?;
        self.tokens.expect("]")?;
        Ok(Value::Scalar(array.sort, *term))
    }

    /// The name of an annotation, which may also be a bare string.
    pub(super) fn annotation_name(&mut self) -> Result<&'a str, InputError> {
        match self.tokens.class {
            Class::Word | Class::Text => self.tokens.advance(),
            _ => Err(self.tokens.unexpected("an annotation")),
        }
    }
}
