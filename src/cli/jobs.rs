//! `run`, `enumerate`, `explain`, `train`, `tune`, `estimate` and `merge`, which each carry out a job
//! and print its results.

use std::path::Path;
use std::process::ExitCode;

use peglab_engine::error::{Error, Result};
use peglab_engine::limits::Limits;

use super::console::{complain, print};
use super::experiment::{each_value, parse_flag, set_exact};
use super::signals::catch_interrupts;
use super::{args, flags};
use crate::cluster::merge::gather;
use crate::experiment::{Exactness, Experiment};
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::plural;
use crate::store::opening::Opening;
use crate::store::output::Output;
use crate::tasks::estimate::prose::of_walk_forecasts;
use crate::tasks::run::forecast::forecast;
use crate::tasks::run::prose::of_forecast;
use crate::tasks::{self, Findings, forecast_walks};

pub fn run(args: &args::Run) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let shard = parse_flag("--shard", &args.long_work.shard, Shard::parse)?;
    let mut chosen = args.design.experiment(&args.problem, &limits)?;
    if let Some(path) = &args.design.experiment
        && chosen.experiment.estimate.is_some()
    {
        return Err(Error::input("this experiment is an estimate")
            .help(format!("use `peglab estimate {}`", path.display())));
    }
    args.skips.apply(&mut chosen.experiment);
    let output = args
        .work
        .output(&chosen.usual_folder)
        .resume(args.long_work.resume);
    output.carry_over(&mut chosen.experiment, shard);
    let plan = Plan::new(&chosen.experiment)?;
    let opening = Opening::new(&plan, shard)?;
    if args.long_work.dry_run {
        return dry_run(&plan, shard, &output, &limits);
    }
    carry_out(&plan, opening, &output, &limits)
}

pub fn enumerate(args: &args::Enumerate) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args.problem.experiment(None, "enumerate", &limits)?;
    let experiment = without_rows(chosen.experiment)
        .enumerate(true)
        .wins_only(args.wins_only);
    let output = args.work.output(&chosen.usual_folder).resume(args.resume);
    let plan = Plan::new(&experiment)?;
    if args.dry_run {
        return dry_run(&plan, None, &output, &limits);
    }
    carry_out(&plan, Opening::Whole, &output, &limits)
}

pub fn explain(args: &args::Explain) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args.problem.experiment(None, "explain", &limits)?;
    let mut experiment = without_rows(chosen.experiment).explain(true);
    experiment.replace_policies(each_value("--policy", &args.policy));
    let output = args.work.output(&chosen.usual_folder).resume(args.resume);
    carry_out(&Plan::new(&experiment)?, Opening::Whole, &output, &limits)
}

pub fn train(args: &args::Train) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args.experiment(&limits)?;
    let output = args.work.output(&chosen.usual_folder);
    let plan = Plan::new(&chosen.experiment)?;
    let status = carry_out(&plan, Opening::Whole, &output, &limits)?;
    let model = output.folder.join("model.safetensors");
    limits.progress.notice(format!(
        "`run --policy 'learned(\"{}\")'` plays the model of the first learner, \
         which may do better or worse than the mean",
        model.display()
    ));
    Ok(status)
}

pub fn tune(args: &args::Tune) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let chosen = args.experiment(&limits)?;
    let output = args.work.output(&chosen.usual_folder);
    let plan = Plan::new(&chosen.experiment)?;
    carry_out(&plan, Opening::Whole, &output, &limits)
}

pub fn estimate(args: &args::Estimate) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let shard = parse_flag("--shard", &args.long_work.shard, Shard::parse)?;
    let chosen = args.experiment(&limits)?;
    let output = args
        .work
        .output(&chosen.usual_folder)
        .resume(args.long_work.resume);
    let plan = Plan::new(&chosen.experiment)?;
    let opening = Opening::new(&plan, shard)?;
    if args.long_work.dry_run {
        let forecasts = forecast_walks(&plan, shard, &limits)?;
        let document = of_walk_forecasts(&plan, &forecasts, &output.folder_of(shard));
        print(&document.terminal())?;
        return Ok(ExitCode::SUCCESS);
    }
    carry_out(&plan, opening, &output, &limits)
}

pub fn merge(args: &args::Merge) -> Result<ExitCode> {
    let limits = args.work.machine.start()?;
    let shards = gather(&args.dirs)?;
    let experiment = match &args.experiment {
        Some(file) => Experiment::load(file)?,
        None => shards.experiment()?,
    };
    let mut experiment = experiment.allow_external(args.trust.allow_external);
    set_exact(&mut experiment, &args.exact)?;
    args.reporting.apply(&mut experiment)?;
    args.skips.apply(&mut experiment);
    let plan = Plan::new(&experiment)?;
    let opening = Opening::Merged(Box::new(shards.join(&plan, &limits)?));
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
    let forecast = forecast(plan, shard, limits)?;
    let document = of_forecast(plan, &forecast, &output.folder_of(shard));
    print(&document.terminal())?;
    Ok(ExitCode::SUCCESS)
}

fn carry_out(plan: &Plan, opening: Opening, output: &Output, limits: &Limits) -> Result<ExitCode> {
    catch_interrupts();
    let shard = opening.shard();
    let findings = tasks::carry_out(plan, opening, output, limits)?;
    let folder = output.folder_of(shard);
    if let Some(shard) = shard {
        print(&format!(
            "Shard {shard} has played its {}, in {}. `peglab merge` joins the shards.",
            plural(findings.games_played, plan.unit_of_work()),
            folder.display()
        ))?;
        return Ok(ExitCode::SUCCESS);
    }
    show(plan, &findings, &folder, limits)?;
    match findings.contradiction {
        Some(failure) => Err(failure),
        None if findings.fell_short => Ok(ExitCode::FAILURE),
        None => Ok(ExitCode::SUCCESS),
    }
}

fn show(plan: &Plan, findings: &Findings, folder: &Path, limits: &Limits) -> Result<()> {
    let text = findings.document.terminal();
    match &plan.title {
        Some(title) => print(&format!("{title}\n\n{text}"))?,
        None => print(&text)?,
    }
    let whereabouts = format!(
        "the results are in {}; begin with {}",
        folder.display(),
        findings.report_name()
    );
    limits.progress.notice(whereabouts);
    for shortfall in &findings.shortfalls {
        complain(&shortfall.render(flags::spell));
    }
    for warning in &findings.warnings {
        complain(warning);
    }
    Ok(())
}
