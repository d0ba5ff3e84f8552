//! `lookahead`.

use std::sync::{PoisonError, RwLock};

use super::score::Score;
use super::{Formula, Policy, Turn};
use crate::error::Result;
use crate::game::{Board, Jump, Position, Problem, Symmetry};
use crate::limits::Limits;

/// A search with this many moves still to go is long enough to ask whether it should stop.
const DEEP: usize = 5;

/// The move with the best line of up to `depth` moves: the longest, then the best final score.
pub struct Lookahead {
    depth: usize,
    formula: Formula,
    limits: RwLock<Option<Limits>>,
}

impl Lookahead {
    pub fn new(depth: usize, formula: Formula) -> Self {
        Self {
            depth,
            formula,
            limits: RwLock::default(),
        }
    }

    /// The length and final score of the best line that begins with `jump`.
    fn best_line(
        &self,
        board: &Board,
        position: Position,
        jump: Jump,
        length: usize,
    ) -> Result<(usize, Score)> {
        let (after, mut best) = (position.after(jump), (length, Score::LOWEST));
        if self.depth - length >= DEEP {
            self.limits
                .read()
                .unwrap_or_else(PoisonError::into_inner)
                .iter()
                .try_for_each(|limits| limits.progress.check_running())?;
        }
        if length < self.depth {
            for next in board.moves(after) {
                let line = self.best_line(board, after, next, length + 1)?;
                if line.0 >= best.0 {
                    best = if line.0 > best.0 {
                        line
                    } else {
                        (line.0, best.1.max(line.1))
                    };
                }
            }
        }
        Ok(if best.0 == length {
            (length, self.formula.score(board, jump, after))
        } else {
            best
        })
    }
}

impl Policy for Lookahead {
    fn prepare(&self, _: &Problem, limits: &Limits) -> Result<()> {
        *self.limits.write().unwrap_or_else(PoisonError::into_inner) = Some(limits.clone());
        Ok(())
    }

    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let lines = turn
            .moves
            .iter()
            .map(|&jump| self.best_line(turn.board(), turn.position, jump, 1));
        let lines: smallvec::SmallVec<[(usize, Score); 32]> = lines.collect::<Result<_>>()?;
        let longest = lines.iter().map(|line| line.0).max().unwrap_or(0);
        let best = lines
            .iter()
            .filter(|line| line.0 == longest)
            .fold(Score::LOWEST, |best, line| best.max(line.1));
        for (weight, (length, score)) in weights.iter_mut().zip(lines) {
            *weight = (length == longest && score.ties(best)).into();
        }
        Ok(())
    }

    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.formula.has_symmetry(symmetry)
    }
}
