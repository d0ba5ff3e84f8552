//! The tables and the charts of all kinds of job, for a folder whose kind is not known.

use super::kind::Kind;
use super::outputs::Listing;
use super::{estimate, puzzles, run, set, train, tune};
use crate::render::charts::files_of;
use crate::render::{Design, Sheets, picture_files};
use crate::table::{Schema, Tables};

pub fn outputs_of(kind: Kind) -> &'static dyn Listing {
    match kind {
        Kind::Run => &run::outputs::OUTPUTS,
        Kind::Estimate => &estimate::outputs::OUTPUTS,
        Kind::Tune => &tune::outputs::OUTPUTS,
        Kind::Train => &train::outputs::OUTPUTS,
        Kind::Puzzles => &puzzles::outputs::OUTPUTS,
    }
}

pub fn schemas() -> impl Iterator<Item = &'static Schema> {
    Kind::ALL
        .into_iter()
        .flat_map(|kind| outputs_of(kind).schemas())
}

pub fn designs() -> Vec<&'static Design> {
    let of_kind = |kind| outputs_of(kind).designs();
    Kind::ALL.into_iter().flat_map(of_kind).collect()
}

/// The `usual` designs, unless the tables are of a set of puzzles, which are too many to draw one by one.
pub fn suited_to(tables: &Tables, usual: Vec<&'static Design>) -> Vec<&'static Design> {
    if tables.contains_key(set::SCHEMA.file) {
        vec![&set::DESIGN]
    } else {
        usual
    }
}

/// Every file that a table, a chart or a picture can have.
pub fn file_names() -> impl Iterator<Item = String> {
    let tables = schemas().map(|schema| schema.file.to_string());
    let charts = designs()
        .into_iter()
        .flat_map(|design| files_of(design.name));
    tables
        .chain(charts)
        .chain(picture_files())
        .chain(Sheets::first_files())
}
