//! Some of the games of a row, for work that is done game by game.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::row::{GAMES, Mask, Row};

const _: () = assert!(GAMES == u128::BITS as usize);

/// A bit for each game.
#[derive(Clone, Copy, Default)]
pub struct GameSet(u128);

impl GameSet {
    #[inline(always)]
    pub fn of<S: Simd>(simd: S, row: &Row<Mask>) -> Self {
        let mut bits = 0;
        for part in 0..GAMES / S::u8s::LEN {
            bits |= u128::from(row.mask_part(simd, part).to_bitmask()) << (part * S::u8s::LEN);
        }
        Self(bits)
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

    /// Its bits, the lower first.
    #[inline(always)]
    pub fn words(self) -> [u64; 2] {
        [self.0 as u64, (self.0 >> u64::BITS) as u64]
    }

    #[inline(always)]
    pub fn games_backwards(self) -> impl Iterator<Item = usize> {
        Self(self.0.reverse_bits())
            .games()
            .map(|own| GAMES - 1 - own)
    }

    /// In order.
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
