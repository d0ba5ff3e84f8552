//! The exact value to set beside an estimate.

use super::row::RowWork;
use crate::error::{ErrorKind, Result, Setting};
use crate::estimate::Target;
use crate::exact::{AUTO_POSITIONS, enumerate, odds};
use crate::experiment::{ExactOdds, Exactness};
use crate::job::run::AUTO_POSITIONS_EXTERNAL;
use crate::limits::Limits;
use crate::policy::Policy;

const SHORT_OF_MEMORY: &str = "an exact value to set beside the estimate needs more memory";

impl RowWork<'_> {
    /// The row's true value, if the plan wants it and it can be had within the plan's reach.
    pub fn exact_value(&mut self) -> Result<Option<f64>> {
        let positions = match self.plan.exact {
            Exactness::Never => return Ok(None),
            Exactness::Always => u64::MAX,
            Exactness::Auto if self.runs_program() => AUTO_POSITIONS_EXTERNAL,
            Exactness::Auto => AUTO_POSITIONS,
        };
        let limits = self.limits.clone().with_fewer_positions(positions);
        let found = match (self.target, self.estimand.policy) {
            (Target::WinRate(policy), Some(index)) => self.exact_win_rate(policy, index, &limits),
            _ => self.exact_wins(&limits),
        };
        let is_auto = self.plan.exact == Exactness::Auto;
        match found {
            // The comparison is a bonus, which must not cost the estimate.
            Err(error) if is_auto && error.kind() == ErrorKind::OutOfMemory => {
                let progress = &self.limits.progress;
                progress.notice_once(SHORT_OF_MEMORY.to_string(), SHORT_OF_MEMORY);
                Ok(None)
            }
            found => found.map_err(|error| error.skipped_with(Setting::ExactNever)),
        }
    }

    pub fn runs_program(&self) -> bool {
        let policies = &self.plan.cases[self.estimand.case].policies;
        let index = self.estimand.policy;
        index.is_some_and(|index| policies[index].runs_program)
    }

    fn exact_win_rate(
        &mut self,
        policy: &dyn Policy,
        index: usize,
        limits: &Limits,
    ) -> Result<Option<f64>> {
        let work = &mut self.journal.checkpoint.cases[self.estimand.case][index];
        if work.may_find_odds(limits.positions()) {
            match odds(self.problem, policy, limits) {
                Ok(odds) => work.exact = ExactOdds::Odds(odds),
                Err(error) if error.kind() == ErrorKind::TooManyPositions => {
                    work.exact = ExactOdds::TooManyPositions;
                    work.positions_allowed = limits.positions();
                }
                Err(error) => return Err(error),
            }
        }
        let win_rate = work.exact.known().map(|odds| odds.win());
        self.journal.note_progress()?;
        Ok(win_rate)
    }

    fn exact_wins(&mut self, limits: &Limits) -> Result<Option<f64>> {
        let case = self.estimand.case;
        if self.journal.checkpoint.census(case).is_none() {
            match enumerate(self.problem, limits) {
                Ok(census) => self.journal.checkpoint.keep_census(case, census),
                Err(error) if error.kind() == ErrorKind::TooManyPositions => return Ok(None),
                Err(error) => return Err(error),
            }
            self.journal.note_progress()?;
        }
        let census = self.journal.checkpoint.census(case);
        Ok(census.map(|census| census.wins as f64))
    }
}
