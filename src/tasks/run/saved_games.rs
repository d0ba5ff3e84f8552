//! Writing each row's first games, move by move.
//!
//! The kernels keep only how games end. But a game depends on its seed and its number alone, so
//! those that are wanted are played again once all other work is done and saved. The file is then
//! the same however that work was shared out, and stopping loses nothing but the file.

use std::ops::Range;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::game::{Game, Problem};
use peglab_engine::input::quote;
use peglab_engine::limits::Limits;
use peglab_engine::policy::{Dice, Policy, cannot_repeat_games};
use peglab_engine::sample::record_game;
use rayon::prelude::*;

use super::results::ProblemResult;
use super::tables::games::{GAMES, GameLines};
use crate::plan::Plan;
use crate::render::grouped;
use crate::table::{Table, Tables};
use crate::tasks::Journal;

/// A thread plays at most so many games at a time, and the lines of so many such tasks for each
/// thread are all that is held in memory.
const GAMES_IN_TASK: u64 = 64;
const TASKS_FOR_THREAD: u64 = 16;

/// The most bytes that a move takes, as in `10->12 `, and about those of a line's plain numbers.
const BYTES_OF_MOVE: usize = 7;
const BYTES_OF_NUMBERS: usize = 32;
const GIGABYTE: f64 = 1e9;

/// Refuses to save so many games of each row, if that is too many in all.
pub fn check_count(plan: &Plan, saved_games: u64) -> Result<()> {
    let most = bounds::SAVED_GAMES / plan.rows().max(1) as u64;
    if saved_games > most {
        let message = format!(
            "this would save more than {} games in all",
            bounds::SAVED_GAMES
        );
        return Err(Error::input(message).help_with(
            format!("save at most {most} for each row"),
            Setting::key("save_games"),
        ));
    }
    Ok(())
}

/// A policy with its own dice would play other games than those that were counted.
fn check_policies(plan: &Plan) -> Result<()> {
    let Some(case) = plan.cases.first() else {
        return Ok(());
    };
    for (policy, planned) in plan.make_policies(case)?.iter().zip(&case.policies) {
        if policy.rolls_own_dice() {
            let name = quote(&planned.variant.name());
            return Err(cannot_repeat_games()
                .context(format!("cannot save the games of {name}"))
                .help_with("save 0 games", Setting::key("save_games")));
        }
    }
    Ok(())
}

/// Before any work: warns of a very large file, and refuses one that cannot be made.
pub fn check_size(
    plan: &Plan,
    saved_games: u64,
    is_in_memory: bool,
    limits: &Limits,
) -> Result<()> {
    check_policies(plan)?;
    let mut bytes_for_each_game = 0;
    for case in &plan.cases {
        let moves = case.problem.start().pegs() * BYTES_OF_MOVE;
        let shared = case.problem.board().name().len() + moves + BYTES_OF_NUMBERS;
        for planned in &case.policies {
            let own = planned.variant.label.len() + planned.variant.spec.len();
            bytes_for_each_game += (shared + own) * plan.seeds.len();
        }
    }
    let bytes = bytes_for_each_game as f64 * saved_games as f64;
    if bytes <= bounds::DATA_BYTES as f64 {
        return Ok(());
    }
    let gigabytes = grouped((bytes / GIGABYTE).ceil());
    let size = format!("{} may take up to {gigabytes} GB", GAMES.file);
    if is_in_memory {
        return Err(Error::input(format!("{size}, too much to keep in memory"))
            .help_with("save fewer games", Setting::key("save_games"))
            .or_with("write them to a folder", Setting::FOLDER));
    }
    limits
        .progress
        .notice_with(size, "save fewer games", Setting::key("save_games"));
    Ok(())
}

/// Streams the file into the journal's folder; without one, adds it to the `tables`.
pub fn save(
    plan: &Plan,
    saved_games: u64,
    results: &[ProblemResult],
    journal: &mut Journal,
    tables: &mut Tables,
    limits: &Limits,
) -> Result<()> {
    journal.save_now()?;
    let mut table = Table::new(&GAMES, &plan.columns);
    if let Some(transaction) = journal.transaction() {
        return transaction.stream(GAMES.file, |stream| {
            stream.write(&table.csv())?;
            write_all(plan, saved_games, results, limits, &mut |piece| {
                stream.write(&piece.csv_rows())
            })
        });
    }
    write_all(plan, saved_games, results, limits, &mut |piece| {
        table.append(piece);
        Ok(())
    })?;
    tables.insert(GAMES.file, table);
    Ok(())
}

fn write_all(
    plan: &Plan,
    saved_games: u64,
    results: &[ProblemResult],
    limits: &Limits,
    write: &mut dyn FnMut(Table) -> Result<()>,
) -> Result<()> {
    for (case, result) in plan.cases.iter().zip(results) {
        let problem = &case.problem;
        for (policy, found) in plan.make_policies(case)?.into_iter().zip(&result.policies) {
            let played = found.played.iter().map(|played| played.tally.games());
            let counts: Vec<u64> = played.map(|games| games.min(saved_games)).collect();
            policy.prepare(problem, limits)?;
            let task = format!("saving games of {}, {problem}", found.variant.name());
            limits.progress.begin(&task, counts.iter().sum());
            for (&seed, games) in plan.seeds.iter().zip(counts) {
                let row = Replayer {
                    problem,
                    policy: &*policy,
                    seed,
                    lines: GameLines {
                        plan,
                        problem,
                        variant: &found.variant,
                        seed,
                    },
                    limits,
                };
                row.write_first(games, write)?;
            }
        }
    }
    Ok(())
}

/// Plays the games of one row again.
struct Replayer<'a> {
    problem: &'a Problem,
    policy: &'a dyn Policy,
    seed: u64,
    lines: GameLines<'a>,
    limits: &'a Limits,
}

impl Replayer<'_> {
    fn write_first(&self, games: u64, write: &mut dyn FnMut(Table) -> Result<()>) -> Result<()> {
        let tasks = TASKS_FOR_THREAD * rayon::current_num_threads() as u64;
        let task_size = games.div_ceil(tasks).min(GAMES_IN_TASK);
        let mut done = 0;
        while done < games {
            let start_of = |task: u64| (done + task * task_size).min(games);
            let pieces: Vec<Table> = (0..tasks)
                .into_par_iter()
                .map(|task| self.lines_of(start_of(task)..start_of(task + 1)))
                .collect::<Result<_>>()?;
            for piece in pieces {
                write(piece)?;
            }
            done = start_of(tasks);
        }
        Ok(())
    }

    fn lines_of(&self, indices: Range<u64>) -> Result<Table> {
        self.limits.progress.check_running()?;
        let first = indices.start;
        let play = |index| {
            let dice = Dice::new(self.seed, index);
            record_game(self.problem, self.policy, dice, self.limits)
        };
        let games: Vec<Game> = indices.map(play).collect::<Result<_>>()?;
        self.limits.progress.advance(games.len() as u64);
        Ok(self.lines.piece(first, &games))
    }
}
