//! Drawing one candidate in every game of a round, just as [`Dice::below`](crate::Dice::below) does.
//!
//! Say a game's candidates are these three bytes, and its draw is 3:
//!
//! ```text
//! lines, lowest first     0 1 0 0 0 0 1 0    0 0 1 0 1 0 0 1    1 0 0 0 0 0 0 0
//! candidates before       0                  2                  5
//! ```
//!
//! Its line is in the last byte that has at most 3 candidates before it, which is byte 1. There
//! 3 − 2 = 1 candidate is passed over, and the next is at place 4.

use std::hint::black_box;

use super::line_bits::{BYTE, Lines};
use crate::formula::rows::{Row, high_half, mask};
use crate::policy::Seed;
use crate::sample::row_dice::RowDice;

/// The count of a game with so many candidates, or more.
const CROWD: u8 = u8::MAX;

/// The dice of a round, and the room to count its candidates in.
pub struct Drawer {
    pub dice: RowDice,
    /// For each byte of the candidates, how many come before it.
    before: Vec<Row<u8>>,
}

impl Drawer {
    /// For candidates of so many `bytes`.
    pub fn new(seed: Seed, bytes: usize) -> Self {
        Self {
            dice: RowDice::new(seed),
            before: Row::table(bytes),
        }
    }

    /// How many `candidates` each game has, up to [`CROWD`].
    #[inline(always)]
    pub fn count(&mut self, candidates: &[Row<u8>]) -> Row<u8> {
        let mut counts = Row::<u8>::splat(0);
        for (before, byte) in self.before.iter_mut().zip(candidates) {
            *before = counts;
            counts.update(|count, game| count.saturating_add(byte[game].count_ones() as u8));
        }
        counts
    }

    /// Draws one of each game's `candidates`, whose `counts` are those just found. It must be called
    /// once for each move, in order.
    #[inline(always)]
    pub fn draw(&mut self, move_index: usize, candidates: &[Row<u8>], counts: &Row<u8>) -> Lines {
        let outputs = self.dice.roll(move_index);
        let bits = Row::of(|game| outputs[game] as u16);
        // Left to itself the compiler would multiply in 32 bits.
        let factors = Row::of(|game| u16::from(counts[game]));
        let factors = black_box(&factors);
        let draws = Row::of(|game| high_half(bits[game], factors[game]) as u8);
        let is_in_doubt = Row::of(|game| {
            let low_half = bits[game].wrapping_mul(factors[game]);
            mask(low_half < factors[game]) | mask(counts[game] == CROWD)
        });

        let mut lines = self.nth_lines(candidates, &draws);
        lines
            .bytes
            .update(|byte, game| byte | (Lines::NONE & mask(counts[game] == 0)));
        if is_in_doubt.has_any() {
            for game in is_in_doubt.games() {
                let line = self.draw_singly(candidates, game);
                lines.bytes[game] = (line / BYTE) as u8;
                lines.places[game] = (line % BYTE) as u8;
            }
        }
        lines
    }

    /// Each game's line that has `n` of its `candidates` before it.
    #[inline(always)]
    fn nth_lines(&self, candidates: &[Row<u8>], n: &Row<u8>) -> Lines {
        let mut bytes = Row::splat(0);
        let mut members = candidates[0];
        let mut to_pass = *n;
        for (later, before) in candidates.iter().zip(&self.before).skip(1) {
            let is_reached = Row::of(|game| mask(before[game] <= n[game]));
            bytes.count(|game| is_reached[game]);
            members.update(|own, game| own ^ ((own ^ later[game]) & is_reached[game]));
            // For a byte that is not reached, the difference wraps to more than `n`.
            to_pass.update(|left, game| left.min(n[game].wrapping_sub(before[game])));
        }
        Lines {
            bytes,
            places: Row::of(|game| nth_one(members[game], to_pass[game])),
        }
    }

    /// The line of one `game` whose draw may be biased, or whose count does not fit in a byte.
    #[cold]
    fn draw_singly(&mut self, candidates: &[Row<u8>], game: usize) -> usize {
        let count = candidates.iter().map(|byte| byte[game].count_ones()).sum();
        let draw = self.dice.draw_singly(game, count);
        let is_candidate = |line: &usize| candidates[line / BYTE][game] >> (line % BYTE) & 1 == 1;
        let mut lines = (0..candidates.len() * BYTE).filter(is_candidate);
        let drawn = lines.nth(draw as usize);
        drawn.expect("a draw is below the count")
    }
}

/// The place of the one that has `n` ones below it; anything if there is none.
#[inline(always)]
fn nth_one(mut byte: u8, n: u8) -> u8 {
    for passed in 0..BYTE as i8 - 1 {
        // Adding −1 clears the lowest one.
        byte &= byte.wrapping_add(mask(n as i8 > passed));
    }
    byte.trailing_zeros() as u8
}
