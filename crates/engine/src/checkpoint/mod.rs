//! Saving a count so that it survives a crash.
//!
//! A checkpoint is one file, locked while in use and only ever replaced whole. Its label says what is
//! being counted and how; the state after the label belongs to that method.

mod format;
mod legacy;
mod merge;
mod store;
mod work;

use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use web_time::Instant;

pub use self::merge::merge;
use self::store::Store;
pub(crate) use self::work::{Navigator, Node, Work};
use crate::{Count, Shard};

/// What a checkpoint belongs to. One with another label is refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// The problem in a few words, for messages.
    pub problem: String,
    /// The SHA-256 of the instance, in hexadecimal.
    pub fingerprint: String,
    /// The method that counts.
    pub method: String,
    /// The method's revision. Raise it whenever its shards or its saved state change their meaning.
    pub revision: u32,
    /// The part being counted, or `None` for the whole.
    pub shard: Option<Shard>,
    /// The optimum, where only the solutions that reach it are counted.
    pub optimum: Option<i64>,
    /// For a shard that is a set of cases: where the problem was cut. Shards
    /// with the same cut fit together, whatever their methods.
    pub cut: Option<u64>,
    /// The arguments that state the problem again, for messages. They are not compared.
    pub arguments: Vec<String>,
}

impl Label {
    /// A label for the whole of a plain search, at revision 1. `instance` must hold everything that
    /// the count and the order of the moves depend on.
    pub fn new(problem: impl Into<String>, instance: impl AsRef<[u8]>) -> Self {
        Self {
            problem: problem.into(),
            fingerprint: format!("{:x}", Sha256::digest(instance)),
            method: "backtrack".into(),
            revision: 1,
            shard: None,
            optimum: None,
            cut: None,
            arguments: Vec::new(),
        }
    }

    /// Names the method and its revision.
    #[must_use]
    pub fn method(self, method: impl Into<String>, revision: u32) -> Self {
        Self { method: method.into(), revision, ..self }
    }

    /// Names the shard.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard: Some(shard), ..self }
    }

    /// How this label differs from the `wanted` one, its shard aside.
    fn clash(&self, wanted: &Self) -> Option<String> {
        let method = |label: &Self| format!("{}, revision {}", label.method, label.revision);
        // A revision may change what the fingerprint is of.
        let is_comparable = self.revision == wanted.revision || self.problem != wanted.problem;
        let is_other = (&self.fingerprint, self.optimum) != (&wanted.fingerprint, wanted.optimum);
        if is_other && is_comparable {
            let how = if self.problem == wanted.problem {
                ", with other contents or options"
            } else {
                ""
            };
            Some(format!("is for another problem ({}{how})", self.problem))
        } else if let (Some(own), Some(other), false) = (self.cut, wanted.cut, is_other) {
            (own != other).then(|| format!("was cut at another depth ({own}, not {other})"))
        } else if (method(self), self.cut) != (method(wanted), wanted.cut) {
            Some(format!(
                "was counted by another method ({}, not {})",
                method(self),
                method(wanted)
            ))
        } else {
            None
        }
    }
}

/// What a checkpoint file says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// What is being counted.
    pub label: Label,
    /// Whether the count is complete.
    pub finished: bool,
    /// The count if it is finished, and otherwise a lower bound.
    pub counted: Count,
}

impl Summary {
    /// Reads a checkpoint and verifies its checksum, without locking or changing it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, CheckpointError> {
        let path = path.as_ref();
        let file = std::fs::File::open(path).map_err(CheckpointError::reading(path))?;
        Ok(format::read(&file, path)?.0)
    }
}

/// Why a checkpoint could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The file could not be read.
    #[error("cannot read the checkpoint {}: {source}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// The file could not be written. The last good one is still in place.
    #[error("cannot write the checkpoint {}: {source}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },
    /// The file is damaged, newer, in use or for something else. It was left untouched.
    #[error("{} {why}", path.display())]
    #[non_exhaustive]
    Refused {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        why: String,
    },
    /// The shards do not make up one whole count. Each entry names one fault.
    #[error("cannot merge:\n  {}", .0.join("\n  "))]
    Merge(Vec<String>),
}

impl CheckpointError {
    fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Read { path: path.into(), source }
    }

    fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |source| Self::Write { path: path.into(), source }
    }

    fn refused(path: &Path, why: impl Into<String>) -> Self {
        Self::Refused { path: path.into(), why: why.into() }
    }
}

/// An open checkpoint file, locked against other processes. Clones share it.
///
/// Hand it to [`Search::checkpoint`](crate::Search::checkpoint). An algorithm that is no tree search
/// calls [`load`](Self::load), [`save`](Self::save) and [`finish`](Self::finish) itself.
///
/// ```
/// use backtrail::{Checkpoint, Count, Label};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("sum.ckpt");
/// let label = Label::new("a sum", "1 to 100");
/// Checkpoint::open(&path, label.clone())?.finish(&Count::from(5050))?;
///
/// assert_eq!(Checkpoint::open(&path, label)?.answer(), Some(Count::from(5050)));
/// assert!(Checkpoint::open(&path, Label::new("a sum", "1 to 99")).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Checkpoint {
    every: Duration,
    shared: Arc<Shared>,
}

#[derive(Debug)]
struct Shared {
    label: Label,
    store: Mutex<Store>,
    /// Apart from the store, so that asking never waits for a write.
    saved_at: Mutex<Instant>,
}

#[derive(Serialize, Deserialize)]
struct State<T> {
    pieces: T,
}

impl Checkpoint {
    /// Opens the checkpoint at `path`, or starts one there. It is saved every minute.
    pub fn open(path: impl AsRef<Path>, label: Label) -> Result<Self, CheckpointError> {
        let path = path.as_ref();
        let store = Store::open(path, &label)?;
        let found = &store.summary.label;
        let part =
            |shard: Option<Shard>| shard.map_or("the whole".into(), |s| format!("shard {s}"));
        if let Some(clash) = found.clash(&label) {
            return Err(CheckpointError::refused(path, clash));
        }
        if found.shard != label.shard {
            let why = format!("counts {}, not {}", part(found.shard), part(label.shard));
            return Err(CheckpointError::refused(path, why));
        }
        let shared = Shared { label, store: store.into(), saved_at: Instant::now().into() };
        Ok(Self { every: Duration::from_secs(60), shared: Arc::new(shared) })
    }

    /// Sets the time between saves.
    #[must_use]
    pub fn every(self, every: Duration) -> Self {
        Self { every, ..self }
    }

    /// What is being counted.
    pub fn label(&self) -> &Label {
        &self.shared.label
    }

    /// The count, if it is finished.
    pub fn answer(&self) -> Option<Count> {
        let summary = &self.shared.store.lock().summary;
        summary.finished.then(|| summary.counted.clone())
    }

    /// Whether it is time to save.
    pub fn is_due(&self) -> bool {
        self.shared.saved_at.lock().elapsed() >= self.every
    }

    /// Lets `read` parse the saved state, if there is any. An error from it means a damaged file.
    pub fn load<T>(
        &self,
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Option<T>, CheckpointError> {
        self.shared.store.lock().load(read)
    }

    /// Replaces the file, atomically and durably, with the state that `write` gives.
    pub fn save(
        &self,
        at_least: &Count,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), CheckpointError> {
        self.replace(false, at_least, write)
    }

    /// Replaces the file with the finished count.
    pub fn finish(&self, count: &Count) -> Result<(), CheckpointError> {
        self.replace(true, count, |_| Ok(()))
    }

    pub(crate) fn save_work(&self, total: &Count, left: &[&Work]) -> Result<(), CheckpointError> {
        self.save(total, |out| Ok(serde_json::to_writer(out, &State { pieces: left })?))
    }

    pub(crate) fn load_work(&self) -> Result<Option<(Count, Vec<Work>)>, CheckpointError> {
        let counted = self.shared.store.lock().summary.counted.clone();
        self.load(|state| {
            let State::<Vec<Work>> { pieces } = serde_json::from_reader(state)?;
            let sound = pieces.iter().all(Work::is_sound);
            sound.then_some((counted, pieces)).ok_or_else(|| io::Error::other("a malformed piece"))
        })
    }

    pub(crate) fn of_another_tree(&self) -> CheckpointError {
        let why = "was saved from another search tree: the problem's moves or their order changed";
        CheckpointError::refused(&self.shared.store.lock().name, why)
    }

    fn replace(
        &self,
        finished: bool,
        counted: &Count,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), CheckpointError> {
        let summary = Summary { label: self.label().clone(), finished, counted: counted.clone() };
        let replaced = self.shared.store.lock().replace(summary, write);
        *self.shared.saved_at.lock() = Instant::now();
        replaced
    }
}
