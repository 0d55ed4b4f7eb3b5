//! The search tree in Graphviz's DOT language.

use std::io::{self, Write};

use super::tree::{Fate, Tree};
use crate::Summary;
use crate::markup::printable;

const DEFAULTS: &str = r##"  rankdir=LR; ordering=out; nodesep=0.08; splines=false; labelloc=t; labeljust=l; fontname=Helvetica;
  node [shape=box, style="rounded,filled", color="#2457d6", fillcolor="#e2eafd", fontname=Helvetica, fontsize=11, height=0.3];
  edge [arrowhead=none, tailport=e, headport=w, color="#8791a3"];"##;
const REFUSED: &str = r##", class=refused, style=dashed, color="#c22f2a", fontcolor="#c22f2a""##;
const DEDUCED: &str = r##", class=deduced, style=dotted"##;
const SOLUTION: &str = r##", class=solution, peripheries=2, color="#0d7a4a", fillcolor="#d9f3e5""##;

pub(crate) fn write(
    tree: &Tree,
    title: &str,
    summary: &Summary,
    out: &mut dyn Write,
) -> io::Result<()> {
    let heading = [title.into(), summary.to_string()].into_iter().chain(summary.cut_notice());
    let heading: String = heading.map(|line| quoted(&line) + r"\l").collect();
    writeln!(out, "digraph search {{\n{DEFAULTS}\n  label=\"{heading}\";")?;
    for ((at, node), fruitful) in tree.nodes.iter().enumerate().zip(tree.fruitful()) {
        let (remark, look) = match &node.fate {
            Fate::Accepted => (String::new(), ""),
            Fate::Refused(reason) => (format!(r"\n{}", quoted(reason)), REFUSED),
            Fate::Deduced(reason) => (format!(r"\n{}", quoted(reason)), DEDUCED),
            Fate::Solution(number) => (format!(r"\nsolution {number}"), SOLUTION),
        };
        writeln!(out, r#"  n{at} [label="{}{remark}"{look}];"#, quoted(&node.name))?;
        let line = match node.fate {
            Fate::Refused(_) => " [style=dashed]",
            _ if fruitful => r##" [color="#0d7a4a", penwidth=2.5]"##,
            _ => "",
        };
        if at > 0 {
            writeln!(out, "  n{} -> n{at}{line};", node.parent)?;
        }
    }
    writeln!(out, "}}")
}

/// Text for a quoted label. Graphviz reads backslash escapes in those, and HTML entities too.
fn quoted(text: &str) -> String {
    printable(text).replace('\\', r"\\").replace('"', r#"\""#).replace('&', "&amp;")
}
