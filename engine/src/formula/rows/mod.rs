//! Running a program on all the moves of 128 positions at once.
//!
//! Each fact about the board, such as "hole 5 has a peg" or "line 7 scores so many points", is a
//! [`Row`] with a value for each position, or *game*. Each step is a loop over holes or lines whose
//! body is a plain loop over the games, and the compiler turns that into vector code for whichever
//! processor there is.
//!
//! | step | module |
//! | --- | --- |
//! | find the legal lines | `positions` |
//! | find how each would change `moves`, `isolated` and `pairs` | `changes` |
//! | measure the other features that no table gives | `measures`, some of them on `planes` |
//! | make each `pass` of the program's `plan`, in some `word` | `stage` |
//! | keep the best | a `machine` |

mod asymmetry;
mod by_line;
mod chains;
mod changes;
mod digits;
mod exponents;
mod feed;
mod game_set;
mod geometry;
mod groups;
mod landings;
mod lines;
mod machine;
#[cfg(test)]
mod measure_tests;
mod measures;
mod packed;
mod packing;
mod pass;
mod plan;
mod planes;
mod positions;
mod row;
mod scorer;
mod shapes;
mod stage;
mod tally;
#[cfg(test)]
mod tests;
mod word;

pub use game_set::GameSet;
pub use geometry::Geometry;
pub use machine::{AllGaps, Demands, PackedGaps};
pub use positions::{Positions, nth_line, transposed};
pub use row::{
    ByteTable, DOUBLE_ROUNDER, GAMES, Mask, Row, SINGLE_ROUNDER, YES, either, high_half, mask,
};
pub use scorer::Scorer;
pub use word::Word;
