//! The rules: boards, holes, jumps, positions, symmetry and move notation.

mod bits;
mod board;
mod catalog;
mod class;
mod colouring;
mod drawing;
mod game_id;
mod geometry;
mod group;
mod lattice;
mod lines;
mod listed;
mod names;
mod notation;
mod position;
mod problem;
mod puzzle;
pub mod replay;
#[cfg(test)]
pub(crate) mod sparse;
mod steps;
mod symmetry;
#[cfg(test)]
pub(crate) mod testing;
mod transcript;
mod windows;

pub(crate) use bits::{ByteMap, bits};
pub use board::Board;
pub use catalog::BUILT_IN;
pub(crate) use class::Span;
pub use colouring::Colouring;
pub use drawing::{Drawing, Marks};
pub use game_id::read_game_id;
pub(crate) use group::{Group, IDENTITY, Image};
pub(crate) use lattice::Cell;
pub use lattice::Lattice;
pub(crate) use lines::{Contact, LINES_PER_WORD, Lines, WORDS};
pub use listed::Listing;
pub use notation::Notation;
pub use position::{Hole, Jump, Position};
pub use problem::Problem;
pub use problem::ProblemKey;
pub use puzzle::Goal;
pub use puzzle::Puzzle;
pub use replay::{Game, replay};
pub use symmetry::Symmetry;
pub use transcript::read_moves;
pub(crate) use windows::{Window, Windows};
