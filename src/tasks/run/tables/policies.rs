//! The rows of the files about policies. `seed` is always an index into the plan's seeds.

use peglab_engine::bounds;
use peglab_engine::exact::Explanation;

use crate::plan::Plan;
use crate::table::cells::Cells;
use crate::table::export::parameter_cells;
use crate::tasks::run::overall::BoardResult;
use crate::tasks::run::results::{Metric, PolicyResult, Row};

pub fn summary(policy: &PolicyResult, seed: usize) -> Vec<Cells> {
    let row = policy.row(seed);
    let mut cells = Cells::new().text(row.tally.games()).text(row.tally.wins());
    for metric in Metric::BOTH {
        cells = cells
            .estimate(row.sampled(metric))
            .real(row.exactly(metric));
    }
    vec![cells.real(row.fit())]
}

/// From one peg left to the most that a game left, or could leave.
pub fn distribution(policy: &PolicyResult, seed: usize) -> Vec<Cells> {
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
            .text(pegs)
            .rate(tally.pegs_left(pegs), tally.games())
            .real(chance(pegs));
        rows.push(cells);
    }
    rows
}

/// For each policy, a row for each metric; but none for the baseline, which is first.
pub fn comparisons(policies: &[PolicyResult], seed: usize) -> Vec<Vec<Cells>> {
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
                .text(baseline.variant.name())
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

/// A row for each round number of games, and one for all the games.
pub fn convergence(policy: &PolicyResult, seed: usize) -> Vec<Cells> {
    let played = &policy.played[seed];
    let exact = policy.row(seed).exactly(Metric::WinRate);
    let mut milestones = played.wins_after.clone();
    if played.tally.games() > 0 {
        milestones.push((played.tally.games(), played.tally.wins()));
    }
    milestones.dedup();

    let mut rows = Vec::new();
    for (games, wins) in milestones {
        rows.push(Cells::new().text(games).rate(wins, games).real(exact));
    }
    rows
}

/// A row for each policy.
pub fn overall(plan: &Plan, board: &BoardResult<'_>) -> Vec<Cells> {
    let mut rows = Vec::new();
    for score in board.overall() {
        let cells = Cells::new()
            .text(&score.variant.label)
            .text(&score.variant.spec)
            .real(score.mean_win_rate)
            .real(score.worst_win_rate)
            .real(score.mean_pegs)
            .text(score.is_exact);
        rows.push(cells.append(&parameter_cells(plan, score.variant)));
    }
    rows
}

pub fn by_move(spec: &str, explanation: &Explanation) -> Vec<Cells> {
    let mut rows = Vec::new();
    for (moves_made, survival) in explanation.by_move.iter().enumerate() {
        let cells = Cells::new()
            .text(spec)
            .text(moves_made)
            .real(survival.still_winnable)
            .real(survival.thrown_away);
        rows.push(cells);
    }
    rows
}
