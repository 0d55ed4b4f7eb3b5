//! The things to arrange: sorted into kinds, each with its number of copies.

use std::cmp::Ordering;

use backtrail::InputError;
use backtrail_formats::read::quoted;
use serde_json::Value;

const MOST_ITEMS: usize = 100_000;

/// Items to arrange, up to 100,000. They are compared as numbers if all are numbers, else as text.
#[derive(Clone, Debug)]
pub struct Items {
    names: Vec<String>,
    copies: Vec<usize>,
    /// Whether every name is a whole number in its usual spelling, and so can be a number in JSON.
    integers: bool,
}

impl Items {
    /// The numbers from 1 to `n`.
    pub fn up_to(n: usize) -> Result<Self, InputError> {
        Self::named(1..=n)
    }

    /// These items, in any order and perhaps repeated.
    pub fn named(items: impl IntoIterator<Item: ToString>) -> Result<Self, InputError> {
        let items = items.into_iter().take(MOST_ITEMS + 1);
        let mut items: Vec<_> = items.map(|item| item.to_string()).collect();
        if items.len() > MOST_ITEMS {
            return Err(InputError::new(format!("too many items; the most is {MOST_ITEMS}")));
        }
        if let Some(item) = items.iter().find(|item| item.is_empty() || item.contains(['\n', '\r']))
        {
            return Err(InputError::new(format!(
                "the item {} is not one line of text",
                quoted(item)
            )));
        }
        let numbers = items.iter().all(|item| Decimal::parse(item).is_some());
        let compare = |a: &String, b: &String| match (Decimal::parse(a), Decimal::parse(b)) {
            (Some(a), Some(b)) if numbers => a.compare(&b),
            _ => a.cmp(b),
        };
        items.sort_by(compare);
        let kinds = items.chunk_by(|a, b| compare(a, b).is_eq());
        let (names, copies): (Vec<_>, _) = kinds.map(|kind| (kind[0].clone(), kind.len())).unzip();

        let integer = |name: &String| name.parse::<i64>().is_ok_and(|n| n.to_string() == *name);
        let integers = names.iter().all(integer);
        Ok(Self { names, copies, integers })
    }

    pub(super) fn len(&self) -> usize {
        self.copies.iter().sum()
    }

    pub(super) fn copies(&self) -> &[usize] {
        &self.copies
    }

    /// The kind of each item, in order.
    pub(super) fn each(&self) -> Vec<i64> {
        (0..)
            .zip(&self.copies)
            .flat_map(|(kind, &copies)| std::iter::repeat_n(kind, copies))
            .collect()
    }

    pub(super) fn name(&self, kind: usize) -> &str {
        &self.names[kind]
    }

    pub(super) fn data(&self, kind: usize) -> Value {
        let name = self.name(kind);
        name.parse::<i64>().ok().filter(|_| self.integers).map_or_else(|| name.into(), Value::from)
    }
}

/// A decimal number without its spare zeros, so that it compares exactly at any length.
struct Decimal<'a> {
    negative: bool,
    /// The length of the whole part, that part, and the fraction.
    magnitude: (usize, &'a str, &'a str),
}

impl<'a> Decimal<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let mut all = whole.bytes().chain(fraction.bytes()).peekable();
        (all.peek().is_some() && all.all(|byte| byte.is_ascii_digit())).then(|| {
            let (whole, fraction) = (whole.trim_start_matches('0'), fraction.trim_end_matches('0'));
            let negative = text.starts_with('-') && (whole, fraction) != ("", "");
            Self { negative, magnitude: (whole.len(), whole, fraction) }
        })
    }

    fn compare(&self, other: &Self) -> Ordering {
        let order = self.magnitude.cmp(&other.magnitude);
        other.negative.cmp(&self.negative).then(if self.negative { order.reverse() } else { order })
    }
}
