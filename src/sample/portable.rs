//! One game to an ordinary register, for any processor.

use rand::Rng;
use rand_pcg::Pcg32;

use super::lanes::{Effects, Lanes};
use crate::policy::{Seed, settle};

const EACH_BYTE: u64 = u64::MAX / 255;

/// The place of each of the ones of each byte.
static PLACES: [[u8; 8]; 256] = {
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

#[derive(Clone, Copy)]
pub struct Portable;

macro_rules! inlined {
    ($($method:item)*) => {
        $(#[inline(always)] $method)*
    };
}

impl Lanes for Portable {
    const COUNT: usize = 1;
    const BITS: usize = 64;
    type Words = u64;
    /// All ones or all zeros. With a `bool`, the compiler makes branches that cannot be predicted.
    type Mask = u64;
    /// The generator's state.
    type Generators = u64;

    inlined! {
        fn run(self, work: impl FnOnce()) { work() }
        fn splat(self, word: u64) -> u64 { word }
        fn indices(self) -> u64 { 0 }
        fn and(self, a: u64, b: u64) -> u64 { a & b }
        fn xor(self, a: u64, b: u64) -> u64 { a ^ b }
        fn add(self, a: u64, b: u64) -> u64 { a.wrapping_add(b) }
        fn sub(self, a: u64, b: u64) -> u64 { a.wrapping_sub(b) }
        fn max(self, a: u64, b: u64) -> u64 { a.max(b) }
        fn multiply(self, a: u64, b: u64) -> u64 { a.wrapping_mul(b) }
        fn shift_down(self, a: u64, bits: u32) -> u64 { a >> bits }
        fn count_ones<const W: usize>(self, words: [u64; W]) -> u64 { words.iter().map(|word| u64::from(word.count_ones())).sum() }
        fn union(self, a: u64) -> u64 { a }
        fn less(self, a: u64, b: u64) -> u64 { (a.wrapping_sub(b) as i64 >> 63) as u64 }
        fn holds(self, a: u64, bit: u64) -> u64 { u64::from(a & bit != 0).wrapping_neg() }
        fn select(self, mask: u64, yes: u64, no: u64) -> u64 { no ^ (yes ^ no) & mask }
        fn count(self, mask: u64) -> u64 { mask & 1 }
        fn gather(self, table: &[u32], index: u64) -> u64 { table[index as usize].into() }
        fn generators(self, seed: Seed, game: u64) -> u64 { seed.generator(game).state() }
        fn next(self, state: &mut u64, seed: Seed) -> u64 { seed.resume(state, Pcg32::next_u32).into() }

        fn settle(self, state: &mut u64, seed: Seed, product: u64, count: u64) -> u64 {
            seed.resume(state, |generator| settle(generator, product as u32, count as u32)).into()
        }

        fn look_up<const W: usize>(self, effects: &Effects<W>, _: usize, line: u64) -> [[u64; 2]; W] {
            std::array::from_fn(|word| [0, 1].map(|set| self.broadcast(&effects[word][set], line as usize)))
        }

        fn nth_one(self, word: u64, n: u64) -> u64 {
            // The byte by running counts of ones, then the place within it from a table.
            const TOPS: u64 = EACH_BYTE << 7;
            let pairs = word - (word >> 1 & (0x55 * EACH_BYTE));
            let nibbles = (pairs & (0x33 * EACH_BYTE)) + (pairs >> 2 & (0x33 * EACH_BYTE));
            let running = ((nibbles + (nibbles >> 4)) & (0x0f * EACH_BYTE)).wrapping_mul(EACH_BYTE);
            let beyond = !(n.wrapping_mul(EACH_BYTE) | TOPS).wrapping_sub(running) & TOPS;
            let shift = (beyond | 1 << 63).trailing_zeros() - 7;
            let within = n.wrapping_sub(running << 8 >> shift) & 7;
            u64::from(shift) + u64::from(PLACES[usize::from((word >> shift) as u8)][within as usize])
        }
    }
}
