//! The exact value to set beside an estimate.

use peglab_engine::error::{ErrorKind, Result, Setting};
use peglab_engine::estimate::Target;
use peglab_engine::exact::{AUTO_POSITIONS, WinCounts, count_wins, odds};
use peglab_engine::limits::Limits;
use peglab_engine::policy::Policy;

use super::row::RowWork;
use crate::settings::Exactness;
use crate::tasks::run::AUTO_POSITIONS_EXTERNAL;
use crate::tasks::run::checkpoint::ExactOdds;

const SHORT_OF_MEMORY: &str = "an exact value to set beside the estimate needs more memory";

impl RowWork<'_> {
    /// The row's true value, if the plan wants it and it can be had within the plan's reach.
    pub fn exact_value(&mut self) -> Result<Option<f64>> {
        let Some(positions) = self.positions_for_exact_value() else {
            return Ok(None);
        };
        let limits = self.limits.clone().with_fewer_positions(positions);
        let found = match (self.target, self.estimand.policy) {
            (Target::WinRate(_), Some(index)) if self.is_random(index) => self
                .win_counts(&limits)
                .map(|counts| counts.map(|counts| counts.random_probability)),
            (Target::WinRate(policy), Some(index)) => self.exact_win_rate(policy, index, &limits),
            _ => self
                .win_counts(&limits)
                .map(|counts| counts.map(|counts| counts.wins as f64)),
        };
        let is_auto = self.plan.exact == Exactness::Auto;
        match found {
            // The comparison is a bonus, which must not cost the estimate.
            Err(error) if is_auto && error.kind() == ErrorKind::OutOfMemory => {
                let progress = &self.limits.progress;
                progress.notice_once(SHORT_OF_MEMORY.to_string(), SHORT_OF_MEMORY);
                Ok(None)
            }
            found => found.map_err(|error| error.skipped_with(Setting::word("exact", "never"))),
        }
    }

    /// The most positions that the exact value may take, unless it is not wanted.
    pub fn positions_for_exact_value(&self) -> Option<u64> {
        match self.plan.exact {
            Exactness::Never => None,
            Exactness::Always => Some(u64::MAX),
            Exactness::Auto if self.runs_program() => Some(AUTO_POSITIONS_EXTERNAL),
            Exactness::Auto => Some(AUTO_POSITIONS),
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
        let work = &mut self.journal.checkpoint.run.cases[self.estimand.case][index];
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

    fn is_random(&self, index: usize) -> bool {
        self.plan.cases[self.estimand.case].policies[index]
            .variant
            .spec
            == "random"
    }

    /// One count serves every row of the problem, and reaches further than a full walk.
    fn win_counts(&mut self, limits: &Limits) -> Result<Option<WinCounts>> {
        let key = self.journal.checkpoint.key_of_problem(self.estimand.case);
        let work = &mut self.journal.checkpoint.run;
        if work.may_count_wins(&key, limits.positions()) {
            match count_wins(self.problem, limits) {
                Ok(counts) => work.keep_win_counts(&key, counts),
                Err(error) if error.kind() == ErrorKind::TooManyPositions => {
                    work.give_up_counting_wins(&key, limits.positions());
                }
                Err(error) => return Err(error),
            }
            self.journal.note_progress()?;
        }
        Ok(self.journal.checkpoint.run.win_counts(&key).cloned())
    }
}
