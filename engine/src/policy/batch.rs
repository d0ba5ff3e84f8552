//! Asking a policy about many positions at once, and checking its answers.

use std::ops::Range;

use super::weights::{highest_weight, scale_to_one};
use super::{Policy, State, Turn, each_turn, has_no_weights};
use crate::error::{Error, Result};
use crate::game::{Board, Jump, Position, Problem};
use crate::limits::Limits;

/// The legal moves of many positions with their weights, in buffers that are used again.
#[derive(Default)]
pub struct Batch {
    /// Each position's part of the three lists below, which run side by side.
    spans: Vec<Range<usize>>,
    moves: Vec<Jump>,
    indices: Vec<u16>,
    weights: Vec<f64>,
    is_for_odds: bool,
}

/// The moves of one position; none if the game is over.
pub struct Weighed<'a> {
    pub moves: &'a [Jump],
    /// Each move's index in the board's list of jumps.
    pub indices: &'a [u16],
    pub weights: &'a [f64],
}

impl Batch {
    /// Positions that are worth asking about at once.
    pub const SIZE: usize = 512;

    /// A batch whose weights will go into exact odds, which a policy with its own dice has not.
    pub fn for_odds() -> Self {
        Self {
            is_for_odds: true,
            ..Self::default()
        }
    }

    /// The moves of each of `states` in turn, with the checked weights that `policy` gives them.
    /// A bare position is a state with no last move.
    pub fn weigh<S: Copy + Into<State>>(
        &mut self,
        policy: &dyn Policy,
        problem: &Problem,
        states: &[S],
        limits: &Limits,
    ) -> Result<impl Iterator<Item = Weighed<'_>>> {
        limits.progress.check_running()?;
        if self.is_for_odds && policy.rolls_own_dice() {
            return Err(has_no_weights());
        }
        let states = states.iter().map(|&state| state.into());
        self.list_moves(problem.board(), states.clone().map(|state| state.position));
        self.weights.clear();
        self.weights.resize(self.moves.len(), 0.0);

        let uses_last_move = policy.uses_last_move();
        let mut turns = Vec::with_capacity(states.len());
        for (state, span) in states.zip(&self.spans) {
            // A policy is never asked about a game that is over.
            if !span.is_empty() {
                turns.push(Turn {
                    problem,
                    position: state.position,
                    moves: &self.moves[span.clone()],
                    last_move: state.last_move.filter(|_| uses_last_move),
                    limits,
                });
            }
        }
        weigh_checked(policy, &turns, &mut self.weights)?;

        Ok(self.spans.iter().map(|span| Weighed {
            moves: &self.moves[span.clone()],
            indices: &self.indices[span.clone()],
            weights: &self.weights[span.clone()],
        }))
    }

    fn list_moves(&mut self, board: &Board, positions: impl Iterator<Item = Position>) {
        let lines = board.lines();
        self.spans.clear();
        self.indices.clear();
        for position in positions {
            let first = self.indices.len();
            // `legal` is a nested iterator, which `for_each` runs faster than a loop does.
            lines
                .legal(position)
                .for_each(|index| self.indices.push(index as u16));
            self.spans.push(first..self.indices.len());
        }
        let jumps = self
            .indices
            .iter()
            .map(|&index| lines.jumps[usize::from(index)]);
        self.moves.clear();
        self.moves.extend(jumps);
    }
}

impl Weighed<'_> {
    /// The probability of each move.
    pub fn chances(&self) -> impl Iterator<Item = f64> {
        let total: f64 = self.weights.iter().sum();
        self.weights.iter().map(move |weight| weight / total)
    }
}

/// Asks `policy` for its weights, and refuses bad ones. Each turn's highest is made 1.
pub fn weigh_checked(policy: &dyn Policy, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
    if turns.is_empty() {
        return Ok(());
    }
    policy.weigh_all(turns, weights)?;
    for (turn, weights) in each_turn(turns, weights) {
        let is_allowed = |weight: &f64| (0.0..f64::INFINITY).contains(weight);
        if highest_weight(weights) == 0.0 || !weights.iter().all(is_allowed) {
            return Err(bad_weights(turn, weights));
        }
        scale_to_one(weights);
    }
    Ok(())
}

#[cold]
fn bad_weights(turn: &Turn<'_>, weights: &[f64]) -> Error {
    let position = turn.position;
    let message = format!("the policy gave the weights {weights:?} with pegs in {position}");
    Error::failed(message).help("weights must be finite, not negative, and not all zero")
}
