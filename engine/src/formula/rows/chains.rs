//! The longest chain after every move of a batch, in one search.
//!
//! It follows the *paths* that a peg could take on the board, each with the lanes in which it is
//! open. The path 1->3->5 is open where 1, 2 and 4 have pegs, and 3 and 5 are empty. Which holes a path
//! has emptied does not depend on the lane, so the planes never change. A path ends when it is open
//! in no lane.

use super::geometry::Geometry;
use super::planes::{Plane, Planes};
use super::row::Row;
use super::tally::Tally;
use crate::bounds::HOLES;
use crate::formula::chain::LONGEST_CHAIN;
use crate::formula::places::Condition;

const LONGEST: usize = LONGEST_CHAIN as usize;
/// The search gives up after so many paths for each move. On a dense graph a peg can take the same
/// pegs in almost any order, and only a search of one position can remember where it has been.
const PATHS_FOR_A_MOVE: usize = 1024;

/// A hole on the path.
#[derive(Clone, Copy, Default)]
struct Stop<'a> {
    /// The hole that was emptied on the way here; for the first stop, its own.
    emptied: usize,
    /// The jumps from here that are still to be tried: the hole that each goes over, and its landing.
    untried: &'a [[usize; 2]],
}

pub struct Chains {
    /// By length, the lanes in which so much of the present path is open.
    open: Vec<Plane>,
    /// By length, the lanes that have a chain of it.
    reached: Vec<Plane>,
}

impl Chains {
    pub fn new() -> Self {
        Self {
            open: Row::table(LONGEST + 1),
            reached: Row::table(LONGEST + 1),
        }
    }

    /// Adds the jumps of each lane's longest chain to `tally`. Returns false if it gives up.
    #[inline(always)]
    pub fn count(&mut self, geometry: &Geometry, planes: &Planes, tally: &mut Tally) -> bool {
        let open = &mut self.open[..=LONGEST];
        let reached = &mut self.reached[..=LONGEST];
        reached.fill(Plane::NONE);
        let mut paths_left = PATHS_FOR_A_MOVE * planes.used.lanes();
        // A loop with a stack, since a function that calls itself cannot be inlined into `Cpu::run`.
        let mut stops = [Stop::default(); LONGEST + 1];
        let mut is_emptied = [false; HOLES];
        for (hole, links) in geometry.holes.iter().enumerate() {
            let mut jumps = 0;
            let mut stop = Stop {
                emptied: hole,
                untried: &links.ending,
            };
            is_emptied[hole] = true;
            open[0] = planes
                .meeting(Condition::peg(hole))
                .without(&reached[LONGEST]);
            loop {
                let Some((&[over, to], untried)) = stop.untried.split_first() else {
                    is_emptied[stop.emptied] = false;
                    if jumps == 0 {
                        break;
                    }
                    jumps -= 1;
                    stop = stops[jumps];
                    continue;
                };
                stop.untried = untried;
                if is_emptied[over] {
                    continue;
                }
                // A hole that the path has emptied still has its peg in the planes.
                let landing = if is_emptied[to] {
                    Condition::peg(to)
                } else {
                    Condition::empty(to)
                };
                let onward = open[jumps].and(planes.meeting(Condition::peg(over)));
                let onward = onward.and(planes.meeting(landing));
                if onward.is_empty() {
                    continue;
                }
                if paths_left == 0 {
                    return false;
                }
                paths_left -= 1;
                reached[jumps + 1] = reached[jumps + 1].or(&onward);
                if jumps + 1 == LONGEST {
                    // These lanes can do no better.
                    for lanes in &mut open[..LONGEST] {
                        *lanes = lanes.without(&onward);
                    }
                    continue;
                }
                stops[jumps] = stop;
                jumps += 1;
                open[jumps] = onward;
                is_emptied[over] = true;
                stop = Stop {
                    emptied: over,
                    untried: &geometry.holes[to].ending,
                };
            }
        }
        for &lanes in &reached[1..] {
            tally.add(lanes);
        }
        true
    }
}
