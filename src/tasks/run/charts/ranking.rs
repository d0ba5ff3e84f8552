//! `win-rate`: the policies in order of their win rates, with their mean pegs beside. With several
//! starts, their scores over all of them come first.

use peglab_engine::error::Result;

use super::ceiling::{self, Standing};
use super::list::{strip_height, value_column};
use super::overall;
use super::pooling::{Summary, note_games, summaries};
use crate::render::charts::axis::Axis;
use crate::render::charts::figure::{Figure, GREY, MOST_PANELS, Mark, Panel, Side, Symbol};
use crate::render::charts::reading::{Reading, metric_axis};
use crate::render::charts::series::Contest;
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::{Metric, ranked};
use crate::tasks::ceilings::Stored;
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

/// However many starts share the chart, each may show so many policies.
const FEWEST_PER_START: usize = 5;

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Win rates, ranked");
    let contests = summaries(data)?;
    let ceilings = Stored::read(data.all_tables)?;
    for contest in &contests {
        note_games(&mut figure, contest.policies[0].games);
        ceiling::note_handicap(&mut figure, ceilings.of_problem(&contest.problem));
    }
    overall::add_strips(&mut figure, data, &contests, &ceilings)?;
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
        contest.keep_best(&mut figure, most, scope, Summary::merit);
    }
    let axes = Metric::BOTH.map(|metric| shared_axis(&contests, metric));
    for contest in &contests {
        let ranked = ranked(&contest.policies, Summary::merit);

        let mut panels = Vec::new();
        for (metric, x) in Metric::BOTH.into_iter().zip(&axes) {
            // Only the left panel names the policies.
            let names = ranked.iter().map(|policy| match metric {
                Metric::WinRate => policy.caption.clone(),
                Metric::MeanPegs => String::new(),
            });
            let rows: Vec<Standing> = ranked
                .iter()
                .map(|policy| standing(policy, metric))
                .collect();
            let mut all_marks = ceiling::marks(&mut figure, &rows);
            all_marks.extend(marks(&mut figure, contest, &ranked, metric));
            let mut panel = Panel::of_list(x.clone(), names, all_marks);
            let values = rows.iter().map(|row| (row.value, row.is_exact));
            let mut columns = vec![value_column(&mut figure, "", values, metric)];
            columns.extend(ceiling::columns(&mut figure, &rows));
            panel.side = Side::Values(columns);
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

fn standing(policy: &Summary, metric: Metric) -> Standing {
    let reading = policy.reading(metric);
    Standing {
        value: reading.value(),
        is_exact: reading.exact.is_some(),
        ceiling: policy.ceiling_of(metric),
    }
}

/// One axis for all problems, so that they can be compared by eye.
fn shared_axis(contests: &[Contest<Summary>], metric: Metric) -> Axis {
    let policies = contests.iter().flat_map(|contest| &contest.policies);
    let readings: Vec<Reading> = policies.flat_map(|policy| policy.on_axis(metric)).collect();
    metric_axis(metric, &readings, 6)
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
