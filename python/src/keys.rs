//! A dict as the keys of an experiment file.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString};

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
