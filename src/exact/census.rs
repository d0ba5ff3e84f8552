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

/// Everything that `enumerate` tells of one problem.
#[derive(Clone, Debug)]
pub struct Census {
    /// By the number of moves made.
    pub levels: Vec<LevelCounts>,
    /// The wins that end in each hole where any does.
    pub finishes: Vec<(Hole, u128)>,
    pub games: u128,
    pub random: Odds,
    /// The chance that random play wins, on a board small enough for a fraction.
    pub random_fraction: Option<Ratio<u128>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LevelCounts {
    pub pegs: usize,
    pub positions: u64,
    pub up_to_symmetry: u64,
    pub sequences: u128,
    pub ending: u128,
    pub winnable: u64,
}

impl Census {
    pub fn wins_in(&self, holes: Position) -> u128 {
        self.finishes
            .iter()
            .filter(|finish| holes.has_peg(finish.0))
            .map(|finish| finish.1)
            .sum()
    }

    /// All wins, those that end in an interior hole, and those that end where the start is empty.
    pub fn wins_by_place(&self, problem: &Problem) -> [u128; 3] {
        let board = problem.board();
        [
            board.holes().collect(),
            board.interior(),
            problem.vacancies(),
        ]
        .map(|holes| self.wins_in(holes))
    }

    /// Each number of pegs that a game can leave, with its games and their share of all.
    pub fn outcomes(&self) -> impl Iterator<Item = (usize, u128, f64)> {
        let ends = self.levels.iter().rev().filter(|level| level.ending > 0);
        ends.map(|level| {
            (
                level.pegs,
                level.ending,
                level.ending as f64 / self.games as f64,
            )
        })
    }

    /// The moves in the shortest game, and how many games are that short.
    pub fn shortest(&self) -> (usize, u128) {
        self.levels
            .iter()
            .map(|level| level.ending)
            .enumerate()
            .find(|&(_, ending)| ending > 0)
            .unwrap_or_default()
    }
}

pub fn census(problem: &Problem, limits: &Limits) -> Result<Census> {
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
                finishes.extend(at_goal.map(|hole| (hole, games / images.pegs() as u128)));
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
    Ok(Census {
        levels,
        finishes,
        games,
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
