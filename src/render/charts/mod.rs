//! Charts.
//!
//! A chart is made in two steps. Its *design*, a function listed in [`CHARTS`], reads CSV tables and
//! gives a [`Figure`], which is plain data. Then `svg` draws that figure, and `png` renders the SVG.

pub mod axis;
pub mod figure;
pub mod group;
mod layout;
mod naming;
mod options;
#[cfg(feature = "png")]
pub mod png;
pub mod reading;
mod selection;
pub mod series;
mod svg;
pub mod text;

use figure::Figure;
pub use options::{ChartOptions, Size};
pub(super) use selection::Selection;
use series::Challengers;

use std::fmt::Display;

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::game::Board;
use rayon::prelude::*;

use crate::plan::Plan;
use crate::plan::record::Files;
use crate::settings::DEFAULT_TOP;
use crate::table::{Table, Tables};
use crate::tasks::estimate::chart as walks;
use crate::tasks::run::charts::{
    by_move, census, convergence, distribution, finishes, ranking, sweep,
};
use crate::tasks::train::chart as learning;
use crate::tasks::tune::chart as tuning;

/// The file extensions under which each chart is saved. A report links the first.
const EXTENSIONS: &[&str] = &[
    #[cfg(feature = "png")]
    "png",
    "svg",
];

/// What charts need beyond the tables.
pub struct Context {
    pub title: Option<String>,
    /// Drawn boards; built-in ones are known by name.
    pub boards: Vec<Board>,
    /// The most policies that a chart shows beside the baseline.
    pub top: usize,
    /// The labels, names or specs of the rows to show. Without any, all are shown.
    pub only: Vec<String>,
    pub size: Option<Size>,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            title: None,
            boards: Vec::new(),
            top: DEFAULT_TOP,
            only: Vec::new(),
            size: None,
        }
    }
}

/// A chart of some [`Results`](crate::Results).
#[derive(Clone, Debug)]
pub struct Chart {
    name: &'static str,
    svg: String,
    #[cfg(feature = "png")]
    has_fixed_size: bool,
}

impl Chart {
    /// Its name, such as `win-rate`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert_eq!(results.charts()?[0].name(), "win-rate");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn name(&self) -> &str {
        self.name
    }

    /// The text of an SVG file.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert!(results.chart("outcomes")?.svg().starts_with("<svg"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The bytes of a PNG file. This needs the `png` feature.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert!(results.chart("outcomes")?.png()?.starts_with(b"\x89PNG"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    #[cfg(feature = "png")]
    pub fn png(&self) -> Result<Vec<u8>> {
        png::render(&self.svg, self.has_fixed_size).map_err(undrawable)
    }

    fn files(self) -> Result<Files> {
        let mut files = Files::new();
        #[cfg(feature = "png")]
        files.insert(format!("{}.png", self.name), self.png()?);
        files.insert(format!("{}.svg", self.name), self.svg.into_bytes());
        Ok(files)
    }
}

/// What a design reads.
pub struct Data<'a> {
    /// The table that its row of [`CHARTS`] names.
    pub table: &'a Table,
    pub all_tables: &'a Tables,
    challengers: &'a Challengers,
    pub boards: &'a [Board],
    pub selection: &'a Selection,
    /// The most policies to show beside the baseline.
    pub top: usize,
    pub has_fixed_size: bool,
}

struct ChartKind {
    name: &'static str,
    table: &'static str,
    /// Gives a figure without panels if there is nothing to show.
    design: fn(&Data<'_>) -> Result<Figure>,
    /// Whether a plan that writes the table can have anything to show.
    suits: fn(&Plan) -> bool,
}

/// Every chart, in the order of a report.
const CHARTS: [ChartKind; 13] = [
    ChartKind {
        name: "win-rate",
        table: "summary.csv",
        design: ranking::design,
        suits: any_plan,
    },
    ChartKind {
        name: "sweep",
        table: "summary.csv",
        design: sweep::design,
        suits: |plan| !plan.columns.is_empty(),
    },
    ChartKind {
        name: "distribution",
        table: "distribution.csv",
        design: distribution::linear,
        suits: any_plan,
    },
    ChartKind {
        name: "distribution-log",
        table: "distribution.csv",
        design: distribution::logarithmic,
        suits: any_plan,
    },
    ChartKind {
        name: "seeds",
        table: "summary.csv",
        design: convergence::by_seed,
        suits: |plan| plan.seeds.len() > 1,
    },
    ChartKind {
        name: "convergence",
        table: "convergence.csv",
        design: convergence::by_games,
        suits: any_plan,
    },
    ChartKind {
        name: "outcomes",
        table: "outcomes.csv",
        design: census::outcomes,
        suits: any_plan,
    },
    ChartKind {
        name: "moves",
        table: "moves.csv",
        design: census::moves,
        suits: any_plan,
    },
    ChartKind {
        name: "finishes",
        table: "finishes.csv",
        design: finishes::design,
        suits: any_plan,
    },
    ChartKind {
        name: "by-move",
        table: "by-move.csv",
        design: by_move::design,
        suits: any_plan,
    },
    ChartKind {
        name: "learning",
        table: "learning.csv",
        design: learning::design,
        suits: any_plan,
    },
    ChartKind {
        name: "tuning",
        table: "tuning.csv",
        design: tuning::design,
        suits: any_plan,
    },
    ChartKind {
        name: "walks",
        table: "walks.csv",
        design: walks::design,
        suits: any_plan,
    },
];

fn any_plan(_: &Plan) -> bool {
    true
}

/// The name of every chart, in the order of a report.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    CHARTS.iter().map(|kind| kind.name)
}

/// The file of a chart that a report links.
pub(super) fn picture_file(name: &str) -> String {
    format!("{name}.{}", EXTENSIONS[0])
}

/// The name of every file that a chart can have.
pub fn chart_files() -> impl Iterator<Item = String> {
    names().flat_map(files_of)
}

/// The files that hold the chart or picture of this `name`.
pub fn files_of(name: &str) -> Vec<String> {
    EXTENSIONS
        .iter()
        .map(|extension| format!("{name}.{extension}"))
        .collect()
}

/// The chart files that `plan`, which writes these `tables`, can have.
pub(super) fn file_names(plan: &Plan, tables: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for kind in &CHARTS {
        if tables.contains(&kind.table) && (kind.suits)(plan) {
            for extension in EXTENSIONS {
                names.push(format!("{}.{extension}", kind.name));
            }
        }
    }
    names
}

/// Every chart that has something to show.
pub(super) fn all(tables: &Tables, context: &Context) -> Result<Vec<Chart>> {
    let challengers = match tables.get("comparisons.csv") {
        Some(comparisons) => series::challengers(comparisons)?,
        None => Challengers::new(),
    };
    let selection = Selection::of(&context.only, tables)?;
    let top = context
        .top
        .min(context.size.map_or(usize::MAX, layout::most_rows));
    let mut figures = Vec::new();
    for kind in &CHARTS {
        let Some(table) = tables.get(kind.table) else {
            continue;
        };
        let figure = (kind.design)(&Data {
            table,
            all_tables: tables,
            challengers: &challengers,
            boards: &context.boards,
            selection: &selection,
            top,
            has_fixed_size: context.size.is_some(),
        })?;
        if !figure.strips.is_empty() {
            figures.push((kind.name, figure));
        }
    }
    figures
        .into_par_iter()
        .map(|(name, figure)| {
            let svg = svg::draw(&figure, context.title.as_deref(), context.size)?;
            Ok(Chart {
                name,
                svg,
                #[cfg(feature = "png")]
                has_fixed_size: context.size.is_some(),
            })
        })
        .collect()
}

/// The files of every chart that has something to show.
pub fn draw(tables: &Tables, context: &Context) -> Result<Files> {
    let files: Vec<Files> = all(tables, context)?
        .into_par_iter()
        .with_max_len(1)
        .map(Chart::files)
        .collect::<Result<_>>()?;
    Ok(files.into_iter().flatten().collect())
}

fn undrawable(cause: impl Display) -> Error {
    Error::failed(format!("cannot draw a chart: {cause}")).skipped_with(Setting::NoCharts)
}
