//! The finalists of a search on a set of puzzles.

use std::collections::HashMap;

use peglab_engine::game::ProblemKey;
use peglab_engine::tune::Figures;

use super::results::{Tuned, score_of};
use crate::plan::{Case, Plan};
use crate::table::{Table, Variant};
use crate::tasks::outputs::TableKind;
use crate::tasks::score::Score;
use crate::tasks::set::{SCHEMA, Scored, SetResult};

pub const SET: TableKind<Tuned> = TableKind {
    schema: SCHEMA,
    suits: Plan::is_of_set,
    fill,
};

fn fill(table: &mut Table, plan: &Plan, all: &[Tuned]) {
    for tuned in all {
        set_result(plan, tuned).add_rows(table);
    }
}

/// On the puzzles that were tuned on.
pub fn set_result<'a>(plan: &'a Plan, Tuned { tuning, ceilings }: &Tuned) -> SetResult<'a> {
    let cases = plan.cases.iter().map(|case| (case.problem.key(), case));
    let cases: HashMap<ProblemKey, &Case> = cases.collect();
    let score = |(index, figures): (usize, &Figures)| Score {
        ceiling: ceilings.get(index).copied(),
        ..score_of(figures)
    };
    let mut policies = Vec::new();
    for (rank, finalist) in (1_usize..).zip(&tuning.finalists) {
        policies.push(Scored {
            variant: Variant {
                label: format!("rank {rank}"),
                spec: finalist.spec.clone(),
                ..Variant::default()
            },
            scores: finalist.figures.iter().enumerate().map(score).collect(),
        });
    }
    let starts = tuning.starts.iter();
    SetResult {
        puzzles: starts.map(|start| cases[&start.problem.key()]).collect(),
        policies,
    }
}
