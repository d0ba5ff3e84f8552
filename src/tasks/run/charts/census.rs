//! Charts of the counts of `enumerate`: `outcomes` and `moves`.

use peglab_engine::error::Result;

use crate::render::charts::axis::{Axis, Unit};
use crate::render::charts::figure::{BLUE, Colour, Figure, GREEN, Mark, ORANGE, Panel, Symbol};
use crate::render::charts::reading::MOST_PEGS;
use crate::render::charts::{Data, Design, Naming};
use crate::table::TableRow;
use crate::tasks::outputs::{ChartKind, any_plan};
use crate::tasks::run::tables::census::{MOVES, OUTCOMES};

pub const OF_OUTCOMES: ChartKind = ChartKind {
    design: Design {
        name: "outcomes",
        table: OUTCOMES.schema.file,
        naming: Naming::Nothing,
        figure: outcomes,
    },
    suits: any_plan,
};

pub const OF_MOVES: ChartKind = ChartKind {
    design: Design {
        name: "moves",
        table: MOVES.schema.file,
        naming: Naming::Nothing,
        figure: moves,
    },
    suits: any_plan,
};

/// Above any count that fits 128 bits.
pub const MOST_COUNT: f64 = 1e39;

/// A column of a table, and how it is drawn.
struct Column {
    name: &'static str,
    meaning: &'static str,
    colour: Colour,
}

const OUTCOME_COLUMNS: [Column; 2] = [
    Column {
        name: "sequence_share",
        meaning: "share of all move sequences",
        colour: BLUE,
    },
    Column {
        name: "random_probability",
        meaning: "probability in random play",
        colour: ORANGE,
    },
];

/// How far the bar of each of [`OUTCOME_COLUMNS`] reaches from its number of pegs.
const BAR_REACH: [f64; 2] = [-0.4, 0.4];

const MOVE_COLUMNS: [Column; 3] = [
    Column {
        name: "positions",
        meaning: "all positions",
        colour: BLUE,
    },
    Column {
        name: "positions_up_to_symmetry",
        meaning: "up to symmetry",
        colour: ORANGE,
    },
    Column {
        name: "winnable_positions",
        meaning: "still winnable",
        colour: GREEN,
    },
];

/// A problem's panel is large if it is the only one.
#[derive(Clone, Copy, PartialEq)]
pub enum PanelSize {
    Large,
    Small,
}

/// Fills `figure` with a panel for each problem for whose rows `design` gives one.
pub(super) fn panel_per_problem(
    data: &Data<'_>,
    mut figure: Figure,
    design: impl Fn(&[TableRow<'_>], PanelSize) -> Result<Option<Panel>>,
) -> Result<Figure> {
    let problems = data.scope.apart(&mut figure, data.table)?;
    let size = if problems.len() == 1 {
        PanelSize::Large
    } else {
        PanelSize::Small
    };
    let mut panels = Vec::new();
    for problem in problems {
        if let Some(panel) = design(&problem.rows, size)? {
            panels.push(panel.titled(problem.heading));
        }
    }
    figure.add_grid(None, panels);
    Ok(figure)
}

/// All that `columns` hold, for an axis that every problem shares.
fn amounts(data: &Data<'_>, columns: &[&str], most: f64) -> Result<Vec<f64>> {
    let mut amounts = Vec::new();
    for row in data.scope.rows(data.table) {
        for column in columns {
            amounts.push(row.amount(column, most)?);
        }
    }
    Ok(amounts)
}

fn outcomes(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Sequence shares are not probabilities");
    for column in OUTCOME_COLUMNS {
        figure.add_key(Symbol::Bar(column.colour), column.meaning);
    }
    let all_pegs = amounts(data, &["pegs_left"], MOST_PEGS)?;
    let shares = amounts(data, &OUTCOME_COLUMNS.map(|column| column.name), 1.0)?;
    panel_per_problem(data, figure, |rows, size| {
        let most_ticks = match size {
            PanelSize::Large => 10,
            PanelSize::Small => 4,
        };
        let x = Axis::linear("pegs left", all_pegs.clone(), Unit::Whole, 3 * most_ticks);
        let y = Axis::of_rates("share", &shares, &[0.0], most_ticks);
        Ok(Some(Panel::new(x, y, outcome_marks(rows)?)))
    })
}

fn outcome_marks(rows: &[TableRow<'_>]) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    for (column, reach) in OUTCOME_COLUMNS.iter().zip(BAR_REACH) {
        for row in rows {
            let pegs = row.amount("pegs_left", MOST_PEGS)?;
            let share = row.amount(column.name, 1.0)?;
            marks.push(Mark::Bar((pegs + reach, 0.0), (pegs, share), column.colour));
        }
    }
    Ok(marks)
}

fn moves(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Positions after each move");
    for column in MOVE_COLUMNS {
        figure.add_key(Symbol::Line(column.colour), column.meaning);
    }
    let moves = amounts(data, &["move"], MOST_PEGS)?;
    let counts = amounts(data, &MOVE_COLUMNS.map(|column| column.name), MOST_COUNT)?;
    panel_per_problem(data, figure, |rows, size| {
        let most_ticks = match size {
            PanelSize::Large => 10,
            PanelSize::Small => 5,
        };
        let x = Axis::linear("moves made", moves.clone(), Unit::Whole, 2 * most_ticks);
        let y = Axis::log("positions", &counts, Unit::Whole, most_ticks);
        Ok(Some(Panel::new(x, y, move_marks(rows, size)?)))
    })
}

fn move_marks(rows: &[TableRow<'_>], size: PanelSize) -> Result<Vec<Mark>> {
    let mut marks = Vec::new();
    // Backwards, so that the first column is on top where the lines coincide.
    for column in MOVE_COLUMNS.iter().rev() {
        let mut points = Vec::new();
        for row in rows {
            let made = row.amount("move", MOST_PEGS)?;
            let count = row.amount(column.name, MOST_COUNT)?;
            points.push((made, count));
        }
        match size {
            PanelSize::Large => marks.extend(Mark::line_with_dots(&points, column.colour)),
            PanelSize::Small => marks.push(Mark::Line(points, column.colour)),
        }
    }
    Ok(marks)
}
