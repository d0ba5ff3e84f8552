//! The rows of the files of `estimate`.

use super::results::{Estimated, Standing};
use crate::table::cells::Cells;

/// Up to here a real number holds every whole number.
const LARGEST_EXACT_COUNT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

pub fn last(result: &Estimated) -> Vec<Cells> {
    vec![standing(result, result.last)]
}

pub fn history(result: &Estimated) -> Vec<Cells> {
    let with_exact = |&one: &Standing| {
        let exact = figure(result, result.exact, true);
        standing(result, one).append(&exact)
    };
    result.history.iter().map(with_exact).collect()
}

fn standing(result: &Estimated, Standing { walks, summary }: Standing) -> Cells {
    let quantity = match result.estimand.policy {
        Some(_) => "win_rate",
        None => "wins",
    };
    let width = result.width.map(|width| width.to_string());
    let (low, high) = summary.interval.unzip();
    let mut cells = Cells::new()
        .text(quantity)
        .text(walks)
        .text(width.unwrap_or_default());
    for value in [summary.estimate, low, high] {
        cells = cells.append(&figure(result, value, summary.is_exact));
    }
    cells.text(summary.is_exact).text(summary.is_reliable())
}

/// An exact count is written in full, as far as it is known in full. No chance is above 1.
fn figure(result: &Estimated, value: Option<f64>, is_exact: bool) -> Cells {
    let is_count = result.estimand.policy.is_none();
    match value {
        Some(count) if is_count && is_exact && count <= LARGEST_EXACT_COUNT => {
            Cells::new().text(count.round() as u64)
        }
        Some(rate) if !is_count => Cells::new().real(rate.min(1.0)),
        _ => Cells::new().real(value),
    }
}
