//! The job of `estimate`: for each row a guide, its walks, and the exact value if that is cheap.

mod chart;
pub mod checkpoint;
mod exact;
mod forecast;
pub mod outputs;
pub mod prose;
pub mod results;
mod row;
pub mod settings;
mod tables;

pub use settings::Settings;

use forecast::forecast_walks;
use row::RowWork;

use outputs::OUTPUTS;
use prose::{of_estimates, of_walk_forecasts, unreliable};

use std::path::Path;

use peglab_engine::error::Result;
use peglab_engine::limits::Limits;

use super::{Findings, Job};
use crate::plan::Plan;
use crate::plan::shard::Shard;
use crate::render::Document;
use crate::store::journal::Journal;

pub struct Estimate<'a> {
    pub plan: &'a Plan,
}

impl Job for Estimate<'_> {
    fn dry_run(&self, shard: Option<Shard>, out: &Path, limits: &Limits) -> Result<Document> {
        let forecasts = forecast_walks(self.plan, shard, limits)?;
        Ok(of_walk_forecasts(self.plan, &forecasts, out))
    }

    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let plan = self.plan;
        let is_whole = journal.checkpoint.shard.is_none();
        let mut results = Vec::new();
        let mut memory_of_designs = Vec::new();
        for estimands in plan.estimands().chunk_by(|one, next| one.case == next.case) {
            let policies = journal.make_policies(plan, estimands[0].case, limits)?;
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
        let mut findings = Findings {
            games_played: journal.checkpoint.games_played(),
            ..Findings::default()
        };
        if is_whole {
            findings.tables = OUTPUTS.tables(plan, &results);
            findings.document = of_estimates(plan, &results);
            findings.warnings.extend(unreliable(plan, &results));
            findings.fell_short = results.iter().any(|row| row.falls_short_of(plan.precision));
        }
        Ok(findings)
    }
}
