//! The longest chain of one position, which defines the feature `chain`.

use rustc_hash::FxHashSet;

use crate::game::{Board, Hole, Jump, Position};

/// On a dense board the search for longer chains has no end in sight.
pub const LONGEST_CHAIN: u32 = 12;

/// The jumps, up to [`LONGEST_CHAIN`], of the longest chain that one peg could make.
pub fn longest_chain(board: &Board, position: Position) -> u32 {
    let mut search = ChainSearch {
        board,
        met: board.lattice().is_none().then(FxHashSet::default),
    };
    let others = position.pegs().saturating_sub(1) as u32;
    search.longest_among(position, board.moves(position), LONGEST_CHAIN.min(others))
}

struct ChainSearch<'a> {
    board: &'a Board,
    /// The positions that have been tried, each with the hole of the peg that moves. On a graph a
    /// peg can take the same pegs in almost any order; on a lattice it does not pay to keep these.
    met: Option<FxHashSet<(Position, Hole)>>,
}

impl ChainSearch<'_> {
    /// The jumps, up to `most`, of the longest chain that begins with one of the legal `firsts`.
    /// It may pass over chains that are no longer than one that an earlier call has found.
    fn longest_among(
        &mut self,
        position: Position,
        firsts: impl Iterator<Item = Jump>,
        most: u32,
    ) -> u32 {
        let mut longest = 0;
        for first in firsts {
            if longest == most {
                break;
            }
            let onward = self.longest_onward(position.after(first), first.to, most - 1);
            longest = longest.max(1 + onward);
        }
        longest
    }

    /// The same, for the peg in `from`.
    fn longest_onward(&mut self, position: Position, from: Hole, most: u32) -> u32 {
        if let Some(met) = &mut self.met
            && !met.insert((position, from))
        {
            return 0;
        }
        let jumps = self.board.lines().jumps_from(from).iter().copied();
        let legal = jumps.filter(|&jump| position.allows(jump));
        self.longest_among(position, legal, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_follows_one_peg() {
        let (board, position) = Board::from_drawing("l", "square", "oo.o.o.").unwrap();
        assert_eq!(longest_chain(&board, position), 3);
        let (board, position) =
            Board::from_drawing("l", "square", &("o".to_string() + &"o.".repeat(14))).unwrap();
        assert_eq!(longest_chain(&board, position), LONGEST_CHAIN);
    }
}
