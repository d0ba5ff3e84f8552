//! How well a policy plays the games that a learner trains on.

use std::sync::Arc;

use super::Settings;
use crate::error::Result;
use crate::exact::{AUTO_POSITIONS, odds_of_each};
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Policy, Rule, Shared, Switch};
use crate::sample::Sampler;

/// A model that reaches more positions than this is evaluated by sampled games.
const EXACT_POSITIONS: u64 = 2_000_000;
const SAMPLED_GAMES: u64 = 20_000;

/// How well a policy plays after the openings that training uses.
#[derive(Clone, Copy, Default)]
pub struct Evaluation {
    pub mean_pegs: f64,
    pub win_rate: f64,
    pub is_sampled: bool,
}

impl Evaluation {
    /// Exact where the board allows, and averaged over the lengths of the opening.
    pub fn of(
        problem: &Problem,
        policy: Shared,
        settings: &Settings,
        seed: u64,
        limits: &Limits,
    ) -> Result<Self> {
        let after_opening = |moves: usize| Switch {
            at: moves + 1,
            before: Arc::new(Rule::Any),
            after: Arc::clone(&policy),
        };
        let switches: Vec<Switch> = settings.opening.clone().map(after_opening).collect();
        let policies: Vec<&dyn Policy> = switches
            .iter()
            .map(|switch| switch as &dyn Policy)
            .collect();

        // A built-in rule is far quicker to ask than a model.
        let most_positions = if Rule::of(&*policy).is_some() {
            AUTO_POSITIONS
        } else {
            EXACT_POSITIONS
        };
        let limits = limits.without_progress();
        let exact_limits = limits.clone().with_positions(most_positions);
        let mut by_opening = vec![Self::default(); policies.len()];
        odds_of_each(problem, &policies, &exact_limits, &mut |index, odds| {
            by_opening[index] = match odds {
                Ok(odds) => Self {
                    mean_pegs: odds.mean_pegs(),
                    win_rate: odds.win(),
                    is_sampled: false,
                },
                Err(_) => Self::sampled(problem, policies[index], seed, &limits)?,
            };
            Ok(())
        })?;
        Ok(Self::mean(&by_opening))
    }

    fn sampled(problem: &Problem, policy: &dyn Policy, seed: u64, limits: &Limits) -> Result<Self> {
        let tally = Sampler::new(problem, policy, 0, limits)?.play(seed, 0..SAMPLED_GAMES)?;
        Ok(Self {
            mean_pegs: tally.pegs().estimate().value,
            win_rate: tally.win_rate().estimate().value,
            is_sampled: true,
        })
    }

    fn mean(parts: &[Self]) -> Self {
        let mean_of =
            |figure: fn(&Self) -> f64| parts.iter().map(figure).sum::<f64>() / parts.len() as f64;
        Self {
            mean_pegs: mean_of(|part| part.mean_pegs),
            win_rate: mean_of(|part| part.win_rate),
            is_sampled: parts.iter().any(|part| part.is_sampled),
        }
    }
}
