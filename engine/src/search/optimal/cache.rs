//! Outcomes that a search has found. Forgetting one only costs time.
//!
//! A slot of 128 bits holds a position's first 120 holes and its outcome. The last 8 holes are
//! XORed into the slot's index, so two positions that agree in the rest never share a slot.

use crate::game::Position;
use crate::limits::{Limits, Reserved};

const BYTE: u32 = u8::BITS;
/// So many slots are too few to be charged for, and enough for a byte to be XORed into an index.
const FEWEST_SLOTS: usize = 1 << 10;
const MOST_SLOTS: usize = 1 << 24;
/// The caches of all threads together take at most this part of the memory that is allowed.
const PARTS_OF_MEMORY: u64 = 8;
/// Odd, with its bits well mixed: one for each half of a position.
const MIXERS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9];

pub struct Cache {
    /// A power of two of them. The low byte is the outcome plus 1, or 0 in an empty slot.
    slots: Vec<u128>,
    _memory: Option<Reserved>,
}

impl Cache {
    pub fn new() -> Self {
        Self {
            slots: vec![0; FEWEST_SLOTS],
            _memory: None,
        }
    }

    /// Starts afresh with about so many `slots`, if that is far more and there is room for them.
    pub fn grow(&mut self, slots: u64, limits: &Limits) {
        let share = limits.memory() / PARTS_OF_MEMORY / rayon::current_num_threads() as u64;
        let fitting = share / size_of::<u128>() as u64;
        let slots = slots.min(fitting).clamp(1, MOST_SLOTS as u64);
        let slots = 1 << slots.ilog2();
        if slots >= 4 * self.slots.len()
            && let Ok(memory) = limits.reserve(slots * size_of::<u128>())
        {
            self.slots = vec![0; slots];
            self._memory = Some(memory);
        }
    }

    #[inline(always)]
    pub fn get(&self, position: Position) -> Option<usize> {
        let difference = self.slots[self.index(position)] ^ key(position);
        (1..1 << BYTE)
            .contains(&difference)
            .then(|| difference as usize - 1)
    }

    #[inline(always)]
    pub fn set(&mut self, position: Position, outcome: usize) {
        let index = self.index(position);
        self.slots[index] = key(position) | (outcome as u128 + 1);
    }

    #[inline(always)]
    fn index(&self, position: Position) -> usize {
        let [low, high] = position.words();
        let hash = (low ^ (high << BYTE >> BYTE).wrapping_mul(MIXERS[1])).wrapping_mul(MIXERS[0]);
        let last_holes = high >> (u64::BITS - BYTE);
        ((hash >> (u64::BITS - self.slots.len().trailing_zeros())) ^ last_holes) as usize
    }
}

#[inline(always)]
fn key(position: Position) -> u128 {
    position.bits() << BYTE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_that_differ_in_any_one_hole_are_told_apart() {
        for bits in [0b1011, 0b101 << 125, u128::MAX] {
            let position = Position::from_bits(bits);
            let mut cache = Cache::new();
            assert_eq!(cache.get(position), None);
            cache.set(position, 128);
            assert_eq!(cache.get(position), Some(128));
            for hole in 0..u128::BITS {
                assert_eq!(cache.get(Position::from_bits(bits ^ 1 << hole)), None);
            }
        }
    }

    #[test]
    fn it_grows_only_within_its_share_of_the_memory() {
        let limits = Limits::default().with_memory(1 << 16);
        let mut cache = Cache::new();
        cache.grow(1 << 20, &limits);
        assert_eq!(cache.slots.len(), FEWEST_SLOTS);
        cache.grow(1 << 14, Limits::none());
        assert_eq!(cache.slots.len(), 1 << 14);
    }
}
