//! How the jump along each line would change `moves`, `isolated` and `pairs`, in every game.
//!
//! A jump empties two holes and fills one. Call a hole's *slope* the amount by which a count is
//! higher with a peg there than without, all else being as it is. Then the jump changes the count by
//!
//! ```text
//! slope(to) − slope(from) − slope(over) + a correction
//! ```
//!
//! where the correction is for whatever touches two of the three holes. Slopes are found once for
//! each hole, and shared by all its lines.
//!
//! - For `pairs` the slope is the number of pegs next to the hole, and the corrections cancel.
//! - For `moves` only lines on the jump's own axis touch two of its holes. The jump's own line
//!   needs +2. The line that goes on past `from` needs the *sign* of its far hole, which is +1 if
//!   that is empty and −1 if not. The one that goes on past `to` needs the opposite of its sign.
//! - `isolated` is counted from the jump's `Surroundings`.
//!
//! In `o o . o`, holes 1, 2 and 3 have the slopes 1, 1 and −1 for `moves`. So the jump 1->3 changes
//! it by (−1 − 1 − 1) + 2 + 1 = 0, with the last 1 for the peg in hole 4: one move before, one after.

use super::geometry::{Around, Geometry};
use super::positions::Positions;
use super::row::{Mask, Row, mask};
use crate::cpu::Cpu;
use crate::policy::{Count, Lowered};

/// Small signed numbers are held in bytes that wrap.
type Change = u8;

pub struct Changes {
    /// By `Count`, and then by line. They mean nothing where the line allows no jump.
    pub by_count: [Vec<Row<Change>>; 3],
    /// By hole: the slope of `moves`.
    slopes: Vec<Row<Change>>,
    /// By hole: the pegs next to it.
    company: Vec<Row<u8>>,
    /// By hole: as `company` where it has a peg, and a number that no hole has where it is empty.
    company_of_pegs: Vec<Row<u8>>,
}

impl Changes {
    pub fn new(geometry: &Geometry) -> Self {
        Self {
            by_count: Count::ALL.map(|_| Row::table(geometry.lines.len())),
            slopes: Row::table(geometry.holes.len()),
            company: Row::table(geometry.holes.len()),
            company_of_pegs: Row::table(geometry.holes.len()),
        }
    }

    /// Finds the changes of the counts that `lowered` uses.
    pub fn find(
        &mut self,
        cpu: Cpu,
        geometry: &Geometry,
        lowered: &Lowered,
        positions: &Positions,
    ) {
        let pegs = &positions.pegs[..];
        let [moves, isolated, pairs] = Count::ALL.map(|count| lowered.uses(count));
        cpu.run(
            #[inline(always)]
            || {
                if moves {
                    self.find_slopes(geometry, pegs);
                    self.find_moves(geometry, pegs);
                }
                if isolated || pairs {
                    self.find_company(geometry, pegs);
                }
                if isolated {
                    self.find_isolated(geometry, pegs);
                }
                if pairs {
                    self.find_pairs(geometry, pegs);
                }
            },
        );
    }

    #[inline(always)]
    fn find_slopes(&mut self, geometry: &Geometry, pegs: &[Row<Mask>]) {
        for (links, row) in geometry.holes.iter().zip(&mut self.slopes) {
            let mut slope = Row::splat(0);
            // A peg in the middle makes a move if the ends differ.
            for &[first, last] in &links.between {
                let (first, last) = (&pegs[first], &pegs[last]);
                slope.count(|game| first[game] ^ last[game]);
            }
            // A peg at an end, with one in the middle, makes a move or blocks one.
            for &[middle, far] in &links.ending {
                let (middle, far) = (&pegs[middle], &pegs[far]);
                slope.add(|game| middle[game] & sign(far[game]));
            }
            *row = slope;
        }
    }

    #[inline(always)]
    fn find_moves(&mut self, geometry: &Geometry, pegs: &[Row<Mask>]) {
        let rows = &mut self.by_count[Count::Moves as usize];
        for (line, row) in geometry.lines.iter().zip(rows) {
            let first = &self.slopes[line.first];
            let middle = &self.slopes[line.middle];
            let last = &self.slopes[line.last];
            let mut forward = Row::of(|game| last[game].wrapping_sub(first[game]));
            if let Some(hole) = line.before_first {
                let far = &pegs[hole];
                forward.add(|game| sign(far[game]));
            }
            if let Some(hole) = line.after_last {
                let far = &pegs[hole];
                forward.subtract(|game| sign(far[game]));
            }
            let is_backward = &pegs[line.last];
            *row = Row::of(|game| {
                let of_ends = negated_if(is_backward[game], forward[game]);
                of_ends.wrapping_sub(middle[game]).wrapping_add(2)
            });
        }
    }

    #[inline(always)]
    fn find_company(&mut self, geometry: &Geometry, pegs: &[Row<Mask>]) {
        for (hole, links) in geometry.holes.iter().enumerate() {
            let mut company = Row::splat(0);
            for &neighbour in &links.neighbours {
                let neighbour = &pegs[neighbour];
                company.count(|game| neighbour[game]);
            }
            let has_peg = &pegs[hole];
            self.company_of_pegs[hole] = Row::of(|game| company[game] | !has_peg[game]);
            self.company[hole] = company;
        }
    }

    #[inline(always)]
    fn find_pairs(&mut self, geometry: &Geometry, pegs: &[Row<Mask>]) {
        let rows = &mut self.by_count[Count::Pairs as usize];
        for (line, row) in geometry.lines.iter().zip(rows) {
            let first = &self.company[line.first];
            let middle = &self.company[line.middle];
            let last = &self.company[line.last];
            let is_backward = &pegs[line.last];
            *row = Row::of(|game| {
                let forward = last[game].wrapping_sub(first[game]);
                negated_if(is_backward[game], forward).wrapping_sub(middle[game])
            });
        }
    }

    #[inline(always)]
    fn find_isolated(&mut self, geometry: &Geometry, pegs: &[Row<Mask>]) {
        for (index, line) in geometry.lines.iter().enumerate() {
            let forward = self.isolated_by(line.last, &line.surroundings[0]);
            let backward = self.isolated_by(line.first, &line.surroundings[1]);
            let is_backward = &pegs[line.last];
            self.by_count[Count::Isolated as usize][index] = Row::of(|game| {
                (backward[game] & is_backward[game]) | (forward[game] & !is_backward[game])
            });
        }
    }

    /// The change of `isolated` by a jump into the hole `to`.
    #[inline(always)]
    fn isolated_by(&self, to: usize, around: &Around) -> Row<Change> {
        let landing = &self.company[to];
        let mut change = Row::of(|game| u8::from(landing[game] == 1));
        for &hole in &around.losing_one {
            let company = &self.company_of_pegs[hole];
            change.count(|game| mask(company[game] == 1));
        }
        for &hole in &around.losing_two {
            let company = &self.company_of_pegs[hole];
            change.count(|game| mask(company[game] == 2));
        }
        for &hole in &around.gaining {
            let company = &self.company_of_pegs[hole];
            change.add(|game| mask(company[game] == 0));
        }
        change
    }
}

/// +1 for an empty hole, and −1 for a peg.
#[inline(always)]
fn sign(peg: Mask) -> Change {
    peg | 1
}

#[inline(always)]
fn negated_if(condition: Mask, change: Change) -> Change {
    (change ^ condition).wrapping_sub(condition)
}
