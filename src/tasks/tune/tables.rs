//! The tables of `tune`, whose rows come by rank and not by problem.

use peglab_engine::tune::{Figures, Tuning};

use crate::plan::Plan;
use crate::table::{Cells, Column, Schema, Subject, Table};
use crate::tasks::outputs::{TableKind, any_plan};

pub const TUNING: TableKind<Tuning> = TableKind {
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

fn finalists(table: &mut Table, _: &Plan, tunings: &[Tuning]) {
    for tuning in tunings {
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

pub const OPENINGS: TableKind<Tuning> = TableKind {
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

fn openings(table: &mut Table, _: &Plan, tunings: &[Tuning]) {
    for tuning in tunings {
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

fn with_figures(cells: Cells, figures: Figures) -> Cells {
    cells
        .real(figures.win_rate)
        .real(figures.mean_pegs)
        .truth(figures.is_exact())
}
