//! Playing seeded games in parallel.
//!
//! [`Sampler`] is the one entry. Behind it are a kernel for the rules on any board, a table for any
//! policy that reaches few positions, and plain play for the rest. All play the very same games.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod first_win;
mod kernel;
mod lanes;
mod portable;
mod rules;
mod table;
mod tally;
#[cfg(test)]
mod tests;

use std::ops::Range;

use rayon::prelude::*;

pub(crate) use first_win::{FirstWin, first_win};
use kernel::Games;
use rules::Rules;
use table::Table;
pub use tally::Tally;

use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Game, Jump, Position, Problem};
use crate::limits::{Limits, Progress};
use crate::policy::{Batch, Dice, Policy, Seat, Seed, play_out, policy_for_move, states_weights};

/// Plays `games` games of `policy`. Game k depends on `seed` and k alone, so the tally is the same
/// on any machine and any number of threads.
///
/// ```
/// # use peglab::{Problem, parse_policy, play};
/// let problem = Problem::parse("triangle", "5", "any")?;
/// let random = parse_policy("random", &problem)?;
/// let tally = play(&problem, &*random, 1000, 7)?;
/// assert_eq!(tally.games(), 1000);
/// assert_eq!(tally, play(&problem, &*random, 1000, 7)?);
/// # Ok::<(), peglab::Error>(())
/// ```
///
/// # Errors
/// If the policy fails, gives bad weights, or chooses a move that there is not.
pub fn play(problem: &Problem, policy: &dyn Policy, games: u64, seed: u64) -> Result<Tally> {
    play_within(problem, policy, games, seed, &Limits::default())
}

/// [`play`] with budgets, progress and cancellation. The observer hears of one step for each game.
///
/// ```
/// # use peglab::{Limits, Problem, parse_policy, play, play_within};
/// let problem = Problem::parse("triangle", "5", "any")?;
/// let random = parse_policy("random", &problem)?;
/// let limits = Limits::default().with_memory(1 << 20);
/// let tally = play_within(&problem, &*random, 1000, 7, &limits)?;
/// assert_eq!(tally, play(&problem, &*random, 1000, 7)?);
/// # Ok::<(), peglab::Error>(())
/// ```
///
/// # Errors
/// As [`play`]; also if the policy cannot be prepared within `limits`, or the observer stops the
/// work.
pub fn play_within(
    problem: &Problem,
    policy: &dyn Policy,
    games: u64,
    seed: u64,
    limits: &Limits,
) -> Result<Tally> {
    policy.prepare(problem, limits)?;
    let sampler = Sampler::new(problem, policy, games, limits)?;
    limits.progress.begin(&format!("games, {problem}"), games);
    sampler.play_with_progress(seed, 0..games, &limits.progress)
}

/// The game with this `index`, from 0, among those that [`play`] plays with `seed`.
///
/// ```
/// # use peglab::{Limits, Problem, parse_policy, play, sample_game};
/// let problem = Problem::parse("triangle", "5", "any")?;
/// let random = parse_policy("random", &problem)?;
/// let game = sample_game(&problem, &*random, 7, 0, &Limits::default())?;
/// let tally = play(&problem, &*random, 1, 7)?;
/// assert_eq!(tally.pegs_left(game.end.pegs()), 1);
/// # Ok::<(), peglab::Error>(())
/// ```
///
/// # Errors
/// As [`play_within`].
pub fn sample_game(
    problem: &Problem,
    policy: &dyn Policy,
    seed: u64,
    index: u64,
    limits: &Limits,
) -> Result<Game> {
    policy.prepare(problem, limits)?;
    let mut player = Seat::new(policy);
    let mut dice = Dice::new(seed, index);
    let mut moves = Vec::new();
    play_out(problem, &mut player, &mut dice, |jump| {
        moves.push(jump);
        limits.progress.check_running()
    })?;
    Ok(Game::new(problem, moves))
}

/// The moves of the game with this index, from 0, of a prepared policy.
pub(crate) fn moves_of_game(
    problem: &Problem,
    policy: &dyn Policy,
    seed: u64,
    game: u64,
) -> Result<Vec<Jump>> {
    let mut moves = Vec::new();
    play_out(
        problem,
        &mut Seat::new(policy),
        &mut Dice::new(seed, game),
        |jump| {
            moves.push(jump);
            Ok(())
        },
    )?;
    Ok(moves)
}

/// A prepared policy, compiled for its problem.
pub(crate) struct Sampler<'a> {
    problem: &'a Problem,
    policy: &'a dyn Policy,
    limits: &'a Limits,
    method: Method,
    cpu: Cpu,
}

enum Method {
    Rules(Rules),
    Table(Table),
    /// Many games move by move, so that the policy is asked in batches.
    Weights,
    Players,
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
        let method = if states_weights(policy) {
            let rules = Rules::new(problem, policy);
            // A position in the table costs about as much as a move of plain play, or some
            // hundreds of moves in the kernel. The table beats the kernel only from the cache.
            let positions = match &rules {
                Some(_) => (games / 1000).min(1 << 16),
                None => games.min(1 << 21),
            };
            let table = Table::new(problem, policy, positions as usize, limits)?;
            table
                .map(Method::Table)
                .or(rules.map(Method::Rules))
                .unwrap_or(Method::Weights)
        } else {
            Method::Players
        };
        Ok(Self {
            problem,
            policy,
            limits,
            method,
            cpu,
        })
    }

    /// The tally of the games with these indices.
    pub fn play(&self, seed: u64, games: Range<u64>) -> Result<Tally> {
        self.play_with_progress(seed, games, &self.limits.progress.muted())
    }

    fn play_with_progress(
        &self,
        seed: u64,
        games: Range<u64>,
        progress: &Progress,
    ) -> Result<Tally> {
        let (seed, count) = (Seed::new(seed), games.end - games.start);
        let most = match self.method {
            Method::Rules(_) | Method::Table(_) => 1 << 14,
            Method::Weights => Batch::SIZE as u64,
            Method::Players => 16,
        };
        let task_size = count
            .div_ceil(rayon::current_num_threads() as u64)
            .clamp(most / 16, most);
        let play_task = |mut tally: Tally, task: u64| {
            self.limits.progress.check_running()?;
            let first = games.start + task * task_size;
            let end = games.end.min(first + task_size);
            self.play_here(seed, first..end, &mut tally.0)?;
            progress.advance(end - first);
            Ok(tally)
        };
        let empty = || Tally::empty(self.problem);
        (0..count.div_ceil(task_size))
            .into_par_iter()
            .try_fold(empty, play_task)
            .try_reduce(empty, |a, b| Ok(a.plus(&b)))
    }

    fn play_here(&self, seed: Seed, games: Range<u64>, counts: &mut [u64]) -> Result<()> {
        match &self.method {
            Method::Rules(rules) => kernel::dispatch(
                self.cpu,
                (
                    rules,
                    Games {
                        seed,
                        indices: games,
                        counts,
                    },
                ),
            ),
            Method::Table(table) => table.play(
                self.cpu,
                Games {
                    seed,
                    indices: games,
                    counts,
                },
            ),
            Method::Weights => self.play_by_weights(seed, games, counts)?,
            Method::Players => {
                for game in games {
                    let watch = |_| self.limits.progress.check_running();
                    let end = play_out(
                        self.problem,
                        &mut Seat::new(self.policy),
                        &mut seed.dice(game),
                        watch,
                    )?;
                    counts[self.problem.outcome(end)] += 1;
                }
            }
        }
        Ok(())
    }

    fn play_by_weights(&self, seed: Seed, games: Range<u64>, counts: &mut [u64]) -> Result<()> {
        let mut live: Vec<(Position, Dice)> = games
            .map(|game| (self.problem.start(), seed.dice(game)))
            .collect();
        let (mut batch, mut positions) = (Batch::default(), Vec::with_capacity(live.len()));
        while let Some((first, _)) = live.first() {
            self.limits.progress.check_running()?;
            let policy = policy_for_move(self.policy, self.problem.move_number(first.pegs()));
            positions.clear();
            positions.extend(live.iter().map(|game| game.0));
            let mut weighed = batch.weigh(policy, self.problem, &positions)?;
            live.retain_mut(|(position, dice)| {
                let turn = weighed.next().filter(|turn| !turn.moves.is_empty());
                match &turn {
                    Some(turn) => *position = position.after(turn.moves[dice.pick(turn.weights)]),
                    None => counts[self.problem.outcome(*position)] += 1,
                }
                turn.is_some()
            });
        }
        Ok(())
    }
}
