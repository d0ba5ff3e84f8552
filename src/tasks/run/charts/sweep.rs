//! `sweep`: results against one swept number as a curve, or against two as a heat map.

use std::collections::BTreeMap;

use peglab_engine::error::Result;

use super::ceiling;
use super::pooling::{Summary, note_games, summaries};
use crate::render::charts::axis::{Axis, Extent, Tick, Unit, WIDE_RATIO, differ_by};
use crate::render::charts::figure::{
    ColourScale, Figure, GREY, INK, MOST_PANELS, Mark, Panel, Point, Side, Symbol,
};
use crate::render::charts::group::group_by;
use crate::render::charts::reading::{Reading, metric_axis};
use crate::render::charts::series::Contest;
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::Metric;
use crate::tasks::outputs::ChartKind;
use crate::tasks::run::tables::policies::SUMMARY;

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "sweep",
        table: SUMMARY.schema.file,
        naming: Naming::Policy,
        figure: design,
    },
    suits: |plan| !plan.columns.is_empty(),
};

// A heat map with more cells than this has no room for numbers in them.
const MOST_NUMBERED_COLUMNS: usize = 11;
const MOST_NUMBERED_ROWS: usize = 16;
const MOST_HEAT_MAP_TICKS: usize = 13;
/// A heat map with more cells than this has a colour bar.
const MOST_CELLS_WITHOUT_BAR: usize = 25;

// The least heights, in pixels, of a heat map and of one row of numbers in it.
const LEAST_MAP_HEIGHT: i32 = 100;
const LEAST_CELL_HEIGHT: i32 = 12;

/// The variants of one swept policy on one problem.
struct Sweep<'a> {
    heading: String,
    variants: Vec<&'a Summary>,
    baseline: Option<&'a Summary>,
}

/// One swept number.
struct Parameter {
    /// Its place among the parameters of a variant.
    index: usize,
    label: String,
    /// Its different values, in order.
    steps: Vec<f64>,
}

/// How one metric is drawn in every sweep, so that they can be compared by eye.
struct Scales {
    metric: Metric,
    of_curves: Axis,
    of_heat_maps: ColourScale,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Results across the sweep");
    let contests = summaries(data)?;
    let sweeps = sweeps(&contests)?;
    let height = if sweeps.len() == 1 { 440 } else { 330 };
    let sweeps = figure.keep_first(sweeps, MOST_PANELS, "sweeps");
    let scales = Metric::BOTH.map(|metric| Scales::of(&sweeps, metric));
    for sweep in &sweeps {
        note_games(&mut figure, sweep.variants[0].games);
        let varying = sweep.varying_parameters();
        let panels = scales.each_ref().map(|scales| match &varying[..] {
            [] => curve(&mut figure, sweep, &sweep.parameter(0), scales),
            [x] => curve(&mut figure, sweep, x, scales),
            [x, y, ..] => heat_map(&mut figure, sweep, x, y, scales),
        });
        if varying.len() > 2 {
            figure.add_note("Each cell shows the best over the further sweeps.");
        }
        figure.add_strip(&sweep.heading, height, panels.into());
    }
    Ok(figure)
}

fn sweeps(contests: &[Contest<Summary>]) -> Result<Vec<Sweep<'_>>> {
    let mut sweeps = Vec::new();
    for contest in contests {
        let policies = contest.policies.iter();
        let swept = policies.filter(|policy| !policy.variant.parameters.is_empty());
        // In an edited table, rows of one label may differ in how many parameters they have.
        let groups = group_by(swept, |policy| {
            Ok((&policy.variant.label, policy.variant.parameters.len()))
        })?;
        for group in groups {
            let (label, _) = group.key;
            sweeps.push(Sweep {
                heading: format!("{label}, {}", contest.problem),
                variants: group.items,
                baseline: contest.baseline(),
            });
        }
    }
    Ok(sweeps)
}

impl Scales {
    fn of(sweeps: &[Sweep<'_>], metric: Metric) -> Self {
        let mut readings = Vec::new();
        let mut cells = Vec::new();
        for sweep in sweeps {
            if let [across, up, ..] = &sweep.varying_parameters()[..] {
                cells.extend(best_by_cell(sweep, across, up, metric).into_values());
            } else {
                readings.push(Reading::only_exact(sweep.baseline_value(metric)));
                readings.extend(
                    sweep
                        .variants
                        .iter()
                        .flat_map(|variant| variant.on_axis(metric)),
                );
            }
        }
        Self {
            metric,
            of_curves: metric_axis(metric, &readings, 8),
            of_heat_maps: colour_scale(&cells, metric),
        }
    }
}

impl Sweep<'_> {
    fn baseline_value(&self, metric: Metric) -> Option<f64> {
        self.baseline?.reading(metric).value()
    }

    fn varying_parameters(&self) -> Vec<Parameter> {
        let count = self.variants[0].variant.parameters.len();
        (0..count)
            .map(|index| self.parameter(index))
            .filter(|parameter| parameter.steps.len() > 1)
            .collect()
    }

    fn parameter(&self, index: usize) -> Parameter {
        let label = self.variants[0].sweeps[index].long.clone();
        let values = self
            .variants
            .iter()
            .map(|variant| swept_value(variant, index));
        let mut steps: Vec<f64> = values.collect();
        steps.sort_by(f64::total_cmp);
        steps.dedup();
        Parameter {
            index,
            label,
            steps,
        }
    }
}

fn swept_value(summary: &Summary, index: usize) -> f64 {
    let (_, value) = summary.variant.parameters[index];
    value
}

impl Parameter {
    /// Which of the steps a variant has.
    fn step_of(&self, variant: &Summary) -> usize {
        let value = swept_value(variant, self.index);
        self.steps.partition_point(|&step| step < value)
    }

    /// Whether the steps grow by factors, so that a linear axis would crowd most at its start.
    fn is_geometric(&self) -> bool {
        let first = self.steps[0];
        let median = self.steps[self.steps.len() / 2];
        let last = self.steps[self.steps.len() - 1];
        differ_by(&self.steps, 20.0) && first >= 0.0 && median < 0.3 * last
    }

    /// An axis on which each step stands at its value.
    fn axis_of_values(&self) -> Axis {
        let is_whole = self.steps.iter().all(|step| step.fract() == 0.0);
        let unit = if is_whole { Unit::Whole } else { Unit::Plain };
        if self.is_geometric() {
            return Axis::log(&self.label, &self.steps, unit, 7);
        }
        let most_ticks = if is_whole { 17 } else { 8 };
        Axis::linear(&self.label, self.steps.iter().copied(), unit, most_ticks)
    }

    /// An axis on which the steps stand at 0, 1, 2, …, each in a cell of width 1.
    fn axis_of_cells(&self) -> Axis {
        let stride = self.steps.len().div_ceil(MOST_HEAT_MAP_TICKS);
        let mut ticks = Vec::new();
        for (index, &step) in self.steps.iter().enumerate().step_by(stride) {
            ticks.push(Tick {
                value: index as f64,
                label: Unit::Plain.write(step),
            });
        }
        let ends = Extent {
            low: -0.5,
            high: self.steps.len() as f64 - 0.5,
        };
        Axis::with_ticks(&self.label, ends, ticks)
    }
}

fn curve(figure: &mut Figure, sweep: &Sweep<'_>, parameter: &Parameter, scales: &Scales) -> Panel {
    let metric = scales.metric;
    let x_of = |variant: &Summary| swept_value(variant, parameter.index);
    let mut variants = sweep.variants.clone();
    variants.sort_by(|a, b| x_of(a).total_cmp(&x_of(b)));

    let mut marks = Vec::new();
    if let Some(baseline) = sweep.baseline
        && let Some(value) = sweep.baseline_value(metric)
    {
        figure.add_key(Symbol::Dashes(GREY), &baseline.as_baseline());
        marks.push(Mark::horizontal_rule(value, GREY));
    }

    let ceiling_at = |variant: &&Summary| Some((x_of(variant), variant.ceiling_of(metric)?));
    marks.extend(ceiling::curve(
        figure,
        variants.iter().filter_map(ceiling_at).collect(),
    ));

    let mut exact_points: Vec<Point> = Vec::new();
    for variant in &variants {
        if let Some(exact) = variant.reading(metric).exact {
            exact_points.push((x_of(variant), exact));
        }
    }
    let has_exact_line = exact_points.len() > 1;
    if has_exact_line {
        figure.add_key(Symbol::Line(INK), "exact line");
        marks.push(Mark::Line(exact_points, INK));
    }

    for variant in &variants {
        let at = |y| (x_of(variant), y);
        let reading = variant.reading(metric);
        reading.mark_sampled(figure, &mut marks, at);
        if !has_exact_line {
            reading.mark_exact(figure, &mut marks, at);
        }
    }
    Panel::new(parameter.axis_of_values(), scales.of_curves.clone(), marks)
}

/// A place in a heat map, by the steps of its two parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    x: usize,
    y: usize,
}

fn heat_map(
    figure: &mut Figure,
    sweep: &Sweep<'_>,
    across: &Parameter,
    up: &Parameter,
    scales: &Scales,
) -> Panel {
    let metric = scales.metric;
    figure.add_note("Darker cells are better, by exact figures where there are any.");
    let cells = best_by_cell(sweep, across, up, metric);
    let values: Vec<f64> = cells.values().copied().collect();
    let has_numbers =
        across.steps.len() <= MOST_NUMBERED_COLUMNS && up.steps.len() <= MOST_NUMBERED_ROWS;

    let mut marks = Vec::new();
    for (cell, value) in cells {
        let x = cell.x as f64;
        let y = cell.y as f64;
        let shade = scales.of_heat_maps.shade(value);
        marks.push(Mark::Bar(
            (x - 0.5, y - 0.5),
            (x + 0.5, y + 0.5),
            shade.fill,
        ));
        if has_numbers {
            marks.push(Mark::Text((x, y), cell_text(value, metric), shade.ink));
        }
    }
    let mut panel = Panel::new(across.axis_of_cells(), up.axis_of_cells(), marks);
    panel.least_height = LEAST_MAP_HEIGHT;
    if has_numbers {
        panel.least_height = LEAST_MAP_HEIGHT.max(LEAST_CELL_HEIGHT * up.steps.len() as i32);
    }
    if !has_numbers || values.len() > MOST_CELLS_WITHOUT_BAR {
        panel.side = Side::ColourBar(scales.of_heat_maps.clone());
    }
    panel.titled(heat_map_title(Extent::of(values), metric))
}

/// Several variants share a cell if more than two numbers are swept.
fn best_by_cell(
    sweep: &Sweep<'_>,
    across: &Parameter,
    up: &Parameter,
    metric: Metric,
) -> BTreeMap<Cell, f64> {
    let mut cells = BTreeMap::new();
    for variant in &sweep.variants {
        let Some(value) = variant.reading(metric).value() else {
            continue;
        };
        let cell = Cell {
            x: across.step_of(variant),
            y: up.step_of(variant),
        };
        let best = cells.entry(cell).or_insert(value);
        *best = match metric {
            Metric::WinRate => value.max(*best),
            Metric::MeanPegs => value.min(*best),
        };
    }
    cells
}

fn colour_scale(values: &[f64], metric: Metric) -> ColourScale {
    let mut axis = if metric == Metric::WinRate && differ_by(values, WIDE_RATIO) {
        Axis::log("", values, Unit::Percent, 5)
    } else {
        Axis::linear("", values.iter().copied(), Unit::Plain, 5)
    };
    if metric == Metric::WinRate {
        // In per cent, as the cells are.
        axis.ticks
            .retain(|tick| (0.0..1.000_001).contains(&tick.value));
        for tick in &mut axis.ticks {
            tick.label = Unit::Plain.write(100.0 * tick.value);
        }
    }
    ColourScale {
        axis,
        is_low_dark: metric == Metric::MeanPegs,
    }
}

fn heat_map_title(values: Extent, metric: Metric) -> String {
    let name = match metric {
        Metric::WinRate => "win rate in %",
        Metric::MeanPegs => "mean pegs left",
    };
    let low = cell_text(values.low, metric);
    let high = cell_text(values.high, metric);
    format!("{name}, from {low} to {high}")
}

/// A number short enough for a cell.
fn cell_text(value: f64, metric: Metric) -> String {
    let shown = match metric {
        Metric::WinRate => 100.0 * value,
        Metric::MeanPegs => value,
    };
    match shown {
        0.0 => "0".to_string(),
        ..0.01 => format!("{shown:.0e}"),
        ..10.0 => format!("{shown:.2}"),
        _ => format!("{shown:.1}"),
    }
}
