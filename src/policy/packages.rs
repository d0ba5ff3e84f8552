//! Purges, in the manner of Conway's packages, and the policy that plays them.
//!
//! A purge is a short run of moves whose only net effect is to remove pegs: every hole that was
//! empty before it is empty after it. No shorter start of the run is itself a purge.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scored::weigh_scores;
use super::{Dice, Formula, Planner, Player, Policy, Turn};
use crate::game::{Board, Jump, Position};

/// A run of moves, with what it needs and what it does.
#[derive(Clone, Debug, Default)]
pub struct Purge {
    moves: Vec<Jump>,
    touches: u64,
    /// The touched holes that hold pegs beforehand.
    needs: u64,
    flips: u64,
}

impl Purge {
    /// This run and then `jump`, if some position allows that.
    fn then(&self, jump: Jump) -> Option<(u64, u64, u64)> {
        let is_possible =
            (self.needs ^ self.flips ^ jump.takes()) & jump.flips() & self.touches == 0;
        let needs = self.needs | jump.takes() & !self.touches;
        is_possible.then_some((
            self.touches | jump.flips(),
            needs,
            self.flips ^ jump.flips(),
        ))
    }
}

/// All purges of a board, under their first jump.
#[derive(Debug)]
pub struct Purges(FxHashMap<Jump, Vec<Purge>>);

impl Purges {
    pub fn new(board: &Board, longest: usize) -> Self {
        let mut found: FxHashMap<Jump, Vec<Purge>> = FxHashMap::default();
        let mut runs = vec![Purge::default()];
        for moves_left in (0..longest as u32).rev() {
            let (mut longer, mut seen) = (Vec::new(), FxHashSet::default());
            for (run, &jump) in runs
                .iter()
                .flat_map(|run| board.lines().jumps.iter().map(move |jump| (run, jump)))
            {
                let Some((touches, needs, flips)) = run.then(jump) else {
                    continue;
                };
                // Each move can empty at most two of the holes that the run has filled.
                let filled = (flips & !needs).count_ones();
                if filled <= 2 * moves_left && seen.insert((touches, needs, flips)) {
                    let run = Purge {
                        moves: [&run.moves[..], &[jump]].concat(),
                        touches,
                        needs,
                        flips,
                    };
                    if filled == 0 {
                        found.entry(run.moves[0]).or_default().push(run)
                    } else {
                        longer.push(run)
                    }
                }
            }
            runs = longer;
        }
        Self(found)
    }

    /// One purge for each set of pegs that can be removed from `position`.
    pub fn available(&self, board: &Board, position: Position) -> Vec<&Purge> {
        let mut available: Vec<&Purge> = Vec::new();
        for purge in board
            .moves(position)
            .filter_map(|jump| self.0.get(&jump))
            .flatten()
        {
            if position.0 & purge.touches == purge.needs
                && available.iter().all(|other| other.flips != purge.flips)
            {
                available.push(purge);
            }
        }
        available
    }
}

/// Plays the purge with the best score to its end; if there is none, the best single move.
pub struct Packages {
    pub purges: Arc<Purges>,
    pub formula: Formula,
}

impl Packages {
    fn plan(&self, turn: &Turn<'_>, dice: &mut Dice) -> Vec<Jump> {
        let purges = self.purges.available(turn.board(), turn.position);
        let runs: Vec<&[Jump]> = if purges.is_empty() {
            turn.moves.chunks(1).collect()
        } else {
            purges.iter().map(|purge| &purge.moves[..]).collect()
        };
        let score = |run: &&[Jump]| {
            let after = run.iter().copied().fold(turn.position, Position::after);
            self.formula.score(turn.board(), run[run.len() - 1], after)
        };
        let mut weights = vec![0.0; runs.len()];
        weigh_scores(runs.iter().map(score), 0.0, &mut weights);
        runs[dice.pick(&weights)].to_vec()
    }
}

impl Policy for Packages {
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
            .map(|purge| Position(purge.flips).to_string())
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
        assert!(!purges.0.is_empty());
        for purge in purges.0.values().flatten() {
            let mut position = Position(purge.needs);
            for &jump in &purge.moves {
                assert!(position.allows(jump));
                position = position.after(jump);
            }
            assert_eq!(position.0 & !purge.needs, 0);
        }
    }
}
