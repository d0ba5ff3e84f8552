//! The patches of a board whose patterns of pegs the guide looks up.

use std::ops::BitXor;

use crate::game::{self, Board, ByteMap, Hole, Position, Symmetry};

/// A window has at most so many holes: three by three on a square lattice.
const MOST_HOLES: usize = 9;
/// Windows whose patterns are found at once.
const LANES: usize = 16;
const SUMS: usize = 4;

/// The patterns in some windows, each a bit for each hole.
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

/// A window around each hole. A table has an entry for each pattern in each window, but windows
/// that are images of each other share theirs, and so learn together.
pub struct Windows {
    groups: Vec<Group>,
    /// The length of a table.
    pub entries: usize,
}

struct Window {
    /// In the order of their bits in a pattern.
    holes: Vec<Hole>,
    first: usize,
}

impl Windows {
    pub fn new(board: &Board, symmetries: &game::Group) -> Self {
        let patches: Vec<Position> = board.holes().map(|hole| patch(board, hole)).collect();
        let mut windows = Vec::new();
        let mut taken: Vec<Position> = Vec::new();
        let mut entries = 0;
        for &patch in &patches {
            let covers = |&other: &Position| other != patch && patch.without(other).is_empty();
            if patches.iter().any(covers) || taken.contains(&patch) {
                continue;
            }
            let image = |symmetry: &Symmetry| patch.holes().map(|h| symmetry.of_hole(h)).collect();
            let images: Vec<Vec<Hole>> = symmetries.members().iter().map(image).collect();
            for holes in images {
                let covered = holes.iter().copied().collect();
                if !taken.contains(&covered) {
                    taken.push(covered);
                    windows.push(Window {
                        holes,
                        first: entries,
                    });
                }
            }
            entries += 1 << patch.pegs();
        }
        let groups = windows.chunks(LANES).map(|group| Group::new(board, group));
        Self {
            groups: groups.collect(),
            entries,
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
                let bit = window.holes.iter().position(|hole| hole.index() == index);
                *pattern = bit.map_or(0, |bit| 1 << bit);
            }
            patterns
        };
        Self {
            patterns: ByteMap::new(board.size(), of_peg),
            firsts: windows.iter().map(|window| window.first).collect(),
        }
    }
}

/// The holes nearest to `centre`. Those equally far are all in or all out, so that the image of a
/// patch is a patch.
fn patch(board: &Board, centre: Hole) -> Position {
    let distance = |hole| board.squared_distance(hole, Position::only(centre));
    let mut distances: Vec<f64> = board.holes().map(distance).collect();
    distances.sort_by(f64::total_cmp);
    let too_far = distances.get(MOST_HOLES).copied().unwrap_or(f64::INFINITY);
    let near = board.holes().filter(|&hole| distance(hole) < too_far);
    near.collect()
}
