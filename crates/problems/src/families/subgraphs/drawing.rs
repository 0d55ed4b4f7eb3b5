//! The words and pictures of a set of edges.

use std::sync::Arc;

use backtrail_formats::graph::NamedGraph;
use backtrail_formats::read::{Size, counted};
use backtrail_graph::breadth_first::NONE;
use backtrail_graph::{DisjointSets, Incidence};
use backtrail_routes::subgraphs::search::Fault;
use backtrail_routes::subgraphs::wanted::{Shape, Wanted};
use backtrail_view::{Fill, Layout, Mark, Picture, Scene, Tone};
use foldhash::HashMap;
use serde_json::Value;

use super::options::Kind;
use crate::families::costs::with_weights;
use crate::show;

pub(super) struct Drawing {
    pub(super) kind: Kind,
    pub(super) graph: NamedGraph,
    incidence: Arc<Incidence>,
    /// Each name as it is written in a line.
    written: Vec<String>,
    /// For each edge, how many earlier ones join the same vertices; empty if none does.
    keys: Vec<u32>,
    /// The terminals and the ends of the pairs, ascending, each with its pair's number.
    given: Vec<(u32, Option<usize>)>,
}

impl Drawing {
    pub(super) fn new(kind: Kind, terminals: Vec<u32>, graph: NamedGraph, wanted: &Wanted) -> Self {
        let mut given = Vec::new();
        if let Shape::Links(pairs) = &wanted.shape {
            given.extend(
                (1..).zip(pairs).flat_map(|(number, pair)| pair.map(|end| (end, Some(number)))),
            );
        }
        given.extend(terminals.into_iter().map(|terminal| (terminal, None)));
        given.sort_by_key(|given| given.0);
        given.dedup_by_key(|given| given.0);
        // A hyphen joins the ends of an edge, and a bar parts the parts.
        let written = |vertex: u32| match &graph.names[vertex as usize] {
            name if name.contains(['-', '|']) => Value::from(&name[..]).to_string(),
            _ => graph.written(vertex).into_owned(),
        };
        let written = (0..graph.names.len() as u32).map(written).collect();
        let (mut keys, mut seen) = (Vec::new(), HashMap::<_, u32>::default());
        for &(a, b) in graph.edges.iter().take_while(|_| graph.has_parallel_edges) {
            let earlier = seen
                .entry(if graph.is_directed() { (a, b) } else { (a.min(b), a.max(b)) })
                .or_default();
            keys.push(std::mem::replace(earlier, *earlier + 1));
        }
        Self { kind, graph, incidence: wanted.graph.clone(), written, keys, given }
    }

    pub(super) fn title(&self) -> String {
        let vertices = || counted(self.written.len(), "vertex", "vertices");
        let of = self.graph.grid.map_or_else(vertices, |size| format!("a {size} grid"));
        format!("subgraphs {} of {of}", self.kind.name())
    }

    pub(super) fn edge(&self, edge: u32) -> String {
        let mut name = Vec::new();
        self.write_edge(edge, &mut name);
        String::from_utf8_lossy(&name).into()
    }

    /// `A-B`, and for those that are parallel to it `A-B-1`, `A-B-2` and so on. An arc is `A->B`.
    fn write_edge(&self, edge: u32, out: &mut Vec<u8>) {
        let [a, b] = self.incidence.ends[edge as usize].map(|end| &self.written[end as usize]);
        out.extend_from_slice(a.as_bytes());
        out.extend_from_slice(if self.incidence.is_directed { b"->" } else { b"-" });
        out.extend_from_slice(b.as_bytes());
        if let Some(&key @ 1..) = self.keys.get(edge as usize) {
            out.push(b'-');
            show::number(key.into(), out);
        }
    }

    /// Why a move is refused.
    pub(super) fn refusal(&self, fault: Fault, wanted: &Wanted) -> String {
        let name = |vertex: u32| &self.written[vertex as usize];
        let edges = |number: &u32| counted(*number as usize, "edge", "edges");
        let degrees = |vertex: u32| &wanted.degrees[vertex as usize];
        match fault {
            Fault::TooManyAt(at) => {
                format!("{} would have more than {}", name(at), edges(degrees(at).end()))
            }
            Fault::TooFewAt(at) => {
                format!("{} could not have {}", name(at), edges(degrees(at).start()))
            }
            Fault::DeadEnd(at) => format!("{} would be a dead end", name(at)),
            Fault::Fork(at) => format!("two edges would leave {}, or two would enter it", name(at)),
            Fault::TooMany => format!("there would be more than {}", edges(wanted.size.end())),
            Fault::TooFew => format!("there could not be {}", edges(wanted.size.start())),
            Fault::Cycle => "a cycle would close".into(),
            Fault::ClosesEarly => "the cycle would close without some of the edges taken".into(),
            Fault::Apart([a, b]) if wanted.graph.is_directed => {
                let within = format!(" within {}", edges(wanted.size.end()));
                let within = if wanted.is_sized { &within[..] } else { "" };
                format!("no way would lead from {} to {}{within}", name(a), name(b))
            }
            Fault::Apart([a, b]) if wanted.is_sized || wanted.optimum.is_some() => {
                format!(
                    "{} and {} could not be joined within {}",
                    name(a),
                    name(b),
                    edges(wanted.size.end())
                )
            }
            Fault::Apart([a, b]) => format!("{} and {} could not be joined", name(a), name(b)),
            Fault::Inside(edge) => {
                format!("{} would be left out, and yet lie within a part", self.edge(edge))
            }
            Fault::PartTooLarge => "a part would be too large".into(),
            Fault::VertexTooLarge(at) => format!("{} alone is too large for a part", name(at)),
            Fault::Parts => "the vertices could not make that many parts of those sizes".into(),
            Fault::TooCostly => "no solution would be as good as the best".into(),
        }
    }

    /// Why there is no solution at all.
    pub(super) fn obstacle(&self, fault: Fault, wanted: &Wanted) -> String {
        match fault {
            Fault::TooManyAt(at) if wanted.degrees[at as usize].is_empty() => {
                format!("no number of edges at {} fits all the rules", self.written[at as usize])
            }
            Fault::TooMany if wanted.size.is_empty() => "no set of edges fits all the rules".into(),
            _ => self.refusal(fault, wanted),
        }
    }

    /// The part of each vertex, numbered from 0 as they first appear.
    fn parts(&self, solution: &[i64]) -> Vec<u32> {
        let mut sets = DisjointSets::new(self.written.len());
        solution.iter().for_each(|&edge| _ = sets.join(self.incidence.ends[edge as usize]));
        let (mut numbers, mut parts) = (vec![NONE; self.written.len()], 0);
        let part = |vertex| {
            let number = &mut numbers[sets.root(vertex) as usize];
            if *number == NONE {
                (*number, parts) = (parts, parts + 1);
            }
            *number
        };
        (0..self.written.len() as u32).map(part).collect()
    }

    /// The vertices of each part.
    fn members(&self, solution: &[i64]) -> Vec<Vec<u32>> {
        let mut members = Vec::new();
        for (vertex, part) in (0..).zip(self.parts(solution)) {
            members.resize(members.len().max(part as usize + 1), Vec::new());
            members[part as usize].push(vertex);
        }
        members
    }

    pub(super) fn line(&self, solution: &[i64], out: &mut Vec<u8>) {
        let name = |vertex: u32, out: &mut Vec<u8>| {
            out.extend_from_slice(self.written[vertex as usize].as_bytes())
        };
        if self.kind == Kind::Partitions {
            for (number, part) in self.members(solution).into_iter().enumerate() {
                out.extend_from_slice(if number > 0 { b" | " } else { b"" });
                show::spaced(part, out, name);
            }
            return;
        }
        show::spaced(solution, out, |&edge, out| self.write_edge(edge as u32, out));
    }

    /// The edges, or the parts, as lists of vertices. A grid's are `[row, column]`. Where some edges
    /// are parallel, each ends with its key.
    pub(super) fn data(&self, solution: &[i64]) -> Value {
        let vertex = |&vertex: &u32| match self.graph.grid.map(|size| size.cell(vertex as usize)) {
            Some(cell) => Value::from([cell.row, cell.column]),
            None => Value::from(&self.graph.names[vertex as usize][..]),
        };
        let edge = |&edge: &i64| {
            let key = self.keys.get(edge as usize).map(|&key| key.into());
            self.incidence.ends[edge as usize].iter().map(vertex).chain(key).collect::<Value>()
        };
        if self.kind == Kind::Partitions {
            self.members(solution)
                .iter()
                .map(|part| Value::from_iter(part.iter().map(vertex)))
                .collect()
        } else {
            solution.iter().map(edge).collect()
        }
    }

    fn given(&self, vertex: u32) -> Option<Mark> {
        let (_, pair) =
            self.given[self.given.binary_search_by_key(&vertex, |given| given.0).ok()?];
        Some(Mark::new(pair.map_or(String::new(), |number| number.to_string()), Tone::Given))
    }

    pub(super) fn place(&self, edge: u32) -> usize {
        self.written.len() + edge as usize
    }

    /// What taking an edge does to a scene.
    pub(super) fn marks(&self, edge: u32) -> [(usize, Mark); 3] {
        let [a, b] = self.incidence.ends[edge as usize];
        let end = |end: u32| (end as usize, self.given(end).unwrap_or(Mark::new("", Tone::Chosen)));
        [end(a), end(b), (self.place(edge), Mark::default().after(a as usize))]
    }

    pub(super) fn empty_scene(&self) -> Scene {
        let edges = self.graph.edges.iter().map(|&(a, b)| (a as usize, b as usize)).collect();
        let (names, columns) = (self.graph.names.clone(), self.graph.grid.map(|size| size.columns));
        let mut scene = Scene::new(match self.incidence.is_directed {
            true => Layout::DirectedSubgraph { names, edges },
            false => Layout::Subgraph { names, edges, columns },
        });
        for &(vertex, _) in &self.given {
            scene.set(vertex as usize, self.given(vertex).unwrap_or_default());
        }
        scene
    }

    /// The empty scene with the weights, and a caption that goes on to say `more`.
    pub(super) fn weighted_scene(&self, more: Option<&str>) -> Scene {
        let weights = self.graph.weights.as_ref().map(|it| (it.units.iter().copied(), it.places));
        with_weights(self.empty_scene(), weights, more)
    }

    pub(super) fn scene(&self, solution: &[i64]) -> Scene {
        let mut scene = self.weighted_scene(None);
        let marks = solution.iter().flat_map(|&edge| self.marks(edge as u32));
        marks.for_each(|(place, mark)| scene.set(place, mark));
        if self.kind == Kind::Partitions {
            for (vertex, part) in self.parts(solution).into_iter().enumerate() {
                scene.set(
                    vertex,
                    Mark::new((part + 1).to_string(), Tone::Chosen).filled(Fill::Group(part)),
                );
            }
        } else if self.incidence.is_directed {
            // Numbers show which way the cycle leads, more plainly than small arrows do.
            let arcs = solution.iter().map(|&edge| self.incidence.ends[edge as usize].into());
            let next: HashMap<u32, u32> = arcs.collect();
            let round = std::iter::successors(next.keys().min(), |vertex| next.get(vertex));
            for (step, &vertex) in (1..=next.len()).zip(round) {
                let tone = self.given(vertex).map_or(Tone::Chosen, |mark| mark.tone);
                scene.set(vertex as usize, Mark::new(step.to_string(), tone));
            }
        }
        scene
    }

    pub(super) fn picture(&self, solution: &[i64]) -> Picture {
        if let Some(size) = self.graph.grid {
            return self.grid_picture(size, solution);
        }
        let (mut picture, mut line) = (Picture::default(), Vec::new());
        self.line(solution, &mut line);
        match &*String::from_utf8_lossy(&line) {
            "" => picture.push("no edges", Tone::Faint),
            line => picture.push(line, Tone::Chosen),
        }
        picture.newline();
        picture
    }

    /// A vertex shows its part or its pair, and else whether it is a terminal or has an edge.
    fn grid_picture(&self, Size { rows, columns }: Size, solution: &[i64]) -> Picture {
        let has = |edge: u32| solution.binary_search(&edge.into()).is_ok();
        let joins = |from: usize, to: usize| {
            self.incidence.edge_between(from as u32, to as u32).is_some_and(has)
        };
        let parts = (self.kind == Kind::Partitions).then(|| self.parts(solution));
        let sign = |vertex: u32| match (&parts, self.given(vertex)) {
            (Some(parts), _) => ((parts[vertex as usize] + 1).to_string(), Tone::Plain),
            (_, Some(mark)) => {
                (if mark.text.is_empty() { "@".into() } else { mark.text }, Tone::Given)
            }
            _ if self.incidence.edges(vertex).iter().copied().any(has) => {
                ("o".into(), Tone::Chosen)
            }
            _ => ("·".into(), Tone::Faint),
        };
        let signs: Vec<_> = (0..(rows * columns) as u32).map(sign).collect();
        let step = 2 + signs.iter().map(|sign| sign.0.chars().count()).max().unwrap_or(1);
        let mut picture = Picture::default();
        for row in (0..rows).map(|row| row * columns..(row + 1) * columns) {
            for (at, (text, tone)) in row.clone().zip(&signs[row.clone()]) {
                picture.push(text, *tone);
                if at + 1 < row.end {
                    let link = if joins(at, at + 1) { "─" } else { " " };
                    picture.push(&link.repeat(step - text.chars().count()), Tone::Chosen);
                }
            }
            picture.newline();
            if row.end < signs.len() {
                let links = row
                    .map(|at| format!("{:step$}", if joins(at, at + columns) { "│" } else { "" }));
                // A line with nothing on it would seem to end the picture.
                match links.collect::<String>().trim_end() {
                    "" => picture.push(" ", Tone::Plain),
                    links => picture.push(links, Tone::Chosen),
                }
                picture.newline();
            }
        }
        picture
    }
}
