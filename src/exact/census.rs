//! The full enumeration: how many positions and games there are, move by move.

use num_rational::Ratio;
use num_traits::{CheckedAdd, CheckedDiv};

use super::level::{Level, Mass};
use super::walk::Walk;
use super::{Odds, Tablebase, odds};
use crate::error::{Error, Result};
use crate::game::{Hole, Position, Problem};
use crate::limits::Limits;
use crate::policy::Rule;

/// The counts of all games and positions of one problem, from [`enumerate`].
#[derive(Clone, Debug)]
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
    pub(crate) random_fraction: Option<Ratio<u128>>,
}

/// The positions and games after some number of moves.
#[derive(Clone, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Finish {
    /// The hole of the last peg.
    pub hole: Hole,
    /// The games that end there.
    pub wins: u128,
}

impl Census {
    /// The levels at which any game ends, the fewest pegs first.
    pub(crate) fn endings(&self) -> impl Iterator<Item = &LevelCounts> {
        self.levels.iter().rev().filter(|level| level.ending > 0)
    }

    /// The fraction of all games that end at `level`.
    pub(crate) fn sequence_share(&self, level: &LevelCounts) -> f64 {
        level.ending as f64 / self.games as f64
    }

    pub(crate) fn wins_in(&self, hole: Hole) -> u128 {
        wins_among(&self.finishes, Position::only(hole))
    }
}

fn wins_among(finishes: &[Finish], holes: Position) -> u128 {
    let among = finishes.iter().filter(|finish| holes.has_peg(finish.hole));
    among.map(|finish| finish.wins).sum()
}

/// Counts every game and position of `problem`.
pub fn enumerate(problem: &Problem, limits: &Limits) -> Result<Census> {
    let walk = Walk::<u128>::new(problem, limits, |_| true)?;
    let layout = &walk.layout;
    let (mut levels, mut finishes, mut level) = (Vec::new(), Vec::new(), walk.first(1)?);
    limits
        .progress
        .begin(&format!("counting games, {problem}"), level.pegs as u64);
    while !level.is_empty() {
        if level.pegs == 1 {
            for (position, games) in level.pages.iter().flat_map(|page| page.entries(layout)) {
                let images: Position = layout
                    .symmetries
                    .iter()
                    .flat_map(|(symmetry, _)| symmetry.of(position).holes())
                    .collect();
                let at_goal = images
                    .holes()
                    .filter(|&hole| problem.goal().is_none_or(|goal| goal == hole));
                finishes.extend(at_goal.map(|hole| Finish {
                    hole,
                    wins: games / images.pegs() as u128,
                }));
            }
        }
        let (pegs, up_to_symmetry, positions, sequences) = (
            level.pegs,
            level.len(),
            level.count_all(layout, |_| true),
            total(&level),
        );
        let step = walk.spread(level, 0, |games, _| games)?;
        levels.push(LevelCounts {
            pegs,
            positions,
            up_to_symmetry,
            sequences,
            ending: step.ended,
            winnable: 0,
        });
        level = step.next;
        limits.progress.advance(1);
    }
    drop(walk);
    let games = levels.iter().map(|level| level.ending).fold(0, u128::plus);
    if games == u128::MAX {
        return Err(
            Error::failed("there are too many games to count in 128 bits")
                .help("choose a smaller board"),
        );
    }
    finishes.sort_unstable();
    if !finishes.is_empty() {
        let winnable = Tablebase::new(problem, limits)?.winnable_counts();
        levels
            .iter_mut()
            .zip(winnable)
            .for_each(|(level, count)| level.winnable = count);
    }
    let is_small = levels.iter().map(|level| level.positions).sum::<u64>() <= 100_000;
    let random_fraction = if is_small {
        random_win_fraction(problem, limits)?
    } else {
        None
    };
    let shortest_game = levels
        .iter()
        .position(|level| level.ending > 0)
        .unwrap_or(0);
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

fn total<T: Mass>(level: &Level<T>) -> T {
    level
        .pages
        .iter()
        .flat_map(|page| &page.values)
        .fold(T::default(), |sum, &mass| sum.plus(mass))
}

/// A fraction, or `None` once it has outgrown 128 bits.
#[derive(Clone, Copy)]
struct Fraction(Option<Ratio<u128>>);

impl Default for Fraction {
    fn default() -> Self {
        Self(Some(0.into()))
    }
}

impl Mass for Fraction {
    fn plus(self, other: Self) -> Self {
        Self(self.0.zip(other.0).and_then(|(a, b)| a.checked_add(&b)))
    }
}

fn random_win_fraction(problem: &Problem, limits: &Limits) -> Result<Option<Ratio<u128>>> {
    let walk = Walk::new(problem, limits, |symmetry| problem.goal_has(symmetry))?;
    let share = |mass: Fraction, moves: usize| {
        Fraction(
            mass.0
                .and_then(|mass| mass.checked_div(&(moves as u128).into())),
        )
    };
    let mut level = walk.first(Fraction(Some(1.into())))?;
    while level.pegs > 1 {
        level = walk.spread(level, 0, share)?.next;
    }
    Ok(
        total(&level.filter_map(&walk.layout, limits, |position, mass| {
            problem.is_won(position).then_some(mass)
        })?)
        .0,
    )
}
