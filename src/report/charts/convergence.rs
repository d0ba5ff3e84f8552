//! Charts of sampling error: `convergence` as games accumulate, and `seeds` from one seed to the next.

use super::Data;
use super::axis::{Axis, Unit};
use super::figure::{BLUE, Figure, INK, Mark, Panel, RED, Span, Symbol};
use super::group::group_by;
use super::reading::{MOST_GAMES, Reading};
use super::series::{Series, contests};
use crate::error::Result;
use crate::report::words::chance;

const MOST_PROBLEMS: usize = 8;

/// A win rate below this is drawn on a log axis.
const RARE_WIN: f64 = 0.05;

/// Gives a policy's panel, or `None` if it has nothing to show.
type PanelDesign = fn(&mut Figure, &Series<'_>) -> Result<Option<Panel>>;

/// The win rate after so many games, of all seeds together.
struct Milestone {
    games: f64,
    win_rate: Reading,
}

pub(super) fn by_games(data: &Data<'_>) -> Result<Figure> {
    for_best_policies(data, "The win rate as games accumulate", games_panel)
}

pub(super) fn by_seed(data: &Data<'_>) -> Result<Figure> {
    let title = "The win rate from each seed, with its 95 % interval";
    for_best_policies(data, title, seeds_panel)
}

/// A figure with panels for the baseline and the best few policies of each problem.
fn for_best_policies(data: &Data<'_>, title: &str, design: PanelDesign) -> Result<Figure> {
    let mut figure = Figure::new(title);
    let contests = figure.keep_first(contests(data)?, MOST_PROBLEMS, "starts");
    let most_policies = if contests.len() == 1 { 4 } else { 3 };
    for contest in contests {
        let mut panels = Vec::new();
        for series in figure.keep_best(contest.policies, most_policies, last_win_rate) {
            if let Some(panel) = design(&mut figure, &series)? {
                panels.push(panel);
            }
        }
        figure.add_grid(Some(contest.problem), panels);
    }
    Ok(figure)
}

fn last_win_rate(series: &Series<'_>) -> f64 {
    let last = series.rows[series.rows.len() - 1];
    let reading = Reading::of_wins(&[last]).unwrap_or_default();
    reading.value().unwrap_or(0.0)
}

fn mark_exact_rate(figure: &mut Figure, marks: &mut Vec<Mark>, exact: Option<f64>) {
    if let Some(exact) = exact {
        figure.add_key(Symbol::Dashes(INK), "exact");
        marks.push(Mark::horizontal_rule(exact, INK));
    }
}

fn games_panel(figure: &mut Figure, series: &Series<'_>) -> Result<Option<Panel>> {
    let milestones = milestones(series)?;
    let mut points = Vec::new();
    let mut band = Vec::new();
    for &Milestone { games, win_rate } in &milestones {
        if let Some(sampled) = win_rate.sampled {
            points.push((games, sampled));
        }
        if let Some((low, high)) = win_rate.interval {
            band.push(Span {
                x: games,
                low,
                high,
            });
        }
    }
    figure.add_key(Symbol::Line(BLUE), "simulated");
    figure.add_key(Symbol::Band(BLUE), "95 % interval");
    let mut marks = vec![Mark::Band(band, BLUE)];
    marks.extend(Mark::line_with_dots(&points, BLUE));
    mark_exact_rate(figure, &mut marks, milestones[0].win_rate.exact);

    let games: Vec<f64> = milestones.iter().map(|milestone| milestone.games).collect();
    let x = Axis::log("games", &games, Unit::Whole, 6);
    let y = win_rate_axis(&milestones);
    Ok(Some(Panel::new(x, y, marks).titled(series.variant.name())))
}

/// Fewest games first.
fn milestones(series: &Series<'_>) -> Result<Vec<Milestone>> {
    let by_games = group_by(series.rows.iter().copied(), |row| {
        Ok(row.amount("games", MOST_GAMES)? as u64)
    })?;
    let mut milestones = Vec::new();
    for group in by_games {
        let seeds = group.items.len() as f64;
        milestones.push(Milestone {
            games: group.key as f64 * seeds,
            win_rate: Reading::of_wins(&group.items)?,
        });
    }
    milestones.sort_by(|a, b| a.games.total_cmp(&b.games));
    Ok(milestones)
}

fn win_rate_axis(milestones: &[Milestone]) -> Axis {
    let mut heights = Vec::new();
    for milestone in milestones {
        heights.extend(milestone.win_rate.values());
        heights.extend(milestone.win_rate.bounds());
    }
    let last = milestones[milestones.len() - 1].win_rate;
    if last.value().is_some_and(|rate| rate >= RARE_WIN) {
        Axis::linear("win rate", heights, Unit::Percent, 6)
    } else {
        Axis::log("win rate", &heights, Unit::Percent, 7)
    }
}

fn seeds_panel(figure: &mut Figure, series: &Series<'_>) -> Result<Option<Panel>> {
    let mut readings = Vec::new();
    for &row in &series.rows {
        readings.push(Reading::of_wins(&[row])?);
    }
    let seeds = readings.len();
    if seeds < 2 || readings[0].sampled.is_none() {
        return Ok(None);
    }
    let exact = readings[0].exact;

    let mut marks = Vec::new();
    let mut covering = 0;
    for (index, reading) in readings.iter().enumerate() {
        let (Some(rate), Some((low, high))) = (reading.sampled, reading.interval) else {
            continue;
        };
        let (colour, meaning) = match exact {
            None => (BLUE, "simulated"),
            Some(exact) if (low..=high).contains(&exact) => {
                covering += 1;
                (BLUE, "covers the exact value")
            }
            Some(_) => (RED, "misses it"),
        };
        let x = (index + 1) as f64;
        figure.add_key(Symbol::Dot(colour), meaning);
        marks.push(Mark::Line(vec![(x, low), (x, high)], colour));
        marks.push(Mark::Dot((x, rate), colour));
    }
    mark_exact_rate(figure, &mut marks, exact);

    let mut title = series.variant.name();
    let mut heights: Vec<f64> = readings.into_iter().flat_map(Reading::bounds).collect();
    if let Some(exact) = exact {
        title += &format!(": {covering} of {seeds} cover {}", chance(exact));
        heights.push(exact);
    }
    let places = [1.0, seeds as f64];
    let x = Axis::linear("seed, by its place in the list", places, Unit::Whole, 8);
    let y = Axis::linear("win rate", heights, Unit::Percent, 7);
    Ok(Some(Panel::new(x, y, marks).titled(title)))
}
