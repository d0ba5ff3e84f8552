//! What a run would cost, from a few seconds of trials.

mod trials;

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;
use peglab_engine::stats::milestones;

use super::Settings;
use super::tables::asked::has_ceilings;
use crate::plan::Plan;
use crate::plan::shard::Shard;
use trials::{Attempt, RowForecast, Trials};

pub struct Forecast {
    /// By problem, then by policy.
    pub rows: Vec<Vec<RowForecast>>,
    /// By problem, if the plan enumerates.
    pub censuses: Vec<Attempt>,
    /// By problem, if the plan has any.
    pub ceilings: Vec<Attempt>,
    /// For each row. A run that stops at a precision may need fewer than its plan allows.
    pub games: u64,
    pub seconds: f64,
    /// The part of that which the exact odds take.
    pub seconds_for_odds: f64,
    /// Some of the work could not be timed, so that it will take longer.
    pub is_partial: bool,
}

/// Tries a little of the plan, or of one shard of it. Runs no other program.
pub fn forecast(
    plan: &Plan,
    settings: &Settings,
    shard: Option<Shard>,
    limits: &Limits,
) -> Result<Forecast> {
    let mut trials = Trials::new(plan, shard, limits);
    let mut rows = Vec::new();
    let mut censuses = Vec::new();
    let mut ceilings = Vec::new();
    for case in &plan.cases {
        let policies = plan.make_policies(case)?;
        let mut forecasts = vec![RowForecast::default(); policies.len()];
        trials.try_odds(case, &policies, &mut forecasts)?;
        if case.problem.possible_finishes().is_empty() {
            for row in &mut forecasts {
                row.win = Some(0.0);
            }
        }
        trials.try_games(case, &policies, &mut forecasts)?;
        if (settings.enumerate || settings.wins_only) && shard.is_none() {
            censuses.push(trials.try_census(&case.problem, settings.wins_only)?);
        }
        if has_ceilings(plan) && shard.is_none() {
            ceilings.push(trials.try_ceilings(&case.problem, plan)?);
        }
        // A trial takes any stop for the end of its time.
        limits.progress.check_running()?;
        rows.push(forecasts);
    }

    let games = likely_games(plan, &rows).unwrap_or(plan.games);
    if games < plan.games {
        for seconds in rows.iter_mut().flatten().flat_map(|row| &mut row.seconds) {
            *seconds *= games as f64 / plan.games as f64;
        }
    }
    let mut seconds =
        seconds_of_games(&rows) + (trials.on_censuses + trials.on_ceilings).as_secs_f64();
    let mut is_partial = settings.explain;
    for row in rows.iter().flatten() {
        is_partial |= row.is_partial || row.seconds.is_none();
    }
    let mut seconds_for_odds = 0.0;
    if trials.most_positions.is_some() {
        seconds_for_odds = trials.odds_found_in.as_secs_f64() + sum_by_mean(&trials.odds_to_come);
        seconds += seconds_for_odds;
        is_partial |= !trials.has_all_odds;
    }
    Ok(Forecast {
        rows,
        censuses,
        ceilings,
        games,
        seconds,
        seconds_for_odds,
        is_partial,
    })
}

impl Forecast {
    /// Whether some work was too slow to time, so that the whole is only a lower bound.
    pub fn is_lower_bound(&self) -> bool {
        self.rows.iter().flatten().any(|row| row.is_partial)
            || self
                .censuses
                .iter()
                .chain(&self.ceilings)
                .any(|walk| walk.is_partial)
    }
}

/// Where a run will stop for its precision, if it has one and every win rate is known.
fn likely_games(plan: &Plan, rows: &[Vec<RowForecast>]) -> Option<u64> {
    let precision = plan.precision?;
    let mut needed = 0.0_f64;
    for row in rows.iter().flatten() {
        needed = needed.max(precision.games_needed(row.win?).unwrap_or(0.0));
    }
    milestones(plan.games).find(|&games| games as f64 >= needed)
}

/// A row that was not timed counts as the mean of those that were, but in a lower bound as nothing.
fn seconds_of_games(rows: &[Vec<RowForecast>]) -> f64 {
    let all = rows.iter().flatten();
    let seconds: Vec<Option<f64>> = all.clone().map(|row| row.seconds).collect();
    if all.clone().any(|row| row.is_partial) {
        return seconds.iter().flatten().sum();
    }
    sum_by_mean(&seconds)
}

/// A missing time counts as the mean of the others.
fn sum_by_mean(seconds: &[Option<f64>]) -> f64 {
    let timed = seconds.iter().flatten();
    timed.clone().sum::<f64>() / timed.count().max(1) as f64 * seconds.len() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lower_bound_counts_nothing_for_rows_that_were_not_timed() {
        let row = |seconds, is_partial| RowForecast {
            win: None,
            seconds,
            is_partial,
        };
        let untimed = row(None, false);
        let estimate = vec![row(Some(10.0), false), untimed.clone()];
        assert_eq!(seconds_of_games(&[estimate]), 20.0);
        let bound = vec![row(Some(10.0), true), untimed];
        assert_eq!(seconds_of_games(&[bound]), 10.0);
    }
}
