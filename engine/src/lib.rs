//! The engine of `peglab`: boards, policies, and the work that plays,
//! counts, solves and learns them. It knows nothing of experiments, results or charts.
//!
//! Depend on `peglab`, which exports the names below and keeps them stable. The modules are public
//! only so that it can use them, and change freely.

pub mod bounds;
pub mod cpu;
#[cfg(test)]
mod damage;
pub mod error;
pub mod estimate;
pub mod exact;
pub mod external;
pub mod formula;
pub mod game;
pub mod input;
pub mod learn;
pub mod limits;
pub mod pagoda;
pub mod policy;
pub mod puzzles;
pub mod sample;
pub mod search;
mod sorting;
pub mod spec;
pub mod stats;
pub mod system;
pub mod tune;

// `damage` serves the lab's tests too, and so names this crate as they do.
#[cfg(test)]
extern crate self as peglab_engine;

pub use error::{Error, ErrorKind};
pub use exact::{
    Blunder, Census, Explanation, Finish, JudgedMove, LastMove, LevelCounts, Odds, Survival,
    ceiling, enumerate, explain, odds,
};
pub use game::{Board, Game, Hole, Jump, Position, Problem, Puzzle, Symmetry, replay};
pub use learn::{Draw, Labelled, positions};
pub use limits::{Limits, Notice, Observer};
pub use pagoda::Pagoda;
pub use policy::{Checked, Dice, Player, Policy, Turn};
pub use puzzles::{GradedPuzzle, deal};
pub use sample::{Tally, play, play_within, sample_game};
pub use search::{Advice, Aim, Answer, Mistake, Proof, Solution, hint, solve};
pub use spec::parse_policy;
