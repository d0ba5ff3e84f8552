//! The chart `walks`: an estimate and its interval closing in as walks accumulate.

use peglab_engine::bounds;
use peglab_engine::error::Result;
use peglab_engine::stats::Interval;

use super::tables::WALKS;
use crate::render::charts::axis::{Axis, Unit};
use crate::render::charts::figure::{BLUE, Figure, INK, Mark, ORANGE, Panel, Span, Symbol};
use crate::render::charts::group::group_by;
use crate::render::charts::series::Challengers;
use crate::render::charts::{Data, Design, Naming};
use crate::table::TableRow;
use crate::tasks::outputs::{ChartKind, any_plan};

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "walks",
        table: WALKS.schema.file,
        naming: Naming::Policy,
        figure: design,
    },
    suits: any_plan,
};

/// The first intervals are so wide that they would flatten the rest. The axis holds those from this
/// part of the walks on.
const FIRST_PART_IN_SCALE: f64 = 0.15;

/// One line of `walks.csv`.
struct Standing {
    walks: f64,
    estimate: Option<f64>,
    interval: Option<Interval>,
    is_reliable: bool,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("The estimate as walks accumulate");
    let places = data.scope.apart(&mut figure, data.table)?;
    let contests = data.contests(places, &Challengers::new())?;
    let mut histories = Vec::new();
    for contest in &contests {
        for series in &contest.policies {
            let seeds = group_by(series.rows.iter().copied(), |row| row.text("seed"))?;
            let has_several_seeds = seeds.len() > 1;
            for seed in seeds {
                let mut title = Vec::new();
                if contests.len() > 1 {
                    title.push(contest.heading.clone());
                }
                if !series.variant.label.is_empty() {
                    title.push(series.caption.clone());
                }
                if has_several_seeds {
                    title.push(format!("seed {}", seed.key));
                }
                histories.push((title.join("; "), seed.items));
            }
        }
    }
    let mut panels = Vec::new();
    for (title, rows) in histories {
        panels.extend(panel(&mut figure, &rows)?.map(|panel| panel.titled(title)));
    }
    if panels.len() > 1 {
        figure.add_note("Each panel has its own scale.");
    }
    let heading = match &contests[..] {
        [only] => Some(only.heading.clone()),
        _ => None,
    };
    figure.add_grid(heading, panels);
    Ok(figure)
}

fn panel(figure: &mut Figure, rows: &[TableRow<'_>]) -> Result<Option<Panel>> {
    let (label, unit, most) = match rows[0].text("quantity")? {
        "wins" => ("winning games", Unit::Whole, f64::MAX),
        _ => ("win rate", Unit::Percent, 1.0),
    };
    let history = read_history(rows, most)?;
    let exact = rows[0].optional_amount("exact", most)?;
    let last_walk = history[history.len() - 1].walks;

    let mut heights = Vec::new();
    let mut points = Vec::new();
    for standing in &history {
        points.extend(standing.estimate.map(|value| (standing.walks, value)));
        if standing.walks >= FIRST_PART_IN_SCALE * last_walk {
            heights.extend(standing.estimate);
            heights.extend(
                standing
                    .interval
                    .iter()
                    .flat_map(|&(low, high)| [low, high]),
            );
        }
    }
    let Some(&last_point) = points.last() else {
        figure.add_note("A row in which no walk won is not drawn.");
        return Ok(None);
    };
    let mut marks = bands(figure, &history);
    if let Some(exact) = exact {
        figure.add_key(Symbol::Dashes(INK), "exact");
        marks.push(Mark::horizontal_rule(exact, INK));
        heights.push(exact);
    }
    figure.add_key(Symbol::Line(BLUE), "estimate");
    marks.push(Mark::Line(points, BLUE));
    marks.push(Mark::Dot(last_point, BLUE));

    let x = Axis::linear("walks", [0.0, last_walk], Unit::Whole, 5);
    let y = Axis::linear(label, heights, unit, 6);
    Ok(Some(Panel::new(x, y, marks)))
}

/// The intervals, coloured by whether they were reliable. Each band begins where the last ended.
fn bands(figure: &mut Figure, history: &[Standing]) -> Vec<Mark> {
    let span = |standing: &Standing| {
        let (low, high) = standing.interval?;
        let x = standing.walks;
        Some(Span { x, low, high })
    };
    let mut marks = Vec::new();
    let mut before = None;
    for stretch in history.chunk_by(|one, next| one.is_reliable == next.is_reliable) {
        let spans: Vec<Span> = before.into_iter().chain(stretch).flat_map(span).collect();
        before = stretch.last();
        let (colour, meaning) = if stretch[0].is_reliable {
            (BLUE, "95 % interval")
        } else {
            (ORANGE, "not reliable")
        };
        if spans.len() > 1 {
            figure.add_key(Symbol::Band(colour), meaning);
            marks.push(Mark::Band(spans, colour));
        }
    }
    marks
}

/// Fewest walks first. No figure is above `most`.
fn read_history(rows: &[TableRow<'_>], most: f64) -> Result<Vec<Standing>> {
    let mut history = Vec::new();
    for row in rows {
        let low = row.optional_amount("low", most)?;
        let high = row.optional_amount("high", most)?;
        history.push(Standing {
            walks: row.amount("walks", bounds::WALKS as f64)?,
            estimate: row.optional_amount("estimate", most)?,
            interval: low.zip(high),
            is_reliable: row.is_true("is_reliable")?,
        });
    }
    history.sort_by(|a, b| a.walks.total_cmp(&b.walks));
    Ok(history)
}
