//! `sweep`: results against one swept number as a line, or against two as a heat map.

use super::axis::{Axis, Unit, extent, spans};
use super::figure::{Figure, GREY, INK, MOST_PANELS, Mark, Panel, shade};
use super::rows::{Reading, Summary, metric_axis, note_games, summaries};
use super::{Data, grouped_by};
use crate::error::Result;
use crate::experiment::{Metric, parameter_name};

pub(super) fn chart(data: &Data<'_>) -> Result<Option<Figure>> {
    let mut figure = Figure::new("Results across the sweep");
    let problems = summaries(data)?;
    let mut sweeps = Vec::new();
    for (problem, rows) in &problems {
        let swept = rows.iter().filter(|row| !row.variant.parameters.is_empty());
        let by_policy = grouped_by(swept, |row| {
            Ok((row.variant.label.clone(), row.variant.parameters.len()))
        })?;
        sweeps.extend(
            by_policy
                .into_iter()
                .map(|((label, _), sweep)| (format!("{label}, {problem}"), sweep, &rows[0])),
        );
    }
    let height = if sweeps.len() == 1 { 440 } else { 330 };
    for (heading, sweep, baseline) in figure.first_of(sweeps, MOST_PANELS, "sweeps") {
        note_games(&mut figure, baseline.games);
        let varying: Vec<usize> = (0..sweep[0].variant.parameters.len())
            .filter(|&index| steps(&sweep, index).len() > 1)
            .collect();
        let panels = Metric::BOTH.map(|metric| match varying[..] {
            [x, y, ..] => heat_map(&mut figure, &sweep, [x, y], metric),
            _ => line(
                &mut figure,
                &sweep,
                varying.first().copied().unwrap_or(0),
                baseline,
                metric,
            ),
        });
        if varying.len() > 2 {
            figure.note("Each cell shows the best over the further sweeps.");
        }
        figure.row(&heading, height, panels.into());
    }
    Ok(Some(figure))
}

/// The different values of one swept number, in order.
fn steps(sweep: &[&Summary], parameter: usize) -> Vec<f64> {
    let mut values: Vec<f64> = sweep
        .iter()
        .map(|row| row.variant.parameters[parameter].1)
        .collect();
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
}

fn label(sweep: &[&Summary], parameter: usize) -> String {
    match parameter_name(&sweep[0].variant.parameters[parameter].0).as_str() {
        "at" => "at: the second policy's first move".to_string(),
        name if name.starts_with('#') => format!("swept number {name}"),
        name => name.to_string(),
    }
}

fn line(
    figure: &mut Figure,
    sweep: &[&Summary],
    parameter: usize,
    baseline: &Summary,
    metric: Metric,
) -> Panel {
    let (xs, label) = (steps(sweep, parameter), label(sweep, parameter));
    let unit = if xs.iter().all(|x| x.fract() == 0.0) {
        Unit::Whole
    } else {
        Unit::Plain
    };
    let is_geometric =
        spans(&xs, 20.0) && xs[0] >= 0.0 && xs[xs.len() / 2] < 0.3 * xs[xs.len() - 1];
    let x = if is_geometric {
        Axis::log(&label, &xs, unit, 7)
    } else {
        Axis::linear(&label, xs, unit, if unit == Unit::Whole { 17 } else { 8 })
    };
    let mut points: Vec<(f64, Reading)> = sweep
        .iter()
        .map(|row| (row.variant.parameters[parameter].1, row.reading(metric)))
        .collect();
    points.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut marks = Vec::new();
    let base = baseline.reading(metric).value();
    if let Some(base) = base {
        figure.key(
            Mark::Dashes(Vec::new(), GREY),
            &format!("baseline: {}", baseline.variant.name()),
        );
        marks.push(Mark::Dashes(x.across().map(|x| (x, base)).into(), GREY));
    }
    let exact: Vec<(f64, f64)> = points
        .iter()
        .filter_map(|(x, reading)| Some((*x, reading.exact?)))
        .collect();
    if exact.len() > 1 {
        figure.key(Mark::Line(Vec::new(), INK), "exact line");
        marks.push(Mark::Line(exact.clone(), INK));
    }
    for &(x, reading) in &points {
        marks.extend(reading.dot(figure, |y| (x, y)));
        if exact.len() == 1 {
            marks.extend(reading.diamond(figure, |y| (x, y)));
        }
    }
    let readings: Vec<Reading> = points
        .iter()
        .map(|point| point.1)
        .chain([Reading {
            exact: base,
            ..Reading::default()
        }])
        .collect();
    Panel {
        x,
        y: metric_axis(metric, &readings, 8),
        marks,
        ..Panel::default()
    }
}

fn heat_map(
    figure: &mut Figure,
    sweep: &[&Summary],
    parameters: [usize; 2],
    metric: Metric,
) -> Panel {
    figure.note("Darker cells are better, by exact figures where there are any.");
    let steps = parameters.map(|parameter| steps(sweep, parameter));
    let mut cells = std::collections::BTreeMap::<[usize; 2], f64>::new();
    for row in sweep {
        let cell = [0, 1].map(|axis| {
            steps[axis].partition_point(|&step| step < row.variant.parameters[parameters[axis]].1)
        });
        if let Some(value) = row.reading(metric).value() {
            let best = cells.entry(cell).or_insert(value);
            *best = if metric == Metric::WinRate {
                best.max(value)
            } else {
                best.min(value)
            };
        }
    }
    let values: Vec<f64> = cells.values().copied().collect();
    let scale = if metric == Metric::WinRate && spans(&values, 100.0) {
        Axis::log("", &values, Unit::Percent, 5)
    } else {
        Axis::linear("", values.clone(), Unit::Plain, 5)
    };
    let (low, high) = extent(values).unwrap_or_default();
    let (name, factor) = if metric == Metric::WinRate {
        ("win rate in %", 100.0)
    } else {
        ("mean pegs left", 1.0)
    };
    let write = |value: f64| match factor * value {
        0.0 => "0".to_string(),
        value @ ..0.01 => format!("{value:.0e}"),
        value => format!("{value:.*}", if value < 10.0 { 2 } else { 1 }),
    };
    let mut marks = Vec::new();
    for ([x, y], value) in cells {
        let (x, y) = (x as f64, y as f64);
        let (fill, ink) = shade(if metric == Metric::WinRate {
            scale.place(value)
        } else {
            1.0 - scale.place(value)
        });
        marks.push(Mark::Bar((x - 0.5, y - 0.5), (x + 0.5, y + 0.5), fill));
        marks.extend(
            (steps[0].len() <= 14 && steps[1].len() <= 16)
                .then(|| Mark::Text((x, y), write(value), ink)),
        );
    }
    let [x, y] = [0, 1].map(|axis| {
        let ticks = steps[axis]
            .iter()
            .enumerate()
            .step_by(steps[axis].len().div_ceil(13));
        let ticks = ticks
            .map(|(index, &step)| (index as f64, Unit::Plain.write(step)))
            .collect();
        Axis::ticked(
            &label(sweep, parameters[axis]),
            (-0.5, steps[axis].len() as f64 - 0.5),
            ticks,
        )
    });
    Panel {
        title: format!("{name}, from {} to {}", write(low), write(high)),
        x,
        y,
        marks,
        ..Panel::default()
    }
}
