//! The counts of `enumerate`, if it counts the wins alone.

use peglab_engine::exact::WinCounts;

use crate::render::Document;
use crate::render::words::{chance, grouped};
use crate::tasks::run::results::ProblemResult;

/// A line for each problem. One alone also gets its positions, move by move.
pub fn describe(document: &mut Document, results: &[ProblemResult]) {
    let mut rows = Vec::new();
    for result in results {
        if let Some(counts) = &result.win_counts {
            rows.push([
                result.problem.to_string(),
                grouped(counts.wins),
                grouped(counts.winnable.iter().sum::<u64>()),
                chance(counts.random_probability),
            ]);
        }
    }
    document.heading("Wins");
    let header = ["problem", "wins", "winnable positions", "random play wins"];
    document.table(header, rows);
    if let [only] = results
        && let Some(counts) = &only.win_counts
        && counts.wins > 0
    {
        list_levels(document, counts);
    }
}

fn list_levels(document: &mut Document, counts: &WinCounts) {
    let mut rows = Vec::new();
    for (moves_made, &positions) in counts.winnable.iter().enumerate() {
        let pegs = counts.winnable.len() - moves_made;
        rows.push([grouped(moves_made), grouped(pegs), grouped(positions)]);
    }
    document.table(["move", "pegs", "winnable positions"], rows);
}
