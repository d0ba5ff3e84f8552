//! Carrying out a plan in a folder, from its lock to its results.

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;

use super::catalog::{self, outputs_of};
use super::checkpoint::Checkpoint;
use super::estimate::Estimate;
use super::findings::Findings;
use super::job::Job;
use super::journal::Journal;
use super::kind::Task;
use super::opening::Opening;
use super::puzzles::Puzzles;
use super::run::Run;
use super::train::Train;
use super::tune::Tune;
use crate::plan::Plan;
use crate::plan::record::Record;
use crate::render::REPORT;
use crate::store::folder::{Change, Folder};
use crate::store::output::Output;

/// What a job has left in its folder.
pub struct Finished {
    pub findings: Findings,
    /// The name of the report; empty for a shard, which has none.
    pub report: String,
    /// The games or walks that its checkpoint holds, in words, if it has rows of them.
    pub amount: Option<String>,
}

pub fn job_of(plan: &Plan) -> Box<dyn Job + '_> {
    match &plan.task {
        Task::Run(settings) => Box::new(Run { plan, settings }),
        Task::Estimate(settings) => Box::new(Estimate { plan, settings }),
        Task::Tune(settings) => Box::new(Tune::new(plan, settings)),
        Task::Train(settings) => Box::new(Train::new(plan, settings)),
        Task::Puzzles(settings) => Box::new(Puzzles { plan, settings }),
    }
}

/// The checkpoint from which all of `plan` is still to do.
pub fn no_work(plan: &Plan) -> Checkpoint {
    job_of(plan).no_work(None)
}

/// Does the work of `plan` from this `opening`, and puts its results in the `output` folder.
/// A shard has no results of its own, and leaves only its record and its checkpoint.
pub fn carry_out(
    plan: &Plan,
    opening: Opening,
    output: &Output,
    limits: &Limits,
) -> Result<Finished> {
    let job = job_of(plan);
    let is_whole = opening.shard().is_none();
    let mut folder = Folder::lock(&output.folder_of(opening.shard()), &limits.progress)?;
    folder.recognize(catalog::file_names());
    let resumed_with = opening.resumed_with();
    let start = opening.start(&*job, folder.path(), output, limits)?;

    let record = Record::of(plan).files(folder.path());
    let mut writes: Vec<String> = record.keys().cloned().collect();
    if is_whole {
        writes.push(REPORT.to_string());
        writes.extend(outputs_of(plan.task.kind()).file_names(plan, output.has_charts));
        writes.extend(job.own_files(output.has_charts));
    }
    let change = Change {
        effect: start.effect,
        writes,
        reads: Record::of(plan).model_paths(),
    };
    let transaction = folder.begin(&change)?;

    let mut journal = Journal::in_folder(start.checkpoint, transaction);
    let outcome = job.work(&mut journal, limits).and_then(|mut findings| {
        let report = if is_whole {
            findings.publish(plan, &record, output, &mut journal)?
        } else {
            journal.commit(record)?;
            String::new()
        };
        let amount = job.amount(journal.checkpoint.games_played());
        Ok(Finished {
            findings,
            report,
            amount,
        })
    });
    outcome.map_err(|error| journal.abandon(job.rescue(error), resumed_with))
}
