//! `submit`.

use std::sync::Arc;

use peglab_engine::bounds;
use peglab_engine::error::Result;
use peglab_engine::input::{self, Given};
use peglab_engine::limits::Limits;

use super::console::{Console, print};
use super::experiment::parse_flag;
use super::{args, sbatch};
use crate::cluster::slurm::{Commands, Submission, Submitted, Words};
use crate::store::output::Output;
use crate::tasks::{Kind, Task, job_of};

pub fn submit(args: &args::Submit) -> Result<()> {
    let shards = Given::named("--shards", &args.shards)
        .parse(|text| input::count("shards", text, 1..=bounds::SHARDS))?;
    let mut queueing = sbatch::queueing(&args.sbatch)?;
    queueing.waits |= args.wait;
    queueing.throttle = parse_flag("--throttle", &args.throttle, |text| {
        input::count("tasks", text, 1..=bounds::SHARDS)
    })?;
    let limits = Limits::default().with_observer(Arc::new(Console { is_quiet: false }));
    let mut chosen = args
        .design
        .experiment(&[Kind::Run, Kind::Estimate], &limits)?;
    args.policies.apply(&mut chosen.experiment);
    let plan = chosen.experiment.plan()?;
    let out = args.out.as_ref().unwrap_or(&chosen.usual_folder);
    let output = Output::new(out);
    let commands = TaskFlags {
        command: plan.task.kind().name(),
        allow_external: plan.runs_program(),
        saves_no_games: matches!(&plan.task, Task::Run(run) if run.saved_games() == 0),
    };
    let progress = &limits.progress;
    let job = job_of(&plan);
    let submission = Submission::new(&*job, &output, shards, &queueing, &commands, progress)?;
    if args.dry_run {
        return print(&submission.describe()?);
    }
    if !submission.is_merged() {
        submission.submit(announce)?;
        if !queueing.waits {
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

fn announce(submitted: Submitted) {
    let news = match submitted {
        Submitted::Shards(job) => format!("submitted the shards as job {job}"),
        Submitted::Merge(job) => format!("submitted the merge as job {job}"),
        Submitted::Earlier(job) => format!("all is queued already; the merge is job {job}"),
    };
    // The job is queued whether or not anyone hears of it.
    print(&news).ok();
}

/// The flags that the jobs take over from `submit`.
struct TaskFlags {
    /// The one that does the experiment.
    command: &'static str,
    allow_external: bool,
    saves_no_games: bool,
}

impl TaskFlags {
    fn common(&self, words: &Words) -> String {
        let mut flags = format!("--out {} --threads {}", words.out, words.threads);
        if self.allow_external {
            flags += " --allow-external";
        }
        flags
    }
}

impl Commands for TaskFlags {
    fn program(&self) -> std::io::Result<std::path::PathBuf> {
        super::invocation::program()
    }

    fn shard(&self, words: &Words, shard: &str) -> String {
        let flags = self.common(words);
        let command = self.command;
        format!(
            "{command} {} --shard {shard} --resume {flags}",
            words.experiment
        )
    }

    fn merge(&self, words: &Words) -> String {
        let flags = self.common(words);
        let experiment = &words.experiment;
        format!("merge {} --experiment {experiment} {flags}", words.out)
    }

    fn resume(&self, words: &Words) -> String {
        let mut flags = self.common(words);
        // The results must be those of the experiment as it was submitted.
        if self.saves_no_games {
            flags += " --save-games 0";
        }
        format!("{} {} --resume {flags}", self.command, words.experiment)
    }
}
