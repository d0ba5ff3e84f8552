//! Walks through the positions that can still be won, and no others.

use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::level::{Level, Mass};
use super::meeting::Meeting;
use super::walk::Walk;
use crate::error::{Error, Result};
use crate::game::{Position, Problem};
use crate::limits::Limits;

/// The wins of one problem, from [`count_wins`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WinCounts {
    /// The games that are won.
    pub wins: u128,
    /// The positions that can be reached and still be won, by the number of moves made, from 0.
    pub winnable: Vec<u64>,
    /// The chance that random play wins.
    pub random_probability: f64,
}

/// The games that come to a position.
#[derive(Clone, Copy, Default)]
struct Arrivals {
    /// Unaligned, so that a level takes a quarter less memory.
    games: [u8; 16],
    /// Their chance under random play.
    chance: f64,
}

impl Arrivals {
    fn new(games: u128, chance: f64) -> Self {
        Self {
            games: games.to_ne_bytes(),
            chance,
        }
    }

    fn games(self) -> u128 {
        u128::from_ne_bytes(self.games)
    }
}

impl Mass for Arrivals {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self::new(self.games().plus(other.games()), self.chance + other.chance)
    }
}

/// Counts the wins of `problem`, on most boards in much less time and memory than [`enumerate`](crate::enumerate).
///
/// # Errors
/// If there are too many wins to count in 128 bits, or the work passes `limits` or is stopped.
pub fn count_wins(problem: &Problem, limits: &Limits) -> Result<WinCounts> {
    let mut winnable = vec![0; problem.start().pegs()];
    let mut won = Arrivals::default();
    let share = |own: Arrivals, moves| Arrivals::new(own.games(), own.chance / moves as f64);
    walk_winnable(
        problem,
        limits,
        Arrivals::new(1, 1.0),
        share,
        |layout, level| {
            winnable[problem.start().pegs() - level.pegs] =
                level.count_with_images(layout, |_| true);
            if level.pegs == 1 {
                won = level.total();
            }
            Ok(())
        },
    )?;
    if won.games() == u128::MAX {
        let error = Error::failed("there are too many wins to count in 128 bits");
        return Err(error.help("choose a smaller board or fewer pegs, or try `estimate`"));
    }
    Ok(WinCounts {
        wins: won.games(),
        winnable,
        random_probability: won.chance.min(1.0),
    })
}

/// The positions of a problem that can be reached and won.
pub struct WinnableSet {
    start_pegs: usize,
    layout: Option<Layout>,
    /// By the number of moves made.
    levels: Vec<Level<()>>,
}

impl WinnableSet {
    pub fn new(problem: &Problem, limits: &Limits) -> Result<Self> {
        let mut levels = Vec::new();
        let layout = walk_winnable(
            problem,
            limits,
            (),
            |(), _| (),
            |layout, level| {
                levels.push(level.filter(layout, limits, |_| true)?);
                Ok(())
            },
        )?;
        Ok(Self {
            start_pegs: problem.start().pegs(),
            layout,
            levels,
        })
    }

    pub fn contains(&self, position: Position) -> bool {
        let find = || {
            let level = self
                .levels
                .get(self.start_pegs.checked_sub(position.pegs())?)?;
            level.get(self.layout.as_ref()?, position)
        };
        find().is_some()
    }
}

/// Shows `visit` each level of the positions that can be won, and returns their layout. A move
/// carries `share(mass, number_of_moves)` of its position's mass.
pub(super) fn walk_winnable<T: Mass>(
    problem: &Problem,
    limits: &Limits,
    first_mass: T,
    share: impl Fn(T, usize) -> T + Sync,
    mut visit: impl FnMut(&Layout, &Level<T>) -> Result<()>,
) -> Result<Option<Layout>> {
    let ends: Vec<Position> = problem
        .possible_finishes()
        .holes()
        .map(Position::only)
        .collect();
    if ends.is_empty() {
        return Ok(None);
    }
    let length = problem.start().pegs() - 1;
    let task = format!("finding what can be won, {problem}");
    limits.progress.begin(&task, 2 * length as u64);
    let meeting = Meeting::new(problem, &[problem.start()], &ends, limits)?;
    let Some(winnable) = meeting.into_winnable()? else {
        return Ok(None);
    };
    let walk = Walk::with_layout(problem, winnable.layout.clone(), limits)?;
    let mut level = walk.first_level(first_mass)?;
    visit(&walk.layout, &level)?;
    for moves_made in 1..=length {
        let next = walk.step_sharing(level, 0, &share)?.next;
        level = winnable.keep(next, moves_made, limits)?;
        visit(&walk.layout, &level)?;
        limits.progress.advance(1);
    }
    Ok(Some(winnable.layout))
}
