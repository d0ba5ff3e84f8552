//! Results that are in a folder: loading them, and drawing their charts again.

use std::path::Path;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::input::read_source;
use peglab_engine::limits::Progress;

use super::Experiment;
use crate::plan::joinable_problems;
use crate::plan::policies::sweep_roles;
use crate::plan::record::RECORD;
use crate::render::{ChartOptions, Context, Results};
use crate::settings::DEFAULT_TOP;
use crate::settings::shared::parse_top;
use crate::store::folder::{Change, Effect, Folder};
use crate::table::{self, Schema, Table, Tables};
use crate::tasks::catalog;
use crate::tasks::puzzles::outputs::PUZZLES;
use crate::tasks::run::tables::games::GAMES;

impl Results {
    /// The results in a folder that peglab wrote. A spreadsheet may have saved its CSV files again.
    ///
    /// ```
    /// # use peglab::{Experiment, Limits, Output, Results};
    /// let folder = tempfile::tempdir().unwrap();
    /// let output = Output::new(folder.path()).charts(false);
    /// Experiment::default().run_into(&output, &Limits::default())?;
    ///
    /// let results = Results::load(folder.path())?;
    /// assert_eq!(results.table("summary")?.rows().count(), 2);
    /// # Ok::<(), peglab::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the folder holds no results, or a file cannot be read.
    pub fn load(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        let mut tables = Tables::new();
        for schema in catalog::schemas() {
            let path = folder.join(schema.file);
            if path.exists() {
                tables.insert(schema.file, read_table(schema, &path)?);
            }
        }
        if tables.is_empty() {
            return Err(no_results(folder));
        }
        let context = context_in(folder)?;
        let designs = catalog::suited_to(&tables, catalog::designs());
        Ok(Self::new(tables, designs, context).with_games_in(folder))
    }

    /// With the games that are saved in `folder`, if there are any.
    pub(crate) fn with_games_in(self, folder: &Path) -> Self {
        // The current folder may have changed by the time that they are read.
        match folder.join(GAMES.file).canonicalize() {
            Ok(path) => self.with_stored(GAMES.file, move || read_table(&GAMES, &path)),
            Err(_) => self,
        }
    }
}

fn read_table(schema: &Schema, path: &Path) -> Result<Table> {
    table::parse(schema, read_source(path, bounds::DATA_BYTES)?)
}

/// Draws the charts of the results in `folder` again, into `out`, and returns the names of their files.
pub fn redraw(
    folder: &Path,
    options: &ChartOptions,
    out: &Path,
    progress: &Progress,
) -> Result<Vec<String>> {
    let charts = Results::load(folder)?
        .with_chart_options(options)?
        .chart_files()?;
    if charts.is_empty() && folder.join(PUZZLES.schema.file).exists() {
        let fix = format!("use `peglab puzzles {}`", folder.join(RECORD).display());
        return Err(Error::input("sheets of puzzles cannot be drawn from their table").help(fix));
    }
    if charts.is_empty() {
        let message = format!("there are no results to draw in `{}`", folder.display());
        return Err(Error::input(message)
            .help("give a folder with a file such as summary.csv or moves.csv in it"));
    }
    let names: Vec<String> = charts.keys().cloned().collect();
    let mut folder = Folder::lock(out, progress)?;
    folder.recognize(catalog::file_names());
    let mut transaction = folder.begin(&Change {
        effect: Effect::StartAfresh,
        writes: names.clone(),
        reads: Vec::new(),
    })?;
    transaction.save(&charts, 0)?;
    Ok(names)
}

/// The title, the drawn boards, the roles of sweeps, the starts of `distinct` and `top`, which only the record has.
fn context_in(folder: &Path) -> Result<Context> {
    let record = folder.join(RECORD);
    if !record.exists() {
        return Ok(Context::default());
    }
    let experiment = Experiment::load(record)?;
    let top = experiment
        .options
        .get("top")
        .first()
        .map(|given| given.parse(parse_top));
    let roles = sweep_roles(&experiment.design);
    let joinable = Some(joinable_problems(&experiment.design)?);
    let boards = experiment.design.problems.boards.into_iter();
    Ok(Context {
        title: experiment.design.title,
        boards: boards.map(|given| given.board).collect(),
        roles,
        joinable,
        top: top.transpose()?.unwrap_or(DEFAULT_TOP),
        ..Context::default()
    })
}

fn no_results(folder: &Path) -> Error {
    Error::input(format!("there are no results in `{}`", folder.display()))
        .help("give a folder that peglab wrote, with a file such as summary.csv in it")
}
