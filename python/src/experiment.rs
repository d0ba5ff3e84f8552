//! Running experiments, and their tables and charts.

use std::collections::BTreeMap;
use std::path::PathBuf;

use peglab::{Experiment, Limits, Output, Problem, Values, front};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::call::{Call, Settings, exception};
use crate::function::GivenPolicy;
use crate::keys::to_toml;
use crate::puzzle::Puzzle;

/// Where results are written, and how.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Destination {
    folder: PathBuf,
    force: bool,
    resume: bool,
    charts: bool,
}

impl Destination {
    fn output(self) -> Output {
        Output::new(self.folder)
            .force(self.force)
            .resume(self.resume)
            .charts(self.charts)
    }
}

/// An experiment, and what is to be changed in it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Request<'py> {
    /// The experiment is in this file, or else has the `keys`.
    file: Option<PathBuf>,
    keys: Bound<'py, PyAny>,
    /// A set of puzzles, in place of its problems.
    problems: Option<Vec<Bound<'py, Puzzle>>>,
    overrides: Bound<'py, PyAny>,
    /// They take the place of its own, if there are any.
    policies: Vec<(String, GivenPolicy)>,
    allow_external: bool,
}

#[pyfunction]
pub fn run(
    request: Request<'_>,
    destination: Option<Destination>,
    settings: Bound<'_, Settings>,
) -> PyResult<Results> {
    let Request {
        file,
        policies,
        allow_external,
        ..
    } = request;
    let keys = to_toml(&request.keys)?;
    let overrides = to_toml(&request.overrides)?;
    let problems = request.problems.as_deref().map(problems_of).transpose()?;
    let call = Call::new(settings);
    let line = call.line.clone();
    let results = call.run(|limits| {
        let mut experiment = match file {
            Some(path) => Experiment::load(path)?,
            None => Experiment::parse(&keys)?,
        };
        if let Some(problems) = problems {
            experiment = experiment.problems(&problems)?;
        }
        experiment = front::overridden(experiment, &overrides)?;
        if !policies.is_empty() {
            experiment = front::without_policies(experiment);
        }
        for (label, policy) in policies {
            experiment = match policy {
                GivenPolicy::Notation(text) => experiment.policy(&label, &text),
                GivenPolicy::Function(given) => {
                    experiment.own_policy(&label, given.into_policy(&line))
                }
                model @ GivenPolicy::Model { .. } => {
                    // A model fits one board, and refuses any other.
                    let puzzles = experiment.puzzles(&Limits::default())?;
                    let policy = model.for_problem(puzzles[0].problem(), &line)?;
                    experiment.own_policy(&label, policy)
                }
            };
        }
        let experiment = experiment.allow_external(allow_external);
        match destination {
            Some(destination) => experiment.run_into(&destination.output(), &limits),
            None => experiment.run(&limits),
        }
    })?;
    Ok(Results(results))
}

fn problems_of(puzzles: &[Bound<'_, Puzzle>]) -> PyResult<Vec<Problem>> {
    puzzles
        .iter()
        .map(|puzzle| puzzle.get().problem().cloned())
        .collect()
}

#[pyfunction]
pub fn save(
    files: BTreeMap<String, PyBackedBytes>,
    folder: PathBuf,
    settings: Bound<'_, Settings>,
) -> PyResult<()> {
    let files = files
        .into_iter()
        .map(|(name, bytes)| (name, bytes.to_vec()));
    let files = files.collect();
    Call::new(settings).run(|limits| front::save_files(&files, &folder, &limits))
}

#[pyfunction]
pub fn load(folder: PathBuf, settings: Bound<'_, Settings>) -> PyResult<Results> {
    let results = Call::new(settings).run(|_| peglab::Results::load(folder))?;
    Ok(Results(results))
}

/// A name, the type of its cells, and a list of those.
#[derive(IntoPyObject)]
struct Column<'py>(String, &'static str, Bound<'py, PyAny>);

#[pyclass(frozen)]
pub struct Results(peglab::Results);

#[pymethods]
impl Results {
    fn names(&self) -> PyResult<Vec<String>> {
        self.0.table_names().map_err(exception)
    }

    fn table<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Vec<Column<'py>>> {
        let table = self.0.table(name).map_err(exception)?;
        let mut columns = Vec::new();
        for name in table.columns() {
            let (kind, cells) = match table.values(name).map_err(exception)? {
                Values::Text(cells) => ("text", cells.into_bound_py_any(py)?),
                Values::Whole(cells) => ("whole", cells.into_bound_py_any(py)?),
                Values::Real(cells) => ("real", cells.into_bound_py_any(py)?),
                Values::Truth(cells) => ("truth", cells.into_bound_py_any(py)?),
            };
            columns.push(Column(name.to_string(), kind, cells));
        }
        Ok(columns)
    }

    fn report(&self) -> Option<&str> {
        self.0.report()
    }

    /// The name and the bytes of each.
    fn models(&self) -> Vec<(&str, &[u8])> {
        let models = self.0.models().iter();
        models.map(|model| (model.name(), model.bytes())).collect()
    }

    fn files(
        &self,
        has_charts: bool,
        settings: Bound<'_, Settings>,
    ) -> PyResult<BTreeMap<String, Vec<u8>>> {
        Call::new(settings).run(|_| front::files_of(&self.0, has_charts))
    }

    fn charts(&self, settings: Bound<'_, Settings>) -> PyResult<Vec<Chart>> {
        let charts = Call::new(settings).run(|_| self.0.charts())?;
        Ok(charts.into_iter().map(Chart).collect())
    }
}

#[pyclass(frozen)]
pub struct Chart(peglab::Chart);

#[pymethods]
impl Chart {
    fn name(&self) -> &str {
        self.0.name()
    }

    fn svg(&self) -> &str {
        self.0.svg()
    }

    fn png(&self, settings: Bound<'_, Settings>) -> PyResult<Vec<u8>> {
        Call::new(settings).run(|_| self.0.png())
    }
}
