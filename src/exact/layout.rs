//! How the positions of one walk are split, so that no position is ever hashed.
//!
//! The holes are split into *inner* and *outer* ones, and every symmetry keeps both sets. A *block*
//! is the positions of a level that share their outer pegs. One jump takes a whole block into one
//! other block, and one symmetry makes all of its images canonical. Within a block, a position's
//! inner pegs index an array that fits the cache. Position class fixes a few of them, and those
//! are left out of the index.

use crate::game::{Board, ByteMap, Hole, Jump, Position, Span, Symmetry};

/// The most inner holes: their pegs are three bytes.
pub const INNER_BITS: usize = 24;
/// The most bits in the index of a position within its block.
const INDEX_BITS: usize = 17;

/// A symmetry's effect on the inner pegs.
pub struct InnerMap([[u32; 256]; 3]);

impl InnerMap {
    fn new(map: &ByteMap<u32>) -> Self {
        Self([0, 8, 16].map(|shift| std::array::from_fn(|byte| map.get((byte as u64) << shift))))
    }

    #[inline(always)]
    pub fn of(&self, inner: u32) -> u32 {
        let [low, middle, high, _] = inner.to_le_bytes().map(usize::from);
        self.0[0][low] | self.0[1][middle] | self.0[2][high]
    }
}

/// A jump, split like a position.
#[derive(Clone, Copy)]
pub struct SplitJump {
    pub outer_flips: u64,
    pub outer_takes: u64,
    pub inner_flips: u32,
    pub inner_takes: u32,
}

pub struct Layout {
    pub board: Board,
    /// In the order of the board's jumps.
    pub jumps: Vec<SplitJump>,
    /// The symmetries in use, the identity first.
    pub symmetries: Vec<(Symmetry, InnerMap)>,
    pub index_mask: u32,
    outer_holes: u64,
    pack: ByteMap<u32>,
    unpack: ByteMap<u64>,
}

impl Layout {
    /// For games from `start`, using the symmetries that keep it and that `allow` accepts.
    pub fn new(board: &Board, start: Position, allow: impl Fn(&Symmetry) -> bool) -> Self {
        let group: Vec<&Symmetry> = group(board, start, allow)
            .into_iter()
            .map(|index| &board.symmetries()[index])
            .collect();
        let (inner, index_bits) = inner_holes(board, &group);
        let place = |hole: usize| {
            inner
                .iter()
                .position(|other| other.index() == hole)
                .map_or(0, |place| 1u32 << place)
        };
        let pack = ByteMap::new(board.size(), place);
        let outer_holes = board.complement(inner.iter().copied().collect()).0;
        let split = |jump: &Jump| SplitJump {
            outer_flips: jump.flips() & outer_holes,
            outer_takes: jump.takes() & outer_holes,
            inner_flips: pack.get(jump.flips()),
            inner_takes: pack.get(jump.takes()),
        };
        let inner_map = |symmetry: &Symmetry| {
            InnerMap::new(&ByteMap::new(inner.len(), |bit| {
                place(symmetry.of_hole(inner[bit]).index())
            }))
        };
        Self {
            board: board.clone(),
            jumps: board.lines().jumps.iter().map(split).collect(),
            symmetries: group
                .into_iter()
                .map(|symmetry| (symmetry.clone(), inner_map(symmetry)))
                .collect(),
            index_mask: (1 << index_bits) - 1,
            outer_holes,
            unpack: ByteMap::new(inner.len(), |bit| inner[bit].bit()),
            pack,
        }
    }

    #[inline(always)]
    pub fn position(&self, outer: u64, inner: u32) -> Position {
        Position(outer | self.unpack.get(inner.into()))
    }

    /// The least image of some outer pegs, and the index of a symmetry that gives it.
    pub fn least_outer(&self, outer: u64) -> (u64, usize) {
        let others = self.symmetries.iter().enumerate().skip(1);
        others
            .map(|(index, (symmetry, _))| (symmetry.of(Position(outer)).0, index))
            .fold((outer, 0), Ord::min)
    }

    /// The symmetries, but for the identity, that keep these outer pegs.
    pub fn keeping(&self, outer: u64) -> impl Iterator<Item = &InnerMap> {
        self.symmetries[1..]
            .iter()
            .filter(move |(symmetry, _)| symmetry.keeps(Position(outer)))
            .map(|(_, map)| map)
    }

    /// The outer and inner pegs of the image of `position` that stands for all of them.
    pub fn canonical(&self, position: Position) -> (u64, u32) {
        let (outer, inner) = (position.0 & self.outer_holes, self.pack.get(position.0));
        let images = self.symmetries[1..]
            .iter()
            .map(|(symmetry, map)| (symmetry.of(Position(outer)).0, map.of(inner)));
        images.fold((outer, inner), Ord::min)
    }

    /// How many positions the canonical one with these inner pegs stands for, given the symmetries
    /// that are `keeping` its block.
    pub fn orbit_size(&self, keeping: &[&InnerMap], inner: u32) -> u64 {
        (self.symmetries.len() / (1 + keeping.iter().filter(|map| map.of(inner) == inner).count()))
            as u64
    }
}

/// The indices of the board's symmetries that a walk can use.
pub fn group(board: &Board, start: Position, allow: impl Fn(&Symmetry) -> bool) -> Vec<usize> {
    let all = board.symmetries();
    let mut group: Vec<usize> = (0..all.len())
        .filter(|&index| index == 0 || all[index].keeps(start) && allow(&all[index]))
        .collect();
    // A policy may own to two symmetries and not to their product, which it then has too.
    let is_product = |a: &Symmetry, b: &Symmetry, c: &Symmetry| {
        board
            .holes()
            .all(|hole| a.of_hole(b.of_hole(hole)) == c.of_hole(hole))
    };
    while let Some(missing) = (0..all.len()).find(|c| {
        !group.contains(c)
            && group.iter().any(|&a| {
                group
                    .iter()
                    .any(|&b| is_product(&all[a], &all[b], &all[*c]))
            })
    }) {
        group.push(missing);
    }
    group
}

/// The inner holes, with those that class fixes last, and the number of the others. The holes
/// nearest the centre are taken, since most jumps then stay within a block.
fn inner_holes(board: &Board, group: &[&Symmetry]) -> (Vec<Hole>, usize) {
    let all = board.holes().collect();
    let mut holes: Vec<Hole> = board.holes().collect();
    holes.sort_by(|&a, &b| {
        board
            .squared_distance(a, all)
            .total_cmp(&board.squared_distance(b, all))
    });
    let (mut chosen, mut best) = (Position(0), (Vec::new(), 0));
    for hole in holes {
        let more: Position = chosen
            .holes()
            .chain(group.iter().map(|symmetry| symmetry.of_hole(hole)))
            .collect();
        let mut classes = Span::default();
        let (fixed, free): (Vec<Hole>, Vec<Hole>) = more
            .holes()
            .partition(|hole| classes.insert(board.class(Position(hole.bit()))));
        if more.pegs() <= INNER_BITS && free.len() <= INDEX_BITS {
            (chosen, best) = (more, ([&free[..], &fixed].concat(), free.len()));
        }
    }
    best
}
