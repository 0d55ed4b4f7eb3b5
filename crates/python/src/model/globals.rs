//! The steps that are global constraints.

use backtrail_problems::model::{Automaton, Comparison, Expr, Model};
use pyo3::prelude::*;

use crate::errors::invalid;

/// `None` if the operation is no global constraint.
pub(super) fn step(
    model: &mut Model,
    operation: &str,
    arguments: &[Expr],
    detail: &Bound<'_, PyAny>,
) -> PyResult<Option<Expr>> {
    let too_few = || invalid(format!("the step {operation} has too few arguments"));
    let first = |count: usize| arguments.split_at_checked(count).ok_or_else(too_few);
    let last = |count: usize| first(arguments.len().wrapping_sub(count));
    Ok(Some(match operation {
        "all_different_except_zero" => model.all_different_except_zero(arguments),
        "cardinality" => {
            let values: Vec<i64> = detail.extract()?;
            let (items, counts) = last(values.len())?;
            let counts: Vec<_> = values.into_iter().zip(counts.iter().copied()).collect();
            model.cardinality(items, &counts)
        }
        "inverse" => {
            let (a, b) = first(detail.extract()?)?;
            model.inverse(a, b)
        }
        "circuit" => model.circuit(arguments),
        "subcircuit" => model.subcircuit(arguments),
        "connected" | "tree" | "path" => {
            let (pairs, ends): (Vec<(usize, usize)>, Vec<usize>) = detail.extract()?;
            let (vertices, edges) = last(pairs.len())?;
            let edges: Vec<_> = pairs.iter().zip(edges).map(|(&(a, b), &it)| (a, b, it)).collect();
            match ends[..] {
                [source, target] => model.path(vertices, &edges, source, target),
                _ if operation == "tree" => model.tree(vertices, &edges),
                _ => model.connected(vertices, &edges),
            }
        }
        "regular" => {
            let (transitions, accepting): (Vec<(usize, i64, usize)>, Vec<usize>) =
                detail.extract()?;
            model.regular(arguments, &Automaton::new(0, transitions, accepting))
        }
        "cumulative" => {
            let (parts, capacity) = last(1)?;
            let tasks: Vec<_> = parts.chunks_exact(3).map(|it| (it[0], it[1], it[2])).collect();
            model.cumulative(&tasks, capacity[0])
        }
        "disjunctive" => {
            model.disjunctive(&Vec::from_iter(arguments.chunks_exact(2).map(|it| (it[0], it[1]))))
        }
        "lexicographic" => {
            let (length, sign): (usize, String) = detail.extract()?;
            let (a, b) = first(length)?;
            let comparison = match &sign[..] {
                "<" => Comparison::Less,
                "<=" => Comparison::AtMost,
                ">" => Comparison::Greater,
                ">=" => Comparison::AtLeast,
                "==" => Comparison::Equal,
                _ => Comparison::NotEqual,
            };
            model.lexicographic(a, comparison, b)
        }
        "value_precedence" => model.value_precedence(arguments, &detail.extract::<Vec<i64>>()?),
        _ => return Ok(None),
    }))
}
