//! How a set of games ended.

use serde::{Deserialize, Serialize};

use crate::game::Problem;
use crate::stats::{Mean, Rate};

/// The number of games with each ending.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally(
    /// By outcome: wins first, then the games lost with 1 peg left, with 2, and so on.
    Vec<u64>,
);

impl Tally {
    /// The outcome of a game that is won. That of any other is its number of pegs.
    pub(super) const WIN: usize = crate::exact::WIN;

    #[doc(hidden)]
    pub fn empty(problem: &Problem) -> Self {
        Self(vec![0; problem.outcomes()])
    }

    /// The games played.
    ///
    /// ```
    /// # use peglab_engine::{Problem, parse_policy, play};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let policy = parse_policy("random", &problem)?;
    /// let tally = play(&problem, &*policy, 100, 0)?;
    /// assert_eq!(tally.games(), 100);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn games(&self) -> u64 {
        self.0.iter().sum()
    }

    /// The games that ended with one peg, at the goal.
    ///
    /// ```
    /// # use peglab_engine::{Problem, parse_policy, play};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let policy = parse_policy("optimal", &problem)?;
    /// let tally = play(&problem, &*policy, 100, 0)?;
    /// assert_eq!(tally.wins(), 100);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn wins(&self) -> u64 {
        self.0[Self::WIN]
    }

    /// The games that ended with this many pegs, at the goal or not.
    ///
    /// ```
    /// # use peglab_engine::{Problem, parse_policy, play};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let policy = parse_policy("random", &problem)?;
    /// let tally = play(&problem, &*policy, 100, 0)?;
    /// let games: u64 = (1..=14).map(|pegs| tally.pegs_left(pegs)).sum();
    /// assert_eq!(games, 100);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn pegs_left(&self, pegs: usize) -> u64 {
        match pegs {
            0 => 0,
            1 => self.wins() + self.0[1],
            _ => self.0.get(pegs).copied().unwrap_or(0),
        }
    }

    /// The mean number of pegs left, or `None` if no game was played.
    ///
    /// ```
    /// # use peglab_engine::{Problem, parse_policy, play};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let policy = parse_policy("optimal", &problem)?;
    /// let tally = play(&problem, &*policy, 100, 0)?;
    /// assert_eq!(tally.mean_pegs(), Some(1.0));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn mean_pegs(&self) -> Option<f64> {
        if self.games() == 0 {
            return None;
        }
        Some(self.pegs().estimate().value)
    }

    /// The games with each outcome, as [`Problem::outcome`] numbers them.
    #[doc(hidden)]
    pub fn by_outcome(&self) -> &[u64] {
        &self.0
    }

    /// The pegs that the games began with, which is the most that one can end with.
    #[doc(hidden)]
    pub fn start_pegs(&self) -> usize {
        self.by_outcome().len() - 1
    }

    /// The pegs left, as a sample.
    #[doc(hidden)]
    pub fn pegs(&self) -> Mean {
        let games: Vec<u64> = (1..self.0.len()).map(|pegs| self.pegs_left(pegs)).collect();
        Mean::of_pegs(&games)
    }

    #[doc(hidden)]
    pub fn win_rate(&self) -> Rate {
        Rate {
            hits: self.wins(),
            trials: self.games(),
        }
    }

    /// The games of both tallies together.
    #[doc(hidden)]
    pub fn plus(mut self, other: &Self) -> Self {
        for (games, more) in self.0.iter_mut().zip(other.by_outcome()) {
            *games += more;
        }
        self
    }

    pub(super) fn add_game(&mut self, outcome: usize) {
        self.0[outcome] += 1;
    }

    #[inline]
    pub(super) fn add_games(&mut self, outcome: usize, games: u64) {
        self.0[outcome] += games;
    }
}
