//! The symmetries that a piece of work may use, and the *least image* of a position under them.
//!
//! Positions that are images of each other are worth the same, so one stands for them all: the one
//! that is the least number, with bit 0 for hole 1. On four holes in a row, with their mirror:
//!
//! ```text
//!   position       o . o o    13
//!   mirrored       o o . o    11, the least image of both
//! ```
//!
//! Model files hold least images, and seeded results depend on them, so this order is fixed.

use super::lattice::{Cell, Lattice};
use super::{Hole, Position, Symmetry};

/// The place of the identity in every group.
pub const IDENTITY: usize = 0;

/// Some symmetries of one board, in a fixed order, the identity first.
#[derive(Clone, Debug)]
pub struct Group {
    members: Vec<Symmetry>,
}

/// An image of a position, and the place in the group of the symmetry that gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    pub position: Position,
    pub symmetry: usize,
}

impl Group {
    /// All the symmetries of `cells`, which are in reading order.
    pub(super) fn of_cells(lattice: Lattice, cells: &[Cell]) -> Self {
        Self {
            members: Symmetry::all(lattice, cells),
        }
    }

    /// `permutations` must be a group, the identity first.
    pub(super) fn of_permutations(permutations: Vec<Vec<Hole>>) -> Self {
        Self {
            members: permutations.into_iter().map(Symmetry::new).collect(),
        }
    }

    /// The identity, and the other members that `keeps` accepts.
    pub fn subgroup(&self, keeps: impl Fn(&Symmetry) -> bool) -> Self {
        let mut members = vec![self.members[IDENTITY].clone()];
        members.extend(self.others().iter().filter(|&one| keeps(one)).cloned());
        Self { members }
    }

    /// The same, followed by any products of those that `keeps` has left out. A policy may declare
    /// two symmetries and not their product, which it then has too.
    pub fn generated_by(&self, keeps: impl Fn(&Symmetry) -> bool) -> Self {
        let mut group = self.subgroup(keeps);
        while let Some(product) = self.members.iter().find(|one| group.lacks_product(one)) {
            group.members.push(product.clone());
        }
        group
    }

    /// Whether `candidate` is no member, but is one member followed by another.
    fn lacks_product(&self, candidate: &Symmetry) -> bool {
        let is_product = |first: &Symmetry, second: &Symmetry| {
            let images = first.images().iter().map(|&hole| second.of_hole(hole));
            images.eq(candidate.images().iter().copied())
        };
        let members = || self.members.iter();
        members().all(|member| member.images() != candidate.images())
            && members().any(|first| members().any(|second| is_product(first, second)))
    }

    #[inline(always)]
    pub fn members(&self) -> &[Symmetry] {
        &self.members
    }

    /// All but the identity.
    #[inline(always)]
    pub fn others(&self) -> &[Symmetry] {
        &self.members[IDENTITY + 1..]
    }

    /// `hole` and its images.
    pub fn orbit(&self, hole: Hole) -> Position {
        self.members.iter().map(|one| one.of_hole(hole)).collect()
    }

    /// The image that stands for all those of `position`.
    #[inline(always)]
    pub fn least_image(&self, position: Position) -> Position {
        self.least(position, |_, symmetry| symmetry.of(position))
    }

    /// The same, with the first symmetry that gives it.
    #[inline(always)]
    pub fn towards_least(&self, position: Position) -> Image {
        let own = Image {
            position,
            symmetry: IDENTITY,
        };
        self.least(own, |place, symmetry| Image {
            position: symmetry.of(position),
            symmetry: place,
        })
    }

    /// The least of `own` and of its `image` under each other symmetry, which comes with its place.
    #[inline(always)]
    pub fn least<T: Ord>(&self, own: T, image: impl Fn(usize, &Symmetry) -> T) -> T {
        let mut least = own;
        for (place, symmetry) in (IDENTITY + 1..).zip(self.others()) {
            least = least.min(image(place, symmetry));
        }
        least
    }
}

/// Equal groups have the same members in the same order.
impl PartialEq for Group {
    fn eq(&self, other: &Self) -> bool {
        let own = self.members.iter().map(Symmetry::images);
        own.eq(other.members.iter().map(Symmetry::images))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Board;

    #[test]
    fn all_images_of_a_position_have_the_least_of_them_as_their_least_image() {
        let board = Board::named("triangle4").unwrap();
        let group = board.group();
        for position in (0..1 << board.size()).map(Position::from_bits) {
            let images: Vec<Position> = group.members().iter().map(|s| s.of(position)).collect();
            let least = *images.iter().min().unwrap();
            for &image in &images {
                assert_eq!(group.least_image(image), least);
            }
            let found = group.towards_least(position);
            let first = images.iter().position(|&image| image == least).unwrap();
            assert_eq!((found.position, found.symmetry), (least, first));
        }
    }

    #[test]
    fn two_mirrors_of_the_triangle_generate_all_its_symmetries() {
        let board = Board::named("triangle").unwrap();
        let corners = ["1", "11"].map(|name| board.hole(name).unwrap());
        let is_mirror = |one: &Symmetry| corners.iter().any(|&hole| one.of_hole(hole) == hole);
        assert_eq!(board.group().subgroup(is_mirror).members().len(), 3);

        let generated = board.group().generated_by(is_mirror);
        assert_eq!(generated.members().len(), 6);
        assert_eq!(generated.orbit(corners[0]), board.corners());
    }
}
