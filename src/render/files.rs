//! Results as the files of a folder.

use peglab_engine::error::Result;

use super::charts::{self, Context, Design};
use super::document::Document;
use super::picture::Sheets;
use crate::table::{Files, Tables, csv_files};

pub const REPORT: &str = "report.md";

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
        charts = charts::draw(designs, tables, context)?;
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
