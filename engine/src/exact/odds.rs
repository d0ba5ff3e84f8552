//! The exact chance of each ending under a policy.

use serde::{Deserialize, Serialize};

use super::WIN;

/// The chance of each ending of a game, from [`odds`](super::odds()).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Odds(
    /// By outcome: a win first, then so many pegs left without one.
    pub(super) Vec<f64>,
);

impl Odds {
    /// The chance of one peg left, at the goal.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, odds, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let random = parse_policy("random", &problem)?;
    /// let chance = odds(&problem, &*random, &Limits::default())?.win();
    /// assert_eq!(format!("{chance:.6}"), "0.006862");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn win(&self) -> f64 {
        // Rounding can carry a certainty just past 1.
        self.of_outcome(WIN).min(1.0)
    }

    /// The chance that the game ends with this many pegs, at the goal or not.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, odds, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "13")?;
    /// let random = parse_policy("random", &problem)?;
    /// let odds = odds(&problem, &*random, &Limits::default())?;
    /// assert_eq!(format!("{:.4}", odds.pegs_left(4)), "0.4712");
    /// // The last peg may miss the goal.
    /// assert!(odds.pegs_left(1) > odds.win());
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn pegs_left(&self, pegs: usize) -> f64 {
        let chance = match pegs {
            0 => 0.0,
            1 => self.of_outcome(WIN) + self.of_outcome(1),
            _ => self.of_outcome(pegs),
        };
        chance.min(1.0)
    }

    /// The expected number of pegs left.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, odds, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let random = parse_policy("random", &problem)?;
    /// let mean = odds(&problem, &*random, &Limits::default())?.mean_pegs();
    /// assert_eq!(format!("{mean:.2}"), "3.92");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn mean_pegs(&self) -> f64 {
        (1..self.by_outcome().len())
            .map(|pegs| pegs as f64 * self.pegs_left(pegs))
            .sum()
    }

    /// The chance of each outcome: [`WIN`], then so many pegs left without a win.
    #[doc(hidden)]
    pub fn by_outcome(&self) -> &[f64] {
        &self.0
    }

    fn of_outcome(&self, outcome: usize) -> f64 {
        self.by_outcome().get(outcome).copied().unwrap_or(0.0)
    }
}
