//! Running an experiment as Slurm job arrays and a merge job.
//!
//! Slurm's own account of a job is not trusted: whether a shard is done is read from its files
//! (`survey`). The shards that are neither done nor queued (`ledger`) are laid out to fit the
//! cluster (`arrays`), and each job is noted as soon as `sbatch` names it.

mod arrays;
mod calls;
mod cluster;
mod ledger;
mod scripts;
mod survey;

use arrays::{Array, ShardList};
use calls::Calls;
pub use calls::Queueing;
use cluster::{Capacity, Cluster, JobId};
use ledger::{Ledger, Queues};
pub use scripts::{Commands, Words};
use scripts::{MERGE_SCRIPT, SHARD_SCRIPT, Scripts};
use survey::{OtherShard, Survey, Work};

use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::input::some_of;
use peglab_engine::limits::Progress;

use crate::plan::record::{Files, RECORD, Record};
use crate::store::folder::{Change, Effect, Folder, Transaction};
use crate::store::output::Output;
use crate::tasks::Job;

/// The folder, inside the results, of the scripts, the logs and the experiment that the jobs read.
const FOLDER: &str = "slurm";

pub struct Submission<'a> {
    job: &'a dyn Job,
    out: PathBuf,
    logs: PathBuf,
    shards: u64,
    queueing: &'a Queueing,
    scripts: Scripts,
    progress: &'a Progress,
}

/// A job that Slurm has taken, by its id.
pub enum Submitted {
    Shards(String),
    Merge(String),
    /// The merge of an earlier submission, to which there was nothing to add.
    Earlier(String),
}

/// What a submission has to do, as the folder and the cluster stand.
struct Agenda<'a> {
    ledger: Ledger,
    /// Shards to set aside.
    others: Vec<OtherShard>,
    scripts: Files,
    arrays: Vec<Array>,
    calls: Calls<'a>,
}

impl<'a> Submission<'a> {
    pub fn new(
        job: &'a dyn Job,
        output: &Output,
        shards: u64,
        queueing: &'a Queueing,
        commands: &dyn Commands,
        progress: &'a Progress,
    ) -> Result<Self> {
        job.check_shards()?;
        let out = std::path::absolute(&output.folder).map_err(|cause| {
            Error::input(format!("cannot use `{}`: {cause}", output.folder.display()))
        })?;
        if out.to_string_lossy().contains('\\') {
            let message = format!("Slurm cannot write its logs in `{}`", out.display());
            let fix = "choose a folder whose path has no backslash,";
            return Err(Error::input(message).help_with(fix, Setting::FOLDER));
        }
        let logs = out.join(FOLDER);
        Ok(Self {
            job,
            scripts: Scripts::new(&out, &logs.join(RECORD), shards, commands)?,
            out,
            logs,
            shards,
            queueing,
            progress,
        })
    }

    pub fn logs(&self) -> &Path {
        &self.logs
    }

    /// Whether the results are there, and are of the experiment as it is now worded.
    pub fn is_merged(&self) -> bool {
        self.record().is_in(&self.out)
            && self.out.join(self.job.main_table()).exists()
            && matches!(self.results(), Work::Finished)
    }

    /// The scripts, and the commands that would submit them.
    pub fn describe(&self) -> Result<String> {
        let mut agenda = self.agenda()?;
        let mut text = String::new();
        for name in [SHARD_SCRIPT, MERGE_SCRIPT] {
            let script = String::from_utf8_lossy(&agenda.scripts[name]);
            text += &format!("# {name}\n{script}\n");
        }
        if let Some(merge) = agenda.sufficient_merge() {
            return Ok(text + &format!("# All is queued already; the merge is job {merge}.\n"));
        }
        let line = |call: Vec<String>| {
            let arguments = shlex::try_join(call.iter().map(String::as_str));
            format!("sbatch {}\n", arguments.unwrap_or_default())
        };
        for (place, array) in agenda.arrays.iter().enumerate() {
            text += &line(agenda.calls.array(array));
            agenda.calls.arrays.push(format!("ARRAY{}", place + 1));
        }
        Ok(text + &line(agenda.calls.merge()))
    }

    /// Submits what is neither finished nor queued, and tells of each job. If it is to wait, it
    /// returns once the merge has ended, and fails if the results are not there.
    pub fn submit(&self, tell: impl Fn(Submitted)) -> Result<()> {
        cluster::check_present()?;
        let folder = Folder::lock(&self.logs, self.progress)?;
        let agenda = self.agenda()?;
        if let Some(merge) = agenda.sufficient_merge() {
            tell(Submitted::Earlier(merge.to_string()));
            return Ok(());
        }
        let mut transaction = self.prepare(folder, &agenda)?;
        let mut ledger = agenda.ledger;
        let mut calls = agenda.calls;
        for array in agenda.arrays {
            cluster::sbatch(&calls.array(&array), |job| {
                note(&mut transaction, &mut ledger, job, Some(array.shards))?;
                tell(Submitted::Shards(job.to_string()));
                // A job can wait only for others on its own cluster.
                calls.cluster = job.cluster.clone();
                calls.arrays.push(job.number.to_string());
                Ok(())
            })
            .map_err(|error| cut_short(error, &ledger))?;
        }
        cluster::sbatch(&calls.merge(), |job| {
            note(&mut transaction, &mut ledger, job, None)?;
            // The folder is let go before any waiting.
            drop(transaction);
            tell(Submitted::Merge(job.to_string()));
            Ok(())
        })
        .map_err(|error| cut_short(error, &ledger))?;
        if self.queueing.waits && !self.is_merged() {
            return Err(self.failure());
        }
        Ok(())
    }

    /// Looks at the cluster and the folder, and changes neither.
    fn agenda(&self) -> Result<Agenda<'_>> {
        // The queue comes before the files, so that a task which ends meanwhile is seen in one.
        let mut queues = Queues::default();
        let target = Cluster(self.queueing.cluster.clone());
        let ledger = Ledger::still_queued(&self.logs, &target, &mut queues)?;
        let cluster = self.cluster_beside(&ledger.ids(), target)?;
        let underway = ledger.underway(self.shards);

        let mut survey = Survey::take(&self.out, self.job, self.shards);
        let needs_shards = !self.results().has_all_games();
        if !needs_shards {
            survey.unfinished.clear();
            survey.others.clear();
        }
        let mut wanted = survey.unfinished;
        wanted.retain(|number| !underway.shards.contains(number));

        let capacity = self.capacity_of(&cluster);
        let held = self.tasks_held(&cluster, &mut queues);
        let arrays = arrays::lay_out(&wanted, &capacity, held)?;
        self.tell_of_sharing(&arrays);
        let earlier = ledger.ids().into_iter();
        let calls = Calls {
            queueing: self.queueing,
            folder: &self.logs,
            cluster,
            capacity,
            earlier: earlier.map(|job| job.number.to_string()).collect(),
            in_the_way: underway.in_the_way.into_iter().collect(),
            arrays: Vec::new(),
        };
        let dependency = self.queueing.dependency.as_deref().unwrap_or_default();
        if dependency.contains('?') && calls.joins_dependencies(arrays.len()) {
            let message = "these jobs must wait for each other, \
                           and Slurm cannot add that to a dependency with `?`";
            return Err(Error::input(message).help("give a dependency without `?`"));
        }
        Ok(Agenda {
            ledger,
            others: survey.others,
            scripts: self.scripts.files(needs_shards),
            arrays,
            calls,
        })
    }

    /// The cluster on which new jobs can join the `queued` ones, unless they cannot.
    fn cluster_beside(&self, queued: &[JobId], target: Cluster) -> Result<Cluster> {
        let Some(first) = queued.first() else {
            return Ok(target);
        };
        let is_same_run =
            self.record().is_in(&self.logs) && scripts::splits_into(&self.logs, self.shards);
        let whose = if !is_same_run {
            "of another experiment"
        } else if target.0.is_some() && target != first.cluster {
            "on another cluster"
        } else {
            return Ok(first.cluster.clone());
        };
        let message = format!("jobs {whose} are still queued for `{}`", self.out.display());
        Err(Error::input(message)
            .help("wait for them")
            .or(JobId::cancel_command(queued))
            .or_another_folder())
    }

    /// A wrong guess here is safe: `sbatch` refuses what does not fit, and the rest is noted.
    fn capacity_of(&self, cluster: &Cluster) -> Capacity {
        cluster.capacity().unwrap_or_else(|error| {
            let why = error.message();
            self.progress
                .notice(format!("assuming Slurm's usual limits: {why}"));
            Capacity::USUAL
        })
    }

    /// Had there been earlier jobs to look for, a failure to list them would have been an error.
    fn tasks_held(&self, cluster: &Cluster, queues: &mut Queues) -> u64 {
        match queues.of(cluster) {
            Ok(tasks) => tasks.len() as u64,
            Err(error) => {
                let why = error.message();
                self.progress
                    .notice(format!("cannot tell how full the cluster is: {why}"));
                0
            }
        }
    }

    fn tell_of_sharing(&self, arrays: &[Array]) {
        let per_task = arrays.first().map_or(1, |array| array.shards.per_task);
        if per_task > 1 {
            self.progress.notice(format!(
                "the cluster cannot hold a task for each shard, so a task plays up to {per_task} \
                 in turn; allow for that in its time limit"
            ));
        }
    }

    fn record(&self) -> Record<'_> {
        Record::of(self.job.plan())
    }

    fn results(&self) -> Work {
        Work::in_folder(&self.out, &self.job.no_work(None), self.job.plan())
    }

    /// Clears the way for the jobs, and puts their scripts and their experiment in `folder`.
    fn prepare(&self, folder: Folder, agenda: &Agenda<'_>) -> Result<Transaction> {
        let mut files = self.record().files(folder.path());
        files.extend(agenda.scripts.clone());
        let mut writes: Vec<String> = files.keys().cloned().collect();
        writes.extend(Ledger::FILES.map(String::from));
        let mut transaction = folder.begin(&Change {
            effect: Effect::KeepNotes,
            writes,
            reads: Vec::new(),
        })?;
        self.set_aside(&agenda.others)?;
        transaction.save(&files, 0)?;
        Ok(transaction)
    }

    /// Moves the shards of any other experiment out of the merge's way, into one set.
    fn set_aside(&self, others: &[OtherShard]) -> Result<()> {
        if others.is_empty() {
            return Ok(());
        }
        let mut seconds = 0;
        for other in others {
            // None goes while another is being played.
            Folder::lock(&other.folder, self.progress)?;
            if let Work::Other { seconds: its } = other.work {
                seconds += its;
            }
        }
        let folders: Vec<&Path> = others.iter().map(|other| other.folder.as_path()).collect();
        Folder::lock(&self.out, self.progress)?.set_aside(&folders, seconds)
    }

    /// Why there are no results, once the jobs have ended.
    fn failure(&self) -> Error {
        let unfinished = Survey::take(&self.out, self.job, self.shards).unfinished;
        let why = if unfinished.is_empty() || self.results().has_all_games() {
            "the merge did not finish".to_string()
        } else {
            let numbers: Vec<String> = unfinished.iter().map(u64::to_string).collect();
            format!("shard {} did not finish", some_of(&numbers))
        };
        Error::failed(why).help(format!(
            "see the logs in {}; submitting again runs only what is unfinished",
            self.logs.display()
        ))
    }
}

impl Agenda<'_> {
    /// The queued merge that leaves nothing to submit. Only a new job can be waited for.
    fn sufficient_merge(&self) -> Option<&JobId> {
        let has_nothing_to_add =
            self.arrays.is_empty() && self.others.is_empty() && !self.calls.queueing.waits;
        self.ledger.final_merge().filter(|_| has_nothing_to_add)
    }
}

/// Writes a new `job` in the ledger, or else cancels it: no job may be queued unknown to us.
fn note(
    transaction: &mut Transaction,
    ledger: &mut Ledger,
    job: &JobId,
    shards: Option<ShardList>,
) -> Result<()> {
    ledger.add(job.clone(), shards);
    let Err(error) = transaction.save(&ledger.files(), 0) else {
        return Ok(());
    };
    ledger.forget_last();
    let fate = match job.cancel() {
        Ok(()) => format!("job {job} could not be noted, and has been cancelled"),
        Err(_) => {
            let command = JobId::cancel_command(std::slice::from_ref(job));
            format!("job {job} could not be noted, and must be cancelled with {command}")
        }
    };
    let why = error.message();
    Err(Error::failed(format!("{fate}: {why}")).help("mend that, and submit again"))
}

/// Adds to the `error` that ended a submission what it leaves queued.
fn cut_short(error: Error, ledger: &Ledger) -> Error {
    if ledger.is_empty() {
        return error;
    }
    let cancel = JobId::cancel_command(&ledger.ids());
    error
        .context("only some of the jobs are queued")
        .or("submit again later, which queues only the rest")
        .or(format!("cancel them with {cancel}"))
}
