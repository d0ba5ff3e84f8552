//! Labelled positions, to train and test a learner of one's own on.
//!
//! Each position gets a *ticket*, a hash of its pegs and the seed. Taking those with the lowest
//! tickets is then a draw without replacement that does not depend on the order they are met in.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::exact::{Tablebase, WIN};
use crate::game::{Board, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Dice, Policy, Seed};
use crate::sample::record_game;

/// Games are played in rounds of so many, until one brings no position that is wanted.
const GAMES_PER_ROUND: u64 = 2048;
const MOST_GAMES_PER_POSITION: u64 = 100;
/// The memory for each position, in the lists and sets that it passes through.
const BYTES_PER_POSITION: usize = 80;

/// Which positions [`positions`] is to draw.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Draw<'a> {
    /// How many. There are fewer if no more can be had.
    pub count: usize,
    /// It decides the draw and the split.
    pub seed: u64,
    /// Whose games they come from. Without one, all that can be reached are equally likely.
    pub policy: Option<&'a dyn Policy>,
    /// Whether as many can be won as cannot.
    pub is_balanced: bool,
    /// The share that is set aside for testing.
    pub test_share: f64,
}

impl Draw<'_> {
    /// So many of all the positions, a fifth of them for testing. [`positions`] has an example.
    pub fn new(count: usize, seed: u64) -> Self {
        Self {
            count,
            seed,
            policy: None,
            is_balanced: false,
            test_share: 0.2,
        }
    }
}

/// A position, and the truth about it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Labelled {
    /// The pegs.
    pub position: Position,
    /// Whether it can still be won.
    pub is_winnable: bool,
    /// The fewest pegs that it can leave, at the goal or not.
    pub fewest_pegs: usize,
    /// Whether it is for testing. All its images under the board's symmetries agree in that.
    pub is_test: bool,
}

/// Different positions of `problem`, in a random order.
///
/// ```
/// # use peglab_engine::{Draw, Limits, Problem, positions};
/// let problem = Problem::parse("triangle", "1", "any")?;
/// let mut draw = Draw::new(100, 0);
/// draw.is_balanced = true;
/// let drawn = positions(&problem, &draw, &Limits::default())?;
/// assert_eq!(drawn.iter().filter(|labelled| labelled.is_winnable).count(), 50);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If solving every position passes `limits` or is stopped, or the policy fails.
pub fn positions(problem: &Problem, draw: &Draw<'_>, limits: &Limits) -> Result<Vec<Labelled>> {
    if !(0.0..=1.0).contains(&draw.test_share) {
        return Err(Error::input("the share for testing must be from 0 to 1"));
    }
    let tablebase = Tablebase::new(problem, limits)?;
    let key = Seed::mix(draw.seed);
    let ticket = |position: Position| Seed::mix(Seed::mix(position.digest()) ^ key);
    let mut kinds = Kinds::new(draw, &tablebase);
    let most: usize = kinds.wanted.iter().sum();
    let _memory = limits.reserve(most.saturating_mul(BYTES_PER_POSITION))?;
    match draw.policy {
        None => kinds.fill_from_all(&tablebase, ticket, limits)?,
        Some(policy) => kinds.fill_from_games(problem, policy, draw.seed, &tablebase, limits)?,
    }
    let mut drawn = kinds.into_even();
    drawn.par_sort_unstable_by_key(|&(position, _)| Seed::mix(ticket(position)));
    let label = |(position, outcome): (Position, usize)| Labelled {
        position,
        is_winnable: outcome == WIN,
        fewest_pegs: outcome.max(1),
        is_test: is_test(problem.board(), position, draw),
    };
    Ok(drawn.into_par_iter().map(label).collect())
}

fn is_test(board: &Board, position: Position, draw: &Draw<'_>) -> bool {
    let least = board.group().least_image(position);
    Dice::new(!draw.seed, least.digest()).fraction() < draw.test_share
}

/// The positions that are being drawn, with their outcomes: of one kind, or lost and winnable apart.
struct Kinds {
    /// How many there are of each kind.
    available: Vec<u64>,
    wanted: Vec<usize>,
    drawn: Vec<Vec<(Position, usize)>>,
}

impl Kinds {
    fn new(draw: &Draw<'_>, tablebase: &Tablebase) -> Self {
        let all = tablebase.count(|_| true);
        let mut available = vec![all];
        let mut wanted = vec![draw.count];
        if draw.is_balanced {
            let winnable = tablebase.count(|outcome| outcome == WIN);
            available = vec![all - winnable, winnable];
            wanted = vec![draw.count.div_ceil(2), draw.count / 2];
        }
        for (wanted, &available) in wanted.iter_mut().zip(&available) {
            *wanted = available.min(*wanted as u64) as usize;
        }
        Self {
            drawn: vec![Vec::new(); wanted.len()],
            available,
            wanted,
        }
    }

    fn kind_of(&self, outcome: usize) -> usize {
        usize::from(self.wanted.len() > 1 && outcome == WIN)
    }

    fn fill_from_all(
        &mut self,
        tablebase: &Tablebase,
        ticket: impl Fn(Position) -> u64 + Sync,
        limits: &Limits,
    ) -> Result<()> {
        // Tickets up to these are all but sure to be enough.
        const SPARE_DEVIATIONS: f64 = 8.0;
        let highest_ticket = |(&wanted, &available): (&usize, &u64)| {
            let expected =
                wanted as f64 + SPARE_DEVIATIONS * ((wanted as f64).sqrt() + SPARE_DEVIATIONS);
            (expected / available as f64 * u64::MAX as f64) as u64
        };
        let highest: Vec<u64> = self
            .wanted
            .iter()
            .zip(&self.available)
            .map(highest_ticket)
            .collect();
        let is_drawn = |position, outcome| ticket(position) <= highest[self.kind_of(outcome)];
        let mut found = tablebase.select(is_drawn, limits)?;
        found.par_sort_unstable_by_key(|&(position, _)| ticket(position));
        found.dedup();
        for (position, outcome) in found {
            self.offer(position, outcome);
        }
        Ok(())
    }

    fn fill_from_games(
        &mut self,
        problem: &Problem,
        policy: &dyn Policy,
        seed: u64,
        tablebase: &Tablebase,
        limits: &Limits,
    ) -> Result<()> {
        policy.prepare(problem, limits)?;
        let wanted = self.wanted.iter().sum::<usize>() as u64;
        limits
            .progress
            .begin(&format!("drawing positions, {problem}"), wanted);
        let mut taken = FxHashSet::default();
        for first in (0..wanted * MOST_GAMES_PER_POSITION).step_by(GAMES_PER_ROUND as usize) {
            let play = |index| record_game(problem, policy, Dice::new(seed, index), limits);
            let indices = first..first + GAMES_PER_ROUND;
            let games: Vec<_> = if policy.rolls_own_dice() {
                indices.map(play).collect::<Result<_>>()?
            } else {
                indices.into_par_iter().map(play).collect::<Result<_>>()?
            };
            let before = taken.len();
            for game in games {
                let mut passed = vec![game.start];
                for jump in game.moves {
                    passed.push(passed[passed.len() - 1].after(jump));
                }
                for position in passed {
                    let outcome = tablebase.best(position).expect("the start reaches it");
                    if !taken.contains(&position) && self.offer(position, outcome) {
                        taken.insert(position);
                    }
                }
            }
            limits.progress.advance((taken.len() - before) as u64);
            if taken.len() == before || taken.len() as u64 == wanted {
                break;
            }
        }
        Ok(())
    }

    /// Takes a position if more of its kind are wanted.
    fn offer(&mut self, position: Position, outcome: usize) -> bool {
        let kind = self.kind_of(outcome);
        let has_room = self.drawn[kind].len() < self.wanted[kind];
        if has_room {
            self.drawn[kind].push((position, outcome));
        }
        has_room
    }

    /// If one kind has fallen short, the other is cut to match.
    fn into_even(mut self) -> Vec<(Position, usize)> {
        let counts: Vec<usize> = self.drawn.iter().map(Vec::len).collect();
        if let [lost, winnable] = counts[..]
            && lost.abs_diff(winnable) > 1
        {
            for kind in &mut self.drawn {
                kind.truncate(lost.min(winnable));
            }
        }
        self.drawn.concat()
    }
}
