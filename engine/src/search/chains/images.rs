//! The least image of an entry, which stands for all of them.
//!
//! A full search needs it for every child, so the images under eight symmetries are looked up at once.

use std::ops::BitXor;

use super::entry::{Entry, Word};
use crate::game::{Board, ByteMap, Group, Hole, Position, Symmetry, bits};

const LANES: usize = 8;

/// One word of each of some images. They fill a line of the cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([u64; LANES]);

impl BitXor for Lanes {
    type Output = Self;

    #[inline(always)]
    fn bitxor(mut self, other: Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] ^= other.0[lane];
        }
        self
    }
}

/// Up to [`LANES`] symmetries. Spare lanes repeat the first ones.
struct Batch {
    /// The maps from a position to the low words of its images, and to the high words.
    words: [ByteMap<Lanes>; 2],
    /// By hole.
    holes: Vec<[Hole; LANES]>,
    /// A bit for each lane that is not spare.
    used: u64,
}

impl Batch {
    fn new(board: &Board, symmetries: &[Symmetry]) -> Self {
        let images =
            |hole| std::array::from_fn(|lane| symmetries[lane % symmetries.len()].of_hole(hole));
        let holes: Vec<[Hole; LANES]> = board.holes().map(images).collect();
        let map = |word: usize| {
            let of_peg = |image| Position::only(image).words()[word];
            ByteMap::new(holes.len(), |index| Lanes(holes[index].map(of_peg)))
        };
        Self {
            words: [map(0), map(1)],
            holes,
            used: (1 << symmetries.len()) - 1,
        }
    }

    #[inline(always)]
    fn images<W: Word>(&self, position: Position) -> [W; LANES] {
        let Lanes(low) = self.words[0].get(position.bits());
        let Lanes(high) = self.words[1].get(position.bits());
        let mut images = [W::default(); LANES];
        for lane in 0..LANES {
            let image = u128::from(high[lane]) << u64::BITS | u128::from(low[lane]);
            images[lane] = W::of(Position::from_bits(image));
        }
        images
    }
}

pub struct Images {
    batches: Vec<Batch>,
}

impl Images {
    pub fn new(board: &Board, group: &Group) -> Self {
        let mut batches = Vec::new();
        if !group.others().is_empty() {
            let symmetries = group.members().chunks(LANES);
            batches.extend(symmetries.map(|some| Batch::new(board, some)));
        }
        Self { batches }
    }

    /// The least image of the position of `entry`, and all the holes where its hinge can be there.
    #[inline(always)]
    pub fn least<W: Word>(&self, entry: &Entry<W>) -> (Position, Position) {
        let mut least = W::of(entry.position());
        let mut hinges = entry.hinge.map_or(Position::EMPTY, Position::only);
        for batch in &self.batches {
            let images = batch.images::<W>(entry.position());
            let before = least;
            for image in images {
                least = least.min(image);
            }
            let Some(hinge) = entry.hinge else { continue };
            if least < before {
                hinges = Position::EMPTY;
            }
            let mut lanes = 0;
            for (lane, &image) in images.iter().enumerate() {
                lanes |= u64::from(image == least) << lane;
            }
            for lane in bits(lanes & batch.used) {
                hinges = hinges.union(Position::only(batch.holes[hinge.index()][lane]));
            }
        }
        (least.position(), W::fitted(hinges))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::sparse::any_sparse_problem;
    use crate::game::testing::seeded;

    proptest! {
        #![proptest_config(seeded(30))]

        #[test]
        fn the_least_image_is_that_of_one_symmetry_at_a_time(problem in any_sparse_problem()) {
            let (board, position) = (problem.board(), problem.start());
            let images = Images::new(board, board.group());
            let symmetries = board.symmetries().iter();
            let least = symmetries.clone().map(|symmetry| symmetry.of(position)).min().unwrap();
            for hinge in position.holes() {
                let to_least = symmetries.clone().filter(|symmetry| symmetry.of(position) == least);
                let hinges = to_least.map(|symmetry| symmetry.of_hole(hinge)).collect();
                let entry = Entry::<u128>::new(position, 1, Some(hinge));
                prop_assert_eq!(images.least(&entry), (least, hinges));
            }
        }
    }
}
