//! A run on a set of puzzles.

use super::results::ProblemResult;
use super::tables::asked::has_rows;
use crate::plan::Plan;
use crate::render::Document;
use crate::render::words::grouped;
use crate::tasks::outputs::TableKind;
use crate::tasks::set::{SCHEMA, Scored, SetResult};

pub const SET: TableKind<ProblemResult> = TableKind {
    schema: SCHEMA,
    suits: |plan| plan.is_of_set() && has_rows(plan),
    fill: |table, plan, results| set_result(plan, results).add_rows(table),
};

pub fn describe(document: &mut Document, plan: &Plan, results: &[ProblemResult]) {
    let set = set_result(plan, results);
    document.heading(set.heading());
    // Rows with different handicaps are no rivals.
    if plan.handicaps.each().len() == 1 {
        set.name_the_best(document);
    }
    set.describe(document, plan.top, "summary.csv");
    let mut hopeless = results.iter().filter(|result| result.is_hopeless);
    if let Some(first) = hopeless.next() {
        let count = grouped(hopeless.count() + 1);
        document.text(format!(
            "{count} of the puzzles cannot be won, and so lower every mean. The first is {}.",
            first.problem
        ));
    }
}

/// The seeds are pooled.
fn set_result<'a>(plan: &'a Plan, results: &[ProblemResult]) -> SetResult<'a> {
    let mut policies = Vec::new();
    for (index, policy) in results[0].policies.iter().enumerate() {
        let score = |result: &ProblemResult| result.score(index);
        policies.push(Scored {
            variant: policy.variant.clone(),
            scores: results.iter().map(score).collect(),
        });
    }
    SetResult {
        puzzles: plan.cases.iter().collect(),
        policies,
    }
}
