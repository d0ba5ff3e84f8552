//! The policies over all the starts of a board.

use peglab_engine::stats::{Estimate, are_equal};

use super::comparison::{baseline_introduction, share_cell};
use super::hopeless::name_hopeless;
use super::shortlist::{Entrant, Shortlist};
use crate::render::Document;
use crate::render::merit::{Metric, best_first, ranked};
use crate::render::words::{
    cell, chance, chance_difference, flag_sampled, grouped, mean_pegs, pegs_difference, plural,
};
use crate::tasks::ceilings::{share, write_share};
use crate::tasks::run::overall::{BoardResult, Overall};
use crate::tasks::run::results::{ProblemResult, Row};

/// With more starts than this, each gets a line in place of tables of its own.
const MOST_STARTS_IN_FULL: usize = 4;
/// With more than this, not even a line.
const MOST_STARTS_LISTED: usize = peglab_engine::bounds::HOLES;

/// Whether the starts and the policies are so few that each start has its own tables.
pub fn shows_each_start(board: &BoardResult<'_>, top: usize) -> bool {
    let challengers = board.starts[0].policies.len().saturating_sub(1);
    let starts = board.starts.len();
    starts == 1 || starts <= MOST_STARTS_IN_FULL && challengers <= top
}

pub fn describe(document: &mut Document, board: &BoardResult<'_>, top: usize) {
    let scores = board.overall();
    let entrants: Vec<Entrant<'_>> = scores.iter().map(entrant).collect();
    let shortlist = Shortlist::new(&entrants, top);

    document.heading(heading(board));
    document.text(introduction(board, &scores));
    let header = ["mean wins", "ceiling", "share", "worst wins", "mean pegs"];
    let cells = |index: usize| {
        let score = &scores[index];
        let flagged = |text| flag_sampled(text, !score.is_exact);
        [
            cell(score.mean_win_rate.map(chance), flagged),
            cell(score.ceiling, chance),
            cell(
                share(score.mean_win_rate, score.ceiling).map(write_share),
                flagged,
            ),
            cell(score.worst_win_rate.map(chance), flagged),
            cell(score.mean_pegs.map(mean_pegs), flagged),
        ]
    };
    shortlist.table(document, header, cells, "overall.csv");
    tell_of_hopeless_starts(document, board);
    list_differences(document, board, &shortlist);
    if !shows_each_start(board, top) {
        list_starts(document, board, &shortlist);
    }
}

/// Names the best policy over all the starts, lest the last start's best be taken for it.
pub fn recap(document: &mut Document, board: &BoardResult<'_>) {
    let scores = board.overall();
    let best = ranked(&scores, Overall::merit)[0];
    if let Some(win_rate) = best.mean_win_rate
        && win_rate > 0.0
        && scores.len() > 1
    {
        document.recap(format!(
            "The highest mean win rate on {} is {}, by [{}].",
            heading(board),
            flag_sampled(chance(win_rate), !best.is_exact),
            best.variant.name()
        ));
    }
}

fn entrant<'a>(score: &Overall<'a>) -> Entrant<'a> {
    Entrant {
        variant: score.variant,
        merit: score.merit(),
    }
}

fn heading(board: &BoardResult<'_>) -> String {
    let key = board.key();
    let goal = match key.goal.as_str() {
        "any" => String::new(),
        "start" => ", back to the start".to_string(),
        "all" => {
            let pairs = board.starts.len();
            return format!("{}, {pairs} pairs of a start and a goal", key.board);
        }
        hole => format!(" to hole {hole}"),
    };
    format!("{} from {} starts{goal}", key.board, board.starts.len())
}

fn introduction(board: &BoardResult<'_>, scores: &[Overall<'_>]) -> String {
    let mut sentences = Vec::new();
    let images: usize = board.weights.iter().sum();
    if images > board.starts.len() {
        let images = grouped(images);
        sentences.push(format!(
            "Each start is weighed by its images, {images} in all."
        ));
    }
    if scores
        .iter()
        .any(|score| !score.is_exact && score.mean_pegs.is_some())
    {
        let games = board.starts[0].policies[0].pooled().tally.games();
        let games = plural(games, "game");
        sentences.push(format!(
            "A ~ marks figures that rest on {games} from a start. Intervals are 95 %."
        ));
    } else {
        sentences.push("The figures are exact.".to_string());
    }
    sentences.join(" ")
}

fn tell_of_hopeless_starts(document: &mut Document, board: &BoardResult<'_>) {
    let mut hopeless = Vec::new();
    let mut best_rates = Vec::new();
    for start in board.starts {
        if start.is_hopeless {
            hopeless.push(&start.problem);
        }
        best_rates.push(if start.is_hopeless { 0.0 } else { 1.0 });
    }
    if hopeless.is_empty() {
        return;
    }
    let mut text = name_hopeless(&hopeless, board.starts.len()) + ".";
    if hopeless.len() < board.starts.len() {
        let ceiling = chance(board.mean(&best_rates));
        text += &format!(
            "\nSo every policy's worst win rate is 0, and no mean can be above {ceiling}."
        );
    }
    document.text(text);
}

fn list_differences(document: &mut Document, board: &BoardResult<'_>, shortlist: &Shortlist<'_>) {
    let baseline = shortlist.name(&board.starts[0].policies[0].variant);
    let cells = |index| {
        let difference = |metric, write: fn(Estimate) -> String| {
            let is_sampled = |start: &ProblemResult| {
                let rows = [0, index].map(|policy| start.policies[policy].pooled());
                rows.iter().any(|row| row.exactly(metric).is_none())
            };
            cell(mean_difference(board, index, metric), |difference| {
                flag_sampled(write(difference), board.starts.iter().any(is_sampled))
            })
        };
        [
            difference(Metric::WinRate, chance_difference),
            difference(Metric::MeanPegs, pegs_difference),
        ]
    };
    let introduction = baseline_introduction(&baseline);
    shortlist.table_of_challengers(document, &introduction, ["mean wins", "mean pegs"], cells);
}

/// The mean over the starts of one policy's figure less the baseline's.
///
/// The starts share their random numbers, so their errors may all lean one way. The mean of their
/// intervals allows for that, since a sum's deviation is at most the sum of its terms' deviations.
fn mean_difference(board: &BoardResult<'_>, policy: usize, metric: Metric) -> Option<Estimate> {
    let mut values = Vec::new();
    let mut lows = Vec::new();
    let mut highs = Vec::new();
    let mut baselines = Vec::new();
    for start in board.starts {
        let baseline = start.policies[0].pooled();
        let difference = difference(&start.policies[policy].pooled(), &baseline, metric)?;
        let (low, high) = difference.interval?;
        values.push(difference.value);
        lows.push(low);
        highs.push(high);
        baselines.push(baseline.value(metric)?);
    }
    let baseline = board.mean(&baselines);
    // Gains from some starts may cancel losses from others, but for rounding.
    let mean = |differences: &[f64]| match board.mean(differences) {
        mean if are_equal(baseline + mean, baseline) => 0.0,
        mean => mean,
    };
    Some(Estimate {
        value: mean(&values),
        interval: Some((mean(&lows), mean(&highs))),
    })
}

/// The difference between the figures that the means are made of. An exact one has no width.
fn difference(row: &Row<'_>, baseline: &Row<'_>, metric: Metric) -> Option<Estimate> {
    if row.exactly(metric).is_none() && baseline.exactly(metric).is_none() {
        let comparison = metric.compare(std::slice::from_ref(row), baseline).pop()?;
        return Some(comparison.sampled?.difference);
    }
    let ends = |row: &Row<'_>| match row.exactly(metric) {
        Some(value) => Some((value, value)),
        None => row.sampled(metric)?.interval,
    };
    let (low, high) = ends(row)?;
    let (baseline_low, baseline_high) = ends(baseline)?;
    Some(Estimate {
        value: row.value(metric)? - baseline.value(metric)?,
        interval: Some((low - baseline_high, high - baseline_low)),
    })
}

/// A line for each start, with the policy that did best from it.
fn list_starts(document: &mut Document, board: &BoardResult<'_>, shortlist: &Shortlist<'_>) {
    const WHEREABOUTS: &str = "Every row is in summary.csv, and its verdicts in comparisons.csv.";
    if board.starts.len() > MOST_STARTS_LISTED {
        return document.text(WHEREABOUTS);
    }
    let has_many_goals = board.key().goal == "all";
    let has_rivals = board.starts[0].policies.len() > 1;
    let figure = |row: &Row<'_>, metric, write: fn(f64) -> String| {
        let is_sampled = row.exactly(metric).is_none();
        cell(row.value(metric), |value| {
            flag_sampled(write(value), is_sampled)
        })
    };
    let mut lines = Vec::new();
    for start in board.starts {
        let rows: Vec<Row<'_>> = start
            .policies
            .iter()
            .map(|policy| policy.pooled())
            .collect();
        let best = best_first(rows.iter().map(Row::merit))[0];
        let shows_best = has_rivals && rows[best].value(Metric::WinRate).is_some();
        let of_best = |text: String| if shows_best { text } else { String::new() };
        let key = start.problem.key();
        lines.push([
            key.start,
            if has_many_goals {
                key.goal
            } else {
                String::new()
            },
            figure(&rows[0], Metric::WinRate, chance),
            figure(&rows[0], Metric::MeanPegs, mean_pegs),
            of_best(figure(&rows[best], Metric::WinRate, chance)),
            of_best(figure(&rows[best], Metric::MeanPegs, mean_pegs)),
            cell(start.ceiling(best), chance),
            share_cell(&rows[best], start.ceiling(best)),
            of_best(shortlist.name(&start.policies[best].variant)),
        ]);
    }
    let header = [
        "start",
        "goal",
        "baseline wins",
        "its pegs",
        "most wins",
        "its pegs",
        "ceiling",
        "share",
        "by",
    ];
    document.text(format!("Start by start. {WHEREABOUTS}"));
    document.table(header, lines);
}
