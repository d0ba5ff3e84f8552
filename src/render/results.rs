//! The tables and charts of one finished job.

use std::sync::OnceLock;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::quote;

use super::charts::{self, Chart, ChartOptions, Context, Design};
use super::document::Document;
use super::files::complete;
use super::model::TrainedModel;
use super::picture::Sheets;
use crate::table::{self, Files, Table, Tables};

/// The tables of a finished experiment, and the charts that can be drawn from them.
pub struct Results {
    tables: Tables,
    stored: Option<StoredTable>,
    /// Written on first use.
    csv_files: OnceLock<Files>,
    designs: Vec<&'static Design>,
    context: Context,
    report: Option<String>,
    /// Results that were loaded have none.
    account: Option<Account>,
    models: Vec<TrainedModel>,
    sheets: Sheets,
}

/// What a job tells beside its tables.
struct Account {
    title: String,
    document: Document,
    /// The files that run it again.
    record: Files,
}

/// A table that may be large, and stays in its file until it is asked for.
struct StoredTable {
    file: &'static str,
    read: Box<dyn Fn() -> Result<Table> + Send + Sync>,
    table: OnceLock<Result<Table>>,
}

impl Results {
    pub(crate) fn new(tables: Tables, designs: Vec<&'static Design>, context: Context) -> Self {
        Self {
            tables,
            stored: None,
            csv_files: OnceLock::new(),
            designs,
            context,
            report: None,
            account: None,
            models: Vec::new(),
            sheets: Sheets::default(),
        }
    }

    /// With the table of one more `file`, which `read` is to give on first use.
    pub(crate) fn with_stored(
        mut self,
        file: &'static str,
        read: impl Fn() -> Result<Table> + Send + Sync + 'static,
    ) -> Self {
        self.stored = Some(StoredTable {
            file,
            read: Box::new(read),
            table: OnceLock::new(),
        });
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
        let stem = name.trim_end_matches(".csv");
        let file = format!("{stem}.csv");
        if let Some(stored) = &self.stored
            && file == stored.file
        {
            let table = stored.table.get_or_init(&stored.read);
            return table.as_ref().map_err(Error::clone);
        }
        match self.tables.get(file.as_str()) {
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
        let stored = self.stored.as_ref().map(|stored| stored.file);
        let files = self.tables.keys().copied().chain(stored);
        Ok(files
            .map(|file| file.trim_end_matches(".csv").to_string())
            .collect())
    }

    /// The name and the bytes of each CSV file, as a run into a folder would write them. Saved games
    /// that are in a folder are left out.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().games(0).run(&Limits::default())?;
    /// let mut files = results.csv_files();
    /// assert!(files.any(|(name, bytes)| name == "summary.csv" && bytes.starts_with(b"board,")));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn csv_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let files = self
            .csv_files
            .get_or_init(|| table::csv_files(&self.tables));
        files
            .iter()
            .map(|(name, bytes)| (name.as_str(), bytes.as_slice()))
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

    /// The report's sentence on which policy wins most, if it has just one such. Results that were
    /// loaded have none.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits};
    /// let results = Experiment::default().games(0).run(&Limits::default())?;
    /// assert!(results.headline().is_some_and(|text| text.starts_with("Best at winning")));
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn headline(&self) -> Option<&str> {
        self.account.as_ref()?.document.only_headline()
    }

    /// The first model of a training, which a folder holds as `model.safetensors`.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits, odds};
    /// let results = Experiment::default().start("5").train().run(&Limits::default())?;
    /// let model = results.model()?;
    /// let exact = odds(model.problem(), &*model.policy()?, &Limits::default())?;
    /// assert!(exact.win() > 0.99);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If these are not the results of a training, or were loaded.
    pub fn model(&self) -> Result<&TrainedModel> {
        self.models.first().ok_or_else(|| {
            Error::input("these results hold no model")
                .help("train one, or play a folder's model as `learned(\"FILE\")`")
        })
    }

    /// All the models of a training, by problem and then by kind of learner.
    pub fn models(&self) -> &[TrainedModel] {
        &self.models
    }

    pub(crate) fn with_models(mut self, models: Vec<TrainedModel>) -> Self {
        self.models = models;
        self
    }

    pub(crate) fn with_sheets(mut self, sheets: Sheets) -> Self {
        self.sheets = sheets;
        self
    }

    pub(crate) fn with_report(mut self, title: &str, document: Document, record: Files) -> Self {
        self.report = Some(document.markdown(title, std::iter::empty()));
        self.account = Some(Account {
            title: title.to_string(),
            document,
            record,
        });
        self
    }

    /// The files of its tables and models, and of any report and record.
    pub(crate) fn files(&self, has_charts: bool) -> Result<Files> {
        let mut files = match &self.account {
            Some(Account {
                title,
                document,
                record,
            }) => {
                let charts = has_charts.then_some(&self.context);
                let mut files = complete(
                    &self.tables,
                    &self.designs,
                    title,
                    document,
                    &self.sheets,
                    charts,
                )?;
                files.extend(record.clone());
                files
            }
            None => table::csv_files(&self.tables),
        };
        if let Some(stored) = &self.stored {
            files.insert(stored.file.to_string(), self.table(stored.file)?.csv());
        }
        for model in &self.models {
            files.insert(model.name().to_string(), model.bytes().to_vec());
        }
        Ok(files)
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
        let mut charts = charts::all(&self.designs, &self.tables, &self.context)?;
        charts.extend(self.sheets.charts(self.context.title.as_deref()));
        Ok(charts)
    }

    /// The same results, whose charts follow `options`. [`ChartOptions`] has an example.
    ///
    /// # Errors
    /// If an option is out of range, or a label, a board or a start is not among the results.
    pub fn with_chart_options(mut self, options: &ChartOptions) -> Result<Self> {
        options.apply(&mut self.context)?;
        charts::selection(&self.designs, &self.tables, &self.context)?;
        Ok(self)
    }

    /// Every chart as SVG, and with the `png` feature also as PNG.
    pub(crate) fn chart_files(&self) -> Result<Files> {
        charts::draw(&self.designs, &self.tables, &self.context)
    }
}

fn missing(kind: &str, name: &str, names: Vec<&str>) -> Error {
    let error = Error::input(format!("these results have no {kind} {}", quote(name)));
    if names.is_empty() {
        return error;
    }
    error.help(format!("choose one of {}", names.join(", ")))
}
