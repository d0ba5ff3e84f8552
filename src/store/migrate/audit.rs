//! Checking stored work that has no sketch of its policy, by doing some of it again.
//!
//! What is cheap is done again whole, and must come out the same. Of a long row the first games and
//! some of the groups are, and the rest must be likely beside them. So must exact odds that would
//! take long to find again.

use std::ops::Range;

use peglab_engine::error::{ErrorKind, Result};
use peglab_engine::estimate::{self, Design, Target, Walk};
use peglab_engine::exact::{Explanation, Odds, explain, odds};
use peglab_engine::game::Problem;
use peglab_engine::limits::Limits;
use peglab_engine::policy::{Policy, states_weights};
use peglab_engine::sample::{GroupSums, Sampler, Tally};
use rayon::prelude::*;

use crate::store::identity::Conduct;

/// The games that are played again for one policy, over all its seeds and shards; fewer if it
/// searches. A row that is long enough has this part of its games played again instead.
const GAMES: u64 = 100_000;
const SEARCHED_GAMES: u64 = 1000;
const PART: u64 = 100;
/// The groups that are played again have about this part as many games.
const GROUPED_PART: u64 = 10;
/// Exact work is done again up to so many positions, and beyond them is set against so many games.
const POSITIONS: u64 = 1_000_000;
const GAMES_FOR_ODDS: u64 = 20_000;
/// How far figures may differ, as a part of the larger. A network rounds in 32 bits.
const TOLERANCE: f64 = 1e-9;
const FOREIGN_TOLERANCE: f64 = 1e-4;
/// A count is unlikely if the chance of one so far off is below e to the minus this.
const MOST_SURPRISE: f64 = 30.0;

const AUDITING: &str = "checking the work of an earlier release against a replay of some of it";
const UNCHECKED: &str = "there is too little memory to check all the work of an earlier release";

/// One policy on one problem, as it plays today.
pub struct Audit<'a> {
    pub problem: &'a Problem,
    pub policy: &'a dyn Policy,
    pub is_foreign: bool,
    pub limits: &'a Limits,
}

/// Consecutive games of one row.
pub struct StoredRow<'a> {
    pub seed: u64,
    pub tally: &'a Tally,
    /// For each round number of games that the row passed: that number, and the wins so far.
    pub wins_after: &'a [(u64, u64)],
    pub groups: &'a GroupSums,
}

impl Audit<'_> {
    /// How the policy behind some work is known from now on; `None` if it is another. That is what
    /// `check` finds, by putting the work to this audit.
    pub fn conduct(
        &self,
        check: impl FnOnce() -> Result<Option<Conduct>>,
    ) -> Result<Option<Conduct>> {
        if self.policy.rolls_own_dice() {
            return Ok(Some(Conduct::AsWritten));
        }
        let progress = &self.limits.progress;
        progress.notice_once(AUDITING.to_string(), AUDITING);
        let prepared = self.policy.prepare(self.problem, self.limits);
        match prepared.and_then(|()| check()) {
            // What cannot be done again cannot be added to either, and is checked once it can.
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                progress.notice_once(UNCHECKED.to_string(), UNCHECKED);
                Ok(Some(Conduct::Unchecked))
            }
            outcome => outcome,
        }
    }

    /// The `rows` begin with the game `first`, and are one of so many `shards`.
    pub fn are_its_games(&self, rows: &[StoredRow<'_>], first: u64, shards: u64) -> Result<bool> {
        let in_all = if states_weights(self.policy) {
            GAMES
        } else {
            SEARCHED_GAMES
        };
        let allowance = in_all.div_ceil(shards * rows.len().max(1) as u64);
        let replayed = |row: &StoredRow<'_>| {
            let games = row.tally.games();
            games.min(allowance.max(games / PART))
        };
        let games = rows.iter().map(replayed).sum();
        if games == 0 {
            return Ok(true);
        }
        let sampler = Sampler::new(self.problem, self.policy, games, self.limits)?;
        for row in rows {
            let replay = Replay {
                sampler: &sampler,
                row,
            };
            let is_whole = replayed(row) == row.tally.games();
            if !replay.begins_with(first..first + replayed(row))?
                || !is_whole && !replay.has_groups(first, allowance.div_ceil(GROUPED_PART))?
            {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Makes the first and the last of the `stored` walks again. They begin with the walk `first`.
    pub fn are_its_walks(
        &self,
        stored: &[Walk],
        design: &Design,
        seed: u64,
        first: u64,
    ) -> Result<bool> {
        let target = Target::WinRate(self.policy);
        let mut walks = stored.iter().enumerate();
        for (place, walk) in [walks.next(), walks.next_back()].into_iter().flatten() {
            let index = first + place as u64;
            let indices = index..index + 1;
            let again = estimate::walks(self.problem, target, design, seed, indices, self.limits)?;
            if !self.is_close(walk.value, again[0].value) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn are_its_odds(&self, stored: &Odds) -> Result<bool> {
        let stored = stored.by_outcome();
        match self.if_cheap(|limits| odds(self.problem, self.policy, limits))? {
            Some(found) => {
                let mut pairs = stored.iter().zip(found.by_outcome());
                Ok(pairs.all(|(&stored, &found)| self.is_close(stored, found)))
            }
            None => Ok(is_likely(&self.sample()?, stored.iter().copied())),
        }
    }

    pub fn is_its_explanation(&self, stored: &Explanation) -> Result<bool> {
        let stored = stored.by_move.iter().map(|after| after.still_winnable);
        match self.if_cheap(|limits| explain(self.problem, self.policy, limits))? {
            Some(found) => {
                let mut pairs = stored.zip(found.by_move);
                Ok(pairs.all(|(stored, found)| self.is_close(stored, found.still_winnable)))
            }
            // What is winnable after the last move is won, and wins are the first outcome.
            None => Ok(is_likely(&self.sample()?, stored.rev().take(1))),
        }
    }

    fn if_cheap<T>(&self, work: impl FnOnce(&Limits) -> Result<T>) -> Result<Option<T>> {
        let too_large = [ErrorKind::TooManyPositions, ErrorKind::OutOfMemory];
        match work(&self.limits.clone().with_fewer_positions(POSITIONS)) {
            Err(error) if too_large.contains(&error.kind()) => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    fn sample(&self) -> Result<Tally> {
        let sampler = Sampler::new(self.problem, self.policy, GAMES_FOR_ODDS, self.limits)?;
        sampler.play(0, 0..GAMES_FOR_ODDS)
    }

    fn is_close(&self, one: f64, other: f64) -> bool {
        let tolerance = if self.is_foreign {
            FOREIGN_TOLERANCE
        } else {
            TOLERANCE
        };
        (one - other).abs() <= tolerance * one.max(other)
    }
}

/// Games of a stored row, played again.
struct Replay<'a> {
    sampler: &'a Sampler<'a>,
    row: &'a StoredRow<'a>,
}

impl Replay<'_> {
    /// Whether the games with these `indices` fit the row's counts as its first games.
    fn begins_with(&self, indices: Range<u64>) -> Result<bool> {
        let mut tally = self
            .sampler
            .play(self.row.seed, indices.start..indices.start)?;
        let milestones = self.row.wins_after.iter();
        let milestones = milestones.filter(|(games, _)| indices.contains(games));
        let stops = milestones.map(|&(games, wins)| (games, Some(wins)));
        for (stop, wins) in stops.chain([(indices.end, None)]) {
            let next = indices.start + tally.games()..stop;
            tally = tally.plus(&self.sampler.play(self.row.seed, next)?);
            if wins.is_some_and(|wins| wins != tally.wins()) {
                return Ok(false);
            }
        }
        let whole = self.row.tally;
        if tally.games() == whole.games() {
            return Ok(tally == *whole);
        }
        let share = |&games: &u64| games as f64 / whole.games() as f64;
        Ok(is_likely(&tally, whole.by_outcome().iter().map(share)))
    }

    /// Whether the first groups, of about so many `games` together, leave the pegs that they did.
    /// The row begins with the game `first`.
    fn has_groups(&self, first: u64, games: u64) -> Result<bool> {
        let mut replayed = 0;
        for (indices, stored_pegs) in self.row.groups.pegs_by_group(first) {
            if replayed >= games {
                break;
            }
            replayed += indices.len() as u64;
            let pegs_after = |index: u64| {
                let tally = self.sampler.play(self.row.seed, index..index + 1)?;
                Ok(tally.mean_pegs().unwrap_or_default())
            };
            let pegs: Result<f64> = indices.into_par_iter().map(pegs_after).sum();
            if pegs?.round() as u32 != stored_pegs {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Whether each count of `tally` could well come from its outcome's chance, by Chernoff's bound.
/// That holds too for games that are drawn from a larger tally.
fn is_likely(tally: &Tally, chances: impl Iterator<Item = f64>) -> bool {
    let games = tally.games();
    let surprise = |count: u64, chance: f64| match count {
        0 => 0.0,
        _ => count as f64 * libm::log(count as f64 / (games as f64 * chance.max(0.0))),
    };
    let mut pairs = tally.by_outcome().iter().zip(chances);
    pairs.all(|(&count, chance)| {
        surprise(count, chance) + surprise(games - count, 1.0 - chance) <= MOST_SURPRISE
    })
}
