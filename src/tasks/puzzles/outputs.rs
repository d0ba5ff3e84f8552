//! The table of `puzzles`. Its sheets are no charts of that, since they show solutions too.

use peglab_engine::puzzles::GradedPuzzle;

use crate::plan::Plan;
use crate::table::{Cells, Column, Schema, Subject, Table};
use crate::tasks::outputs::{Outputs, TableKind, any_plan};

pub const OUTPUTS: Outputs<Vec<GradedPuzzle>> = Outputs {
    tables: &[PUZZLES],
    charts: &[],
};

pub const PUZZLES: TableKind<Vec<GradedPuzzle>> = TableKind {
    schema: Schema {
        file: "puzzles.csv",
        subject: Subject::Problem,
        columns: &[
            Column::text("pegs"),
            Column::whole("size"),
            Column::whole("wins"),
            Column::whole("solutions"),
            Column::whole("first_moves"),
            Column::whole("winning_first_moves"),
            Column::whole("fewest_chains"),
            Column::real("random_probability"),
            Column::whole("grade"),
        ],
    },
    suits: any_plan,
    fill,
};

fn fill(table: &mut Table, _: &Plan, sets: &[Vec<GradedPuzzle>]) {
    for puzzle in sets.iter().flatten() {
        let pegs = puzzle.problem.start();
        let counts = Cells::new()
            .text(&pegs.joined("+"))
            .whole(pegs.pegs())
            .whole(puzzle.wins);
        let counts = match puzzle.solutions {
            Some(solutions) => counts.whole(solutions),
            None => counts.empty(),
        };
        let cells = counts
            .whole(puzzle.first_moves)
            .whole(puzzle.winning_first_moves)
            .whole(puzzle.fewest_chains)
            .real(puzzle.random_probability)
            .whole(puzzle.grade);
        table.add(&puzzle.problem.key(), [cells]);
    }
}
