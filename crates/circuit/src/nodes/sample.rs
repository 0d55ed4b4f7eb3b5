//! Uniform samples, from the root down.
//!
//! A draw is a point between 0 and 1, and a node's arcs divide that range by their solutions. The first 64
//! bits of the point settle its arc unless they are those of a boundary. Only then are more drawn.

use backtrail::{Count, Reason, Reservation, Run};

use super::{Arc, Nodes, Part};
use crate::{Draws, big};

pub(crate) struct Sampler<'a> {
    nodes: &'a Nodes,
    /// For each arc, the first 64 bits of where it ends. That of a node's last is 0 until they are known.
    ends: Vec<u64>,
    /// The renamings up to the root, end to end; each part waits with the start of its parent's.
    names: Vec<u8>,
    waiting: Vec<(Part, usize)>,
    _memory: Reservation,
}

impl Nodes {
    /// There must be a solution.
    pub(crate) fn sampler(&self, run: &Run) -> Result<Sampler<'_>, Reason> {
        let (_memory, ends) = (run.reserve(8 * self.arcs.len())?, vec![0; self.arcs.len()]);
        Ok(Sampler { nodes: self, ends, names: Vec::new(), waiting: Vec::new(), _memory })
    }
}

impl<'a> Sampler<'a> {
    /// Writes the labels of a solution. Those of an arc come before those of its parts.
    pub(crate) fn sample(&mut self, labels: &mut Vec<u32>, draws: &mut Draws) {
        let nodes = self.nodes;
        labels.clear();
        self.names = (0..nodes.renamed() as u8).collect();
        self.waiting.push((nodes.root, 0));
        while let Some((part, mut start)) = self.waiting.pop() {
            if part.renaming != 0 {
                let above = std::mem::replace(&mut start, self.names.len());
                for &position in &nodes.renamings[part.renaming as usize] {
                    self.names.push(self.names[above + usize::from(position)]);
                }
            }
            let arc = match nodes.arcs_of(part.node as usize) {
                [] => continue,
                [only] => only,
                all => &all[self.choose(part, all, draws)],
            };
            labels.extend(nodes.labels_of(arc).iter().map(|&label| match nodes.position(label) {
                Some(own) => label - own as u32 + u32::from(self.names[start + own]),
                None => label,
            }));
            self.waiting
                .extend(arc.parts.iter().filter(|&&it| it != Part::UNIT).map(|&it| (it, start)));
        }
    }

    fn choose(&mut self, part: Part, arcs: &'a [Arc], draws: &mut Draws) -> usize {
        let (nodes, last) = (self.nodes, arcs.len() - 1);
        let ends = &mut self.ends[nodes.nodes[part.node as usize - 1].0 as usize..][..=last];
        let (total, mut sum) = (nodes.count_of(part), Count::ZERO);
        let sums = arcs[..last].iter().map(move |arc| {
            sum += nodes.ways(arc);
            sum.clone()
        });
        if ends[last] == 0 {
            for (end, sum) in ends.iter_mut().zip(sums.clone()) {
                *end = match sum.to_u64().zip(total.to_u64()) {
                    Some((sum, total)) => ((u128::from(sum) << 64) / u128::from(total)) as u64,
                    None => {
                        ((big(&sum) << 64u8) / big(total)).iter_u64_digits().next().unwrap_or(0)
                    }
                };
            }
            ends[last] = 1;
        }
        let bits = draws.word();
        let at = ends[..last].partition_point(|&end| end < bits);
        if ends[..last].get(at) != Some(&bits) {
            return at;
        }
        let point = big(total) * bits + big(&draws.below(total));
        sums.take_while(|sum| big(sum) << 64u8 <= point).count()
    }
}
