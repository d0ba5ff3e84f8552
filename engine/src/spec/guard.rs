//! A guard for a policy that is right for only one shape of board, and maybe one start or goal.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::game::{Problem, Symmetry};
use crate::input::quote;
use crate::limits::Limits;
use crate::policy::{Description, Player, Policy, Shared, Turn};

/// Plays as `policy` does, but refuses to be prepared for a problem that it does not fit.
pub struct Guard {
    pub policy: Shared,
    pub made_for: Problem,
    pub names_start: bool,
    pub names_goal: bool,
    /// What an error calls the policy.
    pub spec: String,
}

/// `policy`, which an error calls `spec`, for any problem on the board of `problem`.
pub fn only_on_board(policy: Shared, spec: String, problem: &Problem) -> Shared {
    Arc::new(Guard {
        policy,
        made_for: problem.clone(),
        names_start: false,
        names_goal: false,
        spec,
    })
}

impl Guard {
    /// What it was made for, if `problem` differs in that.
    fn misfit(&self, problem: &Problem) -> Option<String> {
        let own = &self.made_for;
        if !problem.board().has_shape_of(own.board()) {
            let [made_for, given] = [own, problem].map(|one| one.board().name());
            Some(format!(
                "the board {made_for}, whose shape is not that of {given}"
            ))
        } else if self.names_start && problem.first_vacancies() != own.first_vacancies() {
            Some(format!("{own}, and names its `start`"))
        } else if self.names_goal && problem.goal() != own.goal() {
            Some(format!("{own}, and names its `goal`"))
        } else {
            None
        }
    }
}

impl Policy for Guard {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.prepare_from(1, problem, limits)
    }

    fn prepare_from(&self, number: usize, problem: &Problem, limits: &Limits) -> Result<()> {
        if let Some(made_for) = self.misfit(problem) {
            let message = format!("the policy {} was made for {made_for}", quote(&self.spec));
            return Err(Error::input(message).help("parse the policy again, for this problem"));
        }
        self.policy.prepare_from(number, problem, limits)
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        self.policy.weigh(turn, weights)
    }

    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        self.policy.weigh_all(turns, weights)
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        self.policy.player()
    }

    fn rolls_own_dice(&self) -> bool {
        self.policy.rolls_own_dice()
    }

    fn uses_last_move(&self) -> bool {
        self.policy.uses_last_move()
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.policy.has_symmetry(symmetry)
    }

    /// Once it is prepared the guard has done its work, so the engines may go past it.
    fn describe_move(&self, _number: usize) -> Description<'_> {
        Description::Delegated(&*self.policy)
    }
}
