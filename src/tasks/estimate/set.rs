//! An estimate on a set of puzzles.

use super::results::Estimated;
use crate::plan::Plan;
use crate::tasks::outputs::TableKind;
use crate::tasks::score::Score;
use crate::tasks::set::{SCHEMA, Scored, SetResult};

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

/// Walks without a reliable interval say only that the chance is from 0 to 1.
fn score(result: &Estimated) -> Score {
    let summary = result.last.summary;
    let win_rate = best_figure(result).min(1.0);
    let is_exact = result.exact.is_some() || summary.is_exact;
    let interval = match summary.interval {
        _ if is_exact => (win_rate, win_rate),
        Some((low, high)) if summary.is_reliable() => (low.clamp(0.0, 1.0), high.min(1.0)),
        _ => (0.0, 1.0),
    };
    Score {
        win_rate: Some(win_rate),
        win_interval: Some(interval),
        is_exact,
        ..Score::default()
    }
}

/// The exact value, or else the estimate. Walks that found no win count as 0, which keeps a mean unbiased.
pub fn best_figure(result: &Estimated) -> f64 {
    result.exact.or(result.last.summary.estimate).unwrap_or(0.0)
}
