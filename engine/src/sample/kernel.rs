//! What every method is asked to play.

use std::ops::Range;

use super::Tally;
use crate::policy::{Dice, Seed, State};

/// Some games to play, and the tally to add them to.
pub struct Games<'a> {
    pub seed: Seed,
    pub indices: Range<u64>,
    pub tally: &'a mut Tally,
    /// If they are wanted, room for the outcome of each game.
    pub outcomes: Option<&'a mut [u8]>,
}

/// A game that is not over yet.
pub struct LiveGame {
    pub index: u64,
    pub state: State,
    pub dice: Dice,
}

impl Games<'_> {
    /// Notes how the game with this `index` ended.
    #[inline]
    pub fn end(&mut self, index: u64, outcome: usize) {
        self.tally.add_game(outcome);
        if let Some(outcomes) = &mut self.outcomes {
            outcomes[(index - self.indices.start) as usize] = outcome as u8;
        }
    }
}
