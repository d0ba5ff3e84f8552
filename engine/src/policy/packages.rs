//! `packages`: the policy that plays whole purges.

use std::sync::Arc;

use super::contrast::{break_false_ties, may_drown};
use super::scored::weigh_best;
use super::{Candidate, Dice, Feature, Formula, Planner, Player, Policy, Purges, Turn};
use crate::error::Result;
use crate::game::{Jump, Problem, Symmetry};
use crate::limits::Limits;

/// Plays the purge with the best score to its end; if there is none, the best single move.
pub struct Packages {
    purges: Arc<Purges>,
    formula: Formula,
    may_drown: bool,
}

impl Packages {
    pub fn new(purges: Arc<Purges>, formula: Formula) -> Self {
        Self {
            purges,
            may_drown: may_drown(&formula),
            formula,
        }
    }

    fn plan(&self, turn: &Turn<'_>, dice: &mut Dice) -> Result<Vec<Jump>> {
        let purges = self.purges.available(turn.board(), turn.position);
        let runs: Vec<&[Jump]> = if purges.is_empty() {
            turn.moves.chunks(1).collect()
        } else {
            purges.iter().map(|purge| purge.moves()).collect()
        };
        let mut scores = Vec::with_capacity(runs.len());
        let ends: Vec<Candidate> = runs.iter().map(|run| last_move(turn, run)).collect();
        for &end in &ends {
            turn.check_running()?;
            scores.push(self.formula.score(turn.board(), end));
        }
        let mut weights = vec![0.0; runs.len()];
        weigh_best(&scores, &mut weights);
        if self.may_drown {
            break_false_ties(
                &self.formula,
                turn.board(),
                ends.into_iter().enumerate(),
                &mut weights,
            );
        }
        Ok(runs[dice.pick(&weights)].to_vec())
    }
}

/// A run is scored by this move.
fn last_move(turn: &Turn<'_>, run: &[Jump]) -> Candidate {
    let first = turn.candidate(run[0]);
    run[1..].iter().copied().fold(first, Candidate::then)
}

impl Policy for Packages {
    fn prepare(&self, _problem: &Problem, limits: &Limits) -> Result<()> {
        self.purges.prepare(limits)?;
        self.formula.prepare(limits)
    }

    fn uses_last_move(&self) -> bool {
        self.formula.uses_last_move()
    }

    /// The order of the holes decides by which moves a purge is made, so a formula that looks at the
    /// last of them has no symmetry.
    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        let ignores_the_move = |feature: &Feature| !feature.looks_only_at_the_jump();
        self.formula.has_symmetry(symmetry)
            && self.formula.all_features(&ignores_the_move)
            && !self.uses_last_move()
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Planner::boxed(|turn: &Turn<'_>, dice: &mut Dice| {
            self.plan(turn, dice)
        }))
    }
}
