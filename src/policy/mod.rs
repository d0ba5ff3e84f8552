//! The [`Policy`] trait, and the policies that need only the rules.

mod batch;
mod dice;
mod features;
mod formula;
mod lookahead;
mod mixed;
mod packages;
mod planner;
mod rule;
mod sax;
mod score;
mod scored;

use std::sync::Arc;

pub(crate) use batch::{Batch, Seat, play_out};
pub use dice::Dice;
pub(crate) use dice::{Seed, is_even, settle};
pub(crate) use features::{FEATURES, Feature, FeatureKind};
pub(crate) use formula::{Formula, Operator};
pub(crate) use lookahead::Lookahead;
pub(crate) use mixed::{Epsilon, Switch};
pub(crate) use packages::{Packages, Purges};
pub(crate) use planner::Planner;
pub(crate) use rule::Rule;
pub(crate) use sax::Sax;
pub(crate) use scored::Scored;

use crate::error::{Error, Result};
use crate::game::{Board, Jump, Position, Problem, Symmetry};
use crate::limits::Limits;

pub(crate) type Shared = Arc<dyn Policy>;

/// A way to choose moves.
///
/// Implement [`weigh`](Self::weigh), and the policy can be both sampled and scored exactly. One
/// that searches at random or remembers implements [`player`](Self::player) instead, and can only
/// be sampled.
pub trait Policy: Send + Sync {
    /// Sets a weight for each of `turn.moves`; a move is played in proportion to its weight.
    ///
    /// The weights come in as zeros. They must end finite, not negative and not all zero, and
    /// depend on the turn alone.
    fn weigh(&self, _turn: &Turn<'_>, _weights: &mut [f64]) -> Result<()> {
        Err(has_no_weights())
    }

    /// Weighs many turns at once, for a policy to which each call is costly. `weights` holds the
    /// weights of one turn after those of another.
    fn weigh_all(&self, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
        each_turn(turns, weights).try_for_each(|(turn, weights)| self.weigh(turn, weights))
    }

    /// A fresh player for one game, if the policy cannot state its weights.
    fn player(&self) -> Option<Box<dyn Player + '_>> {
        None
    }

    /// Whether the policy gives the images of a position's moves the same weights as the moves.
    /// Exact odds then take a fraction of the time. One that looks at the goal lacks any symmetry
    /// that moves the goal.
    fn has_symmetry(&self, _symmetry: &Symmetry) -> bool {
        false
    }

    /// Does any costly work that playing `problem` needs, before the first turn.
    fn prepare(&self, _problem: &Problem, _limits: &Limits) -> Result<()> {
        Ok(())
    }

    /// Another policy that makes move `number` in this one's place.
    #[doc(hidden)]
    fn delegate(&self, _number: usize) -> Option<&dyn Policy> {
        None
    }

    /// The rule that this policy is, if it is one that the kernels know.
    #[doc(hidden)]
    fn rule(&self) -> Option<Rule> {
        None
    }
}

/// Chooses the moves of one game, and may remember between them.
pub trait Player {
    /// The index in `turn.moves` of the move to play. All chance must come from `dice`.
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize>;
}

/// A position in which a policy must choose.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// The board, start and goal.
    pub problem: &'a Problem,
    /// The pegs now.
    pub position: Position,
    /// The legal moves, of which there is at least one.
    pub moves: &'a [Jump],
}

impl<'a> Turn<'a> {
    /// A turn to try a policy on. `moves` must be all of [`Board::moves`] for `position`, in order.
    pub fn new(problem: &'a Problem, position: Position, moves: &'a [Jump]) -> Self {
        Self {
            problem,
            position,
            moves,
        }
    }

    /// The board.
    pub fn board(&self) -> &'a Board {
        self.problem.board()
    }

    /// The number of the move to be made. The first is 1.
    pub fn number(&self) -> usize {
        self.problem.move_number(self.position.pegs())
    }

    /// The position after each legal move.
    pub(crate) fn children(&self) -> impl Iterator<Item = Position> {
        self.moves.iter().map(|&jump| self.position.after(jump))
    }
}

/// Each turn with its own part of `weights`.
pub(crate) fn each_turn<'t, 'w, 'a>(
    turns: &'t [Turn<'a>],
    mut weights: &'w mut [f64],
) -> impl Iterator<Item = (&'t Turn<'a>, &'w mut [f64])> {
    turns
        .iter()
        .map_while(move |turn| Some((turn, weights.split_off_mut(..turn.moves.len())?)))
}

/// The policy that in the end makes move `number`.
pub(crate) fn policy_for_move(policy: &dyn Policy, number: usize) -> &dyn Policy {
    policy
        .delegate(number)
        .map_or(policy, |delegate| policy_for_move(delegate, number))
}

pub(crate) fn states_weights(policy: &dyn Policy) -> bool {
    policy.player().is_none()
}

pub(crate) fn has_no_weights() -> Error {
    Error::input("this policy searches at random or remembers, so it has no exact odds")
        .help("sample its games with `run`, or choose a policy that states its weights")
}

/// Gives a weight of 1 to the moves with the highest score, and 0 to the others.
pub(crate) fn weigh_highest(scores: impl Iterator<Item = f64>, weights: &mut [f64]) {
    weights
        .iter_mut()
        .zip(scores)
        .for_each(|(weight, score)| *weight = score);
    let highest = weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    weights
        .iter_mut()
        .for_each(|weight| *weight = f64::from(*weight == highest));
}
