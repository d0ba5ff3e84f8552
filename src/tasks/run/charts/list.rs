//! A strip that lists policies, with their figures beside it.

use crate::render::charts::figure::{Figure, ValueColumn};
use crate::render::charts::reading::Reading;
use crate::render::merit::Metric;

// In pixels.
const HEIGHT_OF_AXES: i32 = 90;
const HEIGHT_PER_POLICY: i32 = 21;

pub fn strip_height(policies: usize) -> i32 {
    HEIGHT_OF_AXES + HEIGHT_PER_POLICY * policies as i32
}

pub fn value_column(
    figure: &mut Figure,
    heading: &'static str,
    readings: impl Iterator<Item = Reading>,
    metric: Metric,
) -> ValueColumn {
    let cells = readings
        .map(|reading| reading.write(figure, metric))
        .collect();
    ValueColumn { heading, cells }
}
