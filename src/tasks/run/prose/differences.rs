//! Each policy less the baseline. Between exact figures that is a mere subtraction, so there is a
//! line only where games have a say: they are compared in pairs, more closely than two intervals are.

use peglab_engine::stats::Estimate;

use super::shortlist::Shortlist;
use crate::render::Document;
use crate::render::merit::Metric;
use crate::render::words::{cell, chance_difference, pegs_difference};
use crate::tasks::run::overall::BoardResult;
use crate::tasks::run::results::{Comparison, PolicyResult, ProblemResult, Row};

const HEADER: [&str; 4] = ["wins", "verdict", "mean pegs", "verdict"];

pub fn describe(document: &mut Document, board: &BoardResult<'_>, shortlist: &Shortlist<'_>) {
    let Some(baseline) = shortlist.baseline() else {
        return;
    };
    let is_exact = |index: usize| board.score(0).is_exact && board.score(index).is_exact;
    let baseline = shortlist.name(baseline);
    let introduction = format!("Differences from [{baseline}], with wins in percentage points:");
    if let [only] = board.starts {
        let comparisons = comparisons(only);
        let cells = |index: usize| {
            (!is_exact(index))
                .then(|| judged_cells(comparisons.each_ref().map(|all| &all[index - 1])))
        };
        return shortlist.table_of_challengers(document, &introduction, HEADER, cells);
    }
    let cells = |index| {
        (!is_exact(index)).then(|| {
            [
                cell(
                    board.difference(index, 0, Metric::WinRate),
                    chance_difference,
                ),
                cell(
                    board.difference(index, 0, Metric::MeanPegs),
                    pegs_difference,
                ),
            ]
        })
    };
    shortlist.table_of_challengers(document, &introduction, ["mean wins", "mean pegs"], cells);
}

/// For each metric, of all but the baseline.
fn comparisons(result: &ProblemResult) -> [Vec<Comparison>; 2] {
    let rows: Vec<Row<'_>> = result.policies.iter().map(PolicyResult::pooled).collect();
    Metric::BOTH.map(|metric| metric.compare(&rows[1..], &rows[0]))
}

fn judged_cells([wins, pegs]: [&Comparison; 2]) -> [String; HEADER.len()] {
    let difference = |comparison: &Comparison| match comparison.exact {
        Some(exact) => Some(Estimate {
            value: exact.difference,
            interval: None,
        }),
        None => Some(comparison.sampled?.difference),
    };
    let verdict = |comparison: &Comparison| cell(comparison.verdict(), |own| own.name().into());
    [
        cell(difference(wins), chance_difference),
        verdict(wins),
        cell(difference(pegs), pegs_difference),
        verdict(pegs),
    ]
}
