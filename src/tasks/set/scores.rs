//! The means of each policy over a set of puzzles, and over each of its grades.

use std::collections::BTreeSet;

use peglab_engine::game::ProblemKey;

use crate::plan::Case;
use crate::table::{Cells, Column, Schema, Subject, Table, Variant};
use crate::tasks::score::Score;

pub const SCHEMA: Schema = Schema {
    file: "set.csv",
    subject: Subject::Policy,
    columns: &[
        Column::whole("grade"),
        Column::whole("puzzles"),
        Column::real("mean_win_rate"),
        Column::real("mean_pegs"),
        Column::real("ceiling"),
        Column::truth("is_exact"),
        Column::real("mean_win_low"),
        Column::real("mean_win_high"),
    ],
};

/// What stands for a board, a start or a goal that the puzzles do not share.
const SEVERAL: &str = "all";

pub struct SetResult<'a> {
    /// There is at least one.
    pub puzzles: Vec<&'a Case>,
    pub policies: Vec<Scored>,
}

pub struct Scored {
    pub variant: Variant,
    /// One for each puzzle.
    pub scores: Vec<Score>,
}

impl SetResult<'_> {
    /// From easy to hard.
    pub fn grades(&self) -> BTreeSet<u8> {
        self.puzzles.iter().filter_map(|case| case.grade).collect()
    }

    /// The scores of `policy` on the puzzles of a `grade`, or without one on all.
    pub fn scores(&self, policy: &Scored, grade: Option<u8>) -> Vec<Score> {
        let pairs = self.puzzles.iter().zip(&policy.scores);
        pairs
            .filter(|(case, _)| grade.is_none() || case.grade == grade)
            .map(|(_, &score)| score)
            .collect()
    }

    pub fn key(&self) -> ProblemKey {
        let first = &self.puzzles[0].problem;
        let problems = || self.puzzles.iter().map(|case| &case.problem);
        let mut key = first.key();
        key.start = SEVERAL.to_string();
        if problems().any(|own| own.board().name() != first.board().name()) {
            key.board = SEVERAL.to_string();
        }
        if problems().any(|own| own.goal() != first.goal()) {
            key.goal = SEVERAL.to_string();
        }
        key
    }

    /// Adds for each policy a row for the whole set, and one for each grade.
    pub fn add_rows(&self, table: &mut Table) {
        let key = self.key();
        let mut grades = vec![None];
        grades.extend(self.grades().into_iter().map(Some));
        for policy in &self.policies {
            let row = |&grade: &Option<u8>| {
                let scores = self.scores(policy, grade);
                let mean = Score::mean(&scores);
                let cells = match grade {
                    Some(grade) => Cells::new().whole(grade),
                    None => Cells::new().empty(),
                };
                cells
                    .whole(scores.len())
                    .real(mean.win_rate)
                    .real(mean.mean_pegs)
                    .real(mean.ceiling)
                    .truth(mean.is_exact)
                    .interval(mean.win_interval)
            };
            table.add_of_policy(&key, &policy.variant, None, grades.iter().map(row));
        }
    }
}
