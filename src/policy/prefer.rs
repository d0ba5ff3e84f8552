//! `prefer`: the policy that goes by one formula, and breaks its ties by the next.

use super::contrast::tell_of_drowned_terms;
use super::score::Score;
use super::scored::PerMove;
use super::{Formula, Policy, Recipe, Turn};
use crate::error::Result;
use crate::game::{Problem, Symmetry};
use crate::limits::Limits;

pub struct Prefer {
    /// Each keeps the best of the moves that the one before has kept.
    criteria: Vec<Formula>,
}

impl Prefer {
    pub fn new(criteria: Vec<Formula>) -> Self {
        Self { criteria }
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
        let mut kept: PerMove<usize> = (0..turn.moves.len()).collect();
        for formula in &self.criteria {
            if kept.len() == 1 {
                break;
            }
            let mut scores = PerMove::new();
            for &index in &kept {
                turn.check_running()?;
                let jump = turn.moves[index];
                scores.push(formula.score(turn.board(), turn.candidate(jump)));
            }
            let best = scores.iter().copied().fold(Score::LOWEST, Score::max);
            let mut scores = scores.iter();
            kept.retain(|_| scores.next().is_some_and(|score| score.ties(best)));
        }
        weights.fill(0.0);
        for index in kept {
            weights[index] = 1.0;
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

    fn recipe(&self, _number: usize) -> Option<Recipe<'_>> {
        Some(Recipe::best_by(&self.criteria))
    }
}
