//! Trying a little of each part of a run, within a budget of time.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use peglab_engine::error::{ErrorKind, Result};
use peglab_engine::exact::{
    AUTO_POSITIONS, REACH_WITHOUT_GAMES, ceilings, count_wins, enumerate, odds_of_each,
    seconds_for_odds,
};
use peglab_engine::game::Problem;
use peglab_engine::limits::Limits;
use peglab_engine::policy::Policy;
use peglab_engine::sample::Sampler;
use peglab_engine::system::Instant;

use crate::plan::shard::Shard;
use crate::plan::{Case, Plan};
use crate::settings::Exactness;

/// The time for each of finding exact odds, timing those not found, trying games, finding
/// ceilings and enumerating.
const BUDGET: Duration = Duration::from_secs(4);
/// The least and the most of that for timing one row's odds.
const ODDS_TRIAL: RangeInclusive<Duration> = Duration::from_millis(100)..=Duration::from_secs(2);
/// A trial of games is long enough once it takes this long.
const LONG_TRIAL: Duration = Duration::from_millis(10);
/// Each trial plays so many times the games of the one before.
const TRIAL_GROWTH: u64 = 4;

#[derive(Clone, Default)]
pub struct RowForecast {
    pub win: Option<f64>,
    /// For the games of all seeds.
    pub seconds: Option<f64>,
    /// The trial ran out of time, so that `seconds` is a lower bound.
    pub is_partial: bool,
}

/// Work that can only be timed by doing it.
pub struct Attempt {
    pub seconds: f64,
    /// The trial ran out of time or memory, so that `seconds` is a lower bound.
    pub is_partial: bool,
}

pub struct Trials<'a> {
    limits: &'a Limits,
    /// That each policy is to play, over all seeds.
    games: u64,
    /// For each row's odds, if the run will look for any.
    pub most_positions: Option<u64>,
    /// For timing each row's odds.
    odds_trial: Duration,
    /// The time that the odds found so far took.
    pub odds_found_in: Duration,
    /// The seconds for those of each other row, if there was time to tell.
    pub odds_to_come: Vec<Option<f64>>,
    /// The time spent so far.
    on_odds: Duration,
    on_timing_odds: Duration,
    on_games: Duration,
    pub on_censuses: Duration,
    pub on_ceilings: Duration,
    pub has_all_odds: bool,
}

impl<'a> Trials<'a> {
    pub fn new(plan: &Plan, shard: Option<Shard>, limits: &'a Limits) -> Self {
        let games = Shard::games_of(shard, plan.games);
        Self {
            limits,
            games: (games.end - games.start) * plan.seeds.len() as u64,
            most_positions: most_positions(plan).filter(|_| shard.is_none()),
            odds_trial: (BUDGET / plan.rows().max(1) as u32 * plan.seeds.len() as u32)
                .clamp(*ODDS_TRIAL.start(), *ODDS_TRIAL.end()),
            on_odds: Duration::ZERO,
            on_timing_odds: Duration::ZERO,
            odds_found_in: Duration::ZERO,
            odds_to_come: Vec::new(),
            on_games: Duration::ZERO,
            on_censuses: Duration::ZERO,
            on_ceilings: Duration::ZERO,
            has_all_odds: true,
        }
    }

    pub fn try_odds(
        &mut self,
        case: &Case,
        policies: &[Arc<dyn Policy>],
        rows: &mut [RowForecast],
    ) -> Result<()> {
        let began = Instant::now();
        let limits = self.within(BUDGET.saturating_sub(self.on_odds));
        let mut wanted = Vec::new();
        let mut ready = Vec::new();
        for (index, planned) in case.policies.iter().enumerate() {
            if planned.runs_program {
                self.has_all_odds &= !planned.states_weights;
            } else if planned.states_weights {
                wanted.push(index);
                if if_in_time(policies[index].prepare(&case.problem, &limits))?.is_some() {
                    ready.push(index);
                }
            }
        }
        let chosen: Vec<&dyn Policy> = ready.iter().map(|&index| &*policies[index]).collect();
        let mut found_in = began.elapsed();
        let walked = odds_of_each(&case.problem, &chosen, &limits, &mut |place, odds| {
            rows[ready[place]].win = odds.ok().map(|odds| odds.win());
            found_in = began.elapsed();
            Ok(())
        });
        if_in_time(walked)?;
        self.odds_found_in += found_in;
        self.on_odds += began.elapsed();

        let (mut counted, unfound): (Vec<usize>, Vec<usize>) =
            wanted.iter().partition(|&&index| rows[index].win.is_some());
        for index in unfound {
            let others: Vec<&dyn Policy> = counted.iter().map(|&row| &*policies[row]).collect();
            self.time_odds(&case.problem, &*policies[index], &others)?;
            counted.push(index);
        }
        Ok(())
    }

    /// Notes how long the odds of `policy` would take beside those of the `others`.
    fn time_odds(
        &mut self,
        problem: &Problem,
        policy: &dyn Policy,
        others: &[&dyn Policy],
    ) -> Result<()> {
        let Some(most) = self.most_positions else {
            return Ok(());
        };
        let began = Instant::now();
        let limits = self.within(self.odds_trial);
        let mut seconds = None;
        if self.on_timing_odds < BUDGET {
            let timed = policy
                .prepare(problem, &limits)
                .and_then(|()| seconds_for_odds(problem, policy, others, most, &limits));
            seconds = if_in_time(timed)?.flatten();
            self.has_all_odds &= seconds.is_some();
        }
        self.odds_to_come.push(seconds);
        self.on_timing_odds += began.elapsed();
        Ok(())
    }

    pub fn try_census(&mut self, problem: &Problem, wins_only: bool) -> Result<Attempt> {
        let began = Instant::now();
        let limits = self.within(BUDGET.saturating_sub(self.on_censuses));
        let is_partial = if wins_only {
            if_in_time(count_wins(problem, &limits))?.is_none()
        } else {
            if_in_time(enumerate(problem, &limits))?.is_none()
        };
        self.on_censuses += began.elapsed();
        Ok(Attempt {
            seconds: began.elapsed().as_secs_f64(),
            is_partial,
        })
    }

    pub fn try_ceilings(&mut self, problem: &Problem, plan: &Plan) -> Result<Attempt> {
        let began = Instant::now();
        let limits = self.within(BUDGET.saturating_sub(self.on_ceilings));
        let found = if_in_time(ceilings(problem, &plan.handicaps.each(), &limits))?;
        self.on_ceilings += began.elapsed();
        Ok(Attempt {
            seconds: began.elapsed().as_secs_f64(),
            is_partial: found.is_none(),
        })
    }

    pub fn try_games(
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
            self.time_games(&case.problem, &*policies[index], &mut rows[index])?;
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
        let began = Instant::now();
        let sampler = policy
            .prepare(problem, &limits)
            .and_then(|()| Sampler::new(problem, policy, self.games, &limits));
        let setup = began.elapsed().as_secs_f64();
        row.seconds = Some(setup);
        row.is_partial = true;
        if let Some(sampler) = self.if_playable(sampler)? {
            self.extrapolate(&sampler, setup, row)?;
        }
        Ok(())
    }

    /// Plays ever more games, until their time tells that of all. If they are cut short, the time
    /// that they have had gives a lower bound.
    fn extrapolate(&self, sampler: &Sampler<'_>, setup: f64, row: &mut RowForecast) -> Result<()> {
        let games_per_thread =
            |games: u64| games.max(1) as f64 / sampler.busy_threads(games) as f64;
        let mut trial = self.games.min(rayon::current_num_threads() as u64);
        loop {
            let began = Instant::now();
            let tally = self.if_playable(sampler.play(0, 0..trial))?;
            let took = began.elapsed();
            let trials_needed = games_per_thread(self.games) / games_per_thread(trial);
            row.seconds = Some(setup + took.as_secs_f64() * trials_needed);
            row.is_partial = tally.is_none();
            if row.is_partial || took >= LONG_TRIAL || trial == self.games {
                return Ok(());
            }
            trial = self.games.min(trial * TRIAL_GROWTH);
        }
    }

    /// As [`if_in_time`], but it tells of a lack of memory, which would end the real run too.
    fn if_playable<T>(&self, result: Result<T>) -> Result<Option<T>> {
        if let Err(error) = &result
            && error.kind() == ErrorKind::OutOfMemory
        {
            let notice = "a policy ran out of memory in its trial, as it would in the run";
            self.limits.progress.notice_once(notice.to_string(), notice);
        }
        if_in_time(result)
    }

    /// The limits for a trial that must end after so much `time`.
    fn within(&self, time: Duration) -> Limits {
        let mut limits = self.limits.clone();
        limits.progress = limits.progress.until(Instant::now() + time);
        limits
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

/// After which a row's exact odds are given up, if they are wanted.
fn most_positions(plan: &Plan) -> Option<u64> {
    match plan.exact {
        Exactness::Never => None,
        Exactness::Always => Some(u64::MAX),
        Exactness::Auto if plan.games == 0 => Some(AUTO_POSITIONS * REACH_WITHOUT_GAMES),
        Exactness::Auto => Some(AUTO_POSITIONS),
    }
}
