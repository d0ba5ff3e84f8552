//! The ceiling in a chart: a line beside the policies, and each one's share of it.

use peglab_engine::error::Result;

use super::list::value_column;
use super::pooling::Summary;
use crate::render::charts::Data;
use crate::render::charts::axis::{Axis, BEYOND_THE_ENDS};
use crate::render::charts::figure::{Figure, Mark, Point, RED, Symbol, ValueColumn};
use crate::render::charts::reading::Reading;
use crate::render::merit::Metric;
use crate::tasks::ceilings::{Stored, in_words};
use crate::tasks::score::Score;

fn add_key(figure: &mut Figure) {
    figure.add_key(Symbol::Line(RED), "ceiling: the best of any policy");
}

/// Says under the title what the policies played with, unless their names do.
pub fn note_handicap(figure: &mut Figure, data: &Data<'_>) -> Result<()> {
    let ceilings = Stored::read(data.all_tables)?;
    for start in data.scope.by_start(&data.scope.rows(data.table))? {
        if let [only] = ceilings.of_problem(&start.problem) {
            figure.add_note(format!("All play with {}.", in_words(only.handicap)));
        }
    }
    Ok(())
}

/// A stroke across each row. Those of one ceiling join up.
pub fn marks(figure: &mut Figure, rows: &[&Summary], metric: Metric) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (rank, row) in rows.iter().enumerate() {
        if let Some(ceiling) = row.ceiling_of(metric) {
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
pub fn columns(figure: &mut Figure, rows: &[&Summary], metric: Metric) -> Vec<ValueColumn> {
    if rows.iter().all(|row| row.ceiling_of(metric).is_none()) {
        return Vec::new();
    }
    let ceilings = rows
        .iter()
        .map(|row| Reading::only_exact(row.ceiling_of(metric)));
    let cell = |row: &&Summary| {
        let reading = row.reading(metric);
        let score = Score {
            win_rate: reading.value(),
            win_interval: reading.interval.filter(|_| reading.exact.is_none()),
            ceiling: row.ceiling_of(metric),
            ..Score::default()
        };
        score.share_cell()
    };
    let shares = ValueColumn {
        heading: "share",
        cells: rows.iter().map(cell).collect(),
    };
    vec![value_column(figure, "ceiling", ceilings, metric), shares]
}
