//! Choosing how to play a policy's games, and sharing them among threads.

use std::ops::Range;

use rayon::prelude::*;

use super::formulas::FormulaPolicy;
use super::kernel::{Games, LiveGame};
use super::rules::RulePolicy;
use super::successors::{Extent, Opening, SuccessorTable};
use super::{GroupSums, Tally};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::Problem;
use crate::limits::{Limits, Progress};
use crate::policy::{Batch, Policy, PolicyPlayer, Schedule, Seed, play_out};

/// A position of a table costs about as much to build as some hundreds of moves in the rules'
/// kernel, so it takes this many games to repay it.
const KERNEL_GAMES_PER_POSITION: u64 = 1000;
/// It costs as much as a few games in the formulas' kernel, so at this rate a table that turns out
/// too large wastes little of the time.
const FORMULA_GAMES_PER_POSITION: u64 = 200;
/// A position of an opening is repaid if so many games come to it.
const VISITS_PER_OPENING_POSITION: f64 = 100.0;
/// With less likely positions, an opening would outgrow the cache.
const LEAST_CHANCE_IN_OPENING: f64 = 1e-4;
/// A table for a board as small as the 15-hole triangle is tried for fewer games.
const SMALL_TABLE_POSITIONS: u64 = 5000;
const FORMULA_GAMES_PER_SMALL_POSITION: u64 = 20;
/// A table beats a kernel only while it stays in the cache.
const MOST_CACHED_POSITIONS: u64 = 1 << 16;
/// Fewer games than this do not repay compiling a formula, and would leave a round mostly empty.
const FEWEST_FORMULA_GAMES: u64 = 32;
/// The most positions in any table.
const MOST_POSITIONS: u64 = 1 << 21;

/// The most games in one thread's task, for a kernel and for players. A task cannot be shared, and
/// a kernel's cannot be interrupted.
const KERNEL_TASK: u64 = 1 << 14;
const PLAYERS_TASK: u64 = 16;
/// The same for a kernel whose games `optimal` finishes.
const HANDING_OVER_TASK: u64 = 1 << 10;
/// To give every thread some work, a task may be up to this many times smaller than the most.
const MOST_TASK_SPLITS: u64 = 16;

/// A way to play games.
pub(super) enum Method {
    /// Look each move up in a table of all the positions that the policy reaches.
    Table(SuccessorTable),
    /// Work each move out from line bits.
    Rules(RulePolicy),
    /// Look the likeliest moves up, and work the rest out from formulas, or ask `optimal` for them.
    Formulas(Opening, FormulaPolicy),
    /// Play many games move by move, so that the policy is asked for weights in batches.
    Weights,
    /// Play one game after another, each with a player of its own.
    Players,
}

impl Method {
    /// The method that plays about so many `games` soonest, with the time to set it up.
    fn fastest(schedule: &Schedule<'_>, games: u64, limits: &Limits) -> Result<Self> {
        if schedule.policy.player().is_some() {
            return Ok(Self::Players);
        }
        // Any other method would use one answer for many games.
        if schedule.policy.rolls_own_dice() {
            return Ok(Self::Weights);
        }
        let kernel = Self::kernel(schedule, games, limits)?;
        let most_positions = match &kernel {
            Some(Self::Formulas(..)) => {
                let small = (games / FORMULA_GAMES_PER_SMALL_POSITION).min(SMALL_TABLE_POSITIONS);
                (games / FORMULA_GAMES_PER_POSITION).clamp(small, MOST_POSITIONS)
            }
            Some(_) => (games / KERNEL_GAMES_PER_POSITION).min(MOST_CACHED_POSITIONS),
            // A position costs about as much as one move by weights.
            None => games.min(MOST_POSITIONS),
        };
        if let Some(table) = SuccessorTable::new(schedule, most_positions, limits)? {
            return Ok(Self::Table(table));
        }
        Ok(kernel.unwrap_or(Self::Weights))
    }

    /// The kernel that works out the moves of `schedule`, if there is one.
    fn kernel(schedule: &Schedule<'_>, games: u64, limits: &Limits) -> Result<Option<Self>> {
        if let Some(rules) = RulePolicy::new(schedule) {
            return Ok(Some(Self::Rules(rules)));
        }
        if games < FEWEST_FORMULA_GAMES {
            return Ok(None);
        }
        let Some(formulas) = FormulaPolicy::new(schedule) else {
            return Ok(None);
        };
        let repaying_chance = VISITS_PER_OPENING_POSITION / games as f64;
        let extent = Extent {
            least_chance: repaying_chance.max(LEAST_CHANCE_IN_OPENING),
            most_positions: MOST_CACHED_POSITIONS,
            most_moves: formulas.moves(),
        };
        let opening = Opening::new(schedule, &extent, limits)?;
        Ok(Some(Self::Formulas(opening, formulas)))
    }

    /// How many of so many `games` one of so many `threads` takes at a time.
    fn task_size(&self, games: u64, threads: u64) -> u64 {
        let most = match self {
            Self::Formulas(_, formulas) if formulas.hands_over => HANDING_OVER_TASK,
            Self::Table(_) | Self::Rules(_) | Self::Formulas(..) => KERNEL_TASK,
            Self::Weights => Batch::SIZE as u64,
            Self::Players => PLAYERS_TASK,
        };
        let even_share = games.div_ceil(threads);
        even_share.clamp(most / MOST_TASK_SPLITS, most)
    }
}

/// A prepared policy, compiled for its problem.
pub struct Sampler<'a> {
    pub(super) schedule: Schedule<'a>,
    pub(super) limits: &'a Limits,
    pub(super) method: Method,
    pub(super) cpu: Cpu,
}

impl<'a> Sampler<'a> {
    /// Compiles `policy` in the way that suits about so many `games`.
    pub fn new(
        problem: &'a Problem,
        policy: &'a dyn Policy,
        games: u64,
        limits: &'a Limits,
    ) -> Result<Self> {
        let cpu = Cpu::chosen()?;
        let schedule = Schedule::new(problem, policy);
        let method = Method::fastest(&schedule, games, limits)?;
        Ok(Self {
            schedule,
            limits,
            method,
            cpu,
        })
    }

    /// How many threads have work when so many `games` are played together.
    pub fn busy_threads(&self, games: u64) -> u64 {
        let tasks = games.div_ceil(self.method.task_size(games, self.threads()));
        tasks.clamp(1, self.threads())
    }

    /// A policy with dice or a memory of its own must not have its games interleaved.
    fn threads(&self) -> u64 {
        if self.schedule.policy.rolls_own_dice() {
            1
        } else {
            rayon::current_num_threads() as u64
        }
    }

    /// The tally of the games with these indices. Telling of progress is left to the caller.
    pub fn play(&self, seed: u64, indices: Range<u64>) -> Result<Tally> {
        self.play_with_progress(seed, indices, &self.limits.progress.muted())
    }

    /// [`Self::play`], which also sums the games in groups, as far as those are kept.
    pub fn play_and_group(&self, seed: u64, indices: Range<u64>) -> Result<(Tally, GroupSums)> {
        let grouped = GroupSums::part_of(indices.clone());
        let rest = self.play(seed, indices.start.max(grouped.end)..indices.end)?;
        let (tally, sums) = self.play_tasks(seed, grouped, true, &self.limits.progress.muted())?;
        Ok((tally.plus(&rest), sums))
    }

    /// [`Self::play`], which advances `progress` by a step for each game.
    pub(super) fn play_with_progress(
        &self,
        seed: u64,
        indices: Range<u64>,
        progress: &Progress,
    ) -> Result<Tally> {
        let (tally, _) = self.play_tasks(seed, indices, false, progress)?;
        Ok(tally)
    }

    fn play_tasks(
        &self,
        seed: u64,
        indices: Range<u64>,
        is_grouped: bool,
        progress: &Progress,
    ) -> Result<(Tally, GroupSums)> {
        let seed = Seed::new(seed);
        let games = indices.end - indices.start;
        let task_size = self.method.task_size(games, self.threads());
        let empty = || (Tally::empty(self.schedule.problem), GroupSums::default());
        let add_task = |(mut tally, mut sums): (Tally, GroupSums), task: u64| {
            progress.check_running()?;
            let first = indices.start + task * task_size;
            let size = task_size.min(indices.end - first);
            let mut outcomes = None;
            if is_grouped {
                outcomes = Some(vec![0; size as usize]);
            }
            self.play_task(Games {
                seed,
                indices: first..first + size,
                tally: &mut tally,
                outcomes: outcomes.as_deref_mut(),
            })?;
            if let Some(outcomes) = outcomes {
                sums.add_games(first, &outcomes);
            }
            progress.advance(size);
            Ok((tally, sums))
        };
        let mut tasks = 0..games.div_ceil(task_size);
        if self.threads() == 1 {
            return tasks.try_fold(empty(), add_task);
        }
        tasks.into_par_iter().try_fold(empty, add_task).try_reduce(
            empty,
            |(tally, mut sums), (more, more_sums)| {
                sums.add(&more_sums);
                Ok((tally.plus(&more), sums))
            },
        )
    }

    /// Plays `games` on this thread.
    fn play_task(&self, mut games: Games<'_>) -> Result<()> {
        match &self.method {
            Method::Table(table) => table.play(self.cpu, games),
            Method::Rules(rules) => rules.play(self.cpu, games),
            Method::Formulas(opening, formulas) => {
                let problem = self.schedule.problem;
                let live = formulas.play(self.cpu, problem, opening, &mut games, self.limits)?;
                self.finish_by_weights(live, games)?;
            }
            Method::Weights => self.play_by_weights(games)?,
            Method::Players => self.play_by_players(games)?,
        }
        Ok(())
    }

    fn play_by_weights(&self, games: Games<'_>) -> Result<()> {
        let state = self.schedule.start();
        let start = |index| LiveGame {
            index,
            state,
            dice: games.seed.dice(index),
        };
        let live = games.indices.clone().map(start).collect();
        self.finish_by_weights(live, games)
    }

    /// Plays the `live` ones of `games` to their ends. They are all at the same move.
    fn finish_by_weights(&self, mut live: Vec<LiveGame>, mut games: Games<'_>) -> Result<()> {
        let mut states = Vec::with_capacity(live.len());
        let mut batch = Batch::default();
        while let Some(first) = live.first() {
            let pegs = first.state.position.pegs();
            if let Some(oracle) = self.schedule.oracle_from(pegs) {
                for game in &live {
                    let outcome = oracle.sure_outcome(game.state.position, self.limits)?;
                    games.end(game.index, outcome);
                }
                break;
            }
            let policy = self.schedule.mover(pegs).policy;
            states.clear();
            states.extend(live.iter().map(|game| game.state));

            let mut answers = batch.weigh(policy, self.schedule.problem, &states, self.limits)?;
            live.retain_mut(|game| {
                let weighed = answers.next().expect("every position is weighed");
                if weighed.moves.is_empty() {
                    games.end(
                        game.index,
                        self.schedule.problem.outcome(game.state.position),
                    );
                    return false;
                }
                let choice = game.dice.pick(weighed.weights);
                game.state = game.state.after(weighed.moves[choice]);
                true
            });
        }
        Ok(())
    }

    fn play_by_players(&self, mut games: Games<'_>) -> Result<()> {
        for index in games.indices.clone() {
            let mut player = PolicyPlayer::new(self.schedule.policy);
            let mut dice = games.seed.dice(index);
            let end = play_out(
                self.schedule.problem,
                &mut player,
                &mut dice,
                self.limits,
                |_| {},
            )?;
            games.end(index, self.schedule.problem.outcome(end));
        }
        Ok(())
    }
}
