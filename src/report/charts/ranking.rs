//! `win-rate`: the policies in order of their win rates, with their mean pegs beside.

use std::cmp::Ordering;

use super::Data;
use super::axis::{Axis, Extent, Tick};
use super::figure::{Figure, GREY, MOST_PANELS, Mark, Panel, Symbol};
use super::reading::{Reading, metric_axis};
use super::series::{Contest, Summary, note_games, summaries};
use crate::error::Result;
use crate::experiment::Metric;

const MOST_POLICIES_IN_ALL: usize = 240;
const MOST_POLICIES_PER_PROBLEM: usize = 100;

// In pixels.
const HEIGHT_OF_AXES: i32 = 90;
const HEIGHT_PER_POLICY: i32 = 21;

pub(super) fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Win rates, ranked");
    let contests = figure.keep_first(summaries(data)?, MOST_PANELS, "starts");
    let axes = Metric::BOTH.map(|metric| shared_axis(&contests, metric));
    for contest in &contests {
        note_games(&mut figure, contest.baseline().games);
        let most = (MOST_POLICIES_IN_ALL / contests.len()).min(MOST_POLICIES_PER_PROBLEM);
        let everyone = contest.policies.iter().collect();
        let mut ranked = figure.keep_best(everyone, most, |policy| value(policy, Metric::WinRate));
        ranked.sort_by(|a, b| best_first(a, b));

        let mut panels = Vec::new();
        for (metric, x) in Metric::BOTH.into_iter().zip(&axes) {
            let y = rank_axis(&ranked, metric);
            let marks = marks(&mut figure, contest, &ranked, metric);
            panels.push(Panel::new(x.clone(), y, marks));
        }
        let height = HEIGHT_OF_AXES + HEIGHT_PER_POLICY * ranked.len() as i32;
        figure.add_strip(&contest.problem, height, panels);
    }
    Ok(figure)
}

/// One axis for all problems, so that they can be compared by eye.
fn shared_axis(contests: &[Contest<Summary>], metric: Metric) -> Axis {
    let policies = contests.iter().flat_map(|contest| &contest.policies);
    let readings: Vec<Reading> = policies.map(|policy| policy.reading(metric)).collect();
    metric_axis(metric, &readings, 6)
}

fn value(policy: &Summary, metric: Metric) -> f64 {
    policy.reading(metric).value().unwrap_or(0.0)
}

/// Most wins first, and among equals the fewest pegs.
fn best_first(a: &Summary, b: &Summary) -> Ordering {
    // Rounded to single precision, values that are equal on paper tie.
    let order = |metric| (value(a, metric) as f32).total_cmp(&(value(b, metric) as f32));
    order(Metric::WinRate)
        .reverse()
        .then(order(Metric::MeanPegs))
}

/// The best policy is at the top.
fn height_of(rank: usize) -> f64 {
    -(rank as f64)
}

/// Only the left panel, that of the win rate, names the policies.
fn rank_axis(ranked: &[&Summary], metric: Metric) -> Axis {
    let mut ticks = Vec::new();
    for (rank, policy) in ranked.iter().enumerate() {
        let label = match metric {
            Metric::WinRate => policy.variant.name(),
            Metric::MeanPegs => String::new(),
        };
        let value = height_of(rank);
        ticks.push(Tick { value, label });
    }
    let ends = Extent {
        low: height_of(ranked.len()) + 0.4,
        high: 0.6,
    };
    Axis::with_ticks("", ends, ticks)
}

fn marks(
    figure: &mut Figure,
    contest: &Contest<Summary>,
    ranked: &[&Summary],
    metric: Metric,
) -> Vec<Mark> {
    let mut marks = Vec::new();
    let baseline = contest.baseline();
    if contest.policies.len() > 1
        && let Some(value) = baseline.reading(metric).value()
    {
        figure.add_key(Symbol::Dashes(GREY), &baseline.as_baseline());
        marks.push(Mark::vertical_rule(value, GREY));
    }
    for (rank, policy) in ranked.iter().enumerate() {
        let at = |value| (value, height_of(rank));
        let reading = policy.reading(metric);
        reading.mark_sampled(figure, &mut marks, at);
        reading.mark_exact(figure, &mut marks, at);
    }
    marks
}
