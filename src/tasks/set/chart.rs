//! The chart `set`: a row for each policy, with its mean over the set and over each grade.

use std::collections::BTreeSet;

use peglab_engine::error::Result;

use super::scores::SCHEMA;
use crate::render::charts::axis::Axis;
use crate::render::charts::figure::{
    Figure, Mark, ORANGE, Panel, SILVER, Shade, Side, Symbol, ValueColumn,
};
use crate::render::charts::reading::{MOST_GAMES, MOST_PEGS};
use crate::render::charts::series::{Challengers, Series};
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::{Metric, ranked};
use crate::render::words::{cell, chance, plural, true_interval};
use crate::tasks::outputs::{ChartKind, any_plan};
use crate::tasks::score::Score;

pub const DESIGN: Design = Design {
    name: "set",
    table: SCHEMA.file,
    naming: Naming::Policy,
    figure: design,
};

pub const CHART: ChartKind = ChartKind {
    design: DESIGN,
    suits: any_plan,
};

// In pixels.
const HEIGHT_OF_AXES: i32 = 90;
const HEIGHT_PER_POLICY: i32 = 32;

/// The grades lie so far below the mean, in rows, that neither hides the other.
const STAGGER: f64 = 0.3;
/// The depth of the easiest grade's colour, which must still show on white.
const PALEST: f64 = 0.2;

/// The rows of one policy.
#[derive(Default)]
struct Standing {
    caption: String,
    puzzles: u64,
    overall: Score,
    /// Each grade, with its mean win rate.
    by_grade: Vec<(u64, f64)>,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Win rates over the set of puzzles");
    for contest in data.contests(data.places()?, &Challengers::new())? {
        let board = contest.policies[0].rows[0].text("board")?;
        let mut contest = contest.try_map(standing)?;
        contest.keep_best(&mut figure, data.top, "", |own| own.overall.merit());
        let standings = ranked(&contest.policies, |own| own.overall.merit());
        let puzzles = plural(standings[0].puzzles, "puzzle");
        let heading = match board {
            "all" => puzzles,
            board => format!("{puzzles} on {board}"),
        };
        let height = HEIGHT_OF_AXES + HEIGHT_PER_POLICY * standings.len() as i32;
        let panel = panel(&mut figure, &standings);
        figure.add_strip(&heading, height, vec![panel]);
    }
    Ok(figure)
}

fn standing(series: &Series<'_>) -> Result<Standing> {
    let mut standing = Standing {
        caption: series.caption.clone(),
        ..Standing::default()
    };
    for row in &series.rows {
        let win_rate = row.optional_amount("mean_win_rate", 1.0)?;
        if let Some(grade) = row.optional_amount("grade", u8::MAX.into())? {
            let pair = win_rate.map(|rate| (grade as u64, rate));
            standing.by_grade.extend(pair);
            continue;
        }
        standing.puzzles = row.amount("puzzles", MOST_GAMES)? as u64;
        // Older tables lack these columns.
        let end = |column| row.optional_amount(column, 1.0).ok().flatten();
        standing.overall = Score {
            win_rate,
            win_interval: end("mean_win_low").zip(end("mean_win_high")),
            mean_pegs: row.optional_amount("mean_pegs", MOST_PEGS)?,
            ceiling: row.optional_amount("ceiling", 1.0)?,
            is_exact: row.is_true("is_exact")?,
            ..Score::default()
        };
    }
    standing.by_grade.sort_by_key(|&(grade, _)| grade);
    Ok(standing)
}

fn panel(figure: &mut Figure, standings: &[&Standing]) -> Panel {
    let by_grade = || standings.iter().flat_map(|own| &own.by_grade);
    let grades: BTreeSet<u64> = by_grade().map(|&(grade, _)| grade).collect();
    let colour = |grade: u64| {
        let place = grades.range(..grade).count() as f64 / (grades.len().max(2) - 1) as f64;
        Shade::at(PALEST + (1.0 - PALEST) * place).fill
    };
    figure.add_key(Symbol::Dot(ORANGE), "all puzzles");
    for &grade in &grades {
        figure.add_key(Symbol::Dot(colour(grade)), &format!("grade {grade}"));
    }
    let stagger = if grades.is_empty() { 0.0 } else { STAGGER };
    let mut marks = Vec::new();
    let mut rates = Vec::new();
    let mut bounds = Vec::new();
    for (rank, standing) in standings.iter().enumerate() {
        let high = Axis::height_in_list(rank) + stagger / 2.0;
        let low = high - stagger;
        let points = standing.by_grade.iter().map(|&(_, rate)| (rate, low));
        marks.push(Mark::Line(points.collect(), SILVER));
        for &(grade, rate) in &standing.by_grade {
            marks.push(Mark::Dot((rate, low), colour(grade)));
            rates.push(rate);
        }
        if let Some(rate) = standing.overall.win_rate {
            marks.push(Mark::Dot((rate, high), ORANGE));
            rates.push(rate);
        }
        let wins = standing.overall.estimate(Metric::WinRate);
        if let Some((least, most)) = wins.and_then(true_interval) {
            figure.add_key(Symbol::Line(ORANGE), "95 % interval");
            marks.push(Mark::Line(vec![(least, high), (most, high)], ORANGE));
            bounds.extend([least, most]);
        }
        if !standing.overall.is_exact {
            figure.add_note("A ~ marks figures that rest on samples.");
        }
    }
    let names = standings.iter().map(|own| own.caption.clone());
    let x = Axis::of_rates("mean win rate", &rates, &bounds, 6);
    let mut panel = Panel::of_list(x, names, marks);
    panel.side = Side::Values(values(standings));
    panel
}

/// The figures over the whole set, without a column that would be empty.
fn values(standings: &[&Standing]) -> Vec<ValueColumn> {
    let column = |heading, write: fn(Score) -> String| ValueColumn {
        heading,
        cells: standings.iter().map(|own| write(own.overall)).collect(),
    };
    let mut columns = vec![
        column("wins", |score| score.cell(Metric::WinRate)),
        column("ceiling", |score| cell(score.ceiling, chance)),
        column("pegs left", |score| score.cell(Metric::MeanPegs)),
    ];
    columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
    columns
}
