//! Running experiments, and their tables and charts.

use std::path::PathBuf;

use peglab::{Experiment, Output, Values};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString};

use crate::call::{Call, Settings, exception};
use crate::function::GivenPolicy;

/// The text of an experiment file that has these `keys`.
pub fn to_toml(keys: &Bound<'_, PyAny>) -> PyResult<String> {
    toml::to_string(&value_of(keys)?).map_err(|cause| PyValueError::new_err(cause.to_string()))
}

/// From what `peglab._problem.plain` leaves.
fn value_of(value: &Bound<'_, PyAny>) -> PyResult<toml::Value> {
    if let Ok(table) = value.cast::<PyDict>() {
        let mut entries = toml::Table::new();
        for (key, value) in table {
            entries.insert(key.to_string(), value_of(&value)?);
        }
        return Ok(entries.into());
    }
    if let Ok(list) = value.cast::<PyList>() {
        let mut items = Vec::new();
        for item in list {
            items.push(value_of(&item)?);
        }
        return Ok(items.into());
    }
    Ok(if value.is_instance_of::<PyBool>() {
        value.extract::<bool>()?.into()
    } else if value.is_instance_of::<PyFloat>() {
        value.extract::<f64>()?.into()
    } else if !value.is_instance_of::<PyString>()
        && let Ok(number) = value.extract::<i64>()
    {
        number.into()
    } else {
        // A seed may be too large for TOML's numbers, and is read from a text as well.
        value.to_string().into()
    })
}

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

/// Runs the experiment in a `file`, or else the one of these `keys`, with more `policies` after its own.
#[pyfunction]
pub fn run(
    file: Option<PathBuf>,
    keys: &Bound<'_, PyAny>,
    policies: Vec<(String, GivenPolicy)>,
    allow_external: bool,
    destination: Option<Destination>,
    settings: Bound<'_, Settings>,
) -> PyResult<Results> {
    let text = to_toml(keys)?;
    let call = Call::new(settings);
    let line = call.line.clone();
    let results = call.run(|limits| {
        let mut experiment = match file {
            Some(path) => Experiment::load(path)?,
            None => Experiment::parse(&text)?,
        };
        for (label, policy) in policies {
            experiment = match policy {
                GivenPolicy::Notation(text) => experiment.policy(&label, &text),
                GivenPolicy::Function(given) => {
                    experiment.own_policy(&label, given.into_policy(&line))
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
