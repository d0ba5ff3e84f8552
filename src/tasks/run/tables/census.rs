//! The tables of `enumerate`.

use peglab_engine::exact::Census;
use peglab_engine::game::Problem;

use super::asked::{counts_wins, enumerates};
use crate::plan::Plan;
use crate::table::{Cells, Column, Schema, Subject, Table};
use crate::tasks::outputs::TableKind;
use crate::tasks::run::results::ProblemResult;

pub const STARTS: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "starts.csv",
        subject: Subject::Problem,
        columns: &[
            Column::whole("games"),
            Column::whole("wins"),
            Column::whole("interior_wins"),
            Column::whole("wins_at_start"),
            Column::whole("shortest_game"),
            Column::whole("shortest_games"),
        ],
    },
    suits: enumerates,
    fill: |table, _, results| add_each_census(table, results, starts),
};

fn starts(_: &Problem, census: &Census) -> Vec<Cells> {
    let cells = Cells::new()
        .whole(census.games)
        .whole(census.wins)
        .whole(census.interior_wins)
        .whole(census.wins_at_start)
        .whole(census.shortest_game)
        .whole(census.shortest_games);
    vec![cells]
}

pub const MOVES: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "moves.csv",
        subject: Subject::Problem,
        columns: &[
            Column::whole("move"),
            Column::whole("pegs"),
            Column::whole("positions"),
            Column::whole("positions_up_to_symmetry"),
            Column::whole("sequences"),
            Column::whole("games_ending"),
            Column::whole("winnable_positions"),
        ],
    },
    suits: enumerates,
    fill: |table, _, results| add_each_census(table, results, moves),
};

fn moves(_: &Problem, census: &Census) -> Vec<Cells> {
    let mut rows = Vec::new();
    for (moves_made, level) in census.levels.iter().enumerate() {
        let cells = Cells::new()
            .whole(moves_made)
            .whole(level.pegs)
            .whole(level.positions)
            .whole(level.up_to_symmetry)
            .whole(level.sequences)
            .whole(level.ending)
            .whole(level.winnable);
        rows.push(cells);
    }
    rows
}

pub const OUTCOMES: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "outcomes.csv",
        subject: Subject::Problem,
        columns: &[
            Column::whole("pegs_left"),
            Column::whole("games"),
            Column::real("sequence_share"),
            Column::real("random_probability"),
        ],
    },
    suits: enumerates,
    fill: |table, _, results| add_each_census(table, results, outcomes),
};

fn outcomes(_: &Problem, census: &Census) -> Vec<Cells> {
    let mut rows = Vec::new();
    for level in census.endings() {
        let cells = Cells::new()
            .whole(level.pegs)
            .whole(level.ending)
            .real(census.sequence_share(level))
            .real(census.random.pegs_left(level.pegs));
        rows.push(cells);
    }
    rows
}

pub const FINISHES: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "finishes.csv",
        subject: Subject::Problem,
        columns: &[Column::whole("hole"), Column::whole("wins")],
    },
    suits: enumerates,
    fill: |table, _, results| add_each_census(table, results, finishes),
};

fn finishes(problem: &Problem, census: &Census) -> Vec<Cells> {
    let mut rows = Vec::new();
    for hole in problem.board().holes() {
        rows.push(
            Cells::new()
                .whole(hole.number())
                .whole(census.wins_in(hole)),
        );
    }
    rows
}

pub const WINS: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "wins.csv",
        subject: Subject::Problem,
        columns: &[
            Column::whole("wins"),
            Column::whole("winnable_positions"),
            Column::real("random_probability"),
        ],
    },
    suits: counts_wins,
    fill: wins,
};

fn wins(table: &mut Table, _: &Plan, results: &[ProblemResult]) {
    for result in results {
        if let Some(counts) = &result.win_counts {
            let cells = Cells::new()
                .whole(counts.wins)
                .whole(counts.winnable.iter().sum::<u64>())
                .real(counts.random_probability);
            table.add(&result.problem.key(), [cells]);
        }
    }
}

fn add_each_census(
    table: &mut Table,
    results: &[ProblemResult],
    rows: fn(&Problem, &Census) -> Vec<Cells>,
) {
    for result in results {
        if let Some(census) = &result.census {
            table.add(&result.problem.key(), rows(&result.problem, census));
        }
    }
}
