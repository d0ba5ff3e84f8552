//! Carrying out a plan: resuming it, saving it as it goes, and publishing its results.
//!
//! A kind of [`Job`] says only how its work is done. What happens around the work is the same for
//! every kind, and is written once, in [`carry_out`]:
//!
//! 1. Lock the folder, and choose the checkpoint to begin from (`opening`).
//! 2. Begin a transaction, which refuses now if the results could not be written later (`folder`).
//! 3. Do the work, which saves itself through a `journal`.
//! 4. Commit the tables, the report, the charts, the record and the checkpoint together.

pub mod catalog;
pub mod estimate;
mod kind;
mod outputs;
pub mod run;
pub mod train;
pub mod tune;

use catalog::outputs_of;
use estimate::Estimate;
pub use kind::{Kind, Task};
use run::Run;
use train::Train;
use tune::Tune;

use std::path::Path;

use peglab_engine::error::{Error, Result};
use peglab_engine::limits::Limits;

use crate::cluster::merge;
use crate::plan::Plan;
use crate::plan::policies::sweep_roles;
use crate::plan::record::{Files, RECORD};
use crate::plan::shard::Shard;
use crate::render::{Context, Document, REPORT, Results, complete};
use crate::store::folder::{Change, Folder};
use crate::store::journal::Journal;
use crate::store::opening::Opening;
use crate::store::output::Output;
use crate::table::Tables;

const DEFAULT_TITLE: &str = "peglab results";

/// One kind of work on a checked plan.
pub trait Job {
    /// Refuses settings that do not suit the plan's problems or policies.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// What it would do and how long that would take, if its results were to go to `out`.
    fn dry_run(&self, _shard: Option<Shard>, _out: &Path, _limits: &Limits) -> Result<Document> {
        Err(Error::input("this kind of job has no dry run"))
    }

    /// The files that it leaves beside its tables, charts, report and record.
    fn own_files(&self, _with_charts: bool) -> Vec<String> {
        Vec::new()
    }

    /// Does what the journal's checkpoint has not done yet.
    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings>;

    /// Adds to any late `error` what became of the work that is in no checkpoint.
    fn rescue(&self, _journal: &mut Journal, error: Error) -> Error {
        error
    }
}

/// What a job found.
#[derive(Default)]
pub struct Findings {
    tables: Tables,
    /// Those that [`Job::own_files`] names.
    own_files: Files,
    /// The results in words.
    pub document: Document,
    /// Reasons to distrust them.
    pub warnings: Vec<String>,
    pub games_played: u64,
    /// Whether they stand, but are less than was asked for. A warning says how.
    pub fell_short: bool,
    /// The parts of the work that failed, and are left out.
    pub shortfalls: Vec<Error>,
    /// Whether they are of only a part of the work, and so must not replace earlier results.
    is_partial: bool,
    /// Whether they have been written beside earlier results, under other names.
    is_beside: bool,
    /// Why they cannot stand. They are written all the same, as evidence.
    pub contradiction: Option<Error>,
}

pub fn job_of(plan: &Plan) -> Box<dyn Job + '_> {
    match &plan.task {
        Task::Run(settings) => Box::new(Run { plan, settings }),
        Task::Estimate(_) => Box::new(Estimate { plan }),
        Task::Tune(settings) => Box::new(Tune::new(plan, settings)),
        Task::Train(settings) => Box::new(Train::new(plan, settings)),
    }
}

/// Does the work of `plan` from this `opening`, and puts its results in the `output` folder.
/// A shard has no results of its own, and leaves only its record and its checkpoint.
pub fn carry_out(
    plan: &Plan,
    opening: Opening,
    output: &Output,
    limits: &Limits,
) -> Result<Findings> {
    let job = job_of(plan);
    let is_whole = opening.shard().is_none();
    let folder = Folder::lock(&output.folder_of(opening.shard()), &limits.progress)?;
    let resumed_with = opening.resumed_with();
    let mut start = opening.start(plan, folder.path(), output, limits)?;
    if !is_whole && start.checkpoint.lacks_designs() {
        merge::borrow_designs(&mut start.checkpoint, folder.path(), plan, limits)?;
    }

    let record = plan.record().files(folder.path());
    let mut writes: Vec<String> = record.keys().cloned().collect();
    if is_whole {
        writes.push(REPORT.to_string());
        writes.extend(outputs_of(plan.task.kind()).file_names(plan, output.has_charts));
        writes.extend(job.own_files(output.has_charts));
    }
    let change = Change {
        effect: start.effect,
        writes,
        reads: plan.record().model_paths(),
    };
    let transaction = folder.begin(&change)?;

    let mut journal = Journal::new(plan, start.checkpoint, Some(transaction));
    let outcome = job.work(&mut journal, limits).and_then(|mut findings| {
        if is_whole {
            findings.publish(plan, &record, output, &mut journal)?;
        } else {
            journal.commit(record)?;
        }
        Ok(findings)
    });
    outcome.map_err(|error| {
        let error = job.rescue(&mut journal, error);
        journal.abandon(error, resumed_with)
    })
}

/// The name that a file has while it may not take its own.
fn interrupted_name(name: &str) -> String {
    name.replace('.', "-interrupted.")
}

impl Findings {
    /// The name of their report in the folder.
    pub fn report_name(&self) -> String {
        if self.is_beside {
            return interrupted_name(REPORT);
        }
        REPORT.to_string()
    }

    /// Writes them, with their `record`, in the journal's folder.
    fn publish(
        &mut self,
        plan: &Plan,
        record: &Files,
        output: &Output,
        journal: &mut Journal,
    ) -> Result<()> {
        let all_files = |has_charts: bool| -> Result<Files> {
            let mut files = self.files(plan, has_charts)?;
            files.extend(record.clone());
            Ok(files)
        };
        if self.is_partial && output.folder.join(RECORD).exists() {
            let renamed = |(name, bytes): (String, _)| (interrupted_name(&name), bytes);
            journal.save_beside(&all_files(false)?.into_iter().map(renamed).collect())?;
            self.is_beside = true;
            let warning = format!(
                "the earlier results stay as they were, and these are beside them in {}",
                output.folder.join(self.report_name()).display()
            );
            self.warnings.push(warning);
            return Ok(());
        }
        let committed = all_files(output.has_charts).and_then(|files| journal.commit(files));
        match committed {
            // Work that is in no checkpoint must not be lost for the sake of a chart.
            Err(error) if output.has_charts && !plan.has_checkpoint() => {
                journal.commit(all_files(false)?)?;
                let why = error.message();
                let warning = format!("the results have no charts, which `plot` can draw: {why}");
                self.warnings.push(warning);
                self.fell_short = true;
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// The tables, the report, the charts if they are wanted, and the job's own files.
    fn files(&self, plan: &Plan, has_charts: bool) -> Result<Files> {
        let title = plan.title.as_deref().unwrap_or(DEFAULT_TITLE);
        let context = context_of(plan);
        let charts = if has_charts { Some(&context) } else { None };
        let designs = outputs_of(plan.task.kind()).designs();
        let mut files = complete(&self.tables, &designs, title, &self.document, charts)?;
        files.extend(self.own_files.clone());
        Ok(files)
    }

    pub fn into_results(self, plan: &Plan, limits: &Limits) -> Result<Results> {
        if let Some(contradiction) = self.contradiction {
            return Err(contradiction);
        }
        for shortfall in &self.shortfalls {
            limits.progress.notice(shortfall.message());
        }
        for warning in &self.warnings {
            limits.progress.notice(warning);
        }
        let title = plan.title.as_deref().unwrap_or(DEFAULT_TITLE);
        let designs = outputs_of(plan.task.kind()).designs();
        let results = Results::new(self.tables, designs, context_of(plan));
        Ok(results.with_report(title, &self.document))
    }
}

fn context_of(plan: &Plan) -> Context {
    let boards = plan.cases.iter().map(|case| case.problem.board().clone());
    Context {
        title: plan.title.clone(),
        boards: boards.collect(),
        roles: sweep_roles(&plan.design),
        top: plan.top,
        ..Context::default()
    }
}
