//! `submit`.

use super::args;
use super::console::print;
use crate::bounds;
use crate::error::{Error, Result};
use crate::experiment::{Plan, Submission};
use crate::input::{self, Given};

pub fn submit(args: &args::Submit) -> Result<()> {
    let shards = Given::named("--shards", &args.shards)
        .parse(|text| input::count("shards", text, 1..=bounds::SHARDS))?;
    let (request, usual) = args.design.request(
        &args.problem,
        &crate::limits::Progress::new(std::sync::Arc::new(super::console::Console {
            is_quiet: false,
        })),
    )?;
    let plan = Plan::new(request)?;
    plan.needs_games()?;
    let out = args.out.as_ref().unwrap_or(&usual);
    let submission = Submission::new(&plan, out, shards, args.force, &args.sbatch)?;
    if args.dry_run {
        return print(&submission.describe());
    }
    if !submission.is_merged() {
        submission.submit(args.wait, |news| drop(print(&news)))?;
        let logs = submission.logs();
        if !args.wait {
            return print(&format!(
                "The results will be in {}, and the logs in {}.",
                out.display(),
                logs.display()
            ));
        }
        if !submission.is_merged() {
            let unfinished: Vec<String> =
                submission.unfinished().iter().map(u64::to_string).collect();
            let why = if unfinished.is_empty() {
                "the merge did not finish".to_string()
            } else {
                format!("shard {} did not finish", input::some_of(&unfinished))
            };
            return Err(Error::failed(why).help(format!(
                "see the logs in {}; submitting again runs only what is unfinished",
                logs.display()
            )));
        }
    }
    print(&format!(
        "The results are in {}; begin with report.md.",
        out.display()
    ))
}
