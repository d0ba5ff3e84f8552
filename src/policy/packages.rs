//! Purges, in the manner of Conway's packages, and the policy that plays them.
//!
//! A purge is a short run of moves whose only net effect is to remove pegs: every hole that was
//! empty before it is empty after it. No shorter start of the run is itself a purge.
//!
//! This one takes three pegs in a column, and leaves the peg that it borrows where it was:
//!
//! ```text
//! o o .      . . o      . o o      o . .
//!   o    ->    o    ->    .    ->    .
//!   o          o          .          .
//! ```

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::contrast::tell_of_drowned_terms;
use super::score::Score;
use super::scored::weigh_best;
use super::{Dice, Formula, Planner, Player, Policy, Turn};
use crate::error::Result;
use crate::game::{Board, Jump, Position, Problem};
use crate::limits::Limits;

/// A move empties two holes, so it can undo no more than this many that a run has filled.
const EMPTIED_BY_A_MOVE: usize = 2;

/// What a run of moves needs and what it does, whatever the rest of the board holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Pattern {
    /// The holes that any of the moves uses.
    touched: Position,
    /// Those of them that hold pegs before the run.
    before: Position,
    /// Those that hold pegs after it.
    after: Position,
}

impl Pattern {
    const OF_NO_MOVES: Self = Self {
        touched: Position::EMPTY,
        before: Position::EMPTY,
        after: Position::EMPTY,
    };

    /// The pattern of this run and then `jump`, if some position allows that.
    #[inline]
    fn then(self, jump: Jump) -> Option<Self> {
        let emptied = Position::only(jump.from).union(Position::only(jump.over));
        let landing = Position::only(jump.to);
        let used = emptied.union(landing);
        // Holes that the run has touched must suit the jump. Others can be whatever it needs.
        if self.after.intersection(used) != emptied.intersection(self.touched) {
            return None;
        }
        Some(Self {
            touched: self.touched.union(used),
            before: self.before.union(emptied.without(self.touched)),
            after: self.after.without(emptied).union(landing),
        })
    }

    /// Whether the run can be played from `position`.
    fn fits(self, position: Position) -> bool {
        position.intersection(self.touched) == self.before
    }

    /// The holes that were empty before the run, and are not after it. A purge has none.
    fn filled(self) -> Position {
        self.after.without(self.before)
    }

    /// The holes that held pegs before the run, and do not after it.
    fn cleared(self) -> Position {
        self.before.without(self.after)
    }
}

/// Some moves, one after another.
#[derive(Clone, Debug)]
pub struct Sequence {
    moves: Vec<Jump>,
    pattern: Pattern,
}

/// All purges of a board.
#[derive(Debug)]
pub struct Purges {
    by_first_jump: FxHashMap<Jump, Vec<Sequence>>,
}

impl Purges {
    /// Finds the purges of up to `longest` moves, shortest first.
    pub fn new(board: &Board, longest: usize) -> Self {
        let mut by_first_jump: FxHashMap<Jump, Vec<Sequence>> = FxHashMap::default();
        let mut unfinished = vec![Sequence {
            moves: Vec::new(),
            pattern: Pattern::OF_NO_MOVES,
        }];
        for moves_left in (0..longest).rev() {
            let longer = extend_by_one_move(board, &unfinished, moves_left);
            unfinished.clear();
            for run in longer {
                if run.pattern.filled().is_empty() {
                    by_first_jump.entry(run.moves[0]).or_default().push(run);
                } else {
                    unfinished.push(run);
                }
            }
        }
        Self { by_first_jump }
    }

    /// One purge for each set of pegs that can be removed from `position`.
    pub fn available(&self, board: &Board, position: Position) -> Vec<&Sequence> {
        let mut available: Vec<&Sequence> = Vec::new();
        for jump in board.moves(position) {
            let Some(purges) = self.by_first_jump.get(&jump) else {
                continue;
            };
            for purge in purges {
                let is_alike =
                    |other: &&Sequence| other.pattern.cleared() == purge.pattern.cleared();
                if purge.pattern.fits(position) && !available.iter().any(is_alike) {
                    available.push(purge);
                }
            }
        }
        available
    }
}

/// Every way to add a move to one of `runs` that `moves_left` more could still make a purge. Of
/// those with the same pattern, only the first is kept.
fn extend_by_one_move(board: &Board, runs: &[Sequence], moves_left: usize) -> Vec<Sequence> {
    let mut longer = Vec::new();
    let mut seen = FxHashSet::default();
    for run in runs {
        for &jump in &board.lines().jumps {
            let Some(pattern) = run.pattern.then(jump) else {
                continue;
            };
            let can_finish = pattern.filled().pegs() <= EMPTIED_BY_A_MOVE * moves_left;
            if can_finish && seen.insert(pattern) {
                let moves = [run.moves.as_slice(), &[jump]].concat();
                longer.push(Sequence { moves, pattern });
            }
        }
    }
    longer
}

/// Plays the purge with the best score to its end; if there is none, the best single move.
pub struct Packages {
    pub purges: Arc<Purges>,
    pub formula: Formula,
}

impl Packages {
    fn plan(&self, turn: &Turn<'_>, dice: &mut Dice) -> Result<Vec<Jump>> {
        let purges = self.purges.available(turn.board(), turn.position);
        let runs: Vec<&[Jump]> = if purges.is_empty() {
            turn.moves.chunks(1).collect()
        } else {
            purges.iter().map(|purge| &purge.moves[..]).collect()
        };
        let mut scores = Vec::with_capacity(runs.len());
        for run in &runs {
            turn.check_running()?;
            scores.push(self.score(turn, run));
        }
        let mut weights = vec![0.0; runs.len()];
        weigh_best(&scores, &mut weights);
        Ok(runs[dice.pick(&weights)].to_vec())
    }

    /// The score of the last move of `run`.
    fn score(&self, turn: &Turn<'_>, run: &[Jump]) -> Score {
        let last = run[run.len() - 1];
        let after = run.iter().copied().fold(turn.position, Position::after);
        self.formula.score(turn.board(), last, after)
    }
}

impl Policy for Packages {
    fn prepare(&self, problem: &Problem, limits: &Limits) -> Result<()> {
        tell_of_drowned_terms(&self.formula, problem, &limits.progress)
    }

    fn player(&self) -> Option<Box<dyn Player + '_>> {
        Some(Planner::boxed(|turn: &Turn<'_>, dice: &mut Dice| {
            self.plan(turn, dice)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conways_three_purge_is_found() {
        let (board, position) = Board::from_drawing("l", "square", "oo.\n o\n o").unwrap();
        let purges = Purges::new(&board, 3);
        let removed: Vec<_> = purges
            .available(&board, position)
            .iter()
            .map(|purge| purge.pattern.cleared().to_string())
            .collect();
        assert_eq!(removed, ["2, 4, 5"]);
        assert!(
            Purges::new(&board, 2)
                .available(&board, position)
                .is_empty()
        );
    }

    #[test]
    fn every_purge_is_legal_and_only_removes_pegs() {
        let board = Board::named("english").unwrap();
        let purges = Purges::new(&board, 4);
        assert!(!purges.by_first_jump.is_empty());
        for purge in purges.by_first_jump.values().flatten() {
            let mut position = purge.pattern.before;
            for &jump in &purge.moves {
                assert!(position.allows(jump));
                position = position.after(jump);
            }
            assert_eq!(position, purge.pattern.after);
            assert!(position.without(purge.pattern.before).is_empty());
        }
    }
}
