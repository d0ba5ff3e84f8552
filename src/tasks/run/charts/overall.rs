//! The first part of `win-rate`, with several starts: each policy's score over all of them.

use std::collections::HashMap;

use peglab_engine::error::Result;
use peglab_engine::stats::weighted_mean;

use super::ceiling::{self, Standing};
use super::list::{strip_height, value_column};
use super::pooling::Summary;
use crate::render::charts::Data;
use crate::render::charts::axis::Axis;
use crate::render::charts::figure::{
    Figure, GREEN, MOST_PANELS, Mark, ORANGE, Panel, SILVER, Side, Symbol,
};
use crate::render::charts::group::group_by;
use crate::render::charts::reading::MOST_PEGS;
use crate::render::charts::series::Contest;
use crate::render::merit::{Merit, Metric, ranked};
use crate::table::{Table, Variant};
use crate::tasks::ceilings::Stored;
use crate::tasks::run::tables::policies::OVERALL;

/// One row of `overall.csv`.
struct Score {
    caption: String,
    mean: Merit,
    worst_win_rate: Option<f64>,
    is_exact: bool,
    ceiling: Option<f64>,
}

/// Adds a strip for each board, if the results have overall scores.
pub(super) fn add_strips(
    figure: &mut Figure,
    data: &Data<'_>,
    contests: &[Contest<Summary>],
    ceilings: &Stored,
) -> Result<()> {
    let Some(table) = data.all_tables.get(OVERALL.schema.file) else {
        return Ok(());
    };
    let mut boards = Vec::new();
    for board in group_by(contests, |contest| Ok(&contest.problem.board))? {
        let ceiling = |variant: &Variant| mean_ceiling(data, ceilings, &board.items, variant);
        if board.items.len() > 1
            && let Some(scores) = scores(table, board.items[0], ceiling)?
        {
            boards.push(scores);
        }
    }
    let mut boards = figure.keep_first(boards, MOST_PANELS, "boards");
    let mut means = Vec::new();
    let mut worst = Vec::new();
    for board in &mut boards {
        board.keep_best(figure, data.top, " over all starts", |score| score.mean);
        for score in &board.policies {
            means.extend(score.mean.win_rate);
            means.extend(score.ceiling);
            worst.extend(score.worst_win_rate);
        }
    }
    let x = Axis::of_rates("win rate", &means, &worst, 6);
    for board in boards {
        let ranked = ranked(&board.policies, |score| score.mean);
        let mut heading = format!("{}, over all starts", board.problem.board);
        if ranked.iter().all(|score| score.is_exact) {
            heading += " (exact)";
        }
        let panel = panel(figure, &ranked, x.clone());
        figure.add_strip(&heading, strip_height(ranked.len()), vec![panel]);
    }
    Ok(())
}

/// That of a row over the `starts` of one board, if each has its own.
fn mean_ceiling(
    data: &Data<'_>,
    ceilings: &Stored,
    starts: &[&Contest<Summary>],
    variant: &Variant,
) -> Option<f64> {
    let mut values = Vec::new();
    let mut weights = Vec::new();
    for start in starts {
        let ceiling = ceilings.of_row(&start.problem, variant)?;
        if let Some(&weight) = data.weights.get(&start.problem) {
            values.push(ceiling.win_rate);
            weights.push(weight as f64);
        }
    }
    (!values.is_empty()).then(|| weighted_mean(values, weights))
}

/// The scores of the policies of `contest`, on its board. There are none if any is missing.
fn scores(
    table: &Table,
    contest: &Contest<Summary>,
    ceiling: impl Fn(&Variant) -> Option<f64>,
) -> Result<Option<Contest<Score>>> {
    let mut rows = HashMap::new();
    for row in table.rows() {
        if row.text("board")? == contest.problem.board {
            rows.insert(row.variant()?.name(), row);
        }
    }
    let has_row = |policy: &Summary| rows.contains_key(&policy.variant.name());
    if !contest.policies.iter().all(has_row) {
        return Ok(None);
    }
    let scores = contest.try_map(|policy| {
        let row = rows[&policy.variant.name()];
        Ok(Score {
            caption: policy.caption.clone(),
            mean: Merit {
                win_rate: row.optional_amount("mean_win_rate", 1.0)?,
                mean_pegs: row.optional_amount("mean_pegs", MOST_PEGS)?,
            },
            worst_win_rate: row.optional_amount("worst_win_rate", 1.0)?,
            is_exact: row.is_true("is_exact")?,
            ceiling: ceiling(&policy.variant),
        })
    })?;
    Ok(Some(scores))
}

fn panel(figure: &mut Figure, ranked: &[&Score], x: Axis) -> Panel {
    figure.add_key(Symbol::Dot(GREEN), "mean of the starts");
    figure.add_key(Symbol::Dot(ORANGE), "worst start");
    let standing = |score: &&Score| Standing {
        value: score.mean.win_rate,
        is_exact: score.is_exact,
        ceiling: score.ceiling,
    };
    let standings: Vec<Standing> = ranked.iter().map(standing).collect();
    let mut marks = ceiling::marks(figure, &standings);
    for (rank, score) in ranked.iter().enumerate() {
        let height = Axis::height_in_list(rank);
        if let Some(mean) = score.mean.win_rate
            && let Some(worst) = score.worst_win_rate
        {
            marks.push(Mark::Line(vec![(worst, height), (mean, height)], SILVER));
            marks.push(Mark::Dot((worst, height), ORANGE));
            marks.push(Mark::Dot((mean, height), GREEN));
        }
    }
    let values =
        |of: fn(&Score) -> Option<f64>| ranked.iter().map(move |score| (of(score), score.is_exact));
    let means = values(|score| score.mean.win_rate);
    let worst = values(|score| score.worst_win_rate);
    let pegs = values(|score| score.mean.mean_pegs);
    let names = ranked.iter().map(|score| score.caption.clone());
    let mut panel = Panel::of_list(x, names, marks);
    let mut columns = vec![value_column(figure, "mean", means, Metric::WinRate)];
    columns.extend(ceiling::columns(figure, &standings));
    columns.push(value_column(figure, "worst", worst, Metric::WinRate));
    columns.push(value_column(figure, "pegs left", pegs, Metric::MeanPegs));
    panel.side = Side::Values(columns);
    panel
}
