//! `by-move`: the chance that a win is still possible, through the moves of a game.

use std::collections::{BTreeSet, HashSet};

use peglab_engine::error::Result;

use crate::render::charts::axis::{Axis, Unit};
use crate::render::charts::figure::{BLUE, Figure, Mark, Panel, RED, Symbol};
use crate::render::charts::group::group_by;
use crate::render::charts::reading::{MOST_PEGS, Reading};
use crate::render::charts::scope::{Start, mean_over};
use crate::render::charts::{Data, Design, Naming};
use crate::render::merit::{Merit, ranked};
use crate::table::TableRow;
use crate::tasks::outputs::{ChartKind, any_plan};
use crate::tasks::run::tables::policies::BY_MOVE;

pub const CHART: ChartKind = ChartKind {
    design: Design {
        name: "by-move",
        table: BY_MOVE.schema.file,
        naming: Naming::Column("spec"),
        figure: design,
    },
    suits: any_plan,
};

const HALF_BAR_WIDTH: f64 = 0.35;

/// A sum of probabilities may be rounded to a little over 1.
const MOST_THROWN_AWAY: f64 = 1.0 + 1e-9;

/// What one panel shows.
struct Explained {
    place: String,
    spec: String,
    /// There is at least one.
    moves: Vec<Move>,
}

struct Move {
    number: f64,
    still_winnable: f64,
    thrown_away: f64,
}

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("When the win is thrown away");
    figure.add_key(
        Symbol::Line(BLUE),
        "a win is still possible after this move",
    );
    figure.add_key(Symbol::Bar(RED), "this move lost it");
    let mut all = Vec::new();
    for place in data.places()? {
        for policy in group_by(place.rows, |row| row.text("spec"))? {
            if data.selection.has_spec(policy.key) {
                all.push(Explained {
                    place: place.heading.clone(),
                    spec: policy.key.to_string(),
                    moves: moves(&data.scope.by_start(&policy.items)?)?,
                });
            }
        }
    }
    keep_best(&mut figure, &mut all, data.top)?;
    let moves = all.iter().flat_map(|explained| &explained.moves);
    let chances: Vec<f64> = moves.map(|made| made.still_winnable).collect();
    let most_y_ticks = if all.len() > 9 { 4 } else { 8 };
    let y = Axis::of_rates("chance", &chances, &[0.0, 1.0], most_y_ticks);
    let most_x_ticks = if all.len() == 1 { 20 } else { 8 };

    let mut grids = Vec::new();
    for place in group_by(&all, |explained| Ok(&explained.place))? {
        let panels = place.items.iter().map(|own| panel(own, &y, most_x_ticks));
        grids.push((place.key.clone(), panels.collect()));
    }
    figure.add_grids(grids);
    Ok(figure)
}

/// The means over `starts`. One whose games are over stays as it ended.
fn moves(starts: &[Start<'_>]) -> Result<Vec<Move>> {
    let number_of = |row: &TableRow<'_>| Ok(row.amount("move", MOST_PEGS)? as u8);
    let rows = starts.iter().flat_map(|start| &start.rows);
    let numbers: BTreeSet<u8> = rows.map(number_of).collect::<Result<_>>()?;
    let mut moves = Vec::new();
    for number in numbers {
        let is_own = |row: &&TableRow<'_>| number_of(row).is_ok_and(|own| own == number);
        let still_winnable = mean_over(starts, |start| {
            let row = start.rows.iter().find(is_own).or(start.rows.last());
            let chance = row.map(|row| row.amount("still_winnable", 1.0));
            Ok(Reading::only_exact(chance.transpose()?))
        })?;
        let thrown_away = mean_over(starts, |start| {
            let row = start.rows.iter().find(is_own);
            let chance = row.map_or(Ok(0.0), |row| row.amount("thrown_away", MOST_THROWN_AWAY));
            Ok(Reading::only_exact(Some(chance?)))
        })?;
        moves.push(Move {
            number: number.into(),
            still_winnable: still_winnable.exact.unwrap_or_default(),
            thrown_away: thrown_away.exact.unwrap_or_default(),
        });
    }
    Ok(moves)
}

/// Keeps the first policy, which is the baseline, and the `top` others that win most in all.
fn keep_best(figure: &mut Figure, all: &mut Vec<Explained>, top: usize) -> Result<()> {
    let policies = group_by(all.iter(), |explained| Ok(explained.spec.clone()))?;
    let mut others = Vec::new();
    for policy in policies.into_iter().skip(1) {
        let lasts = policy.items.iter().filter_map(|own| own.moves.last());
        let wins: f64 = lasts.map(|last| last.still_winnable).sum();
        others.push((policy.key, wins));
    }
    if others.len() > top {
        figure.add_note(format!(
            "Showing the first policy and the best {top} of {} others.",
            others.len()
        ));
        let ranked = ranked(&others, |&(_, wins)| Merit::of_wins(Some(wins)));
        let dropped: HashSet<&String> = ranked[top..].iter().map(|(spec, _)| spec).collect();
        all.retain(|explained| !dropped.contains(&explained.spec));
    }
    Ok(())
}

fn panel(explained: &Explained, y: &Axis, most_x_ticks: usize) -> Panel {
    let mut marks = Vec::new();
    let mut still_winnable = Vec::new();
    for made in &explained.moves {
        still_winnable.push((made.number, made.still_winnable));
        let bottom_left = (made.number - HALF_BAR_WIDTH, 0.0);
        let top_right = (made.number + HALF_BAR_WIDTH, made.thrown_away);
        marks.push(Mark::Bar(bottom_left, top_right, RED));
    }
    marks.extend(Mark::line_with_dots(&still_winnable, BLUE));
    let numbers = explained.moves.iter().map(|made| made.number);
    let x = Axis::linear("move", numbers, Unit::Whole, most_x_ticks);
    Panel::new(x, y.clone(), marks).titled(&explained.spec)
}
