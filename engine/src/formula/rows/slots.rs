//! The legal moves of each game, in order and without gaps: its first is in *slot* 0, and so on.
//!
//! Few lines allow a jump: the moves of 128 English games fill some 10 slots, and the board has 38 lines.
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
//! The swaps are those of an inverse butterfly network.

use std::ops::Range;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::geometry::OCTET;
use super::row::{GAMES, Mask, Row, mask};
use crate::cpu::Cpu;

/// Among so few octets it is quicker to look in all than to find out where the moves are.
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

type Octet = [Row<i8>; OCTET];

pub struct Slots {
    /// Each game's number of legal moves.
    pub moves: Row<u16>,
    /// By slot, up to the last that any game fills.
    pub is_filled: Vec<Row<Mask>>,
    /// By octet of lines: whether each of the [`PAIRS`] is swapped, and the moves before it. One more
    /// start follows, after all the moves.
    swaps: Vec<[Row<i8>; PAIRS.len()]>,
    starts: Vec<Row<u16>>,
    /// By octet of slots, some octets of lines that hold all its moves.
    sources: Vec<Range<usize>>,
    /// For each of those but the first: how many of the eight slots earlier lines fill.
    taken: Vec<Row<i8>>,
}

impl Slots {
    /// For a board with so many `octets` of lines.
    pub fn new(octets: usize) -> Self {
        Self {
            moves: Row::splat(0),
            is_filled: Vec::new(),
            sources: Vec::new(),
            swaps: vec![[Row::splat(0); PAIRS.len()]; octets],
            starts: Row::table(octets + 1),
            taken: Vec::new(),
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
        let count: usize = self.moves.0.into_iter().fold(0, u16::max).into();
        self.is_filled.resize(count, Row::splat(0));
        self.find_sources(count.div_ceil(OCTET));
        self.taken.clear();
        let by_octet = self.sources.iter().zip(self.is_filled.chunks_mut(OCTET));
        for (first, (sources, is_filled)) in (0..).step_by(OCTET).zip(by_octet) {
            for starts in &self.starts[sources.start + 1..sources.end] {
                self.taken.push(filled_by(starts, first));
            }
            let filled = filled_by(&self.moves, first);
            for (place, is_filled) in (0..).zip(is_filled) {
                is_filled.set(|game| mask(filled[game] > place));
            }
        }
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

    /// For so many octets of slots.
    #[inline(always)]
    fn find_sources(&mut self, count: usize) {
        let all = self.swaps.len();
        self.sources.clear();
        if all <= FEW_OCTETS {
            return self.sources.extend((0..count).map(|own| own..all));
        }
        // Each bound is set where it first holds, and then handed on.
        self.sources.resize(count + 1, 0..0);
        for (octet, [starts, ends]) in self.starts.array_windows().enumerate() {
            let (mut least, mut most) = ((count * OCTET) as u16, 0);
            for game in 0..GAMES {
                let has_none = mask(starts[game] == ends[game]) as i8 as u16;
                (least, most) = (least.min(starts[game] | has_none), most.max(ends[game]));
            }
            self.sources[usize::from(least) / OCTET].end = octet + 1;
            self.sources[usize::from(most).div_ceil(OCTET)].start = octet + 1;
        }
        self.sources.truncate(count);
        let mut so_far = 0..0;
        for own in &mut self.sources {
            so_far = own.start.max(so_far.start)..own.end.max(so_far.end);
            *own = so_far.clone();
        }
    }

    /// Turns `rows` [by line](super::Geometry::by_line) into rows by slot.
    pub fn pack(&self, cpu: Cpu, rows: &mut [Row<i8>]) {
        let (by_octet, _) = rows.as_chunks_mut::<OCTET>();
        dispatch!(cpu.level(), simd => {
            for (rows, swaps) in by_octet.iter_mut().zip(&self.swaps) {
                swap_within(simd, rows, swaps);
            }
            // No move is in a slot past its line, so no row is read after it has been written.
            let mut rest = &self.taken[..];
            for (octet, sources) in self.sources.iter().enumerate() {
                let taken;
                (taken, rest) = rest.split_at(sources.len() - 1);
                merge(simd, &mut by_octet[octet..sources.end], taken);
            }
        });
    }
}

/// How many of the eight slots from the `first` on so many `moves` fill.
#[inline(always)]
fn filled_by(moves: &Row<u16>, first: i16) -> Row<i8> {
    Row::of(|game| {
        (moves[game] as i16)
            .wrapping_sub(first)
            .clamp(0, OCTET as i16) as i8
    })
}

#[inline(always)]
fn swap_within<S: Simd>(simd: S, rows: &mut Octet, swaps: &[Row<i8>; PAIRS.len()]) {
    for part in 0..GAMES / S::i8s::LEN {
        let mut own = load(simd, rows, part);
        for ([one, other], is_swapped) in PAIRS.into_iter().zip(swaps) {
            let change = (own[one] ^ own[other]) & is_swapped.part(simd, part);
            own[one] ^= change;
            own[other] ^= change;
        }
        store::<S>(&own, rows, part);
    }
}

/// Sets the first of some `octets` from its sources, which are the last of them. Each source but the first
/// gives the places that are not `taken`.
#[inline(always)]
fn merge<S: Simd>(simd: S, octets: &mut [Octet], taken: &[Row<i8>]) {
    let first = octets.len() - 1 - taken.len();
    for part in 0..GAMES / S::i8s::LEN {
        let mut own = load(simd, &octets[first], part);
        for (rows, taken) in octets[first + 1..].iter().zip(taken) {
            let taken = taken.part(simd, part);
            for (place, (own, row)) in (0..).zip(own.iter_mut().zip(rows)) {
                *own = taken.simd_gt(place).select(*own, row.part(simd, part));
            }
        }
        store::<S>(&own, &mut octets[0], part);
    }
}

/// One vector of each row, which is as much as the processor's registers hold.
#[inline(always)]
fn load<S: Simd>(simd: S, rows: &Octet, part: usize) -> [S::i8s; OCTET] {
    let mut vectors = [S::i8s::splat(simd, 0); OCTET];
    for (vector, row) in vectors.iter_mut().zip(rows) {
        *vector = row.part(simd, part);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd>(vectors: &[S::i8s; OCTET], rows: &mut Octet, part: usize) {
    for (vector, row) in vectors.iter().zip(rows) {
        vector.store_slice(&mut row.0[part * S::i8s::LEN..][..S::i8s::LEN]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Dice;

    #[test]
    fn each_game_gets_the_values_of_its_legal_lines_in_order() {
        let mut dice = Dice::new(0, 0);
        for lines in [3, 8, 38, 64, 65, 600] {
            let octets = usize::div_ceil(lines, OCTET);
            let mut slots = Slots::new(octets);
            // Out of 64 lines, how many allow a jump: in some games the one number, and in the rest the other.
            for shares in [[0, 0], [0, 1], [9, 12], [0, 64], [64, 64], [1, 40]] {
                let (mut legal, mut by_line) =
                    (Row::table(octets * OCTET), Row::table(octets * OCTET));
                for (is_legal, values) in legal.iter_mut().zip(&mut by_line).take(lines) {
                    for game in 0..GAMES {
                        is_legal[game] = mask(dice.below(64) < shares[game % 2]);
                        values[game] = dice.below(256) as i8;
                    }
                }
                slots.find(&legal);
                for cpu in Cpu::available() {
                    let mut by_slot = by_line.clone();
                    slots.pack(cpu, &mut by_slot);
                    for game in 0..GAMES {
                        let marked = |rows: &[Row<i8>], marks: &[Row<Mask>]| {
                            let own = rows.iter().zip(marks).filter(|own| own.1[game] != 0);
                            Vec::from_iter(own.map(|(row, _)| row[game]))
                        };
                        let expected = marked(&by_line, &legal);
                        assert_eq!(marked(&by_slot, &slots.is_filled), expected);
                        assert_eq!(usize::from(slots.moves[game]), expected.len());
                    }
                }
            }
        }
    }
}
