//! The positions of a round: a row for each hole.

use super::geometry::{BLOCK, Geometry};
use super::row::{GAMES, Mask, Row, mask};
use super::slots::Slots;
use crate::cpu::Cpu;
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
    pub slots: Slots,
}

impl Positions {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            pegs: Row::table(geometry.holes.len()),
            legal: geometry.by_line(),
            landings: Row::splat(NOWHERE),
            moves: Row::splat(0),
            slots: Slots::new(geometry.octets()),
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

    pub fn find_moves(&mut self, cpu: Cpu, geometry: &Geometry) {
        cpu.run(
            #[inline(always)]
            || {
                for (line, legal) in geometry.lines.iter().zip(&mut self.legal) {
                    let first = &self.pegs[line.first];
                    let middle = &self.pegs[line.middle];
                    let last = &self.pegs[line.last];
                    legal.fill(|game| middle[game] & (first[game] ^ last[game]));
                }
                self.slots.find(&self.legal);
                let moves = &self.slots.moves;
                self.moves = Row::of(|game| (moves[game] as i16).min(CROWD.into()) as u8);
            },
        );
    }

    /// The lines that allow a jump in any game.
    #[inline(always)]
    pub fn live(&self) -> impl Iterator<Item = usize> {
        (0..self.legal.len()).filter(
            #[inline(always)]
            |&line| self.legal[line].has_any(),
        )
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> Row<Mask> {
        Row::of(|game| mask(self.moves[game] == CROWD))
    }

    /// Makes the move in each game's slot. A game that has none there stays as it is.
    #[inline(always)]
    pub fn jump(&mut self, geometry: &Geometry, slots: &Row<u16>) {
        let lines = nth_of(&self.legal, slots);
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
fn transposed(rows: &[Row<Mask>]) -> Row<u64> {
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

/// The index of each game's row that has `n` rows of the `set` before it; past the last if there is none.
#[inline(always)]
pub fn nth_of(set: &[Row<Mask>], n: &Row<u16>) -> Row<u16> {
    // It is negative once the row has been found.
    let mut to_pass = Row::of(|game| n[game] as i16);
    let mut indices = Row::<u16>::splat(0);
    for block in set.chunks(BLOCK) {
        let allowed = Row::of(|game| to_pass[game].clamp(0, BLOCK as i16) as u8);
        let (mut seen, mut passed) = (Row::splat(0), Row::splat(0));
        for members in block {
            seen.count(|game| members[game]);
            passed.count(|game| mask(seen[game] <= allowed[game]));
        }
        let if_sought = |game: usize| u16::from(passed[game]) & !(to_pass[game] >> 15) as u16;
        indices.update(|own, game| own.wrapping_add(if_sought(game)));
        to_pass.update(|own, game| own.wrapping_sub(seen[game].into()));
    }
    indices
}
