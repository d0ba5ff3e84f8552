//! One game to an ordinary register, for any processor.

use std::ops::Range;

use rand::Rng;
use rand_pcg::Pcg32;

use super::lanes::{Effects, Lanes, LineSets, PerLine};
use crate::policy::{Seed, reject_biased};

/// A 1 in each byte. Multiplying by it gives each byte the sum of those up to it.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// The highest bit of each byte.
const TOP_BITS: u64 = EACH_BYTE << 7;

/// For each byte, the places of its ones, lowest first.
static PLACES_IN_BYTE: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0usize;
    while byte < 256 {
        let mut ones = byte;
        let mut n = 0;
        while ones != 0 {
            table[byte][n] = ones.trailing_zeros() as u8;
            ones &= ones - 1;
            n += 1;
        }
        byte += 1;
    }
    table
};

/// Each byte of `word` replaced by the number of its ones.
#[inline(always)]
fn ones_in_bytes(word: u64) -> u64 {
    const LOW_OF_TWO: u64 = 0b0101_0101 * EACH_BYTE;
    const LOW_OF_FOUR: u64 = 0b0011_0011 * EACH_BYTE;
    const LOW_OF_EIGHT: u64 = 0b0000_1111 * EACH_BYTE;
    let in_pairs = word - ((word >> 1) & LOW_OF_TWO);
    let in_nibbles = (in_pairs & LOW_OF_FOUR) + ((in_pairs >> 2) & LOW_OF_FOUR);
    (in_nibbles + (in_nibbles >> 4)) & LOW_OF_EIGHT
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    const COUNT: usize = 1;
    const BITS: usize = 64;
    type Words = u64;
    /// All ones or all zeros. With a `bool`, the compiler makes branches that cannot be predicted.
    type Mask = u64;
    type Generators = u64;

    #[inline(always)]
    fn run(self, work: impl FnOnce()) {
        work()
    }

    #[inline(always)]
    fn splat(self, word: u64) -> u64 {
        word
    }

    #[inline(always)]
    fn lane_numbers(self) -> u64 {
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
    fn multiply(self, a: u64, b: u64) -> u64 {
        a.wrapping_mul(b)
    }

    #[inline(always)]
    fn shift_down(self, a: u64, bits: u32) -> u64 {
        a >> bits
    }

    #[inline(always)]
    fn count_ones(self, words: &[u64]) -> u64 {
        words.iter().map(|word| u64::from(word.count_ones())).sum()
    }

    #[inline(always)]
    fn nth_one(self, word: u64, n: u64) -> u64 {
        // Its byte is the first at which the running count of ones exceeds `n`. There, taking the
        // count from `n` borrows the byte's top bit. If there is none, the last byte serves.
        let running = ones_in_bytes(word).wrapping_mul(EACH_BYTE);
        let differences = (n.wrapping_mul(EACH_BYTE) | TOP_BITS).wrapping_sub(running);
        let exceeds = !differences & TOP_BITS;
        let byte_start = (exceeds | 1 << 63).trailing_zeros() - 7;

        let before_byte = running << 8 >> byte_start;
        let n_in_byte = n.wrapping_sub(before_byte) % 8;
        let byte = (word >> byte_start) as u8;
        let place = PLACES_IN_BYTE[usize::from(byte)][n_in_byte as usize];
        u64::from(byte_start) + u64::from(place)
    }

    #[inline(always)]
    fn union(self, a: u64) -> u64 {
        a
    }

    #[inline(always)]
    fn write_bytes(self, a: u64, bytes: &mut [u8]) {
        bytes[0] = a as u8;
    }

    #[inline(always)]
    fn less(self, a: u64, b: u64) -> u64 {
        // The sign of the difference, copied into every bit.
        (a.wrapping_sub(b) as i64 >> 63) as u64
    }

    #[inline(always)]
    fn has_bit(self, a: u64, bit: u64) -> u64 {
        u64::from(a & bit != 0).wrapping_neg()
    }

    #[inline(always)]
    fn select(self, mask: u64, yes: u64, no: u64) -> u64 {
        no ^ ((yes ^ no) & mask)
    }

    #[inline(always)]
    fn count_true(self, mask: u64) -> u64 {
        mask & 1
    }

    #[inline(always)]
    fn look_up<const W: usize>(
        self,
        effects: &Effects<W>,
        _last_line: usize,
        line: u64,
    ) -> [LineSets<u64>; W] {
        std::array::from_fn(|word| LineSets {
            middles: self.broadcast(&effects[word].middles, line as usize),
            ends: self.broadcast(&effects[word].ends, line as usize),
        })
    }

    #[inline(always)]
    fn look_up_word(
        self,
        effect: &LineSets<PerLine>,
        _span: &Range<usize>,
        line: u64,
    ) -> LineSets<u64> {
        LineSets {
            middles: self.broadcast(&effect.middles, line as usize),
            ends: self.broadcast(&effect.ends, line as usize),
        }
    }

    #[inline(always)]
    fn gather(self, table: &[u32], index: u64) -> u64 {
        table[index as usize].into()
    }

    #[inline(always)]
    fn generators(self, seed: Seed, game: u64) -> u64 {
        seed.generator(game).state()
    }

    #[inline(always)]
    fn next_outputs(self, state: &mut u64, seed: Seed) -> u64 {
        seed.resume(state, Pcg32::next_u32).into()
    }

    #[inline(always)]
    fn reject_biased(self, state: &mut u64, seed: Seed, product: u64, count: u64) -> u64 {
        let unbiased = seed.resume(state, |generator| {
            reject_biased(generator, product as u32, count as u32)
        });
        unbiased.into()
    }
}
