//! The job of `run`, `enumerate` and `explain`: for each problem its exact odds, its games, its
//! explanations and its census, as far as the plan asks for them.

mod case;
mod charts;
pub mod checkpoint;
pub mod forecast;
mod games;
pub mod outputs;
pub mod overall;
mod precision;
pub mod prose;
pub mod results;
mod saved_games;
mod set;
mod settings;
pub mod tables;

pub use case::AUTO_POSITIONS_EXTERNAL;
use case::CaseRun;
use checkpoint::RunWork;
use forecast::forecast;
pub use settings::Settings;

use outputs::OUTPUTS;
use prose::{of_forecast, of_precision, of_results};
use results::contradiction;
use tables::games::GAMES;

use std::path::Path;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::input::some_of;
use peglab_engine::limits::Limits;

use super::{Checkpoint, Findings, Job, Journal, Outcome, ceilings};
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::{Document, picture_files, plural};
use crate::settings::Exactness;

pub struct Run<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Settings,
}

impl Job for Run<'_> {
    fn check(&self) -> Result<()> {
        saved_games::check_count(self.plan, self.settings.saved_games())
    }

    fn dry_run(&self, shard: Option<Shard>, out: &Path, limits: &Limits) -> Result<Document> {
        let forecast = forecast(self.plan, self.settings, shard, limits)?;
        Ok(of_forecast(self.plan, self.settings, &forecast, out))
    }

    fn own_files(&self, with_charts: bool) -> Vec<String> {
        let mut names = Vec::new();
        if self.settings.saved_games() > 0 {
            names.push(GAMES.file.to_string());
        }
        if with_charts && self.settings.explain {
            names.extend(picture_files());
        }
        names
    }

    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let plan = self.plan;
        let saved_games = self.settings.saved_games();
        let saves_games = saved_games > 0 && journal.checkpoint.header.shard.is_none();
        if saves_games {
            saved_games::check_size(plan, saved_games, journal.transaction().is_none(), limits)?;
        }
        tell_of_hopeless_problems(plan, limits);
        let vetter = self.vetter(limits);
        let precision = plan.precision.filter(|_| plan.games > 0);
        if let Some(precision) = precision {
            precision::play_until(precision, vetter, self.settings, journal)?;
        }
        let mut results = Vec::new();
        for index in 0..plan.cases.len() {
            results.push(CaseRun::new(vetter, self.settings, index, journal)?.finish()?);
        }
        let mut findings = Findings::default();
        if journal.checkpoint.header.shard.is_none() {
            findings.tables = OUTPUTS.tables(plan, &results);
            ceilings::drop_if_empty(&mut findings.tables);
            findings.document = of_results(plan, self.settings, &results);
            if let Some(precision) = precision {
                findings.document.text(of_precision(precision, &results));
            }
            findings.outcome = contradiction(&results).map_or(Outcome::Done, Outcome::Contradicted);
        }
        if saves_games {
            saved_games::save(
                plan,
                saved_games,
                &results,
                journal,
                &mut findings.tables,
                limits,
            )?;
        }
        Ok(findings)
    }

    fn plan(&self) -> &Plan {
        self.plan
    }

    fn no_work(&self, shard: Option<Shard>) -> Checkpoint {
        let mut checkpoint = Checkpoint::empty(self.plan, shard);
        checkpoint.run = RunWork::none(self.plan, self.plan.seeds.len());
        checkpoint
    }

    fn only_samples(&self) -> bool {
        let settings = self.settings;
        let wants_more =
            settings.explain || settings.saved_games() > 0 || settings.precision.is_some();
        settings.exact == Exactness::Never && !wants_more
    }

    fn amount(&self, games: u64) -> Option<String> {
        self.settings.has_rows().then(|| plural(games, "game"))
    }

    /// What `enumerate` or `explain` left is no run that one with rows could be a change of.
    fn could_follow(&self, earlier: &Checkpoint) -> bool {
        if self.settings.has_rows() {
            earlier.games_played() > 0 || earlier.run.has_figures()
        } else {
            earlier.has_work()
        }
    }

    fn check_shards(&self) -> Result<()> {
        if self.settings.precision.is_some() {
            let message = "shards cannot stop at a precision, since none sees all the games";
            let fix = "leave it out and set the games, which a dry run can suggest,";
            return Err(Error::input(message).help_with(fix, Setting::key("games")));
        }
        if self.settings.games == 0 {
            return Err(Error::input("there are no games to share among shards")
                .help("use a plain `run`")
                .or_with("ask for some", Setting::key("games")));
        }
        Ok(())
    }

    fn main_table(&self) -> &'static str {
        "summary.csv"
    }
}

fn tell_of_hopeless_problems(plan: &Plan, limits: &Limits) {
    let problems = plan.cases.iter().map(|case| &case.problem);
    let hopeless = problems.filter(|problem| problem.possible_finishes().is_empty());
    let names: Vec<String> = hopeless.map(ToString::to_string).collect();
    if !names.is_empty() {
        let proof = format!(
            "position class proves that {} cannot be won",
            some_of(&names)
        );
        limits.progress.notice(proof);
    }
}
