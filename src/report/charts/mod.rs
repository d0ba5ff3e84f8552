//! Charts. Each is a function from CSV sheets to a [`Figure`], which `render` turns into files.

mod axis;
mod census;
mod distribution;
mod figure;
mod progress;
mod ranking;
mod render;
mod rows;
mod sampling;
mod sweep;
mod text;

use figure::Figure;
use rayon::prelude::*;

use super::table::Row as Line;
use super::{Sheet, Sheets};
use crate::error::Result;
use crate::experiment::Files;
use crate::game::{Board, ProblemKey};

/// What charts need beyond the sheets.
#[derive(Default)]
pub struct Context {
    pub title: Option<String>,
    /// Drawn boards; built-in ones are known by name.
    pub boards: Vec<Board>,
}

/// What a chart is made from: its own sheet, and the others.
struct Data<'a> {
    sheet: &'a Sheet,
    sheets: &'a Sheets,
    compared: &'a rows::Compared,
    boards: &'a [Board],
}

type Design = fn(&Data<'_>) -> Result<Option<Figure>>;

/// Each chart's name, its sheet and its function, which gives `None` if it has nothing to show.
const CHARTS: [(&str, &str, Design); 11] = [
    ("win-rate", "summary.csv", ranking::chart),
    ("sweep", "summary.csv", sweep::chart),
    ("distribution", "distribution.csv", distribution::linear),
    (
        "distribution-log",
        "distribution.csv",
        distribution::logarithmic,
    ),
    ("seeds", "summary.csv", sampling::seeds),
    ("convergence", "convergence.csv", sampling::convergence),
    ("outcomes", "outcomes.csv", census::outcomes),
    ("moves", "moves.csv", census::moves),
    ("finishes", "finishes.csv", census::finishes),
    ("by-move", "by-move.csv", progress::by_move),
    ("learning", "learning.csv", progress::learning),
];

/// The charts that can be made from these tables.
pub(super) fn names<'a>(tables: &'a [&str]) -> impl Iterator<Item = &'static str> + 'a {
    CHARTS
        .iter()
        .filter(|(_, table, _)| tables.contains(table))
        .map(|chart| chart.0)
}

/// A chart of some [`Results`](crate::Results).
#[derive(Clone, Debug)]
pub struct Chart {
    name: &'static str,
    svg: String,
}

impl Chart {
    /// Its name, such as `win-rate`.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The text of an SVG file.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The bytes of a PNG file.
    #[cfg(feature = "png")]
    pub fn png(&self) -> Result<Vec<u8>> {
        render::png(&self.svg)
    }
}

/// Every chart that `sheets` allow.
pub(super) fn all(sheets: &Sheets, context: &Context) -> Result<Vec<Chart>> {
    let compared = &sheets
        .get("comparisons.csv")
        .map(rows::compared)
        .transpose()?
        .unwrap_or_default();
    let mut figures = Vec::new();
    for (name, table, chart) in CHARTS {
        if let Some(sheet) = sheets.get(table) {
            let figure = chart(&Data {
                sheet,
                sheets,
                compared,
                boards: &context.boards,
            })?;
            figures.extend(
                figure
                    .filter(|figure| !figure.rows.is_empty())
                    .map(|figure| (name, figure)),
            );
        }
    }
    figures
        .into_par_iter()
        .map(|(name, figure)| {
            let svg = render::svg(&figure, context.title.as_deref())?;
            Ok(Chart { name, svg })
        })
        .collect()
}

/// Every chart that `sheets` allow, as files.
pub fn draw(sheets: &Sheets, context: &Context) -> Result<Files> {
    let files = all(sheets, context)?
        .into_par_iter()
        .with_max_len(1)
        .map(|chart| {
            Ok([
                #[cfg(feature = "png")]
                (format!("{}.png", chart.name), chart.png()?),
                (format!("{}.svg", chart.name), chart.svg.into_bytes()),
            ])
        });
    Ok(files
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .flatten()
        .collect())
}

/// The items under each key, in the order in which the keys first come.
fn grouped_by<T, K: Clone + Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> Result<K>,
) -> Result<Vec<(K, Vec<T>)>> {
    let (mut groups, mut places) = (Vec::<(K, Vec<T>)>::new(), std::collections::HashMap::new());
    for item in items {
        let place = *places.entry(key(&item)?).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    Ok(groups)
}

/// The lines of each problem of a sheet.
fn by_problem(sheet: &Sheet) -> Result<Vec<(ProblemKey, Vec<Line<'_>>)>> {
    grouped_by(sheet.rows(), Line::problem)
}
