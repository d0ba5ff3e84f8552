//! The SAX count of the 15-hole triangle: S + A − X. Holes go by their indices here.

use std::ops::RangeInclusive;

use crate::error::{Error, Result};
use crate::game::{Board, Hole, Position};

/// The inner holes of each side. S counts the sides with two pegs or more in these.
pub const SIDES: [[usize; 3]; 3] = [[1, 3, 6], [2, 5, 9], [11, 12, 13]];
/// A counts the pegs in these holes.
pub const INTERIOR: [usize; 3] = [4, 7, 8];
/// X counts the pegs in these.
pub const CORNERS_AND_MIDPOINTS: [usize; 6] = [0, 3, 5, 10, 12, 14];

pub const RANGE: RangeInclusive<i64> = -6..=6;

/// Refuses every other board.
pub fn check(board: &Board) -> Result<()> {
    if board.has_shape_of(&Board::named("triangle5")?) {
        return Ok(());
    }
    let name = board.name();
    let message = format!("`sax` is a rule for the 15-hole triangle, not for {name}");
    let help = "choose the board `triangle`, or a formula such as maximize(moves - 2 * corners)";
    Err(Error::input(message).help(help))
}

#[inline]
pub fn count(position: Position) -> i64 {
    let held_sides = SIDES.iter().filter(|side| pegs_in(position, *side) >= 2);
    let s = held_sides.count() as i64;
    let a = pegs_in(position, &INTERIOR);
    let x = pegs_in(position, &CORNERS_AND_MIDPOINTS);
    s + a - x
}

#[inline]
fn pegs_in(position: Position, indices: &[usize]) -> i64 {
    let holes = indices.iter().copied().map(Hole::at);
    holes.filter(|&hole| position.has_peg(hole)).count() as i64
}
