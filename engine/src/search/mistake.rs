//! The moves that keep a win, and the one that lost a game.

use super::solve::{Verdict, find_win};
use super::verdicts::{can_win, rounds};
use crate::error::Result;
use crate::game::{Jump, Position, Puzzle};
use crate::limits::Limits;

/// A move after which there was no win, though there was one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mistake {
    /// Among the moves, from 0.
    pub index: usize,
    /// One that would have kept the win.
    pub better: Jump,
}

impl Puzzle {
    /// The legal moves after which a win is still possible. It is quicker than [`Self::hint`].
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("line5", "1+4+5", "any")?, "1")?;
    /// let moves = puzzle.winning_moves(&Limits::default())?;
    /// assert_eq!(moves, puzzle.replay("3->1")?.moves);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn winning_moves(&self, limits: &Limits) -> Result<Vec<Jump>> {
        let moves: Vec<Jump> = self.board().moves(self.start()).collect();
        let children: Vec<Position> = moves.iter().map(|&jump| self.start().after(jump)).collect();
        let wins = can_win(self, &children, rounds(self), limits)?;
        let judged = moves.into_iter().zip(wins);
        Ok(judged
            .filter_map(|(jump, wins)| wins.then_some(jump))
            .collect())
    }

    /// The mistake among some legal `moves`. There is none if they can still lead to a win, or never could.
    ///
    /// ```
    /// # use peglab_engine::{Limits, Problem, Puzzle};
    /// let puzzle = Puzzle::new(Problem::parse("line5", "1+4+5", "any")?, "1")?;
    /// let game = puzzle.replay("2->4")?;
    /// let mistake = puzzle.mistake(&game.moves, &Limits::default())?.unwrap();
    /// assert_eq!((mistake.index, mistake.better.to_string()), (0, "3->1".to_string()));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn mistake(&self, moves: &[Jump], limits: &Limits) -> Result<Option<Mistake>> {
        // Late positions are quick to settle, and a win that is lost stays lost.
        for made in (0..=moves.len()).rev() {
            if let Verdict::Won(line) = find_win(&self.after(&moves[..made])?, limits)? {
                let better = line.first().filter(|_| made < moves.len());
                return Ok(better.map(|&better| Mistake {
                    index: made,
                    better,
                }));
            }
        }
        Ok(None)
    }
}
