//! What every method is asked to play.

use std::ops::Range;

use super::Tally;
use crate::formula::rows::{GAMES, Row, mask};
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

    /// How many games the round has that begins with the index `first`.
    #[inline(always)]
    pub fn round_from(&self, first: u64) -> usize {
        (self.indices.end - first).min(GAMES as u64) as usize
    }

    /// Notes the `outcomes` of that round.
    #[inline(always)]
    pub fn end_round(&mut self, first: u64, outcomes: &Row<u8>) {
        let wanted = self.round_from(first);
        if let Some(all) = &mut self.outcomes {
            let place = (first - self.indices.start) as usize;
            all[place..][..wanted].copy_from_slice(&outcomes.0[..wanted]);
        }
        // No outcome is as high as a byte can be.
        let outcomes = Row::of(|game| outcomes[game] | mask(game as u8 >= wanted as u8));
        let mut left = wanted;
        let mut outcome = outcomes
            .0
            .iter()
            .fold(u8::MAX, |least, &own| least.min(own));
        while left > 0 {
            let mut games: u8 = 0;
            for game in 0..GAMES {
                games = games.wrapping_add((outcomes[game] == outcome).into());
            }
            self.tally.add_games(outcome.into(), games.into());
            (left, outcome) = (left - usize::from(games), outcome + 1);
        }
    }
}
