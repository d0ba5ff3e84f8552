//! Multiplying factors that are looked up in small tables: the one step that the compiler cannot
//! turn into vector code by itself.

use super::row::{Row, high_half};
use crate::cpu::{Cpu, InstructionSet};

pub const ENTRIES: usize = 16;
pub const DIGIT_BITS: u32 = ENTRIES.ilog2();

/// A factor for each value of a hexadecimal digit, as a fraction of 2^16.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Factors {
    words: [u16; ENTRIES],
    low_bytes: [u8; ENTRIES],
    high_bytes: [u8; ENTRIES],
}

impl Factors {
    pub fn new(words: [u16; ENTRIES]) -> Self {
        Self {
            words,
            low_bytes: words.map(|word| word as u8),
            high_bytes: words.map(|word| (word >> u8::BITS) as u8),
        }
    }

    #[inline(always)]
    fn of_last_digit(&self, number: u16) -> u16 {
        self.words[usize::from(number) % ENTRIES]
    }
}

/// Replaces each number in `rows` by the product of its digits' factors. `by_digit` has from one to
/// four tables, that of the lowest digit first, and higher digits are ignored.
pub fn multiply_factors(cpu: Cpu, by_digit: &[Factors], rows: &mut [Row<u16>]) {
    // With a fixed number of digits the tables stay in registers.
    match *by_digit {
        [a] => with_digits(cpu, [a], rows),
        [a, b] => with_digits(cpu, [a, b], rows),
        [a, b, c] => with_digits(cpu, [a, b, c], rows),
        [a, b, c, d] => with_digits(cpu, [a, b, c, d], rows),
        _ => unreachable!("16 bits have from one to four digits"),
    }
}

fn with_digits<const N: usize>(cpu: Cpu, by_digit: [Factors; N], rows: &mut [Row<u16>]) {
    match cpu.instruction_set() {
        // SAFETY: a `Cpu` is only made for a set whose features were detected.
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx512 => unsafe { x86::by_words(&by_digit, rows) },
        // SAFETY: as above.
        #[cfg(target_arch = "x86_64")]
        InstructionSet::Avx2 => unsafe { x86::by_bytes(&by_digit, rows) },
        other => {
            debug_assert_eq!(other, InstructionSet::Portable);
            for row in rows {
                row.update(|number, _| product(&by_digit, number));
            }
        }
    }
}

/// The product of the factors of the digits of one `number`.
#[inline(always)]
pub fn product(by_digit: &[Factors], mut number: u16) -> u16 {
    let mut product = by_digit[0].of_last_digit(number);
    for factors in &by_digit[1..] {
        number >>= DIGIT_BITS;
        // Adding 1 keeps the product of full factors full.
        product = high_half(product, factors.of_last_digit(number)).saturating_add(1);
    }
    product
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;

    use super::{DIGIT_BITS, ENTRIES, Factors, Row};

    /// The games whose words fill 512 bits, or whose bytes fill 256.
    const AT_ONCE: usize = 32;

    #[target_feature(enable = "avx512f,avx512bw")]
    pub fn by_words<const N: usize>(by_digit: &[Factors; N], rows: &mut [Row<u16>]) {
        // The instruction reads five bits of an index, so each table is there twice.
        let mut tables = [_mm512_setzero_si512(); N];
        for (table, factors) in tables.iter_mut().zip(by_digit) {
            // SAFETY: arrays of whole numbers and vectors have the same layout.
            *table = unsafe { transmute::<[[u16; ENTRIES]; 2], __m512i>([factors.words; 2]) };
        }
        let one = _mm512_set1_epi16(1);
        for row in rows {
            for part in row.0.as_chunks_mut::<AT_ONCE>().0 {
                // SAFETY: as above.
                let mut digits = unsafe { transmute::<[u16; AT_ONCE], __m512i>(*part) };
                let mut product = _mm512_permutexvar_epi16(digits, tables[0]);
                for &table in &tables[1..] {
                    digits = _mm512_srli_epi16::<DIGIT_BITS>(digits);
                    let factors = _mm512_permutexvar_epi16(digits, table);
                    product = _mm512_adds_epu16(_mm512_mulhi_epu16(product, factors), one);
                }
                // SAFETY: as above.
                *part = unsafe { transmute::<__m512i, [u16; AT_ONCE]>(product) };
            }
        }
    }

    /// AVX2 looks up only bytes. Packing the numbers into bytes shuffles the games, and unpacking
    /// the factors puts them back in order.
    #[target_feature(enable = "avx2")]
    pub fn by_bytes<const N: usize>(by_digit: &[Factors; N], rows: &mut [Row<u16>]) {
        let mut tables = [[_mm256_setzero_si256(); 2]; N];
        for (table, factors) in tables.iter_mut().zip(by_digit) {
            let bytes = [[factors.low_bytes; 2], [factors.high_bytes; 2]];
            // SAFETY: arrays of whole numbers and vectors have the same layout.
            *table = unsafe { transmute::<[[[u8; ENTRIES]; 2]; 2], [__m256i; 2]>(bytes) };
        }
        let one = _mm256_set1_epi16(1);
        let low_byte = _mm256_set1_epi16(u8::MAX.into());
        let low_digit = _mm256_set1_epi8(ENTRIES as i8 - 1);
        for row in rows {
            for part in row.0.as_chunks_mut::<AT_ONCE>().0 {
                // SAFETY: as above.
                let [first, second] = unsafe { transmute::<[u16; AT_ONCE], [__m256i; 2]>(*part) };
                let lows = _mm256_packus_epi16(
                    _mm256_and_si256(first, low_byte),
                    _mm256_and_si256(second, low_byte),
                );
                let highs = _mm256_packus_epi16(
                    _mm256_srli_epi16::<8>(first),
                    _mm256_srli_epi16::<8>(second),
                );
                let digits = [
                    lows,
                    _mm256_srli_epi16::<{ DIGIT_BITS as i32 }>(lows),
                    highs,
                    _mm256_srli_epi16::<{ DIGIT_BITS as i32 }>(highs),
                ];
                let factors_of = |place: usize| {
                    let digit = _mm256_and_si256(digits[place], low_digit);
                    let lows = _mm256_shuffle_epi8(tables[place][0], digit);
                    let highs = _mm256_shuffle_epi8(tables[place][1], digit);
                    [
                        _mm256_unpacklo_epi8(lows, highs),
                        _mm256_unpackhi_epi8(lows, highs),
                    ]
                };
                let mut product = factors_of(0);
                for place in 1..N {
                    let factors = factors_of(place);
                    product[0] = _mm256_adds_epu16(_mm256_mulhi_epu16(product[0], factors[0]), one);
                    product[1] = _mm256_adds_epu16(_mm256_mulhi_epu16(product[1], factors[1]), one);
                }
                // SAFETY: as above.
                *part = unsafe { transmute::<[__m256i; 2], [u16; AT_ONCE]>(product) };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_finds_each_games_own_product() {
        let table = |fall: u16| Factors::new(std::array::from_fn(|at| 65_000 - fall * at as u16));
        let tables = [997, 100, 700, 3000].map(table);
        let numbers = Row::of(|game| (game * game * 37 + game / 3) as u16);
        for digits in 1..=tables.len() {
            let by_digit = &tables[..digits];
            let expected = numbers.0.map(|number| product(by_digit, number));
            for cpu in Cpu::available() {
                let mut rows = [numbers; 2];
                multiply_factors(cpu, by_digit, &mut rows);
                assert_eq!(rows[1].0, expected);
            }
        }
    }
}
