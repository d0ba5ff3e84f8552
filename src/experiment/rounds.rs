//! A run in memory that shows its results as they grow.

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;
use peglab_engine::stats::milestones;

use super::Experiment;
use crate::render::Results;
use crate::tasks::{Journal, Task, job_of, no_work};

/// Fewer games would show little.
const FIRST_ROUND: u64 = 1000;

/// How far [`Experiment::run_in_rounds`] has come.
#[non_exhaustive]
pub struct Round {
    /// Those that each row has played.
    pub games: u64,
    /// Those that each row will have played after the last round.
    pub final_games: u64,
    /// What a run of so many games gives.
    pub results: Results,
}

impl Experiment {
    /// As [`run`](Self::run), but with results after 1,000 games, 2,000, 5,000, 10,000 and so on. No
    /// game is played twice, and exact odds are found once. An experiment that does not play a
    /// fixed number of games has one round.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::default().games(3000);
    /// let limits = Limits::default();
    /// let rounds: Vec<_> = experiment.run_in_rounds(&limits)?.collect::<Result<_, _>>()?;
    /// assert!(rounds.iter().map(|round| round.games).eq([1000, 2000, 3000]));
    /// assert!(rounds[2].results.csv_files().eq(experiment.run(&limits)?.csv_files()));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the experiment is not sound. A round fails as [`run`](Self::run) does.
    #[doc(hidden)]
    pub fn run_in_rounds(&self, limits: &Limits) -> Result<impl Iterator<Item = Result<Round>>> {
        self.give_notices(limits);
        let mut plan = self.plan()?;
        let mut journal = Journal::in_memory(no_work(&plan));
        let final_games = plan.games;
        let can_grow = matches!(&plan.task, Task::Run(run) if run.precision.is_none() && run.saved_games() == 0);
        let early = milestones(final_games)
            .filter(move |games| can_grow && (FIRST_ROUND..final_games).contains(games));
        Ok(early.chain([final_games]).map(move |games| {
            plan.games = games;
            journal.checkpoint.header.games = games;
            let findings = job_of(&plan).work(&mut journal, limits)?;
            Ok(Round {
                games,
                final_games,
                results: findings.into_results(&plan, limits)?,
            })
        }))
    }
}
