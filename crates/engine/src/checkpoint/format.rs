//! The bytes of a checkpoint. Whatever a later format changes goes on being read, in `legacy`.
//!
//! ```text
//! backtrail checkpoint 2 \n
//! {the header, as one line of JSON} \n
//! the method's state: any bytes, none before the first save and after the last
//! \n sha256 <64 hexadecimal digits, over all bytes before this line's \n> \n
//! ```

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::legacy::OLDEST_FORMAT;
use super::{CheckpointError, Label, Summary};

const MAGIC: &str = "backtrail checkpoint ";
const VERSION: u32 = 2;
const TRAILER_BYTES: u64 = 73;
const BUFFER_BYTES: usize = 1 << 16;

#[derive(Serialize, Deserialize)]
struct Header {
    problem: String,
    fingerprint: String,
    method: String,
    revision: u32,
    shard: Option<String>,
    optimum: Option<i64>,
    finished: bool,
    counted: String,
    cut: Option<u64>,
    #[serde(default)]
    arguments: Vec<String>,
}

impl Header {
    fn parse(line: &[u8]) -> Option<Summary> {
        let Self {
            problem,
            fingerprint,
            method,
            revision,
            shard,
            optimum,
            finished,
            counted,
            cut,
            arguments,
        } = serde_json::from_slice(line).ok()?;
        let shard = shard.map(|shard| shard.parse()).transpose().ok()?;
        let label =
            Label { problem, fingerprint, method, revision, shard, optimum, cut, arguments };
        Some(Summary { label, finished, counted: counted.parse().ok()? })
    }
}

fn trailer(hash: Sha256) -> String {
    format!("\nsha256 {:x}\n", hash.finalize())
}

struct Hashing<'a>(&'a File, Sha256);

impl Write for Hashing<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Fills an empty file and syncs it. Returns where the state lies.
pub(super) fn write(
    mut file: &File,
    summary: &Summary,
    state: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<Range<u64>> {
    let Label { problem, fingerprint, method, revision, shard, optimum, cut, arguments } =
        summary.label.clone();
    let (shard, counted) = (shard.map(|shard| shard.to_string()), summary.counted.to_string());
    let finished = summary.finished;
    let header = Header {
        problem,
        fingerprint,
        method,
        revision,
        shard,
        optimum,
        finished,
        counted,
        cut,
        arguments,
    };
    let head = format!("{MAGIC}{VERSION}\n{}\n", serde_json::to_string(&header)?);

    let mut out = BufWriter::with_capacity(BUFFER_BYTES, Hashing(file, Sha256::new()));
    out.write_all(head.as_bytes())?;
    state(&mut out)?;
    let Hashing(_, hash) = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    let end = file.stream_position()?;
    file.write_all(trailer(hash).as_bytes())?;
    file.sync_all()?;
    Ok(head.len() as u64..end)
}

/// Verifies a file. Returns its summary and where the state lies.
pub(super) fn read(file: &File, path: &Path) -> Result<(Summary, Range<u64>), CheckpointError> {
    parse(file)
        .map_err(CheckpointError::reading(path))?
        .map_err(|why| CheckpointError::refused(path, why))
}

fn parse(file: &File) -> io::Result<Result<(Summary, Range<u64>), String>> {
    let mut input = BufReader::with_capacity(BUFFER_BYTES, file);
    let mut first = Vec::new();
    input.by_ref().take(64).read_until(b'\n', &mut first)?;
    let version = str::from_utf8(&first).ok().and_then(|line| line.strip_prefix(MAGIC));
    match version.and_then(|version| version.trim_end().parse::<u32>().ok()) {
        Some(OLDEST_FORMAT..=VERSION) => {}
        Some(newer) if newer > VERSION => {
            return Ok(Err(format!("has format version {newer}, which needs a newer Backtrail")));
        }
        _ => return Ok(Err("is not a Backtrail checkpoint, or is damaged".into())),
    }

    let end = file.metadata()?.len().saturating_sub(TRAILER_BYTES);
    let (mut hash, mut found) = (Sha256::new(), Vec::new());
    input.rewind()?;
    io::copy(&mut input.by_ref().take(end), &mut hash)?;
    input.read_to_end(&mut found)?;
    if found != trailer(hash).as_bytes() {
        return Ok(Err("is damaged: its checksum does not match".into()));
    }

    let mut header = Vec::new();
    input.seek(SeekFrom::Start(first.len() as u64))?;
    input.read_until(b'\n', &mut header)?;
    let start = (first.len() + header.len()) as u64;
    let summary = Header::parse(&header).filter(|_| start <= end);
    Ok(summary.map(|summary| (summary, start..end)).ok_or("is damaged: a bad header".into()))
}
