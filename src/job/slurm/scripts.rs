//! The two shell scripts that Slurm runs.

use std::path::Path;

use crate::error::{Error, Result};
use crate::experiment::Files;

pub const SHARD_SCRIPT: &str = "shard.sh";
pub const MERGE_SCRIPT: &str = "merge.sh";

/// The processors that Slurm has given a task.
const CPUS: &str = "\"${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}\"";

/// How the running program is told to do a task, which only its front knows. Every argument is
/// one word of shell, and the result is the program's arguments as shell.
pub trait Commands {
    /// Plays or resumes one shard, given as `K/N`.
    fn shard(&self, experiment: &str, shard: &str, out: &str, threads: &str) -> String;

    fn merge(&self, out: &str, threads: &str) -> String;
}

/// The scripts that play so many `shards` of `experiment` into `out`, and merge them.
pub fn write(out: &Path, experiment: &Path, shards: u64, commands: &dyn Commands) -> Result<Files> {
    let program = std::env::current_exe()
        .map_err(|cause| Error::failed(format!("cannot find this program's path: {cause}")))?;
    let program = shell_word(&program)?;
    let out = shell_word(out)?;
    // Slurm's count of tasks changes when part of an array is submitted again, so N is written out.
    let shard = format!("\"$shard/{shards}\"");
    let play = commands.shard(&shell_word(experiment)?, &shard, &out, CPUS);
    let play = format!("shard=$((${{1:-0}} + SLURM_ARRAY_TASK_ID))\nexec {program} {play}");
    let merge = format!("exec {program} {}", commands.merge(&out, CPUS));
    Ok(Files::from([
        (SHARD_SCRIPT.to_string(), script("shard", &play)),
        (MERGE_SCRIPT.to_string(), script("merge", &merge)),
    ]))
}

fn script(name: &str, body: &str) -> Vec<u8> {
    let text = format!(
        "#!/bin/sh\n\
         #SBATCH --job-name=peglab-{name}\n\
         #SBATCH --open-mode=append\n\
         #SBATCH --requeue\n\
         {body}\n"
    );
    text.into_bytes()
}

fn shell_word(path: &Path) -> Result<String> {
    match path.to_str().map(shlex::try_quote) {
        Some(Ok(word)) => Ok(word.into_owned()),
        _ => Err(Error::input(format!(
            "`{}` cannot be written in a script",
            path.display()
        ))
        .help("choose a path in UTF-8")),
    }
}
