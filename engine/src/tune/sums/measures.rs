//! Measuring the features that depend on the other pegs, more quickly than a formula does.

use crate::game::{Board, Position};
use crate::policy::{Company, Surroundings, change_of_pairs};

/// The features that [`Measures`] holds.
pub const MEASURED: [&str; 4] = ["moves", "isolated", "pairs", "chain"];
/// The place of `chain`, which costs more than the rest together, and is measured only when needed.
pub const CHAIN: usize = 3;

/// Each feature of a move, but for a number that all the moves of its position share.
#[derive(Clone, Copy)]
pub struct Measures {
    moves: i16,
    isolated: i8,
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

pub struct Measurer<'a> {
    board: &'a Board,
    /// By jump.
    surroundings: Vec<Surroundings>,
}

impl<'a> Measurer<'a> {
    pub fn new(board: &'a Board) -> Self {
        Self {
            board,
            surroundings: Surroundings::of_each_jump(board),
        }
    }

    /// Tells `on_move` the index of each legal jump, and all its measures but `chain`.
    #[inline(always)]
    pub fn each_move(&self, position: Position, mut on_move: impl FnMut(usize, Measures)) {
        let board = self.board;
        let company = Company::of(board, position);
        let moves_before = board.count_moves(position) as i32;
        for index in board.lines().legal(position) {
            let jump = board.jumps()[index];
            let moves = board.count_moves(position.after(jump)) as i32 - moves_before;
            let isolated = company.change_of_isolated(jump, &self.surroundings[index]);
            let pairs = change_of_pairs(board, position, jump);
            let measures = Measures {
                moves: moves as i16,
                isolated: isolated as i8,
                pairs: pairs as i16,
                chain: 0,
            };
            on_move(index, measures);
        }
    }
}
