//! One loop over some rows. Each does little, so that no row waits while it decides what to do.

use crate::formula::features::Count;
use crate::formula::program::{Binary, Unary, Width};

/// Where a pass leaves its values.
pub type Room = usize;

#[derive(Clone, PartialEq)]
pub struct Pass {
    pub work: Work,
    pub width: Width,
    pub reach: Reach,
}

/// What the values of a pass depend on. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The position alone, as for `pegs > 12`. One row then serves all its moves.
    Position,
    Move,
    LastMove,
}

/// A byte for each move, which comes from outside a pass's own stage.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Change(Count),
    /// One of the [`Digits`](super::digits::Digits) of a measured feature.
    Digit {
        feature: usize,
        place: usize,
    },
    /// One of the plan's tables.
    Table(usize),
    /// One of the stage of bytes.
    Room(Room),
}

/// Numbers that are no wider than the pass that reads them.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Bytes(Input),
    Shorts(Room),
    Own(Room),
}

#[derive(Clone, PartialEq)]
// A plain tag is quicker to dispatch on than one that is folded into a field.
#[repr(u8)]
pub enum Work {
    Constant(i64),
    /// As [`Step::Base`](crate::formula::program::Step::Base), with only the holes that count.
    Base {
        holes: Vec<(usize, i64)>,
        by_count: [i64; 3],
    },
    Widen(Source),
    Add {
        to: Room,
        weight: i64,
        term: Source,
    },
    Unary(Unary, Room),
    Binary(Binary, [Room; 2]),
    /// A product or a quotient of two numbers of 16 bits, which is wider than they are.
    OfShorts(Binary, [Room; 2]),
    /// The third if the first is above the second, and else the fourth.
    Select([Room; 4]),
}

impl Source {
    pub fn room(&mut self) -> Option<&mut Room> {
        match self {
            Self::Bytes(Input::Room(room)) | Self::Shorts(room) | Self::Own(room) => Some(room),
            Self::Bytes(_) => None,
        }
    }
}

impl Work {
    /// The rooms that it reads, in any stage.
    pub fn operands(&mut self) -> Vec<&mut Room> {
        match self {
            Self::Constant(_) | Self::Base { .. } => Vec::new(),
            Self::Widen(source) => Vec::from_iter(source.room()),
            Self::Add { to, term, .. } => [to].into_iter().chain(term.room()).collect(),
            Self::Unary(_, room) => vec![room],
            Self::Binary(_, rooms) | Self::OfShorts(_, rooms) => rooms.iter_mut().collect(),
            Self::Select(rooms) => rooms.iter_mut().collect(),
        }
    }

    pub fn input(&self) -> Option<Input> {
        match *self {
            Self::Widen(Source::Bytes(input))
            | Self::Add {
                term: Source::Bytes(input),
                ..
            } => Some(input),
            _ => None,
        }
    }
}
