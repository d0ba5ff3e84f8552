//! Running an experiment as Slurm job arrays and a merge job.
//!
//! Slurm's own account of a job is not trusted: whether a shard is done is read from its files.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::folder::COSTLY;
use super::record::runs;
use super::{Checkpoint, Folder, Plan, RECORD, Shard};
use crate::error::{Error, Result};

/// The folder, inside the results, of the scripts, the logs and the experiment that the jobs read.
const FOLDER: &str = "slurm";
/// The ids of the jobs last submitted.
const JOBS: &str = "jobs.txt";
/// The highest array index that Slurm allows by default.
const ARRAY: u64 = 1000;
const CPUS: &str = "\"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\"";

pub struct Submission<'a> {
    plan: &'a Plan,
    out: PathBuf,
    shards: u64,
    force: bool,
    options: &'a [String],
    /// Each script's name and text.
    scripts: [(&'static str, String); 2],
}

impl<'a> Submission<'a> {
    pub fn new(
        plan: &'a Plan,
        out: &Path,
        shards: u64,
        force: bool,
        options: &'a [String],
    ) -> Result<Self> {
        let out = std::path::absolute(out)
            .map_err(|cause| Error::input(format!("cannot use `{}`: {cause}", out.display())))?;
        if out.to_string_lossy().contains('\\') {
            return Err(Error::input(format!(
                "Slurm cannot write its logs in `{}`",
                out.display()
            ))
            .help("choose an --out whose path has no backslash"));
        }
        let runs_program = plan
            .cases
            .iter()
            .flat_map(|case| &case.policies)
            .any(|crate::experiment::PlannedPolicy { compiled, .. }| compiled.runs_program);
        let program = std::env::current_exe()
            .map_err(|cause| Error::failed(format!("cannot find this program's path: {cause}")))?;
        let (program, experiment, folder) = (
            shell(&program)?,
            shell(&out.join(FOLDER).join(RECORD))?,
            shell(&out)?,
        );
        let common = format!(
            "--out {folder} --threads {CPUS}{}",
            if runs_program {
                " --allow-external"
            } else {
                ""
            }
        );
        let script = |name: &str, command: String| {
            format!(
                "#!/bin/sh\n#SBATCH --job-name=peglab-{name}\n#SBATCH --open-mode=append\n#SBATCH --requeue\n{command}\n"
            )
        };
        // Slurm's count of tasks changes when part of an array is submitted again, so N is written out.
        let play = format!(
            "shard=$((${{1:-0}} + SLURM_ARRAY_TASK_ID))\nexec {program} run {experiment} --shard \"$shard/{shards}\" --resume {common}"
        );
        let merge = format!(
            "exec {program} merge {folder} {common}{}",
            if force { " --force" } else { "" }
        );
        let scripts = [
            ("shard.sh", script("shard", play)),
            ("merge.sh", script("merge", merge)),
        ];
        Ok(Self {
            plan,
            out,
            shards,
            force,
            options,
            scripts,
        })
    }

    /// The numbers of the shards that have games left to play.
    pub fn unfinished(&self) -> Vec<u64> {
        let shard = |number| Shard {
            number,
            of: self.shards,
        };
        (1..=self.shards)
            .filter(|&number| {
                !self.is_finished(&self.out.join(shard(number).folder()), Some(shard(number)))
            })
            .collect()
    }

    pub fn is_merged(&self) -> bool {
        self.is_finished(&self.out, None) && self.out.join("summary.csv").exists()
    }

    fn is_finished(&self, folder: &Path, shard: Option<Shard>) -> bool {
        let Ok(Some(found)) = Checkpoint::load(folder) else {
            return false;
        };
        let is_ours = found.obstacle(&Checkpoint::new(self.plan, shard)).is_none()
            && found.games == self.plan.games;
        is_ours && found.is_finished && folder.join(RECORD).exists()
    }

    pub fn logs(&self) -> PathBuf {
        self.out.join(FOLDER)
    }

    /// The scripts, and the commands that would submit them.
    pub fn describe(&self) -> String {
        let arrays = self.arrays(&[]);
        let ids: Vec<String> = (1..=arrays.len())
            .map(|array| format!("ARRAY{array}"))
            .collect();
        let calls = arrays.into_iter().chain([self.merge(&ids, false)]);
        let calls = calls.map(|call| {
            format!(
                "sbatch {}\n",
                shlex::try_join(call.iter().map(String::as_str)).unwrap_or_default()
            )
        });
        self.scripts
            .iter()
            .map(|(name, text)| format!("# {name}\n{text}\n"))
            .chain(calls)
            .collect()
    }

    /// Submits what is unfinished, and tells of each job. With `wait`, returns once the merge has ended.
    pub fn submit(&self, wait: bool, tell: impl Fn(String)) -> Result<()> {
        crate::system::find_program("sbatch", Path::new(".")).ok_or_else(|| {
            Error::failed("there is no `sbatch` on the PATH")
                .help("submit from a Slurm login node; elsewhere use `run --shard K/N` and `merge`")
        })?;
        let mut folder = Folder::claim(&self.logs())?;
        let earlier =
            still_queued(&std::fs::read_to_string(folder.path().join(JOBS)).unwrap_or_default());
        let mut files = self.plan.record.files(folder.path());
        files.extend(
            self.scripts
                .clone()
                .map(|(name, text)| (name.to_string(), text.into_bytes())),
        );
        let is_changed = [RECORD, "shard.sh"]
            .iter()
            .any(|&name| std::fs::read(folder.path().join(name)).ok().as_ref() != files.get(name));
        if is_changed && !earlier.is_empty() {
            return Err(Error::input(format!(
                "jobs of another experiment are still queued for `{}`",
                self.out.display()
            ))
            .help(format!(
                "wait for them, or `scancel {}`, or choose another --out",
                earlier.join(" ")
            )));
        }
        folder.spare_other_files(files.keys().cloned(), self.force)?;
        if earlier.is_empty() {
            self.clear_other_work()?;
        }
        folder.add(&files)?;

        let mut jobs = earlier.clone();
        for call in self.arrays(&earlier) {
            let job = sbatch(&call, |_| {})?;
            tell(format!("submitted the shards as job {job}"));
            jobs.push(job);
            folder.save(JOBS, jobs.join(" ").as_bytes())?;
        }
        // The merge job's id is noted, and the folder let go, before any waiting.
        sbatch(&self.merge(&jobs.clone(), wait), move |job| {
            tell(format!("submitted the merge as job {job}"));
            jobs.push(job.to_string());
            folder.save(JOBS, jobs.join(" ").as_bytes()).ok();
        })
        .map(drop)
    }

    /// Removes the shards of any other experiment, under the rule by which `run` replaces work.
    fn clear_other_work(&self) -> Result<()> {
        let is_ours = |folder: &Path, shard| match Checkpoint::load(folder) {
            Ok(found) => found
                .is_none_or(|found| found.obstacle(&Checkpoint::new(self.plan, shard)).is_none()),
            Err(_) => false,
        };
        if !self.force && !is_ours(&self.out, None) {
            Folder::claim(&self.out)?.spare_costly_work()?;
        }
        let (mut others, mut seconds) = (Vec::new(), 0);
        for path in std::fs::read_dir(&self.out)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
        {
            if Shard::of_folder(&path)
                .is_some_and(|shard| shard.of != self.shards || !is_ours(&path, Some(shard)))
            {
                if !self.force {
                    Folder::claim(&path)?.spare_costly_work()?;
                }
                seconds += Checkpoint::load(&path)
                    .ok()
                    .flatten()
                    .map_or(0, |found| found.seconds);
                others.push(path);
            }
        }
        if seconds >= COSTLY && !self.force {
            return Err(Error::input(format!(
                "`{}` holds other shards, which together took more than a minute",
                self.out.display()
            ))
            .help("add --force to replace them, or choose another --out"));
        }
        others
            .iter()
            .try_for_each(|path| Folder::claim(path)?.clear())
    }

    /// The `sbatch` arguments of each array. They wait for `earlier` jobs, which hold the same folders.
    fn arrays(&self, earlier: &[String]) -> Vec<Vec<String>> {
        let array = |numbers: &[u64]| {
            let offset = (numbers[0] - 1) / ARRAY * ARRAY;
            let indices: Vec<u64> = numbers.iter().map(|number| number - offset).collect();
            let mut call = self.call(
                earlier,
                vec![format!(
                    "--array={}",
                    runs(&indices).join(",").replace("..", "-")
                )],
                "shard.sh",
                "shard-%A_%a.log",
            );
            call.push(offset.to_string());
            call
        };
        self.unfinished()
            .chunk_by(|a, b| (a - 1) / ARRAY == (b - 1) / ARRAY)
            .map(array)
            .collect()
    }

    fn merge(&self, after: &[String], wait: bool) -> Vec<String> {
        self.call(
            after,
            wait.then(|| "--wait".to_string()).into_iter().collect(),
            "merge.sh",
            "merge-%j.log",
        )
    }

    fn call(&self, after: &[String], own: Vec<String>, script: &str, log: &str) -> Vec<String> {
        // After `afterok`, a killed task would leave the merge waiting for ever. After `afterany`
        // it runs, and names what is unfinished.
        let dependency =
            (!after.is_empty()).then(|| format!("--dependency=afterany:{}", after.join(":")));
        // Slurm expands `%` in the whole path of a log, even in the folder that a relative one starts from.
        let logs = self.logs().display().to_string();
        let output = format!("--output={}/{log}", logs.replace('%', "%%"));
        let first = ["--parsable".to_string(), format!("--chdir={logs}"), output];
        let script = self.logs().join(script).display().to_string();
        first
            .into_iter()
            .chain(self.options.iter().cloned())
            .chain(dependency)
            .chain(own)
            .chain([script])
            .collect()
    }
}

/// A path as one word of a shell script.
fn shell(path: &Path) -> Result<String> {
    let word = path.to_str().and_then(|path| shlex::try_quote(path).ok());
    word.map(String::from).ok_or_else(|| {
        Error::input(format!(
            "`{}` cannot be written in a script",
            path.display()
        ))
        .help("choose a path in UTF-8")
    })
}

/// Runs `sbatch`, and gives the job's id to `on_submitted` as soon as it is known.
fn sbatch(arguments: &[String], on_submitted: impl FnOnce(&str)) -> Result<String> {
    let failed = |cause: std::io::Error| Error::failed(format!("cannot run `sbatch`: {cause}"));
    let mut child = Command::new("sbatch")
        .args(arguments)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(failed)?;
    let mut line = String::new();
    if let Some(stdout) = &mut child.stdout {
        BufReader::new(stdout)
            .read_line(&mut line)
            .map_err(failed)?;
    }
    let job = line
        .split(|c: char| !c.is_ascii_digit())
        .find(|word| !word.is_empty());
    if let Some(job) = job {
        on_submitted(job);
    }
    child.wait().map_err(failed)?;
    job.map(str::to_string).ok_or_else(|| {
        Error::failed("`sbatch` refused the job")
            .help("see its message above, and check the options after `--`")
    })
}

/// Those of the jobs in `list` that Slurm has not finished with.
fn still_queued(list: &str) -> Vec<String> {
    if list.trim().is_empty() {
        return Vec::new();
    }
    let queue = Command::new("squeue")
        .args(["--noheader", "--me", "--format=%F"])
        .output();
    let queue = queue
        .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
        .unwrap_or_default();
    list.split_whitespace()
        .filter(|job| queue.lines().any(|line| line.trim() == *job))
        .map(str::to_string)
        .collect()
}
