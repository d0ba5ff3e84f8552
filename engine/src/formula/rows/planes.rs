//! The positions after the legal moves, with one bit for each move.
//!
//! A [`Plane`] has a word for each game, and the game's legal moves take its bits, or *lanes*, in
//! order. There is a plane for each hole. The game `o o . o o` has two moves:
//!
//! ```text
//! hole            1 2 3 4 5
//! lane 0, 1->3    0 0 1 1 1
//! lane 1, 5->3    1 1 1 0 0
//! ```
//!
//! So "a peg in 3 and none in 2" is one AND for all moves of all games. The moves for which a word
//! has no room are left for the next *batch*.

use super::digits::{DIGIT_BITS, Digits};
use super::geometry::Geometry;
use super::positions::Positions;
use super::row::{GAMES, Mask, Row, mask};
use crate::formula::places::Condition;

/// A truth about the position after each move of a batch.
pub type Plane = Row<u16>;
/// The most moves of one game in a batch.
const LANES: usize = u16::BITS as usize;

impl Plane {
    pub const NONE: Self = Self([0; GAMES]);

    #[inline(always)]
    pub fn and(&self, other: &Self) -> Self {
        Self::of(|game| self[game] & other[game])
    }

    #[inline(always)]
    pub fn or(&self, other: &Self) -> Self {
        Self::of(|game| self[game] | other[game])
    }

    #[inline(always)]
    pub fn xor(&self, other: &Self) -> Self {
        Self::of(|game| self[game] ^ other[game])
    }

    #[inline(always)]
    pub fn without(&self, other: &Self) -> Self {
        Self::of(|game| self[game] & !other[game])
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, lanes| all | lanes) == 0
    }

    /// The number of lanes in which it is true.
    #[inline(always)]
    pub fn lanes(&self) -> usize {
        self.0.iter().map(|lanes| lanes.count_ones() as usize).sum()
    }
}

/// One batch of moves.
pub struct Planes {
    /// Each is false in the lanes that have no move.
    by_condition: Box<[Plane; Condition::COUNT]>,
    /// The lanes that have a move.
    pub used: Plane,
    batch: usize,
    /// Whether no move is left for a later batch.
    pub is_last: bool,
}

impl Planes {
    pub fn new() -> Self {
        let by_condition = Row::table(Condition::COUNT).try_into().ok();
        Self {
            by_condition: by_condition.expect("the table is as long as the array"),
            used: Plane::NONE,
            batch: 0,
            is_last: true,
        }
    }

    /// The lanes that meet `condition`.
    #[inline(always)]
    pub fn meeting(&self, condition: Condition) -> &Plane {
        &self.by_condition[condition.index()]
    }

    /// The lanes that meet all the `conditions`.
    #[inline(always)]
    pub fn meeting_all(&self, conditions: &[Condition]) -> Plane {
        let mut lanes = self.used;
        for &condition in conditions {
            lanes = lanes.and(self.meeting(condition));
        }
        lanes
    }

    /// Makes the moves of this `batch` from `positions`.
    #[inline(always)]
    pub fn slice(&mut self, geometry: &Geometry, positions: &Positions, batch: usize) {
        let (by_hole, _) = self.by_condition.as_chunks_mut();
        let by_hole = &mut by_hole[..positions.pegs.len()];
        for ([pegs, _], before) in by_hole.iter_mut().zip(&positions.pegs) {
            pegs.set(|game| all_lanes(before[game]));
        }
        // The moves of earlier batches bring this up to 0.
        let mut seen = Row::splat(-((batch * LANES) as i16));
        let mut next = Plane::splat(1);
        for index in positions.live() {
            let legal = &positions.legal[index];
            let legal = Plane::of(|game| all_lanes(legal[game]));
            let is_due = Plane::of(|game| all_lanes(mask(seen[game] >= 0)));
            let lane = next.and(&legal).and(&is_due);
            seen.update(|seen, game| seen.wrapping_sub(legal[game] as i16));
            next.update(|next, game| next.wrapping_add(lane[game]));

            let line = &geometry.lines[index];
            for hole in [line.first, line.middle, line.last] {
                let [pegs, _] = &mut by_hole[hole];
                *pegs = pegs.xor(&lane);
            }
        }
        let used = Plane::of(|game| next[game].wrapping_sub(1));
        for [pegs, empty] in by_hole {
            *empty = used.without(pegs);
            *pegs = used.and(pegs);
        }
        self.used = used;
        self.batch = batch;
        self.is_last = seen.0.iter().fold(0, |most, &own| own.max(most)) <= LANES as i16;
    }

    /// Gives each move of the batch `lowest` plus the number that has these `bits`, lowest first. No
    /// game has more than so many `slots`.
    #[inline(always)]
    pub fn unslice(&self, bits: &[Plane], lowest: i8, slots: usize, values: &mut Digits) {
        let mut by_place = bits.chunks(DIGIT_BITS);
        for by_slot in &mut values.0 {
            let bits = by_place.next().unwrap_or_default();
            for (lane, digits) in (0..LANES).zip(&mut by_slot[self.batch * LANES..slots]) {
                let own = read(bits, &Plane::splat(1 << lane));
                digits.fill(|game| lowest.wrapping_add(own[game] as i8));
            }
        }
    }
}

#[inline(always)]
fn all_lanes(is_true: Mask) -> u16 {
    is_true as i8 as u16
}

/// The number that some `bits` hold in one `lane` of each game.
#[inline(always)]
fn read(bits: &[Plane], lane: &Plane) -> Row<u16> {
    let mut number = Row::<u16>::splat(0);
    for bit in bits.iter().rev() {
        let own = bit.and(lane);
        number.update(|number, game| number.wrapping_add(number) | own[game].min(1));
    }
    number
}
