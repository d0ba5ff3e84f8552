//! [`Dice::below`] for all the games of a round at once. It must give the very same draws.

use crate::policy::{Dice, Seed};
use crate::sample::lanes::{GROUPS, Groups, Lanes};

/// The dice of each game of a round.
pub struct LaneDice<L: Lanes> {
    lanes: L,
    seed: Seed,
    generators: Groups<L::Generators>,
    /// The random bits of the current move, in the low half of each word.
    outputs: Groups<L::Words>,
}

impl<L: Lanes> LaneDice<L> {
    /// Dice on which each group has yet to [`begin`](Self::begin).
    #[inline(always)]
    pub fn new(lanes: L, seed: Seed) -> Self {
        Self {
            lanes,
            seed,
            generators: [lanes.generators(seed, 0); GROUPS],
            outputs: [lanes.splat(0); GROUPS],
        }
    }

    /// Gives the lanes of `group` the fresh dice of consecutive games.
    #[inline(always)]
    pub fn begin(&mut self, group: usize, first_game: u64) {
        self.generators[group] = self.lanes.generators(self.seed, first_game);
    }

    /// Sets each game's draw to one of `0..count`, or to 0 if its count is 0. It must be called
    /// once for each move, in order.
    #[inline(always)]
    pub fn draw(
        &mut self,
        move_index: usize,
        counts: &Groups<L::Words>,
        draws: &mut Groups<L::Words>,
    ) {
        self.advance(move_index);
        for group in 0..GROUPS {
            draws[group] = self.below(group, counts[group]);
        }
    }

    /// One output of a generator serves two moves: its low half, and then its high half.
    #[inline(always)]
    fn advance(&mut self, move_index: usize) {
        for (output, generators) in self.outputs.iter_mut().zip(&mut self.generators) {
            *output = if move_index.is_multiple_of(2) {
                self.lanes.next_outputs(generators, self.seed)
            } else {
                self.lanes.shift_down(*output, Dice::BITS)
            };
        }
    }

    /// Lemire's method: the draw is the high half of the random bits times the count.
    #[inline(always)]
    fn below(&mut self, group: usize, counts: L::Words) -> L::Words {
        let lanes = self.lanes;
        let low_half = lanes.splat(u64::from(Dice::RANGE - 1));
        let random_bits = lanes.and(self.outputs[group], low_half);
        let mut products = lanes.multiply(random_bits, counts);

        // Only a product whose low half is below the count can be biased. That is rare, so the
        // exact test, which divides, is left to slow code.
        let may_be_biased = lanes.less(lanes.and(products, low_half), counts);
        if lanes.count_true(may_be_biased) != 0 {
            products =
                lanes.reject_biased(&mut self.generators[group], self.seed, products, counts);
        }
        lanes.shift_down(products, Dice::BITS)
    }
}
