//! Charts of sampling error: `convergence` as games accumulate, and `seeds` from one seed to the next.

use peglab_engine::error::Result;

use super::pooling::{contests, pooled_wins};
use crate::render::charts::axis::{Axis, Unit};
use crate::render::charts::figure::{BLUE, Figure, INK, Mark, Panel, RED, Span, Symbol};
use crate::render::charts::group::group_by;
use crate::render::charts::reading::{MOST_GAMES, Reading};
use crate::render::charts::series::{Contest, Series};
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::Merit;
use crate::render::words::chance;
use crate::tasks::outputs::{ChartKind, any_plan};
use crate::tasks::run::tables::policies::{CONVERGENCE, SUMMARY};

pub const BY_SEED: ChartKind = ChartKind {
    design: Design {
        name: "seeds",
        table: SUMMARY.schema.file,
        naming: Naming::Policy,
        figure: by_seed,
    },
    suits: |plan| plan.seeds.len() > 1,
};

pub const BY_GAMES: ChartKind = ChartKind {
    design: Design {
        name: "convergence",
        table: CONVERGENCE.schema.file,
        naming: Naming::Policy,
        figure: by_games,
    },
    suits: any_plan,
};

const MOST_PROBLEMS: usize = 8;

/// A win rate below this is drawn on a log axis.
const RARE_WIN: f64 = 0.05;

/// The win rate after so many games, of all seeds together.
struct Milestone {
    games: f64,
    win_rate: Reading,
}

fn by_games(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("The win rate as games accumulate");
    let contests = best_policies(&mut figure, data)?;
    let policies = contests.iter().flat_map(|contest| &contest.policies);
    let histories: Vec<Vec<Milestone>> = policies.map(milestones).collect::<Result<_>>()?;
    let y = win_rate_axis(&histories);
    for contest in contests {
        let mut panels = Vec::new();
        for series in &contest.policies {
            panels.push(games_panel(&mut figure, series, y.clone())?);
        }
        figure.add_grid(Some(contest.problem.to_string()), panels);
    }
    Ok(figure)
}

fn by_seed(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("The win rate from each seed, with its 95 % interval");
    // The seeds are compared, not the policies, whose distance would dwarf the intervals.
    figure.add_note("Each panel has its own scale.");
    for contest in best_policies(&mut figure, data)? {
        let mut panels = Vec::new();
        for series in &contest.policies {
            panels.extend(seeds_panel(&mut figure, series)?);
        }
        figure.add_grid(Some(contest.problem.to_string()), panels);
    }
    Ok(figure)
}

/// The baseline and the best few policies of each problem.
fn best_policies<'a>(figure: &mut Figure, data: &Data<'a>) -> Result<Vec<Contest<Series<'a>>>> {
    let mut contests = figure.keep_first(contests(data)?, MOST_PROBLEMS, "starts");
    let most_panels = if contests.len() == 1 { 4 } else { 3 };
    for contest in &mut contests {
        let most = most_panels - usize::from(contest.baseline().is_some());
        contest.keep_best(figure, most.min(data.top), "", last_win_rate);
    }
    Ok(contests)
}

fn last_win_rate(series: &Series<'_>) -> Merit {
    let last = series.rows[series.rows.len() - 1];
    let reading = pooled_wins(&[last]).unwrap_or_default();
    Merit::of_wins(reading.value())
}

fn mark_exact_rate(figure: &mut Figure, marks: &mut Vec<Mark>, exact: Option<f64>) {
    if let Some(exact) = exact {
        figure.add_key(Symbol::Dashes(INK), "exact");
        marks.push(Mark::horizontal_rule(exact, INK));
    }
}

fn games_panel(figure: &mut Figure, series: &Series<'_>, y: Axis) -> Result<Panel> {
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
    Ok(Panel::new(x, y, marks).titled(&series.caption))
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
            win_rate: pooled_wins(&group.items)?,
        });
    }
    milestones.sort_by(|a, b| a.games.total_cmp(&b.games));
    Ok(milestones)
}

/// One axis for all panels, so that they can be compared by eye.
fn win_rate_axis(histories: &[Vec<Milestone>]) -> Axis {
    let mut heights = Vec::new();
    for milestone in histories.iter().flatten() {
        heights.extend(milestone.win_rate.values());
        heights.extend(milestone.win_rate.bounds());
    }
    let mut last = histories.iter().filter_map(|history| history.last());
    if last.all(|last| last.win_rate.value().is_some_and(|rate| rate >= RARE_WIN)) {
        Axis::linear("win rate", heights, Unit::Percent, 6)
    } else {
        Axis::log("win rate", &heights, Unit::Percent, 7)
    }
}

fn seeds_panel(figure: &mut Figure, series: &Series<'_>) -> Result<Option<Panel>> {
    let mut readings = Vec::new();
    for &row in &series.rows {
        readings.push(pooled_wins(&[row])?);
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

    let mut title = series.caption.clone();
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
