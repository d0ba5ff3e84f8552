//! Scoring any policy by the ordinary engines.

use std::ops::Range;
use std::sync::Arc;

use super::Figures;
use super::unless::unless;
use crate::error::{ErrorKind, Result};
use crate::exact::odds;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Epsilon, Mover, Rule, Schedule, Shared, Switch, states_weights};
use crate::sample::Sampler;

/// A prepared policy, which takes over after a random opening, and may slip.
pub struct Contender<'a> {
    problem: &'a Problem,
    policy: Shared,
    limits: &'a Limits,
}

/// How much work suits a policy. It goes by the policy's kind, since results may not go by the clock.
#[derive(Clone, Copy)]
pub struct Effort {
    /// The rules of a template to score, unless the user says.
    pub trials: u64,
    /// For a finalist's figures from one start: the positions for exact odds, and failing that games.
    pub positions: u64,
    pub games: u64,
}

impl Effort {
    /// For a policy that a kernel plays.
    const FAST: Self = Self {
        trials: 20_000,
        positions: 500_000,
        games: 100_000,
    };
    /// For one that is asked for its weights at each move.
    const PLAIN: Self = Self {
        trials: 2_000,
        positions: 20_000,
        games: 4_000,
    };
    /// For one that searches at each move.
    const SLOW: Self = Self {
        trials: 100,
        positions: 10_000,
        games: 1_000,
    };

    pub fn of(problem: &Problem, policy: &Shared) -> Self {
        if !states_weights(&**policy) {
            return Self::SLOW;
        }
        let is_fast = |mover: &Mover<'_>| {
            let rubric = mover.rubric(problem.board());
            rubric.is_some_and(|rubric| rubric.depth == 1 && !rubric.program.is_slow())
        };
        if Schedule::new(problem, &**policy).moves().all(is_fast) {
            Self::FAST
        } else {
            Self::PLAIN
        }
    }
}

impl<'a> Contender<'a> {
    pub fn new(
        problem: &'a Problem,
        mut policy: Shared,
        opening: usize,
        slip: f64,
        limits: &'a Limits,
    ) -> Result<Self> {
        if slip > 0.0 {
            policy = Arc::new(Epsilon { rate: slip, policy });
        }
        if opening > 0 {
            policy = Arc::new(Switch {
                at: opening + 1,
                before: Arc::new(Rule::Any),
                after: policy,
            });
        }
        policy.prepare(problem, limits)?;
        Ok(Self {
            problem,
            policy,
            limits,
        })
    }

    /// `None` if it has no exact odds, or they take more than so many positions.
    pub fn exact(&self, most_positions: u64) -> Result<Option<Figures>> {
        if !states_weights(&*self.policy) {
            return Ok(None);
        }
        let limits = self.limits.clone().with_fewer_positions(most_positions);
        let odds = odds(self.problem, &*self.policy, &limits);
        let odds = unless(ErrorKind::TooManyPositions, odds)?;
        Ok(odds.map(|odds| Figures {
            win_rate: odds.win(),
            mean_pegs: odds.mean_pegs(),
            games: 0,
        }))
    }

    /// The figures of the games with these `indices`, of which there is at least one.
    pub fn play(&self, seed: u64, indices: Range<u64>) -> Result<Figures> {
        let games = indices.end - indices.start;
        let sampler = Sampler::new(self.problem, &*self.policy, games, self.limits)?;
        let tally = sampler.play(seed, indices)?;
        Ok(Figures {
            win_rate: tally.wins() as f64 / games as f64,
            mean_pegs: tally.mean_pegs().unwrap_or_default(),
            games,
        })
    }
}
