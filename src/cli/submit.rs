//! `submit`.

use std::sync::Arc;

use super::args;
use super::console::{Console, print};
use crate::bounds;
use crate::error::Result;
use crate::experiment::Plan;
use crate::input::{self, Given};
use crate::job::{Commands, Output, Submission, Submitted};
use crate::limits::Limits;

pub fn submit(args: &args::Submit) -> Result<()> {
    let shards = Given::named("--shards", &args.shards)
        .parse(|text| input::count("shards", text, 1..=bounds::SHARDS))?;
    let limits = Limits::default().with_observer(Arc::new(Console { is_quiet: false }));
    let chosen = args.design.experiment(&args.problem, &limits)?;
    let plan = Plan::new(&chosen.experiment)?;
    let out = args.out.as_ref().unwrap_or(&chosen.usual_folder);
    let output = Output::new(out).force(args.force);
    let commands = TaskFlags {
        allow_external: plan.runs_program(),
        force: args.force,
    };
    let submission = Submission::new(&plan, &output, shards, &args.sbatch, &commands)?;
    if args.dry_run {
        return print(&submission.describe());
    }
    if !submission.is_merged() {
        submission.submit(args.wait, announce)?;
        if !args.wait {
            return print(&format!(
                "The results will be in {}, and the logs in {}.",
                out.display(),
                submission.logs().display()
            ));
        }
    }
    print(&format!(
        "The results are in {}; begin with report.md.",
        out.display()
    ))
}

fn announce(submitted: Submitted<'_>) {
    let news = match submitted {
        Submitted::Shards(job) => format!("submitted the shards as job {job}"),
        Submitted::Merge(job) => format!("submitted the merge as job {job}"),
    };
    // The job is queued whether or not anyone hears of it.
    print(&news).ok();
}

/// The flags that the jobs take over from `submit`.
struct TaskFlags {
    allow_external: bool,
    force: bool,
}

impl TaskFlags {
    fn common(&self, out: &str, threads: &str) -> String {
        let mut flags = format!("--out {out} --threads {threads}");
        if self.allow_external {
            flags += " --allow-external";
        }
        flags
    }
}

impl Commands for TaskFlags {
    fn shard(&self, experiment: &str, shard: &str, out: &str, threads: &str) -> String {
        let common = self.common(out, threads);
        format!("run {experiment} --shard {shard} --resume {common}")
    }

    fn merge(&self, out: &str, threads: &str) -> String {
        let force = if self.force { " --force" } else { "" };
        format!("merge {out} {}{force}", self.common(out, threads))
    }
}
