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

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::geometry::{Geometry, OCTET};
use super::row::{GAMES, Mask, Row, mask};
use super::word::Word;
use crate::cpu::Cpu;

/// A byte can tell so many slots apart. Only a graph has more than one such *stretch*.
const STRETCH: usize = i8::MAX as usize;
/// Among so few octets it is quicker to look in all than to find out where a slot's moves are.
const FEW_OCTETS: usize = 8;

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
    /// By slot, some octets that hold all its moves.
    sources: Vec<Range<usize>>,
    /// By octet, whether each of the [`PAIRS`] is swapped.
    swaps: Vec<[Row<i8>; PAIRS.len()]>,
    /// The moves before each octet, and then all of them.
    starts: Vec<Row<u16>>,
    /// By stretch, the same among its slots.
    starts_within: Vec<Row<i8>>,
}

impl Slots {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            moves: Row::splat(0),
            is_filled: Vec::new(),
            sources: Vec::new(),
            swaps: vec![[Row::splat(0); PAIRS.len()]; geometry.octets()],
            starts: Row::table(geometry.octets() + 1),
            starts_within: Vec::new(),
        }
    }

    /// The most moves that any game has.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.is_filled.len()
    }

    /// For positions that have these `legal` lines.
    #[inline(always)]
    pub fn find(&mut self, legal: &[Row<Mask>]) {
        self.find_swaps(legal);
        let count = self.moves.0.into_iter().fold(0, u16::max).into();
        self.is_filled.resize(count, Row::splat(0));
        let rows = count.div_ceil(STRETCH) * self.starts.len();
        self.starts_within.resize(rows, Row::splat(0));
        let by_stretch = self.starts_within.chunks_mut(self.starts.len());
        for ((first, rows), slots) in (0..)
            .step_by(STRETCH)
            .zip(by_stretch)
            .zip(self.is_filled.chunks_mut(STRETCH))
        {
            for (row, starts) in rows.iter_mut().zip(&self.starts) {
                row.fill(|game| {
                    (starts[game] as i16)
                        .wrapping_sub(first)
                        .clamp(0, STRETCH as i16) as i8
                });
            }
            let ends = rows[rows.len() - 1];
            for (slot, is_filled) in (0..i8::MAX).zip(slots) {
                is_filled.set(|game| mask(ends[game] > slot));
            }
        }
        self.find_sources();
    }

    #[inline(always)]
    fn find_swaps(&mut self, legal: &[Row<Mask>]) {
        let mut moves = Row::<u16>::splat(0);
        // Only its lowest bits matter.
        let mut so_far = Row::<u8>::splat(0);
        let by_octet = self.swaps.iter_mut().zip(&mut self.starts[1..]);
        for ((swaps, end), legal) in by_octet.zip(legal.as_chunks::<OCTET>().0) {
            let start = so_far;
            for (line, is_legal) in legal.iter().enumerate() {
                // These are the pairs whose later places begin at this line. A pair is swapped if the move
                // that its later place would hold belongs in the earlier.
                let distance = line & line.wrapping_neg();
                for offset in 0..distance {
                    let pair = distance.ilog2() as usize * (OCTET / 2) + (line - distance) / 2;
                    let lead = |game: usize| (offset as u8).wrapping_sub(so_far[game]);
                    swaps[pair + offset].fill(|game| mask(lead(game) & distance as u8 == 0) as i8);
                }
                so_far.count(|game| is_legal[game]);
            }
            let new = |game: usize| so_far[game].wrapping_sub(start[game]);
            moves.update(|own, game| own.wrapping_add(new(game).into()));
            *end = moves;
        }
        self.moves = moves;
    }

    #[inline(always)]
    fn find_sources(&mut self) {
        let (count, octets) = (self.count(), self.swaps.len());
        self.sources.clear();
        if octets <= FEW_OCTETS {
            return self
                .sources
                .extend((0..count).map(|slot| slot / OCTET..octets));
        }
        // Each bound is set at the first slot that it holds for, and then handed on.
        self.sources.resize(count + 1, 0..0);
        for (octet, [starts, ends]) in self.starts.array_windows().enumerate() {
            let (mut least, mut most) = (count as u16, 0);
            for game in 0..GAMES {
                let has_none = mask(starts[game] == ends[game]) as i8 as u16;
                (least, most) = (least.min(starts[game] | has_none), most.max(ends[game]));
            }
            self.sources[usize::from(least)].end = octet + 1;
            self.sources[usize::from(most)].start = octet + 1;
        }
        self.sources.truncate(count);
        let mut so_far = 0..0;
        for own in &mut self.sources {
            so_far = own.start.max(so_far.start)..own.end.max(so_far.end);
            *own = so_far.clone();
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
            let mut slot = 0;
            let by_stretch = self.starts_within.chunks_exact(self.starts.len());
            for (sources, starts) in self.sources.chunks(STRETCH).zip(by_stretch) {
                for (within, octets) in (0..i8::MAX).zip(sources) {
                    let (rows, starts) = (&by_octet[octets.clone()], &starts[octets.clone()]);
                    by_octet[slot / OCTET][slot % OCTET] = last_begun(rows, starts, within, slot % OCTET);
                    slot += 1;
                }
            }
        });
    }
}

/// Each game's value in this `place` of the last of some octets that `starts` at the `slot` or before.
#[inline(always)]
fn last_begun(
    by_octet: &[[Row<i8>; OCTET]],
    starts: &[Row<i8>],
    slot: i8,
    place: usize,
) -> Row<i8> {
    let mut values = by_octet[0][place];
    for (rows, starts) in by_octet.iter().zip(starts).skip(1) {
        let later = &rows[place];
        values.update(|own, game| i8::either(mask(starts[game] > slot), own, later[game]));
    }
    values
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
