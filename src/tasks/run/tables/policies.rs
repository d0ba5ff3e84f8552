//! The tables about policies. `seed` is always an index into the plan's seeds.

use peglab_engine::bounds;

use super::asked::{explains, has_ceilings, has_rows};
use crate::plan::Plan;
use crate::render::merit::Metric;
use crate::table::{Cells, Column, Schema, Subject, Table};
use crate::tasks::ceilings;
use crate::tasks::outputs::TableKind;
use crate::tasks::run::overall::{by_board, has_several_starts};
use crate::tasks::run::results::{PolicyResult, ProblemResult, Row};

pub const SUMMARY: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "summary.csv",
        subject: Subject::Seed,
        columns: &[
            Column::whole("games"),
            Column::whole("wins"),
            Column::real("win_rate"),
            Column::real("win_low"),
            Column::real("win_high"),
            Column::real("exact_win_rate"),
            Column::real("mean_pegs"),
            Column::real("mean_pegs_low"),
            Column::real("mean_pegs_high"),
            Column::real("exact_mean_pegs"),
            Column::real("fit_p"),
        ],
    },
    suits: has_rows,
    fill: |table, plan, results| add_each_policy(table, plan, results, summary),
};

fn summary(policy: &PolicyResult, seed: usize) -> Vec<Cells> {
    let row = policy.row(seed);
    let mut cells = Cells::new()
        .whole(row.tally.games())
        .whole(row.tally.wins());
    for metric in Metric::BOTH {
        cells = cells
            .estimate(row.sampled(metric))
            .real(row.exactly(metric));
    }
    vec![cells.real(row.fit())]
}

pub const DISTRIBUTION: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "distribution.csv",
        subject: Subject::Seed,
        columns: &[
            Column::whole("pegs_left"),
            Column::whole("count"),
            Column::real("share"),
            Column::real("share_low"),
            Column::real("share_high"),
            Column::real("exact_probability"),
        ],
    },
    suits: has_rows,
    fill: |table, plan, results| add_each_policy(table, plan, results, distribution),
};

/// From one peg left to the most that a game left, or could leave.
fn distribution(policy: &PolicyResult, seed: usize) -> Vec<Cells> {
    let Row { tally, exact, .. } = policy.row(seed);
    let chance = |pegs| exact.map(|odds| odds.pegs_left(pegs));
    let happens =
        |pegs| tally.pegs_left(pegs) > 0 || chance(pegs).is_some_and(|chance| chance > 0.0);
    let most_pegs = (1..=bounds::HOLES)
        .rfind(|&pegs| happens(pegs))
        .unwrap_or(1);

    let mut rows = Vec::new();
    for pegs in 1..=most_pegs {
        let cells = Cells::new()
            .whole(pegs)
            .rate(tally.pegs_left(pegs), tally.games())
            .real(chance(pegs));
        rows.push(cells);
    }
    rows
}

pub const COMPARISONS: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "comparisons.csv",
        subject: Subject::Seed,
        columns: &[
            Column::text("baseline"),
            Column::text("metric"),
            Column::real("difference"),
            Column::real("difference_low"),
            Column::real("difference_high"),
            Column::text("verdict"),
            Column::real("exact_difference"),
            Column::text("exact_verdict"),
        ],
    },
    suits: has_rows,
    fill: |table, plan, results| add_policies(table, plan, results, comparisons),
};

/// For each policy, a row for each metric; but none for the baseline, which is first.
fn comparisons(policies: &[PolicyResult], seed: usize) -> Vec<Vec<Cells>> {
    let Some((baseline, challengers)) = policies.split_first() else {
        return Vec::new();
    };
    let challengers: Vec<Row<'_>> = challengers.iter().map(|policy| policy.row(seed)).collect();
    let mut by_policy: Vec<Vec<Cells>> = policies.iter().map(|_| Vec::new()).collect();
    for metric in Metric::BOTH {
        let comparisons = metric.compare(&challengers, &baseline.row(seed));
        for (rows, comparison) in by_policy[1..].iter_mut().zip(comparisons) {
            let sampled = comparison.sampled;
            let exact = comparison.exact;
            let cells = Cells::new()
                .text(&baseline.variant.name_by_columns())
                .text(metric.name())
                .estimate(sampled.map(|sampled| sampled.difference))
                .text(sampled.map_or("", |sampled| sampled.verdict.name()))
                .real(exact.map(|exact| exact.difference))
                .text(exact.map_or("", |exact| exact.verdict.name()));
            rows.push(cells);
        }
    }
    by_policy
}

pub const CONVERGENCE: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "convergence.csv",
        subject: Subject::Seed,
        columns: &[
            Column::whole("games"),
            Column::whole("wins"),
            Column::real("win_rate"),
            Column::real("win_low"),
            Column::real("win_high"),
            Column::real("exact_win_rate"),
        ],
    },
    suits: has_rows,
    fill: |table, plan, results| add_each_policy(table, plan, results, convergence),
};

/// A row for each round number of games, and one for all the games.
fn convergence(policy: &PolicyResult, seed: usize) -> Vec<Cells> {
    let played = &policy.played[seed];
    let exact = policy.row(seed).exactly(Metric::WinRate);
    let mut milestones = played.wins_after.clone();
    if played.tally.games() > 0 {
        milestones.push((played.tally.games(), played.tally.wins()));
    }
    milestones.dedup();

    let mut rows = Vec::new();
    for (games, wins) in milestones {
        rows.push(Cells::new().whole(games).rate(wins, games).real(exact));
    }
    rows
}

pub const OVERALL: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "overall.csv",
        subject: Subject::Policy,
        columns: &[
            Column::real("mean_win_rate"),
            Column::real("worst_win_rate"),
            Column::real("mean_pegs"),
            Column::truth("is_exact"),
            Column::real("mean_win_low"),
            Column::real("mean_win_high"),
        ],
    },
    suits: |plan| has_rows(plan) && has_several_starts(plan),
    fill: overall,
};

fn overall(table: &mut Table, plan: &Plan, results: &[ProblemResult]) {
    for board in by_board(plan, results) {
        let key = board.key();
        for (index, variant) in board.variants().enumerate() {
            let score = board.score(index);
            let cells = Cells::new()
                .real(score.win_rate)
                .real(board.worst(index).and_then(|worst| worst.win_rate))
                .real(score.mean_pegs)
                .truth(score.is_exact)
                .interval(score.win_interval);
            table.add_of_policy(&key, variant, None, [cells]);
        }
    }
}

pub const CEILINGS: TableKind<ProblemResult> = TableKind {
    schema: ceilings::SCHEMA,
    suits: has_ceilings,
    fill: |table, _, results| {
        for result in results {
            ceilings::add_rows(table, &result.problem, &result.ceilings);
        }
    },
};

pub const BY_MOVE: TableKind<ProblemResult> = TableKind {
    schema: Schema {
        file: "by-move.csv",
        subject: Subject::Problem,
        columns: &[
            Column::text("spec"),
            Column::whole("move"),
            Column::real("still_winnable"),
            Column::real("thrown_away"),
        ],
    },
    suits: explains,
    fill: by_move,
};

fn by_move(table: &mut Table, _: &Plan, results: &[ProblemResult]) {
    for result in results {
        let mut rows = Vec::new();
        for (spec, explanation) in &result.explanations {
            for (moves_made, survival) in explanation.by_move.iter().enumerate() {
                let cells = Cells::new()
                    .text(spec)
                    .whole(moves_made)
                    .real(survival.still_winnable)
                    .real(survival.thrown_away);
                rows.push(cells);
            }
        }
        table.add(&result.problem.key(), rows);
    }
}

/// Adds the `rows` of each policy and seed.
fn add_each_policy(
    table: &mut Table,
    plan: &Plan,
    results: &[ProblemResult],
    rows: fn(&PolicyResult, usize) -> Vec<Cells>,
) {
    add_policies(table, plan, results, |policies, seed| {
        policies.iter().map(|policy| rows(policy, seed)).collect()
    });
}

/// Adds rows in order of problem, policy and seed. `rows_by_policy` gives those of one problem and seed.
fn add_policies(
    table: &mut Table,
    plan: &Plan,
    results: &[ProblemResult],
    rows_by_policy: impl Fn(&[PolicyResult], usize) -> Vec<Vec<Cells>>,
) {
    for result in results {
        let key = result.problem.key();
        let of_seed = |seed| rows_by_policy(&result.policies, seed);
        let mut by_seed: Vec<_> = (0..plan.seeds.len()).map(of_seed).collect();
        for (index, policy) in result.policies.iter().enumerate() {
            for (&seed, by_policy) in plan.seeds.iter().zip(&mut by_seed) {
                table.add_of_policy(
                    &key,
                    &policy.variant,
                    Some(seed),
                    by_policy[index].drain(..),
                );
            }
        }
    }
}
