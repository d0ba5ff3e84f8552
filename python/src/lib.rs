//! The native part of the Python package. `python/peglab` gives it its Python manners, and
//! `python/peglab/_native.pyi` its types.

mod call;
mod experiment;
mod function;
mod games;
mod keys;
mod puzzle;
mod rows;

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the `peglab` program, and returns its exit status.
#[pyfunction]
#[expect(clippy::disallowed_methods, reason = "the process ends with it")]
fn command_line(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| peglab::front::command_line_with(arguments))
}

#[pyfunction]
fn keywords(kind: &str) -> Vec<(&'static str, String)> {
    peglab::front::keywords(kind)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::call::Settings;
    #[pymodule_export]
    use super::command_line;
    #[pymodule_export]
    use super::experiment::{Chart, Results, load, run, save};
    #[pymodule_export]
    use super::games::{Beginnings, Games};
    #[pymodule_export]
    use super::keywords;
    #[pymodule_export]
    use super::puzzle::Puzzle;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
