//! The tables and charts of one finished job.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::quote;

use super::charts::{self, Chart, ChartOptions, Context, Selection};
use crate::plan::record::Files;
use crate::table::{self, Table, Tables};
use crate::tasks::run::tables::games::GAMES;

/// The tables of a finished experiment, and the charts that can be drawn from them.
pub struct Results {
    /// CSV files that fill `tables` on first use, so that a job which only saves them never
    /// pays for parsing.
    unparsed: Files,
    tables: OnceLock<Result<Tables>>,
    context: Context,
    stored_games: Option<StoredTable>,
    report: Option<String>,
}

/// A table that may be large, and stays in its file until it is asked for.
struct StoredTable {
    path: PathBuf,
    read: fn(&Path) -> Result<Table>,
    table: OnceLock<Result<Table>>,
}

impl Results {
    pub(crate) fn new(tables: Tables, context: Context) -> Self {
        Self {
            unparsed: Files::new(),
            tables: OnceLock::from(Ok(tables)),
            context,
            stored_games: None,
            report: None,
        }
    }

    /// From the bytes of CSV files.
    pub(crate) fn from_tables(tables: Files, context: Context) -> Self {
        Self {
            unparsed: tables,
            tables: OnceLock::new(),
            context,
            stored_games: None,
            report: None,
        }
    }

    /// With the table `games`, which `read` is to take from `path` on first use.
    pub(crate) fn with_games(mut self, path: PathBuf, read: fn(&Path) -> Result<Table>) -> Self {
        let table = OnceLock::new();
        self.stored_games = Some(StoredTable { path, read, table });
        self
    }

    /// The table with this name, such as `summary`. The error lists the tables that there are.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert_eq!(results.table("summary")?.rows().count(), 15);
    /// assert!(results.table("learning").is_err());
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn table(&self, name: &str) -> Result<&Table> {
        let tables = self.tables()?;
        let stem = name.trim_end_matches(".csv");
        let file = format!("{stem}.csv");
        if let Some(stored) = &self.stored_games
            && file == GAMES
        {
            let table = stored.table.get_or_init(|| (stored.read)(&stored.path));
            return table.as_ref().map_err(Error::clone);
        }
        match tables.get(&file) {
            Some(table) => Ok(table),
            None => Err(missing(
                "table",
                name,
                self.table_names()?.iter().map(String::as_str).collect(),
            )),
        }
    }

    /// The names that [`Self::table`] takes.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().games(0).run(&Limits::default())?;
    /// assert!(results.table_names()?.contains(&"summary".to_string()));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn table_names(&self) -> Result<Vec<String>> {
        let stored = self.stored_games.as_ref().map(|_| GAMES);
        let files = self.tables()?.keys().map(String::as_str).chain(stored);
        Ok(files
            .map(|file| file.trim_end_matches(".csv").to_string())
            .collect())
    }

    /// The name and the bytes of each CSV file, as a run into a folder would write them. Results that
    /// were loaded have none.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().games(0).run(&Limits::default())?;
    /// let mut files = results.csv_files();
    /// assert!(files.any(|(name, bytes)| name == "summary.csv" && bytes.starts_with(b"board,")));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn csv_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self.unparsed.iter();
        files.map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
    }

    /// What `report.md` says, without its charts. Results that were loaded have none.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().games(0).run(&Limits::default())?;
    /// assert!(results.report().is_some_and(|text| text.contains("max-next-moves")));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn report(&self) -> Option<&str> {
        self.report.as_deref()
    }

    pub(crate) fn with_report(mut self, report: String) -> Self {
        self.report = Some(report);
        self
    }

    /// The chart with this name, such as `sweep`. The error lists the charts that there are.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert!(results.chart("sweep")?.svg().contains("Results across the sweep"));
    /// assert!(results.chart("pie").unwrap_err().to_string().contains("win-rate, sweep"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn chart(&self, name: &str) -> Result<Chart> {
        let charts = self.charts()?;
        match charts.iter().find(|chart| chart.name() == name) {
            Some(chart) => Ok(chart.clone()),
            None => Err(missing(
                "chart",
                name,
                charts.iter().map(Chart::name).collect(),
            )),
        }
    }

    /// Every chart that has something to show.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// # let results = Experiment::load("keltch")?.games(0).run(&Limits::default())?;
    /// assert!(results.charts()?.iter().any(|chart| chart.name() == "outcomes"));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn charts(&self) -> Result<Vec<Chart>> {
        charts::all(self.tables()?, &self.context)
    }

    /// The same results, whose charts follow `options`. [`ChartOptions`] has an example.
    ///
    /// # Errors
    /// If an option is out of range, or a label is not among the results.
    pub fn with_chart_options(mut self, options: &ChartOptions) -> Result<Self> {
        options.apply(&mut self.context)?;
        Selection::of(&self.context.only, self.tables()?)?;
        Ok(self)
    }

    /// Every chart as SVG, and with the `png` feature also as PNG.
    pub(crate) fn chart_files(&self) -> Result<Files> {
        charts::draw(self.tables()?, &self.context)
    }

    fn tables(&self) -> Result<&Tables> {
        let tables = self.tables.get_or_init(|| table::parse_all(&self.unparsed));
        tables.as_ref().map_err(Error::clone)
    }
}

fn missing(kind: &str, name: &str, names: Vec<&str>) -> Error {
    let error = Error::input(format!("these results have no {kind} {}", quote(name)));
    if names.is_empty() {
        return error;
    }
    error.help(format!("choose one of {}", names.join(", ")))
}
