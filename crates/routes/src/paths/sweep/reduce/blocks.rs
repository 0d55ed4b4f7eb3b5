//! Routes between two vertices, split at cut vertices.
//!
//! Every route runs through the same chain of biconnected blocks, entering and leaving each at the
//! same vertices. Nothing off that chain matters, and the counts of its blocks multiply.

use backtrail::Reason;
use backtrail_graph::Graph;
use backtrail_graph::breadth_first::{BreadthFirst, NONE};
use backtrail_solver::StopCheck;

use super::corridors;
use crate::paths::sweep::plan::{Edge, Multigraph, Plan};

/// The graph with its goals merged into one, less the edges that no short enough route can use.
struct Terrain<'a> {
    graph: &'a Graph,
    goal: u32,
    is_goal: Vec<bool>,
    around_goal: Vec<u32>,
    from_start: Vec<u32>,
    /// The bound on the length, with each vertex's distance from the goal.
    bound: Option<(u32, Vec<u32>)>,
}

impl<'a> Terrain<'a> {
    fn new(graph: &'a Graph, goals: &[u32]) -> Self {
        let (mut is_goal, mut around_goal) = (vec![false; graph.vertices()], Vec::new());
        for &goal in goals {
            if !std::mem::replace(&mut is_goal[goal as usize], true) {
                around_goal.extend(graph.neighbours(goal));
            }
        }
        Self { graph, goal: goals[0], is_goal, around_goal, from_start: Vec::new(), bound: None }
    }

    fn listed(&self, vertex: u32) -> &[u32] {
        if vertex == self.goal { &self.around_goal } else { self.graph.neighbours(vertex) }
    }

    /// Where an edge that is listed for `vertex` leads, unless it is of no use.
    fn follow(&self, vertex: u32, listed: u32) -> Option<u32> {
        let next = if self.is_goal[listed as usize] { self.goal } else { listed };
        let in_reach = self.bound.as_ref().is_none_or(|(bound, to_goal)| {
            let by =
                |a: u32, b: u32| self.from_start[a as usize].saturating_add(to_goal[b as usize]);
            by(vertex, next).min(by(next, vertex)) < *bound
        });
        (next != vertex && in_reach).then_some(next)
    }

    fn neighbours(&self, vertex: u32) -> impl Iterator<Item = u32> {
        self.listed(vertex).iter().filter_map(move |&listed| self.follow(vertex, listed))
    }

    fn distances(&self, from: u32, until: u32, stop: &mut StopCheck) -> Result<Vec<u32>, Reason> {
        let onward = |vertex| self.neighbours(vertex).take_while(move |_| vertex != until);
        Ok(BreadthFirst::along(self.graph.vertices(), from, onward, stop)?.distances)
    }
}

/// A depth-first tree, cut into blocks. A block is named by its first vertex below its entrance.
struct Blocks {
    preorder: Vec<u32>,
    parent: Vec<u32>,
    /// The block of the edge to each vertex's parent.
    block: Vec<u32>,
}

impl Blocks {
    /// Hopcroft and Tarjan's low points, without recursion.
    fn new(terrain: &Terrain, start: u32, stop: &mut StopCheck) -> Result<Self, Reason> {
        let blank = || vec![NONE; terrain.graph.vertices()];
        let (mut entered, mut low, mut parent) = (blank(), blank(), blank());
        let mut tried = vec![0u32; entered.len()];
        let (mut preorder, mut vertex) = (vec![start], start);
        entered[start as usize] = 0;
        while vertex != NONE {
            stop.tick(0)?;
            let at = vertex as usize;
            let Some(&listed) = terrain.listed(vertex).get(tried[at] as usize) else {
                vertex = parent[at];
                if vertex != NONE {
                    low[vertex as usize] = low[vertex as usize].min(low[at]);
                }
                continue;
            };
            tried[at] += 1;
            let Some(next) = terrain.follow(vertex, listed) else { continue };
            if entered[next as usize] == NONE {
                (entered[next as usize], parent[next as usize]) = (preorder.len() as u32, vertex);
                preorder.push(next);
                vertex = next;
            } else {
                low[at] = low[at].min(entered[next as usize]);
            }
        }

        let mut block = blank();
        for &vertex in &preorder[1..] {
            stop.tick(0)?;
            let above = parent[vertex as usize] as usize;
            let is_first = low[vertex as usize] >= entered[above];
            block[vertex as usize] = if is_first { vertex } else { block[above] };
        }
        Ok(Self { preorder, parent, block })
    }
}

pub(super) fn between(
    graph: &Graph,
    start: u32,
    goals: &[u32],
    visit_all: bool,
    bound: Option<u32>,
    stop: &mut StopCheck,
) -> Result<Plan<Multigraph>, Reason> {
    let nothing = Plan::new(0, &stop.run);
    let mut terrain = Terrain::new(graph, goals);
    let goal = terrain.goal;
    if bound.is_some() || visit_all {
        terrain.from_start = terrain.distances(start, goal, stop)?;
    }
    if let Some(bound) = bound {
        terrain.bound = Some((bound, terrain.distances(goal, start, stop)?));
    }
    let Blocks { preorder, parent, block } = Blocks::new(&terrain, start, stop)?;
    if parent[goal as usize] == NONE {
        return Ok(nothing);
    }

    // The members of each block, as a list that starts at its name.
    let mut next_member = vec![NONE; graph.vertices()];
    for &vertex in preorder[1..].iter().filter(|&&vertex| block[vertex as usize] != vertex) {
        stop.tick(0)?;
        next_member[vertex as usize] =
            std::mem::replace(&mut next_member[block[vertex as usize] as usize], vertex);
    }
    let chain = || {
        let entrance = |&exit: &u32| Some(parent[block[exit as usize] as usize]);
        std::iter::successors(Some(goal), move |exit| entrance(exit).filter(|&at| at != start))
    };
    let members = |exit: u32| {
        let next = |&member: &u32| Some(next_member[member as usize]).filter(|&next| next != NONE);
        std::iter::successors(Some(block[exit as usize]), next)
    };
    let mut longest = 0;
    for _ in chain().flat_map(members) {
        stop.tick(0)?;
        longest += 1;
    }
    if visit_all && longest + 1 < graph.vertices() {
        return Ok(nothing);
    }

    let mut plan = Plan::new(1, &stop.run);
    let bound = bound.filter(|&bound| (bound as usize) < longest);
    let depth = |vertex: u32| terrain.from_start[vertex as usize];
    plan.slack = bound.map_or(0, |bound| bound - depth(goal));
    let (mut number, mut inside) = (preorder, Vec::new());
    number.resize(graph.vertices(), NONE);
    for exit in chain() {
        let name = block[exit as usize];
        let entrance = parent[name as usize];
        inside.clear();
        for member in [entrance].into_iter().chain(members(exit)) {
            stop.tick(0)?;
            number[member as usize] = inside.len() as u32;
            inside.push(member);
        }
        // A bridge has one route. Merged goals may have several edges to one vertex.
        if inside.len() == 2 && exit != goal {
            continue;
        }
        let vertices = inside.len() as u32;
        let mut multigraph = Multigraph {
            vertices,
            tied: Some([0, number[exit as usize]]),
            required_from: if visit_all { 0 } else { vertices },
            shortest: bound.map_or(0, |_| depth(exit) - depth(entrance)),
            ..Multigraph::default()
        };
        for &member in &inside[1..] {
            for next in terrain.neighbours(member) {
                stop.tick(0)?;
                let ends = [number[next as usize], number[member as usize]];
                if next == entrance || block[next as usize] == name && ends[0] < ends[1] {
                    let length = u32::from(bound.is_some());
                    plan.connect(&mut multigraph, Edge { ends, length, ways: 1 })?;
                }
            }
        }
        if visit_all && multigraph.has_surplus(|vertex| depth(inside[vertex as usize]) % 2 == 1) {
            return Ok(nothing);
        }
        corridors::contract(&mut multigraph, stop)?;
        plan.parts.push(multigraph);
    }
    Ok(plan)
}
