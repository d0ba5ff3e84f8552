//! The values of a measured feature, in as few bytes as it needs. Most need one.

use super::geometry::Geometry;
use super::row::Row;
use crate::formula::features::Feature;
use crate::game::Board;

/// Those of a byte, less its sign. Only a feature of one digit can be negative.
pub const DIGIT_BITS: usize = i8::BITS as usize - 1;

/// By place, the lowest first, and then by slot. Some are found by line, and then packed.
pub struct Digits(pub Vec<Vec<Row<i8>>>);

impl Digits {
    pub fn new(feature: &Feature, board: &Board, geometry: &Geometry) -> Self {
        Self(vec![geometry.by_line(); Self::places(feature, board)])
    }

    pub fn places(feature: &Feature, board: &Board) -> usize {
        let highest = *feature.range(board).end();
        highest.max(1).ilog2() as usize / DIGIT_BITS + 1
    }

    /// Sets the values along one `line`, for a feature that stays below 256.
    #[inline(always)]
    pub fn set_line(&mut self, line: usize, values: &Row<u8>) {
        match &mut self.0[..] {
            [low, high] => {
                low[line].set(|game| (values[game] % (1 << DIGIT_BITS)) as i8);
                high[line].set(|game| (values[game] >> DIGIT_BITS) as i8);
            }
            places => places[0][line] = values.signed(),
        }
    }

    pub fn set(&mut self, slot: usize, game: usize, mut value: i64) {
        let (highest, lower) = self.0.split_last_mut().expect("it has a digit");
        for by_slot in lower {
            by_slot[slot][game] = (value % (1 << DIGIT_BITS)) as i8;
            value >>= DIGIT_BITS;
        }
        highest[slot][game] = value as i8;
    }

    #[cfg(test)]
    pub fn get(&self, slot: usize, game: usize) -> i64 {
        let digits = self.0.iter().map(|by_slot| by_slot[slot][game]);
        digits.rfold(0, |value, digit| (value << DIGIT_BITS) + i64::from(digit))
    }
}
