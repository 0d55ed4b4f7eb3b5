//! The arguments of queens, rooks and arrangements.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use backtrail_problems::arrange::{self, Items};
use backtrail_problems::queens::Queens;
use backtrail_problems::{Cell, rooks};
use clap::{Args, Subcommand};

use super::range::range;
use super::{Batch, source};
use crate::failure::Failure;

#[derive(Subcommand)]
pub(crate) enum Problem {
    /// N queens on an N by N board, no two attacking each other
    #[command(
        after_help = "Examples:\n  backtrail solve queens 8 --given 0,3\n  backtrail count queens 4..12"
    )]
    Queens {
        /// The size of the board, or a range of sizes
        #[arg(value_name = "N|A..B", value_parser = sizes)]
        sizes: Sizes,
        /// Require a queen on this square, counted from 0; may be repeated
        #[arg(long, value_name = "ROW,COLUMN")]
        given: Vec<Cell>,
    },
    /// Non-attacking rooks on a board of any shape
    #[command(after_help = "Example:\n  backtrail count rooks board.txt --k 3")]
    Rooks {
        /// A board of # (usable) and . (not), or a batch of "n k" lines and boards; - for standard input
        file: PathBuf,
        /// The number of rooks, for a single board
        #[arg(long)]
        k: Option<usize>,
    },
    /// The orderings of some items
    #[command(
        after_help = "Examples:\n  backtrail list permutations 4\n  backtrail count permutations b a n a n a"
    )]
    Permutations {
        #[command(flatten)]
        pool: Pool,
        /// Order only K of the items
        #[arg(long)]
        k: Option<usize>,
    },
    /// The ways to choose K items
    #[command(after_help = "Example:\n  backtrail list combinations red green blue --k 2")]
    Combinations {
        #[command(flatten)]
        pool: Pool,
        /// How many to choose
        #[arg(long)]
        k: usize,
    },
    /// The ways to choose any number of items
    #[command(after_help = "Example:\n  backtrail list subsets 4 --style bits")]
    Subsets {
        #[command(flatten)]
        pool: Pool,
        /// Only the subsets of K items
        #[arg(long)]
        k: Option<usize>,
    },
}

#[derive(Clone)]
pub(crate) enum Sizes {
    One(usize),
    Range(RangeInclusive<usize>),
}

fn sizes(text: &str) -> Result<Sizes, &'static str> {
    if text.contains("..") {
        return range(text).map(Sizes::Range);
    }
    text.parse()
        .map(Sizes::One)
        .map_err(|_| "expected a size, such as 8, or a range, such as 4..12")
}

#[derive(Args)]
pub(crate) struct Pool {
    /// One number N, for the items 1 to N, or the items themselves
    #[arg(value_name = "ITEM", required = true)]
    items: Vec<String>,
}

impl Pool {
    fn items(&self) -> Result<Items, Failure> {
        Ok(match &self.items[..] {
            [n] if !n.is_empty() && n.bytes().all(|byte| byte.is_ascii_digit()) => {
                Items::up_to(n.parse().unwrap_or(usize::MAX))?
            }
            [one] if one.contains([',', ' ']) || one.contains("..") => {
                let message =
                    format!("{one:?} would be a single item; give each as its own argument");
                return Err(Failure::input(message));
            }
            items => Items::named(items)?,
        })
    }
}

impl Problem {
    pub(super) fn load(self) -> Result<Batch, Failure> {
        match self {
            Self::Queens { sizes, given } => {
                let queens = |n| given.iter().copied().fold(Queens::new(n), Queens::given).build();
                Ok(match sizes {
                    Sizes::One(n) => queens(n)?.into(),
                    Sizes::Range(range) => {
                        queens(*range.end())?;
                        Batch::sizes(*range.start(), range.map(queens).collect::<Result<_, _>>()?)
                    }
                })
            }
            Self::Permutations { pool, k } => Ok(arrange::permutations(pool.items()?, k).into()),
            Self::Combinations { pool, k } | Self::Subsets { pool, k: Some(k) } => {
                Ok(arrange::combinations(pool.items()?, k).into())
            }
            Self::Subsets { pool, k: None } => Ok(arrange::subsets(pool.items()?).into()),
            Self::Rooks { file, k: None } => source::read(&file, rooks::batch).map(Batch::several),
            Self::Rooks { file, k: Some(k) } => {
                source::read(&file, |text| rooks::board(text, k)).map(Batch::from)
            }
        }
    }
}
