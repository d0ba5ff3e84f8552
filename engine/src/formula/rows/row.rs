//! A value for each game of a round, and the loops over them that the compiler turns into vectors.

use std::ops::{Index, IndexMut};

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// Games that are played side by side: enough to fill several vectors with bytes, and few enough
/// that the rows of a board stay in the first cache.
pub const GAMES: usize = 128;

/// A truth value that can be used in arithmetic. As a number, [`YES`] is −1.
pub type Mask = u8;
pub const YES: Mask = u8::MAX;

/// Adding one of these to a float rounds it, and leaves the whole number in its lowest bits. Not every
/// processor has a vector instruction for that.
pub const SINGLE_ROUNDER: f32 = (3 << 22) as f32;
pub const DOUBLE_ROUNDER: f64 = (3_u64 << 51) as f64;

/// As many bytes as one instruction can choose among, on every processor that has vectors.
pub type ByteTable = [u8; 16];

#[inline(always)]
pub fn mask(is_true: bool) -> Mask {
    if is_true { YES } else { 0 }
}

#[inline(always)]
pub fn either(condition: Mask, yes: u8, no: u8) -> u8 {
    (yes & condition) | (no & !condition)
}

/// The product of two fractions of 2^16, rounded down.
#[inline(always)]
pub fn high_half(a: u16, b: u16) -> u16 {
    (u32::from(a).wrapping_mul(b.into()) >> u16::BITS) as u16
}

/// A value for each game. All arithmetic on rows wraps, since a check would keep it from becoming
/// vector code, and games that are over compute nonsense.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row<T>(pub [T; GAMES]);

impl<T: Copy + Default> Row<T> {
    #[inline(always)]
    pub fn splat(value: T) -> Self {
        Self([value; GAMES])
    }

    /// So many rows of zeros.
    pub fn table(rows: usize) -> Vec<Self> {
        vec![Self::splat(T::default()); rows]
    }

    /// The row of `value_of(game)`.
    #[inline(always)]
    pub fn of(value_of: impl Fn(usize) -> T) -> Self {
        let mut row = Self::splat(T::default());
        for game in 0..GAMES {
            row[game] = value_of(game);
        }
        row
    }

    /// Sets each value to `value_of(game)`.
    #[inline(always)]
    pub fn set(&mut self, value_of: impl Fn(usize) -> T) {
        self.update(|_, game| value_of(game));
    }

    /// As [`Self::set`], from other rows that the compiler cannot tell apart from this one.
    #[inline(always)]
    pub fn fill(&mut self, value_of: impl Fn(usize) -> T) {
        // A narrow row is made in the processor's registers, which spares a test for overlap.
        if const { size_of::<T>() <= size_of::<u16>() } {
            *self = Self::of(value_of);
        } else {
            self.set(value_of);
        }
    }

    /// Replaces each value by `changed(value, game)`.
    #[inline(always)]
    pub fn update(&mut self, changed: impl Fn(T, usize) -> T) {
        for game in 0..GAMES {
            self[game] = changed(self[game], game);
        }
    }
}

impl Row<u8> {
    #[inline(always)]
    pub fn add(&mut self, term: impl Fn(usize) -> u8) {
        self.update(|sum, game| sum.wrapping_add(term(game)));
    }

    #[inline(always)]
    pub fn subtract(&mut self, term: impl Fn(usize) -> u8) {
        self.update(|sum, game| sum.wrapping_sub(term(game)));
    }

    /// Adds 1 in each game whose mask is [`YES`].
    #[inline(always)]
    pub fn count(&mut self, mask_of: impl Fn(usize) -> Mask) {
        self.subtract(mask_of);
    }

    /// Makes its mask [`YES`] wherever that of `other` is.
    #[inline(always)]
    pub fn mark(&mut self, other: &Row<Mask>) {
        self.update(|own, game| own | other[game]);
    }

    #[inline(always)]
    pub fn signed(&self) -> Row<i8> {
        Row::of(|game| self[game] as i8)
    }

    /// The vector in this `place`.
    #[inline(always)]
    pub fn part<S: Simd>(&self, simd: S, place: usize) -> S::u8s {
        S::u8s::from_slice(simd, &self.0[place * S::u8s::LEN..][..S::u8s::LEN])
    }

    /// The same, for a row of masks.
    #[inline(always)]
    pub fn mask_part<S: Simd>(&self, simd: S, place: usize) -> S::mask8s {
        self.part(simd, place).cast_signed().simd_lt(0)
    }

    /// The entries of `table` that it has the indices of.
    #[inline(always)]
    pub fn look_up<S: Simd>(&self, simd: S, table: &ByteTable) -> Self {
        let table = S::u8s::block_splat(u8x16::load_array_ref(simd, table));
        let mut entries = *self;
        for part in entries.0.chunks_exact_mut(S::u8s::LEN) {
            let indices = S::u8s::from_slice(simd, part);
            table.swizzle_dyn_within_blocks(indices).store_slice(part);
        }
        entries
    }

    /// The games whose mask is [`YES`], of which there should be few.
    pub fn games(&self) -> impl Iterator<Item = usize> {
        const AT_ONCE: usize = 16;
        let (chunks, _) = self.0.as_chunks::<AT_ONCE>();
        let marked = (0..chunks.len()).filter(|&chunk| chunks[chunk] != [0; AT_ONCE]);
        let near = marked.flat_map(|chunk| chunk * AT_ONCE..(chunk + 1) * AT_ONCE);
        near.filter(|&game| self[game] != 0)
    }

    #[inline(always)]
    pub fn has_any(&self) -> bool {
        let mut all = 0;
        for game in 0..GAMES {
            all |= self[game];
        }
        all != 0
    }
}

impl Row<i8> {
    /// The vector in this `place`.
    #[inline(always)]
    pub fn part<S: Simd>(&self, simd: S, place: usize) -> S::i8s {
        S::i8s::from_slice(simd, &self.0[place * S::i8s::LEN..][..S::i8s::LEN])
    }

    #[inline(always)]
    pub fn unsigned(&self) -> Row<u8> {
        Row::of(|game| self[game] as u8)
    }
}

impl Row<u16> {
    /// For each game, `yes` where the `condition` holds and else `no`.
    #[inline(always)]
    pub fn either(condition: &Row<Mask>, yes: &Self, no: &Self) -> Self {
        Self::of(|game| {
            let condition = condition[game] as i8 as u16;
            (yes[game] & condition) | (no[game] & !condition)
        })
    }
}

impl<T> Index<usize> for Row<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, game: usize) -> &T {
        &self.0[game]
    }
}

impl<T> IndexMut<usize> for Row<T> {
    #[inline(always)]
    fn index_mut(&mut self, game: usize) -> &mut T {
        &mut self.0[game]
    }
}
