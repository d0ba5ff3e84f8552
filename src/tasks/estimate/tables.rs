//! The tables of `estimate`.

use super::results::{Estimated, Standing};
use crate::plan::Plan;
use crate::table::{Cells, Column, Schema, Subject, Table};
use crate::tasks::outputs::{TableKind, any_plan};

/// Up to here a real number holds every whole number.
const LARGEST_EXACT_COUNT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub const ESTIMATES: TableKind<Estimated> = TableKind {
    schema: Schema {
        file: "estimates.csv",
        subject: Subject::Seed,
        columns: &[
            Column::text("quantity"),
            Column::whole("walks"),
            Column::whole("width"),
            Column::real("estimate"),
            Column::real("low"),
            Column::real("high"),
            Column::truth("is_exact"),
            Column::truth("is_reliable"),
        ],
    },
    suits: any_plan,
    fill: |table, plan, results| add_each(table, plan, results, last),
};

fn last(result: &Estimated) -> Vec<Cells> {
    vec![standing(result, result.last)]
}

pub const WALKS: TableKind<Estimated> = TableKind {
    schema: Schema {
        file: "walks.csv",
        subject: Subject::Seed,
        columns: &[
            Column::text("quantity"),
            Column::whole("walks"),
            Column::whole("width"),
            Column::real("estimate"),
            Column::real("low"),
            Column::real("high"),
            Column::truth("is_exact"),
            Column::truth("is_reliable"),
            Column::real("exact"),
        ],
    },
    suits: any_plan,
    fill: |table, plan, results| add_each(table, plan, results, history),
};

fn history(result: &Estimated) -> Vec<Cells> {
    let with_exact =
        |&one: &Standing| with_figure(standing(result, one), result, result.exact, true);
    result.history.iter().map(with_exact).collect()
}

/// A count has no policy, so its `policy` and `spec` are empty.
fn add_each(
    table: &mut Table,
    plan: &Plan,
    results: &[Estimated],
    rows: fn(&Estimated) -> Vec<Cells>,
) {
    for result in results {
        let estimand = result.estimand;
        let problem = plan.cases[estimand.case].problem.key();
        let variant = estimand.variant(plan).cloned().unwrap_or_default();
        table.add_of_policy(&problem, &variant, Some(estimand.seed), rows(result));
    }
}

fn standing(result: &Estimated, Standing { walks, summary }: Standing) -> Cells {
    let quantity = match result.estimand.policy {
        Some(_) => "win_rate",
        None => "wins",
    };
    let (low, high) = summary.interval.unzip();
    let mut cells = Cells::new().text(quantity).whole(walks);
    cells = match result.width {
        Some(width) => cells.whole(width),
        None => cells.empty(),
    };
    for value in [summary.estimate, low, high] {
        cells = with_figure(cells, result, value, summary.is_exact);
    }
    cells.truth(summary.is_exact).truth(summary.is_reliable())
}

/// An exact count is written in full, as far as it is known in full. No chance is above 1.
fn with_figure(cells: Cells, result: &Estimated, value: Option<f64>, is_exact: bool) -> Cells {
    let is_count = result.estimand.policy.is_none();
    match value {
        Some(count) if is_count && is_exact && count <= LARGEST_EXACT_COUNT => {
            cells.whole(count.round() as u64)
        }
        Some(rate) if !is_count => cells.real(rate.min(1.0)),
        _ => cells.real(value),
    }
}
