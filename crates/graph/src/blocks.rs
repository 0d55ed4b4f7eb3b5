//! Blocks: the biconnected parts of a graph, which meet at cut vertices.

use backtrail_solver::StopCheck;

use super::Graph;

/// Finds the chain of blocks between two vertices, by Hopcroft and Tarjan's depth-first search.
#[derive(Clone, Debug)]
pub struct Blocks {
    /// When each vertex was met, from 1; 0 between searches.
    order: Vec<u32>,
    met: Vec<u32>,
    /// Vertices whose block is not complete yet.
    pending: Vec<u32>,
    stack: Vec<Visit>,
    /// How many vertices all its searches have met.
    pub visits: u64,
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    vertex: u32,
    tried: u32,
    /// The earliest vertex that its subtree has an edge to.
    low: u32,
    /// Its place among the pending vertices.
    place: u32,
}

impl Blocks {
    pub fn new(vertices: usize) -> Self {
        let order = vec![0; vertices];
        Self { order, met: Vec::new(), pending: Vec::new(), stack: Vec::new(), visits: 0 }
    }

    /// Calls `each` with every block from `start` to `goal` that avoids what is `visited`: its entry,
    /// its exit, and its vertices but the exit. Returns whether it reached the goal.
    pub fn chain(
        &mut self,
        graph: &Graph,
        visited: &[bool],
        (start, goal): (u32, u32),
        stop: &mut StopCheck,
        mut each: impl FnMut(u32, u32, &[u32]),
    ) -> bool {
        let mut entry = start;
        self.meet(goal);
        while let Some(visit) =
            self.stack.last_mut().filter(|_| entry != goal && !stop.must_give_up())
        {
            if let Some(&to) = graph.neighbours(visit.vertex).get(visit.tried as usize) {
                visit.tried += 1;
                match self.order[to as usize] {
                    0 if visited[to as usize] => {}
                    0 => self.meet(to),
                    order => visit.low = visit.low.min(order),
                }
                continue;
            }
            let child = *visit;
            self.stack.pop();
            let Some(parent) = self.stack.last_mut() else { break };
            parent.low = parent.low.min(child.low);
            if child.low >= self.order[parent.vertex as usize] {
                // The search is rooted at the goal, so the chain's blocks are those above the start.
                if self.order[entry as usize] >= self.order[child.vertex as usize]
                    && self.pending[child.place as usize..].contains(&entry)
                {
                    each(entry, parent.vertex, &self.pending[child.place as usize..]);
                    entry = parent.vertex;
                }
                self.pending.truncate(child.place as usize);
            }
        }
        self.forget();
        entry == goal
    }

    /// How many vertices besides `start` a route from it can enter, and whether one is a goal.
    pub fn flood(
        &mut self,
        graph: &Graph,
        is_goal: impl Fn(u32) -> bool,
        visited: &[bool],
        start: u32,
        stop: &mut StopCheck,
    ) -> (u32, bool) {
        let (mut done, mut has_goal) = (0, false);
        self.order[start as usize] = 1;
        self.met.push(start);
        while let Some(&from) = self.met.get(done).filter(|_| !stop.must_give_up()) {
            done += 1;
            if is_goal(from) {
                has_goal = true;
                continue;
            }
            for &to in graph.neighbours(from) {
                if !visited[to as usize] && std::mem::replace(&mut self.order[to as usize], 1) == 0
                {
                    self.met.push(to);
                }
            }
        }
        let others = self.met.len() as u32 - 1;
        self.forget();
        (others, has_goal)
    }

    fn meet(&mut self, vertex: u32) {
        self.met.push(vertex);
        let order = self.met.len() as u32;
        self.order[vertex as usize] = order;
        self.stack.push(Visit { vertex, tried: 0, low: order, place: self.pending.len() as u32 });
        self.pending.push(vertex);
    }

    fn forget(&mut self) {
        self.visits += self.met.len() as u64;
        self.met.drain(..).for_each(|vertex| self.order[vertex as usize] = 0);
        self.pending.clear();
        self.stack.clear();
    }
}
