//! What a run would cost, from a few seconds of trials.

use std::sync::Arc;
use std::time::Duration;

use super::{Case, Exactness, Plan, Shard};
use crate::error::{ErrorKind, Result};
use crate::exact::odds_of_each;
use crate::game::Problem;
use crate::limits::{Limits, Observer};
use crate::policy::Policy;
use crate::sample::Sampler;
use crate::system::Instant;

/// The time for trying exact odds, and again for trying games.
const BUDGET: Duration = Duration::from_secs(4);
/// A trial of games is long enough once it takes this long.
const LONG_TRIAL: Duration = Duration::from_millis(10);
/// Each trial plays so many times the games of the one before.
const TRIAL_GROWTH: u64 = 4;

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

/// Tries a little of the plan, or of one shard of it. Runs no other program.
pub fn forecast(plan: &Plan, shard: Option<Shard>, limits: &Limits) -> Result<Forecast> {
    let games = Shard::games_of(shard, plan.games);
    let mut trials = Trials {
        limits,
        games: (games.end - games.start) * plan.seeds.len() as u64,
        on_odds: Duration::ZERO,
        on_games: Duration::ZERO,
        has_all_odds: true,
    };
    let mut rows = Vec::new();
    for case in &plan.cases {
        let policies = plan.make_policies(case)?;
        let mut forecasts = vec![RowForecast::default(); policies.len()];
        trials.try_odds(case, &policies, &mut forecasts)?;
        trials.try_games(case, &policies, &mut forecasts)?;
        rows.push(forecasts);
    }

    let mut seconds = seconds_of_games(&rows);
    let mut is_partial = plan.enumerate || plan.explain;
    for row in rows.iter().flatten() {
        is_partial |= row.is_partial || row.seconds.is_none();
    }
    if plan.exact != Exactness::Never {
        seconds += trials.on_odds.as_secs_f64();
        is_partial |= !trials.has_all_odds;
    }
    Ok(Forecast {
        rows,
        seconds,
        is_partial,
    })
}

/// A row that was not timed counts as the mean of those that were.
fn seconds_of_games(rows: &[Vec<RowForecast>]) -> f64 {
    let all = rows.iter().flatten();
    let timed: Vec<f64> = all.clone().filter_map(|row| row.seconds).collect();
    let mean = timed.iter().sum::<f64>() / timed.len().max(1) as f64;
    mean * all.count() as f64
}

struct Trials<'a> {
    limits: &'a Limits,
    /// That each policy is to play, over all seeds.
    games: u64,
    /// The time spent so far.
    on_odds: Duration,
    on_games: Duration,
    has_all_odds: bool,
}

impl Trials<'_> {
    fn try_odds(
        &mut self,
        case: &Case,
        policies: &[Arc<dyn Policy>],
        rows: &mut [RowForecast],
    ) -> Result<()> {
        let began = Instant::now();
        let limits = self.within(BUDGET.saturating_sub(self.on_odds));
        let mut ready = Vec::new();
        for (index, planned) in case.policies.iter().enumerate() {
            if !planned.states_weights {
                continue;
            }
            let is_ready = !planned.runs_program
                && if_in_time(policies[index].prepare(&case.problem, &limits))?.is_some();
            if is_ready {
                ready.push(index);
            } else {
                self.has_all_odds = false;
            }
        }
        let chosen: Vec<&dyn Policy> = ready.iter().map(|&index| &*policies[index]).collect();
        let walked = odds_of_each(&case.problem, &chosen, &limits, &mut |place, odds| {
            rows[ready[place]].win = odds.ok().map(|odds| odds.win());
            Ok(())
        });
        self.has_all_odds &= if_in_time(walked)?.is_some();
        self.on_odds += began.elapsed();
        Ok(())
    }

    fn try_games(
        &mut self,
        case: &Case,
        policies: &[Arc<dyn Policy>],
        rows: &mut [RowForecast],
    ) -> Result<()> {
        for (index, planned) in case.policies.iter().enumerate() {
            if planned.runs_program || self.on_games >= BUDGET {
                continue;
            }
            let began = Instant::now();
            if_in_time(self.time_games(&case.problem, &*policies[index], &mut rows[index]))?;
            self.on_games += began.elapsed();
        }
        Ok(())
    }

    fn time_games(
        &self,
        problem: &Problem,
        policy: &dyn Policy,
        row: &mut RowForecast,
    ) -> Result<()> {
        let limits = self.within(BUDGET / 2);
        policy.prepare(problem, &limits)?;
        let began = Instant::now();
        let sampler = if_in_time(Sampler::new(problem, policy, self.games, &limits))?;
        let setup = began.elapsed().as_secs_f64();
        let Some(sampler) = sampler else {
            row.seconds = Some(setup);
            row.is_partial = true;
            return Ok(());
        };
        let mut trial = rayon::current_num_threads() as u64;
        loop {
            let began = Instant::now();
            let tally = if_in_time(sampler.play(0, 0..trial.min(self.games)))?;
            let took = began.elapsed();
            let trials_needed = (self.games as f64 / trial as f64).max(1.0);
            row.seconds = Some(setup + took.as_secs_f64() * trials_needed);
            row.is_partial = tally.is_none();
            if row.is_partial || took >= LONG_TRIAL || trial >= self.games {
                return Ok(());
            }
            trial *= TRIAL_GROWTH;
        }
    }

    /// The limits for a trial that must end after so much `time`.
    fn within(&self, time: Duration) -> Limits {
        let deadline = Deadline(Instant::now() + time);
        self.limits.clone().with_observer(Arc::new(deadline))
    }
}

struct Deadline(Instant);

impl Observer for Deadline {
    fn wants_to_stop(&self) -> bool {
        Instant::now() > self.0
    }
}

/// `None` for a trial that ran out of time or memory.
fn if_in_time<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(error) => match error.kind() {
            ErrorKind::Interrupted | ErrorKind::OutOfMemory => Ok(None),
            _ => Err(error),
        },
    }
}
