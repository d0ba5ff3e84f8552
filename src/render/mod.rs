//! Results as charts, Markdown and terminal tables. Nothing here writes a file or prints, or knows
//! any kind of job.
//!
//! A job's prose is a [`Document`]. Its charts are drawn from its tables, so that a folder of
//! results gives the same charts as the job that wrote it.

pub mod charts;
mod document;
mod files;
pub mod json;
pub mod mean;
pub mod merit;
mod model;
mod picture;
mod proof;
mod results;
pub mod words;

pub use charts::{Chart, ChartOptions, Context, Design, Size};
pub use document::{Document, SCREEN_WIDTH};
pub use files::{REPORT, complete};
pub use model::TrainedModel;
#[cfg(feature = "png")]
pub use picture::Pixels;
pub use picture::{Outline, Picture, Sheets};
pub use proof::{reason, show_proof};
pub use results::Results;
pub use words::{chance, grouped, pegs_left, plural};

/// The files that the pictures of a report can have.
pub fn picture_files() -> impl Iterator<Item = String> {
    document::picture_names().flat_map(|name| charts::files_of(&name))
}
