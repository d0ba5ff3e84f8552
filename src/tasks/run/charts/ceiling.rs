//! The ceiling in a chart: a line beside the policies, and each one's share of it.

use super::list::value_column;
use crate::render::charts::axis::{Axis, BEYOND_THE_ENDS};
use crate::render::charts::figure::{Figure, Mark, Point, RED, Symbol, ValueColumn};
use crate::render::merit::Metric;
use crate::render::words::flag_sampled;
use crate::tasks::ceilings::{Ceiling, in_words, share, write_share};

/// One row of a list.
pub struct Standing {
    pub value: Option<f64>,
    pub is_exact: bool,
    pub ceiling: Option<f64>,
}

fn add_key(figure: &mut Figure) {
    figure.add_key(Symbol::Line(RED), "ceiling: the best of any policy");
}

/// Says under the title what the policies played with, unless their names do.
pub fn note_handicap(figure: &mut Figure, ceilings: &[Ceiling]) {
    if let [only] = ceilings {
        figure.add_note(format!("All play with {}.", in_words(only.handicap)));
    }
}

/// A stroke across each row. Those of one ceiling join up.
pub fn marks(figure: &mut Figure, rows: &[Standing]) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (rank, row) in rows.iter().enumerate() {
        if let Some(ceiling) = row.ceiling {
            add_key(figure);
            let height = Axis::height_in_list(rank);
            let ends = vec![(ceiling, height - 0.5), (ceiling, height + 0.5)];
            marks.push(Mark::Line(ends, RED));
        }
    }
    marks
}

/// A curve through the ceilings of a sweep, from left to right.
pub fn curve(figure: &mut Figure, points: Vec<Point>) -> Option<Mark> {
    let &(_, first) = points.first()?;
    add_key(figure);
    if points.iter().all(|&(_, ceiling)| ceiling == first) {
        return Some(Mark::Line(BEYOND_THE_ENDS.map(|x| (x, first)).into(), RED));
    }
    Some(Mark::Line(points, RED))
}

/// The ceilings and the shares of them, if there are any.
pub fn columns(figure: &mut Figure, rows: &[Standing]) -> Vec<ValueColumn> {
    if rows.iter().all(|row| row.ceiling.is_none()) {
        return Vec::new();
    }
    let ceilings = rows.iter().map(|row| (row.ceiling, true));
    let cell = |row: &Standing| {
        let share = share(row.value, row.ceiling)?;
        Some(flag_sampled(write_share(share), !row.is_exact))
    };
    let shares = ValueColumn {
        heading: "share",
        cells: rows
            .iter()
            .map(|row| cell(row).unwrap_or_default())
            .collect(),
    };
    vec![
        value_column(figure, "ceiling", ceilings, Metric::WinRate),
        shares,
    ]
}
