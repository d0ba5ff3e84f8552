//! Looking up a small table in every game: the one step that the compiler cannot turn into vector
//! code by itself.

use super::row::Row;
use crate::cpu::{Cpu, InstructionSet};

pub const ENTRIES: usize = 16;

/// A table in the forms that the instruction sets read.
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct SmallTable {
    /// The entries twice over.
    words: [u16; 2 * ENTRIES],
    low_bytes: [u8; ENTRIES],
    high_bytes: [u8; ENTRIES],
}

impl SmallTable {
    pub fn new(entries: [u16; ENTRIES]) -> Self {
        Self {
            words: std::array::from_fn(|index| entries[index % ENTRIES]),
            low_bytes: entries.map(|entry| entry as u8),
            high_bytes: entries.map(|entry| (entry >> u8::BITS) as u8),
        }
    }

    /// Each game's entry, at its index modulo [`ENTRIES`].
    #[inline(always)]
    pub fn look_up(&self, cpu: Cpu, indices: &Row<u16>) -> Row<u16> {
        match cpu.instruction_set() {
            // SAFETY: a `Cpu` is only made for a set whose features were detected.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { x86::by_words(self, indices) },
            // SAFETY: as above.
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { x86::by_bytes(self, indices) },
            other => {
                debug_assert_eq!(other, InstructionSet::Portable);
                Row::of(|game| self.words[usize::from(indices[game]) % ENTRIES])
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{ENTRIES, Row, SmallTable};
    use crate::sample::formulas::row::GAMES;

    /// The games whose words fill 512 bits, or whose bytes fill 256.
    const AT_ONCE: usize = 32;
    const PARTS: usize = GAMES / AT_ONCE;

    /// # Safety
    /// The processor must have AVX-512 with its instructions for words.
    #[inline(always)]
    pub unsafe fn by_words(table: &SmallTable, indices: &Row<u16>) -> Row<u16> {
        // SAFETY: arrays of whole numbers and of vectors have the same layout.
        unsafe {
            let words = transmute::<[u16; 2 * ENTRIES], __m512i>(table.words);
            let mut parts = transmute::<[u16; GAMES], [__m512i; PARTS]>(indices.0);
            for part in &mut parts {
                *part = _mm512_permutexvar_epi16(*part, words);
            }
            Row(transmute::<[__m512i; PARTS], [u16; GAMES]>(parts))
        }
    }

    /// AVX2 looks up only bytes. Packing the indices into bytes shuffles the games, and unpacking
    /// the entries puts them back in order.
    ///
    /// # Safety
    /// The processor must have AVX2.
    #[inline(always)]
    pub unsafe fn by_bytes(table: &SmallTable, indices: &Row<u16>) -> Row<u16> {
        // SAFETY: arrays of whole numbers and of vectors have the same layout.
        unsafe {
            let low_bytes = transmute::<[u8; ENTRIES], __m128i>(table.low_bytes);
            let high_bytes = transmute::<[u8; ENTRIES], __m128i>(table.high_bytes);
            let low_bytes = _mm256_broadcastsi128_si256(low_bytes);
            let high_bytes = _mm256_broadcastsi128_si256(high_bytes);
            let last_entry = _mm256_set1_epi16(ENTRIES as i16 - 1);
            let mut parts = transmute::<[u16; GAMES], [[__m256i; 2]; PARTS]>(indices.0);
            for [first, second] in &mut parts {
                let indices = _mm256_packus_epi16(
                    _mm256_and_si256(*first, last_entry),
                    _mm256_and_si256(*second, last_entry),
                );
                let lows = _mm256_shuffle_epi8(low_bytes, indices);
                let highs = _mm256_shuffle_epi8(high_bytes, indices);
                *first = _mm256_unpacklo_epi8(lows, highs);
                *second = _mm256_unpackhi_epi8(lows, highs);
            }
            Row(transmute::<[[__m256i; 2]; PARTS], [u16; GAMES]>(parts))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_finds_each_games_own_entry() {
        let entries = std::array::from_fn(|index| 4099 * index as u16 + 7);
        let indices = Row::of(|game| (game * game * 3 + game / 3) as u16);
        let expected = indices.0.map(|index| entries[usize::from(index) % ENTRIES]);
        for cpu in Cpu::available() {
            assert_eq!(SmallTable::new(entries).look_up(cpu, &indices).0, expected);
        }
    }
}
