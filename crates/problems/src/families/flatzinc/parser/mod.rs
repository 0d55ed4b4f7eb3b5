//! The items of a file, read in one pass. A name must be declared before it is used.

mod declarations;
mod goal;
mod values;

use backtrail::InputError;
use backtrail_formats::flatzinc::{Class, Tokens};
use foldhash::HashMap;

use super::Options;
use super::builtins::Builtin;
use super::syntax::{File, Output, Set, Value};

/// The most declarations and constraints in a file.
const MOST_ITEMS: usize = 2_000_000;
/// The most entries of arrays and sets, each counted as often as it is used. A short file can use a
/// long array many times, and the model holds every use.
const MOST_ENTRIES: usize = 16_000_000;
/// More than any predicate takes.
const MOST_ARGUMENTS: usize = 16;

struct Parser<'a> {
    tokens: Tokens<'a>,
    names: HashMap<&'a str, Value>,
    file: File<'a>,
    /// The outputs if no variable is marked.
    declared: Vec<Output<'a>>,
    /// The domain that all Booleans share.
    truths: Set,
    items: usize,
    entries: usize,
}

pub(super) fn parse(text: &str, options: Options) -> Result<File<'_>, InputError> {
    let mut parser = Parser {
        tokens: Tokens::new(text)?,
        names: HashMap::default(),
        file: File::default(),
        declared: Vec::new(),
        truths: Set::range(0, 1),
        items: 0,
        entries: 0,
    };
    while !parser.tokens.take("solve")? {
        parser.item()?;
    }
    parser.goal(options)?;

    let Parser { mut file, declared, .. } = parser;
    if file.outputs.is_empty() && !options.marked_only {
        file.outputs = declared;
    } else if file.outputs.is_empty() {
        let remark = "the output depends on no open variable, so all solutions count as one";
        file.remarks.extend((!declared.is_empty()).then(|| remark.into()));
    }
    Ok(file)
}

impl Parser<'_> {
    fn item(&mut self) -> Result<(), InputError> {
        self.count_items(1)?;
        match self.tokens.text {
            "constraint" => self.constraint()?,
            "var" | "array" | "int" | "bool" | "float" | "set" => self.declaration()?,
            // Only a predicate that is called need be known.
            "predicate" => {
                self.tokens.advance()?;
                self.tokens.word()?;
                self.tokens.skip_brackets()?;
            }
            "include" | "output" | "function" | "enum" => {
                let why = "this is MiniZinc, not FlatZinc; a model is read from a file named *.mzn";
                return Err(self.tokens.error(why));
            }
            "{" => return Err(self.tokens.error("FlatZinc is read as text, not in its JSON form")),
            _ if self.tokens.class == Class::End => {
                return Err(self.tokens.error("the file ends without a solve item"));
            }
            _ => return Err(self.tokens.unexpected("a declaration, a constraint or a solve item")),
        }
        self.tokens.expect(";")
    }

    fn constraint(&mut self) -> Result<(), InputError> {
        self.tokens.advance()?;
        let line = self.tokens.line;
        let at_line = |message| InputError::at(line, message);
        let name = self.tokens.word()?;
        self.tokens.expect("(")?;
        let builtin = Builtin::named(name).map_err(at_line)?;
        let mut arguments = Vec::with_capacity(3);
        while self.tokens.continues(")", arguments.is_empty())? {
            if arguments.len() == MOST_ARGUMENTS {
                return Err(at_line(format!("{name} has too many arguments")));
            }
            arguments.push(self.value()?);
        }
        let mut call = builtin.call(line, arguments).map_err(at_line)?;
        self.count_entries(call.size())?;

        while self.tokens.take("::")? {
            if self.annotation_name()? == "defines_var" && self.tokens.take("(")? {
                call.defines = self.value()?.terms().first().and_then(|term| term.variable());
                self.tokens.expect(")")?;
            } else {
                self.tokens.skip_brackets()?;
            }
        }
        self.file.calls.push(call);
        Ok(())
    }

    fn count_items(&mut self, items: usize) -> Result<(), InputError> {
        self.items = self.items.saturating_add(items);
        if self.items > MOST_ITEMS {
            let why = format!("the file has over {MOST_ITEMS} declarations and constraints");
            return Err(self.tokens.error(why));
        }
        Ok(())
    }

    fn count_entries(&mut self, entries: usize) -> Result<(), InputError> {
        self.entries += entries;
        if self.entries > MOST_ENTRIES {
            let why = format!("the file uses over {MOST_ENTRIES} entries of arrays and sets");
            return Err(self.tokens.error(why));
        }
        Ok(())
    }
}
