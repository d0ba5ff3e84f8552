//! Measuring the features that depend on the other pegs.

use crate::formula::{Candidate, Feature};
use crate::game::{Board, Position};

/// The features that [`Measures`] holds.
pub const MEASURED: [&str; 4] = ["moves", "isolated", "pairs", "chain"];
/// The place of `chain`, which costs more than the rest together, and is measured only when needed.
pub const CHAIN: usize = 3;

/// Each feature of a move.
#[derive(Clone, Copy)]
pub struct Measures {
    moves: i16,
    isolated: u8,
    pairs: i16,
    pub chain: i8,
}

impl Measures {
    /// In the order of [`MEASURED`].
    #[inline(always)]
    pub fn values(self) -> [i32; MEASURED.len()] {
        [
            self.moves.into(),
            self.isolated.into(),
            self.pairs.into(),
            self.chain.into(),
        ]
    }
}

/// Tells `on_move` the index of each legal jump, and all its measures but `chain`.
#[inline(always)]
pub fn each_move(board: &Board, position: Position, mut on_move: impl FnMut(usize, Measures)) {
    for index in board.lines().legal(position) {
        let candidate = Candidate::new(position, None, board.jumps()[index]);
        let measures = Measures {
            moves: Feature::Moves.measure(board, candidate) as i16,
            isolated: Feature::Isolated.measure(board, candidate) as u8,
            pairs: Feature::Pairs.measure(board, candidate) as i16,
            chain: 0,
        };
        on_move(index, measures);
    }
}
