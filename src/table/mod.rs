//! Typed tables, from which the CSV files, the charts and the DataFrames are all made.
//!
//! A kind of job declares each of its tables as a [`Schema`], and fills a [`Table`] with [`Cells`].
//! A stored file comes back as the same table through [`parse`].

mod cells;
mod grid;
mod parsing;
mod schema;
mod variant;

pub use cells::{Cells, rounded};
pub use grid::{Files, Table, TableRow, Tables, Values, csv_files};
pub use parsing::{parse, records_under_header};
pub use schema::{Column, PARAMETER_PREFIX, Schema, Subject};
pub use variant::{Variant, parameter_name};
