//! `learning`: how learners improve with the games that they play.

use peglab_engine::error::Result;
use peglab_engine::game::ProblemKey;

use super::tables::{BASELINES, LEARNING};
use crate::render::charts::axis::{Axis, BEYOND_THE_ENDS, Unit};
use crate::render::charts::figure::{
    Figure, GREY, INK, MOST_PANELS, Mark, PALETTE, Panel, Span, Symbol,
};
use crate::render::charts::group::{Group, by_problem, group_by};
use crate::render::charts::reading::{MOST_GAMES, MOST_PEGS};
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::Metric;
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

// The pegs that people leave on the triangle, after 10 to 20 games.
const PEOPLE_BOARD: &str = "triangle5";
const PEOPLE_LOW: f64 = 2.0;
const PEOPLE_HIGH: f64 = 3.0;

/// The rows of one problem.
struct Training<'a> {
    problem: ProblemKey,
    /// By the kind of learner.
    learners: Vec<Group<&'a str, TableRow<'a>>>,
    baselines: &'a [TableRow<'a>],
}

/// The marks of a panel, and the heights that its y axis must hold.
#[derive(Default)]
struct Curves {
    marks: Vec<Mark>,
    heights: Vec<f64>,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("Learning curves");
    figure.add_note("Means over the learners, with 95 % intervals for the pegs left.");
    let baselines = match data.all_tables.get(BASELINES.schema.file) {
        Some(table) => by_problem(table)?,
        None => Vec::new(),
    };
    let mut problems = Vec::new();
    let mut pegs_heights = vec![1.0];
    let mut wins_heights = vec![0.0];
    for problem in figure.keep_first(by_problem(data.table)?, MOST_PANELS, "starts") {
        let own_baselines = baselines.iter().find(|group| group.key == problem.key);
        let mut training = Training {
            problem: problem.key,
            learners: group_by(problem.items, |row| row.text("learner"))?,
            baselines: own_baselines.map_or(&[], |group| &group.items),
        };
        training
            .learners
            .retain(|learner| data.selection.has_spec(learner.key));
        let mut pegs = curves(&mut figure, &training, Metric::MeanPegs)?;
        if training.problem.board == PEOPLE_BOARD {
            add_people(&mut figure, &mut pegs);
        }
        let wins = curves(&mut figure, &training, Metric::WinRate)?;
        pegs_heights.extend(pegs.heights);
        wins_heights.extend(wins.heights);
        problems.push((training.problem, pegs.marks, wins.marks));
    }

    // All problems share their axes, so that they can be compared by eye.
    let games = data.table.rows().map(|row| games_played(&row));
    let games: Vec<f64> = games.collect::<Result<_>>()?;
    let x = Axis::log("games played", &games, Unit::Whole, 7);
    let pegs_axis = Axis::linear("mean pegs left", pegs_heights, Unit::Plain, 8);
    let wins_axis = Axis::linear("win rate", wins_heights, Unit::Percent, 8);
    for (problem, pegs, wins) in problems {
        let panels = vec![
            Panel::new(x.clone(), pegs_axis.clone(), pegs),
            Panel::new(x.clone(), wins_axis.clone(), wins),
        ];
        figure.add_strip(&problem.to_string(), STRIP_HEIGHT, panels);
    }
    Ok(figure)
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
        for row in &learner.items {
            let height = value(row, metric)?;
            points.push((games_played(row)?, height));
            curves.heights.push(height);
            if metric == Metric::MeanPegs
                && let Some(span) = pegs_interval(row)?
            {
                curves.heights.extend([span.low, span.high]);
                band.push(span);
            }
        }
        figure.add_key(Symbol::Line(colour), learner.key);
        curves.marks.push(Mark::Band(band, colour));
        curves.marks.extend(Mark::line_with_dots(&points, colour));
    }
    for (row, colour) in training.baselines.iter().zip([GREY, INK]) {
        let height = value(row, metric)?;
        figure.add_key(Symbol::Dashes(colour), row.text("spec")?);
        curves.marks.push(Mark::horizontal_rule(height, colour));
        curves.heights.push(height);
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

/// There is none for a single learner.
fn pegs_interval(row: &TableRow<'_>) -> Result<Option<Span>> {
    let low = row.number("mean_pegs_low")?;
    let high = row.number("mean_pegs_high")?;
    let (Some(low), Some(high)) = (low, high) else {
        return Ok(None);
    };
    Ok(Some(Span {
        x: games_played(row)?,
        low: low.max(1.0),
        high: high.min(MOST_PEGS),
    }))
}
