//! The policies that played one problem: how each did, and which is best.

use peglab_engine::input::some_of;
use peglab_engine::stats::Estimate;

use super::shortlist::{Entrant, Shortlist};
use crate::render::Document;
use crate::render::merit::Metric;
use crate::render::words::{
    cell, chance, chance_difference, chance_interval, flag_sampled, mean_pegs,
    mean_pegs_with_error, pegs_difference, plural,
};
use crate::tasks::ceilings::{share, write_share};
use crate::tasks::run::results::{Comparison, PolicyResult, ProblemResult, Row};

const HEADER: [&str; 9] = [
    "wins",
    "interval",
    "exact wins",
    "ceiling",
    "share",
    "mean pegs",
    "exact pegs",
    "fit p",
    "seeds covering",
];

const HEADER_OF_DIFFERENCES: [&str; 5] = [
    "wins",
    "exact wins",
    "mean pegs",
    "exact pegs",
    "wins, pegs",
];

/// The first policy is the baseline. Of the others only the `top` best are shown.
pub fn describe(document: &mut Document, result: &ProblemResult, top: usize) {
    let policies = &result.policies;
    let rows: Vec<Row<'_>> = policies.iter().map(PolicyResult::pooled).collect();
    let games = rows[0].tally.games();
    if games > 0 {
        document.text(games_played(games, policies[0].played.len()));
    }

    let shortlist = Shortlist::new(&entrants(policies, &rows), top);
    let cells = |index: usize| policy_cells(&policies[index], &rows[index], result.ceiling(index));
    shortlist.table(document, HEADER, cells, "summary.csv");

    let by_wins = Metric::WinRate.compare(&rows[1..], &rows[0]);
    let by_pegs = Metric::MeanPegs.compare(&rows[1..], &rows[0]);
    let cells = |index: usize| difference_cells(&by_wins[index - 1], &by_pegs[index - 1]);
    let introduction = baseline_introduction(&shortlist.name(&policies[0].variant));
    shortlist.table_of_challengers(document, &introduction, HEADER_OF_DIFFERENCES, cells);

    let has_result = |row: &&Row<'_>| row.value(Metric::WinRate).is_some();
    let judged = rows.iter().filter(has_result).count();
    if judged > 1 {
        let mut sentences = vec![basis_of_verdicts(&rows, judged).to_string()];
        for metric in Metric::BOTH {
            let Some(best) = name_the_best(policies, &rows, metric, &shortlist) else {
                continue;
            };
            if metric == Metric::WinRate && best.is_clear {
                document.headline(&best.sentence);
            }
            sentences.push(best.sentence);
        }
        document.text(sentences.join("\n"));
    }
}

fn games_played(games: u64, seeds: usize) -> String {
    let mut text = format!("{} for each policy", plural(games, "game"));
    if seeds > 1 {
        text += &format!(", pooled over {seeds} seeds");
    }
    text + ". Intervals are 95 %."
}

fn entrants<'a>(policies: &'a [PolicyResult], rows: &[Row<'_>]) -> Vec<Entrant<'a>> {
    let mut entrants = Vec::new();
    for (policy, row) in policies.iter().zip(rows) {
        entrants.push(Entrant {
            variant: &policy.variant,
            merit: row.merit(),
        });
    }
    entrants
}

pub fn baseline_introduction(baseline: &str) -> String {
    format!("Differences from [{baseline}], with wins in percentage points:")
}

fn difference_cells(wins: &Comparison, pegs: &Comparison) -> [String; HEADER_OF_DIFFERENCES.len()] {
    let sampled = |comparison: &Comparison| Some(comparison.sampled?.difference);
    let exact = |comparison: &Comparison| {
        let value = comparison.exact?.difference;
        Some(Estimate {
            value,
            interval: None,
        })
    };
    let verdicts = wins.verdict().zip(pegs.verdict());
    [
        cell(sampled(wins), chance_difference),
        cell(exact(wins), chance_difference),
        cell(sampled(pegs), pegs_difference),
        cell(exact(pegs), pegs_difference),
        cell(verdicts, |(wins, pegs)| {
            format!("{}, {}", wins.name(), pegs.name())
        }),
    ]
}

fn policy_cells(
    policy: &PolicyResult,
    row: &Row<'_>,
    ceiling: Option<f64>,
) -> [String; HEADER.len()] {
    let wins = row.sampled(Metric::WinRate);
    [
        cell(wins, |wins| chance(wins.value)),
        cell(wins.and_then(|wins| wins.interval), chance_interval),
        cell(row.exactly(Metric::WinRate), chance),
        cell(ceiling, chance),
        share_cell(row, ceiling),
        cell(row.sampled(Metric::MeanPegs), mean_pegs_with_error),
        cell(row.exactly(Metric::MeanPegs), mean_pegs),
        cell(row.fit(), |p_value| format!("{p_value:.2}")),
        coverage(policy).unwrap_or_default(),
    ]
}

pub fn share_cell(row: &Row<'_>, ceiling: Option<f64>) -> String {
    let is_sampled = row.exactly(Metric::WinRate).is_none();
    cell(share(row.value(Metric::WinRate), ceiling), |share| {
        flag_sampled(write_share(share), is_sampled)
    })
}

/// How many of several seeds have an interval that covers the exact win rate, such as `19 of 20`.
fn coverage(policy: &PolicyResult) -> Option<String> {
    let seeds = policy.played.len();
    if seeds < 2 {
        return None;
    }
    let exact = policy.exact.as_ref()?.win();
    let mut covering = 0;
    for seed in 0..seeds {
        let (low, high) = policy.row(seed).sampled(Metric::WinRate)?.interval?;
        if (low..=high).contains(&exact) {
            covering += 1;
        }
    }
    Some(format!("{covering} of {seeds}"))
}

/// `judged` of the rows have games or exact odds.
fn basis_of_verdicts(rows: &[Row<'_>], judged: usize) -> &'static str {
    let exact = rows.iter().filter(|row| row.exact.is_some()).count();
    if exact == 0 {
        "Verdicts go by the games played."
    } else if judged < rows.len() {
        "Verdicts go by exact odds, and leave out the policies that have none."
    } else if exact < rows.len() {
        "Verdicts go by exact odds where both policies have them, else by the games played."
    } else {
        "Verdicts go by exact odds."
    }
}

/// What can be said of the best policy on one metric.
struct Best {
    sentence: String,
    is_clear: bool,
}

impl Best {
    fn unclear(sentence: String) -> Self {
        Self {
            sentence,
            is_clear: false,
        }
    }
}

fn name_the_best(
    policies: &[PolicyResult],
    rows: &[Row<'_>],
    metric: Metric,
    shortlist: &Shortlist<'_>,
) -> Option<Best> {
    let leaders = metric.leaders(rows)?;
    let top = &rows[leaders.indices[0]];
    let top_value = top.value(metric)?;
    if top_value == 0.0 {
        return Some(Best::unclear(nobody_wins(rows).to_string()));
    }

    let name = |&index: &usize| format!("[{}]", shortlist.name(&policies[index].variant));
    let names: Vec<String> = leaders.indices.iter().map(name).collect();
    let names = some_of(&names);
    let (skill, unit) = match metric {
        Metric::WinRate => ("winning", ""),
        Metric::MeanPegs => ("leaving few pegs", " pegs"),
    };
    if !leaders.are_exactly_level {
        return Some(Best::unclear(format!(
            "No clear best at {skill}: these games cannot tell {names} apart."
        )));
    }

    let value = write(metric, top_value);
    let source = |row: &Row<'_>| match row.exactly(metric) {
        Some(_) => "exactly",
        None => "in the games played",
    };
    let mut sentence = format!("Best at {skill}: {names}, {value}{unit} {}", source(top));
    let baseline_leads = leaders.indices.contains(&0);
    if !baseline_leads && let Some(baseline) = rows[0].value(metric) {
        let mut figure = write(metric, baseline);
        if source(&rows[0]) != source(top) {
            figure += &format!(" {}", source(&rows[0]));
        }
        sentence += &format!(", against {figure} for the baseline");
    }
    Some(Best {
        sentence: sentence + ".",
        is_clear: true,
    })
}

fn nobody_wins(rows: &[Row<'_>]) -> &'static str {
    let is_only_sampled =
        |row: &Row<'_>| row.exactly(Metric::WinRate).is_none() && row.tally.games() > 0;
    if rows.iter().any(is_only_sampled) {
        "No policy wins in the games played."
    } else {
        "No policy wins."
    }
}

fn write(metric: Metric, value: f64) -> String {
    match metric {
        Metric::WinRate => chance(value),
        Metric::MeanPegs => mean_pegs(value),
    }
}
