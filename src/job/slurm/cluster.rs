//! Calling Slurm's own programs.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, Result};
use crate::system;

pub fn check_present() -> Result<()> {
    if system::find_program("sbatch", Path::new(".")).is_none() {
        return Err(Error::failed("there is no `sbatch` on the PATH")
            .help("submit from a Slurm login node; elsewhere `run` each shard and `merge` them"));
    }
    Ok(())
}

/// Runs `sbatch`, and gives the job's id to `on_submitted` as soon as it is known.
pub fn sbatch(arguments: &[String], on_submitted: impl FnOnce(&str)) -> Result<()> {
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
    if job.is_none() {
        return Err(Error::failed("`sbatch` refused the job")
            .help("see its message above, and check the options that were passed to it"));
    }
    Ok(())
}

/// Those of the jobs in `list` that Slurm has not finished with.
pub fn still_queued(list: &str) -> Vec<String> {
    if list.trim().is_empty() {
        return Vec::new();
    }
    let queue = Command::new("squeue")
        .args(["--noheader", "--me", "--format=%F"])
        .output();
    let queue = queue.map(|output| output.stdout).unwrap_or_default();
    let queue = String::from_utf8_lossy(&queue);
    list.split_whitespace()
        .filter(|job| queue.lines().any(|line| line.trim() == *job))
        .map(str::to_string)
        .collect()
}
