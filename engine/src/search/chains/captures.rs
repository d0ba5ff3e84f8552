//! A lower bound on chains, from the types of pegs.
//!
//! A peg moves two steps at a time, so it keeps to the holes of one *type*, and can take only pegs of
//! certain other types. On the English board, pegs of the corners' type can be taken in just four
//! holes, and only by pegs that never stand in a corner. So to take twelve of them needs three chains,
//! besides those that begin in the corners.

use super::regions::{RegionSet, Regions};
use crate::game::{Board, Hole, Position};

/// The pegs of one type, which must be taken.
pub struct Prey {
    holes: Position,
    /// The holes of the types that can take them.
    hunters: Position,
    /// The most that one chain can take.
    per_chain: usize,
    /// By the number of pegs to be taken, the chains that are needed.
    chains: Vec<u8>,
    /// The regions that overlap no other, and whose pegs cannot take them.
    pub aside: RegionSet,
}

impl Prey {
    /// One for each type that can be taken at all.
    pub fn all(board: &Board, regions: &Regions) -> Vec<Self> {
        let types = types(board);
        let mut all = Vec::new();
        for &holes in &types {
            let mut hunters = Position::EMPTY;
            let mut per_chain = 0;
            for &hunter in &types {
                let jumps = board
                    .jumps()
                    .iter()
                    .filter(|jump| hunter.has_peg(jump.from));
                let taken = jumps
                    .map(|jump| jump.over)
                    .collect::<Position>()
                    .intersection(holes);
                if !taken.is_empty() {
                    hunters = hunters.union(hunter);
                    per_chain = per_chain.max(taken.pegs());
                }
            }
            if per_chain > 0 {
                all.push(Self {
                    holes,
                    hunters,
                    per_chain,
                    chains: (0..=holes.pegs() + per_chain)
                        .map(|pegs| pegs.div_ceil(per_chain) as u8)
                        .collect(),
                    aside: regions.apart & regions.full(board.complement(hunters)),
                });
            }
        }
        all
    }

    #[inline(always)]
    pub fn count(&self, position: Position) -> usize {
        position.intersection(self.holes).pegs()
    }

    /// The most that the peg in `hole` can take if its chain goes on.
    #[inline(always)]
    pub fn within_reach(&self, hole: Option<Hole>) -> usize {
        self.per_chain * usize::from(hole.is_some_and(|hole| self.hunters.has_peg(hole)))
    }

    #[inline(always)]
    pub fn chains_to_take(&self, pegs: usize) -> u8 {
        self.chains[pegs]
    }
}

/// The sets of holes that a peg can move among.
fn types(board: &Board) -> Vec<Position> {
    let mut types: Vec<Position> = board.holes().map(Position::only).collect();
    for jump in board.jumps() {
        let joined = types.extract_if(.., |holes| {
            holes.has_peg(jump.from) || holes.has_peg(jump.to)
        });
        let joined = joined.fold(Position::EMPTY, Position::union);
        types.push(joined);
    }
    types
}
