//! The dice of every game of a round. They must give the very same draws as [`Dice`].

use crate::formula::rows::{GAMES, Mask, Row};
use crate::policy::{Dice, Seed};

/// Added to a spare half, to tell it from none.
const HAS_SPARE: u32 = Dice::RANGE;

#[derive(Clone)]
pub struct RoundDice {
    seed: Seed,
    states: Row<u64>,
    /// The half of an output that no draw has used yet, plus [`HAS_SPARE`]; or else 0.
    spares: Row<u32>,
}

impl RoundDice {
    /// The fresh dice of the games from the index `first` on.
    pub fn new(seed: Seed, first: u64) -> Self {
        Self {
            seed,
            states: Row::of(|game| seed.dice(first.wrapping_add(game as u64)).state()),
            spares: Row::splat(0),
        }
    }

    /// The 16 bits that [`Dice::below`] would begin with, in the games where `is_uniform`. In the
    /// others, the highest 16 bits of [`Dice::fraction`], which takes two outputs.
    #[inline(always)]
    pub fn roll(&mut self, is_uniform: impl Fn(usize) -> Mask) -> Row<u16> {
        let increment = self.seed.increment();
        let step = |state: u64| state.wrapping_mul(Dice::MULTIPLIER).wrapping_add(increment);
        let mut bits = Row::splat(0);
        for game in 0..GAMES {
            let is_uniform = is_uniform(game) != 0;
            let spare = self.spares[game];
            let state = self.states[game];
            let source = if is_uniform { state } else { step(state) };
            let output = output_of(source);
            let high_half = output >> Dice::BITS;

            let uses_spare = is_uniform & (spare != 0);
            let fresh = if is_uniform { output } else { high_half };
            bits[game] = if uses_spare { spare } else { fresh } as u16;
            self.states[game] = if uses_spare { state } else { step(source) };
            let new_spare = if uses_spare { 0 } else { high_half | HAS_SPARE };
            self.spares[game] = if is_uniform { new_spare } else { spare };
        }
        bits
    }

    pub fn of_game(&self, game: usize) -> Dice {
        let spare_half = self.spares[game].checked_sub(HAS_SPARE);
        self.seed.dice_at(self.states[game], spare_half)
    }

    pub fn set_game(&mut self, game: usize, dice: &Dice) {
        self.states[game] = dice.state();
        self.spares[game] = dice.spare_half().map_or(0, |half| half | HAS_SPARE);
    }
}

/// PCG32's output function.
#[inline(always)]
fn output_of(state: u64) -> u32 {
    let xorshifted = ((state ^ (state >> 18)) >> 27) as u32;
    xorshifted.rotate_right((state >> 59) as u32)
}
