//! The level walk, and on it: odds, counts, winnability and explanations.
//!
//! Every move removes a peg, so the positions after so many moves form a *level*, and each level
//! follows from the one before. `layout` cuts a level into blocks, `columns` and `chosen` find the
//! moves out of each block, `route` sorts them by where they lead, and `walk` adds them up.

mod census;
mod chosen;
mod columns;
mod explain;
mod extremes;
mod layout;
mod level;
mod odds;
mod route;
mod sums;
mod tablebase;
#[cfg(test)]
mod tests;
mod walk;

pub use census::{Census, Finish, LevelCounts, enumerate};
pub use explain::{Blunder, Explanation, JudgedMove, Survival, explain};
pub(crate) use extremes::{any_win, fewest_chains, shortest_game};
pub(crate) use odds::odds_of_each;
pub use odds::{Odds, odds};
pub(crate) use tablebase::Tablebase;

/// Positions after which `exact = "auto"` gives up on a row. Random play from the English centre
/// meets 23,475,688.
pub(crate) const AUTO_POSITIONS: u64 = 40_000_000;
