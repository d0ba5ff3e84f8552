//! Two tools for sets that are kept as the bits of a word.

use std::ops::BitXor;

const BYTE_BITS: usize = 8;
const BYTE_VALUES: usize = 1 << BYTE_BITS;
const WORD_BYTES: usize = size_of::<u64>();

/// The places of the ones in `word`, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let place = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(place)
    })
}

/// A map from a set of bits to the XOR of a value for each, looked up a byte at a time.
#[derive(Clone, Debug)]
pub(crate) struct ByteMap<T> {
    /// For each byte of the set, lowest first, the image of each value that it can have.
    tables: Vec<[T; BYTE_VALUES]>,
}

impl<T: Copy + Default + BitXor<Output = T>> ByteMap<T> {
    /// The map that takes bit n to `of_bit(n)`, and ignores the bits from `width` on.
    pub fn new(width: usize, of_bit: impl Fn(usize) -> T) -> Self {
        let mut values: Vec<T> = (0..width).map(of_bit).collect();
        values.resize(width.next_multiple_of(BYTE_BITS), T::default());
        Self {
            tables: values.chunks(BYTE_BITS).map(Self::table).collect(),
        }
    }

    /// The XOR of each subset of the eight `values`.
    fn table(values: &[T]) -> [T; BYTE_VALUES] {
        let mut table = [T::default(); BYTE_VALUES];
        for byte in 1..BYTE_VALUES {
            let lowest_bit = byte.trailing_zeros() as usize;
            let other_bits = byte & (byte - 1);
            table[byte] = table[other_bits] ^ values[lowest_bit];
        }
        table
    }

    /// Word by word, so that a map of up to 64 bits pays nothing for the others.
    #[inline(always)]
    pub fn get(&self, set: impl Into<u128>) -> T {
        let set = set.into();
        let low = Self::of_word(&self.tables, set as u64);
        if self.tables.len() <= WORD_BYTES {
            return low;
        }
        low ^ Self::of_word(&self.tables[WORD_BYTES..], (set >> u64::BITS) as u64)
    }

    #[inline(always)]
    fn of_word(tables: &[[T; BYTE_VALUES]], word: u64) -> T {
        let mut image = T::default();
        for (table, byte) in tables.iter().zip(word.to_le_bytes()) {
            image = image ^ table[usize::from(byte)];
        }
        image
    }
}
