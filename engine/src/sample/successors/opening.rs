//! A table of the first moves, for a policy that reaches too many positions for a whole one.

use std::hint::black_box;
use std::ops::Range;

use super::{Builder, Node, SuccessorTable, UNIFORM, is_too_large};
use crate::error::Result;
use crate::formula::rows::{Mask, mask};
use crate::limits::Limits;
use crate::policy::{Dice, Schedule, State};

/// Moves that one step of a search compares.
const AT_ONCE: usize = 16;

/// Where a game leaves its table, the node holds the number of a position in place of an outcome.
pub struct Opening {
    table: SuccessorTable,
    /// Beside each entry of the table.
    choices: Vec<Choice>,
    /// The start of the bits of each choice, and then [`AT_ONCE`] more.
    starts: Vec<u16>,
    /// By number.
    positions: Vec<State>,
    /// How many moves it makes in a game that lasts so long.
    pub moves: usize,
}

/// Where a game stands in an [`Opening`].
#[derive(Clone, Copy, Default)]
pub struct Place {
    node: u32,
    /// Whether its moves are equally likely, and so are drawn by [`Dice::below`].
    pub is_uniform: bool,
}

/// One move from a place.
#[derive(Clone, Default)]
struct Choice {
    /// A draw whose first 16 bits are among these is sure to pick it.
    bits: Range<u16>,
    next: Place,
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
        let mut runs = Vec::new();
        for (number, packed) in builder.nodes.iter_mut().enumerate() {
            match Node::unpack(*packed) {
                Node { count: 0, .. } => *packed = Node::ending(number).pack(),
                Node { first, count } => runs.push(first..first + count),
            }
        }
        let table = builder.finish();
        let mut choices = vec![Choice::default(); schedule.problem.outcomes()];
        choices.extend(runs.into_iter().flat_map(|run| table.choices(run)));
        let starts = choices.iter().map(|choice| choice.bits.start);
        Ok(Self {
            starts: starts.chain([0; AT_ONCE]).collect(),
            table,
            choices,
            positions,
            moves,
        })
    }

    pub fn start(&self) -> Place {
        self.table.place(self.table.start)
    }

    /// The only entry that a draw which begins with these 16 `bits` may be sure to pick.
    #[inline(always)]
    pub fn likely_entry(&self, place: Place, bits: u16) -> usize {
        let Node { first, count } = Node::unpack(place.node);
        let mut entry = first;
        let mut passed = 1;
        while passed < count {
            let starts = &self.starts[first + passed..][..AT_ONCE];
            let is_later: [Mask; AT_ONCE] = std::array::from_fn(|place| mask(starts[place] > bits));
            // Left to itself the compiler would join these bytes one by one.
            let reached = u128::from_le_bytes(*black_box(&is_later)).trailing_zeros() / u8::BITS;
            entry += (reached as usize).min(count - passed);
            passed += AT_ONCE;
        }
        entry
    }

    /// Where a move leads, if the first 16 `bits` that its draw reads are sure to pick this `entry`.
    #[inline(always)]
    pub fn after_bits(&self, place: Place, entry: usize, bits: u16) -> Option<Place> {
        if Node::unpack(place.node).count == 0 {
            return Some(place);
        }
        let choice = &self.choices[entry];
        choice.bits.contains(&bits).then_some(choice.next)
    }

    /// Where a move leads, from a `place` that has one.
    pub fn after_move(&self, place: Place, dice: &mut Dice) -> Place {
        let next = self.table.after_move(Node::unpack(place.node), dice);
        self.table.place(next)
    }

    /// That of a game which has made all its [`moves`](Self::moves), or is over.
    #[inline(always)]
    pub fn state(&self, place: Place) -> State {
        self.positions[Node::unpack(place.node).first]
    }
}

impl SuccessorTable {
    fn place(&self, node: Node) -> Place {
        let first = self.running_weights.get(node.first);
        Place {
            node: node.pack(),
            is_uniform: first.is_none_or(|&weight| weight == UNIFORM),
        }
    }

    /// Those of the position that has this `run` of entries.
    fn choices(&self, run: Range<usize>) -> impl Iterator<Item = Choice> {
        let Range { start, end } = run;
        let sum_to = move |entry: usize| match self.running_weights.get(entry) {
            Some(&sum) if sum != UNIFORM => sum,
            _ => (entry + 1 - start) as f64,
        };
        let mut last_end: u16 = 0;
        run.map(move |entry| {
            let own_end = (sum_to(entry) / sum_to(end - 1) * f64::from(Dice::RANGE)) as u16;
            // Bits next to an end may be rounded across it, or be rejected as biased.
            let bits = last_end.saturating_add(2)..own_end.saturating_sub(1);
            last_end = own_end;
            let next = self.place(Node::unpack(self.entries[entry]));
            Choice { bits, next }
        })
    }
}
