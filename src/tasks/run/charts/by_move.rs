//! `by-move`: the chance that a win is still possible, through the moves of a game.

use std::collections::HashSet;

use peglab_engine::error::Result;

use crate::render::charts::axis::{Axis, Unit};
use crate::render::charts::figure::{BLUE, Figure, MOST_PANELS, Mark, Panel, RED, Symbol};
use crate::render::charts::group::{Group, group_by};
use crate::render::charts::reading::MOST_PEGS;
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

/// What one panel is about.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Subject {
    problem: String,
    spec: String,
}

type Explained<'a> = Group<Subject, TableRow<'a>>;

fn design(data: &Data<'_>) -> Result<Figure> {
    let mut figure = Figure::new("When the win is thrown away");
    figure.add_key(
        Symbol::Line(BLUE),
        "a win is still possible after this move",
    );
    figure.add_key(Symbol::Bar(RED), "this move lost it");
    let mut all = group_by(data.table.rows(), subject)?;
    all.retain(|explained| data.selection.has_spec(&explained.key.spec));
    keep_best(&mut figure, &mut all, data.top)?;
    let all = figure.keep_first(all, 2 * MOST_PANELS, "rows");
    let y = chance_axis(&all)?;
    let most_x_ticks = if all.len() == 1 { 20 } else { 8 };

    // Panels are gathered under their problem, unless all are of one policy.
    let has_one_policy = all
        .iter()
        .all(|explained| explained.key.spec == all[0].key.spec);
    let sections = group_by(&all, |Group { key, .. }| {
        Ok(if has_one_policy {
            &key.spec
        } else {
            &key.problem
        })
    })?;
    for section in sections {
        let mut panels = Vec::new();
        for Group { key, items } in section.items {
            let title = if has_one_policy {
                &key.problem
            } else {
                &key.spec
            };
            panels.push(panel(items, &y, most_x_ticks)?.titled(title));
        }
        figure.add_grid(Some(section.key.clone()), panels);
    }
    Ok(figure)
}

/// Keeps the first policy, which is the baseline, and the `top` others that win most in all.
fn keep_best(figure: &mut Figure, all: &mut Vec<Explained<'_>>, top: usize) -> Result<()> {
    let policies = group_by(all.iter(), |explained| Ok(explained.key.spec.clone()))?;
    let mut others = Vec::new();
    for policy in policies.into_iter().skip(1) {
        let mut wins = 0.0;
        for last in policy
            .items
            .iter()
            .filter_map(|explained| explained.items.last())
        {
            wins += last.amount("still_winnable", 1.0)?;
        }
        others.push((policy.key, wins));
    }
    if others.len() > top {
        figure.add_note(format!(
            "Showing the first policy and the best {top} of {} others.",
            others.len()
        ));
        let ranked = ranked(&others, |&(_, wins)| Merit::of_wins(Some(wins)));
        let dropped: HashSet<&String> = ranked[top..].iter().map(|(spec, _)| spec).collect();
        all.retain(|explained| !dropped.contains(&explained.key.spec));
    }
    Ok(())
}

fn subject(row: &TableRow<'_>) -> Result<Subject> {
    Ok(Subject {
        problem: row.problem()?.to_string(),
        spec: row.text("spec")?.to_string(),
    })
}

fn chance_axis(all: &[Explained<'_>]) -> Result<Axis> {
    let mut chances = Vec::new();
    for row in all.iter().flat_map(|explained| &explained.items) {
        chances.push(row.amount("still_winnable", 1.0)?);
    }
    let most_ticks = if all.len() > 9 { 4 } else { 8 };
    Ok(Axis::of_rates("chance", &chances, &[0.0, 1.0], most_ticks))
}

fn panel(rows: &[TableRow<'_>], y: &Axis, most_x_ticks: usize) -> Result<Panel> {
    let mut marks = Vec::new();
    let mut still_winnable = Vec::new();
    for row in rows {
        let made = row.amount("move", MOST_PEGS)?;
        still_winnable.push((made, row.amount("still_winnable", 1.0)?));
        let thrown_away = row.amount("thrown_away", MOST_THROWN_AWAY)?;
        let bottom_left = (made - HALF_BAR_WIDTH, 0.0);
        let top_right = (made + HALF_BAR_WIDTH, thrown_away);
        marks.push(Mark::Bar(bottom_left, top_right, RED));
    }
    marks.extend(Mark::line_with_dots(&still_winnable, BLUE));
    let moves = still_winnable.iter().map(|&(made, _)| made);
    let x = Axis::linear("move", moves, Unit::Whole, most_x_ticks);
    Ok(Panel::new(x, y.clone(), marks))
}
