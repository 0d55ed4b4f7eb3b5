//! Which method, exactly.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use backtrail::{InputError, Label};

/// A method's name and its revision, written `parts@2`. Without a revision it means the latest.
///
/// A revision fixes how a count is cut into shards, and what its checkpoint's fingerprint is of.
///
/// ```
/// use backtrail_problems::{Job, MethodId, queens::Queens};
///
/// let mut job = Job::new(&backtrail::Run::new());
/// job.method_id = Some("masks@1".parse::<MethodId>()?);
/// assert_eq!(Queens::new(8).build()?.count(&job)?, 92);
/// assert_eq!(job.take_notes(), [("method", "masks".to_owned())]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MethodId {
    name: Cow<'static, str>,
    revision: Option<u32>,
}

impl MethodId {
    pub(crate) fn new((name, revision): (&'static str, u32)) -> Self {
        Self { name: Cow::Borrowed(name), revision: Some(revision) }
    }

    /// The method that made a checkpoint.
    #[doc(hidden)]
    pub fn of(label: &Label) -> Self {
        Self { name: label.method.clone().into(), revision: Some(label.revision) }
    }

    /// Whether it has this name, in which a hyphen may stand for a space.
    pub(crate) fn is(&self, name: &str) -> bool {
        self.name.replace('-', " ").eq_ignore_ascii_case(&name.replace('-', " "))
    }

    pub(crate) fn revision(&self) -> Option<u32> {
        self.revision
    }

    /// Whether it means this method.
    pub(crate) fn allows(&self, name: &str, revision: u32) -> bool {
        self.is(name) && self.revision.is_none_or(|own| own == revision)
    }
}

impl fmt::Display for MethodId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name.replace(' ', "-"))?;
        self.revision.map_or(Ok(()), |revision| write!(f, "@{revision}"))
    }
}

impl FromStr for MethodId {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let (name, revision) = text.split_once('@').map_or((text, None), |(a, b)| (a, Some(b)));
        match revision.map(str::parse).transpose() {
            Ok(revision) if !name.is_empty() => Ok(Self { name: name.to_owned().into(), revision }),
            _ => Err(InputError::new("a method is a name and perhaps a revision, such as parts@2")),
        }
    }
}
