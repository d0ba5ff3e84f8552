//! A table of the first moves, for a policy that reaches too many positions for a whole one.

use super::{Builder, Node, SuccessorTable, UNIFORM, is_too_large};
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

/// Where a game stands in an [`Opening`].
#[derive(Clone, Copy, Default)]
pub struct Place(u32);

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

    pub fn start(&self) -> Place {
        Place(self.table.start.pack())
    }

    /// Whether the moves from `place` are equally likely, and so are drawn by [`Dice::below`].
    #[inline(always)]
    pub fn is_uniform(&self, place: Place) -> bool {
        let weights = &self.table.running_weights;
        let first = weights.get(Node::unpack(place.0).first);
        first.is_none_or(|&weight| weight == UNIFORM)
    }

    /// Where a move leads, if the first 16 `bits` that its draw reads are enough to tell.
    #[inline(always)]
    pub fn after_bits(&self, place: Place, is_uniform: bool, bits: u16) -> Option<Place> {
        let Node { first, count } = Node::unpack(place.0);
        if count == 0 {
            return Some(place);
        }
        let (choice, is_sure) = if is_uniform {
            let product = usize::from(bits) * count;
            (product >> Dice::BITS, usize::from(product as u16) >= count)
        } else {
            let sums = &self.table.running_weights[first..first + count];
            let target = |bits: f64| bits / f64::from(Dice::RANGE) * sums[count - 1];
            let (low, high) = (target(bits.into()), target(f64::from(bits) + 1.0));
            let choice = sums[..count - 1].iter().filter(|&&sum| sum <= low).count();
            (choice, sums[choice] > high)
        };
        is_sure.then(|| Place(self.table.entries[first + choice]))
    }

    /// Where a move leads, from a `place` that has one.
    pub fn after_move(&self, place: Place, dice: &mut Dice) -> Place {
        Place(self.table.after_move(Node::unpack(place.0), dice).pack())
    }

    /// That of a game which has made all its [`moves`](Self::moves), or is over.
    #[inline(always)]
    pub fn state(&self, place: Place) -> State {
        self.positions[Node::unpack(place.0).first]
    }
}
