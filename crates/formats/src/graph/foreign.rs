//! The formats of other graph tools, by their signatures. One that is not read is refused by name, with a
//! way to turn it into one that is.

use backtrail::InputError;

use super::GraphFormat;
use super::rows::Row;

pub(crate) fn format(text: &str, top: &[Row]) -> Result<Option<GraphFormat>, InputError> {
    let Some(first) = top.first() else { return Ok(None) };
    let texts: Vec<String> = top
        .iter()
        .map(|row| row.text.chars().take(200).collect::<String>().to_lowercase())
        .collect();
    let starts = |prefix: &str| texts.iter().any(|text| text.starts_with(prefix));
    let is_xml =
        |tag: &str| first.text.starts_with('<') && texts.iter().any(|text| text.contains(tag));
    // `graph` and perhaps a name, then the bracket, on that line or the next.
    let opens = |keyword: &str, bracket: char| {
        texts.iter().enumerate().any(|(at, text)| {
            let text = text.strip_prefix("strict ").unwrap_or(text);
            let rest =
                text.strip_prefix(keyword).filter(|rest| !rest.starts_with(char::is_alphanumeric));
            rest.is_some_and(|rest| match rest.split_once(bracket) {
                // Not the data of a networkx edge, nor a name in brackets.
                Some((name, inside)) if bracket == '[' => {
                    name.trim().is_empty() && (!rest.ends_with(']') || inside.contains('['))
                }
                Some((name, inside)) => !name.contains('=') && !inside.starts_with(['}', '\'']),
                None => {
                    texts.get(at + 1).is_some_and(|next| next.strip_prefix(bracket) == Some(""))
                }
            })
        })
    };
    let networkx = |function: &str| {
        format!(
            "python -c \"import json, networkx as nx; \
             print(json.dumps(nx.node_link_data(nx.{function}('FILE')), default=str))\" > graph.json"
        )
    };
    let value = first.text.split_once("= ").map_or(first.text, |(_, value)| value);
    let is_dictionary = value == "{" || (value.starts_with('{') && value.contains(':'));
    let (name, command) = if is_xml("<graphml") {
        return Ok(Some(GraphFormat::GraphMl));
    } else if is_xml("<gexf") {
        ("GEXF", networkx("read_gexf"))
    } else if opens("graph", '{') || opens("digraph", '{') {
        ("DOT", "gv2gml FILE > graph.gml".into())
    } else if opens("graph", '[') {
        return Ok(Some(GraphFormat::Gml));
    } else if starts("*vertices") {
        ("Pajek", networkx("read_pajek"))
    } else if is_dictionary && first.text.starts_with('{') && text.contains("\"nodes\"") {
        return Ok(Some(GraphFormat::Json));
    } else if is_dictionary {
        return Err(first.line.error(
            "this is JSON or a dictionary, but not networkx's node-link or adjacency data; write it \
             as an edge list",
        ));
    } else {
        return Ok(None);
    };
    Err(InputError::new(format!("this is {name}, which is not read; convert it with: {command}")))
}
