//! The asymmetry after every move of a batch: a count for each symmetry, and the least of those.
//!
//! Two holes that a mirror swaps have one unmatched peg exactly if they differ, so one XOR serves
//! both. A turn and the turn back leave equally many pegs unmatched, so only one is counted.

use super::planes::{Plane, Planes};
use super::row::Row;
use super::tally::Tally;
use crate::formula::places::Condition;
use crate::game::{Board, Symmetry};

pub struct Asymmetry {
    images: Vec<Image>,
    /// The binary digits of the least count so far, lowest first.
    least: Vec<Plane>,
}

/// The holes that one symmetry moves.
#[derive(Default)]
struct Image {
    /// A peg in each of two holes that change places.
    swapped: Vec<[Condition; 2]>,
    /// A peg in any other hole, and none in its image.
    turned: Vec<[Condition; 2]>,
}

impl Asymmetry {
    pub fn new(board: &Board) -> Self {
        let symmetries = board.group().others();
        let mut images = Vec::new();
        for (place, symmetry) in symmetries.iter().enumerate() {
            let undoes = |other: &Symmetry| {
                let mut holes = board.holes();
                holes.all(|hole| other.of_hole(symmetry.of_hole(hole)) == hole)
            };
            if !symmetries[..place].iter().any(undoes) {
                images.push(Image::new(board, symmetry));
            }
        }
        let most = if images.is_empty() {
            0
        } else {
            board.size() / 2
        };
        let digits = usize::BITS - most.leading_zeros();
        Self {
            images,
            least: Row::table(digits as usize),
        }
    }

    /// The binary digits of each lane's asymmetry, lowest first.
    #[inline(always)]
    pub fn find(&mut self, planes: &Planes, tally: &mut Tally) -> &[Plane] {
        self.least.fill(planes.used);
        for image in &self.images {
            tally.clear();
            for &[one, other] in &image.swapped {
                tally.add(planes.meeting(one).xor(planes.meeting(other)));
            }
            for &[peg, empty] in &image.turned {
                tally.add(planes.meeting(peg).and(planes.meeting(empty)));
            }
            keep_less(&mut self.least, tally.finish());
        }
        &self.least
    }
}

impl Image {
    fn new(board: &Board, symmetry: &Symmetry) -> Self {
        let mut found = Self::default();
        for hole in board.holes() {
            let image = symmetry.of_hole(hole);
            let peg = Condition::peg(hole.index());
            if symmetry.of_hole(image) != hole {
                found.turned.push([peg, Condition::empty(image.index())]);
            } else if hole < image {
                found.swapped.push([peg, Condition::peg(image.index())]);
            }
        }
        found
    }
}

/// Lowers the digits of `least` to those of `count`, in the lanes where that is less.
#[inline(always)]
fn keep_less(least: &mut [Plane], count: &[Plane]) {
    let digit = |place: usize| count.get(place).unwrap_or(&Plane::NONE);
    // The highest digit in which they differ decides.
    let mut is_less = Plane::NONE;
    for (place, old) in least.iter().enumerate() {
        let differs = old.xor(digit(place));
        is_less = differs.and(old).or(&is_less.without(&differs));
    }
    for (place, old) in least.iter_mut().enumerate() {
        *old = old.xor(&old.xor(digit(place)).and(&is_less));
    }
}
