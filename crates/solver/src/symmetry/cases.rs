//! Orbital branching: a count as a weighted sum of smaller ones.
//!
//! An *anchor* is a set of points of which every solution has exactly one, such as the placements of a
//! piece. If a group maps it to itself, all the points of an orbit are in equally many solutions, so
//! one can stand for the rest. Those with the same stabiliser make one case, in which that stabiliser
//! goes on to another anchor.

use indexmap::IndexMap;

use super::Group;

/// The solutions that have none of some points, each of which stands for `weight` solutions.
#[derive(Clone, Debug)]
pub struct Case {
    pub weight: u64,
    pub left_out: Vec<u32>,
}

/// Of some anchors, the one that the most elements map to itself, and among those the one
/// with the fewest orbits; with those elements. They must move some of its points.
pub fn anchor<'a>(
    group: &Group,
    anchors: impl Iterator<Item = &'a [u32]>,
) -> Option<(&'a [u32], Group)> {
    let mut is_within = vec![false; group.elements().first()?.to.len()];
    let rated = anchors.filter_map(|points| {
        points.iter().for_each(|&point| is_within[point as usize] = true);
        let keeping =
            group.subgroup(|it| points.iter().all(|&point| is_within[it.of(point) as usize]));
        points.iter().for_each(|&point| is_within[point as usize] = false);
        let orbits = points.iter().filter(|&&point| keeping.is_least(point)).count();
        (orbits < points.len()).then(|| ((u64::MAX - keeping.order(), orbits), (points, keeping)))
    });
    rated.min_by_key(|rated| rated.0).map(|rated| rated.1)
}

/// At most so many cases, the heaviest last. None means that the group is of no use.
pub fn cases(group: &Group, anchors: &[&[u32]], most: usize) -> Vec<Case> {
    let whole = Case { weight: 1, left_out: Vec::new() };
    let mut open = std::collections::VecDeque::from([(whole, group.clone(), anchors.to_vec())]);
    let mut done = Vec::new();
    while let Some((case, group, mut anchors)) = open.pop_front() {
        let Some((points, group)) = anchor(&group, anchors.iter().copied()) else {
            done.push(case);
            continue;
        };
        let mut by_stabiliser = IndexMap::<Vec<bool>, Vec<u32>>::new();
        for &point in points.iter().filter(|&&point| group.is_least(point)) {
            let fixes = group.elements().iter().map(|element| element.of(point) == point);
            by_stabiliser.entry(fixes.collect()).or_default().push(point);
        }
        if done.len() + open.len() + by_stabiliser.len() > most {
            done.push(case);
            continue;
        }
        anchors.retain(|&other| other != points);
        for kept in by_stabiliser.into_values() {
            let stabiliser = group.subgroup(|element| element.of(kept[0]) == kept[0]);
            let others = points.iter().filter(|point| kept.binary_search(point).is_err());
            let left_out = case.left_out.iter().chain(others).copied().collect();
            let weight = case.weight * group.order() / stabiliser.order();
            open.push_back((Case { weight, left_out }, stabiliser, anchors.clone()));
        }
    }
    done.retain(|case| !case.left_out.is_empty());
    done.iter_mut().for_each(|case| case.left_out.sort_unstable());
    done.sort_by_key(|case| case.weight);
    done
}
