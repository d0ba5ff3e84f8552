//! The job of `estimate`: for each row a guide, its walks, and the exact value if that is cheap.

mod exact;
mod forecast;
mod row;

pub use forecast::forecast_walks;
use row::RowWork;

use super::{Findings, Job, Journal};
use crate::error::Result;
use crate::experiment::Plan;
use crate::limits::Limits;
use crate::report;

pub struct Estimate<'a> {
    pub plan: &'a Plan,
}

impl Job for Estimate<'_> {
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
            findings.tables = report::estimate_tables(plan, &results)?;
            findings.document = report::of_estimates(plan, &results);
            findings.warnings.extend(report::unreliable(plan, &results));
            findings.fell_short = results.iter().any(|row| row.falls_short_of(plan.precision));
        }
        Ok(findings)
    }
}
