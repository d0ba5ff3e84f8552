//! Eight games to a register.

use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::Range;

use super::{EvenAndOdd, index_mask, reject_biased_in_each};
use crate::cpu::{Cpu, InstructionSet};
use crate::policy::{Dice, Seed};
use crate::sample::lanes::{Effects, Lanes, LineSets, PerLine};

/// The mask of a blend that takes the odd lanes from its second vector.
const ODD_LANES: i32 = 0b1010_1010;
/// A 1 in each byte of a word. Multiplying by it gives each byte the sum of those up to it.
const EACH_BYTE: u64 = 0x0101_0101;
const LOW_BYTE: u64 = 0xff;
const LOW_NIBBLE: u64 = 0xf;
/// A byte can count its ones in so many words.
const WORDS_PER_BYTE_SUM: usize = 31;

/// For each nibble a byte, with the places of its ones, lowest first, in two bits each.
const PLACES_IN_NIBBLE: u128 = {
    let mut table = 0;
    let mut nibble = 0u32;
    while nibble < 16 {
        let mut ones = nibble;
        let mut n = 0;
        while ones != 0 {
            table |= (ones.trailing_zeros() as u128) << (8 * nibble + 2 * n);
            ones &= ones - 1;
            n += 1;
        }
        nibble += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn new(cpu: Cpu) -> Option<Self> {
        if cpu.instruction_set() == InstructionSet::Avx2 {
            Some(Self(()))
        } else {
            None
        }
    }

    with_intrinsics!(
        /// The ones in each byte, none of which is above 15. AVX2 cannot count bits, but it can
        /// look up a table of 16 bytes.
        fn ones_in_nibbles(self, nibbles: __m256i) -> __m256i {
            let ones = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(ones), nibbles)
        }

        fn ones_in_bytes(self, a: __m256i) -> __m256i {
            let nibble = _mm256_set1_epi8(LOW_NIBBLE as i8);
            let in_low = self.ones_in_nibbles(self.and(a, nibble));
            let in_high = self.ones_in_nibbles(self.and(_mm256_srli_epi32::<4>(a), nibble));
            _mm256_add_epi8(in_low, in_high)
        }

        /// The sum of each word's four bytes.
        fn sum_of_bytes(self, a: __m256i) -> __m256i {
            let pairs = _mm256_maddubs_epi16(a, _mm256_set1_epi8(1));
            _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))
        }

        /// The four bits of each word from place `first` up.
        fn nibble_at(self, a: __m256i, first: __m256i) -> __m256i {
            self.and(_mm256_srlv_epi32(a, first), self.splat(LOW_NIBBLE))
        }

        /// [`Lanes::nth_one`] for words of four bits.
        fn nth_one_of_nibble(self, nibbles: __m256i, n: __m256i) -> __m256i {
            let table = _mm_set_epi64x((PLACES_IN_NIBBLE >> 64) as i64, PLACES_IN_NIBBLE as i64);
            let places = _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), nibbles);
            self.and(_mm256_srlv_epi32(places, self.add(n, n)), self.splat(0b11))
        }

        /// Each game's word of `table`, if its line is among the eight from `first`.
        fn look_up_eight(self, table: &PerLine, first: usize, lines: __m256i) -> __m256i {
            // The load lies within this slice.
            let words = &table.narrow[first..first + 8];
            _mm256_permutevar8x32_epi32(_mm256_loadu_si256(words.as_ptr().cast()), lines)
        }

        /// Multiplies words of 64 bits, which AVX2 can only do by their halves.
        fn multiply_wide(self, a: __m256i, factor: u64) -> __m256i {
            let factor_low = _mm256_set1_epi64x(factor as i64);
            let factor_high = _mm256_set1_epi64x((factor >> 32) as i64);
            let high_by_low = _mm256_mul_epu32(_mm256_srli_epi64::<32>(a), factor_low);
            let low_by_high = _mm256_mul_epu32(a, factor_high);
            let crossed = _mm256_add_epi64(high_by_low, low_by_high);
            let low_by_low = _mm256_mul_epu32(a, factor_low);
            _mm256_add_epi64(low_by_low, _mm256_slli_epi64::<32>(crossed))
        }

        /// The generator states of `first_game` and every second game after it.
        fn alternate_states(self, seed: Seed, first_game: u64) -> __m256i {
            let state = |lane: u64| seed.generator(first_game.wrapping_add(lane)).state() as i64;
            _mm256_setr_epi64x(state(0), state(2), state(4), state(6))
        }

        fn next_states(self, states: __m256i, seed: Seed) -> __m256i {
            let increment = _mm256_set1_epi64x(seed.increment() as i64);
            _mm256_add_epi64(self.multiply_wide(states, Dice::MULTIPLIER), increment)
        }
    );
}

impl Lanes for Avx2 {
    const COUNT: usize = 8;
    const BITS: usize = 32;
    type Words = __m256i;
    /// All ones or all zeros in each lane.
    type Mask = __m256i;
    type Generators = EvenAndOdd<__m256i>;

    with_intrinsics!(
        fn run(self, work: impl FnOnce()) {
            crate::cpu::avx2::run(work)
        }

        fn splat(self, word: u64) -> __m256i {
            _mm256_set1_epi32(word as i32)
        }

        fn lane_numbers(self) -> __m256i {
            _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
        }

        fn and(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_and_si256(a, b)
        }

        fn xor(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_xor_si256(a, b)
        }

        fn add(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_add_epi32(a, b)
        }

        fn sub(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_sub_epi32(a, b)
        }

        fn max(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_max_epu32(a, b)
        }

        fn multiply(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_mullo_epi32(a, b)
        }

        fn shift_down(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_srlv_epi32(a, self.splat(bits.into()))
        }

        fn count_ones(self, words: &[__m256i]) -> __m256i {
            let mut count = self.splat(0);
            for some_words in words.chunks(WORDS_PER_BYTE_SUM) {
                let mut bytes = self.splat(0);
                for &word in some_words {
                    bytes = _mm256_add_epi8(bytes, self.ones_in_bytes(word));
                }
                count = self.add(count, self.sum_of_bytes(bytes));
            }
            count
        }

        fn nth_one(self, a: __m256i, n: __m256i) -> __m256i {
            // Its byte is the first at which the running count of ones exceeds `n`.
            let each_byte = self.splat(EACH_BYTE);
            let running = self.multiply(self.ones_in_bytes(a), each_byte);
            let exceeds = _mm256_cmpgt_epi8(running, self.multiply(n, each_byte));
            let byte_start = self.sum_of_bytes(_mm256_andnot_si256(exceeds, _mm256_set1_epi8(8)));
            let before_byte = _mm256_srlv_epi32(_mm256_slli_epi32::<8>(running), byte_start);
            let n_in_byte = self.sub(n, self.and(before_byte, self.splat(LOW_BYTE)));

            // Then its half of that byte.
            let in_low_nibble = self.ones_in_nibbles(self.nibble_at(a, byte_start));
            let is_low = self.less(n_in_byte, in_low_nibble);
            let nibble_start = self.add(byte_start, _mm256_andnot_si256(is_low, self.splat(4)));
            let n_in_nibble = self.sub(n_in_byte, _mm256_andnot_si256(is_low, in_low_nibble));

            let nibble = self.nibble_at(a, nibble_start);
            self.add(nibble_start, self.nth_one_of_nibble(nibble, n_in_nibble))
        }

        fn union(self, a: __m256i) -> u64 {
            let four = _mm_or_si128(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            let two = _mm_cvtsi128_si64(_mm_or_si128(four, _mm_unpackhi_epi64(four, four))) as u64;
            (two | two >> 32) & u64::from(u32::MAX)
        }

        fn write_bytes(self, a: __m256i, bytes: &mut [u8]) {
            // A vector and an array of its lanes have the same layout.
            let words = transmute::<__m256i, [u32; 8]>(a);
            for (byte, word) in bytes[..Self::COUNT].iter_mut().zip(words) {
                *byte = word as u8;
            }
        }

        fn less(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_cmpgt_epi32(b, a)
        }

        fn has_bit(self, a: __m256i, bit: __m256i) -> __m256i {
            _mm256_cmpeq_epi32(self.and(a, bit), bit)
        }

        fn select(self, mask: __m256i, yes: __m256i, no: __m256i) -> __m256i {
            _mm256_blendv_epi8(no, yes, mask)
        }

        fn count_true(self, mask: __m256i) -> u64 {
            let bit_for_each_lane = _mm256_movemask_ps(_mm256_castsi256_ps(mask));
            bit_for_each_lane.count_ones().into()
        }

        fn look_up<const W: usize>(
            self,
            effects: &Effects<W>,
            last_line: usize,
            lines: __m256i,
        ) -> [LineSets<__m256i>; W] {
            let zero = self.splat(0);
            let mut found = [LineSets {
                middles: zero,
                ends: zero,
            }; W];
            // Eight lines at a time; a game keeps what it has once its own line has been passed.
            for first in (0..=last_line.min(Self::BITS * W - 1)).step_by(8) {
                let is_passed = self.less(lines, self.splat(first as u64));
                for (found, effect) in found.iter_mut().zip(effects) {
                    let middles = self.look_up_eight(&effect.middles, first, lines);
                    found.middles = self.select(is_passed, found.middles, middles);
                    let ends = self.look_up_eight(&effect.ends, first, lines);
                    found.ends = self.select(is_passed, found.ends, ends);
                }
            }
            found
        }

        fn look_up_word(
            self,
            effect: &LineSets<PerLine>,
            _span: &Range<usize>,
            lines: __m256i,
        ) -> LineSets<__m256i> {
            LineSets {
                middles: self.gather(&effect.middles.narrow, lines),
                ends: self.gather(&effect.ends.narrow, lines),
            }
        }

        fn gather(self, table: &[u32], indices: __m256i) -> __m256i {
            // The mask keeps every load within the table.
            let indices = self.and(indices, self.splat(index_mask(table)));
            _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), indices)
        }

        fn generators(self, seed: Seed, first_game: u64) -> Self::Generators {
            EvenAndOdd {
                even: self.alternate_states(seed, first_game),
                odd: self.alternate_states(seed, first_game.wrapping_add(1)),
            }
        }

        fn next_outputs(self, generators: &mut Self::Generators, seed: Seed) -> __m256i {
            let EvenAndOdd { even, odd } = *generators;
            generators.even = self.next_states(even, seed);
            generators.odd = self.next_states(odd, seed);

            // An odd lane lies in the high half of 64 bits: down by 27 and up by 32 is up by 5.
            let of_even = _mm256_srli_epi64::<27>(self.xor(even, _mm256_srli_epi64::<18>(even)));
            let of_odd = _mm256_slli_epi64::<5>(self.xor(odd, _mm256_srli_epi64::<18>(odd)));
            let xorshifted = _mm256_blend_epi32::<ODD_LANES>(of_even, of_odd);

            let high_halves = _mm256_blend_epi32::<ODD_LANES>(_mm256_srli_epi64::<32>(even), odd);
            let rotation = _mm256_srli_epi32::<{ 59 - 32 }>(high_halves);
            let shifted_down = _mm256_srlv_epi32(xorshifted, rotation);
            let wrapped_round = _mm256_sllv_epi32(xorshifted, self.sub(self.splat(32), rotation));
            self.xor(shifted_down, wrapped_round)
        }

        fn reject_biased(
            self,
            generators: &mut Self::Generators,
            seed: Seed,
            products: __m256i,
            counts: __m256i,
        ) -> __m256i {
            // Vectors and arrays of their lanes have the same layout.
            let mut states = transmute::<Self::Generators, EvenAndOdd<[u64; 4]>>(*generators);
            let products = transmute::<__m256i, [u32; 8]>(products);
            let counts = transmute::<__m256i, [u32; 8]>(counts);
            let unbiased = reject_biased_in_each(&mut states, seed, products, counts);
            *generators = transmute::<EvenAndOdd<[u64; 4]>, Self::Generators>(states);
            transmute::<[u32; 8], __m256i>(unbiased)
        }
    );
}
