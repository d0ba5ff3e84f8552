//! The SAX rule of the 15-hole triangle.

use super::{Policy, Turn, weigh_highest};
use crate::error::{Error, Result};
use crate::game::{Board, Hole, Position, Symmetry};

/// Any move that does not lower S + A − X; any move at all if there is none.
pub struct Sax(());

impl Sax {
    pub fn new(board: &Board) -> Result<Self> {
        if board.has_shape_of(&Board::named("triangle5")?) {
            return Ok(Self(()));
        }
        Err(Error::input(format!(
            "`sax` is a rule for the 15-hole triangle, not for {}",
            board.name()
        ))
        .help("choose the board `triangle`, or a formula such as maximize(moves - 2 * corners)"))
    }
}

fn sax_count(position: Position) -> isize {
    let pegs_in = |holes: &[usize]| {
        holes
            .iter()
            .filter(|&&hole| position.has_peg(Hole::at(hole - 1)))
            .count() as isize
    };
    let sides = [[2, 4, 7], [3, 6, 10], [12, 13, 14]]
        .iter()
        .filter(|side| pegs_in(*side) >= 2)
        .count() as isize;
    sides + pegs_in(&[5, 8, 9]) - pegs_in(&[1, 4, 6, 11, 13, 15])
}

impl Policy for Sax {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let now = sax_count(turn.position);
        weigh_highest(
            turn.children()
                .map(|child| f64::from(sax_count(child) >= now)),
            weights,
        );
        Ok(())
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
    }
}
