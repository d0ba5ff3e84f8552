//! The full enumeration: how many positions and games there are, move by move.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv};
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::level::{Level, Mass};
use super::walk::Walk;
use super::{Odds, Tablebase, odds};
use crate::error::{Error, Result};
use crate::game::{Hole, Position, Problem};
use crate::limits::Limits;
use crate::policy::Rule;

/// The most positions for which the chance of a random win is also tried as a fraction.
const MAX_POSITIONS_FOR_FRACTION: u64 = 100_000;

/// The counts of all games and positions of one problem, from [`enumerate`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Census {
    /// The possible games, which are the sequences of moves that cannot go on.
    pub games: u128,
    /// The games that are won.
    pub wins: u128,
    /// The wins that end in a hole that has every neighbour of its lattice.
    pub interior_wins: u128,
    /// The wins that end in a hole that was empty at the start.
    pub wins_at_start: u128,
    /// The moves in the shortest game.
    pub shortest_game: usize,
    /// The games that are so short.
    pub shortest_games: u128,
    /// By the number of moves made, from 0.
    pub levels: Vec<LevelCounts>,
    /// The holes in which any win ends, in order.
    pub finishes: Vec<Finish>,
    /// The odds of random play.
    pub random: Odds,
    /// The chance that random play wins, on a board small enough for a fraction.
    #[doc(hidden)]
    pub random_fraction: Option<Ratio<u128>>,
}

/// The positions and games after some number of moves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LevelCounts {
    /// The pegs in each of these positions.
    pub pegs: usize,
    /// The positions that can be reached.
    pub positions: u64,
    /// The same, counting once those that a symmetry of the start joins.
    pub up_to_symmetry: u64,
    /// The sequences of so many moves.
    pub sequences: u128,
    /// The games that end here.
    pub ending: u128,
    /// The positions that can still be won.
    pub winnable: u64,
}

/// A hole in which wins end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finish {
    /// The hole of the last peg.
    pub hole: Hole,
    /// The games that end there.
    pub wins: u128,
}

impl Census {
    /// The levels at which any game ends, the fewest pegs first.
    #[doc(hidden)]
    pub fn endings(&self) -> impl Iterator<Item = &LevelCounts> {
        self.levels.iter().rev().filter(|level| level.ending > 0)
    }

    /// The fraction of all games that end at `level`.
    #[doc(hidden)]
    pub fn sequence_share(&self, level: &LevelCounts) -> f64 {
        level.ending as f64 / self.games as f64
    }

    /// The wins that end in `hole`.
    #[doc(hidden)]
    pub fn wins_in(&self, hole: Hole) -> u128 {
        wins_among(&self.finishes, Position::only(hole))
    }
}

fn wins_among(finishes: &[Finish], holes: Position) -> u128 {
    let among = finishes.iter().filter(|finish| holes.has_peg(finish.hole));
    among.map(|finish| finish.wins).sum()
}

/// Counts every game and position of `problem`.
///
/// ```
/// # use peglab_engine::{Limits, Problem, enumerate};
/// let problem = Problem::parse("triangle", "1", "any")?;
/// let census = enumerate(&problem, &Limits::default())?;
/// assert_eq!(census.games, 568_630);
/// assert_eq!(census.wins, 29_760);
/// assert_eq!(census.shortest_game, 6);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If there are too many games to count in 128 bits, or the work passes `limits` or is stopped.
pub fn enumerate(problem: &Problem, limits: &Limits) -> Result<Census> {
    let Counts {
        games,
        mut levels,
        finishes,
    } = count_games(problem, 1, limits)?;
    if !finishes.is_empty() {
        let winnable = Tablebase::new(problem, limits)?.winnable_counts();
        for (level, count) in levels.iter_mut().zip(winnable) {
            level.winnable = count;
        }
    }
    let positions: u64 = levels.iter().map(|level| level.positions).sum();
    let random_fraction = if positions <= MAX_POSITIONS_FOR_FRACTION {
        random_win_fraction(problem, limits)?
    } else {
        None
    };
    let first_ending = levels.iter().position(|level| level.ending > 0);
    let shortest_game = first_ending.expect("every game ends");
    Ok(Census {
        games,
        wins: finishes.iter().map(|finish| finish.wins).sum(),
        interior_wins: wins_among(&finishes, problem.board().interior()),
        wins_at_start: wins_among(&finishes, problem.vacancies()),
        shortest_game,
        shortest_games: levels[shortest_game].ending,
        levels,
        finishes,
        random: odds(problem, &Rule::Any, limits)?,
        random_fraction,
    })
}

/// What one walk forwards can count, which is all but the winnable positions.
#[derive(Debug)]
struct Counts {
    games: u128,
    levels: Vec<LevelCounts>,
    finishes: Vec<Finish>,
}

/// Walks with the number of sequences that reach a position as its mass. Each sequence counts
/// `weight` times.
fn count_games(problem: &Problem, weight: u128, limits: &Limits) -> Result<Counts> {
    let walk = Walk::new(problem, limits, |_| true)?;
    let mut level = walk.first_level(weight)?;
    let task = format!("counting games, {problem}");
    limits.progress.begin(&task, level.pegs as u64);

    let mut levels = Vec::new();
    let mut finishes = Vec::new();
    while !level.is_empty() {
        if level.pegs == 1 {
            finishes = finishes_of(problem, &walk.layout, &level);
        }
        let mut counts = LevelCounts {
            pegs: level.pegs,
            positions: level.count_with_images(&walk.layout, |_| true),
            up_to_symmetry: level.len(),
            sequences: level.total(),
            ending: 0,
            winnable: 0,
        };
        // Every move carries on all the sequences that reach its position.
        let step = walk.step_sharing(level, 0, |sequences, _| sequences)?;
        counts.ending = step.ended;
        levels.push(counts);
        level = step.next;
        limits.progress.advance(1);
    }

    // Every sequence is part of a game, so a count that stuck at the maximum anywhere shows here.
    let games = levels.iter().map(|level| level.ending).fold(0, u128::plus);
    if games == u128::MAX {
        let error = Error::failed("there are too many games to count in 128 bits");
        return Err(error.help("choose a smaller board or fewer pegs, or try `estimate`"));
    }
    Ok(Counts {
        games,
        levels,
        finishes,
    })
}

/// The wins in each hole, in order, from the level of one peg.
fn finishes_of(problem: &Problem, layout: &Layout, level: &Level<u128>) -> Vec<Finish> {
    let mut finishes = Vec::new();
    for (position, games) in level.entries(layout) {
        // The games are those of all the images together, and each has as many.
        let holes: Position = layout.images(position).flat_map(Position::holes).collect();
        let wins = games / holes.pegs() as u128;
        for hole in holes.holes() {
            if problem.is_won(Position::only(hole)) {
                finishes.push(Finish { hole, wins });
            }
        }
    }
    finishes.sort_unstable();
    finishes
}

/// A fraction, or `None` once it has outgrown 128 bits.
#[derive(Clone, Copy)]
struct Fraction(Option<Ratio<u128>>);

impl Fraction {
    fn whole(number: u128) -> Self {
        Self(Some(Ratio::from(number)))
    }

    fn divided_by(self, parts: usize) -> Self {
        let parts = Ratio::from(parts as u128);
        Self(self.0.and_then(|ratio| ratio.checked_div(&parts)))
    }
}

impl Default for Fraction {
    fn default() -> Self {
        Self::whole(0)
    }
}

impl Mass for Fraction {
    fn plus(self, other: Self) -> Self {
        match (self.0, other.0) {
            (Some(a), Some(b)) => Self(a.checked_add(&b)),
            _ => Self(None),
        }
    }
}

/// The chance that random play wins, unless it outgrows 128 bits on the way.
fn random_win_fraction(problem: &Problem, limits: &Limits) -> Result<Option<Ratio<u128>>> {
    let walk = Walk::new(problem, limits, |symmetry| problem.goal_has(symmetry))?;
    let mut level = walk.first_level(Fraction::whole(1))?;
    while level.pegs > 1 {
        level = walk.step_sharing(level, 0, Fraction::divided_by)?.next;
    }
    let won = level.filter(&walk.layout, limits, |position| problem.is_won(position))?;
    Ok(won.total().0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::ErrorKind;

    #[test]
    fn counts_are_exact_up_to_128_bits_and_refused_beyond() {
        const GAMES: u128 = 568_630;
        let problem = Problem::parse("triangle", "1", "any").unwrap();
        let count = |weight| count_games(&problem, weight, &Limits::default());

        let largest = u128::MAX / GAMES;
        assert_eq!(count(largest).unwrap().games, largest * GAMES);
        // The first overflows only in the final total; the others within the sums of a block.
        for weight in [largest + 1, u128::MAX / 100, 1 << 127] {
            let error = count(weight).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Failed);
            assert!(error.to_string().contains("128 bits"), "{error}");
        }
    }
}
