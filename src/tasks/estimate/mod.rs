//! The job of `estimate`: for each row a guide, its walks, and the exact value if that is cheap.

mod chart;
pub mod checkpoint;
mod exact;
mod forecast;
pub mod outputs;
pub mod prose;
pub mod results;
mod row;
mod set;
pub mod settings;
mod tables;

pub use settings::Settings;

use checkpoint::{Walks, key_of};
use forecast::forecast_walks;
use results::Estimand;
use row::RowWork;

use outputs::OUTPUTS;
use prose::{of_estimates, of_walk_forecasts, unreliable};

use std::path::Path;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::limits::Limits;

use super::{Checkpoint, Findings, Job, Journal, Outcome};
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::{Document, plural};
use crate::settings::Exactness;

pub struct Estimate<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Settings,
}

impl Estimate<'_> {
    fn estimands(&self) -> Vec<Estimand> {
        Estimand::all(self.plan, self.settings.method)
    }
}

impl Job for Estimate<'_> {
    fn dry_run(&self, shard: Option<Shard>, out: &Path, limits: &Limits) -> Result<Document> {
        let forecasts = forecast_walks(self.plan, &self.estimands(), self.no_work(shard), limits)?;
        Ok(of_walk_forecasts(self.plan, &forecasts, out))
    }

    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let plan = self.plan;
        let is_whole = journal.checkpoint.header.shard.is_none();
        let mut results = Vec::new();
        let mut memory_of_designs = Vec::new();
        for estimands in self.estimands().chunk_by(|one, next| one.case == next.case) {
            let policies = journal.make_policies(self.vetter(limits), estimands[0].case)?;
            for &estimand in estimands {
                let mut row = RowWork::new(plan, estimand, &policies, journal, limits);
                if is_whole {
                    results.push(row.finish()?);
                } else {
                    row.walk_shard()?;
                }
                memory_of_designs.extend(row.design_memory);
            }
        }
        let mut findings = Findings::default();
        if is_whole {
            findings.tables = OUTPUTS.tables(plan, &results);
            findings.document = of_estimates(plan, &results);
            findings.warnings.extend(unreliable(plan, &results));
            if results.iter().any(|row| row.falls_short_of(plan.precision)) {
                findings.outcome = Outcome::FellShort;
            }
        }
        Ok(findings)
    }

    fn plan(&self) -> &Plan {
        self.plan
    }

    fn no_work(&self, shard: Option<Shard>) -> Checkpoint {
        let mut checkpoint = Checkpoint::empty(self.plan, shard);
        let identity = &mut checkpoint.header.identity;
        identity.method = Some(self.settings.method);
        let mut estimands = self.estimands();
        estimands.retain(|estimand| !estimand.is_ruled_out(self.plan));
        checkpoint.walks = Walks::none(estimands.iter().map(|&row| key_of(identity, row)));
        checkpoint
    }

    fn only_samples(&self) -> bool {
        self.settings.exact == Exactness::Never && self.settings.precision.is_none()
    }

    fn amount(&self, walks: u64) -> Option<String> {
        Some(plural(walks, "walk"))
    }

    fn check_shards(&self) -> Result<()> {
        if self.settings.precision.is_some() {
            let message = "shards cannot stop at a precision, since none sees all the walks";
            let fix = "set the walks in its place, which a dry run can suggest,";
            return Err(Error::input(message).help_with(
                fix,
                Setting::key("walks").rust_item("Experiment::estimate_walks"),
            ));
        }
        Ok(())
    }

    fn main_table(&self) -> &'static str {
        "estimates.csv"
    }
}
