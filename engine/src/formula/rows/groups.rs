//! The groups of pegs after every move of a batch, with no search.
//!
//! The holes are taken off the board one by one. Two that remain are *linked* in a lane if both have
//! pegs, and are neighbours or are joined by pegs that have been taken off. A peg with no link left is
//! the last of its group, and counts. Otherwise its hole passes its links on, by a *bridge* between
//! each two of their far ends. For `o o o . o`:
//!
//! ```text
//! taken off   its links   then
//! 2           1 and 3     1 is linked to 3
//! 1           3
//! 3           none        a group
//! 4           none        nothing, since it is empty
//! 5           none        a group
//! ```
//!
//! Which links there could be depends only on the board and the order. Taking the hole with the fewest
//! first keeps them few, as it does in sparse Gaussian elimination.

use super::planes::{Plane, Planes};
use super::row::Row;
use super::tally::Tally;
use crate::formula::places::Condition;
use crate::game::{Board, Hole, Position};

pub struct Groups {
    /// The two holes of each of the first links, which are those of neighbours.
    neighbours: Vec<[Condition; 2]>,
    removals: Vec<Removal>,
    /// By link, the lanes in which it holds.
    linked: Vec<Plane>,
}

/// Taking one hole off.
struct Removal {
    peg: Condition,
    links: Vec<u16>,
    /// For each two of its links, in order, the link between their far ends.
    bridges: Vec<u16>,
}

impl Groups {
    pub fn new(board: &Board) -> Self {
        let peg = |hole: Hole| Condition::peg(hole.index());
        // By the lower hole and then the higher, the number of their link.
        let mut numbers = vec![vec![None; board.size()]; board.size()];
        let mut links = 0;
        let mut link = |one: Hole, other: Hole| {
            let number = &mut numbers[one.min(other).index()][one.max(other).index()];
            *number.get_or_insert_with(|| {
                links += 1;
                links - 1
            })
        };

        let mut neighbours = Vec::new();
        for one in board.holes() {
            for other in board.neighbours(one).holes().filter(|&other| one < other) {
                link(one, other);
                neighbours.push([peg(one), peg(other)]);
            }
        }

        let mut removals = Vec::new();
        let mut far_ends = Vec::from_iter(board.holes().map(|hole| board.neighbours(hole)));
        let mut left = board.full();
        while let Some(hole) = left.holes().min_by_key(|own| far_ends[own.index()].pegs()) {
            left = left.without(Position::only(hole));
            let own_ends = far_ends[hole.index()];
            let mut bridges = Vec::new();
            for (place, one) in own_ends.holes().enumerate() {
                bridges.extend(own_ends.holes().take(place).map(|other| link(one, other)));
                let joined = far_ends[one.index()].union(own_ends);
                far_ends[one.index()] = joined.without(Position::from_iter([hole, one]));
            }
            removals.push(Removal {
                peg: peg(hole),
                links: own_ends.holes().map(|end| link(hole, end)).collect(),
                bridges,
            });
        }
        Self {
            neighbours,
            removals,
            linked: Row::table(usize::from(links)),
        }
    }

    /// Adds each lane's groups to `tally`.
    #[inline(always)]
    pub fn count(&mut self, planes: &Planes, tally: &mut Tally) {
        let (direct, bridged) = self.linked.split_at_mut(self.neighbours.len());
        for (linked, &[one, other]) in direct.iter_mut().zip(&self.neighbours) {
            *linked = planes.meeting(one).and(planes.meeting(other));
        }
        bridged.fill(Plane::NONE);
        let linked = &mut self.linked[..];
        for removal in &self.removals {
            let mut is_last = *planes.meeting(removal.peg);
            let mut bridges = removal.bridges.iter();
            for (place, &link) in removal.links.iter().enumerate() {
                let own = linked[usize::from(link)];
                is_last = is_last.without(&own);
                for (&other, &bridge) in removal.links[..place].iter().zip(&mut bridges) {
                    let both = own.and(&linked[usize::from(other)]);
                    linked[usize::from(bridge)].update(|lanes, game| lanes | both[game]);
                }
            }
            tally.add(is_last);
        }
    }
}
