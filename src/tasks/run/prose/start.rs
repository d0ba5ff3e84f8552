//! The policies that played one problem, with their games beside their exact odds.

use super::shortlist::Shortlist;
use crate::render::Document;
use crate::render::merit::Metric;
use crate::render::words::{
    cell, chance, chance_interval, mean_pegs, mean_pegs_with_error, measured_chance, plural,
};
use crate::tasks::run::results::{PolicyResult, ProblemResult};
use crate::tasks::score::Score;

const HEADER: [&str; 8] = [
    "wins",
    "interval",
    "exact wins",
    "ceiling",
    "of ceiling",
    "mean pegs",
    "exact pegs",
    "fit p",
];

pub fn tabulate(document: &mut Document, result: &ProblemResult, shortlist: &Shortlist<'_>) {
    let cells = |index: usize| cells(&result.policies[index], result.score(index));
    shortlist.table(document, HEADER, cells, "summary.csv");
    let legend = [
        games_played(&result.policies[0]),
        coverage(&result.policies),
        basis_of_verdicts(result),
    ];
    let legend: Vec<String> = legend.into_iter().flatten().collect();
    if !legend.is_empty() {
        document.text(legend.join("\n"));
    }
}

fn cells(policy: &PolicyResult, score: Score) -> [String; HEADER.len()] {
    let row = policy.pooled();
    let wins = row.sampled(Metric::WinRate);
    [
        cell(wins, measured_chance),
        cell(wins.and_then(|wins| wins.interval), chance_interval),
        cell(row.exactly(Metric::WinRate), chance),
        cell(score.ceiling, chance),
        score.share_cell(),
        cell(row.sampled(Metric::MeanPegs), mean_pegs_with_error),
        cell(row.exactly(Metric::MeanPegs), mean_pegs),
        cell(row.fit(), |p_value| format!("{p_value:.2}")),
    ]
}

fn coverage(policies: &[PolicyResult]) -> Option<String> {
    let seeds = Some(policies[0].played.len()).filter(|&seeds| seeds > 1)?;
    let counts: Vec<usize> = policies.iter().filter_map(covering_seeds).collect();
    let (fewest, most) = (counts.iter().min()?, counts.iter().max()?);
    let share = if fewest == most {
        format!("{most} of {seeds} seeds")
    } else {
        format!("{fewest} to {most} of {seeds} seeds, by the policy")
    };
    Some(format!(
        "The exact win rate is within the interval of {share}."
    ))
}

/// How many seeds have an interval that covers the exact win rate.
fn covering_seeds(policy: &PolicyResult) -> Option<usize> {
    let exact = policy.exact.as_ref()?.win();
    let mut covering = 0;
    for seed in 0..policy.played.len() {
        let (low, high) = policy.row(seed).sampled(Metric::WinRate)?.interval?;
        if (low..=high).contains(&exact) {
            covering += 1;
        }
    }
    Some(covering)
}

fn games_played(policy: &PolicyResult) -> Option<String> {
    let games = policy.pooled().tally.games();
    let mut text = format!("{} for each policy", plural(games, "game"));
    if policy.played.len() > 1 {
        text += &format!(", pooled over {} seeds", policy.played.len());
    }
    (games > 0).then(|| text + ". Intervals are 95 %.")
}

/// It goes without saying if all the policies have exact odds, or none has.
fn basis_of_verdicts(result: &ProblemResult) -> Option<String> {
    let policies = &result.policies;
    let exact = policies.iter().filter(|one| one.exact.is_some()).count();
    let basis = match policies[0].pooled().tally.games() {
        _ if exact == 0 || exact == policies.len() => return None,
        0 => ", and leave out the policies that have none",
        _ => " where both policies have them, else by the games played",
    };
    Some(format!("Verdicts go by exact odds{basis}."))
}
