//! The tables of `train`.

use super::training::Training;
use crate::plan::Plan;
use crate::table::{Cells, Column, Schema, Subject, Table};
use crate::tasks::outputs::{TableKind, any_plan};

pub const LEARNING: TableKind<Training> = TableKind {
    schema: Schema {
        file: "learning.csv",
        subject: Subject::Problem,
        columns: &[
            Column::text("learner"),
            Column::whole("games_played"),
            Column::real("mean_pegs"),
            Column::real("mean_pegs_low"),
            Column::real("mean_pegs_high"),
            Column::real("win_rate"),
        ],
    },
    suits: any_plan,
    fill: curves,
};

fn curves(table: &mut Table, _: &Plan, trainings: &[Training]) {
    for training in trainings {
        for (kind, run) in &training.runs {
            let rows = run.curve.iter().map(|point| {
                Cells::new()
                    .text(kind.name())
                    .whole(point.games)
                    .estimate(Some(point.mean_pegs))
                    .real(point.win_rate.value)
            });
            table.add(&training.problem.key(), rows);
        }
    }
}

pub const BASELINES: TableKind<Training> = TableKind {
    schema: Schema {
        file: "baselines.csv",
        subject: Subject::Problem,
        columns: &[
            Column::text("spec"),
            Column::real("mean_pegs"),
            Column::real("win_rate"),
        ],
    },
    suits: any_plan,
    fill: baselines,
};

fn baselines(table: &mut Table, _: &Plan, trainings: &[Training]) {
    for training in trainings {
        for (spec, evaluation) in &training.baselines {
            let cells = Cells::new()
                .text(spec)
                .real(evaluation.mean_pegs)
                .real(evaluation.win_rate);
            table.add(&training.problem.key(), [cells]);
        }
    }
}
