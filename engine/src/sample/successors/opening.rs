//! A table of the first moves, for a policy that reaches too many positions for a whole one.

use super::{Builder, Node, SuccessorTable, is_too_large};
use crate::error::Result;
use crate::limits::Limits;
use crate::policy::{Dice, Schedule, State};

/// Where a game leaves its table, the node holds the number of a position in place of an outcome.
pub struct Opening {
    table: SuccessorTable,
    /// By number.
    positions: Vec<State>,
    /// How many moves it makes in a game that lasts so long.
    pub moves: usize,
}

impl Opening {
    /// As many moves as `most_positions` and the memory have room for, which may be none.
    pub fn new(schedule: &Schedule<'_>, most_positions: u64, limits: &Limits) -> Result<Self> {
        let limits = limits.clone().with_positions(most_positions);
        let mut builder = Builder::new(schedule);
        let mut level = vec![schedule.start()];
        let mut positions = vec![schedule.start()];
        let mut moves = 0;
        while !level.is_empty() {
            level = match builder.add_level(&level, &limits) {
                Err(error) if is_too_large(&error) => break,
                next => next?,
            };
            positions.extend(&level);
            moves += 1;
        }
        builder.nodes.resize(positions.len(), 0);
        for (number, packed) in builder.nodes.iter_mut().enumerate() {
            if Node::unpack(*packed).count == 0 {
                *packed = Node::ending(number).pack();
            }
        }
        Ok(Self {
            table: builder.finish(),
            positions,
            moves,
        })
    }

    /// Where the games of these `dice` stand after it.
    pub fn play<const N: usize>(&self, dice: &mut [Dice; N]) -> [State; N] {
        let mut nodes = [self.table.start; N];
        // Move by move, so that no look-up waits for the one before.
        for _ in 0..self.moves {
            for (node, dice) in nodes.iter_mut().zip(&mut *dice) {
                if node.count > 0 {
                    *node = self.table.after_move(*node, dice);
                }
            }
        }
        nodes.map(|node| self.positions[node.first])
    }
}
