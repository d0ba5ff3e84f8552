//! The dice of a round in which every draw is among equals. They give the very same draws as
//! [`Dice::below`].

use crate::formula::rows::{GAMES, Row};
use crate::policy::{Dice, Seed, reject_biased};

const PAIRS: usize = GAMES / 2;

pub struct RowDice {
    seed: Seed,
    /// The state of each generator: those of the even games, and those of the odd. Vectors are slow to
    /// narrow, and so the outputs of two games share 64 bits from the start.
    states: [[u64; PAIRS]; 2],
    /// One output of a generator serves two moves: its low half, and then its high half.
    outputs: Row<u32>,
}

impl RowDice {
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            states: [[0; PAIRS]; 2],
            outputs: Row::splat(0),
        }
    }

    /// Takes the fresh dice of consecutive games.
    #[inline(always)]
    pub fn begin(&mut self, first_game: u64) {
        for (first, states) in (0..).zip(&mut self.states) {
            for (pair, state) in (0..).zip(states) {
                let index = first_game.wrapping_add(first + 2 * pair);
                *state = self.seed.generator(index).state();
            }
        }
    }

    /// Each game's random bits for a move, in the low half. It must be called once for each, in order.
    #[inline(always)]
    pub fn roll(&mut self, move_index: usize) -> &Row<u32> {
        if move_index.is_multiple_of(2) {
            let once = [Dice::MULTIPLIER, self.seed.increment()];
            let [even, odd] = &mut self.states;
            let mut parts = [[[0; size_of::<u64>()]; PAIRS]; 2];
            for pair in 0..PAIRS {
                let (low, high) = (parts_of(even[pair]), parts_of(odd[pair]));
                for part in 0..parts.len() {
                    let both = u64::from(low[part]) | u64::from(high[part]) << u32::BITS;
                    parts[part][pair] = both.to_le_bytes();
                }
                (even[pair], odd[pair]) = (step(even[pair], once), step(odd[pair], once));
            }
            let part = |part: usize, game: usize| {
                u32::from_le_bytes(parts[part].as_flattened().as_chunks().0[game])
            };
            self.outputs
                .set(|game| part(0, game).rotate_right(part(1, game)));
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
        let unbiased = self
            .seed
            .resume(&mut self.states[game % 2][game / 2], |generator| {
                reject_biased(generator, product, count)
            });
        unbiased >> Dice::BITS
    }
}

#[inline(always)]
pub fn step(state: u64, [multiplier, increment]: [u64; 2]) -> u64 {
    state.wrapping_mul(multiplier).wrapping_add(increment)
}

/// PCG32's output is the first of these, rotated by the second.
#[inline(always)]
pub fn parts_of(state: u64) -> [u32; 2] {
    [((state ^ (state >> 18)) >> 27) as u32, (state >> 59) as u32]
}
