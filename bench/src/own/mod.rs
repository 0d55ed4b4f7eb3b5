//! Problems as users state them, each beside the best that one would write without Backtrail.
//!
//! A problem's file has a module `ours` and a module `theirs`, whose lines are counted.

pub(crate) mod states;
pub(crate) mod steps;

use crate::Result;

pub(crate) struct Rivals {
    pub(crate) name: &'static str,
    /// On so many threads.
    pub(crate) ours: fn(usize) -> Result<String>,
    pub(crate) theirs: fn() -> String,
    source: &'static str,
}

impl Rivals {
    /// The lines of one of its modules, without blank ones and imports.
    pub(crate) fn lines(&self, module: &str) -> usize {
        let start = format!("mod {module} {{");
        let own = self
            .source
            .lines()
            .skip_while(|it| !it.ends_with(&start))
            .skip(1)
            .take_while(|&it| it != "}");
        own.map(str::trim).filter(|it| !it.is_empty() && !it.starts_with("use ")).count()
    }
}

macro_rules! rivals {
    ($($module:ident: $name:literal,)*) => {
        pub(crate) const ALL: &[super::Rivals] = &[$(super::Rivals {
            name: $name,
            ours: |threads| Ok(format!("{:?}", $module::ours::run(threads)?)),
            theirs: || format!("{:?}", $module::theirs::run()),
            source: include_str!(concat!(stringify!($module), ".rs")),
        }),*];
    };
}
use rivals;
