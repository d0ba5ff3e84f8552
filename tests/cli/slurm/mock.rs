//! Stand-ins for Slurm's programs. They keep their state in the lab's folder `slurm`:
//!
//! | file | holds |
//! | --- | --- |
//! | `calls` | the arguments of each job that was taken; a job's id is its line's number |
//! | `queue`, `queue-CLUSTER` | what `squeue` prints |
//! | `config` | what `scontrol` prints |
//! | `variables` | the `SBATCH_` variables that the last job saw |
//! | `cancelled` | the arguments of `scancel` |
//! | `meanwhile` | a script to run as a job is taken |
//! | `is-eager` | if it is there, jobs run at once, and write to `log` |
//! | `is-down`, `refuses-ID` | if they are there, `squeue` fails, or `sbatch` for that job |

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::lab::{Lab, Ran, finish, repository};

pub struct Mock<'a>(&'a Lab);

impl<'a> Mock<'a> {
    pub fn new(lab: &'a Lab) -> Self {
        if !lab.path("slurm").exists() {
            lab.write("slurm/calls", "");
            lab.write("slurm/config", "");
            for program in ["sbatch", "squeue", "scontrol", "scancel"] {
                let link = lab.path("slurm").join(program);
                symlink(repository("tests/cli/slurm/mock.sh"), link).unwrap();
            }
        }
        Self(lab)
    }

    pub fn command(&self, line: &str) -> Command {
        let mut command = self.0.command(&format!("submit {line}"));
        let path = format!("{}:/usr/bin:/bin", self.0.path("slurm").display());
        command.env_clear().env("PATH", path);
        command
    }

    #[track_caller]
    pub fn submit(&self, status: i32, line: &str) -> Ran {
        finish(self.command(line), status, "")
    }

    pub fn calls(&self) -> Vec<String> {
        let calls = fs::read_to_string(self.0.path("slurm/calls")).unwrap();
        calls.lines().map(String::from).collect()
    }
}
