//! Eight games to a register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::lanes::{Effects, Lanes, settle_each, with_intrinsics};
use crate::cpu::{Cpu, Tier};
use crate::policy::{Dice, Seed};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn new(cpu: Cpu) -> Option<Self> {
        (cpu.tier() == Tier::Avx2).then_some(Self(()))
    }

    with_intrinsics! {
        fn ones_in_nibbles(self, nibbles: __m256i) -> __m256i {
            _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)), nibbles)
        }

        fn ones_in_bytes(self, a: __m256i) -> __m256i {
            let low = _mm256_set1_epi8(15);
            _mm256_add_epi8(self.ones_in_nibbles(self.and(a, low)), self.ones_in_nibbles(self.and(_mm256_srli_epi32::<4>(a), low)))
        }

        fn sum_of_bytes(self, a: __m256i) -> __m256i {
            _mm256_madd_epi16(_mm256_maddubs_epi16(a, _mm256_set1_epi8(1)), _mm256_set1_epi16(1))
        }

        fn times(self, a: __m256i, factor: u64) -> __m256i {
            let (low, high) = (_mm256_set1_epi64x(factor as i64), _mm256_set1_epi64x((factor >> 32) as i64));
            let crossed = _mm256_add_epi64(_mm256_mul_epu32(_mm256_srli_epi64::<32>(a), low), _mm256_mul_epu32(a, high));
            _mm256_add_epi64(_mm256_mul_epu32(a, low), _mm256_slli_epi64::<32>(crossed))
        }
    }
}

impl Lanes for Avx2 {
    const COUNT: usize = 8;
    const BITS: usize = 32;
    type Words = __m256i;
    type Mask = __m256i;
    /// The states of the even lanes, and those of the odd.
    type Generators = [__m256i; 2];

    with_intrinsics! {
        fn run(self, work: impl FnOnce()) { crate::cpu::avx2::run(work) }
        fn splat(self, word: u64) -> __m256i { _mm256_set1_epi32(word as i32) }
        fn indices(self) -> __m256i { _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7) }
        fn and(self, a: __m256i, b: __m256i) -> __m256i { _mm256_and_si256(a, b) }
        fn xor(self, a: __m256i, b: __m256i) -> __m256i { _mm256_xor_si256(a, b) }
        fn add(self, a: __m256i, b: __m256i) -> __m256i { _mm256_add_epi32(a, b) }
        fn sub(self, a: __m256i, b: __m256i) -> __m256i { _mm256_sub_epi32(a, b) }
        fn max(self, a: __m256i, b: __m256i) -> __m256i { _mm256_max_epu32(a, b) }
        fn multiply(self, a: __m256i, b: __m256i) -> __m256i { _mm256_mullo_epi32(a, b) }
        fn shift_down(self, a: __m256i, bits: u32) -> __m256i { _mm256_srlv_epi32(a, self.splat(bits.into())) }
        fn less(self, a: __m256i, b: __m256i) -> __m256i { _mm256_cmpgt_epi32(b, a) }
        fn holds(self, a: __m256i, bit: __m256i) -> __m256i { _mm256_cmpeq_epi32(self.and(a, bit), bit) }
        fn count(self, mask: __m256i) -> u64 { _mm256_movemask_ps(_mm256_castsi256_ps(mask)).count_ones().into() }
        fn select(self, mask: __m256i, yes: __m256i, no: __m256i) -> __m256i { _mm256_blendv_epi8(no, yes, mask) }

        fn count_ones<const W: usize>(self, words: [__m256i; W]) -> __m256i {
            let mut bytes = self.splat(0);
            for word in words {
                bytes = _mm256_add_epi8(bytes, self.ones_in_bytes(word));
            }
            self.sum_of_bytes(bytes)
        }

        fn union(self, a: __m256i) -> u64 {
            let half = _mm_or_si128(_mm256_castsi256_si128(a), _mm256_extracti128_si256::<1>(a));
            let both = _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64;
            (both | both >> 32) & u64::from(u32::MAX)
        }

        fn nth_one(self, a: __m256i, n: __m256i) -> __m256i {
            // The byte by running counts, then its half, then the place from a table of nibbles.
            let each_byte = self.splat(0x0101_0101);
            let running = _mm256_mullo_epi32(self.ones_in_bytes(a), each_byte);
            let is_beyond = _mm256_cmpgt_epi8(running, _mm256_mullo_epi32(n, each_byte));
            let shift = self.sum_of_bytes(_mm256_andnot_si256(is_beyond, _mm256_set1_epi8(8)));
            let n = self.sub(n, self.and(_mm256_srlv_epi32(_mm256_slli_epi32::<8>(running), shift), self.splat(0xff)));
            let in_low_half = self.ones_in_nibbles(self.and(_mm256_srlv_epi32(a, shift), self.splat(15)));
            let is_low = self.less(n, in_low_half);
            let shift = self.add(shift, _mm256_andnot_si256(is_low, self.splat(4)));
            let n = self.sub(n, _mm256_andnot_si256(is_low, in_low_half));
            let places = _mm256_broadcastsi128_si256(_mm_set_epi64x(PLACES[1], PLACES[0]));
            let places = _mm256_shuffle_epi8(places, self.and(_mm256_srlv_epi32(a, shift), self.splat(15)));
            self.add(shift, self.and(_mm256_srlv_epi32(places, self.add(n, n)), self.splat(3)))
        }

        fn look_up<const W: usize>(self, effects: &Effects<W>, last: usize, lines: __m256i) -> [[__m256i; 2]; W] {
            let mut found = [[self.splat(0); 2]; W];
            for first in (0..=last.min(32 * W - 1)).step_by(8) {
                let is_earlier = self.less(lines, self.splat(first as u64));
                for (found, column) in found.as_flattened_mut().iter_mut().zip(effects.as_flattened()) {
                    // The load lies within this slice.
                    let part = _mm256_loadu_si256(column.narrow[first..first + 8].as_ptr().cast());
                    *found = self.select(is_earlier, *found, _mm256_permutevar8x32_epi32(part, lines));
                }
            }
            found
        }

        fn gather(self, table: &[u32], indices: __m256i) -> __m256i {
            // The mask keeps every index within the table.
            let last = table.len().checked_sub(1).expect("a table has entries") as u64 & i32::MAX as u64;
            _mm256_i32gather_epi32::<4>(table.as_ptr().cast(), self.and(indices, self.splat(last)))
        }

        fn generators(self, seed: Seed, first_game: u64) -> [__m256i; 2] {
            let mut generators = [self.splat(0); 2];
            for (parity, states) in (0..).zip(&mut generators) {
                let state = |lane: u64| seed.generator(first_game.wrapping_add(parity + lane)).state() as i64;
                *states = _mm256_setr_epi64x(state(0), state(2), state(4), state(6));
            }
            generators
        }

        fn next(self, generators: &mut [__m256i; 2], seed: Seed) -> __m256i {
            const ODD: i32 = 0xaa;
            let [even, odd] = *generators;
            for state in generators {
                *state = _mm256_add_epi64(self.times(*state, Dice::MULTIPLIER), _mm256_set1_epi64x(seed.increment() as i64));
            }
            let shifted = _mm256_blend_epi32::<ODD>(
                _mm256_srli_epi64::<27>(self.xor(even, _mm256_srli_epi64::<18>(even))),
                _mm256_slli_epi64::<5>(self.xor(odd, _mm256_srli_epi64::<18>(odd))),
            );
            let turn = _mm256_srli_epi32::<27>(_mm256_blend_epi32::<ODD>(_mm256_srli_epi64::<32>(even), odd));
            self.xor(_mm256_srlv_epi32(shifted, turn), _mm256_sllv_epi32(shifted, self.sub(self.splat(32), turn)))
        }

        fn settle(self, generators: &mut [__m256i; 2], seed: Seed, products: __m256i, counts: __m256i) -> __m256i {
            // Vectors and arrays of their lanes have the same layout.
            let mut states = transmute::<[__m256i; 2], [[u64; 4]; 2]>(*generators);
            let [products, counts] = transmute::<[__m256i; 2], [[u32; 8]; 2]>([products, counts]);
            let settled = settle_each(&mut states, seed, products, counts);
            *generators = transmute::<[[u64; 4]; 2], [__m256i; 2]>(states);
            transmute::<[u32; 8], __m256i>(settled)
        }
    }
}

/// For each nibble a byte, which holds the place of each of its ones in two bits.
const PLACES: [i64; 2] = {
    let (mut table, mut entry) = (0u128, 0u32);
    while entry < 64 {
        let (nibble, place) = (entry / 4, entry % 4);
        if nibble >> place & 1 == 1 {
            table |= (place as u128) << (8 * nibble + 2 * (nibble % (1 << place)).count_ones());
        }
        entry += 1;
    }
    [table as i64, (table >> 64) as i64]
};
