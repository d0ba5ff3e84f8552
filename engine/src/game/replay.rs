//! A game that has been played, or a part of one.

use super::{Board, Jump, Position, Problem, read_moves};
use crate::error::Result;

/// Legal moves from the start of a problem. They need not go on to the end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// The position before the first move.
    pub start: Position,
    /// The moves, in order.
    pub moves: Vec<Jump>,
    /// The position after the last move.
    pub end: Position,
    /// Whether that is one peg, at the goal.
    pub is_won: bool,
}

impl Game {
    /// The game of `moves`, which must be legal.
    #[doc(hidden)]
    pub fn new(problem: &Problem, moves: Vec<Jump>) -> Self {
        let start = problem.start();
        let end = moves.iter().copied().fold(start, Position::after);
        Self {
            start,
            moves,
            end,
            is_won: problem.is_won(end),
        }
    }

    /// The moves, cut into runs by one peg.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let problem = peglab::Problem::parse("line5", "3+5", "any")?;
    /// let game = peglab::replay(&problem, "1->3, 3->5")?;
    /// assert_eq!(game.moves.len(), 2);
    /// assert_eq!(game.chains().count(), 1);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn chains(&self) -> impl Iterator<Item = &[Jump]> {
        self.moves.chunk_by(|jump, next| jump.to == next.from)
    }
}

impl Board {
    /// The chains of `game` by the names of their holes: `d2-d4, f3-d3-b3`. Where two jumps have
    /// the same ends, the hole between stands in brackets: `1-(2)-3-5`.
    #[doc(hidden)]
    pub fn chains_by_name(&self, game: &Game) -> String {
        let mut chains = Vec::new();
        for chain in game.chains() {
            let mut names = vec![self.hole_name(chain[0].from)];
            for jump in chain {
                if jump.has_twin {
                    names.push(format!("({})", self.hole_name(jump.over)));
                }
                names.push(self.hole_name(jump.to));
            }
            chains.push(names.join("-"));
        }
        chains.join(", ")
    }
}

/// The game that `moves` describes, in any notation of the manual.
///
/// ```
/// # use peglab_engine as peglab;
/// # let problem = peglab_engine::Problem::parse("triangle", "1", "any")?;
/// let game = peglab::replay(&problem, "6->1, 13 over 9 to 6")?;
/// assert_eq!(game.end.pegs(), 12);
/// assert!(peglab::replay(&problem, "6->1, 6->1").is_err());
/// # Ok::<(), peglab_engine::Error>(())
/// ```
pub fn replay(problem: &Problem, moves: &str) -> Result<Game> {
    Ok(Game::new(problem, read_moves(problem, moves, None)?.moves))
}
