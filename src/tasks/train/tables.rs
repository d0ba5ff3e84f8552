//! The tables of `train`.

use super::training::{self, Training};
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
        for (index, problem) in training.problems.iter().enumerate() {
            for run in &training.runs {
                let rows = run.curves[index].iter().map(|point| {
                    Cells::new()
                        .text(run.kind.name())
                        .whole(point.games)
                        .estimate(Some(point.mean_pegs))
                        .real(point.win_rate.value)
                });
                table.add(&problem.key(), rows);
            }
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
        for (problem, evaluations) in training.problems.iter().zip(&training.baselines) {
            for ((spec, _), evaluation) in training::BASELINES.iter().zip(evaluations) {
                let cells = Cells::new()
                    .text(spec)
                    .real(evaluation.mean_pegs)
                    .real(evaluation.win_rate);
                table.add(&problem.key(), [cells]);
            }
        }
    }
}

pub const SCORES: TableKind<Training> = TableKind {
    schema: Schema {
        file: "scores.csv",
        subject: Subject::Problem,
        columns: &[
            Column::text("model"),
            Column::text("learner"),
            Column::whole("opening"),
            Column::truth("is_trained_on"),
            Column::real("mean_pegs"),
            Column::real("win_rate"),
            Column::whole("sampled_games"),
            Column::real("ceiling"),
            Column::real("random_win_rate"),
            Column::real("max_next_moves_win_rate"),
        ],
    },
    suits: any_plan,
    fill: scores,
};

fn scores(table: &mut Table, _: &Plan, trainings: &[Training]) {
    for run in trainings.iter().flat_map(|training| &training.runs) {
        for score in &run.scores {
            let [random, max_next_moves] = score.baselines;
            let cells = Cells::new()
                .text(run.model.name())
                .text(run.kind.name())
                .whole(score.opening)
                .truth(score.is_trained_on)
                .real(score.own.mean_pegs)
                .real(score.own.win_rate)
                .whole(score.games)
                .real(score.ceiling)
                .real(random.win_rate)
                .real(max_next_moves.win_rate);
            table.add(&score.problem.key(), [cells]);
        }
    }
}
