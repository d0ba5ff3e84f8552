//! The features that need the whole position after a move.

use super::positions::Positions;
use super::row::Row;
use crate::error::Result;
use crate::formula::features::{Candidate, Feature};
use crate::game::Board;
use crate::limits::Limits;

/// One feature of every legal move.
pub struct Measure<'a> {
    board: &'a Board,
    feature: &'a Feature,
    /// These mean nothing where the line allows no jump.
    pub by_line: Vec<Row<i32>>,
}

impl<'a> Measure<'a> {
    pub fn new(board: &'a Board, feature: &'a Feature) -> Self {
        Self {
            board,
            feature,
            by_line: Row::table(board.lines().count()),
        }
    }

    pub fn find(&mut self, positions: &Positions, limits: &Limits) -> Result<()> {
        let lines = self.board.lines();
        for (game, position) in positions.by_game().into_iter().enumerate() {
            for index in lines.legal(position) {
                limits.progress.check_running()?;
                let candidate =
                    Candidate::new(position, positions.landing(game), lines.jumps[index]);
                self.by_line[index / 2][game] = self.feature.measure(self.board, candidate) as i32;
            }
        }
        Ok(())
    }
}
