//! Policies that choose by a formula: `maximize`, `minimize` and `softmax`.

use super::contrast::{Rivals, break_false_ties, may_drown};
use super::program::Program;
use super::score::Score;
use super::turn::PerMove;
use super::{Candidate, Description, Feature, Formula, Policy, Recipe, Rule, Turn};
use crate::error::Result;
use crate::game::{Jump, Problem, Symmetry};
use crate::limits::Limits;

/// Moves tie in a softmax only if their weights would differ by less than this part.
const NEGLIGIBLE: f64 = 1e-6;

/// Weighs each move by exp(score / temperature); at temperature 0, plays a best one.
pub struct Scored {
    formula: Formula,
    program: Program,
    may_drown: bool,
    temperature: f64,
    /// Whether `formula` is minus the one that was written.
    is_negated: bool,
}

impl Scored {
    pub fn softmax(formula: Formula, temperature: f64) -> Self {
        Self {
            program: Program::new(&formula),
            may_drown: may_drown(&formula),
            formula,
            temperature,
            is_negated: false,
        }
    }

    pub fn maximize(formula: Formula) -> Self {
        Self::softmax(formula, 0.0)
    }

    pub fn minimize(formula: Formula) -> Self {
        Self {
            is_negated: true,
            ..Self::maximize(formula.negated())
        }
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

    /// Sets exp(score / temperature), scaled so that the best moves have a weight of 1.
    fn weigh_softly(&self, turn: &Turn<'_>, scores: &[Score], weights: &mut [f64]) {
        let best = scores.iter().copied().fold(Score::LOWEST, Score::max);
        let mut in_doubt = PerMove::new();
        for (index, &score) in scores.iter().enumerate() {
            if score.ties(best) {
                weights[index] = 1.0;
                in_doubt.push(index);
            } else {
                weights[index] = libm::exp((score.value - best.value) / self.temperature);
            }
        }
        let hides_much =
            |&index: &usize| scores[index].tolerance(best) > NEGLIGIBLE * self.temperature;
        if in_doubt.len() > 1 && in_doubt.iter().any(hides_much) {
            self.weigh_near_ties(turn, &in_doubt, weights);
        }
    }

    /// Weighs the moves at the indices `tied` again, by their lead term by term. Scores that are
    /// large beside the temperature can tie although their weights are far apart.
    fn weigh_near_ties(&self, turn: &Turn<'_>, tied: &[usize], weights: &mut [f64]) {
        let exponent = |first: Jump, second: Jump| {
            let rivals = Rivals {
                board: turn.board(),
                first: turn.candidate(first),
                second: turn.candidate(second),
            };
            rivals.lead(&self.formula) / self.temperature
        };
        let mut best = turn.moves[tied[0]];
        for &index in &tied[1..] {
            if exponent(turn.moves[index], best) > 0.0 {
                best = turn.moves[index];
            }
        }
        for &index in tied {
            let exponent = exponent(turn.moves[index], best);
            if exponent < -NEGLIGIBLE {
                weights[index] = libm::exp(exponent);
            }
        }
    }
}

impl Policy for Scored {
    fn prepare(&self, _problem: &Problem, limits: &Limits) -> Result<()> {
        self.formula.prepare(limits)
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let scores = self.program.scores(turn)?;
        if self.temperature > 0.0 {
            self.weigh_softly(turn, &scores, weights);
        } else {
            weigh_best(&scores, weights);
            if self.may_drown {
                break_false_ties(&self.formula, turn.board(), candidates(turn), weights);
            }
        }
        Ok(())
    }

    fn uses_last_move(&self) -> bool {
        self.formula.uses_last_move()
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Formulas(Recipe {
            temperature: self.temperature,
            is_negated: self.is_negated,
            rule: self.rule(),
            ..Recipe::best_by(std::slice::from_ref(&self.formula))
        })
    }
}

/// Whether `formula` is the feature `moves` and nothing more.
fn is_moves(formula: &Formula) -> bool {
    match formula {
        Formula::Feature { feature, .. } => matches!(feature, Feature::Moves),
        _ => false,
    }
}

/// The moves of a turn, each with its index.
pub(super) fn candidates(turn: &Turn<'_>) -> impl Iterator<Item = (usize, Candidate)> {
    turn.moves
        .iter()
        .map(|&jump| turn.candidate(jump))
        .enumerate()
}

/// Gives a weight of 1 to the scores that tie with the best, and 0 to the others.
pub(super) fn weigh_best(scores: &[Score], weights: &mut [f64]) {
    let best = scores.iter().copied().fold(Score::LOWEST, Score::max);
    for (weight, score) in weights.iter_mut().zip(scores) {
        *weight = f64::from(score.ties(best));
    }
}
