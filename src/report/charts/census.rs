//! The charts of `enumerate`: `outcomes`, `moves` and `finishes`.

use super::axis::{Axis, Unit, extent};
use super::figure::{Figure, GREY, KEY, MOST_PANELS, Mark, PALE, PALETTE, Panel, Point, shade};
use super::{Data, by_problem};
use crate::error::Result;
use crate::game::{Board, Hole, Lattice};
use crate::report::table::Row as Line;
use crate::report::words::grouped;

/// Above any count that fits 128 bits.
const MANY: f64 = 1e39;

/// A figure with a panel for each problem. `panel` is told whether its panel is the only one.
fn per_problem(
    data: &Data<'_>,
    mut figure: Figure,
    panel: impl Fn(&[Line<'_>], bool) -> Result<Option<Panel>>,
) -> Result<Option<Figure>> {
    let problems = figure.first_of(by_problem(data.sheet)?, 2 * MOST_PANELS, "starts");
    let mut panels = Vec::new();
    for (problem, lines) in &problems {
        panels.extend(panel(lines, problems.len() == 1)?.map(|panel| Panel {
            title: problem.to_string(),
            ..panel
        }));
    }
    figure.grid(None, panels);
    Ok(Some(figure))
}

fn points(lines: &[Line<'_>], x: &str, y: &str, most: f64) -> Result<Vec<Point>> {
    lines
        .iter()
        .map(|line| Ok((line.amount(x, 64.0)?, line.amount(y, most)?)))
        .collect()
}

pub(super) fn outcomes(data: &Data<'_>) -> Result<Option<Figure>> {
    let columns = [
        ("sequence_share", "share of all move sequences"),
        ("random_probability", "probability in random play"),
    ];
    let mut figure = Figure::new("Sequence shares are not probabilities");
    columns
        .iter()
        .zip(PALETTE)
        .for_each(|((_, meaning), colour)| figure.key(Mark::Bar(KEY, KEY, colour), meaning));
    per_problem(data, figure, |lines, is_alone| {
        let (mut marks, mut all) = (Vec::new(), Vec::new());
        for (((column, _), colour), side) in columns.iter().zip(PALETTE).zip([-0.4, 0.4]) {
            let points = points(lines, "pegs_left", column, 1.0)?;
            marks.extend(
                points
                    .iter()
                    .map(|&(pegs, share)| Mark::Bar((pegs + side, 0.0), (pegs, share), colour)),
            );
            all.extend(points);
        }
        let heights: Vec<f64> = all.iter().map(|point| point.1).collect();
        let ticks = if is_alone { 10 } else { 4 };
        let y = Axis::of_rates("share", &heights, &[0.0], ticks);
        let x = Axis::linear(
            "pegs left",
            all.iter().map(|point| point.0),
            Unit::Whole,
            3 * ticks,
        );
        Ok(Some(Panel {
            x,
            y,
            marks,
            ..Panel::default()
        }))
    })
}

pub(super) fn moves(data: &Data<'_>) -> Result<Option<Figure>> {
    let columns = [
        ("positions", "all positions"),
        ("positions_up_to_symmetry", "up to symmetry"),
        ("winnable_positions", "still winnable"),
    ];
    let mut figure = Figure::new("Positions after each move");
    columns
        .iter()
        .zip(PALETTE)
        .for_each(|((_, meaning), colour)| figure.key(Mark::Line(Vec::new(), colour), meaning));
    per_problem(data, figure, |lines, is_alone| {
        let (mut marks, mut all) = (Vec::new(), Vec::new());
        for ((column, _), colour) in columns.iter().zip(PALETTE).rev() {
            let points = points(lines, "move", column, MANY)?;
            marks.push(Mark::Line(points.clone(), colour));
            marks.extend(
                points
                    .iter()
                    .filter(|_| is_alone)
                    .map(|&point| Mark::Dot(point, colour)),
            );
            all.extend(points);
        }
        let ticks = if is_alone { 10 } else { 5 };
        let y = Axis::log(
            "positions",
            &all.iter().map(|point| point.1).collect::<Vec<_>>(),
            Unit::Whole,
            ticks,
        );
        let x = Axis::linear(
            "moves made",
            all.iter().map(|point| point.0),
            Unit::Whole,
            2 * ticks,
        );
        Ok(Some(Panel {
            x,
            y,
            marks,
            ..Panel::default()
        }))
    })
}

pub(super) fn finishes(data: &Data<'_>) -> Result<Option<Figure>> {
    let mut figure = Figure::new("Where the wins end");
    figure
        .note("The darker a hole, the more wins end in it; none ends in a grey one. A ring marks the start.");
    per_problem(data, figure, |lines, is_alone| {
        let crate::game::ProblemKey {
            board: name, start, ..
        } = lines[0].problem()?;
        let Some(board) = data
            .boards
            .iter()
            .find(|board| board.name() == name)
            .cloned()
            .or_else(|| Board::named(&name).ok())
        else {
            return Ok(None);
        };
        let (wins, empty) = (
            points(lines, "hole", "wins", MANY)?,
            board.hole_set(&start).ok(),
        );
        let (most, total) = (
            wins.iter().map(|point| point.1).fold(1.0, f64::max),
            wins.iter().map(|point| point.1).sum::<f64>(),
        );
        let mut marks = Vec::new();
        for hole in board.holes() {
            let (x, y) = place(&board, hole);
            let wins = wins
                .iter()
                .find(|point| point.0 == hole.number() as f64)
                .map_or(0.0, |point| point.1);
            let (fill, ink) = if wins > 0.0 {
                shade(0.25 + 0.75 * wins / most)
            } else {
                (PALE, GREY)
            };
            marks.extend(
                empty
                    .filter(|empty| empty.has_peg(hole))
                    .map(|_| Mark::Disc((x, y), 0.5, PALETTE[1])),
            );
            marks.push(Mark::Disc((x, y), 0.42, fill));
            let has_count = is_alone && wins > 0.0;
            let count = if wins < 1e6 {
                grouped(wins)
            } else {
                format!("{:.1} %", 100.0 * wins / total)
            };
            marks.extend(has_count.then_some(Mark::Text((x, y - 0.12), count, ink)));
            marks.extend((is_alone || board.size() <= 21).then(|| {
                Mark::Text(
                    (x, y + if has_count { 0.14 } else { 0.0 }),
                    hole.to_string(),
                    ink,
                )
            }));
        }
        let extents = [0, 1].map(|axis| {
            extent(
                board
                    .holes()
                    .map(|hole| <[f64; 2]>::from(place(&board, hole))[axis]),
            )
            .unwrap_or_default()
        });
        let half = extents
            .iter()
            .map(|(low, high)| (high - low) / 2.0)
            .fold(0.0, f64::max)
            + 0.55;
        let [x, y] = extents.map(|(low, high)| {
            Axis::ticked(
                "",
                ((low + high) / 2.0 - half, (low + high) / 2.0 + half),
                Vec::new(),
            )
        });
        Ok(Some(Panel {
            x,
            y,
            marks,
            is_picture: true,
            ..Panel::default()
        }))
    })
}

/// Where a hole stands on paper, with neighbours one step apart.
fn place(board: &Board, hole: Hole) -> Point {
    let row_height = if board.lattice() == Lattice::Triangular {
        0.75f64.sqrt()
    } else {
        1.0
    };
    (
        f64::from(board.across(hole)) / 2.0,
        -f64::from(board.row(hole)) * row_height,
    )
}
