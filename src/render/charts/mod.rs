//! Charts.
//!
//! A chart is made in two steps. Its [`Design`], which belongs to a kind of job, reads tables and
//! gives a [`figure::Figure`], which is plain data. Then `svg` draws that, and `png` renders the SVG.

pub mod axis;
mod design;
pub mod figure;
pub mod group;
mod images;
mod layout;
pub mod naming;
mod options;
#[cfg(feature = "png")]
pub mod png;
pub mod reading;
pub mod scope;
mod selection;
pub mod series;
mod svg;
pub mod text;

pub use design::{Data, Design};
pub use options::{ChartOptions, Context, Size};
use scope::Scope;
pub use selection::Naming;
use selection::Selection;

use peglab_engine::error::Result;
use rayon::prelude::*;

use crate::table::{Files, Table, Tables};

/// The file extensions under which each chart is saved. A report links the first.
const EXTENSIONS: &[&str] = &[
    #[cfg(feature = "png")]
    "png",
    "svg",
];

/// A chart of some [`Results`](crate::Results).
#[derive(Clone, Debug)]
pub struct Chart {
    name: String,
    svg: String,
    #[cfg(feature = "png")]
    has_fixed_size: bool,
}

impl Chart {
    pub(super) fn new(name: String, svg: String) -> Self {
        Self {
            name,
            svg,
            #[cfg(feature = "png")]
            has_fixed_size: false,
        }
    }

    /// Its name, such as `win-rate`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert_eq!(results.charts()?[0].name(), "win-rate");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn name(&self) -> &str {
        &self.name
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
        png::render(&self.svg, self.has_fixed_size).map_err(figure::undrawable)
    }

    pub(super) fn files(self) -> Result<Files> {
        let mut files = Files::new();
        #[cfg(feature = "png")]
        files.insert(format!("{}.png", self.name), self.png()?);
        files.extend(self.svg_file());
        Ok(files)
    }

    pub(super) fn svg_file(self) -> Files {
        Files::from([(format!("{}.svg", self.name), self.svg.into_bytes())])
    }
}

/// The file of a chart that a report links.
pub(super) fn picture_file(name: &str) -> String {
    format!("{name}.{}", EXTENSIONS[0])
}

/// The files that hold the chart or picture of this `name`.
pub fn files_of(name: &str) -> Vec<String> {
    EXTENSIONS
        .iter()
        .map(|extension| format!("{name}.{extension}"))
        .collect()
}

/// The policies and the problems that `context` asks for.
pub(super) fn selection(
    designs: &[&Design],
    tables: &Tables,
    context: &Context,
) -> Result<(Selection, Scope)> {
    let mut drawn = Vec::new();
    for design in designs {
        drawn.extend(tables.get(design.table).map(|table| (table, design.naming)));
    }
    let selection = Selection::of(&context.only, &drawn, &context.roles)?;
    let tables: Vec<&Table> = drawn.iter().map(|&(table, _)| table).collect();
    Ok((selection, Scope::of(&tables, context)?))
}

/// Every chart of these `designs` that has something to show.
pub(super) fn all(designs: &[&Design], tables: &Tables, context: &Context) -> Result<Vec<Chart>> {
    let (selection, scope) = selection(designs, tables, context)?;
    let top = context
        .top
        .min(context.size.map_or(usize::MAX, layout::most_rows));
    let mut figures = Vec::new();
    for design in designs {
        let Some(table) = tables.get(design.table) else {
            continue;
        };
        let figure = (design.figure)(&Data {
            table,
            all_tables: tables,
            context,
            scope: &scope,
            selection: &selection,
            top,
        })?;
        if !figure.strips.is_empty() {
            figures.push((design.name, figure));
        }
    }
    figures
        .into_par_iter()
        .map(|(name, figure)| {
            let svg = svg::draw(&figure, context.title.as_deref(), context.size)?;
            Ok(Chart {
                name: name.to_string(),
                svg,
                #[cfg(feature = "png")]
                has_fixed_size: context.size.is_some(),
            })
        })
        .collect()
}

/// The files of every chart that has something to show.
pub fn draw(designs: &[&Design], tables: &Tables, context: &Context) -> Result<Files> {
    let files: Vec<Files> = all(designs, tables, context)?
        .into_par_iter()
        .with_max_len(1)
        .map(Chart::files)
        .collect::<Result<_>>()?;
    Ok(files.into_iter().flatten().collect())
}
