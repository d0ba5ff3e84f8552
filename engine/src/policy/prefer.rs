//! `prefer`: the policy that goes by one formula, and breaks its ties by the next.

use super::contrast::{break_false_ties, may_drown};
use super::program::Program;
use super::scored::{candidates, weigh_best};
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
    /// For each criterion.
    may_drown: Vec<bool>,
}

impl Prefer {
    pub fn new(criteria: Vec<Formula>) -> Self {
        Self {
            programs: criteria.iter().map(Program::new).collect(),
            may_drown: criteria.iter().map(may_drown).collect(),
            criteria,
        }
    }
}

impl Policy for Prefer {
    fn prepare(&self, _problem: &Problem, limits: &Limits) -> Result<()> {
        for formula in &self.criteria {
            formula.prepare(limits)?;
        }
        Ok(())
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let mut kept: PerMove<Jump> = PerMove::from_slice(turn.moves);
        for (index, program) in self.programs.iter().enumerate() {
            if kept.len() <= 1 {
                break;
            }
            let narrowed = Turn {
                moves: &kept,
                ..*turn
            };
            let still_best = &mut weights[..kept.len()];
            weigh_best(&program.scores(&narrowed)?, still_best);
            if self.may_drown[index] {
                break_false_ties(
                    &self.criteria[index],
                    turn.board(),
                    candidates(&narrowed),
                    still_best,
                );
            }
            let mut still_best = still_best.iter();
            kept.retain(|_| still_best.next() == Some(&1.0));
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
