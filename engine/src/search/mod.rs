//! Searching for wins: the solver, hints, and the policies that search.

mod beam;
mod chains;
mod hint;
mod hopeless;
mod mcts;
mod mistake;
mod optimal;
mod portfolio;
mod safest;
mod solve;
#[cfg(test)]
mod tests;
mod verdicts;

pub use beam::Beam;
pub use hint::{Advice, hint};
pub use hopeless::is_hopeless;
pub use mcts::Mcts;
pub use mistake::Mistake;
pub use optimal::Optimal;
pub use safest::Safest;
pub use solve::{Aim, Answer, Proof, Solution, solve};
