//! The tables of `tune`, whose rows come by rank and not by problem.

use peglab_engine::tune::Figures;

use super::results::{Tuned, handicap_of, wants_ceilings};
use crate::plan::Plan;
use crate::table::{Cells, Column, Schema, Subject, Table};
use crate::tasks::Task;
use crate::tasks::ceilings::{self, Ceiling};
use crate::tasks::outputs::{TableKind, any_plan};

pub const TUNING: TableKind<Tuned> = TableKind {
    schema: Schema {
        file: "tuning.csv",
        subject: Subject::Problem,
        columns: &[
            Column::whole("rank"),
            Column::text("spec"),
            Column::real("score"),
            Column::truth("is_tuned_on"),
            Column::real("win_rate"),
            Column::real("mean_pegs"),
            Column::truth("is_exact"),
        ],
    },
    suits: any_plan,
    fill: finalists,
};

fn finalists(table: &mut Table, _: &Plan, all: &[Tuned]) {
    for Tuned { tuning, .. } in all {
        for (rank, finalist) in (1_usize..).zip(&tuning.finalists) {
            let elsewhere = &finalist.from_other_starts.figures;
            let groups = [
                (true, &tuning.starts, &finalist.figures),
                (false, &tuning.other_starts, elsewhere),
            ];
            for (is_tuned_on, starts, figures) in groups {
                for (start, &figures) in starts.iter().zip(figures) {
                    let cells = Cells::new()
                        .whole(rank)
                        .text(&finalist.spec)
                        .real(finalist.score)
                        .truth(is_tuned_on);
                    table.add(&start.problem.key(), [with_figures(cells, figures)]);
                }
            }
        }
    }
}

pub const OPENINGS: TableKind<Tuned> = TableKind {
    schema: Schema {
        file: "openings.csv",
        subject: Subject::Problem,
        columns: &[
            Column::whole("rank"),
            Column::text("spec"),
            Column::whole("opening"),
            Column::real("win_rate"),
            Column::real("mean_pegs"),
            Column::truth("is_exact"),
        ],
    },
    suits: any_plan,
    fill: openings,
};

fn openings(table: &mut Table, _: &Plan, all: &[Tuned]) {
    for Tuned { tuning, .. } in all {
        for (rank, finalist) in (1_usize..).zip(&tuning.finalists) {
            let tests = &finalist.after_other_openings;
            for (&opening, test) in tuning.other_openings.iter().zip(tests) {
                for (start, &figures) in tuning.starts.iter().zip(&test.figures) {
                    let cells = Cells::new().whole(rank).text(&finalist.spec).whole(opening);
                    table.add(&start.problem.key(), [with_figures(cells, figures)]);
                }
            }
        }
    }
}

pub const CEILINGS: TableKind<Tuned> = TableKind {
    schema: ceilings::SCHEMA,
    suits: |plan| matches!(&plan.task, Task::Tune(own) if wants_ceilings(&own.search)),
    fill: ceilings_of_starts,
};

fn ceilings_of_starts(table: &mut Table, _: &Plan, all: &[Tuned]) {
    for Tuned { tuning, ceilings } in all {
        let problems = tuning.starts.iter().map(|start| &start.problem);
        let mut rows: Vec<_> = problems.zip(ceilings.iter().copied()).collect();
        if !rows.is_empty() && !tuning.is_hopeless() {
            rows.extend(tuning.hopeless.iter().map(|problem| (problem, 0.0)));
        }
        let handicap = handicap_of(&tuning.settings);
        for (problem, win_rate) in rows {
            ceilings::add_rows(table, problem, &[Ceiling { handicap, win_rate }]);
        }
    }
}

fn with_figures(cells: Cells, figures: Figures) -> Cells {
    cells
        .real(figures.win_rate)
        .real(figures.mean_pegs)
        .truth(figures.is_exact())
}
