//! The state of a training as bytes, from which it can be resumed.
//!
//! Nothing names the values: a [`Reader`] must ask for them in the order in which a [`Writer`] got
//! them. Whoever stores the bytes must know them to be whole, and of the same training.

use crate::error::{Error, Result};
use crate::game::Position;
use crate::policy::{Dice, Seed};

/// Stands for the spare half of dice that have none.
const NO_HALF: u64 = u64::MAX;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

/// The bytes that are still to be read.
pub struct Reader<'a>(pub &'a [u8]);

impl Writer {
    pub fn whole(&mut self, number: u64) {
        self.0.extend(number.to_le_bytes());
    }

    pub fn real(&mut self, number: f64) {
        self.whole(number.to_bits());
    }

    pub fn float(&mut self, number: f32) {
        self.0.extend(number.to_le_bytes());
    }

    pub fn floats(&mut self, numbers: &[f32]) {
        numbers.iter().for_each(|&number| self.float(number));
    }

    pub fn position(&mut self, position: Position) {
        self.0.extend(position.bits().to_le_bytes());
    }

    pub fn dice(&mut self, dice: &Dice) {
        self.whole(dice.state());
        self.whole(dice.spare_half().map_or(NO_HALF, u64::from));
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.whole(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }
}

impl<'a> Reader<'a> {
    pub fn whole(&mut self) -> Result<u64> {
        self.take().map(u64::from_le_bytes)
    }

    pub fn real(&mut self) -> Result<f64> {
        self.whole().map(f64::from_bits)
    }

    pub fn float(&mut self) -> Result<f32> {
        self.take().map(f32::from_le_bytes)
    }

    /// Fills `numbers`.
    pub fn floats(&mut self, numbers: &mut [f32]) -> Result<()> {
        for number in numbers {
            *number = self.float()?;
        }
        Ok(())
    }

    pub fn position(&mut self) -> Result<Position> {
        Ok(Position::from_bits(u128::from_le_bytes(self.take()?)))
    }

    /// Dice that came from this `seed`.
    pub fn dice(&mut self, seed: Seed) -> Result<Dice> {
        let state = self.whole()?;
        let spare_half = u32::try_from(self.whole()?).ok();
        Ok(seed.dice_at(state, spare_half))
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let length = self.whole()? as usize;
        self.0.split_off(..length).ok_or_else(damaged)
    }

    fn take<const LENGTH: usize>(&mut self) -> Result<[u8; LENGTH]> {
        let (first, rest) = self.0.split_first_chunk().ok_or_else(damaged)?;
        self.0 = rest;
        Ok(*first)
    }
}

pub fn damaged() -> Error {
    Error::input("the saved state of the training is damaged")
        .help("start afresh, without resuming")
}
