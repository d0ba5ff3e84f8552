//! Results as CSV, charts, Markdown and terminal tables. Nothing here writes a file or prints.

mod charts;
mod document;
mod narrative;
mod results;
mod table;
mod tables;
mod words;

use std::collections::BTreeMap;

pub use charts::{Chart, Context, draw};
pub use document::Document;
pub use narrative::{misfits, of_courses, of_forecast, of_groups};
pub use results::Results;
pub use table::{Row, Table, Table as Sheet, Tables as Sheets};
pub use tables::{TABLES, Training, learning_tables, result_tables};
pub use words::{chance, grouped, pegs_left, plural};

use crate::error::{Result, Source};
use crate::experiment::{Files, Plan, RECORD};

const REPORT: &str = "report.md";

/// The names of all the files that the results of `plan` can have, but for models and the checkpoint.
pub fn file_names(plan: &Plan, with_charts: bool) -> Vec<String> {
    let tables = tables::names(plan);
    let is_drawn = |name: &str| {
        with_charts
            && (name != "sweep" || !plan.columns.is_empty())
            && (name != "seeds" || plan.seeds.len() > 1)
    };
    let charts = charts::names(&tables)
        .filter(|name| is_drawn(name))
        .flat_map(|name| [format!("{name}.png"), format!("{name}.svg")]);
    tables
        .iter()
        .chain(&[REPORT, RECORD])
        .map(|name| name.to_string())
        .chain(charts)
        .collect()
}

/// The tables with their report, and with their charts if there is a `context` to draw them in.
/// Charts are drawn from the tables' text, just as `plot` draws them.
pub fn complete(
    mut tables: Files,
    title: &str,
    document: &Document,
    context: Option<&Context>,
) -> Result<Files> {
    let sheet = |(name, bytes): (&String, &Vec<u8>)| {
        Ok((
            name.clone(),
            Sheet::parse(Source {
                name: name.clone(),
                text: String::from_utf8_lossy(bytes).into_owned(),
            })?,
        ))
    };
    let charts = match context {
        Some(context) => draw(
            &tables.iter().map(sheet).collect::<Result<Sheets>>()?,
            context,
        )?,
        None => BTreeMap::new(),
    };
    let pictures =
        charts::names(&TABLES).filter(|name| charts.contains_key(&format!("{name}.png")));
    tables.insert(
        REPORT.to_string(),
        document.markdown(title, pictures).into_bytes(),
    );
    tables.extend(charts);
    Ok(tables)
}
