//! The viewer: one HTML file that holds its script, its style and the trace.
//!
//! The trace goes in as JSON, deflated and in base 64, so no text from a user's file ever meets the
//! HTML parser. `page/recording.js` reads it and describes its fields.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::Hash;
use std::io::{self, BufWriter, Write};

use base64::prelude::BASE64_STANDARD;
use base64::write::EncoderWriter;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use super::Output;
use super::prospects::Prospects;
use crate::drawing::{Drawing, Look};
use crate::markup::{DRAWING_STYLE, PALETTE, escaped, portable_style};
use crate::{Deduction, Event, Layout, Mark, Prospect, Scene, Summary, Tally, Tone};

const BODY: &str = include_str!("../../page/body.html");
const PAGE_STYLE: &str = include_str!("../../page/page.css");

/// The script's modules, each after those that it imports.
const MODULES: [&str; 19] = [
    include_str!("../../page/dom.js"),
    include_str!("../../page/recording.js"),
    include_str!("../../page/camera.js"),
    include_str!("../../page/trail.js"),
    include_str!("../../page/candidates.js"),
    include_str!("../../page/tray.js"),
    include_str!("../../page/prospects.js"),
    include_str!("../../page/board.js"),
    include_str!("../../page/keywords.js"),
    include_str!("../../page/outline.js"),
    include_str!("../../page/branches.js"),
    include_str!("../../page/tree.js"),
    include_str!("../../page/chart.js"),
    include_str!("../../page/algorithm.js"),
    include_str!("../../page/caption.js"),
    include_str!("../../page/player.js"),
    include_str!("../../page/quiz.js"),
    include_str!("../../page/address.js"),
    include_str!("../../page/main.js"),
];

const ACCEPT: u32 = 0;
const REJECT: u32 = 1;
const UNDO: u32 = 2;
const SOLUTION: u32 = 3;
const DEDUCE: u32 = 4;
const REFUTE: u32 = 5;

pub(crate) struct Page {
    scene: Scene,
    check: String,
    /// Each event as its kind and then its fields. A list is its length and then its items.
    events: Vec<u32>,
    texts: Numbering<String>,
    looks: Numbering<Look>,
    /// The places that events mention.
    places: BTreeSet<usize>,
    text_bytes: usize,
    prospects: Prospects,
    /// The offsets of the root or the last attempt, and of its deductions. A node's offset is one more
    /// than the place of its event, and the root's is 0.
    latest: Vec<u32>,
}

impl Default for Page {
    fn default() -> Self {
        Self {
            scene: Scene::new(Layout::Table { labels: Vec::new() }),
            check: String::new(),
            events: Vec::new(),
            texts: Numbering(HashMap::new()),
            looks: Numbering(HashMap::new()),
            places: BTreeSet::new(),
            text_bytes: 0,
            prospects: Prospects::default(),
            latest: vec![0],
        }
    }
}

/// Gives each distinct value the next number.
struct Numbering<T>(HashMap<T, u32>);

impl<T: Eq + Hash> Numbering<T> {
    /// The value's number, and whether it is new.
    fn number(&mut self, value: T) -> (u32, bool) {
        let next = self.0.len() as u32;
        let number = *self.0.entry(value).or_insert(next);
        (number, number == next)
    }

    fn into_values(self) -> Vec<T> {
        let mut numbered: Vec<_> = self.0.into_iter().collect();
        numbered.sort_unstable_by_key(|&(_, number)| number);
        numbered.into_iter().map(|(value, _)| value).collect()
    }
}

impl Page {
    /// What an entry in a numbering costs beside its text.
    const ENTRY_BYTES: usize = 48;

    fn number(&mut self, text: String) -> u32 {
        let bytes = Self::ENTRY_BYTES + text.len();
        let (number, is_new) = self.texts.number(text);
        self.text_bytes += if is_new { bytes } else { 0 };
        number
    }

    fn push_places(&mut self, mut places: Vec<usize>) {
        places.retain(|&place| place < self.scene.marks().len());
        self.events.push(places.len() as u32);
        self.events.extend(places.iter().map(|&place| place as u32));
        self.places.extend(places);
    }

    /// Each change is a place, a look, and one more than the place that its line comes from, or 0.
    fn push_changes(&mut self, mut changes: Vec<(usize, Mark)>) {
        let places = self.scene.marks().len();
        changes.retain(|&(place, _)| place < places);
        self.events.push(changes.len() as u32);
        for (place, mark) in changes {
            let bytes = Self::ENTRY_BYTES + mark.text.len();
            let (look, from) = Look::of(&self.scene, place, mark);
            let (look, is_new) = self.looks.number(look);
            self.text_bytes += if is_new { bytes } else { 0 };
            let from = from.filter(|&from| from < places);
            self.events.extend([place as u32, look, from.map_or(0, |from| from as u32 + 1)]);
            self.places.insert(place);
            self.places.extend(from);
        }
    }

    fn push_deduction(&mut self, kind: u32, deduction: Deduction) {
        // A board shows the facts in their places, and needs no list of them.
        let is_board = matches!(self.scene.layout(), Layout::Board { .. });
        let argument = if is_board { deduction.reason.clone() } else { deduction.argument() };
        let Deduction { name, reason, causes, changes, .. } = deduction;
        let targets = Vec::from_iter(changes.last().map(|change| change.0));
        self.push_node(kind, [name, argument], [targets, causes], changes);
        let rule = self.number(reason);
        self.events.push(rule);
    }

    fn push_node(
        &mut self,
        kind: u32,
        texts: [String; 2],
        places: [Vec<usize>; 2],
        changes: Vec<(usize, Mark)>,
    ) {
        self.events.push(kind);
        if matches!(kind, ACCEPT | REJECT) {
            self.latest.clear();
        }
        self.latest.push(self.events.len() as u32);
        let texts = texts.map(|text| self.number(text));
        self.events.extend(texts);
        places.into_iter().for_each(|places| self.push_places(places));
        self.push_changes(changes);
    }

    fn push_prospects(&mut self, lists: Vec<Vec<Prospect>>) {
        let (mut prospects, mut lists) = (std::mem::take(&mut self.prospects), lists.into_iter());
        for offset in std::mem::take(&mut self.latest) {
            let mut list = lists.next().unwrap_or_default();
            list.retain(|prospect| match prospect.place() {
                Some(place) if place >= self.scene.marks().len() => false,
                place => {
                    self.places.extend(place);
                    true
                }
            });
            prospects.add(offset, list, |text| self.number(text));
        }
        self.prospects = prospects;
    }

    fn write_data(mut self, title: &str, summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
        let events = std::mem::take(&mut self.events);
        let marks = Drawing::marks_above_backdrop(&self.scene);
        self.push_changes(marks.map(|(place, mark)| (place, mark.clone())).collect());
        let looks = self.looks.into_values();
        let drawing = Drawing::new(&self.scene, looks.iter().map(|look| look.mark.text.as_str()));
        let data = Data {
            title,
            check: self.check,
            cut: summary.cut_notice(),
            total: summary.total,
            depths: &summary.depths,
            texts: self.texts.into_values(),
            start: self.events,
            events,
            glyphs: looks.iter().map(|look| drawing.glyph(look)).collect(),
            outlines: self
                .places
                .iter()
                .filter_map(|&at| Some((at, drawing.outline(at)?)))
                .collect(),
            settled: looks.iter().map(|look| look.mark.tone != Tone::Faint).collect(),
            prospects: Some(self.prospects).filter(|prospects| !prospects.is_empty()),
            centres: self.places.into_iter().map(|place| (place, drawing.centre(place))).collect(),
            scene: (!self.scene.marks().is_empty()).then_some(&drawing),
            style: portable_style(),
        };
        let deflater =
            ZlibEncoder::new(EncoderWriter::new(out, &BASE64_STANDARD), Compression::new(4));
        let mut buffer = BufWriter::new(deflater);
        serde_json::to_writer(&mut buffer, &data)?;
        buffer.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?.finish().map(drop)
    }
}

#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    check: String,
    cut: Option<String>,
    total: Tally,
    depths: &'a [Tally],
    texts: Vec<String>,
    start: Vec<u32>,
    events: Vec<u32>,
    glyphs: Vec<String>,
    outlines: BTreeMap<usize, String>,
    settled: Vec<bool>,
    prospects: Option<Prospects>,
    centres: BTreeMap<usize, (f32, f32)>,
    scene: Option<&'a Drawing>,
    style: String,
}

impl Output for Page {
    fn add(&mut self, event: Event, _: &Summary, _: &mut dyn Write) -> io::Result<()> {
        match event {
            Event::Start(scene) => self.scene = scene,
            Event::Accept { name, targets, changes, .. } => {
                self.push_node(ACCEPT, [name, String::new()], [targets, Vec::new()], changes);
            }
            Event::Reject { name, targets, reason, conflicts, chain, .. } => {
                self.push_node(REJECT, [name, reason], [targets, conflicts], Vec::new());
                self.events.push(chain.len() as u32);
                chain.into_iter().for_each(|link| self.push_deduction(DEDUCE, link));
            }
            Event::Deduce { deduction, .. } => self.push_deduction(DEDUCE, deduction),
            Event::Refute(refutation) => self.push_deduction(REFUTE, refutation),
            Event::Check(check) => self.check = check,
            Event::Prospects(lists) => self.push_prospects(lists),
            Event::Undo { .. } => self.events.push(UNDO),
            Event::Solution { .. } => self.events.push(SOLUTION),
        }
        Ok(())
    }

    fn held_bytes(&self) -> usize {
        size_of_val(&self.events[..]) + self.text_bytes + self.prospects.bytes()
    }

    fn finish(
        self: Box<Self>,
        title: &str,
        summary: &Summary,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let heading = escaped(title);
        write!(
            out,
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{heading} · Backtrail</title>
<style>
{PALETTE}{DRAWING_STYLE}{PAGE_STYLE}</style>
{BODY}<script id="recording" type="application/octet-stream">"#
        )?;
        self.write_data(title, summary, out)?;
        writeln!(out, "</script>\n<script type=\"module\">")?;
        // Joined into one module, they share a scope and need no imports.
        for line in MODULES.iter().flat_map(|module| module.lines()) {
            if !line.starts_with("import ") {
                writeln!(out, "{line}")?;
            }
        }
        writeln!(out, "</script>\n</html>")
    }
}
