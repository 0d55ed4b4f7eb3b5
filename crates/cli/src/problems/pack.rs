//! The arguments of `pack`.

use std::ops::RangeInclusive;
use std::path::Path;
use std::str::FromStr;

use backtrail_problems::InputError;
use backtrail_problems::pack::{Board, PackOptions, Pieces, pack};
use clap::Subcommand;

use super::range::range;
use super::sizes::Sizes;
use super::{Batch, source};
use crate::failure::Failure;
use crate::host;

#[derive(Subcommand)]
pub(crate) enum Problem {
    /// Polyominoes or polycubes that fill a board
    #[command(
        after_help = "In a drawing, . and a space are empty, and blank lines part the layers of a solid. Each letter is one piece; with #, each connected region is. Flat pieces may all be drawn in one symbol, or in 0 and 1, with blank lines between them; or each be a line of coordinates, such as 0,0 0,1 1,1.\n\nExamples:\n  backtrail count pack 6x10 pentominoes --distinct\n  backtrail solve pack board.txt pieces.txt"
    )]
    Pack {
        /// A size, such as 6x10 or 3x4x5, a range of sizes of square boards, or a drawing; - for standard input
        board: String,
        /// tetrominoes, pentominoes, hexominoes, soma, or a drawing; - for standard input
        pieces: String,
        /// Use any number of each piece
        #[arg(long)]
        repeat: bool,
        /// Use so many of one piece; may be repeated
        #[arg(long, value_name = "NAME=A..B", value_parser = copies)]
        copies: Vec<(String, RangeInclusive<u32>)>,
        /// Do not turn flat pieces over; a named set is then the one-sided set
        #[arg(long)]
        no_flip: bool,
        /// Leave exactly N cells empty
        #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
        holes: u32,
    },
}

fn copies(text: &str) -> Result<(String, RangeInclusive<u32>), &'static str> {
    let (name, times) =
        text.rsplit_once('=').ok_or("expected a piece and its copies, such as L=2 or L=0..3")?;
    Ok((
        name.trim().into(),
        times.trim().parse().map(|times| times..=times).or_else(|_| range(times))?,
    ))
}

/// A word, or else a file.
fn named_or_drawn<T: FromStr<Err = InputError>>(
    argument: &str,
    read: fn(&str) -> Result<T, InputError>,
) -> Result<T, Failure> {
    argument.parse().or_else(|error| match argument == "-" || host::exists(Path::new(argument)) {
        true => source::read(Path::new(argument), read),
        false => Err(Failure::input(format!("{argument} is no file, and {error}"))),
    })
}

impl Problem {
    pub(super) fn load(self) -> Result<Batch, Failure> {
        let Self::Pack { board, pieces, repeat, copies, no_flip, holes } = self;
        if board == "-" && pieces == "-" {
            return Err(Failure::input("standard input can be the board or the pieces, not both"));
        }
        let mut options = PackOptions::default();
        (options.repeat, options.copies, options.no_flip, options.holes) =
            (repeat, copies, no_flip, holes);
        // A path may hold two dots too.
        let board = match range(&board) {
            Ok(sides) if !host::exists(Path::new(&board)) => Sizes::Range(sides),
            _ => Sizes::One(named_or_drawn(&board, Board::read)?),
        };
        let pieces = named_or_drawn(&pieces, Pieces::read)?;
        let square = |side| format!("{side}x{side}").parse();
        board.batch(square, move |board| pack(&board, &pieces, &options))
    }
}
