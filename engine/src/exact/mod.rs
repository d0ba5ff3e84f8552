//! The level walk, and on it: odds, counts, winnability, ceilings and explanations.
//!
//! Every move removes a peg, so the positions after so many moves form a *level*, and each level
//! follows from the one before. Each position carries a *mass*: the chance of reaching it, or the
//! number of ways to. A step of the walk hands each position's mass on to its children, and adds
//! up what reaches the same child. That would be a hash map, but for the scheme below.
//!
//! # One jump, traced
//!
//! Take a row of nine holes, and a start that looks the same in a mirror. Call holes 3 to 7
//! *inner* and the others *outer*. (The real split is 24 inner holes at most, so a board as small
//! as this would have no outer ones.)
//!
//! **Blocks** (`layout`, `level`). A level is stored in *blocks*: the positions that have the
//! same outer pegs. Of a position and its mirror image only one is stored, the *canonical* one,
//! whose outer pegs are the lesser as a binary number with hole 1 lowest. It carries the mass of
//! both. Suppose that the level of five pegs has this block:
//!
//! ```text
//!        1 2   3 4 5 6 7   8 9    mass
//!   A    o o | o o . . . | . o    0.1
//!   B    o o | . o . o . | . o    0.2
//!   C    o o | . . . o o | . o    0.3
//! ```
//!
//! **Moves** (`columns`, or `chosen` and `shares` for a policy). The jump 1->3 needs pegs in 1 and 2, which is
//! tested once for the whole block, and needs hole 3 empty, which holds for B and C.
//!
//! **Routes** (`route`). The jump changes the outer pegs of B and C alike, so both children lie in
//! one block. Its outer peg, in 9, is not canonical: the mirror puts it in 1. That too is found
//! once for the whole block. A *route* records it: this block, by this jump and then this
//! symmetry, leads into that block.
//!
//! ```text
//!        after the jump           after the mirror         holes 5 6 7    index
//!   B    . . | o o . o . | . o    o . | . o . o o | . .          . o o    6
//!   C    . . | o . . o o | . o    o . | o o . . o | . .          . . o    4
//! ```
//!
//! **Sums** (`sums`, `gather`). The routes are sorted by the block that they lead into, and one
//! thread builds each such block in a small array. A child's *index* in the array is its inner
//! pegs as a binary number, less holes 3 and 4. So B adds its share of 0.2 at index 6, and C its
//! share of 0.3 at index 4. If another route brings B's child again, as 2->4 does from
//! `o o | o . . o o | . .`, that lands on index 6 too, and the masses add up.
//!
//! **Why holes 3 and 4 can be left out.** No jump changes the position class, and nor does a
//! symmetry that keeps the start. So every position of a walk has the class of the start. Changing
//! hole 3, hole 4 or both would change the class, so once the other holes are given, only one way
//! to fill these two is left. On the English board four such holes make the array 16 times smaller.
//!
//! `step` puts these together into steps. For a policy that looks at the last move, `arrivals` splits
//! the blocks by it and `visits` joins them again. The other modules are what the walk is used for.

mod arrivals;
mod ceiling;
mod census;
mod chosen;
mod columns;
mod cost;
mod earliest;
mod explain;
mod gather;
mod growth;
mod layout;
mod level;
mod meeting;
mod odds;
mod onward;
mod route;
mod shares;
mod sift;
mod step;
mod sums;
mod sweep;
mod tablebase;
#[cfg(test)]
mod tests;
mod visits;
mod walk;
mod wins;

pub(crate) use ceiling::Prospects;
pub use ceiling::{Handicap, ceiling, ceilings};
pub use census::{Census, Finish, LevelCounts, enumerate};
pub use cost::seconds_for_odds;
pub(crate) use earliest::{any_win, shortest_game};
pub use explain::{Blunder, Explanation, JudgedMove, LastMove, Survival, explain};
pub(crate) use meeting::Meeting;
pub use odds::Odds;
pub use sweep::{odds, odds_of_each};
pub(crate) use tablebase::Tablebase;
pub use wins::{WinCounts, count_wins};

/// The outcome of a game that is won. Any other outcome is the number of pegs left, so that the
/// lower outcome is always the better.
pub(crate) const WIN: usize = 0;

/// Positions after which `exact = "auto"` gives up on a row. Random play from the English centre
/// meets 23,475,688.
pub const AUTO_POSITIONS: u64 = 40_000_000;
/// With no games to show in their place, `auto` goes so many times as far for the odds.
pub const REACH_WITHOUT_GAMES: u64 = 10;
