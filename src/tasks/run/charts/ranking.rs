//! `win-rate`: the policies in order of their win rates, with their mean pegs beside. With several
//! starts, their scores over all of them come first.

use std::cmp::Ordering;

use peglab_engine::error::Result;

use super::overall;
use crate::render::charts::Data;
use crate::render::charts::axis::Axis;
use crate::render::charts::figure::{
    Figure, GREY, MOST_PANELS, Mark, Panel, Side, Symbol, ValueColumn,
};
use crate::render::charts::reading::{Reading, metric_axis};
use crate::render::charts::series::{Contest, Summary, note_games, summaries};
use crate::render::words::chance;
use crate::tasks::run::results::Metric;

/// However many starts share the chart, each may show so many policies.
const FEWEST_PER_START: usize = 5;

// In pixels.
const HEIGHT_OF_AXES: i32 = 90;
const HEIGHT_PER_POLICY: i32 = 21;

/// What policies are ranked by.
#[derive(Clone, Copy)]
pub struct Merit {
    pub win_rate: Option<f64>,
    pub mean_pegs: Option<f64>,
}

pub fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Win rates, ranked");
    let contests = summaries(data)?;
    for contest in &contests {
        note_games(&mut figure, contest.policies[0].games);
    }
    overall::add_strips(&mut figure, data, &contests)?;
    // A slide has no room for the single starts as well.
    if data.has_fixed_size && !figure.strips.is_empty() {
        return Ok(figure);
    }

    let mut contests = figure.keep_first(contests, MOST_PANELS, "starts");
    // Many starts share the rows of two, so that the chart stays short enough to take in.
    let share = data.top.saturating_mul(2) / contests.len().max(1);
    let most = share.max(FEWEST_PER_START).min(data.top);
    let scope = if contests.len() > 1 {
        " for each start"
    } else {
        ""
    };
    for contest in &mut contests {
        contest.keep_best(&mut figure, most, scope, best_first);
    }
    let axes = Metric::BOTH.map(|metric| shared_axis(&contests, metric));
    for contest in &contests {
        let mut ranked: Vec<&Summary> = contest.policies.iter().collect();
        ranked.sort_by(|a, b| best_first(a, b));

        let mut panels = Vec::new();
        for (metric, x) in Metric::BOTH.into_iter().zip(&axes) {
            // Only the left panel names the policies.
            let names = ranked.iter().map(|policy| match metric {
                Metric::WinRate => policy.caption.clone(),
                Metric::MeanPegs => String::new(),
            });
            let values = ranked.iter().map(|policy| {
                let reading = policy.reading(metric);
                (reading.value(), reading.exact.is_some())
            });
            let marks = marks(&mut figure, contest, &ranked, metric);
            let mut panel = Panel::of_list(x.clone(), names, marks);
            panel.side = Side::Values(vec![value_column(&mut figure, "", values, metric)]);
            panels.push(panel);
        }
        figure.add_strip(
            &contest.problem.to_string(),
            strip_height(ranked.len()),
            panels,
        );
    }
    Ok(figure)
}

pub fn strip_height(policies: usize) -> i32 {
    HEIGHT_OF_AXES + HEIGHT_PER_POLICY * policies as i32
}

/// Each of the `values` comes with whether it is exact.
pub fn value_column(
    figure: &mut Figure,
    heading: &'static str,
    values: impl Iterator<Item = (Option<f64>, bool)>,
    metric: Metric,
) -> ValueColumn {
    let write = |value: f64| match metric {
        Metric::WinRate => chance(value),
        Metric::MeanPegs => format!("{value:.3}"),
    };
    let mut cells = Vec::new();
    for (value, is_exact) in values {
        let mut cell = value.map(write).unwrap_or_default();
        if value.is_some() && !is_exact {
            figure.add_note("A ~ marks figures from sampled games.");
            cell.insert(0, '~');
        }
        cells.push(cell);
    }
    ValueColumn { heading, cells }
}

/// One axis for all problems, so that they can be compared by eye.
fn shared_axis(contests: &[Contest<Summary>], metric: Metric) -> Axis {
    let policies = contests.iter().flat_map(|contest| &contest.policies);
    let readings: Vec<Reading> = policies.map(|policy| policy.reading(metric)).collect();
    metric_axis(metric, &readings, 6)
}

impl Merit {
    /// Most wins first, and among equals the fewest pegs. A policy without figures is last.
    pub fn best_first(self, other: Self) -> Ordering {
        // Rounded to single precision, values that are equal on paper tie.
        let wins = |merit: Self| merit.win_rate.unwrap_or(0.0) as f32;
        let pegs = |merit: Self| merit.mean_pegs.unwrap_or(f64::INFINITY) as f32;
        let by_wins = wins(other).total_cmp(&wins(self));
        by_wins.then(pegs(self).total_cmp(&pegs(other)))
    }
}

fn best_first(a: &Summary, b: &Summary) -> Ordering {
    let merit = |policy: &Summary| Merit {
        win_rate: policy.reading(Metric::WinRate).value(),
        mean_pegs: policy.reading(Metric::MeanPegs).value(),
    };
    merit(a).best_first(merit(b))
}

fn marks(
    figure: &mut Figure,
    contest: &Contest<Summary>,
    ranked: &[&Summary],
    metric: Metric,
) -> Vec<Mark> {
    let mut marks = Vec::new();
    if contest.policies.len() > 1
        && let Some(baseline) = contest.baseline()
        && let Some(value) = baseline.reading(metric).value()
    {
        figure.add_key(Symbol::Dashes(GREY), &baseline.as_baseline());
        marks.push(Mark::vertical_rule(value, GREY));
    }
    for (rank, policy) in ranked.iter().enumerate() {
        let at = |value| (value, Axis::height_in_list(rank));
        let reading = policy.reading(metric);
        reading.mark_sampled(figure, &mut marks, at);
        reading.mark_exact(figure, &mut marks, at);
    }
    marks
}
