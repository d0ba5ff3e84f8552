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
//! `beams` that keep only the most promising positions look for a line that makes the last one needless.

mod beams;
mod captures;
mod entry;
mod images;
mod level;
mod rank;
mod regions;
mod side;
mod sides;
mod sieve;
mod terrain;

use crate::error::{ErrorKind, Result};
use crate::game::{Game, Puzzle};
use crate::limits::Limits;
use crate::pagoda::Pool;
use beams::Beam;
use entry::Word;
use sides::Sides;
use terrain::Direction::{Backwards, Forwards};
use terrain::Terrain;

/// Work on fewer entries is over before anyone could read how it is going.
const ENTRIES_WORTH_TELLING: u64 = 2_000_000;
/// And so is a narrower beam.
const WIDTH_WORTH_TELLING: usize = 40_000;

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
        beam: Some(Beam::first(&terrain)),
        told: String::new(),
    };
    if puzzle.board().size() <= u64::BITS as usize {
        search.run::<u64>()
    } else {
        search.run::<u128>()
    }
}

struct Search<'a> {
    puzzle: &'a Puzzle,
    terrain: &'a Terrain<'a>,
    bounds: &'a mut Bounds,
    /// By direction. What they learn serves every later search.
    pools: [Pool; 2],
    /// Those that the full searches have made so far.
    entries: u64,
    /// The next to be tried.
    beam: Option<Beam>,
    /// What the last notice said of the bounds.
    told: String,
}

impl Search<'_> {
    fn run<W: Word>(&mut self) -> Result<()> {
        while self.bounds.are_apart() {
            match self.try_lower_bound::<W>() {
                Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                    // A beam needs less room than a proof, and may still find a better win.
                    self.try_beams::<W>(u64::MAX)?;
                    if self.bounds.are_apart() {
                        return Err(error);
                    }
                }
                ending => ending?,
            }
        }
        Ok(())
    }

    /// Finds a win in as many chains as the lower bound, or else raises that.
    fn try_lower_bound<W: Word>(&mut self) -> Result<()> {
        let progress = &self.terrain.limits.progress;
        progress.begin(&self.standing(), self.terrain.length as u64);
        let mut sides = Sides::<W>::new(self.terrain, self.bounds.lower)?;
        while !sides.are_done() {
            let direction = sides.narrower();
            self.entries += sides.step(direction, &mut self.pools)?;
            progress.advance(1);
            self.try_beams::<W>(self.entries)?;
            if !self.bounds.are_apart() {
                return Ok(());
            }
            self.tell();
        }
        match sides.best_win(self.puzzle) {
            Some(moves) => self.bounds.best = self.puzzle.game(moves),
            None => self.bounds.lower += 1,
        }
        Ok(())
    }

    /// Looks for better wins, with the beams that have not been tried and that so many `entries` pay for.
    fn try_beams<W: Word>(&mut self, entries: u64) -> Result<()> {
        while self.bounds.are_apart()
            && let Some(beam) = self.beam
            && beam.price(self.bounds.upper() - self.bounds.lower) <= entries
        {
            let most_chains = self.bounds.upper() - 1;
            let win = beam.run::<W>(self.puzzle, self.terrain, most_chains, &mut self.pools)?;
            if let Some(moves) = win {
                self.bounds.best = self.puzzle.game(moves);
            }
            self.beam = beam.next();
            self.tell();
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
        let is_long = self.entries >= ENTRIES_WORTH_TELLING
            || self
                .beam
                .is_none_or(|beam| beam.width >= WIDTH_WORTH_TELLING);
        if is_long && self.told != self.standing() {
            self.told = self.standing();
            let line = self.puzzle.board().chains_by_name(&self.bounds.best);
            self.terrain
                .limits
                .progress
                .notice(format!("{}. So far: {line}", self.told));
        }
    }
}
