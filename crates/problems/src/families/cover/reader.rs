//! Knuth's DLX text format: a line of items, then a line for each option.

use arrayvec::ArrayVec;
use backtrail::InputError;
use backtrail_formats::graph::ExactWeights;
use backtrail_formats::read;
use backtrail_formats::read::{Line, quoted};

use super::{Builder, incidence};
use crate::Instance;

/// Reads an instance in the DLX format, or else as a matrix of 0 and 1 with a row for each option. Its
/// options are numbered from 0, in the order of the text.
///
/// ```
/// # use backtrail_problems::{Job, cover};
/// let instance = cover::read("a 2|b | s\na b s:red\nb s:red\nb s:blue")?;
/// assert_eq!(instance.solve(&Job::new(&backtrail::Run::new()))?, Some(vec![0, 1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read(text: &str) -> Result<Instance, InputError> {
    dlx(text).or_else(|error| incidence::read(text)?.ok_or(error))
}

fn dlx(text: &str) -> Result<Instance, InputError> {
    let is_real = |line: &Line| line.text.trim_start().chars().next().is_some_and(|c| c != '|');
    let mut lines = read::lines(text).filter(is_real);
    let header = lines.next().ok_or_else(|| InputError::new("the input has no line of items"))?;
    let mut builder = Builder::new();
    declare(&mut builder, header)?;
    let (mut costs, mut options) = (Vec::new(), 0);
    // The first words of each line are fetched while the line before it is added.
    let mut lines = lines
        .map(|line| {
            let mut rest = line.text.split_whitespace();
            (line, ArrayVec::<_, 16>::from_iter(rest.by_ref().take(16)), rest)
        })
        .peekable();
    while let Some((line, first, rest)) = lines.next() {
        builder.expect(lines.peek().into_iter().flat_map(|next| next.1.iter().copied()));
        builder.line = Some(line.number);
        let words = first.iter().copied().chain(rest);
        if line.text.contains('|') && words.clone().any(is_cost) {
            let add = |total: u64, cost: &str| {
                let total = cost[1..].parse().ok().and_then(|cost| total.checked_add(cost));
                let expected = "expected a cost such as |3, a whole number right after the bar";
                total.ok_or_else(|| line.error(format!("{}: {expected}", quoted(cost))))
            };
            costs.resize(options, 0);
            costs.push(words.clone().filter(|word| is_cost(word)).try_fold(0, add)?.into());
        }
        options = 1 + builder.option(words.filter(|word| !is_cost(word)))?;
    }
    let reading = format!("DLX, {}", builder.summary());
    let costs = (!costs.is_empty()).then(|| {
        costs.resize(options, 0);
        ExactWeights { units: costs, ..ExactWeights::default() }
    });
    Ok(builder.finish(costs).with_reading(reading))
}

/// DLX5 writes an option's cost as `|n`. Several are added up, and none is 0.
fn is_cost(word: &str) -> bool {
    word.starts_with('|')
}

/// The words of the line of items, with the bar before the secondary ones apart even if it touches a
/// name. A bar after a number belongs to a multiplicity.
fn header_words(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split_whitespace().flat_map(|word| {
        let is_name = |name: &&str| !name.chars().all(|c| c.is_ascii_digit() || c == ':');
        match (word.strip_prefix('|'), word.strip_suffix('|').filter(is_name)) {
            (Some(name), _) => ["|", name],
            (_, Some(name)) => [name, "|"],
            _ => [word, ""],
        }
    });
    parts.filter(|word| !word.is_empty())
}

fn declare(builder: &mut Builder, line: Line) -> Result<(), InputError> {
    (builder.line, builder.header) = (Some(line.number), Some(line.number));
    let mut secondary = false;
    for word in header_words(line.text) {
        if word == "|" {
            if std::mem::replace(&mut secondary, true) {
                return Err(line.error("a second \"|\"; one parts primary from secondary items"));
            }
            continue;
        }
        let fault = |fault: &str| line.error(format!("{}: {fault}", quoted(word)));
        let (times, name) = word.split_once('|').map_or((None, word), |(t, name)| (Some(t), name));
        if name.is_empty() {
            return Err(fault(
                "a multiplicity touches its item, and the \"|\" before the secondary items has a space before it",
            ));
        }
        if name.contains([':', '|']) {
            return Err(fault("the name of an item cannot contain \":\" or \"|\""));
        }
        match times {
            None if secondary => builder.secondary(name)?,
            None => builder.primary(name)?,
            Some(_) if secondary => return Err(fault("only a primary item has a multiplicity")),
            Some(times) => {
                let (least, most) = times.split_once(':').unwrap_or((times, times));
                let (Ok(least), Ok(most)) = (least.parse(), most.parse()) else {
                    return Err(fault(
                        "expected b|name or a:b|name, with whole numbers below 2^32",
                    ));
                };
                builder.primary_within(name, least..=most)?
            }
        };
    }
    Ok(())
}
