//! `run`, `enumerate`, `explain` and `merge`, which all carry out a plan and write its results.

use std::path::Path;

use super::args::{self, Work};
use super::console::{complain, print};
use super::publish::{Results, context};
use super::request::flags;
use super::signals::catch_interrupts;
use crate::error::{Error, Result};
use crate::experiment::{Checkpoint, Folder, Plan, RECORD, Request, Run, Shard, estimate, gather};
use crate::input::Given;
use crate::limits::Limits;
use crate::report::{self, plural};

pub fn run(args: &args::Run) -> Result<()> {
    let limits = args.work.machine.start()?;
    let shard = flags("--shard", &args.shard)
        .pop()
        .map(|given| given.parse(Shard::parse))
        .transpose()?;
    let (request, usual) = args.design.request(&args.problem, &limits.progress)?;
    let plan = Plan::new(request)?;
    if shard.is_some() {
        plan.needs_games()?;
    }
    let mut out = args.work.out.clone().unwrap_or(usual);
    out.extend(shard.map(Shard::folder));
    if args.dry_run {
        let games = shard.map_or(0..plan.games, |shard| shard.games(plan.games));
        return print(
            &report::of_forecast(
                &plan,
                &estimate(&plan, games.end - games.start, &limits)?,
                &out,
            )
            .terminal(),
        );
    }
    start(plan, shard, args.resume, &out, &args.work, &limits)
}

pub fn enumerate(args: &args::Enumerate) -> Result<()> {
    without_games("enumerate", &args.problem, &args.work, |request| {
        request.enumerate = true
    })
}

pub fn explain(args: &args::Explain) -> Result<()> {
    without_games("explain", &args.problem, &args.work, |request| {
        request.explain = true;
        request.set_policies(flags("--policy", &args.policy));
    })
}

fn without_games(
    command: &str,
    problem: &args::Problem,
    work: &Work,
    ask: impl FnOnce(&mut Request),
) -> Result<()> {
    let limits = work.machine.start()?;
    let (mut request, usual) = problem.request(None, command, &limits.progress)?;
    (request.games, request.exact) = (
        Some(Given::named("games", "0")),
        Some(Given::named("exact", "never")),
    );
    ask(&mut request);
    start(
        Plan::new(request)?,
        None,
        false,
        work.out.as_ref().unwrap_or(&usual),
        work,
        &limits,
    )
}

pub fn merge(args: &args::Merge) -> Result<()> {
    let limits = args.work.machine.start()?;
    let (plan, mut checkpoint) = gather(&args.dirs, args.allow_external)?;
    let folder = Folder::claim(args.work.out.as_deref().unwrap_or(Path::new("")))?;
    match Checkpoint::load(folder.path()) {
        // Merging again loses nothing, and need not find the exact odds again.
        Ok(Some(earlier)) if earlier.obstacle(&checkpoint).is_none() => {
            checkpoint.keep_odds_of(earlier)
        }
        _ if args.work.force => {}
        Ok(Some(earlier)) if checkpoint.obstacle(&earlier).is_none() => {
            return Err(Error::input(format!(
                "`{}` holds this run, extended to more games",
                folder.path().display()
            ))
            .help("add --force to replace it, or choose another --out"));
        }
        _ => folder.spare_costly_work()?,
    }
    carry_out(plan, checkpoint, folder, &args.work, &limits)
}

fn start(
    plan: Plan,
    shard: Option<Shard>,
    resume: bool,
    out: &Path,
    work: &Work,
    limits: &Limits,
) -> Result<()> {
    let (folder, fresh) = (Folder::claim(out)?, Checkpoint::new(&plan, shard));
    let earlier = if resume { Checkpoint::load(out)? } else { None };
    let checkpoint = if let Some(earlier) = earlier {
        let resumed = earlier.resumed_as(&fresh)?;
        limits.progress.notice(format!(
            "resuming after {}",
            plural(resumed.games_played(), "game")
        ));
        resumed
    } else {
        if !work.force {
            folder.spare_costly_work()?;
        }
        if resume {
            limits
                .progress
                .notice("there is nothing to resume; starting afresh");
        }
        fresh
    };
    carry_out(plan, checkpoint, folder, work, limits)
}

fn carry_out(
    mut plan: Plan,
    checkpoint: Checkpoint,
    mut folder: Folder,
    work: &Work,
    limits: &Limits,
) -> Result<()> {
    let (shard, mut files, context) = (
        checkpoint.shard(),
        plan.record.files(folder.path()),
        context(&plan),
    );
    let names = if shard.is_some() {
        vec![RECORD.to_string()]
    } else {
        report::file_names(&plan, !work.no_charts)
    };
    folder.spare_other_files(names.into_iter().chain(files.keys().cloned()), work.force)?;
    folder.spare_inputs(plan.record.model_paths(), &files)?;
    catch_interrupts();
    let (groups, checkpoint) = Run::new(checkpoint, &folder, limits).finish(&mut plan)?;
    if plan.has_rows() {
        files.insert(Checkpoint::FILE.to_string(), checkpoint.to_bytes()?);
    }
    if let Some(shard) = shard {
        folder.replace(&files, checkpoint.seconds())?;
        let games = plural(checkpoint.games_played(), "game");
        return print(&format!(
            "Shard {shard} has played its {games}, in {}. `peglab merge` joins the shards.",
            folder.path().display()
        ));
    }
    let results = Results {
        tables: report::result_tables(&plan, &groups)?,
        document: report::of_groups(&groups),
        files,
        seconds: checkpoint.seconds(),
    };
    results.publish(&mut folder, &context, work, limits)?;
    report::misfits(&groups)
        .iter()
        .for_each(|warning| complain(warning));
    Ok(())
}
