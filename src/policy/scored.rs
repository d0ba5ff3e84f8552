//! Policies that choose by a formula: `maximize`, `minimize` and `softmax`.

use smallvec::SmallVec;

use super::score::Score;
use super::{Feature, Formula, Policy, Rule, Turn};
use crate::error::Result;
use crate::game::Symmetry;

/// A list with an item for each move of a turn. Few turns have so many that it must allocate.
pub(super) type PerMove<T> = SmallVec<[T; 32]>;

/// Weighs each move by exp(score / temperature); at temperature 0, plays a best one.
pub struct Scored {
    pub formula: Formula,
    pub temperature: f64,
}

impl Policy for Scored {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let scores = turn.moves.iter().map(|&jump| {
            let after = turn.position.after(jump);
            self.formula.score(turn.board(), jump, after)
        });
        weigh_scores(scores, self.temperature, weights);
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }

    fn rule(&self) -> Option<Rule> {
        if self.temperature > 0.0 {
            return None;
        }
        match &self.formula {
            Formula::Negated(inner) if is_moves(inner) => Some(Rule::FewestReplies),
            formula if is_moves(formula) => Some(Rule::MostReplies),
            _ => None,
        }
    }
}

/// Whether `formula` is the feature `moves` and nothing more.
fn is_moves(formula: &Formula) -> bool {
    match formula {
        Formula::Feature { feature, .. } => matches!(feature, Feature::Moves),
        _ => false,
    }
}

/// A softmax of `scores`, scaled so that those that tie with the best have a weight of 1.
pub(super) fn weigh_scores(
    scores: impl Iterator<Item = Score>,
    temperature: f64,
    weights: &mut [f64],
) {
    let scores: PerMove<Score> = scores.collect();
    let best = scores.iter().copied().fold(Score::LOWEST, Score::max);
    for (weight, score) in weights.iter_mut().zip(scores) {
        *weight = if score.ties(best) {
            1.0
        } else if temperature == 0.0 {
            0.0
        } else {
            libm::exp((score.value - best.value) / temperature)
        };
    }
}
