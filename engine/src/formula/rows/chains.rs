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
use crate::formula::chain::LONGEST_CHAIN;
use crate::formula::places::Condition;

const LONGEST: usize = LONGEST_CHAIN as usize;
/// The search gives up after so many paths for each move. On a dense graph a peg can take the same
/// pegs in almost any order, and only a search of one position can remember where it has been.
const PATHS_FOR_A_MOVE: usize = 1024;

#[derive(Clone, Copy, Default)]
struct Path {
    /// A bit for the hole that the peg began in, and for each that it has jumped over.
    emptied: u128,
    /// Where it is now.
    hole: usize,
    jumps: usize,
}

pub struct Chains {
    /// A stack of the paths that are still to be made longer.
    paths: Vec<Path>,
    /// The lanes in which each of them is open.
    open: Vec<Plane>,
    /// By length, the lanes that have a chain of it.
    reached: Vec<Plane>,
}

impl Chains {
    pub fn new(geometry: &Geometry) -> Self {
        let branches = geometry.holes.iter().map(|links| links.ending.len());
        let height = 1 + LONGEST * branches.max().unwrap_or(0);
        Self {
            paths: vec![Path::default(); height],
            open: Row::table(height),
            reached: Row::table(LONGEST + 1),
        }
    }

    /// Adds the jumps of each lane's longest chain to `tally`. Returns false if it gives up.
    #[inline(always)]
    pub fn count(&mut self, geometry: &Geometry, planes: &Planes, tally: &mut Tally) -> bool {
        let (paths, stack) = (&mut self.paths[..], &mut self.open[..]);
        let reached = &mut self.reached[..=LONGEST];
        reached.fill(Plane::NONE);
        let mut paths_left = PATHS_FOR_A_MOVE * planes.used.lanes();
        for hole in 0..geometry.holes.len() {
            paths[0] = Path {
                emptied: 1 << hole,
                hole,
                jumps: 0,
            };
            stack[0] = *planes.meeting(Condition::peg(hole));
            let mut height = 1;
            while height > 0 {
                if paths_left == 0 {
                    return false;
                }
                paths_left -= 1;
                height -= 1;
                let path = paths[height];
                let open = stack[height].without(&reached[LONGEST]);
                reached[path.jumps] = reached[path.jumps].or(&open);
                if path.jumps == LONGEST {
                    continue;
                }
                for &[over, to] in &geometry.holes[path.hole].ending {
                    if path.emptied >> over & 1 == 1 {
                        continue;
                    }
                    // A hole that the path has emptied still has its peg in the planes.
                    let landing = match path.emptied >> to & 1 {
                        0 => Condition::empty(to),
                        _ => Condition::peg(to),
                    };
                    let onward = open.and(planes.meeting(Condition::peg(over)));
                    let onward = onward.and(planes.meeting(landing));
                    // To write first and then keep it or not saves a branch that cannot be foreseen.
                    stack[height] = onward;
                    paths[height] = Path {
                        emptied: path.emptied | 1 << over,
                        hole: to,
                        jumps: path.jumps + 1,
                    };
                    height += usize::from(!onward.is_empty());
                }
            }
        }
        for &lanes in &reached[1..] {
            tally.add(lanes);
        }
        true
    }
}
