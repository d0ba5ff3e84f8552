//! Counts of how the pegs of one position stand to each other.

use crate::game::{Board, Position};

#[inline(always)]
pub fn pairs(board: &Board, position: Position) -> i64 {
    let beside = |hole| board.neighbours(hole).intersection(position).pegs() as i64;
    // Each pair is counted from both of its pegs.
    position.holes().map(beside).sum::<i64>() / 2
}

/// The sets of pegs that are joined through neighbours.
pub fn groups(board: &Board, position: Position) -> i64 {
    let mut groups = 0;
    let mut unreached = position;
    // The pegs that have been reached, and whose neighbours have not been looked at.
    let mut front = Position::EMPTY;
    while let Some(first) = unreached.holes().next() {
        let hole = front.holes().next().unwrap_or(first);
        groups += i64::from(front.is_empty());
        let beside = board.neighbours(hole).intersection(unreached);
        front = front.union(beside).without(Position::only(hole));
        unreached = unreached.without(beside.union(Position::only(hole)));
    }
    groups
}

/// A bound on [`groups`]. It pairs off neighbours, since two of those are never in two groups.
pub fn most_groups(board: &Board) -> i64 {
    let mut most = 0;
    let mut left = board.full();
    while let Some(hole) = left.holes().next() {
        let partner = board.neighbours(hole).intersection(left).holes().next();
        left = left.without(partner.into_iter().chain([hole]).collect());
        most += 1;
    }
    most
}

/// The pegs whose image is an empty hole, under the symmetry that gives the fewest.
pub fn asymmetry(board: &Board, position: Position) -> i64 {
    let symmetries = board.group().others().iter();
    let unmatched = symmetries.map(|symmetry| symmetry.of(position).without(position).pegs());
    unmatched.min().unwrap_or(0) as i64
}
