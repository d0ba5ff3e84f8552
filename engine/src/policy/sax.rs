//! The SAX rule of the 15-hole triangle.

use super::{Policy, Turn, weigh_highest};
use crate::error::{Error, Result};
use crate::game::{Board, Hole, Position, Symmetry};

/// The inner holes of each side. S counts the sides with two pegs or more in these.
const SIDES: [[usize; 3]; 3] = [[2, 4, 7], [3, 6, 10], [12, 13, 14]];
/// A counts the pegs in these holes.
const INTERIOR: [usize; 3] = [5, 8, 9];
/// X counts the pegs in these.
const CORNERS_AND_MIDPOINTS: [usize; 6] = [1, 4, 6, 11, 13, 15];

/// Any move that does not lower S + A − X; any move at all if there is none.
pub struct Sax(());

impl Sax {
    pub fn new(board: &Board) -> Result<Self> {
        if !board.has_shape_of(&Board::named("triangle5")?) {
            let name = board.name();
            let message = format!("`sax` is a rule for the 15-hole triangle, not for {name}");
            let help = "choose the board `triangle`, or a formula such as \
                        maximize(moves - 2 * corners)";
            return Err(Error::input(message).help(help));
        }
        Ok(Self(()))
    }
}

/// S + A − X.
fn sax_count(position: Position) -> isize {
    let held_sides = SIDES.iter().filter(|side| pegs_in(position, *side) >= 2);
    let s = held_sides.count() as isize;
    let a = pegs_in(position, &INTERIOR);
    let x = pegs_in(position, &CORNERS_AND_MIDPOINTS);
    s + a - x
}

/// The pegs in the holes with these numbers, from 1.
#[inline]
fn pegs_in(position: Position, numbers: &[usize]) -> isize {
    let holes = numbers.iter().map(|number| Hole::at(number - 1));
    holes.filter(|&hole| position.has_peg(hole)).count() as isize
}

impl Policy for Sax {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let now = sax_count(turn.position);
        let keeps_count = |child| f64::from(sax_count(child) >= now);
        weigh_highest(turn.children().map(keeps_count), weights);
        Ok(())
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
    }
}
