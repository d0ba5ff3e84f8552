//! `prefer`: the policy that goes by one formula, and breaks its ties by the next.

use super::contrast::tell_of_drowned_terms;
use super::program::Program;
use super::score::Score;
use super::turn::PerMove;
use super::{Description, Formula, Policy, Recipe, Turn};
use crate::error::Result;
use crate::game::{Jump, Problem, Symmetry};
use crate::limits::Limits;

pub struct Prefer {
    /// Each keeps the best of the moves that the one before has kept.
    criteria: Vec<Formula>,
    /// One for each criterion.
    programs: Vec<Program>,
}

impl Prefer {
    pub fn new(criteria: Vec<Formula>) -> Self {
        Self {
            programs: criteria.iter().map(Program::new).collect(),
            criteria,
        }
    }
}

impl Policy for Prefer {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        for formula in &self.criteria {
            formula.prepare(limits)?;
            tell_of_drowned_terms(formula, problem, &limits.progress)?;
        }
        Ok(())
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let mut kept: PerMove<Jump> = PerMove::from_slice(turn.moves);
        for program in &self.programs {
            if kept.len() <= 1 {
                break;
            }
            let scores = program.scores(&Turn {
                moves: &kept,
                ..*turn
            })?;
            let best = scores.iter().copied().fold(Score::LOWEST, Score::max);
            let mut scores = scores.iter();
            kept.retain(|_| scores.next().is_some_and(|score| score.ties(best)));
        }
        let mut kept = kept.iter().peekable();
        for (weight, jump) in weights.iter_mut().zip(turn.moves) {
            *weight = f64::from(kept.next_if_eq(&jump).is_some());
        }
        Ok(())
    }

    fn uses_last_move(&self) -> bool {
        self.criteria.iter().any(Formula::uses_last_move)
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        let mut criteria = self.criteria.iter();
        criteria.all(|formula| formula.has_symmetry(symmetry))
    }

    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Formulas(Recipe::best_by(&self.criteria))
    }
}
