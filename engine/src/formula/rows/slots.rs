//! The legal moves of each game, in order and without gaps: its first is in *slot* 0, and so on.
//!
//! Only a fifth of the lines or so allow a jump, and a third as many slots hold the moves of 128 games.
//! So it repays to *pack* a value for each line into a value for each slot.
//!
//! Lines are taken in *octets*. Three rounds of swaps within an octet bring each of its moves to the
//! place of its slot, counted round the octet. A slot then need only choose among the octets. In one game,
//! and with four lines to an octet:
//!
//! ```text
//! by line     a - b c    - d - e
//! swapped     a b c -    e - - d
//! by slot     a b c d    e
//! ```
//!
//! The swaps are those of an inverse butterfly network: Hilewitz and Lee, "Fast bit gather, bit scatter and
//! bit permutation instructions for commodity microprocessors", 2008.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::game_set::GameSet;
use super::geometry::{Geometry, OCTET};
use super::row::{ByteTable, GAMES, Mask, Row, either, mask};
use crate::cpu::Cpu;

/// The jumps of an octet are as many as one look-up can choose among.
pub const JUMPS_OF_OCTET: usize = 2 * OCTET;

/// The pairs of places that may be swapped, in order.
const PAIRS: [[usize; 2]; 12] = {
    let (mut pairs, mut index) = ([[0; 2]; 12], 0);
    while index < pairs.len() {
        let (distance, nth) = (1 << (index / (OCTET / 2)), index % (OCTET / 2));
        let first = nth / distance * 2 * distance + nth % distance;
        pairs[index] = [first, first + distance];
        index += 1;
    }
    pairs
};

pub struct Slots {
    /// Each game's number of legal moves.
    pub moves: Row<u16>,
    /// By slot, up to the last that any game fills.
    pub is_filled: Vec<Row<Mask>>,
    /// By slot: the octet of its line, and the place of its jump among those of the octet.
    octets: Vec<Row<u8>>,
    places: Vec<Row<i8>>,
    /// By octet: the moves up to its end, and whether each of the [`PAIRS`] is swapped.
    ends: Vec<Row<u16>>,
    swaps: Vec<[Row<i8>; PAIRS.len()]>,
}

impl Slots {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            moves: Row::splat(0),
            is_filled: Vec::new(),
            octets: Vec::new(),
            places: geometry.by_line(),
            ends: Row::table(geometry.octets()),
            swaps: vec![[Row::splat(0); PAIRS.len()]; geometry.octets()],
        }
    }

    /// The most moves that any game has.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.is_filled.len()
    }

    /// For positions that have these `pegs`, by hole, and these `legal` lines.
    pub fn find(&mut self, cpu: Cpu, geometry: &Geometry, pegs: &[Row<Mask>], legal: &[Row<Mask>]) {
        let mut places = std::mem::take(&mut self.places);
        cpu.run(
            #[inline(always)]
            || {
                self.find_swaps(legal);
                self.find_octets();
                for (index, (line, row)) in geometry.lines.iter().zip(&mut places).enumerate() {
                    let (forward, is_backward) = (2 * (index % OCTET) as i8, &pegs[line.last]);
                    row.fill(|game| forward.wrapping_sub(is_backward[game] as i8));
                }
            },
        );
        self.pack(cpu, &mut places);
        self.places = places;
    }

    #[inline(always)]
    fn find_swaps(&mut self, legal: &[Row<Mask>]) {
        let mut moves = Row::<u16>::splat(0);
        // Only its lowest bits matter.
        let mut so_far = Row::<u8>::splat(0);
        let by_octet = self.swaps.iter_mut().zip(&mut self.ends);
        for ((swaps, end), legal) in by_octet.zip(legal.as_chunks::<OCTET>().0) {
            let start = so_far;
            for (line, is_legal) in legal.iter().enumerate() {
                // The pairs whose group has its later half from this line on.
                let distance = line & line.wrapping_neg();
                for offset in 0..distance {
                    let pair = distance.ilog2() as usize * (OCTET / 2) + (line - distance) / 2;
                    let lead = |game: usize| (offset as u8).wrapping_sub(so_far[game]);
                    swaps[pair + offset].fill(|game| mask(lead(game) & distance as u8 == 0) as i8);
                }
                so_far.count(|game| is_legal[game]);
            }
            moves.update(|own, game| {
                own.wrapping_add(so_far[game].wrapping_sub(start[game]).into())
            });
            *end = moves;
        }
        self.moves = moves;
    }

    #[inline(always)]
    fn find_octets(&mut self) {
        let count = self.moves.0.into_iter().fold(0, u16::max).into();
        self.octets.resize(count, Row::splat(0));
        self.is_filled.resize(count, Row::splat(0));
        let all = self.ends.len() as u8;
        for (slot, (octet, is_filled)) in (0..).zip(self.octets.iter_mut().zip(&mut self.is_filled))
        {
            let mut passed = Row::<i16>::splat(0);
            for end in &self.ends {
                passed.update(|own, game| own.wrapping_add((end[game] as i16 <= slot).into()));
            }
            let own = Row::of(|game| passed[game] as u8);
            *is_filled = Row::of(|game| mask(own[game] != all));
            *octet = own;
        }
    }

    /// Turns `rows` [by line](Geometry::by_line) into rows by slot.
    pub fn pack(&self, cpu: Cpu, rows: &mut [Row<i8>]) {
        let (by_octet, _) = rows.as_chunks_mut::<OCTET>();
        dispatch!(cpu.level(), simd => {
            for (rows, swaps) in by_octet.iter_mut().zip(&self.swaps) {
                swap_within(simd, rows, swaps);
            }
            // No move is in a slot past its line, so no row is read after it has been written.
            for (slot, octets) in self.octets.iter().enumerate() {
                let (first, place) = (slot / OCTET, slot % OCTET);
                let mut values = by_octet[first][place];
                for (octet, rows) in (first as u8 + 1..).zip(&by_octet[first + 1..]) {
                    let other = &rows[place];
                    values.update(|own, game| {
                        either(mask(octets[game] == octet), other[game] as u8, own as u8) as i8
                    });
                }
                by_octet[first][place] = values;
            }
        });
    }

    /// Sets `rows`, by slot, to the entries of their jumps in some tables, one for each octet.
    pub fn look_up(&self, cpu: Cpu, tables: &[ByteTable], rows: &mut [Row<i8>]) {
        dispatch!(cpu.level(), simd => {
            for ((row, octets), places) in rows.iter_mut().zip(&self.octets).zip(&self.places) {
                let places = Row::of(|game| places[game] as u8);
                let mut values = Row::<u8>::splat(0);
                for (octet, table) in (0..).zip(tables) {
                    let found = places.look_up(simd, table);
                    values.update(|own, game| either(mask(octets[game] == octet), found[game], own));
                }
                *row = values.signed();
            }
        });
    }

    /// The index of the jump in a `slot` that a `game` fills.
    #[inline(always)]
    pub fn jump(&self, slot: usize, game: usize) -> usize {
        usize::from(self.octets[slot][game]) * JUMPS_OF_OCTET + self.places[slot][game] as usize
    }

    /// The line in each game's `chosen` slot; past the last if that is not filled.
    #[inline(always)]
    pub fn lines(&self, chosen: &Row<u8>) -> Row<u16> {
        let (mut octet, mut place) = (Row::splat(u8::MAX), Row::splat(0));
        for (slot, (octets, places)) in (0..u8::MAX).zip(self.octets.iter().zip(&self.places)) {
            let is_chosen = Row::of(|game| mask(chosen[game] == slot));
            octet.update(|own, game| either(is_chosen[game], octets[game], own));
            place.update(|own, game| either(is_chosen[game], places[game] as u8, own));
        }
        Row::of(|game| {
            u16::from(octet[game]) * OCTET as u16 + u16::from(place[game] / 2 % OCTET as u8)
        })
    }

    /// Sets `by_line` to the games that have a move along it among the `marked` slots.
    #[inline(always)]
    pub fn unpack(&self, simd: impl Simd, marked: &[Row<Mask>], by_line: &mut [GameSet]) {
        let bit_of_line: ByteTable = std::array::from_fn(|jump| 1 << (jump / 2));
        for (octet, sets) in (0..).zip(by_line.chunks_mut(OCTET)) {
            let mut lines = Row::<u8>::splat(0);
            for ((is_marked, octets), places) in marked.iter().zip(&self.octets).zip(&self.places) {
                let bits = Row::of(|game| places[game] as u8).look_up(simd, &bit_of_line);
                lines.update(|own, game| {
                    own | (bits[game] & is_marked[game] & mask(octets[game] == octet))
                });
            }
            for (line, set) in sets.iter_mut().enumerate() {
                *set = GameSet::of(simd, &Row::of(|game| mask(lines[game] & (1 << line) != 0)));
            }
        }
    }
}

/// A vector of each row at a time, so that all stay in the processor's registers.
#[inline(always)]
fn swap_within<S: Simd>(simd: S, rows: &mut [Row<i8>; OCTET], swaps: &[Row<i8>; PAIRS.len()]) {
    for first in (0..GAMES).step_by(S::i8s::LEN) {
        let games = first..first + S::i8s::LEN;
        let mut parts = [S::i8s::splat(simd, 0); OCTET];
        for (part, row) in parts.iter_mut().zip(&*rows) {
            *part = S::i8s::from_slice(simd, &row.0[games.clone()]);
        }
        for ([one, other], is_swapped) in PAIRS.into_iter().zip(swaps) {
            let is_swapped = S::i8s::from_slice(simd, &is_swapped.0[games.clone()]);
            let change = (parts[one] ^ parts[other]) & is_swapped;
            parts[one] ^= change;
            parts[other] ^= change;
        }
        for (part, row) in parts.iter().zip(&mut *rows) {
            part.store_slice(&mut row.0[games.clone()]);
        }
    }
}

/// Each game's slot that has `n` of the `marked` ones before it, among the first 255.
#[inline(always)]
pub fn nth_slot(marked: &[Row<Mask>], n: &Row<u8>) -> Row<u8> {
    let (mut seen, mut slots) = (Row::<u8>::splat(0), Row::<u8>::splat(0));
    for is_marked in marked.iter().take(u8::MAX.into()) {
        seen.count(|game| is_marked[game]);
        slots.count(|game| mask(seen[game] <= n[game]));
    }
    slots
}
