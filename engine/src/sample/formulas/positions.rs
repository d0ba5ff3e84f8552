//! The positions of a round: a row for each hole.

use super::geometry::{BLOCK, Geometry};
use super::row::{GAMES, Mask, Row, mask};
use crate::game::Position;

/// A game with so many legal moves, or more, is *crowded*. Bytes cannot count its moves, so it is left
/// to the referee.
const CROWD: u8 = u8::MAX;

pub struct Positions {
    /// By hole, whether it has a peg.
    pub pegs: Vec<Row<Mask>>,
    /// By line, whether it allows a jump. This and `moves` are set by [`Self::find_moves`].
    pub legal: Vec<Row<Mask>>,
    /// The number of legal moves, up to [`CROWD`].
    pub moves: Row<u8>,
}

impl Positions {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            pegs: Row::table(geometry.holes.len()),
            legal: Row::table(geometry.lines.len()),
            moves: Row::splat(0),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, by_game: &[Position; GAMES]) {
        for (byte, rows) in self.pegs.chunks_mut(u8::BITS as usize).enumerate() {
            let bytes = Row::of(|game| by_game[game].bits().to_le_bytes()[byte]);
            for (bit, row) in rows.iter_mut().enumerate() {
                *row = Row::of(|game| mask(bytes[game] & (1 << bit) != 0));
            }
        }
    }

    pub fn of_game(&self, game: usize) -> Position {
        let mut bits = 0;
        for (index, row) in self.pegs.iter().enumerate() {
            bits |= u128::from(row[game] & 1) << index;
        }
        Position::from_bits(bits)
    }

    #[inline(always)]
    pub fn find_moves(&mut self, geometry: &Geometry) {
        self.moves = Row::splat(0);
        for (lines, legal) in geometry
            .lines
            .chunks(BLOCK)
            .zip(self.legal.chunks_mut(BLOCK))
        {
            let mut moves = Row::splat(0);
            for (line, legal) in lines.iter().zip(legal) {
                let first = &self.pegs[line.first];
                let middle = &self.pegs[line.middle];
                let last = &self.pegs[line.last];
                let allows_jump = Row::of(|game| middle[game] & (first[game] ^ last[game]));
                moves.count(|game| allows_jump[game]);
                *legal = allows_jump;
            }
            self.moves
                .update(|sum, game| sum.saturating_add(moves[game]));
        }
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> Row<Mask> {
        Row::of(|game| mask(self.moves[game] == CROWD))
    }

    /// Makes each game jump along its own line. One whose line is past the last stays as it is.
    #[inline(always)]
    pub fn jump(&mut self, geometry: &Geometry, lines: &Row<u16>) {
        for (block, by_hole) in geometry.blocks.iter().enumerate() {
            let first = (block * BLOCK) as u16;
            let places = Row::of(|game| lines[game].wrapping_sub(first).min(BLOCK as u16) as u8);
            for (own_places, row) in by_hole.iter().zip(&mut self.pegs) {
                let mut pegs = *row;
                for &place in own_places {
                    pegs.update(|peg, game| peg ^ mask(places[game] == place));
                }
                *row = pegs;
            }
        }
    }
}

/// Each game's line that has `n` lines of the `set` before it; past the last if there is none.
#[inline(always)]
pub fn nth_line(set: &[Row<Mask>], n: &Row<u8>) -> Row<u16> {
    // It counts down to −1, which it first reaches at the line that is sought, and stays there.
    let mut to_pass = *n;
    let mut lines = Row::<u16>::splat(0);
    for block in set.chunks(BLOCK) {
        let mut passed = Row::splat(block.len() as u8);
        for members in block {
            to_pass.update(|left, game| left.wrapping_add(members[game]) | mask(left == u8::MAX));
            passed.add(|game| mask(to_pass[game] == u8::MAX));
        }
        lines.update(|line, game| line.wrapping_add(passed[game].into()));
    }
    lines
}
