//! An estimate on a set of puzzles.

use super::results::Estimated;
use crate::plan::Plan;
use crate::tasks::outputs::TableKind;
use crate::tasks::set::{SCHEMA, Score, Scored, SetResult};

pub const SET: TableKind<Estimated> = TableKind {
    schema: SCHEMA,
    suits: |plan| plan.is_of_set() && !plan.cases[0].policies.is_empty(),
    fill: |table, plan, results| set_result(plan, results).add_rows(table),
};

/// The seeds are pooled.
pub fn set_result<'a>(plan: &'a Plan, results: &[Estimated]) -> SetResult<'a> {
    let mut policies = Vec::new();
    for planned in &plan.cases[0].policies {
        policies.push(Scored {
            variant: planned.variant.clone(),
            scores: Vec::new(),
        });
    }
    for seeds in results.chunks(plan.seeds.len()) {
        if let Some(policy) = seeds[0].estimand.policy {
            let scores: Vec<Score> = seeds.iter().map(score).collect();
            policies[policy].scores.push(Score::mean(&scores));
        }
    }
    SetResult {
        puzzles: plan.cases.iter().collect(),
        policies,
    }
}

fn score(result: &Estimated) -> Score {
    Score {
        win_rate: Some(best_figure(result).min(1.0)),
        is_exact: result.exact.is_some() || result.last.summary.is_exact,
        ..Score::default()
    }
}

/// The exact value, or else the estimate. Walks that found no win count as 0, which keeps a mean unbiased.
pub fn best_figure(result: &Estimated) -> f64 {
    result.exact.or(result.last.summary.estimate).unwrap_or(0.0)
}
