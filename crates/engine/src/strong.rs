//! Strong components, by Tarjan's depth-first search.

use crate::{Reason, StopCheck};

const NONE: u32 = u32::MAX;

/// The strong components that can be reached from some roots. No arc leads to a later one.
#[derive(Debug)]
pub struct StrongComponents {
    /// Each vertex's component, or `u32::MAX`.
    pub component: Vec<u32>,
    members: Vec<u32>,
    /// Where each component's members start, and where the last one's end.
    starts: Vec<u32>,
}

impl StrongComponents {
    pub fn new<'a>(
        (vertices, neighbours): (usize, impl Fn(u32) -> &'a [u32]),
        roots: impl Iterator<Item = u32>,
        stop: &mut StopCheck,
    ) -> Result<Self, Reason> {
        let (mut component, mut members, mut starts) = (vec![NONE; vertices], Vec::new(), vec![0]);
        // The vertices whose component is not complete yet, and the place of each among them.
        let (mut pending, mut places) = (Vec::new(), vec![NONE; vertices]);
        // A vertex, how many of its neighbours were tried, and the lowest place that it leads to.
        let mut stack: Vec<(u32, u32, u32)> = Vec::new();
        for root in roots {
            let mut next = Some(root).filter(|&root| places[root as usize] == NONE);
            loop {
                stop.tick(1)?;
                if let Some(vertex) = next.take() {
                    places[vertex as usize] = pending.len() as u32;
                    stack.push((vertex, 0, pending.len() as u32));
                    pending.push(vertex);
                }
                let Some((vertex, tried, low)) = stack.last_mut() else { break };
                if let Some(&to) = neighbours(*vertex).get(*tried as usize) {
                    *tried += 1;
                    match places[to as usize] {
                        NONE => next = Some(to),
                        place if component[to as usize] == NONE => *low = place.min(*low),
                        _ => {}
                    }
                    continue;
                }
                let (place, low) = (places[*vertex as usize], *low);
                stack.pop();
                if low == place {
                    for member in pending.drain(place as usize..) {
                        component[member as usize] = starts.len() as u32 - 1;
                        members.push(member);
                    }
                    starts.push(members.len() as u32);
                } else if let Some((_, _, above)) = stack.last_mut() {
                    *above = low.min(*above);
                }
            }
        }
        Ok(Self { component, members, starts })
    }

    /// The vertices of each component.
    pub fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.starts.windows(2).map(|span| &self.members[span[0] as usize..span[1] as usize])
    }

    /// The most vertices in one component.
    pub fn largest(&self) -> usize {
        self.iter().map(<[u32]>::len).max().unwrap_or(0)
    }
}
