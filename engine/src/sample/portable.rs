//! One game to an ordinary register, for any processor. Rows get the vectors of 128 bits that
//! nearly all have.

use rand::Rng;
use rand_pcg::Pcg32;

use super::lanes::{ByteTable, Lanes};
use crate::formula::rows::Row;
use crate::policy::{Seed, reject_biased};

#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    const COUNT: usize = 1;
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
    fn add(self, a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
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
    fn write_bytes(self, a: u64, bytes: &mut [u8]) {
        bytes[0] = a as u8;
    }

    #[inline(always)]
    fn less(self, a: u64, b: u64) -> u64 {
        // The sign of the difference, copied into every bit.
        (a.wrapping_sub(b) as i64 >> 63) as u64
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
    fn flip_by_table(self, row: &mut Row<u8>, table: &ByteTable, indices: &Row<u8>) {
        #[cfg(target_arch = "x86_64")]
        if std::arch::is_x86_feature_detected!("ssse3") {
            // SAFETY: the processor has just been seen to have SSSE3.
            return unsafe { flip_with_ssse3(row, table, indices) };
        }
        let (parts, _) = row.0.as_chunks_mut::<16>();
        for (part, indices) in parts.iter_mut().zip(indices.0.as_chunks().0) {
            flip_sixteen(part, table, indices);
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

/// [`Lanes::flip_by_table`] for all x86-64 processors but the oldest.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "ssse3")]
fn flip_with_ssse3(row: &mut Row<u8>, table: &ByteTable, indices: &Row<u8>) {
    use std::arch::x86_64::{_mm_loadu_si128, _mm_shuffle_epi8, _mm_storeu_si128, _mm_xor_si128};
    let (parts, _) = row.0.as_chunks_mut::<16>();
    for (part, indices) in parts.iter_mut().zip(indices.0.as_chunks::<16>().0) {
        // SAFETY: each load or store is of one whole array, and needs no alignment.
        unsafe {
            let table = _mm_loadu_si128(table.as_ptr().cast());
            let flips = _mm_shuffle_epi8(table, _mm_loadu_si128(indices.as_ptr().cast()));
            let flipped = _mm_xor_si128(_mm_loadu_si128(part.as_ptr().cast()), flips);
            _mm_storeu_si128(part.as_mut_ptr().cast(), flipped);
        }
    }
}

/// [`Lanes::flip_by_table`] for 16 games.
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
#[inline(always)]
fn flip_sixteen(bytes: &mut [u8; 16], table: &ByteTable, indices: &[u8; 16]) {
    use std::arch::aarch64::{veorq_u8, vld1q_u8, vqtbl1q_u8, vst1q_u8};
    // SAFETY: the target has NEON, and each load or store is of one whole array.
    unsafe {
        let flips = vqtbl1q_u8(vld1q_u8(table.as_ptr()), vld1q_u8(indices.as_ptr()));
        let flipped = veorq_u8(vld1q_u8(bytes.as_ptr()), flips);
        vst1q_u8(bytes.as_mut_ptr(), flipped);
    }
}

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn flip_sixteen(bytes: &mut [u8; 16], table: &ByteTable, indices: &[u8; 16]) {
    use std::arch::wasm32::{u8x16_swizzle, v128_load, v128_store, v128_xor};
    // SAFETY: each load or store is of one whole array, and needs no alignment.
    unsafe {
        let table = v128_load(table.as_ptr().cast());
        let flips = u8x16_swizzle(table, v128_load(indices.as_ptr().cast()));
        let flipped = v128_xor(v128_load(bytes.as_ptr().cast()), flips);
        v128_store(bytes.as_mut_ptr().cast(), flipped);
    }
}

#[cfg(not(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)))]
#[inline(always)]
fn flip_sixteen(bytes: &mut [u8; 16], table: &ByteTable, indices: &[u8; 16]) {
    for (byte, &index) in bytes.iter_mut().zip(indices) {
        *byte ^= table[usize::from(index) % 16] & crate::formula::rows::mask(index < 16);
    }
}
