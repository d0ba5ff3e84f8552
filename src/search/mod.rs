//! Searching for wins: the solver, and the policies that solve or sample.

mod beam;
mod hint;
mod mcts;
mod optimal;
mod solve;

pub use beam::Beam;
pub use hint::{Advice, hint};
pub use mcts::Mcts;
pub use optimal::Optimal;
pub use solve::{Aim, Proof, Solution, solve};
