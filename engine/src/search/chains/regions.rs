//! A lower bound on chains, from Merson regions.
//!
//! A *region* is a set of holes that no jump from outside can break into while it is full: a corner,
//! two holes side by side on an edge, a square of four. To open it, a chain must begin inside it. So
//! a game has at least as many chains as it opens regions that do not overlap.
//!
//! That holds for any lines, and for any choice among the regions of a board.

use rustc_hash::FxHashSet;

use super::entry::scrambled;
use crate::game::{Board, Position, bits};

/// Enough for the hexagon of a triangular lattice.
const MOST_HOLES: usize = 7;
const REMEMBERED: usize = 1 << 14;
/// Packing all the regions may take so many steps. A lattice needs far fewer, but a graph may not.
const MOST_STEPS: usize = 1 << 13;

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
    /// Those of each size that there is, the smallest first.
    by_size: Vec<RegionSet>,
}

impl Regions {
    pub fn new(board: &Board) -> Self {
        let mut regions = smallest_regions(board);
        loop {
            let chosen = Self::of(board, regions.clone());
            if chosen.is_quick_to_pack(chosen.all, &mut FxHashSet::default()) {
                return chosen;
            }
            regions.truncate(regions.len() * 7 / 8);
        }
    }

    fn of(board: &Board, mut regions: Vec<Position>) -> Self {
        // In reading order, few of the later ones overlap an earlier one.
        regions.sort_unstable();
        let mut by_size = vec![0; MOST_HOLES + 1];
        for (place, region) in regions.iter().enumerate() {
            by_size[region.pegs()] |= 1 << place;
        }
        by_size.retain(|&set| set != 0);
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
            by_size,
        }
    }

    /// Whether a [`Packer`] would meet few sets on its way from `set`, with those already `met`.
    fn is_quick_to_pack(&self, set: RegionSet, met: &mut FxHashSet<RegionSet>) -> bool {
        let Some(first) = bits(set).next().filter(|_| met.insert(set)) else {
            return true;
        };
        met.len() <= MOST_STEPS
            && self.is_quick_to_pack(set & !self.overlaps[first], met)
            && self.is_quick_to_pack(set & !(1 << first), met)
    }

    /// How many of `set` can be chosen without overlap by always taking the smallest. That is
    /// quick, and seldom fewer than a [`Packer`] finds.
    #[inline(always)]
    pub fn pack_greedily(&self, mut set: RegionSet) -> u8 {
        let mut count = (set & self.apart).count_ones() as u8;
        set &= !self.apart;
        for &of_size in &self.by_size {
            while set & of_size != 0 {
                set &= !self.overlaps[(set & of_size).trailing_zeros() as usize];
                count += 1;
            }
        }
        count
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

/// The regions that hold no smaller one, the smallest first, and as many as a set has room for.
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

    /// Bell's counts, in "Solving Triangular Peg Solitaire" and (n / 2 + 1)² on Merson's squares.
    #[test]
    fn full_boards_have_the_published_numbers_of_regions() {
        for (name, expected) in [
            ("triangle6", 9),
            ("triangle8", 13),
            ("triangle10", 18),
            ("6x6", 16),
            ("8x8", 25),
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
