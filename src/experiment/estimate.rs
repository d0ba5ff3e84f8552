//! What a run would cost, from a few seconds of trials.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Plan;
use super::request::Exactness;
use crate::error::{ErrorKind, Result};
use crate::exact::odds_of_each;
use crate::game::Problem;
use crate::limits::{Limits, Observer};
use crate::policy::{Policy, states_weights};
use crate::sample::Sampler;

/// The time for trying exact odds, and again for trying games.
const BUDGET: Duration = Duration::from_secs(4);
/// A trial of games is long enough once a slice takes this long.
const TRIAL: Duration = Duration::from_millis(10);

pub struct Forecast {
    /// By problem, then by policy.
    pub rows: Vec<Vec<RowForecast>>,
    pub seconds: f64,
    /// Some of the work could not be timed, so that it will take longer.
    pub is_partial: bool,
}

#[derive(Clone, Default)]
pub struct RowForecast {
    pub win: Option<f64>,
    /// For the games of all seeds.
    pub seconds: Option<f64>,
    /// The trial ran out of time, so that the games will take longer.
    pub is_partial: bool,
}

struct Deadline(Instant);

impl Observer for Deadline {
    fn wants_to_stop(&self) -> bool {
        Instant::now() > self.0
    }
}

/// Tries a little of the plan, of which each row is to play `games` games. Runs no other program.
pub fn estimate(plan: &Plan, games: u64, limits: &Limits) -> Result<Forecast> {
    let within = |time| {
        limits
            .clone()
            .with_observer(Arc::new(Deadline(Instant::now() + time)))
    };
    let mut rows: Vec<Vec<RowForecast>> = plan
        .cases
        .iter()
        .map(|case| vec![RowForecast::default(); case.policies.len()])
        .collect();
    let (began, exact_limits) = (Instant::now(), within(BUDGET));
    let mut has_all_odds = true;
    for (case, rows) in plan.cases.iter().zip(&mut rows) {
        let (mut indices, mut policies) = (Vec::new(), Vec::<&dyn Policy>::new());
        for (index, crate::experiment::PlannedPolicy { compiled, .. }) in case
            .policies
            .iter()
            .enumerate()
            .filter(|(_, entrant)| states_weights(&*entrant.compiled.policy))
        {
            let is_ready = !compiled.runs_program
                && if_in_time(compiled.policy.prepare(&case.problem, &exact_limits))?.is_some();
            has_all_odds &= is_ready;
            if is_ready {
                indices.push(index);
                policies.push(&*compiled.policy);
            }
        }
        let walked = odds_of_each(&case.problem, &policies, &exact_limits, &mut |row, odds| {
            rows[indices[row]].win = odds.ok().map(|odds| odds.win());
            Ok(())
        });
        has_all_odds &= if_in_time(walked)?.is_some();
    }
    let wants_odds = plan.exact != Exactness::Never;
    let exact_seconds = if wants_odds {
        began.elapsed().as_secs_f64()
    } else {
        0.0
    };

    let (began, games) = (Instant::now(), games * plan.seeds.len() as u64);
    for (case, rows) in plan.cases.iter().zip(&mut rows) {
        for (crate::experiment::PlannedPolicy { compiled, .. }, row) in case
            .policies
            .iter()
            .zip(rows)
            .filter(|(entrant, _)| !entrant.compiled.runs_program)
        {
            if began.elapsed() < BUDGET {
                if_in_time(time_games(
                    &case.problem,
                    &*compiled.policy,
                    games,
                    &within(BUDGET / 2),
                    row,
                ))?;
            }
        }
    }
    let timed: Vec<f64> = rows
        .iter()
        .flatten()
        .filter_map(|row| row.seconds)
        .collect();
    let count = rows.iter().flatten().count();
    let game_seconds = timed.iter().sum::<f64>() * count as f64 / timed.len().max(1) as f64;
    let is_partial = wants_odds && !has_all_odds
        || rows
            .iter()
            .flatten()
            .any(|row| row.is_partial || row.seconds.is_none())
        || plan.enumerate
        || plan.explain;
    Ok(Forecast {
        rows,
        seconds: exact_seconds + game_seconds,
        is_partial,
    })
}

fn time_games(
    problem: &Problem,
    policy: &dyn Policy,
    games: u64,
    limits: &Limits,
    row: &mut RowForecast,
) -> Result<()> {
    policy.prepare(problem, limits)?;
    let began = Instant::now();
    let sampler = if_in_time(Sampler::new(problem, policy, games, limits))?;
    let (setup, mut trial) = (began.elapsed(), rayon::current_num_threads() as u64);
    (row.seconds, row.is_partial) = (Some(setup.as_secs_f64()), true);
    let Some(sampler) = sampler else {
        return Ok(());
    };
    loop {
        let began = Instant::now();
        row.is_partial = if_in_time(sampler.play(0, 0..trial.min(games)))?.is_none();
        row.seconds = Some(
            setup.as_secs_f64()
                + began.elapsed().as_secs_f64() * (games as f64 / trial as f64).max(1.0),
        );
        if row.is_partial || began.elapsed() >= TRIAL || trial >= games {
            return Ok(());
        }
        trial *= 4;
    }
}

fn if_in_time<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error)
            if matches!(
                error.kind(),
                ErrorKind::Interrupted | ErrorKind::OutOfMemory
            ) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}
