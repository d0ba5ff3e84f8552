//! How a walk splits a position into outer pegs, which name its block, and inner pegs, which give
//! its index there. The [parent module](super) has an example.
//!
//! Every symmetry in use maps inner holes to inner holes, and so outer to outer. The two parts of
//! a position can therefore be moved and mirrored apart from each other.

use crate::game::{
    Board, ByteMap, Contact, Group, Hole, IDENTITY, Image, Jump, LINES_PER_WORD, Position, Span,
    Symmetry, WORDS,
};
use crate::sorting::SharedSort;

/// The most inner holes, so that their pegs fill three bytes.
pub const MAX_INNER_HOLES: usize = 24;
/// The most bits in an index, so that the sums of a block fit the processor's cache.
const MAX_INDEX_BITS: usize = 17;

/// The pegs in the inner holes, a bit for each. The lowest bits are the index, and the bits above
/// them are the holes that position class determines.
pub type InnerPegs = u32;

/// A position in its two parts. Of a position's images, the least in this order is canonical.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SplitPosition {
    pub outer: Position,
    pub inner: InnerPegs,
}

/// A jump in its two parts. It *flips* three holes, and *takes* the pegs from two of them.
#[derive(Clone, Copy)]
pub struct SplitJump {
    outer_flips: Position,
    outer_takes: Position,
    pub inner_flips: InnerPegs,
    pub inner_takes: InnerPegs,
}

impl SplitJump {
    /// Whether these outer pegs allow the jump, if the inner ones do.
    #[inline(always)]
    pub fn suits_outer(&self, outer: Position) -> bool {
        outer.intersection(self.outer_flips) == self.outer_takes
    }

    /// What the jump leaves of these outer pegs.
    #[inline(always)]
    pub fn outer_after(&self, outer: Position) -> Position {
        Position::from_bits(outer.bits() ^ self.outer_flips.bits())
    }

    /// Whether these inner pegs allow the jump, if the outer ones do.
    #[inline(always)]
    pub fn suits_inner(&self, inner: InnerPegs) -> bool {
        inner & self.inner_flips == self.inner_takes
    }
}

/// A symmetry's effect on the inner pegs: the image of each of their three bytes.
#[derive(Clone)]
pub struct InnerMap([[InnerPegs; 256]; 3]);

impl InnerMap {
    fn new(symmetry: &Symmetry, inner: &InnerHoles) -> Self {
        let image_of_bit = |bit: usize| inner.bit_of(symmetry.of_hole(inner.holes[bit]));
        let map = ByteMap::new(inner.holes.len(), image_of_bit);
        let table_at = |shift: u32| std::array::from_fn(|byte| map.get((byte as u64) << shift));
        Self([0, 8, 16].map(table_at))
    }

    #[inline(always)]
    pub fn of(&self, inner: InnerPegs) -> InnerPegs {
        let [low, middle, high, _] = inner.to_le_bytes().map(usize::from);
        self.0[0][low] | self.0[1][middle] | self.0[2][high]
    }
}

/// The split of one board, and the symmetries that one walk uses.
#[derive(Clone)]
pub struct Layout {
    pub board: Board,
    /// In the order of the board's jumps.
    pub jumps: Vec<SplitJump>,
    group: Group,
    /// For each symmetry of the group, a quick way to apply it to inner pegs.
    inner_maps: Vec<InnerMap>,
    /// For each jump in turn, the outer holes that its image under each symmetry flips.
    outer_flips: Vec<Position>,
    /// For each word of lines, the map from inner pegs to their contact.
    inner_contacts: Vec<ByteMap<Contact>>,
    index_mask: InnerPegs,
    outer_holes: Position,
    /// From a position to its inner pegs.
    pack: ByteMap<InnerPegs>,
    /// From inner pegs to a position.
    unpack: ByteMap<u128>,
    /// From inner pegs to their share of the position class.
    inner_class: ByteMap<u128>,
}

impl Layout {
    /// For games from `start`, using the symmetries that keep it and that `allow` accepts.
    pub fn new(board: &Board, start: Position, allow: impl Fn(&Symmetry) -> bool) -> Self {
        let group = symmetry_group(board, start, allow);
        let inner = InnerHoles::central(board, &group);
        Self::with_inner_holes(board, group, &inner)
    }

    fn with_inner_holes(board: &Board, group: Group, inner: &InnerHoles) -> Self {
        let all_holes: Vec<Hole> = board.holes().collect();
        let outer_holes = board.complement(inner.holes.iter().copied().collect());
        let pack = ByteMap::new(board.size(), |bit| inner.bit_of(all_holes[bit]));
        let peg_of_bit = |bit: usize| Position::only(inner.holes[bit]);
        let split_jump = |jump: &Jump| {
            let takes = Position::from_iter([jump.from, jump.over]);
            let flips = takes.union(Position::only(jump.to));
            SplitJump {
                outer_flips: flips.intersection(outer_holes),
                outer_takes: takes.intersection(outer_holes),
                inner_flips: pack.get(flips.bits()),
                inner_takes: pack.get(takes.bits()),
            }
        };
        let inner_map = |symmetry| InnerMap::new(symmetry, inner);
        let jumps: Vec<SplitJump> = board.jumps().iter().map(split_jump).collect();
        let mut outer_flips = Vec::new();
        for jump in &jumps {
            let symmetries = group.members().iter();
            outer_flips.extend(symmetries.map(|symmetry| symmetry.of(jump.outer_flips)));
        }
        let lines = board.lines();
        let contact_map = |word: usize| {
            let of_bit = |bit| lines.contacts::<WORDS>(peg_of_bit(bit))[word];
            ByteMap::new(inner.holes.len(), of_bit)
        };
        let words = lines.count().div_ceil(LINES_PER_WORD);
        Self {
            board: board.clone(),
            jumps,
            outer_flips,
            inner_contacts: (0..words).map(contact_map).collect(),
            inner_maps: group.members().iter().map(inner_map).collect(),
            group,
            index_mask: (1 << inner.index_bits) - 1,
            outer_holes,
            pack,
            unpack: ByteMap::new(inner.holes.len(), |bit| peg_of_bit(bit).bits()),
            inner_class: ByteMap::new(inner.holes.len(), |bit| board.class(peg_of_bit(bit))),
        }
    }

    /// The position that has these two parts.
    #[inline(always)]
    pub fn position(&self, outer: Position, inner: InnerPegs) -> Position {
        outer.union(Position::from_bits(self.unpack.get(inner)))
    }

    /// Counts the legal moves of any position with these `outer` pegs, from its inner ones.
    #[inline(always)]
    pub fn move_counter(&self, outer: Position) -> impl Fn(InnerPegs) -> usize {
        let outer_contacts = self.board.lines().contacts::<WORDS>(outer);
        #[inline(always)]
        move |inner| {
            let mut count = 0;
            for (map, &outer) in self.inner_contacts.iter().zip(&outer_contacts) {
                count += (map.get(inner) ^ outer).legal().count_ones() as usize;
            }
            count
        }
    }

    /// The number of different indices, which is a power of two.
    pub fn index_count(&self) -> usize {
        self.index_mask as usize + 1
    }

    /// What tells a position from the others of its block.
    #[inline(always)]
    pub fn index(&self, inner: InnerPegs) -> usize {
        (inner & self.index_mask) as usize
    }

    /// Whether the positions of a block are all of one position class. Only then do different
    /// positions have different indices.
    pub fn is_one_class(&self, block: &[InnerPegs]) -> bool {
        let class = |inner: InnerPegs| self.inner_class.get(inner);
        block.iter().all(|&inner| class(inner) == class(block[0]))
    }

    /// The image of `position` under each symmetry in use. Some may be equal.
    pub fn images(&self, position: Position) -> impl ExactSizeIterator<Item = Position> {
        let symmetries = self.group.members().iter();
        symmetries.map(move |symmetry| symmetry.of(position))
    }

    /// The symmetry in this place.
    pub fn symmetry(&self, symmetry: usize) -> &Symmetry {
        &self.group.members()[symmetry]
    }

    /// The places of the [`Self::block_symmetries`] of these outer pegs.
    pub fn symmetries_keeping(&self, outer: Position) -> Vec<usize> {
        (1..self.inner_maps.len())
            .filter(|&symmetry| self.symmetry(symmetry).keeps(outer))
            .collect()
    }

    /// What the symmetry in this place does to inner pegs, unless it is the identity.
    #[inline(always)]
    pub fn inner_map(&self, symmetry: usize) -> Option<&InnerMap> {
        if symmetry == IDENTITY {
            None
        } else {
            Some(&self.inner_maps[symmetry])
        }
    }

    /// The least image of some outer pegs, by the first symmetry that gives it.
    pub fn canonical_outer(&self, outer: Position) -> Image {
        self.group.towards_least(outer)
    }

    /// The same after the board's jump number `jump`, from the [`Self::images`] of the outer pegs
    /// before it.
    #[inline]
    pub fn canonical_outer_after(&self, images: &[Position], jump: usize) -> Image {
        let flips = &self.outer_flips[jump * images.len()..][..images.len()];
        let image = |symmetry: usize| Image {
            position: Position::from_bits(images[symmetry].bits() ^ flips[symmetry].bits()),
            symmetry,
        };
        self.group.least(image(IDENTITY), |place, _| image(place))
    }

    /// The image of `position` that stands for all of them.
    pub fn canonical(&self, position: Position) -> SplitPosition {
        let outer = position.intersection(self.outer_holes);
        let inner = self.pack.get(position.bits());
        let image = |place: usize, symmetry: &Symmetry| SplitPosition {
            outer: symmetry.of(outer),
            inner: self.inner_maps[place].of(inner),
        };
        self.group.least(SplitPosition { outer, inner }, image)
    }

    /// The symmetries, but for the identity, that map the block of these outer pegs onto itself.
    /// Most blocks have none.
    pub fn block_symmetries(&self, outer: Position) -> Vec<&InnerMap> {
        let others = self.group.others().iter().zip(&self.inner_maps[1..]);
        others
            .filter(|(symmetry, _)| symmetry.keeps(outer))
            .map(|(_, map)| map)
            .collect()
    }

    /// How many different images a position has, given the [`Self::block_symmetries`] of its block.
    pub fn orbit_size(&self, block_symmetries: &[&InnerMap], inner: InnerPegs) -> u64 {
        let others_keeping_it = block_symmetries
            .iter()
            .filter(|map| map.of(inner) == inner)
            .count();
        (self.inner_maps.len() / (1 + others_keeping_it)) as u64
    }
}

/// The symmetries that a walk from `start` can use.
pub fn symmetry_group(board: &Board, start: Position, allow: impl Fn(&Symmetry) -> bool) -> Group {
    let keeps = |symmetry: &Symmetry| symmetry.keeps(start) && allow(symmetry);
    board.group().generated_by(keeps)
}

/// The inner holes, in the order of their bits in [`InnerPegs`].
#[derive(Default)]
struct InnerHoles {
    holes: Vec<Hole>,
    /// So many of the first holes make the index. Position class determines the rest.
    index_bits: usize,
}

impl InnerHoles {
    /// Orders `set` so that the holes which class determines come last. They are holes whose
    /// classes are independent: no change among them alone leaves a position's class as it was.
    fn new(board: &Board, set: Position) -> Self {
        let mut classes = Span::default();
        let mut determined = Vec::new();
        let mut holes = Vec::new();
        for hole in set.holes() {
            let is_independent = classes.insert(board.class(Position::only(hole)));
            if is_independent {
                determined.push(hole);
            } else {
                holes.push(hole);
            }
        }
        let index_bits = holes.len();
        holes.append(&mut determined);
        Self { holes, index_bits }
    }

    /// As many holes as fit, each with all of its images. Those nearest the centre are taken,
    /// since most jumps then leave the outer pegs alone.
    fn central(board: &Board, group: &Group) -> Self {
        let whole_board: Position = board.holes().collect();
        let distance = |hole: Hole| board.squared_distance(hole, whole_board);
        let mut nearest_first: Vec<Hole> = board.holes().collect();
        nearest_first.order_by(|&a, &b| distance(a).total_cmp(&distance(b)));

        let mut chosen = Self::default();
        for hole in nearest_first {
            let images = group.orbit(hole).holes();
            let wider = Self::new(board, chosen.holes.iter().copied().chain(images).collect());
            if wider.holes.len() <= MAX_INNER_HOLES && wider.index_bits <= MAX_INDEX_BITS {
                chosen = wider;
            }
        }
        chosen
    }

    /// The bit of `hole`, or no bit if it is an outer hole.
    fn bit_of(&self, hole: Hole) -> InnerPegs {
        match self.holes.iter().position(|&inner| inner == hole) {
            Some(place) => 1 << place,
            None => 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Lattice;

    fn pegs(board: &Board, numbers: &[usize]) -> Position {
        let is_listed = |hole: &Hole| numbers.contains(&hole.number());
        board.holes().filter(is_listed).collect()
    }

    #[test]
    fn the_traced_jump_goes_as_the_module_says() {
        let board = Board::new("row", Lattice::Square, (0..9).map(|column| (0, column))).unwrap();
        let inner_holes = InnerHoles::new(&board, pegs(&board, &[3, 4, 5, 6, 7]));
        let layout = Layout::with_inner_holes(&board, board.group().clone(), &inner_holes);
        let split = |numbers: &[usize]| layout.canonical(pegs(&board, numbers));
        let a = split(&[1, 2, 3, 4, 9]);
        let b = split(&[1, 2, 4, 6, 9]);
        let c = split(&[1, 2, 6, 7, 9]);
        assert!(layout.is_one_class(&[a.inner, b.inner, c.inner]));
        assert!(!layout.is_one_class(&[b.inner, split(&[1, 2, 3, 6, 9]).inner]));

        let is_traced = |jump: &Jump| jump.to_string() == "1->3";
        let jump = board.lines().jumps.iter().position(is_traced).unwrap();
        let images: Vec<Position> = layout.images(b.outer).collect();
        let target = layout.canonical_outer_after(&images, jump);
        assert_eq!(target.position, pegs(&board, &[1]));
        let mirror = layout.inner_map(target.symmetry).unwrap();
        let child =
            |parent: SplitPosition| mirror.of(parent.inner ^ layout.jumps[jump].inner_flips);
        assert_eq!(layout.index(child(b)), 6);
        assert_eq!(layout.index(child(c)), 4);
    }

    #[test]
    fn class_determines_four_inner_holes_of_the_english_board() {
        let board = Board::named("english").unwrap();
        let inner = InnerHoles::central(&board, board.group());
        assert_eq!(inner.holes.len() - inner.index_bits, 4);
    }
}
