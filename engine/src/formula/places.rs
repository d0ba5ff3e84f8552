//! Features that count the places where some arrangement of pegs and empty holes is found.

use crate::error::Result;
use crate::game::{Hole, Position};
use crate::limits::{Charged, Limits};

/// A hole, and whether it must have a peg or be empty.
#[derive(Clone, Copy)]
pub struct Condition(u8);

impl Condition {
    /// Two for each hole of the largest board.
    pub const COUNT: usize = 2 * crate::bounds::HOLES;

    #[inline(always)]
    pub fn peg(hole: usize) -> Self {
        Self(2 * hole as u8)
    }

    #[inline(always)]
    pub fn empty(hole: usize) -> Self {
        Self(2 * hole as u8 + 1)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// The holes that must have pegs, and those that must be empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrangement {
    pub pegs: Position,
    pub empty: Position,
}

impl Arrangement {
    #[inline(always)]
    pub fn is_in(self, position: Position) -> bool {
        position.intersection(self.holes()) == self.pegs
    }

    #[inline(always)]
    pub fn holes(self) -> Position {
        self.pegs.union(self.empty)
    }

    /// What it asks of all but these `holes`.
    pub fn outside(self, holes: Position) -> Self {
        Self {
            pegs: self.pegs.without(holes),
            empty: self.empty.without(holes),
        }
    }

    pub fn conditions(self) -> impl Iterator<Item = Condition> {
        let pegs = self.pegs.holes().map(Hole::index).map(Condition::peg);
        let empty = self.empty.holes().map(Hole::index).map(Condition::empty);
        pegs.chain(empty)
    }

    /// What both ask for.
    fn intersection(self, other: Self) -> Self {
        Self {
            pegs: self.pegs.intersection(other.pegs),
            empty: self.empty.intersection(other.empty),
        }
    }

    fn without(self, other: Self) -> Self {
        Self {
            pegs: self.pegs.without(other.pegs),
            empty: self.empty.without(other.empty),
        }
    }

    fn size(self) -> usize {
        self.pegs.pegs() + self.empty.pegs()
    }
}

/// A list of *places*. Each has one arrangement or more, and counts once if any of them is found.
///
/// A place is kept as *runs* of conditions: one for what is special to each arrangement, and then one
/// for what all share.
#[derive(Default)]
pub struct Places {
    sizes: Charged<Vec<usize>>,
    /// By run, the number of its conditions.
    lengths: Charged<Vec<u8>>,
    conditions: Charged<Vec<Condition>>,
}

impl Places {
    /// Adds a place.
    pub fn push(&mut self, mut arrangements: Vec<Arrangement>, limits: &Limits) -> Result<()> {
        arrangements.sort_unstable_by_key(|own| (own.size(), *own));
        arrangements.dedup();
        let all = arrangements.iter().copied();
        let Some(shared) = all.reduce(Arrangement::intersection) else {
            return Ok(());
        };
        self.sizes.make_room(1, limits)?;
        self.sizes.push(arrangements.len());
        for own in arrangements {
            self.push_run(own.without(shared), limits)?;
        }
        self.push_run(shared, limits)
    }

    /// By place, the number of its arrangements.
    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn runs(&self) -> Runs<'_> {
        Runs {
            lengths: &self.lengths,
            conditions: &self.conditions,
        }
    }

    fn push_run(&mut self, run: Arrangement, limits: &Limits) -> Result<()> {
        self.lengths.make_room(1, limits)?;
        self.lengths.push(run.size() as u8);
        self.conditions.make_room(run.size(), limits)?;
        self.conditions.extend(run.conditions());
        Ok(())
    }
}

/// The runs that are still to be read.
pub struct Runs<'a> {
    lengths: &'a [u8],
    conditions: &'a [Condition],
}

impl<'a> Runs<'a> {
    #[inline(always)]
    pub fn read(&mut self) -> &'a [Condition] {
        let (run, rest) = self.conditions.split_at(self.lengths[0].into());
        self.lengths = &self.lengths[1..];
        self.conditions = rest;
        run
    }
}
