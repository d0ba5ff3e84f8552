//! Counting, for each lane, the planes that are true in it.
//!
//! The count is kept as a plane for each binary digit. To carry through all of them for each plane
//! would be slow, so a plane waits for a second of its weight. One full adder then puts both into
//! their digit, and its carry waits in turn at the next. That is one adder for each plane, on average.

use super::planes::{Plane, Planes};
use super::row::Row;
use crate::error::Result;
use crate::formula::places::Places;
use crate::limits::Limits;

const DIGITS: usize = u32::BITS as usize;
/// Places that are counted between two looks at whether to stop.
const PLACES_AT_ONCE: usize = 1024;

pub struct Tally {
    digits: Vec<Plane>,
    /// By digit. A plane waits wherever `added` has a 1.
    waiting: Vec<Plane>,
    added: u32,
}

impl Tally {
    pub fn new() -> Self {
        Self {
            digits: Row::table(DIGITS),
            waiting: Row::table(DIGITS),
            added: 0,
        }
    }

    /// The digits that a count could need.
    #[inline(always)]
    fn length(&self) -> usize {
        DIGITS - self.added.leading_zeros() as usize
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        let length = self.length();
        self.digits[..length].fill(Plane::NONE);
        self.added = 0;
    }

    #[inline(always)]
    pub fn add(&mut self, plane: Plane) {
        let mut carry = plane;
        let free = self.added.trailing_ones() as usize;
        for (digit, waiting) in self.digits[..free].iter_mut().zip(&self.waiting) {
            carry = add_to(digit, waiting, &carry);
        }
        self.waiting[free] = carry;
        self.added += 1;
    }

    /// Adds 1 for each of the `places` that is found.
    #[inline(always)]
    pub fn add_places(&mut self, places: &Places, planes: &Planes, limits: &Limits) -> Result<()> {
        let mut runs = places.runs();
        for sizes in places.sizes().chunks(PLACES_AT_ONCE) {
            limits.progress.check_running()?;
            for &arrangements in sizes {
                let mut found = Plane::NONE;
                for _ in 0..arrangements {
                    found = found.or(&planes.meeting_all(runs.read()));
                }
                self.add(found.and(&planes.meeting_all(runs.read())));
            }
        }
        Ok(())
    }

    /// The digits of the counts, lowest first and without leading zeros. Clear it before adding more.
    #[inline(always)]
    pub fn finish(&mut self) -> &[Plane] {
        let mut carry = Plane::NONE;
        let mut needed = 0;
        for place in 0..self.length() {
            let waiting = match self.added >> place & 1 {
                0 => &Plane::NONE,
                _ => &self.waiting[place],
            };
            carry = add_to(&mut self.digits[place], waiting, &carry);
            if !self.digits[place].is_empty() {
                needed = place + 1;
            }
        }
        &self.digits[..needed]
    }
}

/// A full adder: it leaves the sum in `digit`, and returns the carry.
#[inline(always)]
fn add_to(digit: &mut Plane, one: &Plane, other: &Plane) -> Plane {
    let odd = one.xor(other);
    let carry = one.and(other).or(&odd.and(digit));
    *digit = digit.xor(&odd);
    carry
}
