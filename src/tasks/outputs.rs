//! How a kind of job lists its tables and its charts.

use crate::plan::Plan;
use crate::render::charts::{Design, files_of};
use crate::table::{Schema, Table, Tables};

/// The tables and the charts of a kind of job whose findings are a list of `T`.
pub struct Outputs<T: 'static> {
    pub tables: &'static [TableKind<T>],
    /// In the order of a report.
    pub charts: &'static [ChartKind],
}

pub struct TableKind<T> {
    pub schema: Schema,
    /// Whether a plan has this table.
    pub suits: fn(&Plan) -> bool,
    pub fill: fn(&mut Table, &Plan, &[T]),
}

pub struct ChartKind {
    pub design: Design,
    /// Whether a plan that has the design's table can have anything to show.
    pub suits: fn(&Plan) -> bool,
}

pub fn any_plan(_: &Plan) -> bool {
    true
}

/// What can be asked of [`Outputs`] without any findings.
pub trait Listing {
    fn schemas(&self) -> Vec<&'static Schema>;

    fn designs(&self) -> Vec<&'static Design>;

    /// The files of the tables that `plan` has, and of the charts that it can have.
    fn file_names(&self, plan: &Plan, with_charts: bool) -> Vec<String>;
}

impl<T> Outputs<T> {
    /// The tables of a finished job.
    pub fn tables(&self, plan: &Plan, findings: &[T]) -> Tables {
        let mut tables = Tables::new();
        for kind in self.tables.iter().filter(|kind| (kind.suits)(plan)) {
            let mut table = Table::new(&kind.schema, &plan.columns);
            (kind.fill)(&mut table, plan, findings);
            tables.insert(kind.schema.file, table);
        }
        tables
    }
}

impl<T> Listing for Outputs<T> {
    fn schemas(&self) -> Vec<&'static Schema> {
        self.tables.iter().map(|kind| &kind.schema).collect()
    }

    fn designs(&self) -> Vec<&'static Design> {
        self.charts.iter().map(|kind| &kind.design).collect()
    }

    fn file_names(&self, plan: &Plan, with_charts: bool) -> Vec<String> {
        let planned = self.tables.iter().filter(|kind| (kind.suits)(plan));
        let mut names: Vec<String> = planned.map(|kind| kind.schema.file.to_string()).collect();
        for ChartKind { design, suits } in self.charts {
            if with_charts && suits(plan) && names.iter().any(|name| name == design.table) {
                names.extend(files_of(design.name));
            }
        }
        names
    }
}
