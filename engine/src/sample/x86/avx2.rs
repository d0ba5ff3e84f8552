//! Eight games to a register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{EvenAndOdd, index_mask, reject_biased_in_each};
use crate::cpu::{Cpu, InstructionSet};
use crate::formula::rows::Row;
use crate::policy::{Dice, Seed};
use crate::sample::lanes::{ByteTable, Lanes};

/// The mask of a blend that takes the odd lanes from its second vector.
const ODD_LANES: i32 = 0b1010_1010;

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
        fn xor(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_xor_si256(a, b)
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

        fn add(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_add_epi32(a, b)
        }

        fn multiply(self, a: __m256i, b: __m256i) -> __m256i {
            _mm256_mullo_epi32(a, b)
        }

        fn shift_down(self, a: __m256i, bits: u32) -> __m256i {
            _mm256_srlv_epi32(a, self.splat(bits.into()))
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

        fn select(self, mask: __m256i, yes: __m256i, no: __m256i) -> __m256i {
            _mm256_blendv_epi8(no, yes, mask)
        }

        fn count_true(self, mask: __m256i) -> u64 {
            let bit_for_each_lane = _mm256_movemask_ps(_mm256_castsi256_ps(mask));
            bit_for_each_lane.count_ones().into()
        }

        fn flip_by_table(self, row: &mut Row<u8>, table: &ByteTable, indices: &Row<u8>) {
            // A vector and an array of its bytes have the same layout.
            let table = _mm256_broadcastsi128_si256(transmute::<ByteTable, __m128i>(*table));
            let (parts, _) = row.0.as_chunks_mut();
            for (part, &indices) in parts.iter_mut().zip(indices.0.as_chunks().0) {
                let flips = _mm256_shuffle_epi8(table, transmute::<[u8; 32], __m256i>(indices));
                let flipped = self.xor(transmute::<[u8; 32], __m256i>(*part), flips);
                *part = transmute::<__m256i, [u8; 32]>(flipped);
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
            let rest = _mm256_sub_epi32(self.splat(32), rotation);
            let wrapped_round = _mm256_sllv_epi32(xorshifted, rest);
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
