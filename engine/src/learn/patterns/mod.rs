//! The learner `patterns`: tables of patterns, also known as an n-tuple network.
//!
//! A few dozen windows lie on the board, each over some 16 holes. The pegs in a window pick one entry
//! of its table, and a position is worth the logistic of the sum of those entries. With 48 windows
//! whose entries add up to 64, that is 1 / (1 + e^(−64 / 32)) = 0.88, where a win is worth 1.
//!
//! `shapes` chooses the windows, and `tables` looks them up. The `learner` goes in rounds: `games`
//! are played against frozen tables, and each stage's table then learns from its positions in the
//! order of the games. So the number of threads changes nothing.

mod games;
mod learner;
mod shapes;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub use learner::PatternLearner;
pub use tables::{Layout, PatternTables};

use crate::game::{Board, Hole};

/// The games that take some 45 seconds on two cores, or fewer if the board has few positions.
pub fn default_games(board: &Board, goal: Option<Hole>) -> u64 {
    const WORK: u64 = 350_000_000_000;
    /// What listing and making a move costs, as so many more windows.
    const OVERHEAD: usize = 16;
    const LEAST_GAMES: u64 = 1000;

    // A game has a move for each hole, and choices in proportion to the lines.
    let windows = shapes::count_windows(board, goal);
    let per_game = board.size() * board.lines().count().max(board.size()) * (windows + OVERHEAD);
    let positions = 1 << board.size().min(32);
    let games = (WORK / per_game as u64).min(positions).max(LEAST_GAMES);
    let second_digit = 10u64.pow(games.ilog10() - 1);
    games - games % second_digit
}

/// Random moves enough to vary the games, and so few that most can still be won.
pub fn default_opening(board: &Board) -> RangeInclusive<usize> {
    const LONGEST: usize = 10;
    0..=LONGEST.min(board.size() / 3)
}
