//! The positions of a round: a row for each hole.

use super::geometry::Geometry;
use super::row::{GAMES, Mask, Row, mask};
use crate::game::Position;

pub struct Positions {
    /// By hole, whether it has a peg.
    pub pegs: Vec<Row<Mask>>,
    /// By line, whether it allows a jump. This and `moves` are set by [`Self::find_moves`].
    pub legal: Vec<Row<Mask>>,
    /// The number of legal moves.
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
        let mut moves = Row::splat(0);
        for (line, legal) in geometry.lines.iter().zip(&mut self.legal) {
            let first = &self.pegs[line.first];
            let middle = &self.pegs[line.middle];
            let last = &self.pegs[line.last];
            let allows_jump = Row::of(|game| middle[game] & (first[game] ^ last[game]));
            moves.count(|game| allows_jump[game]);
            *legal = allows_jump;
        }
        self.moves = moves;
    }

    /// Makes each game jump along its own line. One whose line is past the last stays as it is.
    #[inline(always)]
    pub fn jump(&mut self, geometry: &Geometry, lines: &Row<u8>) {
        let lines = *lines;
        for (links, row) in geometry.holes.iter().zip(&mut self.pegs) {
            let mut pegs = *row;
            for &line in &links.lines {
                pegs.update(|peg, game| peg ^ mask(lines[game] == line));
            }
            *row = pegs;
        }
    }
}

/// Each game's line that has `n` lines of the `set` before it; past the last if there is none.
#[inline(always)]
pub fn nth_line(set: &[Row<Mask>], n: &Row<u8>) -> Row<u8> {
    // It counts down to −1, which it first reaches at the line that is sought, and stays there.
    let mut to_pass = *n;
    let mut lines = Row::splat(set.len() as u8);
    for members in set {
        to_pass.update(|left, game| left.wrapping_add(members[game]) | mask(left == u8::MAX));
        lines.add(|game| mask(to_pass[game] == u8::MAX));
    }
    lines
}
