//! A guard for a policy that is right for only one shape of board.

use crate::error::{Error, Result};
use crate::game::{Board, Problem, Symmetry};
use crate::input::quote;
use crate::limits::Limits;
use crate::policy::{Description, Player, Policy, Shared, Turn};

/// Plays as `policy` does, but refuses to be prepared for a board of another shape.
pub struct ForBoard {
    pub policy: Shared,
    pub board: Board,
    /// What an error calls the policy.
    pub spec: String,
}

impl Policy for ForBoard {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.prepare_from(1, problem, limits)
    }

    fn prepare_from(&self, number: usize, problem: &Problem, limits: &Limits) -> Result<()> {
        if !problem.board().has_shape_of(&self.board) {
            let message = format!(
                "the policy {} was made for the board {}, whose shape is not that of {}",
                quote(&self.spec),
                self.board.name(),
                problem.board().name()
            );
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
