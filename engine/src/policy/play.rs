//! Playing one game, move by move. This is the plain play that all faster ways must agree with.

use super::batch::weigh_checked;
use super::{Dice, Player, Policy, Turn};
use crate::error::{Error, Result};
use crate::game::{Jump, Position, Problem};
use crate::limits::Limits;

/// A player for any policy.
pub struct PolicyPlayer<'a> {
    kind: Kind<'a>,
    uses_last_move: bool,
}

enum Kind<'a> {
    /// The policy's own.
    Own(Box<dyn Player + 'a>),
    /// One that draws from the policy's weights.
    Weighted {
        policy: &'a dyn Policy,
        /// A buffer that every turn uses again.
        weights: Vec<f64>,
    },
}

impl<'a> PolicyPlayer<'a> {
    pub fn new(policy: &'a dyn Policy) -> Self {
        let kind = match policy.player() {
            Some(player) => Kind::Own(player),
            None => Kind::Weighted {
                policy,
                weights: Vec::new(),
            },
        };
        Self {
            kind,
            uses_last_move: policy.uses_last_move(),
        }
    }

    pub fn is_weighted(&self) -> bool {
        matches!(self.kind, Kind::Weighted { .. })
    }
}

impl Player for PolicyPlayer<'_> {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        let turn = if self.uses_last_move {
            turn
        } else {
            &turn.without_last_move()
        };
        match &mut self.kind {
            Kind::Own(player) => player.choose(turn, dice),
            Kind::Weighted { policy, weights } => {
                weights.clear();
                weights.resize(turn.moves.len(), 0.0);
                weigh_checked(*policy, std::slice::from_ref(turn), weights)?;
                Ok(dice.pick(weights))
            }
        }
    }
}

/// Plays one game to its end, tells `on_move` of each move, and returns the last position.
pub fn play_out(
    problem: &Problem,
    player: &mut dyn Player,
    dice: &mut Dice,
    limits: &Limits,
    mut on_move: impl FnMut(Jump),
) -> Result<Position> {
    let mut position = problem.start();
    let mut last_move = problem.last_move();
    let mut moves = Vec::new();
    loop {
        moves.clear();
        moves.extend(problem.board().moves(position));
        if moves.is_empty() {
            return Ok(position);
        }
        let turn = Turn {
            last_move,
            limits,
            ..Turn::new(problem, position, &moves)
        };
        turn.check_running()?;
        let choice = player.choose(&turn, dice)?;
        let Some(&jump) = moves.get(choice) else {
            let count = moves.len();
            return Err(Error::failed(format!(
                "the player chose index {choice} of {count} moves, with pegs in {position}"
            )));
        };
        on_move(jump);
        position = position.after(jump);
        last_move = Some(jump);
    }
}
