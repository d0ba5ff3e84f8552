//! The best moves of the positions that were searched lately, since games repeat them.

use std::hint::black_box;

use crate::game::{LINES_PER_WORD, Position};
use crate::limits::{Limits, Reserved};

/// The slots, as powers of two. It begins small, since it may be asked about one position only.
const FEWEST_BITS: u32 = 7;
const MOST_BITS: u32 = 16;
const BITS_PER_GROWTH: u32 = 3;
/// It takes no more than one part in so many of the memory that is allowed.
const SHARE_OF_MEMORY: u64 = 256;
/// The words of a position.
const KEY: usize = 2;
/// 2^64 divided by the golden ratio.
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;

/// Each position has one slot, and takes it from whichever position had it before.
pub struct Memo {
    /// Slot after slot: a position, and then a bit for each of its moves. All zeros are true of an empty board.
    words: Vec<u64>,
    width: usize,
    bits: u32,
    /// Since it last grew.
    insertions: usize,
    _memory: Option<Reserved>,
}

impl Memo {
    /// For a board of so many `lines`.
    pub fn new(lines: usize) -> Self {
        let width = KEY + lines.div_ceil(LINES_PER_WORD);
        Self {
            words: vec![0; width << FEWEST_BITS],
            width,
            bits: FEWEST_BITS,
            insertions: 0,
            _memory: None,
        }
    }

    /// Brings the slots of `positions` into the cache all at once, so that no [`Self::get`] waits.
    pub fn fetch(&self, positions: &[Position]) {
        let ends = |first: usize| self.words[first] ^ self.words[first + self.width - 1];
        let slots = positions.iter().map(|&position| self.slot_of(position));
        black_box(slots.fold(0, |all, first| all ^ ends(first)));
    }

    #[inline]
    pub fn get(&self, position: Position) -> Option<&[u64]> {
        let slot = &self.words[self.slot_of(position)..][..self.width];
        ([slot[0], slot[1]] == position.words()).then_some(&slot[KEY..])
    }

    /// An empty set of moves for `position`, to be filled.
    #[inline]
    pub fn insert(&mut self, position: Position) -> &mut [u64] {
        self.insertions += 1;
        let first = self.slot_of(position);
        let (key, moves) = self.words[first..][..self.width].split_at_mut(KEY);
        key.copy_from_slice(&position.words());
        moves.fill(0);
        moves
    }

    /// Gets more slots, if it has had more positions than slots and `limits` allow.
    pub fn grow(&mut self, limits: &Limits) {
        if self.bits == MOST_BITS || self.insertions < 1 << self.bits {
            return;
        }
        self.insertions = 0;
        let bits = self.bits + BITS_PER_GROWTH;
        let words = self.width << bits;
        let bytes = words * size_of::<u64>();
        // It only saves time, so it must leave the memory to work that cannot do without.
        if bytes as u64 <= limits.memory() / SHARE_OF_MEMORY
            && let Ok(memory) = limits.reserve(bytes)
        {
            let old = std::mem::replace(&mut self.words, vec![0; words]);
            self.bits = bits;
            self._memory = Some(memory);
            for slot in old.chunks(self.width) {
                let bits = u128::from(slot[1]) << u64::BITS | u128::from(slot[0]);
                let first = self.slot_of(Position::from_bits(bits));
                self.words[first..first + slot.len()].copy_from_slice(slot);
            }
        }
    }

    /// Where the slot of `position` begins.
    #[inline]
    fn slot_of(&self, position: Position) -> usize {
        let [low, high] = position.words();
        let hash = (low ^ high.wrapping_mul(SCATTER)).wrapping_mul(SCATTER);
        (hash >> (u64::BITS - self.bits)) as usize * self.width
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 2,000 positions it still knows after being told of them all twice.
    fn remembered(limits: &Limits) -> usize {
        // Their low words are often equal.
        let position = |number: u64| Position::from_bits(u128::from(number) << 60);
        let mut memo = Memo::new(100);
        for number in (1..=2000).chain(1..=2000) {
            memo.grow(limits);
            memo.insert(position(number))[1] |= number;
        }
        let known = (1..=2000).filter_map(|number| Some((number, memo.get(position(number))?)));
        known
            .inspect(|&(number, lines)| assert_eq!(lines, [0, number]))
            .count()
    }

    #[test]
    fn it_never_answers_for_another_position_and_grows_only_within_its_limits() {
        assert!(remembered(&Limits::default()) > 1500);
        assert!((1..=128).contains(&remembered(&Limits::default().with_memory(1 << 20))));
    }
}
