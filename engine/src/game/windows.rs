//! Windows on a board, whose patterns of pegs are the places of entries in a table.
//!
//! The guide of `estimate` and the learner `patterns` both value a position by the sum of one entry
//! for each window. A window on holes 2, 3 and 5, whose entries begin at 8, sees pegs in 1, 2 and 5
//! as the pattern `0b101`, and so looks up entry 13.
//!
//! A bit of a pattern may also stand for several holes, and then tells whether their pegs are odd
//! in number. That is how a window sees the position class.

use std::ops::BitXor;

use super::{Board, ByteMap, Hole, Position, Symmetry};

/// Windows whose patterns are found at once.
const LANES: usize = 16;
const SUMS: usize = 4;

/// The patterns in some windows.
#[derive(Clone, Copy, Default)]
struct Patterns([u16; LANES]);

impl BitXor for Patterns {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|lane| self.0[lane] ^ other.0[lane]))
    }
}

/// Up to [`LANES`] windows.
struct Group {
    patterns: ByteMap<Patterns>,
    /// Where the entries of each window begin in a table.
    firsts: Vec<usize>,
}

/// Some windows, and a quick way from a position to its entry for each.
pub struct Windows {
    groups: Vec<Group>,
    /// The length of a table.
    pub entries: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window {
    /// For each bit of a pattern, lowest first, the holes whose pegs flip it.
    pub bits: Vec<Position>,
    /// The entry of the pattern 0.
    pub first: usize,
}

impl Window {
    pub const MOST_BITS: usize = u16::BITS as usize;

    pub fn pattern(&self, position: Position) -> u16 {
        let parity = |holes: &Position| (position.intersection(*holes).pegs() % 2) as u16;
        let append = |higher: u16, holes| higher << 1 | parity(holes);
        self.bits.iter().rev().fold(0, append)
    }

    /// The window that sees the image of a position as this one sees the position.
    pub fn image(&self, symmetry: &Symmetry) -> Self {
        Self {
            bits: self.bits.iter().map(|&holes| symmetry.of(holes)).collect(),
            first: self.first,
        }
    }
}

impl Windows {
    pub fn new(board: &Board, windows: &[Window]) -> Self {
        let groups = windows.chunks(LANES).map(|group| Group::new(board, group));
        let end = |window: &Window| window.first + (1 << window.bits.len());
        Self {
            groups: groups.collect(),
            entries: windows.iter().map(end).max().unwrap_or(0),
        }
    }

    /// The sum of the entries of `table` for each window's pattern.
    #[inline(always)]
    pub fn sum(&self, table: &[f32], position: Position) -> f32 {
        // Several sums, so that no addition waits for the one before.
        let mut sums = [0.0; SUMS];
        for group in &self.groups {
            let patterns = group.patterns.get(position.bits());
            let (patterns, _) = patterns.0.as_chunks::<SUMS>();
            let (firsts, last_firsts) = group.firsts.as_chunks::<SUMS>();
            let mut add = |firsts: &[usize], patterns: &[u16; SUMS]| {
                for ((sum, first), &pattern) in sums.iter_mut().zip(firsts).zip(patterns) {
                    *sum += table[first + usize::from(pattern)];
                }
            };
            for (firsts, patterns) in firsts.iter().zip(patterns) {
                add(firsts, patterns);
            }
            if let Some(patterns) = patterns.get(firsts.len()) {
                add(last_firsts, patterns);
            }
        }
        sums.iter().sum()
    }

    /// Tells `visit` the entry of each window's pattern.
    #[inline(always)]
    pub fn each_entry(&self, position: Position, mut visit: impl FnMut(usize)) {
        for group in &self.groups {
            let patterns = group.patterns.get(position.bits());
            for (first, pattern) in group.firsts.iter().zip(patterns.0) {
                visit(first + usize::from(pattern));
            }
        }
    }
}

impl Group {
    fn new(board: &Board, windows: &[Window]) -> Self {
        let of_peg = |index| {
            let mut patterns = Patterns::default();
            for (pattern, window) in patterns.0.iter_mut().zip(windows) {
                *pattern = window.pattern(Position::only(Hole::at(index)));
            }
            patterns
        };
        Self {
            patterns: ByteMap::new(board.size(), of_peg),
            firsts: windows.iter().map(|window| window.first).collect(),
        }
    }
}
