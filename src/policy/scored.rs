//! Policies that choose by a formula: `maximize`, `minimize` and `softmax`.

use super::score::Score;
use super::{Feature, Formula, Policy, Rule, Turn};
use crate::error::Result;
use crate::game::Symmetry;

/// Weighs each move by exp(score / temperature); at temperature 0, plays a best one.
pub struct Scored {
    pub formula: Formula,
    pub temperature: f64,
}

impl Policy for Scored {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let scores = turn.moves.iter().map(|&jump| {
            self.formula
                .score(turn.board(), jump, turn.position.after(jump))
        });
        weigh_scores(scores, self.temperature, weights);
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }

    fn rule(&self) -> Option<Rule> {
        let is_moves = |formula: &Formula| {
            matches!(
                formula,
                Formula::Feature {
                    feature: Feature::Moves,
                    ..
                }
            )
        };
        match &self.formula {
            _ if self.temperature > 0.0 => None,
            Formula::Negated(inner) => is_moves(inner).then_some(Rule::FewestReplies),
            formula => is_moves(formula).then_some(Rule::MostReplies),
        }
    }
}

pub(super) fn weigh_scores(
    scores: impl Iterator<Item = Score>,
    temperature: f64,
    weights: &mut [f64],
) {
    let scores: smallvec::SmallVec<[Score; 32]> = scores.collect();
    let best = scores.iter().copied().fold(Score::LOWEST, Score::max);
    for (weight, score) in weights.iter_mut().zip(scores) {
        *weight = match temperature {
            _ if score.ties(best) => 1.0,
            0.0 => 0.0,
            _ => libm::exp((score.value - best.value) / temperature),
        };
    }
}
