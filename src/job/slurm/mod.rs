//! Running an experiment as Slurm job arrays and a merge job.
//!
//! Slurm's own account of a job is not trusted: whether a shard is done is read from its files.

mod cluster;
mod scripts;

use std::fs;
use std::path::{Path, PathBuf};

pub use scripts::Commands;
use scripts::{MERGE_SCRIPT, SHARD_SCRIPT};

use super::Output;
use super::folder::{COSTLY, Change, Effect, Folder, Transaction};
use crate::error::{Error, Result, Setting};
use crate::experiment::{Checkpoint, Files, Plan, RECORD, Shard, as_ranges};
use crate::input::some_of;

/// The folder, inside the results, of the scripts, the logs and the experiment that the jobs read.
const FOLDER: &str = "slurm";
/// The ids of the jobs last submitted.
const JOBS: &str = "jobs.txt";
/// The highest array index that Slurm allows by default.
const ARRAY_SIZE: u64 = 1000;

pub struct Submission<'a> {
    plan: &'a Plan,
    out: PathBuf,
    shards: u64,
    is_forced: bool,
    /// The user's own, for every call of `sbatch`.
    options: &'a [String],
    scripts: Files,
}

/// A job that Slurm has taken, by its id.
pub enum Submitted<'a> {
    Shards(&'a str),
    Merge(&'a str),
}

impl<'a> Submission<'a> {
    pub fn new(
        plan: &'a Plan,
        output: &Output,
        shards: u64,
        options: &'a [String],
        commands: &dyn Commands,
    ) -> Result<Self> {
        plan.needs_games()?;
        let out = std::path::absolute(&output.folder).map_err(|cause| {
            Error::input(format!("cannot use `{}`: {cause}", output.folder.display()))
        })?;
        if out.to_string_lossy().contains('\\') {
            let message = format!("Slurm cannot write its logs in `{}`", out.display());
            let fix = "choose a folder whose path has no backslash,";
            return Err(Error::input(message).help_with(fix, Setting::Folder));
        }
        Ok(Self {
            plan,
            scripts: scripts::write(&out, &out.join(FOLDER).join(RECORD), shards, commands)?,
            out,
            shards,
            is_forced: output.is_forced,
            options,
        })
    }

    pub fn logs(&self) -> PathBuf {
        self.out.join(FOLDER)
    }

    pub fn is_merged(&self) -> bool {
        self.is_finished(&self.out, None) && self.out.join("summary.csv").exists()
    }

    /// The scripts, and the commands that would submit them.
    pub fn describe(&self) -> String {
        let mut text = String::new();
        for name in [SHARD_SCRIPT, MERGE_SCRIPT] {
            text += &format!(
                "# {name}\n{}\n",
                String::from_utf8_lossy(&self.scripts[name])
            );
        }
        let mut calls = self.array_calls(&[]);
        let ids: Vec<String> = (1..=calls.len())
            .map(|array| format!("ARRAY{array}"))
            .collect();
        calls.push(self.merge_call(&ids, false));
        for call in calls {
            let arguments = shlex::try_join(call.iter().map(String::as_str)).unwrap_or_default();
            text += &format!("sbatch {arguments}\n");
        }
        text
    }

    /// Submits what is unfinished, and tells of each job. With `wait`, it returns once the merge
    /// has ended, and fails if the results are not there.
    pub fn submit(&self, wait: bool, tell: impl Fn(Submitted<'_>)) -> Result<()> {
        cluster::check_present()?;
        let folder = Folder::lock(&self.logs(), &Default::default())?;
        let listed = fs::read_to_string(folder.path().join(JOBS)).unwrap_or_default();
        let earlier = cluster::still_queued(&listed);
        let mut transaction = self.write_scripts(folder, &earlier)?;

        let mut jobs = earlier.clone();
        for call in self.array_calls(&earlier) {
            cluster::sbatch(&call, |job| {
                tell(Submitted::Shards(job));
                jobs.push(job.to_string());
            })?;
            note_jobs(&mut transaction, &jobs)?;
        }
        // The merge job's id is noted, and the folder let go, before any waiting.
        cluster::sbatch(&self.merge_call(&jobs, wait), move |job| {
            tell(Submitted::Merge(job));
            jobs.push(job.to_string());
            note_jobs(&mut transaction, &jobs).ok();
        })?;
        if wait && !self.is_merged() {
            return Err(self.failure());
        }
        Ok(())
    }

    /// Puts the scripts and the experiment in `folder`, unless `queued` jobs need others.
    fn write_scripts(&self, folder: Folder, queued: &[String]) -> Result<Transaction> {
        let mut files = self.plan.record().files(folder.path());
        files.extend(self.scripts.clone());
        let is_unchanged =
            |name: &str| fs::read(folder.path().join(name)).is_ok_and(|bytes| bytes == files[name]);
        if !(queued.is_empty() || is_unchanged(RECORD) && is_unchanged(SHARD_SCRIPT)) {
            let out = self.out.display();
            return Err(Error::input(format!(
                "jobs of another experiment are still queued for `{out}`"
            ))
            .help("wait for them")
            .or(format!("`scancel {}`", queued.join(" ")))
            .or_another_folder());
        }
        let mut transaction =
            folder.begin(&self.change(Effect::Add, files.keys().cloned().collect()))?;
        if queued.is_empty() {
            self.clear_other_work()?;
        }
        transaction.save(&files, 0)?;
        Ok(transaction)
    }

    fn change(&self, effect: Effect, writes: Vec<String>) -> Change {
        Change {
            effect,
            writes,
            reads: Vec::new(),
            force: self.is_forced,
        }
    }

    /// Removes the shards of any other experiment, under the rule by which `run` replaces work.
    fn clear_other_work(&self) -> Result<()> {
        let afresh = self.change(Effect::StartAfresh, Vec::new());
        if !self.can_carry_on(&self.out, None) {
            // The merge will replace what is there, so its refusal is best heard now.
            Folder::lock(&self.out, &Default::default())?.begin(&afresh)?;
        }
        let mut others = Vec::new();
        let mut seconds = 0;
        for entry in fs::read_dir(&self.out).into_iter().flatten().flatten() {
            let path = entry.path();
            let Some(shard) = Shard::of_folder(&path) else {
                continue;
            };
            if shard.of != self.shards || !self.can_carry_on(&path, Some(shard)) {
                Folder::lock(&path, &Default::default())?.begin(&afresh)?;
                if let Ok(Some(checkpoint)) = Checkpoint::load(&path) {
                    seconds += checkpoint.seconds;
                }
                others.push(path);
            }
        }
        if seconds >= COSTLY && !self.is_forced {
            let out = self.out.display();
            let message =
                format!("`{out}` holds other shards, which together took more than a minute");
            return Err(Error::input(message)
                .help_with("replace them", Setting::Force)
                .or_another_folder());
        }
        for path in others {
            Folder::lock(&path, &Default::default())?
                .begin(&afresh)?
                .commit(&Files::new(), 0)?;
        }
        Ok(())
    }

    /// Whether `folder` holds no work, or only work towards this part of the plan.
    fn can_carry_on(&self, folder: &Path, shard: Option<Shard>) -> bool {
        match Checkpoint::load(folder) {
            Ok(Some(found)) => found.obstacle(&Checkpoint::new(self.plan, shard)).is_none(),
            Ok(None) => true,
            Err(_) => false,
        }
    }

    fn is_finished(&self, folder: &Path, shard: Option<Shard>) -> bool {
        let Ok(Some(found)) = Checkpoint::load(folder) else {
            return false;
        };
        let is_ours = found.obstacle(&Checkpoint::new(self.plan, shard)).is_none();
        is_ours
            && found.games == self.plan.games
            && found.is_finished
            && folder.join(RECORD).exists()
    }

    /// The numbers of the shards that have games left to play.
    fn unfinished(&self) -> Vec<u64> {
        let mut numbers = Vec::new();
        for number in 1..=self.shards {
            let shard = Shard {
                number,
                of: self.shards,
            };
            if !self.is_finished(&self.out.join(shard.folder()), Some(shard)) {
                numbers.push(number);
            }
        }
        numbers
    }

    /// Why there are no results, once the jobs have ended.
    fn failure(&self) -> Error {
        let unfinished: Vec<String> = self.unfinished().iter().map(u64::to_string).collect();
        let why = if unfinished.is_empty() {
            "the merge did not finish".to_string()
        } else {
            format!("shard {} did not finish", some_of(&unfinished))
        };
        Error::failed(why).help(format!(
            "see the logs in {}; submitting again runs only what is unfinished",
            self.logs().display()
        ))
    }

    /// The `sbatch` arguments of each array. They wait for `earlier` jobs, which hold the same
    /// folders. A task's shard is its index plus its array's offset.
    fn array_calls(&self, earlier: &[String]) -> Vec<Vec<String>> {
        let offset_of = |number: u64| (number - 1) / ARRAY_SIZE * ARRAY_SIZE;
        let mut calls = Vec::new();
        for numbers in self
            .unfinished()
            .chunk_by(|&a, &b| offset_of(a) == offset_of(b))
        {
            let offset = offset_of(numbers[0]);
            let indices: Vec<u64> = numbers.iter().map(|number| number - offset).collect();
            let mut call = self.common_arguments(earlier, "shard-%A_%a.log");
            call.push(format!(
                "--array={}",
                as_ranges(&indices).join(",").replace("..", "-")
            ));
            call.push(self.logs().join(SHARD_SCRIPT).display().to_string());
            call.push(offset.to_string());
            calls.push(call);
        }
        calls
    }

    fn merge_call(&self, after: &[String], wait: bool) -> Vec<String> {
        let mut call = self.common_arguments(after, "merge-%j.log");
        if wait {
            call.push("--wait".to_string());
        }
        call.push(self.logs().join(MERGE_SCRIPT).display().to_string());
        call
    }

    fn common_arguments(&self, after: &[String], log: &str) -> Vec<String> {
        let logs = self.logs().display().to_string();
        let mut arguments = vec![
            "--parsable".to_string(),
            format!("--chdir={logs}"),
            // Slurm expands `%` in the whole path of a log, even in the folder that it starts from.
            format!("--output={}/{log}", logs.replace('%', "%%")),
        ];
        arguments.extend_from_slice(self.options);
        if !after.is_empty() {
            // After `afterok`, a killed task would leave the merge waiting for ever. After
            // `afterany` it runs, and names what is unfinished.
            arguments.push(format!("--dependency=afterany:{}", after.join(":")));
        }
        arguments
    }
}

fn note_jobs(transaction: &mut Transaction, jobs: &[String]) -> Result<()> {
    let file = Files::from([(JOBS.to_string(), jobs.join(" ").into_bytes())]);
    transaction.save(&file, 0)
}
