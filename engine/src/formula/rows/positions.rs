//! The positions of a round: a row for each hole.

use super::geometry::{BLOCK, Geometry};
use super::row::{GAMES, Mask, Row, mask};
use crate::game::{Hole, Position};

/// A game with so many legal moves, or more, is *crowded*. Bytes cannot count its moves, so it must be
/// played by itself.
const CROWD: u8 = u8::MAX;
/// The bits of a byte, and the bytes of a word.
const BYTE: usize = 8;
/// The landing of a game that has had no move.
const NOWHERE: u8 = u8::MAX;

pub struct Positions {
    /// By hole, whether it has a peg.
    pub pegs: Vec<Row<Mask>>,
    /// The index of the hole in which the last move landed.
    pub landings: Row<u8>,
    /// By line, whether it allows a jump. This and the rest are set by [`Self::find_moves`].
    pub legal: Vec<Row<Mask>>,
    /// The number of legal moves, up to [`CROWD`].
    pub moves: Row<u8>,
    /// The lines that allow a jump in any game.
    pub live: Vec<usize>,
}

impl Positions {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            pegs: Row::table(geometry.holes.len()),
            legal: Row::table(geometry.lines.len()),
            landings: Row::splat(NOWHERE),
            moves: Row::splat(0),
            live: Vec::new(),
        }
    }

    /// Sets the first games to these positions and landings, and leaves the others without a peg.
    #[inline(always)]
    pub fn set(&mut self, games: impl Iterator<Item = (Position, Option<Hole>)>) {
        let mut words = [Row::splat(0); 2];
        for (game, (position, landing)) in (0..GAMES).zip(games) {
            [words[0][game], words[1][game]] = position.words();
            self.set_landing(game, landing);
        }
        for (byte, rows) in self.pegs.chunks_mut(BYTE).enumerate() {
            let (word, shift) = (&words[byte / BYTE], byte % BYTE * BYTE);
            let bytes = Row::of(|game| (word[game] >> shift) as u8);
            for (bit, row) in rows.iter_mut().enumerate() {
                row.set(|game| mask(bytes[game] & (1 << bit) != 0));
            }
        }
    }

    #[inline(always)]
    pub fn set_landing(&mut self, game: usize, landing: Option<Hole>) {
        self.landings[game] = landing.map_or(NOWHERE, |hole| hole.index() as u8);
    }

    /// The inverse of [`Self::set`].
    #[inline(always)]
    pub fn by_game(&self) -> [Position; GAMES] {
        let (low, high) = self.pegs.split_at(self.pegs.len().min(BYTE * BYTE));
        let words = [transposed(low), transposed(high)];
        let bits =
            |game: usize| u128::from(words[1][game]) << u64::BITS | u128::from(words[0][game]);
        std::array::from_fn(|game| Position::from_bits(bits(game)))
    }

    pub fn landing(&self, game: usize) -> Option<Hole> {
        let index = self.landings[game];
        (index != NOWHERE).then(|| Hole::at(index.into()))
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
        self.live.clear();
        for (line, legal) in self.legal.iter().enumerate() {
            if legal.has_any() {
                self.live.push(line);
            }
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
            let mut landings = self.landings;
            for (hole, (own_places, row)) in (0..).zip(by_hole.iter().zip(&mut self.pegs)) {
                let mut pegs = *row;
                for &place in own_places {
                    pegs.update(|peg, game| peg ^ mask(places[game] == place));
                }
                landings.update(|landing, game| {
                    if pegs[game] > row[game] {
                        hole
                    } else {
                        landing
                    }
                });
                *row = pegs;
            }
            self.landings = landings;
        }
    }
}

/// For each game, a bit for each of up to 64 `rows`.
#[inline(always)]
pub fn transposed(rows: &[Row<Mask>]) -> Row<u64> {
    let mut words = Row::splat(0);
    for (byte, rows) in rows.chunks(BYTE).enumerate() {
        let mut bytes = Row::splat(0);
        for (bit, row) in rows.iter().enumerate() {
            bytes.add(|game| row[game] & (1 << bit));
        }
        words.update(|word, game| word | u64::from(bytes[game]) << (BYTE * byte));
    }
    words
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
