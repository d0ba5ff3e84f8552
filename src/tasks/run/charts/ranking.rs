//! `win-rate`: the policies in order of their win rates, with their mean pegs beside.

use peglab_engine::error::Result;

use super::ceiling;
use super::list::{strip_height, value_column};
use super::pooling::{Summary, note_games, summaries};
use crate::render::charts::axis::Axis;
use crate::render::charts::figure::{
    BLUE, Figure, GREY, Mark, ORANGE, Panel, SILVER, Side, Symbol,
};
use crate::render::charts::reading::{Reading, metric_axis};
use crate::render::charts::series::Contest;
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::{Metric, ranked};
use crate::tasks::outputs::{ChartKind, any_plan};
use crate::tasks::run::tables::policies::SUMMARY;

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "win-rate",
        table: SUMMARY.schema.file,
        naming: Naming::Policy,
        figure: design,
    },
    suits: any_plan,
};

/// However many lists share the chart, each may show so many policies.
const FEWEST_PER_LIST: usize = 5;

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Win rates, ranked");
    let mut contests = summaries(data)?;
    let policies = contests.iter().flat_map(|contest| &contest.policies);
    note_games(&mut figure, policies.map(|policy| &policy.games));
    ceiling::note_handicap(&mut figure, data)?;

    // Many lists share the rows of two, so that the chart stays short enough to take in.
    let share = data.top.saturating_mul(2) / contests.len().max(1);
    let most = share.max(FEWEST_PER_LIST).min(data.top);
    let scope = if contests.len() > 1 {
        " in each list"
    } else {
        ""
    };
    for contest in &mut contests {
        contest.keep_best(&mut figure, most, scope, Summary::merit);
    }
    let mut policies = contests.iter().flat_map(|contest| &contest.policies);
    let has_means = policies.any(|policy| policy.worst.is_some());
    let [wins_axis, pegs_axis] = Metric::BOTH.map(|metric| shared_axis(&contests, metric));
    for contest in &contests {
        let ranked = ranked(&contest.policies, Summary::merit);
        let mut panels = vec![panel(
            &mut figure,
            contest,
            &ranked,
            Metric::WinRate,
            &wins_axis,
            has_means,
        )];
        if !has_means {
            panels.push(panel(
                &mut figure,
                contest,
                &ranked,
                Metric::MeanPegs,
                &pegs_axis,
                false,
            ));
        }
        figure.add_strip(&contest.heading, strip_height(ranked.len()), panels);
    }
    Ok(figure)
}

/// With means over starts it also holds the worst start and the pegs, and so takes the whole width.
fn panel(
    figure: &mut Figure,
    contest: &Contest<Summary>,
    ranked: &[&Summary],
    metric: Metric,
    x: &Axis,
    has_means: bool,
) -> Panel {
    // Only the left panel names the policies.
    let names = ranked.iter().map(|policy| match metric {
        Metric::WinRate => policy.caption.clone(),
        Metric::MeanPegs => String::new(),
    });
    let mut all_marks = ceiling::marks(figure, ranked, metric);
    all_marks.extend(marks(figure, contest, ranked, metric));

    let readings = |metric| ranked.iter().map(move |policy| policy.reading(metric));
    let has_ceilings = ranked.iter().any(|row| row.ceiling_of(metric).is_some());
    let heading = if has_means || has_ceilings {
        "wins"
    } else {
        ""
    };
    let mut columns = vec![value_column(figure, heading, readings(metric), metric)];
    columns.extend(ceiling::columns(figure, ranked, metric));
    if has_means {
        let worst = ranked.iter().map(|policy| policy.worst.unwrap_or_default());
        columns.push(value_column(figure, "worst start", worst, metric));
        let pegs = Metric::MeanPegs;
        columns.push(value_column(figure, "pegs left", readings(pegs), pegs));
    }
    Panel {
        side: Side::Values(columns),
        ..Panel::of_list(x.clone(), names, all_marks)
    }
}

/// One axis for all lists, so that they can be compared by eye. A worst start has no say in whether
/// it is logarithmic.
fn shared_axis(contests: &[Contest<Summary>], metric: Metric) -> Axis {
    let mut readings = Vec::new();
    for policy in contests.iter().flat_map(|contest| &contest.policies) {
        readings.extend(policy.on_axis(metric));
        if let Some(worst) = worst_of(policy, metric) {
            readings.push(Reading {
                interval: Some((worst, worst)),
                ..Reading::default()
            });
        }
    }
    metric_axis(metric, &readings, 6)
}

fn worst_of(policy: &Summary, metric: Metric) -> Option<f64> {
    policy.worst.filter(|_| metric == Metric::WinRate)?.value()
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
        if let Some((worst, mean)) = worst_of(policy, metric).zip(reading.value()) {
            figure.add_key(Symbol::Dot(ORANGE), "worst start");
            marks.push(Mark::Line(vec![at(worst), at(mean)], SILVER));
            marks.push(Mark::Dot(at(worst), ORANGE));
        }
        reading.mark_sampled(figure, &mut marks, BLUE, at);
        reading.mark_exact(figure, &mut marks, at);
    }
    marks
}
