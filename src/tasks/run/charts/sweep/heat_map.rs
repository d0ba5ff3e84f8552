//! Results against two swept numbers.

use std::collections::BTreeMap;

use super::parameter::Sweep;
use crate::render::charts::axis::{Axis, Extent, Unit, WIDE_RATIO, differ_by};
use crate::render::charts::figure::{ColourScale, Figure, Mark, Panel, Side};
use crate::render::merit::Metric;
use crate::render::words::flag_sampled;

// A heat map with more cells than this has no room for numbers in them.
const MOST_NUMBERED_COLUMNS: usize = 11;
const MOST_NUMBERED_ROWS: usize = 16;
/// A heat map with more cells than this has a colour bar.
const MOST_CELLS_WITHOUT_BAR: usize = 25;

// The least heights, in pixels, of a heat map and of one row of numbers in it.
const LEAST_MAP_HEIGHT: i32 = 100;
const LEAST_CELL_HEIGHT: i32 = 12;

/// A place in a heat map, by the steps of its two parameters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    x: usize,
    y: usize,
}

/// What a cell shows.
#[derive(Clone, Copy)]
struct Best {
    value: f64,
    is_sampled: bool,
}

/// The `sweep` is no curve.
pub fn panel(figure: &mut Figure, sweep: &Sweep<'_>, metric: Metric, scale: &ColourScale) -> Panel {
    let (across, up) = (&sweep.parameters[0], &sweep.parameters[1]);
    figure.add_note("Darker cells are better, by exact figures where there are any.");
    if sweep.parameters.len() > 2 {
        figure.add_note("Each cell shows the best over the further sweeps.");
    }
    let cells = best_by_cell(sweep, metric);
    let values: Vec<f64> = cells.values().map(|best| best.value).collect();
    let has_numbers =
        across.steps.len() <= MOST_NUMBERED_COLUMNS && up.steps.len() <= MOST_NUMBERED_ROWS;

    let mut marks = Vec::new();
    if has_numbers && cells.values().any(|best| best.is_sampled) {
        figure.add_note("A ~ marks figures that rest on samples.");
    }
    for (cell, Best { value, is_sampled }) in cells {
        let x = cell.x as f64;
        let y = cell.y as f64;
        let shade = scale.shade(value);
        marks.push(Mark::Bar(
            (x - 0.5, y - 0.5),
            (x + 0.5, y + 0.5),
            shade.fill,
        ));
        if has_numbers {
            let text = cell_text(value, metric, is_sampled);
            marks.push(Mark::Text((x, y), text, shade.ink));
        }
    }
    let mut panel = Panel::new(across.axis_of_cells(), up.axis_of_cells(), marks);
    panel.least_height = LEAST_MAP_HEIGHT;
    if has_numbers {
        panel.least_height = LEAST_MAP_HEIGHT.max(LEAST_CELL_HEIGHT * up.steps.len() as i32);
    }
    if !has_numbers || values.len() > MOST_CELLS_WITHOUT_BAR {
        panel.side = Side::ColourBar(scale.clone());
    }
    panel.titled(heat_map_title(Extent::of(values), metric))
}

/// Several variants share a cell if more than two numbers are swept.
fn best_by_cell(sweep: &Sweep<'_>, metric: Metric) -> BTreeMap<Cell, Best> {
    let mut cells = BTreeMap::new();
    for variant in &sweep.variants {
        let reading = variant.reading(metric);
        let Some(value) = reading.value() else {
            continue;
        };
        let cell = Cell {
            x: sweep.parameters[0].step_of(variant),
            y: sweep.parameters[1].step_of(variant),
        };
        let is_sampled = reading.exact.is_none();
        let own = Best { value, is_sampled };
        let best = cells.entry(cell).or_insert(own);
        let is_better = match metric {
            Metric::WinRate => value > best.value,
            Metric::MeanPegs => value < best.value,
        };
        if is_better {
            *best = own;
        }
    }
    cells
}

/// One for all of `sweeps`, so that they can be compared by eye.
pub fn colour_scale(sweeps: &[&Sweep<'_>], metric: Metric) -> ColourScale {
    let cells = sweeps.iter().map(|sweep| best_by_cell(sweep, metric));
    let values: Vec<f64> = cells.flatten().map(|(_, best)| best.value).collect();
    let mut axis = if metric == Metric::WinRate && differ_by(&values, WIDE_RATIO) {
        Axis::log("", &values, Unit::Percent, 5)
    } else {
        Axis::linear("", values, Unit::Plain, 5)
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
    let low = cell_text(values.low, metric, false);
    let high = cell_text(values.high, metric, false);
    format!("{name}, from {low} to {high}")
}

/// A number short enough for a cell. A sampled one gives a digit up for its `~`.
fn cell_text(value: f64, metric: Metric, is_sampled: bool) -> String {
    let shown = match metric {
        Metric::WinRate => 100.0 * value,
        Metric::MeanPegs => value,
    };
    let text = match (shown, is_sampled) {
        (0.0, _) => "0".to_string(),
        (..0.01, _) => format!("{shown:.0e}"),
        (..1.0, true) | (..10.0, false) => format!("{shown:.2}"),
        (10.0.., true) if shown < 99.5 => format!("{shown:.0}"),
        _ => format!("{shown:.1}"),
    };
    flag_sampled(text, is_sampled)
}
