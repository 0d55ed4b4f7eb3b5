//! The search tree as a picture. It grows from left to right, with a row for each leaf, so that
//! every move and every reason can be read.

use std::io::{self, Write};

use super::tree::{Fate, Node, Tree};
use crate::Summary;
use crate::markup::{escaped, label, svg_file, text_width};

const MARGIN: f32 = 24.0;
const ROW: f32 = 26.0;
const GAP: f32 = 32.0;
const FONT: f32 = 13.0;
const WIDEST_NAME: f32 = 280.0;

pub(crate) fn write(
    tree: &Tree,
    title: &str,
    summary: &Summary,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut sheet = Sheet::default();
    let mut top = MARGIN + 10.0;
    sheet.write(title, "heading", (MARGIN, top), 20.0);
    for line in [summary.to_string()].into_iter().chain(summary.cut_notice()) {
        top += ROW;
        sheet.write(&line, "muted", (MARGIN, top), FONT);
    }

    let nodes = &tree.nodes;
    let (columns, heights) = (columns(nodes), heights(nodes, top + 1.5 * ROW));
    let mut branches = [String::new(), String::new(), String::new()];
    for ((node, &y), fruitful) in nodes.iter().zip(&heights).zip(tree.fruitful()) {
        let (x, width) = columns[node.depth];
        sheet.draw(node, (x, y), width);
        if node.depth > 0 {
            let refused = matches!(node.fate, Fate::Refused(_));
            let (from, fork) = (x - GAP, x - GAP / 2.0);
            branches[if fruitful { 2 } else { usize::from(!refused) }] +=
                &format!("M{from} {}H{fork}V{y}H{x}", heights[node.parent]);
        }
    }
    let kinds = ["branch refused", "branch", "branch fruitful"].iter().zip(branches);
    let branches = kinds.map(|(class, d)| format!("<path class=\"{class}\" d=\"{d}\"/>\n"));
    let body = branches.collect::<String>() + &sheet.body;
    let size = (sheet.right + MARGIN, heights.into_iter().fold(top, f32::max) + ROW / 2.0 + MARGIN);
    out.write_all(svg_file(title, size, &body).as_bytes())
}

/// The left edge and the width of the boxes at each depth.
fn columns(nodes: &[Node]) -> Vec<(f32, f32)> {
    let mut widths = Vec::<f32>::new();
    for node in nodes {
        widths.resize(widths.len().max(node.depth + 1), 0.0);
        widths[node.depth] =
            widths[node.depth].max(text_width(&node.name, FONT).min(WIDEST_NAME) + 12.0);
    }
    let place = |x: &mut f32, width| Some((std::mem::replace(x, *x + width + GAP), width));
    widths.into_iter().scan(MARGIN, place).collect()
}

/// The height of each node: leaves on rows from `top`, and a parent midway along its children.
fn heights(nodes: &[Node], top: f32) -> Vec<f32> {
    let is_leaf = |at: usize| nodes.get(at + 1).is_none_or(|next| next.parent != at);
    let mut row = (0..nodes.len()).filter(|&at| is_leaf(at)).count();
    let mut heights = vec![0.0; nodes.len()];
    let mut last_child = vec![None; nodes.len()];
    for (at, node) in nodes.iter().enumerate().rev() {
        heights[at] = match last_child[at] {
            Some(last) => f32::midpoint(heights[at + 1], last).round(),
            None => {
                row -= 1;
                top + row as f32 * ROW
            }
        };
        last_child[node.parent].get_or_insert(heights[at]);
    }
    heights
}

#[derive(Default)]
struct Sheet {
    body: String,
    /// How far anything reaches.
    right: f32,
}

impl Sheet {
    fn write(&mut self, text: &str, class: &str, (x, y): (f32, f32), size: f32) {
        self.right = self.right.max(x + text_width(text, size));
        let (y, text) = ((y + size * 0.35).round(), escaped(text));
        self.body +=
            &format!(r#"<text class="{class}" x="{x}" y="{y}" font-size="{size}">{text}</text>"#);
    }

    fn draw(&mut self, node: &Node, (x, y): (f32, f32), width: f32) {
        match &node.fate {
            Fate::Refused(reason) => {
                self.body += &format!(
                    r#"<g class="node refused"><path d="M{} {}l8 8m0-8l-8 8"/>"#,
                    x + 4.0,
                    y - 4.0
                );
                self.write(&format!("{}: {reason}", node.name), "muted", (x + 18.0, y), FONT);
            }
            Fate::Deduced(reason) => {
                self.body += &format!(
                    r#"<g class="node deduced"><path d="M{} {y}l5 5l5-5l-5-5z"/>"#,
                    x + 3.0
                );
                self.write(&format!("{}: {reason}", node.name), "muted", (x + 18.0, y), FONT);
            }
            Fate::Accepted => self.pill("accepted", &node.name, (x, y), width),
            Fate::Solution(number) => {
                self.pill("solution", &node.name, (x, y), width);
                // Above the branch that leaves a solution with more below it.
                self.write(&format!("★ {number}"), "star", (x + width + 3.0, y - 7.0), 11.0);
            }
        }
        self.body += "</g>\n";
    }

    fn pill(&mut self, class: &str, name: &str, (x, y): (f32, f32), width: f32) {
        self.right = self.right.max(x + width);
        let top = y - 10.0;
        self.body += &format!(
            r#"<g class="node {class}"><rect x="{x}" y="{top}" width="{width}" height="20" rx="10"/>"#
        );
        self.body += &label(name, "name", (x + width / 2.0, y), FONT, width - 12.0);
    }
}
