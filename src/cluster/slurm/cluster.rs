//! Calling Slurm's own programs.

use std::fmt::{self, Display};
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use peglab_engine::error::{Error, Result};
use peglab_engine::system;

/// How the variables begin that would hide jobs from us, send a call to another cluster, or change
/// the shape of a job. Those that ask for resources, such as `SBATCH_ACCOUNT`, are left alone.
const UNWANTED_PREFIXES: [&str; 3] = ["SQUEUE_", "SCONTROL_", "SCANCEL_"];
const UNWANTED_VARIABLES: [&str; 5] = [
    "SBATCH_ARRAY_INX",
    "SBATCH_CLUSTERS",
    "SBATCH_WAIT",
    "SLURM_ARRAY_TASK_ID",
    "SLURM_CLUSTERS",
];

/// The states of a job that will not run again. Any state that is not known here may.
const ENDED: [&str; 9] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "TIMEOUT",
];

/// A cluster by its name, or else the one that this machine belongs to.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cluster(pub Option<String>);

/// A job as `sbatch --parsable` names it: `7`, or `7;cluster`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JobId {
    pub number: u64,
    pub cluster: Cluster,
}

/// A job, or one task of an array, that a cluster has on its books.
#[derive(Clone)]
pub struct Task {
    pub job: u64,
    /// Its index, if it is in an array.
    pub index: Option<u64>,
    pub state: State,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    /// Waiting or running.
    Queued,
    /// It will do no more work, but its processes may still be there.
    Ending,
    /// It counts against `MaxJobCount` for some minutes more.
    Ended,
}

/// The limits in a cluster's configuration.
#[derive(Debug, PartialEq, Eq)]
pub struct Capacity {
    /// The tasks in one array whose indices begin at 1; none where arrays are switched off.
    pub array_tasks: u64,
    /// The jobs and tasks of all users together.
    pub jobs: u64,
}

pub fn check_present() -> Result<()> {
    if system::find_program("sbatch", Path::new(".")).is_none() {
        return Err(Error::failed("there is no `sbatch` on the PATH")
            .help("submit from a Slurm login node; elsewhere `run` each shard and `merge` them"));
    }
    Ok(())
}

/// Runs `sbatch`, and gives the job's id to `on_submitted` as soon as it is known.
pub fn sbatch(arguments: &[String], on_submitted: impl FnOnce(&JobId) -> Result<()>) -> Result<()> {
    let mut child = command("sbatch")
        .args(arguments)
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|cause| cannot_run("sbatch", &cause))?;
    let stdout = child.stdout.take().expect("it was piped");
    // A site's wrapper may print other lines around the id.
    let mut lines = BufReader::new(stdout).split(b'\n').map_while(Result::ok);
    let job = lines.find_map(|line| JobId::announced_in(&String::from_utf8_lossy(&line)));
    let outcome = job.as_ref().map(on_submitted);
    lines.for_each(drop);
    let status = child.wait().map_err(|cause| cannot_run("sbatch", &cause))?;
    match outcome {
        Some(outcome) => outcome,
        None if status.success() => Err(Error::failed("`sbatch` did not name its job")
            .help("look for the job with `squeue`, and cancel it before submitting again")),
        None => Err(Error::failed("`sbatch` refused the job")
            .help("see its message above, and check the options that were passed to it")),
    }
}

impl Cluster {
    /// The option that sends a call to this cluster, if it needs one.
    pub fn option(&self) -> Option<String> {
        self.0.as_ref().map(|name| format!("--clusters={name}"))
    }

    pub fn capacity(&self) -> Result<Capacity> {
        Ok(Capacity::parse(&self.ask("scontrol", &["show", "config"])?))
    }

    /// The tasks of all users, in all partitions and in all states.
    pub fn tasks(&self) -> Result<Vec<Task>> {
        let options = [
            "--noheader",
            "--all",
            "--array",
            "--states=all",
            "--format=%F %K %T",
        ];
        let listing = self.ask("squeue", &options)?;
        Ok(listing.lines().filter_map(Task::parse).collect())
    }

    /// What `program` prints, if it succeeds.
    fn ask(&self, program: &str, arguments: &[&str]) -> Result<String> {
        let output = command(program)
            .args(self.option())
            .args(arguments)
            .output()
            .map_err(|cause| cannot_run(program, &cause))?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            let status = output.status.to_string();
            let why = complaint.trim().lines().last().unwrap_or(&status);
            return Err(Error::failed(format!("`{program}` failed ({why})")));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command.stdin(Stdio::null());
    for (name, _) in std::env::vars_os() {
        let text = name.to_string_lossy();
        let has_prefix = |prefix: &&str| text.starts_with(prefix);
        if UNWANTED_VARIABLES.contains(&&*text) || UNWANTED_PREFIXES.iter().any(has_prefix) {
            command.env_remove(&name);
        }
    }
    command
}

fn cannot_run(program: &str, cause: &io::Error) -> Error {
    Error::failed(format!("cannot run `{program}`: {cause}"))
}

impl JobId {
    pub fn parse(text: &str) -> Option<Self> {
        let (number, name) = match text.split_once(';') {
            Some((number, name)) => (number, Some(name.to_string())),
            None => (text, None),
        };
        Some(Self {
            number: number.parse().ok()?,
            cluster: Cluster(name.filter(|name| !name.is_empty())),
        })
    }

    /// The job in a line from `sbatch`, which a wrapper may have kept from being `--parsable`.
    fn announced_in(line: &str) -> Option<Self> {
        let line = line.trim();
        let id = line.strip_prefix("Submitted batch job ").unwrap_or(line);
        Self::parse(&id.replace(" on cluster ", ";"))
    }

    pub fn cancel(&self) -> Result<()> {
        self.cluster.ask("scancel", &[&self.number.to_string()])?;
        Ok(())
    }

    /// The commands with which a user cancels these `jobs`.
    pub fn cancel_command(jobs: &[Self]) -> String {
        let mut commands = Vec::new();
        for jobs in jobs.chunk_by(|a, b| a.cluster == b.cluster) {
            let mut words = vec!["scancel".to_string()];
            words.extend(jobs[0].cluster.option());
            words.extend(jobs.iter().map(|job| job.number.to_string()));
            commands.push(words.join(" "));
        }
        format!("`{}`", commands.join("; "))
    }
}

impl Display for JobId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cluster.0 {
            Some(name) => write!(f, "{};{name}", self.number),
            None => write!(f, "{}", self.number),
        }
    }
}

impl Task {
    /// The task in a line from `squeue`, unless that is a heading such as `CLUSTER: name`.
    fn parse(line: &str) -> Option<Self> {
        let mut fields = line.split_whitespace();
        let job = fields.next()?.parse().ok()?;
        let index = fields.next().and_then(|index| index.parse().ok());
        let state = match fields.next() {
            Some(state) if ENDED.contains(&state) => State::Ended,
            Some("COMPLETING") => State::Ending,
            _ => State::Queued,
        };
        Some(Self { job, index, state })
    }
}

impl Capacity {
    /// What Slurm allows unless it is told otherwise.
    pub const USUAL: Self = Self {
        array_tasks: 1000,
        jobs: 9999,
    };

    fn parse(configuration: &str) -> Self {
        // Most settings have a line, and the scheduler's stand in a list on one line.
        let words: Vec<&str> = configuration
            .split(|c: char| c.is_whitespace() || c == '=' || c == ',')
            .filter(|word| !word.is_empty())
            .collect();
        let setting = |name: &str| -> Option<u64> {
            let at = words
                .iter()
                .position(|word| word.eq_ignore_ascii_case(name))?;
            words.get(at + 1)?.parse().ok()
        };
        // Slurm stays below these two: with `MaxJobCount=3` it refuses the third job.
        let below = |name: &str| setting(name).map(|limit| limit.saturating_sub(1));
        let highest_index = below("MaxArraySize").unwrap_or(Self::USUAL.array_tasks);
        Self {
            array_tasks: highest_index.min(setting("max_array_tasks").unwrap_or(u64::MAX)),
            jobs: below("MaxJobCount").unwrap_or(Self::USUAL.jobs),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_are_read_as_slurm_applies_them() {
        let array_tasks = |text: &str| Capacity::parse(text).array_tasks;
        assert_eq!(Capacity::parse(""), Capacity::USUAL);
        assert_eq!(array_tasks("MaxArraySize            = 1000\n"), 999);
        assert_eq!(array_tasks("MaxArraySize = 0"), 0);
        assert_eq!(Capacity::parse("MaxJobCount = 3").jobs, 2);
        let both = "MaxArraySize = 9001\nSchedulerParameters = defer,max_array_tasks=50,x=1";
        assert_eq!(array_tasks(both), 50);
    }

    #[test]
    fn only_a_line_that_names_a_job_gives_an_id() {
        let id = |line: &str| JobId::announced_in(line).map(|job| job.to_string());
        assert_eq!(id("7;west2\r").unwrap(), "7;west2");
        assert_eq!(id("Submitted batch job 7").unwrap(), "7");
        assert_eq!(id("Submitted batch job 7 on cluster b").unwrap(), "7;b");
        assert_eq!(id("500 hours are left"), None);
    }
}
