//! Asking a policy for its moves, and checking what it answers.

use std::ops::Range;

use super::{Dice, Player, Policy, Turn, each_turn};
use crate::error::{Error, Result};
use crate::game::{Jump, Position, Problem};

/// The legal moves of many positions with their weights, in buffers that are used again.
#[derive(Default)]
pub struct Batch {
    spans: Vec<Range<usize>>,
    moves: Vec<Jump>,
    indices: Vec<u16>,
    weights: Vec<f64>,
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

    pub fn weigh(
        &mut self,
        policy: &dyn Policy,
        problem: &Problem,
        positions: &[Position],
    ) -> Result<impl Iterator<Item = Weighed<'_>>> {
        let Self {
            spans,
            moves,
            indices,
            weights,
        } = self;
        let lines = problem.board().lines();
        spans.clear();
        indices.clear();
        for &position in positions {
            let first = indices.len();
            lines
                .legal(position)
                .for_each(|index| indices.push(index as u16));
            spans.push(first..indices.len());
        }
        moves.clear();
        moves.extend(indices.iter().map(|&index| lines.jumps[usize::from(index)]));
        weights.clear();
        weights.resize(moves.len(), 0.0);

        let live = positions
            .iter()
            .zip(&*spans)
            .filter(|(_, span)| !span.is_empty());
        let turns: Vec<Turn<'_>> = live
            .map(|(&position, span)| Turn {
                problem,
                position,
                moves: &moves[span.clone()],
            })
            .collect();
        weigh_checked(policy, &turns, weights)?;
        Ok(spans.iter().map(|span| Weighed {
            moves: &moves[span.clone()],
            indices: &indices[span.clone()],
            weights: &weights[span.clone()],
        }))
    }
}

impl Weighed<'_> {
    /// The probability of each move.
    pub fn chances(&self) -> impl Iterator<Item = f64> {
        let total: f64 = self.weights.iter().sum();
        self.weights.iter().map(move |weight| weight / total)
    }
}

/// Weighs, and scales each turn's weights so that the highest is 1 and no sum overflows.
pub(super) fn weigh_checked(
    policy: &dyn Policy,
    turns: &[Turn<'_>],
    weights: &mut [f64],
) -> Result<()> {
    if !turns.is_empty() {
        policy.weigh_all(turns, weights)?;
    }
    for (turn, weights) in each_turn(turns, weights) {
        let highest = weights.iter().copied().fold(0.0, f64::max);
        if highest == 0.0
            || !weights
                .iter()
                .all(|weight| (0.0..f64::INFINITY).contains(weight))
        {
            return Err(Error::failed(format!(
                "the policy gave the weights {weights:?} with pegs in {}",
                turn.position
            ))
            .help("weights must be finite, not negative, and not all zero"));
        }
        if highest != 1.0 {
            weights.iter_mut().for_each(|weight| *weight /= highest);
        }
    }
    Ok(())
}

/// A player for any policy: its own if it has one, else one that draws from its weights.
pub enum Seat<'a> {
    Own(Box<dyn Player + 'a>),
    Drawing(&'a dyn Policy, Vec<f64>),
}

impl<'a> Seat<'a> {
    pub fn new(policy: &'a dyn Policy) -> Self {
        policy
            .player()
            .map_or(Self::Drawing(policy, Vec::new()), Self::Own)
    }
}

impl Player for Seat<'_> {
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize> {
        match self {
            Self::Own(player) => player.choose(turn, dice),
            Self::Drawing(policy, weights) => {
                weights.clear();
                weights.resize(turn.moves.len(), 0.0);
                weigh_checked(*policy, std::slice::from_ref(turn), weights)?;
                Ok(dice.pick(weights))
            }
        }
    }
}

/// Plays one game the plain way, tells `watch` of each move, and returns the last position.
pub fn play_out(
    problem: &Problem,
    player: &mut dyn Player,
    dice: &mut Dice,
    mut watch: impl FnMut(Jump) -> Result<()>,
) -> Result<Position> {
    let (mut position, mut moves) = (problem.start(), Vec::new());
    loop {
        moves.clear();
        moves.extend(problem.board().moves(position));
        if moves.is_empty() {
            return Ok(position);
        }
        let choice = player.choose(&Turn::new(problem, position, &moves), dice)?;
        let jump = *moves.get(choice).ok_or_else(|| {
            Error::failed(format!(
                "the player chose index {choice} of {} moves, with pegs in {position}",
                moves.len()
            ))
        })?;
        watch(jump)?;
        position = position.after(jump);
    }
}
