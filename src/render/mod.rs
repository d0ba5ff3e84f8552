//! Results as CSV, charts, Markdown and terminal tables. Nothing here writes a file or prints.
//!
//! `export` turns what a job found into CSV files, and `narrative` turns it into a [`Document`].
//! Charts are drawn from the CSV files alone, which `table` reads back, so that a folder of results
//! gives the same charts as the job that wrote it.

pub mod charts;
mod document;
pub mod json;
mod picture;
mod proof;
mod results;
pub mod words;

pub use charts::{Chart, ChartOptions, Context, Size, chart_files, draw};
pub use document::Document;
pub use picture::Picture;
#[cfg(feature = "png")]
pub use picture::Pixels;
pub use proof::{reason, show_proof};
pub use results::Results;
pub use words::{chance, grouped, pegs_left, plural};

use peglab_engine::error::Result;
use peglab_engine::game::Problem;
use peglab_engine::learn::{Evaluation, LearnerKind, TrainingRun};

use crate::plan::Plan;
use crate::plan::record::{Files, RECORD};
use crate::table::{self, export};
use crate::tasks::Task;
use crate::tasks::run::tables::games::GAMES;

pub const REPORT: &str = "report.md";

/// The training of every kind of learner on one problem, and the policies that it is set beside.
pub struct Training {
    pub problem: Problem,
    pub runs: Vec<(LearnerKind, TrainingRun)>,
    /// By `spec`.
    pub baselines: Vec<(&'static str, Evaluation)>,
}

/// The names of all the files that the results of `plan` can have, but for models and the checkpoint.
pub fn file_names(plan: &Plan, with_charts: bool) -> Vec<String> {
    let tables = export::names(plan);
    let mut names: Vec<String> = tables.iter().map(ToString::to_string).collect();
    names.push(REPORT.to_string());
    names.push(RECORD.to_string());
    if matches!(&plan.task, Task::Run(run) if run.saved_games() > 0) {
        names.push(GAMES.to_string());
    }
    if with_charts {
        names.extend(charts::file_names(plan, &tables));
    }
    if with_charts && matches!(&plan.task, Task::Run(run) if run.explain) {
        names.extend(picture_files());
    }
    names
}

/// The files that the pictures of a report can have.
pub fn picture_files() -> impl Iterator<Item = String> {
    document::picture_names().flat_map(|name| charts::files_of(&name))
}

/// The tables with their report, and with their charts if there is a `context` to draw them in.
pub fn complete(
    tables: Files,
    title: &str,
    document: &Document,
    context: Option<&Context>,
) -> Result<Files> {
    let charts = match context {
        Some(context) => draw(&table::parse_all(&tables)?, context)?,
        None => Files::new(),
    };
    let drawn = charts::names().filter(|name| charts.contains_key(&charts::picture_file(name)));
    let report = document.markdown(title, drawn);

    let mut files = tables;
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
