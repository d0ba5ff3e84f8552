//! `lookahead`: the policy that tries every way to play the next few moves.

use std::cmp::Ordering;

use super::contrast::tell_of_drowned_terms;
use super::score::Score;
use super::scored::PerMove;
use super::{Formula, Policy, Turn};
use crate::error::Result;
use crate::game::{Jump, Position, Problem, Symmetry};
use crate::limits::Limits;

/// A search with this many moves still to go is long enough to ask whether it should stop.
const DEEP: usize = 2;

/// The move with the best continuation of up to `depth` moves.
pub struct Lookahead {
    depth: usize,
    formula: Formula,
    has_slow_formula: bool,
}

/// How good a sequence of moves is. A longer one is better, and then one with a higher score.
#[derive(Clone, Copy)]
struct Continuation {
    length: usize,
    /// The score of its last move.
    score: Score,
}

impl Continuation {
    /// Worse than any that has a move.
    const NONE: Self = Self {
        length: 0,
        score: Score::LOWEST,
    };

    #[inline]
    fn max(self, other: Self) -> Self {
        match self.length.cmp(&other.length) {
            Ordering::Less => other,
            Ordering::Greater => self,
            Ordering::Equal => Self {
                length: self.length,
                score: self.score.max(other.score),
            },
        }
    }

    fn ties(self, other: Self) -> bool {
        self.length == other.length && self.score.ties(other.score)
    }
}

impl Lookahead {
    pub fn new(depth: usize, formula: Formula) -> Self {
        Self {
            depth,
            has_slow_formula: formula.is_slow(),
            formula,
        }
    }

    /// The best continuation that has `jump`, from `position`, as its move number `length`.
    fn best_through(
        &self,
        turn: &Turn<'_>,
        position: Position,
        jump: Jump,
        length: usize,
    ) -> Result<Continuation> {
        let moves_to_go = self.depth - length;
        if moves_to_go >= DEEP || self.has_slow_formula {
            turn.check_running()?;
        }
        let board = turn.board();
        let after = position.after(jump);
        let mut best = Continuation::NONE;
        if moves_to_go > 0 {
            for next in board.moves(after) {
                best = best.max(self.best_through(turn, after, next, length + 1)?);
            }
        }
        if best.length > length {
            return Ok(best);
        }
        // The search or the game ends with this move.
        Ok(Continuation {
            length,
            score: self.formula.score(board, jump, after),
        })
    }
}

impl Policy for Lookahead {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        self.formula.prepare(limits)?;
        tell_of_drowned_terms(&self.formula, problem, &limits.progress)
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let mut continuations = PerMove::new();
        for &jump in turn.moves {
            continuations.push(self.best_through(turn, turn.position, jump, 1)?);
        }
        let best = continuations
            .iter()
            .copied()
            .fold(Continuation::NONE, Continuation::max);
        for (weight, continuation) in weights.iter_mut().zip(continuations) {
            *weight = f64::from(continuation.ties(best));
        }
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }
}
