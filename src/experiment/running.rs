//! Doing an experiment.

use peglab_engine::error::Result;
use peglab_engine::game::Puzzle;
use peglab_engine::limits::Limits;

use super::Experiment;
use crate::plan::Plan;
use crate::plan::record::RECORD;
use crate::plan::shard::Shard;
use crate::render::Results;
use crate::store::folder::has_results_of_checkpoint;
use crate::store::output::Output;
use crate::tasks::{Journal, Kind, Opening, Task, carry_out, job_of, no_work};

impl Experiment {
    /// Every goal of every start of every board. Unlike in a run, a goal may be a pattern or a dead end.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let experiment = Experiment::parse("start = 'distinct'\ngoal = '8 pegs'")?;
    /// assert_eq!(experiment.puzzles(&Limits::default())?.len(), 4);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn puzzles(&self, limits: &Limits) -> Result<Vec<Puzzle>> {
        self.give_notices(limits);
        self.design.problems.puzzles()
    }

    pub(crate) fn give_notices(&self, limits: &Limits) {
        for notice in self.design.problems.notices() {
            limits.progress.notice(notice);
        }
    }

    /// Checks it as a whole.
    pub(crate) fn plan(&self) -> Result<Plan> {
        let plan = Plan::new(&self.design, self.kind.task(&self.options)?)?;
        job_of(&plan).check()?;
        Ok(plan)
    }

    /// Lets a run that is resumed in `output` go on saving its games, unless this says how many.
    pub(crate) fn carry_over(&mut self, output: &Output, shard: Option<Shard>) {
        const KEY: &str = "save_games";
        let folder = output.folder_of(shard);
        if output.is_resumed
            && self.kind == Kind::Run
            && !self.options.has(KEY)
            && has_results_of_checkpoint(&folder)
            && let Ok(earlier) = Self::load(folder.join(RECORD))
        {
            self.options.put(KEY, earlier.options.get(KEY).to_vec());
        }
    }

    /// Does the experiment in memory, and writes no file. [`Experiment`] has an example.
    ///
    /// # Errors
    /// If the experiment is not sound, a policy fails, games contradict their exact odds, or the
    /// work passes `limits`.
    pub fn run(&self, limits: &Limits) -> Result<Results> {
        self.give_notices(limits);
        let plan = self.plan()?;
        let mut journal = Journal::in_memory(no_work(&plan));
        let findings = job_of(&plan).work(&mut journal, limits)?;
        findings.into_results(&plan, limits)
    }

    /// Does the experiment as the `peglab` program would: it saves its work as it goes, and leaves
    /// the CSV files, the report and the charts in a folder. [`Output`] has an example.
    ///
    /// # Errors
    /// As [`run`](Self::run), and if the folder cannot be written.
    pub fn run_into(&self, output: &Output, limits: &Limits) -> Result<Results> {
        self.give_notices(limits);
        let mut experiment = self.clone();
        experiment.carry_over(output, None);
        let plan = experiment.plan()?;
        let finished = carry_out(&plan, Opening::Whole, output, limits)?;
        let results = finished.findings.into_results(&plan, limits)?;
        if !matches!(&plan.task, Task::Run(run) if run.saved_games() > 0) {
            return Ok(results);
        }
        Ok(results.with_games_in(&output.folder))
    }
}
