//! Charts of sampling error: `convergence` and `seeds`.

use super::axis::{Axis, Unit};
use super::figure::{BLUE, Figure, INK, KEY, Mark, Panel, RED};
use super::rows::{Reading, Series, baseline_and_best, series};
use super::{Data, grouped_by};
use crate::error::Result;
use crate::report::words::chance;

/// A panel for the baseline and the best few policies of each problem, where `panel` gives one.
fn panels(
    data: &Data<'_>,
    mut figure: Figure,
    panel: fn(&mut Figure, &Series<'_>) -> Result<Option<Panel>>,
) -> Result<Option<Figure>> {
    let problems = figure.first_of(series(data)?, 8, "starts");
    let most = if problems.len() == 1 { 4 } else { 3 };
    for (problem, policies) in problems {
        let merit = |series: &Series<'_>| {
            Reading::of_wins(&series.lines[series.lines.len() - 1..])
                .ok()
                .and_then(Reading::value)
                .unwrap_or(0.0)
        };
        let shown = baseline_and_best(&mut figure, policies, most, merit);
        let panels = shown
            .iter()
            .filter_map(|series| panel(&mut figure, series).transpose())
            .collect::<Result<_>>()?;
        figure.grid(Some(problem), panels);
    }
    Ok(Some(figure))
}

/// A level line at the exact value.
fn exact_line(figure: &mut Figure, x: &Axis, exact: Option<f64>) -> Option<Mark> {
    let exact = exact.inspect(|_| figure.key(Mark::Dashes(Vec::new(), INK), "exact"))?;
    Some(Mark::Dashes(x.across().map(|x| (x, exact)).into(), INK))
}

pub(super) fn convergence(data: &Data<'_>) -> Result<Option<Figure>> {
    panels(
        data,
        Figure::new("The win rate as games accumulate"),
        |figure, Series { variant, lines }| {
            let mut points = Vec::new();
            for (games, lines) in grouped_by(lines.iter().copied(), |line| {
                Ok(line.amount("games", 1e15)? as u64)
            })? {
                points.push((games as f64 * lines.len() as f64, Reading::of_wins(&lines)?));
            }
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let exact = points[0].1.exact;
            let x = Axis::log(
                "games",
                &points.iter().map(|point| point.0).collect::<Vec<_>>(),
                Unit::Whole,
                6,
            );
            let heights: Vec<f64> = points
                .iter()
                .flat_map(|(_, reading)| reading.values().chain(reading.bounds()))
                .collect();
            let is_common = points[points.len() - 1]
                .1
                .value()
                .is_some_and(|rate| rate >= 0.05);
            let y = if is_common {
                Axis::linear("win rate", heights, Unit::Percent, 6)
            } else {
                Axis::log("win rate", &heights, Unit::Percent, 7)
            };
            let estimates: Vec<(f64, f64)> = points
                .iter()
                .filter_map(|(games, reading)| Some((*games, reading.sampled?)))
                .collect();
            let band = points.iter().filter_map(|(games, reading)| {
                reading.interval.map(|(low, high)| (*games, low, high))
            });
            figure.key(Mark::Line(Vec::new(), BLUE), "simulated");
            figure.key(Mark::Band(Vec::new(), BLUE), "95 % interval");
            let mut marks = vec![
                Mark::Band(band.collect(), BLUE),
                Mark::Line(estimates.clone(), BLUE),
            ];
            marks.extend(
                estimates
                    .into_iter()
                    .map(|point| Mark::Dot(point, BLUE))
                    .chain(exact_line(figure, &x, exact)),
            );
            Ok(Some(Panel {
                title: variant.name(),
                x,
                y,
                marks,
                ..Panel::default()
            }))
        },
    )
}

pub(super) fn seeds(data: &Data<'_>) -> Result<Option<Figure>> {
    panels(
        data,
        Figure::new("The win rate from each seed, with its 95 % interval"),
        |figure, Series { variant, lines }| {
            let readings: Vec<Reading> = lines
                .chunks(1)
                .map(Reading::of_wins)
                .collect::<Result<_>>()?;
            if readings.len() < 2 || readings[0].sampled.is_none() {
                return Ok(None);
            }
            let exact = readings[0].exact;
            let x = Axis::linear(
                "seed, by its place in the list",
                [1.0, readings.len() as f64],
                Unit::Whole,
                8,
            );
            let (mut marks, mut covering) = (Vec::new(), 0);
            for (place, reading) in (1..).map(f64::from).zip(&readings) {
                let (Some(rate), Some((low, high))) = (reading.sampled, reading.interval) else {
                    continue;
                };
                let (colour, meaning) = match exact.map(|exact| (low..=high).contains(&exact)) {
                    None => (BLUE, "simulated"),
                    Some(true) => (BLUE, "covers the exact value"),
                    Some(false) => (RED, "misses it"),
                };
                covering += usize::from(colour == BLUE);
                figure.key(Mark::Dot(KEY, colour), meaning);
                marks.extend([
                    Mark::Line(vec![(place, low), (place, high)], colour),
                    Mark::Dot((place, rate), colour),
                ]);
            }
            marks.extend(exact_line(figure, &x, exact));
            let y = Axis::linear(
                "win rate",
                readings
                    .iter()
                    .flat_map(|reading| reading.bounds())
                    .chain(exact),
                Unit::Percent,
                7,
            );
            let count = exact.map_or(String::new(), |exact| {
                format!(": {covering} of {} cover {}", readings.len(), chance(exact))
            });
            Ok(Some(Panel {
                title: variant.name() + &count,
                x,
                y,
                marks,
                ..Panel::default()
            }))
        },
    )
}
