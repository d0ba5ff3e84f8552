//! A lower bound on chains, from Merson regions.
//!
//! A *region* is a set of holes that no jump from outside can break into while it is full: a corner,
//! two holes side by side on an edge, a square of four. To open it, a chain must begin inside it. So
//! a game has at least as many chains as it opens regions that do not overlap.

use super::level::scrambled;
use crate::game::{Board, Position, bits};

/// Enough for the hexagon of a triangular lattice.
const MOST_HOLES: usize = 7;
const REMEMBERED: usize = 1 << 14;

/// Some regions of a board, a bit for each.
pub type RegionSet = u64;

pub struct Regions {
    /// For each region, those that share a hole with it, and itself.
    overlaps: Vec<RegionSet>,
    /// Those that overlap no other.
    pub apart: RegionSet,
    /// For each byte of a position and each value of it, the regions that have a gap there.
    with_gap: Vec<[RegionSet; 256]>,
    all: RegionSet,
}

impl Regions {
    pub fn new(board: &Board) -> Self {
        let regions = smallest_regions(board);
        let meeting = |holes: Position| -> RegionSet {
            let places = 0..regions.len();
            let met = places.filter(|&place| !regions[place].intersection(holes).is_empty());
            met.map(|place| 1 << place).sum()
        };
        let overlaps: Vec<RegionSet> = regions.iter().map(|&region| meeting(region)).collect();
        let mut with_gap = Vec::new();
        for shift in (0..board.size()).step_by(u8::BITS as usize) {
            let gaps = |byte: usize| Position::from_bits(u128::from(!(byte as u8)) << shift);
            with_gap.push(std::array::from_fn(|byte| meeting(gaps(byte))));
        }
        Self {
            apart: overlaps.iter().filter(|set| set.is_power_of_two()).sum(),
            overlaps,
            with_gap,
            all: meeting(board.full()),
        }
    }

    /// Those that are full in `position`.
    #[inline(always)]
    pub fn full(&self, position: Position) -> RegionSet {
        let mut full = self.all;
        for (table, byte) in self.with_gap.iter().zip(position.bits().to_le_bytes()) {
            full &= !table[usize::from(byte)];
        }
        full
    }
}

/// Finds how many regions of a set can be chosen without overlap, and remembers its answers.
pub struct Packer<'a> {
    regions: &'a Regions,
    known: Vec<(RegionSet, u8)>,
}

impl<'a> Packer<'a> {
    pub fn new(regions: &'a Regions) -> Self {
        Self {
            regions,
            known: vec![(0, 0); REMEMBERED],
        }
    }

    #[inline(always)]
    pub fn most(&mut self, set: RegionSet) -> u8 {
        let apart = self.regions.apart;
        (set & apart).count_ones() as u8 + self.recall(set & !apart)
    }

    #[inline(always)]
    fn recall(&mut self, set: RegionSet) -> u8 {
        let slot = (scrambled(set) >> (u64::BITS - REMEMBERED.ilog2())) as usize;
        if self.known[slot].0 != set {
            self.known[slot] = (set, self.work_out(set));
        }
        self.known[slot].1
    }

    /// The first region is either chosen, or else one that overlaps it is.
    fn work_out(&mut self, set: RegionSet) -> u8 {
        let Some(first) = bits(set).next() else {
            return 0;
        };
        let overlapping = self.regions.overlaps[first] & set;
        let with_first = 1 + self.recall(set & !overlapping);
        if overlapping.is_power_of_two() {
            return with_first;
        }
        with_first.max(self.recall(set & !(1 << first)))
    }
}

/// The regions that hold no smaller one, in reading order; the smallest if there are too many.
fn smallest_regions(board: &Board) -> Vec<Position> {
    let mut found = Vec::new();
    for hole in board.holes() {
        grow(board, Position::only(hole), &mut found);
    }
    found.sort_unstable_by_key(|region| (region.pegs(), *region));
    let mut regions: Vec<Position> = Vec::new();
    for region in found {
        let holds_one = regions
            .iter()
            .any(|smaller| smaller.without(region).is_empty());
        if !holds_one && regions.len() < RegionSet::BITS as usize {
            regions.push(region);
        }
    }
    regions.sort_unstable();
    regions
}

/// Adds to `found` the regions that `holes` can be made into, by closing each way in at either end.
fn grow(board: &Board, holes: Position, found: &mut Vec<Position>) {
    let mut jumps = board.jumps().iter();
    let way_in = jumps.find(|jump| {
        holes.has_peg(jump.over) && !holes.has_peg(jump.from) && !holes.has_peg(jump.to)
    });
    match way_in {
        None => found.push(holes),
        Some(jump) if holes.pegs() < MOST_HOLES => {
            for end in [jump.from, jump.to] {
                grow(board, holes.union(Position::only(end)), found);
            }
        }
        Some(_) => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Bell's counts, in "Solving Triangular Peg Solitaire" and for Merson's own board.
    #[test]
    fn full_boards_have_the_published_numbers_of_regions() {
        for (name, expected) in [
            ("triangle6", 9),
            ("triangle8", 13),
            ("triangle10", 18),
            ("6x6", 16),
        ] {
            let board = Board::named(name).unwrap();
            let regions = Regions::new(&board);
            assert_eq!(
                Packer::new(&regions).most(regions.full(board.full())),
                expected,
                "{name}"
            );
        }
    }
}
