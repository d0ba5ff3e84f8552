//! `learning`: how learners improve with the games that they play.

use peglab_engine::error::Result;

use super::tables::{BASELINES, LEARNING, SCORES};
use crate::render::charts::axis::{Axis, BEYOND_THE_ENDS, Unit};
use crate::render::charts::figure::{Figure, GREY, INK, Mark, PALETTE, Panel, Span, Symbol};
use crate::render::charts::group::{Group, group_by};
use crate::render::charts::reading::{MOST_GAMES, MOST_PEGS, Reading};
use crate::render::charts::scope::Scope;
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::Metric;
use crate::render::plural;
use crate::table::TableRow;
use crate::tasks::outputs::{ChartKind, any_plan};

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "learning",
        table: LEARNING.schema.file,
        naming: Naming::Column("learner"),
        figure: design,
    },
    suits: any_plan,
};

const STRIP_HEIGHT: i32 = 440;

// The pegs that people leave on the triangle, after 10 to 20 games. They make every move themselves.
const PEOPLE_BOARD: &str = "triangle5";
const PEOPLE_LOW: f64 = 2.0;
const PEOPLE_HIGH: f64 = 3.0;

/// The rows of one place.
struct Training<'a> {
    scope: &'a Scope,
    /// By the kind of learner.
    learners: Vec<Group<&'a str, TableRow<'a>>>,
    /// By their `spec`.
    baselines: Vec<Group<&'a str, TableRow<'a>>>,
}

/// The marks of a panel, and the heights that its y axis must hold.
#[derive(Default)]
struct Curves {
    marks: Vec<Mark>,
    heights: Vec<f64>,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Learning curves");
    let opening = longest_opening(data)?;
    if opening > 0.0 {
        let moves = plural(opening, "random move");
        figure.add_note(format!(
            "Games open with up to {moves}, which may already lose them."
        ));
    }
    let baselines = match data.all_tables.get(BASELINES.schema.file) {
        Some(table) => data.scope.together(table)?,
        None => Vec::new(),
    };
    let mut problems = Vec::new();
    let mut pegs_heights = vec![1.0];
    let mut wins_heights = vec![0.0];
    for place in data.places()? {
        let has_people = opening == 0.0 && place.rows[0].text("board")? == PEOPLE_BOARD;
        let own_baselines = baselines.iter().filter(|own| own.heading == place.heading);
        let baseline_rows = own_baselines.flat_map(|own| &own.rows).copied();
        let mut training = Training {
            scope: data.scope,
            learners: group_by(place.rows, |row| row.text("learner"))?,
            baselines: group_by(baseline_rows, |row| row.text("spec"))?,
        };
        training
            .learners
            .retain(|learner| data.selection.has_spec(learner.key));
        let mut pegs = curves(&mut figure, &training, Metric::MeanPegs)?;
        if has_people {
            add_people(&mut figure, &mut pegs);
        }
        let wins = curves(&mut figure, &training, Metric::WinRate)?;
        pegs_heights.extend(pegs.heights);
        wins_heights.extend(wins.heights);
        problems.push((place.heading, pegs.marks, wins.marks));
    }

    // All problems share their axes, so that they can be compared by eye.
    let games = data.table.rows().map(|row| games_played(&row));
    let games: Vec<f64> = games.collect::<Result<_>>()?;
    let x = Axis::log("games played", &games, Unit::Whole, 7);
    let pegs_axis = Axis::linear("mean pegs left", pegs_heights, Unit::Plain, 8);
    let wins_axis = Axis::linear("win rate", wins_heights, Unit::Percent, 8);
    for (heading, pegs, wins) in problems {
        let panels = vec![
            Panel::new(x.clone(), pegs_axis.clone(), pegs),
            Panel::new(x.clone(), wins_axis.clone(), wins),
        ];
        figure.add_strip(&heading, STRIP_HEIGHT, panels);
    }
    Ok(figure)
}

/// Of those that the learners trained on, which their curves begin with too.
fn longest_opening(data: &Data<'_>) -> Result<f64> {
    let mut longest = 0.0_f64;
    if let Some(scores) = data.all_tables.get(SCORES.schema.file) {
        for row in data.scope.rows(scores) {
            if row.text("is_trained_on")? == "true" {
                longest = longest.max(row.amount("opening", MOST_PEGS)?);
            }
        }
    }
    Ok(longest)
}

fn add_people(figure: &mut Figure, pegs: &mut Curves) {
    let people = BEYOND_THE_ENDS.map(|x| Span {
        x,
        low: PEOPLE_LOW,
        high: PEOPLE_HIGH,
    });
    figure.add_key(
        Symbol::Band(GREY),
        "people, after 10 to 20 games on the triangle",
    );
    pegs.marks.insert(0, Mark::Band(people.into(), GREY));
    pegs.heights.push(PEOPLE_HIGH);
}

/// A curve for each kind of learner, and a level for each baseline.
fn curves(figure: &mut Figure, training: &Training<'_>, metric: Metric) -> Result<Curves> {
    let mut curves = Curves::default();
    for (learner, colour) in training.learners.iter().zip(PALETTE) {
        let mut points = Vec::new();
        let mut band = Vec::new();
        let rows = learner.items.iter().copied();
        for stage in group_by(rows, |row| Ok(games_played(row)? as u64))? {
            let x = stage.key as f64;
            let mean = training
                .scope
                .mean(&stage.items, |rows| reading(&rows[0], metric))?;
            points.extend(mean.sampled.map(|height| (x, height)));
            band.extend(mean.interval.map(|(low, high)| Span { x, low, high }));
            curves.heights.extend(mean.values().chain(mean.bounds()));
        }
        if band.iter().any(|span| span.low < span.high) {
            figure.add_note("Means over the learners, with 95 % intervals for the pegs left.");
        }
        figure.add_key(Symbol::Line(colour), learner.key);
        curves.marks.push(Mark::Band(band, colour));
        curves.marks.extend(Mark::line_with_dots(&points, colour));
    }
    for (baseline, colour) in training.baselines.iter().zip([GREY, INK]) {
        let level = |rows: &[TableRow<'_>]| Ok(Reading::only_exact(Some(value(&rows[0], metric)?)));
        for height in training.scope.mean(&baseline.items, level)?.values() {
            figure.add_key(Symbol::Dashes(colour), baseline.key);
            curves.marks.push(Mark::horizontal_rule(height, colour));
            curves.heights.push(height);
        }
    }
    Ok(curves)
}

fn games_played(row: &TableRow<'_>) -> Result<f64> {
    row.amount("games_played", MOST_GAMES)
}

fn value(row: &TableRow<'_>, metric: Metric) -> Result<f64> {
    match metric {
        Metric::WinRate => row.amount("win_rate", 1.0),
        Metric::MeanPegs => row.amount("mean_pegs", MOST_PEGS),
    }
}

/// Only the pegs have an interval, and not those of a single learner.
fn reading(row: &TableRow<'_>, metric: Metric) -> Result<Reading> {
    let ends = row
        .number("mean_pegs_low")?
        .zip(row.number("mean_pegs_high")?);
    let ends = ends.filter(|_| metric == Metric::MeanPegs);
    Ok(Reading {
        sampled: Some(value(row, metric)?),
        interval: ends.map(|(low, high)| (low.max(1.0), high.min(MOST_PEGS))),
        exact: None,
    })
}
