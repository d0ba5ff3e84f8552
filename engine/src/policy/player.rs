//! What a policy that searches at random or remembers plays with.

use super::{Dice, Turn};
use crate::error::Result;

/// Chooses the moves of one game, and may remember between them.
pub trait Player {
    /// The index in `turn.moves` of the move to play. All chance must come from `dice`.
    ///
    /// ```
    /// # use peglab_engine::{Dice, Error, Hole, Player, Policy, Problem, Turn, play};
    /// /// Jumps on with the same peg while it can.
    /// struct SamePeg;
    ///
    /// struct SamePegPlayer {
    ///     landed: Option<Hole>,
    /// }
    ///
    /// impl Policy for SamePeg {
    ///     fn player(&self) -> Option<Box<dyn Player + '_>> {
    ///         Some(Box::new(SamePegPlayer { landed: None }))
    ///     }
    /// }
    ///
    /// impl Player for SamePegPlayer {
    ///     fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize, Error> {
    ///         let onward = turn.moves.iter().position(|jump| Some(jump.from) == self.landed);
    ///         let choice = onward.unwrap_or_else(|| dice.below(turn.moves.len()));
    ///         self.landed = Some(turn.moves[choice].to);
    ///         Ok(choice)
    ///     }
    /// }
    ///
    /// let problem = Problem::parse("triangle", "5", "any")?;
    /// assert_eq!(play(&problem, &SamePeg, 100, 0)?.games(), 100);
    /// # Ok::<(), Error>(())
    /// ```
    fn choose(&mut self, turn: &Turn<'_>, dice: &mut Dice) -> Result<usize>;
}
