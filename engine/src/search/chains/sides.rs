//! One search from both ends, for a win within a limit of chains.
//!
//! The lower bound seldom knows of all the chains that an opening or an ending takes. Whatever every
//! way through one side's frontier takes beyond it, the *surplus*, comes off the other side's limit.

use rayon::prelude::*;

use super::entry::{Entry, Word};
use super::rank::Rank;
use super::side::Side;
use super::terrain::Direction::{self, Backwards, Forwards};
use super::terrain::Terrain;
use crate::error::Result;
use crate::game::{Jump, Puzzle};
use crate::pagoda::Pool;

pub struct Sides<'a, W: Word> {
    /// By direction.
    sides: [Side<'a, W>; 2],
    surpluses: [u8; 2],
    most_chains: u8,
    jumps_apart: usize,
    /// Whether a side has run out of ways to go on.
    is_exhausted: bool,
}

/// A way through both frontiers.
struct Crossing<W: Word> {
    chains: u8,
    first: Entry<W>,
    /// `None` if the first has come all the way.
    rest: Option<Entry<W>>,
}

impl<'a, W: Word> Sides<'a, W> {
    pub fn new(terrain: &'a Terrain<'a>, most_chains: usize) -> Result<Self> {
        Ok(Self {
            sides: [
                Side::new(terrain, Forwards)?,
                Side::new(terrain, Backwards)?,
            ],
            surpluses: [0, 0],
            most_chains: most_chains as u8,
            jumps_apart: terrain.length,
            is_exhausted: false,
        })
    }

    pub fn are_done(&self) -> bool {
        self.jumps_apart == 0 || self.is_exhausted
    }

    pub fn width(&self, direction: Direction) -> usize {
        self.sides[direction as usize].frontier().entries().len()
    }

    /// A goal of too many positions has no side of its own.
    pub fn narrower(&self) -> Direction {
        if (1..self.width(Forwards)).contains(&self.width(Backwards)) {
            Backwards
        } else {
            Forwards
        }
    }

    /// Takes one side a jump further, and returns the width of its new frontier.
    pub fn step(&mut self, direction: Direction, pools: &mut [Pool; 2]) -> Result<u64> {
        let own = direction as usize;
        let limit = self.limit(direction);
        self.sides[own].step(limit, &mut pools[own])?;
        self.jumps_apart -= 1;
        self.is_exhausted = self.width(direction) == 0;
        while self.sides[own].has_more_than(self.surpluses[own]) {
            self.surpluses[own] += 1;
        }
        Ok(self.width(direction) as u64)
    }

    /// Takes one side all the way to the other, as a beam of this `width`.
    pub fn close_by_beam(
        &mut self,
        direction: Direction,
        pools: &mut [Pool; 2],
        rank: &Rank<'_>,
        width: usize,
    ) -> Result<()> {
        let own = direction as usize;
        let limit = self.limit(direction);
        while self.jumps_apart > 1 && !self.is_exhausted {
            self.sides[own].step_narrowly(limit, &mut pools[own], rank, width)?;
            self.jumps_apart -= 1;
            self.is_exhausted = self.width(direction) == 0;
        }
        // Any entry of the last level may be the one that meets the other side.
        if !self.are_done() {
            self.step(direction, pools)?;
        }
        Ok(())
    }

    fn limit(&self, direction: Direction) -> u8 {
        let surplus = self.surpluses[direction.opposite() as usize];
        self.most_chains.saturating_sub(surplus)
    }

    /// Once they are done, the best win that they have found within the limit.
    pub fn best_win(&self, puzzle: &Puzzle) -> Option<Vec<Jump>> {
        if self.is_exhausted {
            return None;
        }
        let [forwards, backwards] = &self.sides;
        let entries = forwards.frontier().entries().par_iter();
        let crossings = entries.filter_map(|&first| self.best_from(first, puzzle));
        let best =
            crossings.min_by_key(|way| (way.chains, way.first.position(), way.first.hinge))?;
        if best.chains > self.most_chains {
            return None;
        }
        let mut moves = forwards.trace_back(best.first);
        moves.reverse();
        if let Some(rest) = best.rest {
            moves.extend(backwards.trace_back(rest));
        }
        Some(moves)
    }

    fn best_from(&self, first: Entry<W>, puzzle: &Puzzle) -> Option<Crossing<W>> {
        let backwards = &self.sides[Backwards as usize];
        if backwards.depth() == 0 {
            return puzzle.is_won(first.position()).then_some(Crossing {
                chains: first.chains,
                first,
                rest: None,
            });
        }
        let crossing = |&rest: &Entry<W>| {
            let is_one_chain = first.hinge.is_some() && first.hinge == rest.hinge;
            Crossing {
                chains: first.chains + rest.chains - u8::from(is_one_chain),
                first,
                rest: Some(rest),
            }
        };
        let rests = backwards.frontier().entries_of(first.position());
        rests.iter().map(crossing).min_by_key(|way| way.chains)
    }
}
