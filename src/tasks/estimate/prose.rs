//! What the walks of `estimate` have found, and what they would cost.

use std::path::Path;

use peglab_engine::estimate::{Doubt, Summary};
use peglab_engine::input::some_of;
use peglab_engine::stats::{Estimate, Interval, Precision};

use super::results::{Estimand, Estimated, WalkForecast};
use super::set::{best_figure, set_result};
use crate::plan::{Case, Plan};
use crate::render::Document;
use crate::render::words::{cell, chance_interval, grouped, measured_chance, plural};
use crate::tasks::run::prose::dry_run::time;
use crate::tasks::run::results::ProblemResult;
use crate::tasks::score::Score;
use crate::tasks::set::Scored;
use crate::tasks::standings::{Contest, Room, Standings};

/// A run that sees fewer wins than this has not measured them.
const FEW_WINS: u64 = 10;
/// Counts from here on are written with an exponent, unless they are exact.
const LARGE_COUNT: f64 = 1e6;
/// Counts from here on are not known to the last digit.
const HUGE_COUNT: f64 = 1e15;

const HEADER: [&str; 10] = [
    "problem",
    "",
    "seed",
    "estimate",
    "interval",
    "within",
    "exact",
    "walks",
    "width",
    "plain games",
];

const LEGEND: &str = "Intervals are 95 %. The figure for a policy is its chance to win.";
const LEGEND_OF_GAMES: &str =
    "\"Plain games\" is how many `run` would have needed to measure that as closely.";

/// Which policy is best, and one table. That of every row is among the details if it is long, or if
/// policies play several problems.
pub fn of_estimates(plan: &Plan, results: &[Estimated]) -> Document {
    if plan.is_of_set() {
        return of_set(plan, results);
    }
    let mut screen = Document::default();
    if let [only] = &plan.cases[..] {
        screen.heading(&only.problem);
    }
    let standings = standings(plan, results);
    if let Some(standings) = &standings {
        standings.name_the_best(&mut screen);
    }
    // The baseline and the count come on top of the best policies.
    let is_short = results.len() <= plan.top.saturating_add(2);
    if is_short && (plan.cases.len() == 1 || standings.is_none()) {
        list_rows(&mut screen, plan, results);
        return screen;
    }
    if let Some(standings) = &standings {
        screen.text("Win rates, as means over any starts and seeds:");
        let room = Room::on_screen("board", plan.top, "estimates.csv");
        standings.tabulate(&mut screen, room);
    }
    sum_up_counts(&mut screen, results);
    let mut details = Document::default();
    details.heading("Every estimate");
    list_rows(&mut details, plan, results);
    screen.add_details(details);
    screen
}

/// A contest for each board, unless only the wins are counted.
fn standings(plan: &Plan, results: &[Estimated]) -> Option<Standings> {
    let policies = set_result(plan, results).policies;
    let mut contests = Vec::new();
    let mut first = 0;
    let board = |case: &Case| case.problem.board().name().to_string();
    for cases in plan.cases.chunk_by(|one, next| board(one) == board(next)) {
        let weights: Vec<usize> = cases.iter().map(|case| case.stands_for.len()).collect();
        let mean =
            |own: &Scored| Score::weighted_mean(&own.scores[first..][..cases.len()], &weights);
        let scores: Vec<Score> = policies.iter().map(mean).collect();
        let title = if plan.cases.len() > 1 {
            board(&cases[0])
        } else {
            String::new()
        };
        contests.push(Contest::new(title, &scores));
        first += cases.len();
    }
    let variants = policies.iter().map(|policy| &policy.variant);
    (!policies.is_empty()).then(|| Standings::new(variants, "on", contests))
}

fn list_rows(document: &mut Document, plan: &Plan, results: &[Estimated]) {
    // Chances and counts do not share a column.
    let (chances, counts): (Vec<_>, Vec<_>) = results
        .iter()
        .partition(|one| one.estimand.policy.is_some());
    for rows in [chances, counts]
        .into_iter()
        .filter(|rows| !rows.is_empty())
    {
        document.table(HEADER, rows.into_iter().map(|result| cells(plan, result)));
    }
    let caveats: Vec<String> = results.iter().flat_map(|one| caveat(plan, one)).collect();
    if !caveats.is_empty() {
        document.text(caveats.join("\n"));
    }
    let problems = plan.cases.iter().map(|case| &case.problem);
    let hopeless = problems.filter(|problem| problem.possible_finishes().is_empty());
    let hopeless: Vec<String> = hopeless.map(ToString::to_string).collect();
    if !hopeless.is_empty() {
        let names = some_of(&hopeless);
        document.text(format!(
            "Position class proves that {names} cannot be won, so 0 is exact."
        ));
    }
    let mut legend = Vec::new();
    if results.iter().any(|result| !result.last.summary.is_exact) {
        legend.push(LEGEND);
    }
    if results.iter().any(|result| plain_games(result).is_some()) {
        legend.push(LEGEND_OF_GAMES);
    }
    if !legend.is_empty() {
        document.text(legend.join("\n"));
    }
}

/// The report of an estimate on a set of puzzles, with the first of its caveats.
fn of_set(plan: &Plan, results: &[Estimated]) -> Document {
    let mut document = Document::default();
    let set = set_result(plan, results);
    document.heading(set.heading());
    if !set.policies.is_empty() {
        set.name_the_best(&mut document);
        set.describe(&mut document, plan.top, "estimates.csv");
    }
    sum_up_counts(&mut document, results);
    let mut caveats = results.iter().filter_map(|one| caveat(plan, one));
    if let Some(first) = caveats.next() {
        document.text(match caveats.count() {
            0 => first,
            more => format!(
                "{first}\nestimates.csv has {} more with a caveat.",
                grouped(more)
            ),
        });
    }
    document
}

fn sum_up_counts(document: &mut Document, results: &[Estimated]) {
    let counts = results.iter().filter(|one| one.estimand.policy.is_none());
    let mut counts: Vec<f64> = counts.map(best_figure).collect();
    counts.sort_by(f64::total_cmp);
    if let Some(last) = counts.len().checked_sub(1) {
        let [fewest, median, most] = [0, last / 2, last].map(|place| rough_count(counts[place]));
        document.text(format!(
            "The winning games of a problem number from {fewest} to {most}, and the median is \
             {median}. Each count is in estimates.csv."
        ));
    }
}

/// A warning, if any estimate is not to be trusted, or is less precise than was asked.
pub fn unreliable(plan: &Plan, results: &[Estimated]) -> Option<String> {
    let is_doubtful = |result: &&Estimated| {
        !result.last.summary.is_reliable() || result.falls_short_of(plan.precision)
    };
    let subject = match results.iter().filter(is_doubtful).count() {
        0 => return None,
        1 => "1 estimate is".to_string(),
        count => format!("{count} estimates are"),
    };
    let fault = match plan.precision {
        Some(wanted) => format!("not reliable to within {}", wanted.in_words()),
        None => "not reliable".to_string(),
    };
    Some(format!(
        "warning: {subject} {fault}; the report says what to try"
    ))
}

fn cells(plan: &Plan, result: &Estimated) -> [String; HEADER.len()] {
    let summary = result.last.summary;
    let is_count = result.estimand.policy.is_none();
    let write = |value: f64, is_exact: bool| match is_count {
        true if is_exact && value < HUGE_COUNT => grouped(value.round()),
        true => rough_count(value),
        false => measured_chance(Estimate {
            value: value.min(1.0),
            interval: summary.interval.filter(|_| !is_exact),
        }),
    };
    let write_interval = |(low, high): Interval| match is_count {
        true => format!("{} to {}", rough_count(low), rough_count(high)),
        false => chance_interval((low.min(1.0), high.min(1.0))),
    };
    let estimate = match summary.estimate {
        Some(value) => write(value, summary.is_exact),
        None => "no win found".to_string(),
    };
    let (interval, exact) = if summary.is_exact {
        ("exact".to_string(), None)
    } else {
        (cell(summary.interval, write_interval), result.exact)
    };
    let problem = Some(&plan.cases[result.estimand.case].problem).filter(|_| plan.cases.len() > 1);
    [
        cell(problem, ToString::to_string),
        result.estimand.name(plan),
        seed(plan, result.estimand),
        estimate,
        interval,
        closeness(summary),
        cell(exact, |value| write(value, true)),
        cell(result.width, |_| grouped(result.last.walks)),
        cell(result.width, grouped),
        cell(plain_games(result), rough_count),
    ]
}

fn seed(plan: &Plan, estimand: Estimand) -> String {
    if plan.seeds.len() > 1 {
        estimand.seed.to_string()
    } else {
        String::new()
    }
}

fn closeness(summary: Summary) -> String {
    match summary.precision() {
        _ if summary.is_exact => String::new(),
        Some(share) if summary.is_reliable() => percent(share),
        _ => "not reliable".to_string(),
    }
}

/// `4.7 %`, `0.082 %`.
fn percent(share: f64) -> String {
    let percent = 100.0 * share;
    let decimals = (1.0 - percent.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{percent:.decimals$} %")
}

/// `29,760`, `8.172e16`.
fn rough_count(count: f64) -> String {
    if count < LARGE_COUNT {
        grouped(count.round())
    } else {
        format!("{count:.3e}")
    }
}

/// The games that would give a win rate an interval as narrow as its walks have.
fn plain_games(result: &Estimated) -> Option<f64> {
    let summary = result.last.summary;
    if result.estimand.policy.is_none() || summary.is_exact || !summary.is_reliable() {
        return None;
    }
    Precision::percent(100.0 * summary.precision()?).games_needed(summary.estimate?)
}

/// A sentence on a row that is not reliable, or not as precise as was asked.
fn caveat(plan: &Plan, result: &Estimated) -> Option<String> {
    let summary = result.last.summary;
    let mut name = format!("[{}]", result.estimand.name(plan));
    if plan.cases.len() > 1 {
        name += &format!(" on {}", plan.cases[result.estimand.case].problem);
    }
    if plan.seeds.len() > 1 {
        name += &format!(" from seed {}", result.estimand.seed);
    }
    if let Some(doubt) = summary.doubt {
        let mut sentence = format!("{name} is not reliable, since {doubt}: {}.", doubt.advice());
        if doubt == Doubt::NoWin && result.exact.is_none() {
            sentence += " That is no proof that the figure is 0.";
        }
        return Some(sentence);
    }
    let wanted = plan.precision?;
    if !result.falls_short_of(plan.precision) {
        return None;
    }
    Some(format!(
        "{name} is not within {} after {}: try wider walks.",
        wanted.in_words(),
        plural(result.last.walks, "walk")
    ))
}

/// Points to `estimate`, if a run has seen too few wins of a policy that it could measure.
pub fn suggestion(plan: &Plan, results: &[ProblemResult]) -> Option<String> {
    let mut names = Vec::new();
    for (case, result) in plan.cases.iter().zip(results) {
        if case.problem.possible_finishes().is_empty() {
            continue;
        }
        for (planned, policy) in case.policies.iter().zip(&result.policies) {
            let wins: u64 = policy.played.iter().map(|row| row.tally.wins()).sum();
            let name = format!("[{}]", policy.variant.label);
            let is_unmeasured = wins < FEW_WINS && policy.exact.is_none();
            if planned.states_weights && is_unmeasured && !names.contains(&name) {
                names.push(name);
            }
        }
    }
    if names.is_empty() {
        return None;
    }
    let place = if results.len() > 1 {
        " on some problems"
    } else {
        ""
    };
    Some(format!(
        "Fewer than {FEW_WINS} wins were seen for {}{place}, which is too few to measure.\n\
         `peglab estimate` measures wins that are too rare to see.",
        some_of(&names)
    ))
}

/// The report of a dry run, whose results would have gone to the folder `out`.
pub fn of_walk_forecasts(plan: &Plan, forecasts: &[WalkForecast], out: &Path) -> Document {
    let mut document = Document::default();
    let listed = if plan.is_of_set() { &[] } else { forecasts };
    for forecasts in listed.chunk_by(|one, next| one.estimand.case == next.estimand.case) {
        document.heading(&plan.cases[forecasts[0].estimand.case].problem);
        let rows = forecasts.iter().map(|forecast| {
            [
                forecast.estimand.name(plan),
                seed(plan, forecast.estimand),
                cell(forecast.walks, grouped),
                cell(forecast.width, grouped),
                time(forecast.seconds, forecast.is_partial),
            ]
        });
        document.table(["", "seed", "walks", "width", "time"], rows);
    }
    let aim = match plan.precision {
        Some(precision) => format!("to within {}", precision.in_words()),
        None => format!("of {}", plural(plan.games, "walk")),
    };
    let seconds = forecasts.iter().map(|forecast| forecast.seconds).sum();
    let is_partial = forecasts.iter().any(|forecast| forecast.is_partial);
    document.text(format!(
        "{} {aim}. Estimated time: {}.\nThis was a dry run; the results would go to {}.",
        plural(forecasts.len(), "row"),
        time(seconds, is_partial),
        out.display()
    ));
    document
}
