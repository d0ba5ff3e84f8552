//! The dice of every game of a round. They must give the very same draws as [`Dice`].

use super::row_dice::{parts_of, step};
use crate::formula::rows::{Mask, Row, YES, mask};
use crate::policy::{Dice, Seed};

/// Multiplying by this undoes [`Dice::MULTIPLIER`].
const INVERSE: u64 = 0xc097_ef87_329e_28a5;
const _: () = assert!(INVERSE.wrapping_mul(Dice::MULTIPLIER) == 1);

pub struct RoundDice {
    seed: Seed,
    /// The state that gave each generator's last output. Either kind of draw is one product away.
    states: Row<u64>,
    /// The half of an output that no draw has used yet, where there is one.
    spares: Row<u16>,
    has_spare: Row<Mask>,
    /// The kind of each game's last roll.
    was_uniform: Row<Mask>,
}

impl RoundDice {
    /// Each game has yet to be [set](Self::set_game).
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            states: Row::splat(0),
            spares: Row::splat(0),
            has_spare: Row::splat(0),
            was_uniform: Row::splat(0),
        }
    }

    /// The 16 bits that [`Dice::below`] would begin with, in the games where `is_uniform`. In the
    /// others, the highest 16 bits of [`Dice::fraction`], which takes two outputs.
    #[inline(always)]
    pub fn roll(&mut self, is_uniform: impl Fn(usize) -> Mask) -> Row<u16> {
        let is_uniform = Row::of(is_uniform);
        let uses_spare = Row::of(|game| is_uniform[game] & self.has_spare[game]);
        self.was_uniform = is_uniform;
        self.has_spare.update(|has, game| has ^ is_uniform[game]);
        // So it is at every other move of a rule that has no slips.
        if !Row::of(|game| !uses_spare[game]).has_any() {
            return self.spares;
        }
        let once = [Dice::MULTIPLIER, self.seed.increment()];
        let twice = [once[0].wrapping_mul(once[0]), step(once[1], once)];
        self.states.update(|state, game| {
            let either =
                |condition: Mask, yes: u64, no: u64| no ^ ((yes ^ no) & condition as i8 as u64);
            let part = |part: usize| either(is_uniform[game], once[part], twice[part]);
            either(uses_spare[game], state, step(state, [part(0), part(1)]))
        });
        let outputs = Row::of(|game| {
            let [bits, rotation] = parts_of(self.states[game]);
            bits.rotate_right(rotation)
        });
        let low = Row::of(|game| outputs[game] as u16);
        let high = Row::of(|game| (outputs[game] >> Dice::BITS) as u16);

        let fresh = Row::either(&is_uniform, &low, &high);
        let bits = Row::either(&uses_spare, &self.spares, &fresh);
        let leaves_spare = Row::of(|game| is_uniform[game] & !uses_spare[game]);
        self.spares = Row::either(&leaves_spare, &high, &self.spares);
        bits
    }

    #[inline]
    pub fn of_game(&self, game: usize) -> Dice {
        let state = step(self.states[game], [Dice::MULTIPLIER, self.seed.increment()]);
        let spare_half = (self.has_spare[game] == YES).then(|| self.spares[game].into());
        self.seed.dice_at(state, spare_half)
    }

    /// The dice of one game as they were before the last roll.
    pub fn before_roll(&self, game: usize) -> Dice {
        let (last, spare) = (self.states[game], self.spares[game].into());
        let has_spare = self.has_spare[game] == YES;
        match self.was_uniform[game] {
            0 => self
                .seed
                .dice_at(step_back(self.seed, last), has_spare.then_some(spare)),
            _ if has_spare => self.seed.dice_at(last, None),
            _ => self.seed.dice_at(self.of_game(game).state(), Some(spare)),
        }
    }

    #[inline]
    pub fn set_game(&mut self, game: usize, dice: &Dice) {
        self.states[game] = step_back(self.seed, dice.state());
        self.spares[game] = dice.spare_half().unwrap_or(0) as u16;
        self.has_spare[game] = mask(dice.spare_half().is_some());
    }
}

/// Whether [`Dice::below`] might reject these bits, as it does once in thousands of draws.
#[inline(always)]
pub fn may_be_biased(bits: u16, count: u8) -> Mask {
    mask(bits.wrapping_mul(count.into()) < count.into())
}

#[inline(always)]
fn step_back(seed: Seed, state: u64) -> u64 {
    state.wrapping_sub(seed.increment()).wrapping_mul(INVERSE)
}
