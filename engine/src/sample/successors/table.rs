//! Where each move of a policy leads.
//!
//! A position is a [`Node`], which names a run of the table's entries: one for each move that the
//! policy may play there, holding the node that the move leads to. So a move is one look-up. The
//! table begins with an entry for each outcome, which is where the node of a finished game points.
//!
//! Here is `random` on the row `. o o .`. Either move leaves one peg, and the goal is hole 1, so
//! the first move ends in outcome 1 (a peg in the wrong hole) and the second in outcome 0 (a win).
//! Nodes are written (first entry, count), and the start is (3, 2).
//!
//! ```text
//! entry     0       1       2       3       4
//! node    (0, 0)  (1, 0)  (2, 0)  (1, 0)  (0, 0)
//!         ------ outcomes ------  - the start's -
//! ```
//!
//! An outcome's entry holds its own node, so a finished game, which always draws 0, stays as it is.
//!
//! For a policy that looks at the last move, a position has a node for each [`State`](crate::policy::State) of it.

use crate::limits::Reserved;

/// A packed node has its count in this many low bits, and its first entry above them.
pub const COUNT_BITS: u32 = 8;
pub const COUNT_MASK: u32 = (1 << COUNT_BITS) - 1;
pub const MOST_ENTRIES: usize = 1 << (u32::BITS - COUNT_BITS);

/// The weight of every move of a position whose moves are equally likely. No other move that is
/// played has it.
pub const UNIFORM: f64 = 0.0;

/// A position, as the run of entries that holds its successors.
#[derive(Clone, Copy)]
pub struct Node {
    /// The first of those entries. For a game that is over, its outcome.
    pub first: usize,
    /// How many there are; 0 if the game is over.
    pub count: usize,
}

impl Node {
    pub fn ending(outcome: usize) -> Self {
        Self {
            first: outcome,
            count: 0,
        }
    }

    pub fn pack(self) -> u32 {
        debug_assert!(self.count <= COUNT_MASK as usize);
        (self.first << COUNT_BITS | self.count) as u32
    }

    pub fn unpack(packed: u32) -> Self {
        Self {
            first: (packed >> COUNT_BITS) as usize,
            count: (packed & COUNT_MASK) as usize,
        }
    }
}

/// Every position that a policy reaches, with the moves between them.
pub struct SuccessorTable {
    pub(super) start: Node,
    /// Packed nodes, padded to a power of two.
    pub(super) entries: Vec<u32>,
    /// Beside each entry, the sum of the weights of its run so far. Empty if all are [`UNIFORM`].
    pub(super) running_weights: Vec<f64>,
    /// The same as shares of the whole run, in 16 bits, as `weighted` reads them.
    pub(super) ends: Vec<u16>,
    pub(super) _memory: Vec<Reserved>,
}
