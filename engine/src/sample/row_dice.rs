//! The dice of a round in which every draw is among equals. They give the very same draws as
//! [`Dice::below`].

use crate::formula::rows::{GAMES, Row};
use crate::policy::{Dice, Seed, reject_biased};

pub struct RowDice {
    seed: Seed,
    /// The state of each game's generator.
    states: Row<u64>,
    /// One output of a generator serves two moves: its low half, and then its high half.
    outputs: Row<u32>,
}

impl RowDice {
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            states: Row::splat(0),
            outputs: Row::splat(0),
        }
    }

    /// Takes the fresh dice of consecutive games.
    #[inline(always)]
    pub fn begin(&mut self, first_game: u64) {
        for game in 0..GAMES {
            let index = first_game.wrapping_add(game as u64);
            self.states[game] = self.seed.generator(index).state();
        }
    }

    /// Each game's random bits for a move, in the low half. It must be called once for each, in order.
    #[inline(always)]
    pub fn roll(&mut self, move_index: usize) -> &Row<u32> {
        if move_index.is_multiple_of(2) {
            let once = [Dice::MULTIPLIER, self.seed.increment()];
            self.outputs.set(|game| output_of(self.states[game]));
            self.states.update(|state, _| step(state, once));
        } else {
            self.outputs.update(|output, _| output >> Dice::BITS);
        }
        &self.outputs
    }

    /// One game's draw among `count`, for the move that was last rolled.
    ///
    /// A draw is the high half of the bits times the count. This is needed only if the low half is
    /// below the count, since no other product can be biased.
    #[cold]
    pub fn draw_singly(&mut self, game: usize, count: u32) -> u32 {
        let product = self.outputs[game] % Dice::RANGE * count;
        let unbiased = self.seed.resume(&mut self.states[game], |generator| {
            reject_biased(generator, product, count)
        });
        unbiased >> Dice::BITS
    }
}

#[inline(always)]
pub fn step(state: u64, [multiplier, increment]: [u64; 2]) -> u64 {
    state.wrapping_mul(multiplier).wrapping_add(increment)
}

/// PCG32's output function.
#[inline(always)]
pub fn output_of(state: u64) -> u32 {
    let xorshifted = ((state ^ (state >> 18)) >> 27) as u32;
    xorshifted.rotate_right((state >> 59) as u32)
}
