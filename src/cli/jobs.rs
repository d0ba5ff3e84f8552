//! `run`, `enumerate`, `explain`, `train`, `tune`, `estimate`, `puzzles` and `merge`, which each carry out
//! a job and print its results.

use std::path::Path;
use std::process::ExitCode;

use peglab_engine::error::{Result, Setting};
use peglab_engine::game::{Problem, ProblemKey};
use peglab_engine::limits::Limits;

use super::args;
use super::console::{complain, print};
use super::experiment::{Chosen, each_value, parse_flag};
use super::signals::catch_interrupts;
use crate::cluster::merge::gather;
use crate::experiment::Experiment;
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::settings::DEFAULT_TOP;
use crate::settings::Exactness;
use crate::store::output::Output;
use crate::tasks::{self, Finished, Kind, Opening, Outcome, job_of};

/// Of a screen of 40 lines, those that a title and the closing notices leave.
const SCREEN_HEIGHT: usize = 36;

pub fn run(args: &args::Run) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let mut chosen = args.design.experiment(&[Kind::Run], &limits)?;
    args.policies.apply(&mut chosen.experiment);
    chosen.experiment = args.skips.apply(chosen.experiment);
    do_long_work(chosen, &args.work, &args.long_work, &limits)
}

pub fn estimate(args: &args::Estimate) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let mut chosen = args.design.experiment(&[Kind::Estimate], &limits)?;
    args.policies.apply(&mut chosen.experiment);
    do_long_work(chosen, &args.work, &args.long_work, &limits)
}

fn do_long_work(
    mut chosen: Chosen,
    work: &args::Work,
    long_work: &args::LongWork,
    limits: &Limits,
) -> Result<ExitCode> {
    let shard = parse_flag("--shard", &long_work.shard, Shard::parse)?;
    let output = work.output(&chosen.usual_folder).resume(long_work.resume);
    chosen.experiment.carry_over(&output, shard);
    let plan = chosen.experiment.plan()?;
    let opening = Opening::new(&*job_of(&plan), shard)?;
    if long_work.dry_run {
        return dry_run(&plan, shard, &output, limits);
    }
    carry_out(&plan, opening, &output, limits)
}

pub fn enumerate(args: &args::Enumerate) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args
        .problem
        .experiment(None, "enumerate", &[Kind::Run], &limits)?;
    let experiment = without_rows(chosen.experiment)
        .enumerate(true)
        .wins_only(args.wins_only);
    let output = args.work.output(&chosen.usual_folder).resume(args.resume);
    let plan = experiment.plan()?;
    if args.dry_run {
        return dry_run(&plan, None, &output, &limits);
    }
    carry_out(&plan, Opening::Whole, &output, &limits)
}

pub fn explain(args: &args::Explain) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args
        .problem
        .experiment(None, "explain", &[Kind::Run], &limits)?;
    let mut experiment = without_rows(chosen.experiment).explain(true);
    args.settings.apply(&mut experiment, &[Kind::Run]);
    experiment
        .design
        .replace_policies(each_value("--policy", &args.policy));
    let output = args.work.output(&chosen.usual_folder).resume(args.resume);
    carry_out(&experiment.plan()?, Opening::Whole, &output, &limits)
}

pub fn train(args: &args::Train) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args.design.experiment(&[Kind::Train], &limits)?;
    let output = args.work.output(&chosen.usual_folder).resume(args.resume);
    let plan = chosen.experiment.plan()?;
    let status = carry_out(&plan, Opening::Whole, &output, &limits)?;
    let model = output.folder.join("model.safetensors");
    limits
        .progress
        .notice(how_to_play(&model, &plan.cases[0].problem));
    Ok(status)
}

/// The command that plays a `model` on the `problem` that it has learned.
fn how_to_play(model: &Path, problem: &Problem) -> String {
    let ProblemKey { board, start, goal } = problem.key();
    let board = if problem.board().is_built_in() {
        &board
    } else {
        "BOARD"
    };
    let policy = format!("learned(\"{}\")", model.display());
    let mut words = vec!["peglab", "run", "--board", board, "--start", &start];
    if problem.goal().is_some() {
        words.extend(["--goal", &goal]);
    }
    words.extend(["--policy", &policy]);
    format!(
        "to play the model: {}",
        shlex::try_join(words).unwrap_or_default()
    )
}

pub fn tune(args: &args::Tune) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let mut chosen = args.design.experiment(&[Kind::Tune], &limits)?;
    let design = &mut chosen.experiment.design;
    design.allows_external = args.trust.allow_external;
    if args.design.settings.has("policy") {
        design.trust_typed_policies();
    }
    let output = args.work.output(&chosen.usual_folder).resume(args.resume);
    let plan = chosen.experiment.plan()?;
    if args.dry_run {
        return dry_run(&plan, None, &output, &limits);
    }
    carry_out(&plan, Opening::Whole, &output, &limits)
}

pub fn puzzles(args: &args::Puzzles) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args.design.experiment(&[Kind::Puzzles], &limits)?;
    let output = args.work.output(&chosen.usual_folder);
    let status = carry_out(&chosen.experiment.plan()?, Opening::Whole, &output, &limits)?;
    if output.has_charts && status == ExitCode::SUCCESS {
        let notice = "the sheets to print begin with puzzles.svg and solutions.svg, also as PNG";
        limits.progress.notice(notice);
    }
    Ok(status)
}

pub fn merge(args: &args::Merge) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let shards = gather(&args.dirs)?;
    let experiment = Experiment::load(args.experiment.as_ref().unwrap_or(&shards.record()))?;
    let mut experiment = experiment.allow_external(args.trust.allow_external);
    args.settings.apply(&mut experiment, &[Kind::Run]);
    let plan = args.skips.apply(experiment).plan()?;
    let joined = shards.join(&*job_of(&plan), &limits)?;
    let opening = Opening::Merged(Box::new(joined));
    carry_out(&plan, opening, &args.work.output(Path::new("")), &limits)
}

fn without_rows(experiment: Experiment) -> Experiment {
    experiment.games(0).exact(Exactness::Never)
}

fn dry_run(
    plan: &Plan,
    shard: Option<Shard>,
    output: &Output,
    limits: &Limits,
) -> Result<ExitCode> {
    let document = job_of(plan).dry_run(shard, &output.folder_of(shard), limits)?;
    print(&document.terminal())?;
    Ok(ExitCode::SUCCESS)
}

fn carry_out(plan: &Plan, opening: Opening, output: &Output, limits: &Limits) -> Result<ExitCode> {
    catch_interrupts();
    let shard = opening.shard();
    let finished = tasks::carry_out(plan, opening, output, limits)?;
    let folder = output.folder_of(shard);
    if let Some(shard) = shard {
        print(&format!(
            "Shard {shard} has played its {}, in {}. `peglab merge` joins the shards.",
            finished.amount.unwrap_or_default(),
            folder.display()
        ))?;
        return Ok(ExitCode::SUCCESS);
    }
    show(plan, &finished, &folder, limits)?;
    match finished.findings.outcome {
        Outcome::Done => Ok(ExitCode::SUCCESS),
        Outcome::FellShort | Outcome::Partial(_) => Ok(ExitCode::FAILURE),
        Outcome::Contradicted(failure) => Err(failure),
    }
}

fn show(plan: &Plan, finished: &Finished, folder: &Path, limits: &Limits) -> Result<()> {
    let findings = &finished.findings;
    // Whoever asks for more policies than usual gets the room for them.
    let height = SCREEN_HEIGHT.saturating_add(plan.top.saturating_sub(DEFAULT_TOP));
    let text = findings.document.screen(height);
    match &plan.title {
        Some(title) => print(&format!("{title}\n\n{text}"))?,
        None => print(&text)?,
    }
    let whereabouts = format!(
        "the results are in {}; begin with {}",
        folder.display(),
        finished.report
    );
    limits.progress.notice(whereabouts);
    for failure in findings.outcome.failures() {
        complain(&failure.render(Setting::on_command_line));
    }
    for warning in &findings.warnings {
        complain(warning);
    }
    Ok(())
}
