//! How well a policy plays after random openings.

use std::sync::Arc;

use crate::error::Result;
use crate::exact::odds_of_each;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Policy, Rule, Shared, Switch};
use crate::sample::Sampler;
use crate::stats::are_equal;

/// A training plays so many games for each that is sampled beside it.
const TRAINING_PER_SAMPLE: u64 = 50;
const FEWEST_GAMES: u64 = 50;
/// Exact odds ask a model about so many positions in the time of one game.
const POSITIONS_PER_GAME: u64 = 20;
/// Enough for all that can happen on the 15-hole triangle.
const FEWEST_POSITIONS: u64 = 4000;

#[derive(Clone, Copy, Default)]
pub struct Evaluation {
    pub mean_pegs: f64,
    pub win_rate: f64,
    pub is_sampled: bool,
}

/// What one evaluation may cost.
#[derive(Clone, Copy)]
pub struct Effort {
    /// A policy that reaches no more than so many has exact odds.
    pub positions: u64,
    /// Any other plays so many.
    pub games: u64,
}

impl Effort {
    pub const THOROUGH: Self = Self {
        positions: 2_000_000,
        games: 20_000,
    };

    /// That with which so many `figures` cost a small part of a training of so many `games`.
    pub fn beside_training(games: u64, figures: usize) -> Self {
        let share = games / TRAINING_PER_SAMPLE / figures as u64;
        let games = share.clamp(FEWEST_GAMES, Self::THOROUGH.games);
        Self {
            positions: FEWEST_POSITIONS.max(games * POSITIONS_PER_GAME),
            games,
        }
    }

    /// How `policy` does after each of these numbers of random moves.
    pub fn evaluate(
        self,
        problem: &Problem,
        policy: &Shared,
        openings: &[usize],
        seed: u64,
        limits: &Limits,
    ) -> Result<Vec<Evaluation>> {
        let after_opening = |moves: &usize| Switch {
            at: moves + 1,
            before: Arc::new(Rule::Any),
            after: Arc::clone(policy),
        };
        let switches: Vec<Switch> = openings.iter().map(after_opening).collect();
        let policies: Vec<&dyn Policy> = switches
            .iter()
            .map(|switch| switch as &dyn Policy)
            .collect();

        let limits = limits.without_progress();
        let exact_limits = limits.clone().with_positions(self.positions);
        let mut by_opening = vec![Evaluation::default(); policies.len()];
        odds_of_each(problem, &policies, &exact_limits, &mut |index, odds| {
            by_opening[index] = match odds {
                Ok(odds) => Evaluation {
                    mean_pegs: odds.mean_pegs(),
                    win_rate: odds.win(),
                    is_sampled: false,
                },
                Err(_) => self.sample(problem, policies[index], seed, &limits)?,
            };
            Ok(())
        })?;
        Ok(by_opening)
    }

    fn sample(
        self,
        problem: &Problem,
        policy: &dyn Policy,
        seed: u64,
        limits: &Limits,
    ) -> Result<Evaluation> {
        let tally = Sampler::new(problem, policy, 0, limits)?.play(seed, 0..self.games)?;
        Ok(Evaluation {
            mean_pegs: tally.pegs().estimate().value,
            win_rate: tally.win_rate().estimate().value,
            is_sampled: true,
        })
    }
}

impl Evaluation {
    /// Whether it wins more than `other`, or as much and leaves fewer pegs.
    pub(super) fn beats(&self, other: &Self) -> bool {
        if are_equal(self.win_rate, other.win_rate) {
            self.mean_pegs < other.mean_pegs && !are_equal(self.mean_pegs, other.mean_pegs)
        } else {
            self.win_rate > other.win_rate
        }
    }

    pub fn mean(parts: &[Self]) -> Self {
        let mean_of =
            |figure: fn(&Self) -> f64| parts.iter().map(figure).sum::<f64>() / parts.len() as f64;
        Self {
            mean_pegs: mean_of(|part| part.mean_pegs),
            win_rate: mean_of(|part| part.win_rate),
            is_sampled: parts.iter().any(|part| part.is_sampled),
        }
    }
}
