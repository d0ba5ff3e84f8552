//! What a kernel needs of an instruction set, and the version with one game to a register.

use crate::policy::{Dice, Seed};

/// A number for each line of a board, to be looked up by lanes.
pub struct Column {
    wide: [u64; 256],
    #[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
    pub narrow: [u32; 256],
}

impl Column {
    pub fn new(of_line: impl Fn(usize) -> u64) -> Self {
        let wide: [u64; 256] = std::array::from_fn(of_line);
        Self { wide, narrow: wide.map(|value| value as u32) }
    }
}

/// Operations on a word of each of several games. A value of this type proves that the processor
/// has the instructions. Every method must be `#[inline(always)]`.
pub trait Lanes: Copy {
    /// Games in a vector.
    const COUNT: usize;
    /// Bits in a word.
    const BITS: usize;
    type Words: Copy;
    /// A yes or no for each game.
    type Mask: Copy;
    type Dice;

    fn splat(self, word: u64) -> Self::Words;
    /// 0, 1, 2, …
    fn indices(self) -> Self::Words;
    fn and(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn xor(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn drop_low_byte(self, a: Self::Words) -> Self::Words;
    fn count_ones(self, a: Self::Words) -> Self::Words;
    /// The place of the one with `n` ones below it; anything if there is none.
    fn nth_one(self, a: Self::Words, n: Self::Words) -> Self::Words;
    /// The OR of all games' words.
    fn union(self, a: Self::Words) -> u64;

    fn less(self, a: Self::Words, b: Self::Words) -> Self::Mask;
    /// Whether the two have a one in common.
    fn meet(self, a: Self::Words, b: Self::Words) -> Self::Mask;
    fn select(self, mask: Self::Mask, yes: Self::Words, no: Self::Words) -> Self::Words;
    fn count(self, mask: Self::Mask) -> u64;

    /// One line's number, for every game.
    fn broadcast(self, column: &Column, line: usize) -> Self::Words;
    /// Looks up lines below `W * BITS`.
    fn look_up<const W: usize>(self, column: &Column, lines: Self::Words) -> Self::Words;
    /// Looks up a table whose length is a power of two.
    fn gather(self, table: &[u32], indices: Self::Words) -> Self::Words;

    /// The dice of consecutive games.
    fn dice(self, seed: Seed, first_game: u64) -> Self::Dice;
    /// What [`Dice::below`] gives each game, for counts below 256.
    fn below(self, dice: &mut Self::Dice, counts: Self::Words) -> Self::Words;
}

/// One game in ordinary registers, with or without the `pdep` instruction.
#[derive(Clone, Copy)]
pub struct Scalar<const PDEP: bool>(());

impl Scalar<false> {
    pub const PORTABLE: Self = Self(());
}

#[cfg(target_arch = "x86_64")]
impl Scalar<true> {
    pub fn new(cpu: crate::cpu::Cpu) -> Option<Self> {
        (cpu.tier() != crate::cpu::Tier::Portable).then_some(Self(()))
    }
}

impl<const PDEP: bool> Lanes for Scalar<PDEP> {
    const COUNT: usize = 1;
    const BITS: usize = 64;
    type Words = u64;
    type Mask = bool;
    type Dice = Dice;

    #[inline(always)]
    fn splat(self, word: u64) -> u64 {
        word
    }
    #[inline(always)]
    fn indices(self) -> u64 {
        0
    }
    #[inline(always)]
    fn and(self, a: u64, b: u64) -> u64 {
        a & b
    }
    #[inline(always)]
    fn xor(self, a: u64, b: u64) -> u64 {
        a ^ b
    }
    #[inline(always)]
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }
    #[inline(always)]
    fn sub(self, a: u64, b: u64) -> u64 {
        a.wrapping_sub(b)
    }
    #[inline(always)]
    fn max(self, a: u64, b: u64) -> u64 {
        a.max(b)
    }
    #[inline(always)]
    fn drop_low_byte(self, a: u64) -> u64 {
        a >> 8
    }
    #[inline(always)]
    fn count_ones(self, a: u64) -> u64 {
        a.count_ones().into()
    }
    #[inline(always)]
    fn nth_one(self, a: u64, n: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if PDEP {
            // SAFETY: `Scalar<true>` is only made for a processor with BMI2.
            return unsafe { std::arch::x86_64::_pdep_u64(1 << (n & 63), a) }.trailing_zeros().into();
        }
        portable_nth_one(a, n)
    }
    #[inline(always)]
    fn union(self, a: u64) -> u64 {
        a
    }
    #[inline(always)]
    fn less(self, a: u64, b: u64) -> bool {
        a < b
    }
    #[inline(always)]
    fn meet(self, a: u64, b: u64) -> bool {
        a & b != 0
    }
    #[inline(always)]
    fn select(self, mask: bool, yes: u64, no: u64) -> u64 {
        std::hint::select_unpredictable(mask, yes, no)
    }
    #[inline(always)]
    fn count(self, mask: bool) -> u64 {
        mask.into()
    }
    #[inline(always)]
    fn broadcast(self, column: &Column, line: usize) -> u64 {
        column.wide[usize::from(line as u8)]
    }
    #[inline(always)]
    fn look_up<const W: usize>(self, column: &Column, line: u64) -> u64 {
        self.broadcast(column, line as usize)
    }
    #[inline(always)]
    fn gather(self, table: &[u32], index: u64) -> u64 {
        table[index as usize].into()
    }
    #[inline(always)]
    fn dice(self, seed: Seed, game: u64) -> Dice {
        seed.dice(game)
    }
    #[inline(always)]
    fn below(self, dice: &mut Dice, count: u64) -> u64 {
        dice.below_small(count)
    }
}

/// Finds the byte by running counts of ones, and the place within it from a table.
#[inline(always)]
fn portable_nth_one(word: u64, n: u64) -> u64 {
    const EACH_BYTE: u64 = u64::MAX / 255;
    const TOPS: u64 = EACH_BYTE << 7;
    static IN_BYTE: [[u8; 8]; 256] = {
        let (mut table, mut entry) = ([[0; 8]; 256], 0usize);
        while entry < 256 * 8 {
            let (byte, place) = (entry / 8, entry % 8);
            if byte >> place & 1 == 1 {
                table[byte][(byte % (1 << place)).count_ones() as usize] = place as u8;
            }
            entry += 1;
        }
        table
    };
    let pairs = word - (word >> 1 & (0x55 * EACH_BYTE));
    let nibbles = (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE));
    let running = ((nibbles + (nibbles >> 4)) & (0x0f * EACH_BYTE)).wrapping_mul(EACH_BYTE);
    let beyond = !(n.wrapping_mul(EACH_BYTE) | TOPS).wrapping_sub(running) & TOPS;
    let shift = (beyond | 1 << 63).trailing_zeros() - 7;
    let within = n.wrapping_sub(running << 8 >> shift) & 7;
    u64::from(shift) + u64::from(IN_BYTE[usize::from((word >> shift) as u8)][within as usize])
}
