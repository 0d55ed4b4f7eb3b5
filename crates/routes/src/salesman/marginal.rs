//! What it adds to the cheapest 1-tree to use an edge outside it, or to do without one in it.
//!
//! An edge for which that is more than the gap to the limit is decided (Volgenant and Jonker, 1983).

use backtrail_graph::UnionFind;

use super::one_tree::OneTrees;

/// For each link of the last tree's graph, whether it is in the tree and what the opposite costs.
pub(super) fn marginal_costs(trees: &OneTrees, gap: i64) -> Vec<(bool, i64)> {
    let mut costs = vec![(false, i64::MAX); trees.links.len()];
    trees.tree.iter().for_each(|&link| costs[link as usize].0 = true);

    let own = trees.inner..trees.links.len();
    let side =
        |is_in| own.clone().filter(|&at| costs[at].0 == is_in).map(|at| trees.cost(at)).collect();
    let (inside, outside): (Vec<_>, Vec<_>) = (side(true), side(false));
    for link in own {
        let change = match costs[link].0 {
            true => outside.iter().min().map(|other| other - trees.cost(link)),
            false => inside.iter().max().map(|other| trees.cost(link) - other),
        };
        costs[link].1 = change.unwrap_or(i64::MAX);
    }

    // Joining the tree's links from the cheapest up, by size, makes a shallow forest in which the
    // heaviest link between two paths is the last on the way up from both.
    let inner = || trees.tree.iter().map(|&link| link as usize).filter(|&link| link < trees.inner);
    let mut sorted: Vec<_> = inner().map(|link| (trees.cost(link), link)).collect();
    sorted.sort_unstable();
    let mut above = vec![(usize::MAX, 0); trees.paths];
    let mut sizes = vec![1u32; trees.paths];
    for (rank, &(_, link)) in sorted.iter().enumerate() {
        let mut tops = trees.links[link].paths.map(|mut at| {
            while above[at as usize].0 != usize::MAX {
                at = above[at as usize].1;
            }
            at as usize
        });
        tops.sort_by_key(|&top| sizes[top]);
        above[tops[0]] = (rank, tops[1] as u32);
        sizes[tops[1]] += sizes[tops[0]];
    }
    let mut replacements = Vec::new();
    for (link, cost) in costs.iter_mut().enumerate().take(trees.inner) {
        let ([mut one, mut other], mut last) = (trees.links[link].paths, None);
        while one != other && !cost.0 {
            let lower =
                if above[one as usize].0 < above[other as usize].0 { &mut one } else { &mut other };
            let (rank, next) = above[*lower as usize];
            (last, *lower) = (Some(rank), next);
        }
        if let Some(rank) = last {
            cost.1 = trees.cost(link) - sorted[rank].0;
            replacements.extend((cost.1 <= gap).then(|| (trees.cost(link), link)));
        }
    }

    // From the cheapest up, each other link replaces those on its cycle that have no replacement yet.
    let tree = rooted(trees, inner());
    let mut open = UnionFind::new(trees.paths);
    replacements.sort_unstable();
    for (cost, link) in replacements {
        let [mut one, mut other] = trees.links[link].paths.map(|end| open.root(end));
        while one != other {
            let is_deeper = tree[one as usize].depth > tree[other as usize].depth;
            let deeper = if is_deeper { &mut one } else { &mut other };
            let RootedVertex { parent, link, .. } = tree[*deeper as usize];
            costs[link].1 = cost - trees.cost(link);
            open.set_parent(*deeper, parent);
            *deeper = open.root(parent);
        }
    }
    costs
}

#[derive(Clone, Copy, Default)]
struct RootedVertex {
    parent: u32,
    link: usize,
    depth: u32,
}

/// Roots a tree by peeling off its leaves.
fn rooted(trees: &OneTrees, links: impl Iterator<Item = usize>) -> Vec<RootedVertex> {
    let (mut tree, mut degrees) =
        (vec![RootedVertex::default(); trees.paths], vec![0u32; trees.paths]);
    for link in links {
        let [one, other] = trees.links[link].paths;
        for (from, to) in [(one as usize, other), (other as usize, one)] {
            (tree[from].parent, tree[from].link) = (tree[from].parent ^ to, tree[from].link ^ link);
            degrees[from] += 1;
        }
    }
    let mut peeled = Vec::with_capacity(trees.paths);
    for mut leaf in 0..trees.paths {
        while degrees[leaf] == 1 {
            let (parent, link) = (tree[leaf].parent as usize, tree[leaf].link);
            (degrees[leaf], degrees[parent]) = (0, degrees[parent] - 1);
            tree[parent].parent ^= leaf as u32;
            tree[parent].link ^= link;
            peeled.push(leaf);
            leaf = parent;
        }
    }
    for &leaf in peeled.iter().rev() {
        tree[leaf].depth = tree[tree[leaf].parent as usize].depth + 1;
    }
    tree
}
