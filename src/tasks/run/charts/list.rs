//! A strip that lists policies, with their figures beside it.

use crate::render::charts::figure::{Figure, ValueColumn};
use crate::render::merit::Metric;
use crate::render::words::chance;

// In pixels.
const HEIGHT_OF_AXES: i32 = 90;
const HEIGHT_PER_POLICY: i32 = 21;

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
