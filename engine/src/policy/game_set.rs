//! Some of the games of a row, for work that is done game by game.

use std::ops::Range;

use crate::formula::rows::{GAMES, Mask, Row};

const _: () = assert!(GAMES == u128::BITS as usize);

/// A bit for each game.
#[derive(Clone, Copy, Default)]
pub struct GameSet(u128);

impl GameSet {
    #[inline(always)]
    pub fn of(row: &Row<Mask>) -> Self {
        const HIGH_BITS: u64 = 0x8080_8080_8080_8080;
        // Multiplying by this lines the high bits of eight bytes up in the last byte.
        const LINE_UP: u64 = 0x0002_0408_1020_4081;
        let mut packed = [0; size_of::<u128>()];
        for (byte, &masks) in packed.iter_mut().zip(row.0.as_chunks().0) {
            let product = (u64::from_le_bytes(masks) & HIGH_BITS).wrapping_mul(LINE_UP);
            *byte = (product >> (u64::BITS - u8::BITS)) as u8;
        }
        Self(u128::from_le_bytes(packed))
    }

    /// `games` must not be empty.
    #[inline]
    pub fn within(games: Range<usize>) -> Self {
        Self(u128::MAX >> (GAMES - games.len()) << games.start)
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// In order. Their number is known beforehand, so a list that they extend checks its room once.
    #[inline(always)]
    pub fn games(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        (0..rest.count_ones()).map(move |_| {
            let game = rest.trailing_zeros() as usize;
            rest &= rest - 1;
            game % GAMES
        })
    }
}
