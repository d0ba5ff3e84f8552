//! What a policy is shown.

use std::fmt;

use smallvec::SmallVec;

use super::recall::State;
use crate::error::Result;
use crate::formula::Candidate;
use crate::game::{Board, Jump, Position, Problem};
use crate::limits::Limits;

/// A list with an item for each move of a turn. Few turns have so many that it must allocate.
pub(super) type PerMove<T> = SmallVec<[T; 32]>;

/// A position in which a policy must choose.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// The board, start and goal.
    pub problem: &'a Problem,
    /// The pegs now.
    pub position: Position,
    /// The legal moves, of which there is at least one.
    pub moves: &'a [Jump],
    /// The move that led here. It is `None` at the first move, and always for a policy that does
    /// not say that it [uses it](super::Policy::uses_last_move).
    pub last_move: Option<Jump>,
    /// Those of the work that asks. A search counts its memory against them, and stops with them.
    #[doc(hidden)]
    pub limits: &'a Limits,
}

impl fmt::Debug for Turn<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Turn")
            .field("problem", &self.problem)
            .field("position", &self.position)
            .field("moves", &self.moves)
            .field("last_move", &self.last_move)
            .finish()
    }
}

impl<'a> Turn<'a> {
    /// A turn to try a policy on. `moves` must be all of [`Board::moves`] for `position`, in order.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Turn, parse_policy};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let moves: Vec<_> = problem.board().moves(problem.start()).collect();
    /// let turn = Turn::new(&problem, problem.start(), &moves);
    ///
    /// let mut weights = vec![0.0; moves.len()];
    /// parse_policy("maximize(out_of(6))", &problem)?.weigh(&turn, &mut weights)?;
    /// assert_eq!(moves[1].to_string(), "6->1");
    /// assert_eq!(weights, [0.0, 1.0]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn new(problem: &'a Problem, position: Position, moves: &'a [Jump]) -> Self {
        Self {
            problem,
            position,
            moves,
            last_move: None,
            limits: Limits::none(),
        }
    }

    /// The same turn, with the move that led to it.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Turn, parse_policy, replay};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let game = replay(&problem, "4->1, 6->4, 1->6")?;
    /// let moves: Vec<_> = problem.board().moves(game.end).collect();
    /// let turn = Turn::new(&problem, game.end, &moves).with_last_move(game.moves[2]);
    ///
    /// // The peg that has landed in 6 cannot jump again, so all moves tie.
    /// let mut weights = vec![0.0; moves.len()];
    /// parse_policy("maximize(same_peg)", &problem)?.weigh(&turn, &mut weights)?;
    /// assert_eq!(turn.last_move.unwrap().to_string(), "1->6");
    /// assert_eq!(weights, vec![1.0; moves.len()]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[must_use]
    pub fn with_last_move(self, jump: Jump) -> Self {
        Self {
            last_move: Some(jump),
            ..self
        }
    }

    /// The turn as a policy that does not use the last move must see it.
    pub(crate) fn without_last_move(&self) -> Self {
        Self {
            last_move: None,
            ..*self
        }
    }

    /// One of its moves, for a formula to score.
    #[inline]
    pub(crate) fn candidate(&self, jump: Jump) -> Candidate {
        self.state().candidate(jump)
    }

    #[inline]
    pub(crate) fn state(&self) -> State {
        State {
            position: self.position,
            last_move: self.last_move,
        }
    }

    /// The board.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Turn};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let moves: Vec<_> = problem.board().moves(problem.start()).collect();
    /// let turn = Turn::new(&problem, problem.start(), &moves);
    /// assert_eq!(turn.board().holes().len(), 15);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn board(&self) -> &'a Board {
        self.problem.board()
    }

    /// The number of the move to be made. The first is 1.
    ///
    /// ```
    /// # use peglab_engine::{Problem, Turn, replay};
    /// let problem = Problem::parse("triangle", "1", "any")?;
    /// let position = replay(&problem, "6->1")?.end;
    /// let moves: Vec<_> = problem.board().moves(position).collect();
    /// assert_eq!(Turn::new(&problem, position, &moves).number(), 2);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn number(&self) -> usize {
        self.problem.move_number(self.position.pegs())
    }

    /// Refuses to go on once the work that asks is to stop.
    #[inline]
    #[doc(hidden)]
    pub fn check_running(&self) -> Result<()> {
        self.limits.progress.check_running()
    }

    /// The position after each legal move.
    pub(crate) fn children(&self) -> impl Iterator<Item = Position> {
        self.moves.iter().map(|&jump| self.position.after(jump))
    }
}

/// Each turn with its own part of `weights`.
pub fn each_turn<'t, 'w, 'a>(
    turns: &'t [Turn<'a>],
    mut weights: &'w mut [f64],
) -> impl Iterator<Item = (&'t Turn<'a>, &'w mut [f64])> {
    turns.iter().map_while(move |turn| {
        let own = weights.split_off_mut(..turn.moves.len())?;
        Some((turn, own))
    })
}
