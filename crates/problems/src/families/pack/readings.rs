//! Which pieces a drawing means, where only the board and the options can tell.
//!
//! Each letter or digit is one piece, and blank lines part its layers. But people also draw all their
//! pieces in one letter with blank lines between them, and write 0 where there is no cell.

use backtrail::InputError;
use backtrail_formats::pack::drawing::{Drawing, Drawn};

use super::{PackOptions, Shape};
use crate::families::isometry::{Point, bounding_box};

#[derive(Clone, Debug)]
pub(super) struct Readings {
    /// With 0 as a piece, if that has a meaning of its own.
    with_zero: Option<Vec<Drawn>>,
    by_letter: Vec<Drawn>,
    /// With each region between blank lines as a piece, if the letters do not tell those apart.
    by_region: Option<Vec<Drawn>>,
    /// Whether it is set out as a list: single regions, evenly spaced.
    is_list: bool,
    pub(super) remarks: Vec<String>,
}

fn area(pieces: &[Drawn]) -> usize {
    pieces.iter().map(|piece| piece.cells.len()).sum()
}

/// The sides of the box around some cells, from the least.
fn sides(cells: &[Point]) -> Point {
    let mut sides = bounding_box(cells).1;
    sides.sort_unstable();
    sides
}

impl Readings {
    pub(super) fn of(mut drawing: Drawing) -> Self {
        let with_zero = drawing.has_zeros().then(|| drawing.pieces());
        if with_zero.is_some() {
            drawing.erase_zeros();
        }
        let by_letter = drawing.pieces();
        let by_region = drawing.pieces_by_region().filter(|own| own.len() > by_letter.len());
        let is_list = by_region.as_ref().is_some_and(|own| drawing.is_list_of(own.len()));
        Self { with_zero, by_letter, by_region, is_list, remarks: drawing.remarks }
    }

    pub(super) fn choose(
        &self,
        board: &Shape,
        options: &PackOptions,
    ) -> Result<&[Drawn], InputError> {
        let pieces = match &self.with_zero {
            Some(pieces) if self.is_zero_a_piece(pieces, board, options) => return Ok(pieces),
            _ => &self.by_letter,
        };
        let (room, is_flat) = (sides(&board.0), board.sides()[0] == 1);
        let fits =
            |piece: &Drawn| sides(&piece.cells).iter().zip(room).all(|(&own, most)| own <= most);
        let is_used_once = !options.repeat && options.copies.is_empty() && options.holes == 0;
        let layered = || pieces.iter().filter(|piece| piece.joins_layers_at.is_some());

        if let Some(by_region) = &self.by_region {
            // One piece that is laid once is no puzzle.
            let is_trivial = is_used_once && pieces.len() == 1;
            let is_meant = match layered().next() {
                None => is_trivial,
                Some(_) if is_flat => {
                    is_trivial || layered().any(|it| it.name.is_none() || sides(&it.cells)[0] > 1)
                }
                Some(_) => self.is_list && is_used_once && !pieces.iter().all(fits),
            };
            if is_meant {
                return Ok(by_region);
            }
        }
        let advice = "draw each piece in a letter of its own other than X, and part flat pieces by a row of dots";
        for piece in pieces {
            let may_be_several =
                self.by_region.is_some() || piece.is_mark() || piece.parts_at.is_some();
            let is_misplaced =
                !fits(piece) || (is_flat && (self.by_region.is_some() || piece.name.is_none()));
            if let Some(line) = piece.joins_layers_at.filter(|_| may_be_several && is_misplaced) {
                let why = "a blank line parts layers, so this piece goes on from above, but it may be meant as another";
                return Err(InputError::at(line, format!("{why}; {advice}")));
            } else if let Some(line) =
                piece.parts_at.filter(|_| piece.is_mark() && pieces.len() == 1)
            {
                return Err(InputError::at(
                    line,
                    format!("this may be one piece in parts, or several; {advice}"),
                ));
            }
        }
        Ok(pieces)
    }

    fn is_zero_a_piece(&self, with_zero: &[Drawn], board: &Shape, options: &PackOptions) -> bool {
        let fills =
            |pieces| !options.repeat && area(pieces) + options.holes as usize == board.0.len();
        let are_whole = with_zero.iter().all(|piece| piece.parts_at.is_none());
        // In a list of flat pieces, the empty corners of one may lie above those of the next.
        let is_layered = with_zero.iter().any(|piece| piece.joins_layers_at.is_some());
        let is_likely = with_zero.len() > 2 && !(is_layered && board.sides()[0] == 1);
        options.copies.iter().any(|(name, _)| name == "0")
            || (are_whole && (fills(with_zero) || (is_likely && !fills(&self.by_letter))))
    }
}
