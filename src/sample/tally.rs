//! How a set of games ended.

use serde::{Deserialize, Serialize};

use crate::game::Problem;
use crate::stats::{Mean, Rate};

/// The number of games with each ending.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally(
    /// By outcome: wins first, then games with so many pegs left and no win.
    pub(crate) Vec<u64>,
);

impl Tally {
    pub(crate) fn empty(problem: &Problem) -> Self {
        Self(vec![0; problem.outcomes()])
    }

    /// The games played.
    pub fn games(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The games that ended with one peg, at the goal.
    pub fn wins(&self) -> u64 {
        self.0[0]
    }

    /// The games that ended with this many pegs, at the goal or not.
    pub fn pegs_left(&self, pegs: usize) -> u64 {
        match pegs {
            0 => 0,
            1 => self.0[0] + self.0[1],
            _ => self.0.get(pegs).copied().unwrap_or(0),
        }
    }

    /// The mean number of pegs left, or `None` if no game was played.
    pub fn mean_pegs(&self) -> Option<f64> {
        (self.games() > 0).then(|| self.pegs().estimate().value)
    }

    pub(crate) fn pegs(&self) -> Mean {
        Mean::of((1..self.0.len()).map(|pegs| (pegs as f64, self.pegs_left(pegs))))
    }

    pub(crate) fn win_rate(&self) -> Rate {
        Rate {
            hits: self.wins(),
            trials: self.games(),
        }
    }

    pub(crate) fn plus(mut self, other: &Self) -> Self {
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(count, more)| *count += more);
        self
    }
}
