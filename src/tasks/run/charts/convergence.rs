//! Charts of sampling error: `convergence` as games accumulate, and `seeds` from one seed to the next.

use peglab_engine::error::Result;

use super::pooling::contests;
use crate::render::charts::axis::{Axis, Unit};
use crate::render::charts::figure::{BLUE, Figure, INK, Mark, Panel, RED, SILVER, Span, Symbol};
use crate::render::charts::group::group_by;
use crate::render::charts::reading::{MOST_GAMES, Reading};
use crate::render::charts::scope::{Place, Scope, mean_over};
use crate::render::charts::series::{Contest, Series};
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::Merit;
use crate::render::words::chance;
use crate::table::TableRow;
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

/// For each place, with the baseline.
const MOST_POLICIES: usize = 4;

/// A win rate below this is drawn on a log axis.
const RARE_WIN: f64 = 0.05;

/// The win rate after so many games, of all seeds together, from each start.
struct Milestone {
    games: f64,
    win_rate: Reading,
}

struct History {
    caption: String,
    /// Fewest games first.
    milestones: Vec<Milestone>,
}

fn by_games(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("The win rate as games accumulate");
    let mut contests = Vec::new();
    for contest in best_policies(&mut figure, data, data.places()?)? {
        let history = |series: &Series<'_>| {
            let caption = series.caption.clone();
            let milestones = milestones(data.scope, series)?;
            Ok(History {
                caption,
                milestones,
            })
        };
        contests.push(contest.try_map(history)?);
    }
    let y = win_rate_axis(contests.iter().flat_map(|contest| &contest.policies));
    let mut grids = Vec::new();
    for contest in contests {
        let histories = contest.policies.iter();
        let panels = histories.map(|history| games_panel(&mut figure, history, y.clone()));
        grids.push((contest.heading, panels.collect()));
    }
    figure.add_grids(grids);
    Ok(figure)
}

fn by_seed(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("The win rate from each seed, with its 95 % interval");
    // The seeds are compared, not the policies, whose distance would dwarf the intervals.
    figure.add_note("Each panel has its own scale.");
    let places = data.scope.apart(&mut figure, data.table)?;
    let mut grids = Vec::new();
    for contest in best_policies(&mut figure, data, places)? {
        let mut panels = Vec::new();
        for series in &contest.policies {
            panels.extend(seeds_panel(&mut figure, series)?);
        }
        grids.push((contest.heading, panels));
    }
    figure.add_grids(grids);
    Ok(figure)
}

/// The baseline and the best few policies of each of `places`.
fn best_policies<'a>(
    figure: &mut Figure,
    data: &Data<'a>,
    places: Vec<Place<'a>>,
) -> Result<Vec<Contest<Series<'a>>>> {
    let last_win_rate = |series: &Series<'_>| {
        let last = |rows: &[TableRow<'_>]| Reading::of_wins(&rows[rows.len() - 1..]);
        let mean = data.scope.mean(&series.rows, last).unwrap_or_default();
        Merit::of_wins(mean.value())
    };
    let mut contests = contests(data, places)?;
    for contest in &mut contests {
        let most = MOST_POLICIES - usize::from(contest.baseline().is_some());
        contest.keep_best(figure, most.min(data.top), "", last_win_rate);
    }
    Ok(contests)
}

fn mark_exact_rate(figure: &mut Figure, marks: &mut Vec<Mark>, exact: Option<f64>) {
    if let Some(exact) = exact {
        figure.add_key(Symbol::Dashes(INK), "exact");
        marks.push(Mark::horizontal_rule(exact, INK));
    }
}

fn games_panel(figure: &mut Figure, history: &History, y: Axis) -> Panel {
    let milestones = &history.milestones;
    let mut points = Vec::new();
    let mut band = Vec::new();
    for &Milestone { games, win_rate } in milestones {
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
    let exact = milestones.first().and_then(|first| first.win_rate.exact);
    mark_exact_rate(figure, &mut marks, exact);

    let games: Vec<f64> = milestones.iter().map(|milestone| milestone.games).collect();
    let x = Axis::log("games", &games, Unit::Whole, 6);
    Panel::new(x, y, marks).titled(&history.caption)
}

/// Those that every start has reached.
fn milestones(scope: &Scope, series: &Series<'_>) -> Result<Vec<Milestone>> {
    let all_starts = scope.by_start(&series.rows)?.len();
    let by_games = group_by(series.rows.iter().copied(), |row| {
        Ok(row.amount("games", MOST_GAMES)? as u64)
    })?;
    let mut milestones = Vec::new();
    for group in by_games {
        let starts = scope.by_start(&group.items)?;
        if starts.len() == all_starts {
            let seeds = starts[0].rows.len() as f64;
            milestones.push(Milestone {
                games: group.key as f64 * seeds,
                win_rate: mean_over(&starts, |start| Reading::of_wins(&start.rows))?,
            });
        }
    }
    milestones.sort_by(|a, b| a.games.total_cmp(&b.games));
    Ok(milestones)
}

/// One axis for all panels, so that they can be compared by eye.
fn win_rate_axis<'a>(histories: impl Iterator<Item = &'a History> + Clone) -> Axis {
    let mut heights = Vec::new();
    for milestone in histories.clone().flat_map(|history| &history.milestones) {
        heights.extend(milestone.win_rate.values());
        heights.extend(milestone.win_rate.bounds());
    }
    let mut last = histories.filter_map(|history| history.milestones.last());
    if last.all(|last| last.win_rate.value().is_some_and(|rate| rate >= RARE_WIN)) {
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
    let mut misses = Vec::new();
    let mut covering = 0;
    for (index, reading) in readings.iter().enumerate() {
        let (Some(rate), Some((low, high))) = (reading.sampled, reading.interval) else {
            continue;
        };
        let x = (index + 1) as f64;
        let ends = vec![(x, low), (x, high)];
        let (colour, meaning) = match exact {
            None => (BLUE, "simulated"),
            Some(exact) if (low..=high).contains(&exact) => (SILVER, "covers the exact value"),
            Some(_) => {
                misses.extend([Mark::Line(ends, RED), Mark::Cross((x, rate), RED)]);
                continue;
            }
        };
        covering += 1;
        figure.add_key(Symbol::Dot(BLUE), meaning);
        marks.extend([Mark::Line(ends, colour), Mark::Dot((x, rate), BLUE)]);
    }
    mark_exact_rate(figure, &mut marks, exact);
    // However close the seeds stand, nothing is drawn over a miss.
    if !misses.is_empty() {
        figure.add_key(Symbol::Cross(RED), "misses the exact value");
        marks.extend(misses);
    }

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
