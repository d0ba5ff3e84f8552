//! `win-rate`: the policies in order of their win rates, with their mean pegs beside.

use super::Data;
use super::axis::Axis;
use super::figure::{Figure, GREY, MOST_PANELS, Mark, Panel};
use super::rows::{Summary, baseline_and_best, metric_axis, note_games, summaries};
use crate::error::Result;
use crate::experiment::Metric;

/// The most lines in the whole figure.
const MOST_LINES: usize = 240;

pub(super) fn chart(data: &Data<'_>) -> Result<Option<Figure>> {
    let mut figure = Figure::new("Win rates, ranked");
    let problems = figure.first_of(summaries(data)?, MOST_PANELS, "starts");
    let everyone = || problems.iter().flat_map(|(_, rows)| rows);
    let axes = Metric::BOTH.map(|metric| {
        metric_axis(
            metric,
            &everyone()
                .map(|row| row.reading(metric))
                .collect::<Vec<_>>(),
            6,
        )
    });
    let figure_of = |row: &Summary, metric| row.reading(metric).value().unwrap_or(0.0);
    for (problem, rows) in &problems {
        note_games(&mut figure, rows[0].games);
        let most = (MOST_LINES / problems.len()).min(100);
        let mut ranked = baseline_and_best(&mut figure, rows.iter().collect(), most, |row| {
            figure_of(row, Metric::WinRate)
        });
        // Rounded to single precision, figures that are equal on paper tie.
        ranked.sort_by(|a, b| {
            let order =
                |metric| (figure_of(a, metric) as f32).total_cmp(&(figure_of(b, metric) as f32));
            order(Metric::WinRate)
                .reverse()
                .then(order(Metric::MeanPegs))
        });
        let panels = Metric::BOTH.into_iter().zip(&axes).map(|(metric, x)| {
            let name = |row: &Summary| {
                if metric == Metric::WinRate {
                    row.variant.name()
                } else {
                    String::new()
                }
            };
            let ticks = ranked
                .iter()
                .enumerate()
                .map(|(rank, row)| (-(rank as f64), name(row)))
                .collect();
            let y = Axis::ticked("", (0.4 - ranked.len() as f64, 0.6), ticks);
            let mut marks = Vec::new();
            if let Some(base) = rows[0].reading(metric).value().filter(|_| rows.len() > 1) {
                figure.key(
                    Mark::Dashes(Vec::new(), GREY),
                    &format!("baseline: {}", rows[0].variant.name()),
                );
                marks.push(Mark::Dashes(y.across().map(|y| (base, y)).into(), GREY));
            }
            for (rank, row) in ranked.iter().enumerate() {
                let at = |value| (value, -(rank as f64));
                marks.extend(row.reading(metric).dot(&mut figure, at));
                marks.extend(row.reading(metric).diamond(&mut figure, at));
            }
            Panel {
                x: x.clone(),
                y,
                marks,
                ..Panel::default()
            }
        });
        let panels = panels.collect();
        figure.row(problem, 90 + 21 * ranked.len() as u32, panels);
    }
    Ok(Some(figure))
}
