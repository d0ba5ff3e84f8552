//! Walks from both ends of a game, which meet in the middle.
//!
//! With pegs and gaps exchanged, a jump is undone by the very same jump. So the positions that can
//! reach the goal are found by an ordinary walk from its complement. Each side drops what its pagoda
//! functions rule out, and the one with the narrower level goes on, until both are at the same move:
//!
//! ```text
//!   forwards     o o . o    1->3    . . o o
//!   backwards    o . o o    4->2    o o . .    which is . . o o with pegs and gaps exchanged
//! ```
//!
//! What both have reached is on the way to a win. From there the walks go on through each other's
//! levels, and keep only what those hold, which gives all that can be won at every move.

use super::earliest::trace_back;
use super::growth::Growth;
use super::layout::Layout;
use super::level::{Level, Mass};
use super::walk::Walk;
use crate::error::Result;
use crate::game::{Jump, Position, Problem, Symmetry};
use crate::limits::Limits;
use crate::pagoda::Pool;

/// The widest level that the other side's pagoda functions are aimed at.
const MOST_ENDS: u64 = 2000;

pub struct Meeting<'a> {
    /// Its symmetries keep the starts, as a set, and the ends.
    walk: Walk<'a, ()>,
    forwards: Side,
    /// `None` if the ends are the complements of the starts, so that one walk serves both ways.
    backwards: Option<Side>,
    /// The moves in a win. `None` if the ends have more pegs than the starts.
    length: Option<usize>,
    positions_met: u64,
}

struct Side {
    /// By the number of moves made. All but the last hold some position.
    levels: Vec<Level<()>>,
    pool: Pool,
    growth: Growth,
}

impl<'a> Meeting<'a> {
    /// The `starts` have one number of pegs, and so have the `ends`. There are some of each, all of
    /// one position class and on the board of `problem`.
    pub fn new(
        problem: &'a Problem,
        starts: &[Position],
        ends: &[Position],
        limits: &'a Limits,
    ) -> Result<Self> {
        let board = problem.board();
        let exchanged =
            |positions: &[Position]| sorted(positions.iter().map(|&at| board.complement(at)));
        let keeps = |symmetry: &Symmetry, set: &[Position]| {
            set.iter()
                .all(|&at| set.binary_search(&symmetry.of(at)).is_ok())
        };
        let start_set = sorted(starts.iter().copied());
        let end_set = sorted(ends.iter().copied());
        let allow = |symmetry: &Symmetry| keeps(symmetry, &start_set) && keeps(symmetry, &end_set);
        let layout = Layout::new(board, Position::EMPTY, allow);
        let side = |origins: &[Position], targets: Vec<Position>| -> Result<Side> {
            Ok(Side {
                levels: vec![Level::of(&layout, origins, limits)?],
                pool: Pool::new(board, origins[0], targets),
                growth: Growth::default(),
            })
        };
        let forwards = side(starts, ends.to_vec())?;
        let mut backwards = None;
        if exchanged(starts) != end_set {
            backwards = Some(side(&exchanged(ends), exchanged(starts))?);
        }
        Ok(Self {
            walk: Walk::with_layout(problem, layout, limits)?,
            forwards,
            backwards,
            length: starts[0].pegs().checked_sub(ends[0].pegs()),
            positions_met: 0,
        })
    }

    /// How many moves the two sides are apart; 0 also if one has run out of positions.
    pub fn moves_apart(&self) -> usize {
        let sides = [&self.forwards, self.backwards()];
        if sides.iter().any(|side| side.last().is_empty()) {
            return 0;
        }
        let made = sides[0].depth() + sides[1].depth();
        self.length.unwrap_or(0).saturating_sub(made)
    }

    /// Walks on until the sides meet, or so many positions have been met in all. Says whether they do.
    pub fn advance(&mut self, most_positions: u64) -> Result<bool> {
        while self.moves_apart() > 0 {
            if self.positions_met >= most_positions {
                return Ok(false);
            }
            let apart = self.moves_apart();
            let is_forwards = self.forwards.last().len() <= self.backwards().last().len();
            let side = match &mut self.backwards {
                Some(side) if !is_forwards => side,
                _ => &mut self.forwards,
            };
            let Walk {
                layout,
                cpu,
                limits,
                ..
            } = &self.walk;
            let pegs = side.last().pegs;
            side.growth
                .check(&layout.board, pegs, apart / 2, limits.positions())?;
            let next = self.walk.step_copying(side.last(), self.positions_met)?;
            let next = next.pruned(&mut side.pool, layout, *cpu, limits)?;
            self.positions_met += next.len();
            side.growth = side.growth.then(next.len() as f64);
            let mut nearer_ends = Vec::new();
            // One walk that serves both ways may take a step past the middle.
            if next.len() <= MOST_ENDS
                && next.count_with_images(layout, |()| true) <= MOST_ENDS
                && apart > 2
            {
                let images = next.entries(layout).flat_map(|(at, ())| layout.images(at));
                nearer_ends = sorted(images.map(|at| layout.board.complement(at)));
            }
            side.levels.push(next);
            if !nearer_ends.is_empty() {
                let other = self.backwards.as_mut().filter(|_| is_forwards);
                other.unwrap_or(&mut self.forwards).pool.aim_at(nearer_ends);
            }
            limits.progress.advance((apart - self.moves_apart()) as u64);
        }
        Ok(true)
    }

    /// The moves of a win from one of the starts, if there is any.
    pub fn line(&mut self) -> Result<Option<Vec<Jump>>> {
        let Some(Middle {
            level,
            moves_made,
            moves_left,
        }) = self.middle()?
        else {
            return Ok(None);
        };
        let layout = &self.walk.layout;
        let (exchanged, ()) = level
            .entries(layout)
            .next()
            .expect("the middle is not empty");
        let position = layout.board.complement(exchanged);
        let mut moves = trace_back(layout, &self.forwards.levels[..moves_made], position);
        let undone = trace_back(layout, &self.backwards().levels[..moves_left], exchanged);
        moves.extend(undone.into_iter().rev());
        Ok(Some(moves))
    }

    /// What can be won, and `None` if nothing can.
    pub fn into_winnable(mut self) -> Result<Option<Winnable>> {
        let Some(Middle {
            mut level,
            moves_made,
            moves_left,
        }) = self.middle()?
        else {
            return Ok(None);
        };
        let Walk { layout, limits, .. } = &self.walk;
        let mut nearer_start = Vec::new();
        for reached in self.forwards.levels[..moves_made].iter().rev() {
            let next = self
                .walk
                .step_copying(&level, 0)?
                .met_by(reached, layout, limits)?;
            nearer_start.push(std::mem::replace(&mut level, next));
        }
        let mut exchanged = self.backwards.unwrap_or(self.forwards).levels;
        exchanged.truncate(moves_left);
        exchanged.extend(nearer_start);
        exchanged.push(level);
        exchanged.reverse();
        Ok(Some(Winnable {
            layout: self.walk.layout,
            exchanged,
        }))
    }

    fn middle(&mut self) -> Result<Option<Middle>> {
        self.advance(u64::MAX)?;
        let moves_made = self.forwards.depth();
        let Some(moves_left) = self
            .length
            .and_then(|length| length.checked_sub(moves_made))
        else {
            return Ok(None);
        };
        let Some(from_end) = self.backwards().levels.get(moves_left) else {
            return Ok(None);
        };
        let Walk { layout, limits, .. } = &self.walk;
        let level = from_end
            .copy(limits)?
            .met_by(self.forwards.last(), layout, limits)?;
        if level.is_empty() {
            return Ok(None);
        }
        Ok(Some(Middle {
            level,
            moves_made,
            moves_left,
        }))
    }

    fn backwards(&self) -> &Side {
        self.backwards.as_ref().unwrap_or(&self.forwards)
    }
}

/// Where the two sides meet.
struct Middle {
    /// What both have reached, with pegs and gaps exchanged.
    level: Level<()>,
    moves_made: usize,
    moves_left: usize,
}

impl Side {
    fn depth(&self) -> usize {
        self.levels.len() - 1
    }

    fn last(&self) -> &Level<()> {
        &self.levels[self.depth()]
    }
}

/// Tells, of the positions that the starts can reach, which can reach an end.
pub struct Winnable {
    pub(super) layout: Layout,
    /// By the number of moves made, with pegs and gaps exchanged. Each holds all the positions that
    /// can be reached and won, and none that cannot be won.
    exchanged: Vec<Level<()>>,
}

impl Winnable {
    /// Whether one of the starts can be won.
    pub fn has_start(&self, start: Position) -> bool {
        self.exchanged[0].contains(&self.layout, self.layout.board.complement(start))
    }

    /// What can be won of a `level` of this layout, after so many moves.
    pub(super) fn keep<T: Mass>(
        &self,
        level: Level<T>,
        moves_made: usize,
        limits: &Limits,
    ) -> Result<Level<T>> {
        level.met_by(&self.exchanged[moves_made], &self.layout, limits)
    }
}

fn sorted(positions: impl Iterator<Item = Position>) -> Vec<Position> {
    let mut positions: Vec<Position> = positions.collect();
    positions.sort_unstable();
    positions.dedup();
    positions
}
