//! Results as charts, Markdown and terminal tables. Nothing here writes a file or prints, or knows
//! any kind of job.
//!
//! A job's prose is a [`Document`]. Its charts are drawn from its tables, so that a folder of
//! results gives the same charts as the job that wrote it.

pub mod charts;
mod document;
pub mod json;
pub mod mean;
pub mod merit;
mod model;
mod picture;
mod proof;
mod results;
pub mod words;

pub use charts::{Chart, ChartOptions, Context, Design, Size, draw};
pub use document::{Document, SCREEN_WIDTH};
pub use model::TrainedModel;
#[cfg(feature = "png")]
pub use picture::Pixels;
pub use picture::{Picture, Sheets};
pub use proof::{reason, show_proof};
pub use results::Results;
pub use words::{chance, grouped, pegs_left, plural};

use peglab_engine::error::Result;

use crate::table::{Files, Tables, csv_files};

pub const REPORT: &str = "report.md";

/// The files that the pictures of a report can have.
pub fn picture_files() -> impl Iterator<Item = String> {
    document::picture_names().flat_map(|name| charts::files_of(&name))
}

/// The files of the tables and of their report, and of their charts and `sheets` if there is a `context`.
pub fn complete(
    tables: &Tables,
    designs: &[&Design],
    title: &str,
    document: &Document,
    sheets: &Sheets,
    context: Option<&Context>,
) -> Result<Files> {
    let mut charts = Files::new();
    if let Some(context) = context {
        charts = draw(designs, tables, context)?;
        charts.extend(sheets.files(context.title.as_deref())?);
    }
    let names = designs
        .iter()
        .map(|design| design.name)
        .chain(sheets.names());
    let drawn = names.filter(|name| charts.contains_key(&charts::picture_file(name)));
    let report = document.markdown(title, drawn);

    let mut files = csv_files(tables);
    files.insert(REPORT.to_string(), report.into_bytes());
    if !charts.is_empty() {
        for (name, picture) in document.pictures() {
            files.insert(format!("{name}.svg"), picture.svg().into());
            #[cfg(feature = "png")]
            files.insert(format!("{name}.png"), picture.png()?);
        }
    }
    files.extend(charts);
    Ok(files)
}
