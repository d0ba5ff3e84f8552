//! Any policy that reaches few positions, as a table of where each of its moves leads.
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
//! For a policy that looks at the last move, a position has a node for each [`State`] that it is in.

mod builder;
mod lockstep;
mod opening;
mod weighted;

use builder::{Builder, is_too_large};
pub use opening::{Opening, Reach};
use weighted::Travellers;

use super::kernel::Games;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::limits::{Limits, Reserved};
use crate::policy::Schedule;

/// A packed node has its count in this many low bits, and its first entry above them.
const COUNT_BITS: u32 = 8;
const COUNT_MASK: u32 = (1 << COUNT_BITS) - 1;
const MOST_ENTRIES: usize = 1 << (u32::BITS - COUNT_BITS);

/// The weight of every move of a position whose moves are equally likely. No other move that is
/// played has it.
const UNIFORM: f64 = 0.0;

/// A position, as the run of entries that holds its successors.
#[derive(Clone, Copy)]
struct Node {
    /// The first of those entries. For a game that is over, its outcome.
    first: usize,
    /// How many there are; 0 if the game is over.
    count: usize,
}

impl Node {
    fn ending(outcome: usize) -> Self {
        Self {
            first: outcome,
            count: 0,
        }
    }

    fn pack(self) -> u32 {
        debug_assert!(self.count <= COUNT_MASK as usize);
        (self.first << COUNT_BITS | self.count) as u32
    }

    fn unpack(packed: u32) -> Self {
        Self {
            first: (packed >> COUNT_BITS) as usize,
            count: (packed & COUNT_MASK) as usize,
        }
    }
}

/// Every position that a policy reaches, with the moves between them.
pub struct SuccessorTable {
    start: Node,
    /// Packed nodes, padded to a power of two.
    entries: Vec<u32>,
    /// Beside each entry, the sum of the weights of its run so far. Empty if all are [`UNIFORM`].
    running_weights: Vec<f64>,
    /// The same as shares of the whole run, in 16 bits. See [`weighted::ends`].
    ends: Vec<u16>,
    _memory: Vec<Reserved>,
}

impl SuccessorTable {
    /// `None` if the policy reaches more than `most_positions`, or they do not fit in memory.
    pub fn new(
        schedule: &Schedule<'_>,
        most_positions: u64,
        limits: &Limits,
    ) -> Result<Option<Self>> {
        let limits = limits.clone().with_positions(most_positions);
        match Self::build(schedule, &limits) {
            Ok(table) => Ok(Some(table)),
            Err(error) if is_too_large(&error) => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn build(schedule: &Schedule<'_>, limits: &Limits) -> Result<Self> {
        let mut builder = Builder::new(schedule);
        let mut level = builder.first_level();
        while !level.is_empty() {
            level = builder.add_level(&level, limits)?;
        }
        Ok(builder.finish())
    }

    pub fn play(&self, cpu: Cpu, mut games: Games<'_>) {
        // The loop in lockstep draws only among equal weights, and needs a start of two pegs or more.
        if self.running_weights.is_empty() && self.start.count > 0 {
            return cpu.run(
                #[inline(always)]
                || lockstep::play(self, games),
            );
        }
        let mut travellers = Travellers::new(self, games.seed, games.indices.clone());
        while !travellers.is_empty() {
            travellers.advance(cpu);
            while let Some(stop) = travellers.next_stop() {
                games.end(stop.index, stop.outcome);
            }
        }
    }
}
