//! Charts over time: `by-move` through a game, and `learning` through many.

use super::axis::{Axis, Unit};
use super::figure::{BLUE, Figure, GREY, INK, KEY, MOST_PANELS, Mark, PALETTE, Panel, Point, RED};
use super::{Data, by_problem, grouped_by};
use crate::error::Result;
use crate::report::table::Row as Line;

pub(super) fn by_move(data: &Data<'_>) -> Result<Option<Figure>> {
    let mut figure = Figure::new("When the win is thrown away");
    figure.key(
        Mark::Line(Vec::new(), BLUE),
        "a win is still possible after this move",
    );
    figure.key(Mark::Bar(KEY, KEY, RED), "this move lost it");
    let games = grouped_by(data.sheet.rows(), |line| {
        Ok((line.problem()?.to_string(), line.text("spec")?))
    })?;
    let games = figure.first_of(games, 2 * MOST_PANELS, "rows");
    let lines = games.iter().flat_map(|(_, lines)| lines);
    let chances: Vec<f64> = lines
        .map(|line| line.amount("still_winnable", 1.0))
        .collect::<Result<_>>()?;
    let y = Axis::of_rates(
        "chance",
        &chances,
        &[0.0, 1.0],
        if games.len() > 9 { 4 } else { 8 },
    );
    let has_one_policy = games.iter().all(|((_, spec), _)| *spec == games[0].0.1);
    let mut panels = Vec::new();
    for ((problem, spec), lines) in &games {
        let (mut still, mut marks) = (Vec::new(), Vec::new());
        for line in lines {
            let number = line.amount("move", 64.0)?;
            still.push((number, line.amount("still_winnable", 1.0)?));
            marks.push(Mark::Bar(
                (number - 0.35, 0.0),
                (number + 0.35, line.amount("thrown_away", 1.0 + 1e-9)?),
                RED,
            ));
        }
        let x = Axis::linear(
            "move",
            still.iter().map(|point| point.0),
            Unit::Whole,
            if games.len() == 1 { 20 } else { 8 },
        );
        marks.push(Mark::Line(still.clone(), BLUE));
        marks.extend(still.into_iter().map(|point| Mark::Dot(point, BLUE)));
        let (heading, title) = if has_one_policy {
            (*spec, problem.as_str())
        } else {
            (problem.as_str(), *spec)
        };
        panels.push((
            heading,
            Panel {
                title: title.to_string(),
                x,
                y: y.clone(),
                marks,
                ..Panel::default()
            },
        ));
    }
    for (heading, panels) in grouped_by(panels, |(heading, _)| Ok(*heading))? {
        figure.grid(
            Some(heading.to_string()),
            panels.into_iter().map(|(_, panel)| panel).collect(),
        );
    }
    Ok(Some(figure))
}

pub(super) fn learning(data: &Data<'_>) -> Result<Option<Figure>> {
    let mut figure = Figure::new("Learning curves");
    figure.note("Means over the learners, with 95 % intervals for the pegs left.");
    let baselines = data
        .sheets
        .get("baselines.csv")
        .map(by_problem)
        .transpose()?
        .unwrap_or_default();
    for (problem, lines) in figure.first_of(by_problem(data.sheet)?, MOST_PANELS, "starts") {
        let games: Vec<f64> = lines
            .iter()
            .map(|line| line.amount("games_played", 1e15))
            .collect::<Result<_>>()?;
        let x = Axis::log("games played", &games, Unit::Whole, 7);
        let learners = grouped_by(lines, |line| line.text("learner"))?;
        let baselines = baselines
            .iter()
            .find(|(own, _)| *own == problem)
            .map_or(&[][..], |found| &found.1);
        let mut panel = |column: &str, most: f64| -> Result<(Vec<Mark>, Vec<f64>)> {
            let (mut marks, mut heights) = (Vec::new(), Vec::new());
            for ((learner, lines), colour) in learners.iter().zip(PALETTE) {
                let points: Vec<Point> = lines
                    .iter()
                    .map(|line| {
                        Ok((
                            line.amount("games_played", 1e15)?,
                            line.amount(column, most)?,
                        ))
                    })
                    .collect::<Result<_>>()?;
                let band = if column == "mean_pegs" {
                    intervals(lines)?
                } else {
                    Vec::new()
                };
                heights.extend(
                    points
                        .iter()
                        .map(|point| point.1)
                        .chain(band.iter().flat_map(|span| [span.1, span.2])),
                );
                figure.key(Mark::Line(Vec::new(), colour), learner);
                marks.extend([Mark::Band(band, colour), Mark::Line(points.clone(), colour)]);
                marks.extend(points.into_iter().map(|point| Mark::Dot(point, colour)));
            }
            for (line, colour) in baselines.iter().zip([GREY, INK]) {
                let height = line.amount(column, most)?;
                figure.key(Mark::Dashes(Vec::new(), colour), line.text("spec")?);
                marks.push(Mark::Dashes(x.across().map(|x| (x, height)).into(), colour));
                heights.push(height);
            }
            Ok((marks, heights))
        };
        let ((mut pegs, peg_heights), (wins, win_heights)) =
            (panel("mean_pegs", 64.0)?, panel("win_rate", 1.0)?);
        figure.key(
            Mark::Band(Vec::new(), GREY),
            "people, after 10 to 20 games on the triangle",
        );
        pegs.insert(
            0,
            Mark::Band(x.across().map(|x| (x, 2.0, 3.0)).into(), GREY),
        );
        let pegs_axis = Axis::linear(
            "mean pegs left",
            peg_heights.into_iter().chain([1.0, 3.0]),
            Unit::Plain,
            8,
        );
        let wins_axis = Axis::linear(
            "win rate",
            win_heights.into_iter().chain([0.0]),
            Unit::Percent,
            8,
        );
        let panels = [(pegs_axis, pegs), (wins_axis, wins)].map(|(y, marks)| Panel {
            x: x.clone(),
            y,
            marks,
            ..Panel::default()
        });
        figure.row(&problem.to_string(), 440, panels.into());
    }
    Ok(Some(figure))
}

/// The games played and the interval of mean pegs, where there is one.
fn intervals(lines: &[Line<'_>]) -> Result<Vec<(f64, f64, f64)>> {
    let span = |line: &Line<'_>| {
        let (games, ends) = (
            line.amount("games_played", 1e15)?,
            line.number("mean_pegs_low")?
                .zip(line.number("mean_pegs_high")?),
        );
        Ok(ends.map(|(low, high)| (games, low.max(1.0), high.min(64.0))))
    };
    lines
        .iter()
        .map(span)
        .filter_map(Result::transpose)
        .collect()
}
