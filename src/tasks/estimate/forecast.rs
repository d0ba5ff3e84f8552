//! How long an estimate would take, judged by making its first few seconds.

use std::time::Duration;

use peglab_engine::error::{ErrorKind, Result};
use peglab_engine::estimate::{Design, Target, summarize};
use peglab_engine::exact::seconds_for_odds;
use peglab_engine::limits::Limits;
use peglab_engine::policy::{Policy, Rule};
use peglab_engine::system::Instant;

use super::results::{Estimand, WalkForecast};
use super::row::RowWork;
use crate::plan::Plan;
use crate::tasks::{Checkpoint, Journal};

/// The time for the trials of all rows together.
const TRIALS: Duration = Duration::from_secs(8);
/// A shorter trial would seldom fit a guide, so later rows go without one instead.
const SHORTEST_TRIAL: Duration = Duration::from_secs(2);
/// The further time in which the first levels of the exact values are tried.
const EXACT_TRIALS: Duration = Duration::from_secs(2);
/// The spread of fewer walks says little.
const FEWEST_TO_JUDGE: usize = 6;

/// Tries `all` the rows of `plan`, from a checkpoint with `no_work`. It starts no program.
pub fn forecast_walks(
    plan: &Plan,
    all: &[Estimand],
    no_work: Checkpoint,
    limits: &Limits,
) -> Result<Vec<WalkForecast>> {
    let shard = no_work.header.shard;
    let mut journal = Journal::in_memory(no_work);
    let end = Instant::now() + TRIALS;
    let mut forecasts = Vec::new();
    for estimands in all.chunk_by(|one, next| one.case == next.case) {
        let policies = plan.make_policies(&plan.cases[estimands[0].case])?;
        for &estimand in estimands {
            let rows_left = (all.len() - forecasts.len()) as u32;
            let now = Instant::now();
            let share = end.saturating_duration_since(now) / rows_left;
            let trial = limits.only_until(end.min(now + share.max(SHORTEST_TRIAL)));
            let mut row = RowWork::new(plan, estimand, &policies, &mut journal, &trial);
            let mut forecast = row.forecast()?;
            // All seeds share one exact value, which no shard works out.
            if shard.is_none() && estimand.seed == plan.seeds[0] {
                let share = EXACT_TRIALS * plan.seeds.len() as u32 / all.len() as u32;
                row.try_exact_value(&limits.only_until(Instant::now() + share), &mut forecast)?;
            }
            forecasts.push(forecast);
        }
    }
    Ok(forecasts)
}

impl RowWork<'_> {
    fn forecast(&mut self) -> Result<WalkForecast> {
        let mut forecast = WalkForecast {
            estimand: self.estimand,
            width: None,
            walks: None,
            seconds: 0.0,
            is_partial: false,
        };
        if self.estimand.is_ruled_out(self.plan) {
            forecast.walks = Some(0);
            return Ok(forecast);
        }
        forecast.is_partial = true;
        if self.runs_program() {
            return Ok(forecast);
        }
        let began = Instant::now();
        let design = unless_timed_out(self.design())?;
        forecast.seconds = began.elapsed().as_secs_f64();
        if let Some(design) = design {
            self.try_walks(design, &mut forecast)?;
        }
        Ok(forecast)
    }

    fn try_walks(&mut self, design: Design, forecast: &mut WalkForecast) -> Result<()> {
        let range = self.journal.checkpoint.header.range();
        let began = Instant::now();
        let counted = unless_timed_out(self.walk_all(design.clone()))?;
        let mut seconds = began.elapsed().as_secs_f64();
        forecast.width = Some(design.width);
        if let Some(counted) = counted {
            forecast.width = Some(counted.design.width);
            forecast.walks = Some(counted.walks.len() as u64);
            forecast.is_partial = false;
        } else {
            let done = self.walked().at(design.width).len();
            forecast.walks = match self.plan.precision {
                Some(precision) => self.walks_needed(&design, precision.share()),
                None => Some(range.end - range.start),
            };
            if let Some(walks) = forecast.walks.filter(|_| done > 0) {
                seconds *= (walks as f64 / done as f64).max(1.0);
                forecast.is_partial = false;
            }
        }
        forecast.seconds += seconds;
        Ok(())
    }

    /// Adds the time for the exact value. Random play's odds stand in for a count of the wins.
    fn try_exact_value(&mut self, limits: &Limits, forecast: &mut WalkForecast) -> Result<()> {
        let Some(positions) = self.positions_for_exact_value() else {
            return Ok(());
        };
        // Without a width the row is ruled out, or its time is a lower bound already.
        if forecast.width.is_none()
            || self
                .walked()
                .design
                .as_ref()
                .is_some_and(|own| own.is_exact)
        {
            return Ok(());
        }
        let policy: &dyn Policy = match self.target {
            Target::WinRate(policy) => policy,
            Target::Wins => &Rule::Any,
        };
        let timed = seconds_for_odds(self.problem, policy, &[], positions, limits);
        match unless_timed_out(timed)?.flatten() {
            Some(seconds) => forecast.seconds += seconds,
            None => forecast.is_partial = true,
        }
        Ok(())
    }

    /// About how many walks reach a `precision`, by the spread of those that are made.
    fn walks_needed(&mut self, design: &Design, precision: f64) -> Option<u64> {
        let walks = self.walked().at(design.width);
        if walks.len() < FEWEST_TO_JUDGE {
            return None;
        }
        let excess = (summarize(design, walks).precision()? / precision).max(1.0);
        Some((walks.len() as f64 * excess * excess).ceil() as u64)
    }
}

fn unless_timed_out<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(None),
        outcome => outcome.map(Some),
    }
}
