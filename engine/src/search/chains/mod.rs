//! The win in the fewest chains. A chain is a run of jumps by one peg.
//!
//! The method is that of Barker and Korf, "Solving Peg Solitaire with Bidirectional BFIDA*" (2012).
//! To ask whether so many chains are enough, search from both ends, jump by jump, and keep for each
//! position the fewest chains that lead there, with the peg whose chain may go on. Drop a position
//! once those chains and those still needed, for `regions` and `captures`, come to more than the limit:
//!
//! ```text
//!   limit 3     o o . o o .     0 chains + 1 full corner      kept
//!   5->3        o o o . . .     1 chain  + 1 full corner      kept
//!   2->4        o . . o . .     2 chains + 1 full corner      kept, but 2 would have dropped it
//! ```
//!
//! If the sides do not meet, the limit is too low, and is raised by one. Now and then,
//! beams that keep only the most promising positions look for a line that makes the last one needless.

mod captures;
mod level;
mod regions;
mod side;
mod sides;
mod terrain;

use super::beam::{Compactness, Heuristic};
use crate::error::Result;
use crate::game::{Game, Lattice, Puzzle};
use crate::limits::Limits;
use crate::pagoda::Pool;
use level::Entry;
use sides::Sides;
use terrain::Direction::{self, Backwards, Forwards};
use terrain::Terrain;

/// The full searches make so many entries for each unit of the beams' width.
const ENTRIES_PER_WIDTH: u64 = 100;
const NARROWEST_BEAM: u64 = 256;
const WIDEST_BEAM: u64 = 1 << 20;
/// Each beam is so many times as wide as the one before.
const WIDENING: u64 = 3;
/// What a beam counts a chain as, beside how far the pegs sprawl. Where a peg can jump six or eight
/// ways, sprawling pegs are easier to gather.
const SQUARE_CHAIN_COST: i32 = 110;
const OTHER_CHAIN_COST: i32 = 500;
/// A peg that can jump on is worth one in so many chains.
const HINGES_PER_CHAIN: i32 = 3;
/// Work on fewer entries is over before anyone could read how it is going.
const ENTRIES_WORTH_TELLING: u64 = 2_000_000;

/// The best win so far, and the chains that every win is known to need.
pub struct Bounds {
    pub best: Game,
    pub lower: usize,
}

impl Bounds {
    fn upper(&self) -> usize {
        self.best.chains().count()
    }

    fn are_apart(&self) -> bool {
        self.lower < self.upper()
    }
}

/// Brings the `bounds` together. They stay true if the work ends early.
pub fn close_in(puzzle: &Puzzle, bounds: &mut Bounds, limits: &Limits) -> Result<()> {
    let terrain = Terrain::new(puzzle, limits)?;
    let mut search = Search {
        puzzle,
        terrain: &terrain,
        bounds,
        pools: [Forwards, Backwards].map(|direction| terrain.pool(direction)),
        entries: 0,
        next_width: NARROWEST_BEAM,
        told: String::new(),
    };
    while search.bounds.are_apart() {
        search.try_lower_bound()?;
    }
    Ok(())
}

struct Search<'a> {
    puzzle: &'a Puzzle,
    terrain: &'a Terrain<'a>,
    bounds: &'a mut Bounds,
    /// By direction. What they learn serves every later search.
    pools: [Pool; 2],
    /// Those that the full searches have made so far.
    entries: u64,
    next_width: u64,
    /// What the last notice said of the bounds.
    told: String,
}

impl Search<'_> {
    /// Finds a win in as many chains as the lower bound, or else raises that.
    fn try_lower_bound(&mut self) -> Result<()> {
        let progress = &self.terrain.limits.progress;
        progress.begin(&self.standing(), self.terrain.length as u64);
        let mut sides = Sides::new(self.terrain, self.bounds.lower)?;
        while !sides.are_done() {
            let direction = sides.narrower();
            self.entries += sides.step(direction, &mut self.pools)?;
            progress.advance(1);
            while self.next_width <= WIDEST_BEAM.min(self.entries / ENTRIES_PER_WIDTH) {
                for direction in [Backwards, Forwards] {
                    self.try_beam(direction)?;
                    if !self.bounds.are_apart() {
                        return Ok(());
                    }
                }
                self.next_width *= WIDENING;
            }
            self.tell();
        }
        match sides.best_win(self.puzzle) {
            Some(moves) => self.bounds.best = self.puzzle.game(moves),
            None => self.bounds.lower += 1,
        }
        Ok(())
    }

    /// Looks for a better win, with a beam that aims at all that the other end can reach in its width.
    fn try_beam(&mut self, direction: Direction) -> Result<()> {
        let terrain = self.terrain;
        let width = self.next_width as usize;
        let heuristic = Heuristic::new(
            terrain.board,
            terrain.board.full(),
            Compactness::MOSTLY_PAIRS,
        );
        let chain_cost = match terrain.board.lattice() {
            Some(Lattice::Square) => SQUARE_CHAIN_COST,
            _ => OTHER_CHAIN_COST,
        };
        let cost = |entry: &Entry, chains: u8| {
            // Counted backwards, a chain that may go on is not yet among the `chains`.
            let is_uncounted = direction.counted(entry) < entry.chains;
            let chains = i32::from(chains) + i32::from(is_uncounted);
            let sprawl = heuristic.cost(terrain.as_played(direction, entry.position));
            let hinge_bonus = chain_cost / HINGES_PER_CHAIN * i32::from(entry.hinge.is_some());
            chain_cost * chains - hinge_bonus + sprawl
        };
        let mut sides = Sides::new(terrain, self.bounds.upper() - 1)?;
        let other = direction.opposite();
        while !sides.are_done() && (1..width).contains(&sides.width(other)) {
            sides.step(other, &mut self.pools)?;
        }
        while !sides.are_done() {
            sides.narrow(direction, width, cost)?;
            sides.step(direction, &mut self.pools)?;
        }
        if let Some(moves) = sides.best_win(self.puzzle) {
            self.bounds.best = self.puzzle.game(moves);
        }
        Ok(())
    }

    fn standing(&self) -> String {
        let Self { puzzle, bounds, .. } = self;
        format!(
            "{puzzle}: a win in {} chains, and none in fewer than {}",
            bounds.upper(),
            bounds.lower
        )
    }

    fn tell(&mut self) {
        if self.entries >= ENTRIES_WORTH_TELLING && self.told != self.standing() {
            self.told = self.standing();
            let line = self.puzzle.board().chains_by_name(&self.bounds.best);
            self.terrain
                .limits
                .progress
                .notice(format!("{}. So far: {line}", self.told));
        }
    }
}
