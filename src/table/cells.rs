//! How values are written in a CSV file.

use peglab_engine::error::{Error, Result};
use peglab_engine::game::{Problem, ProblemKey};
use peglab_engine::stats::{Estimate, Rate};

use super::PROBLEM_COLUMNS;

/// Real numbers have twelve significant digits.
const DIGITS_AFTER_THE_FIRST: usize = 11;

/// Some cells of one row, built from left to right.
pub struct Cells(Vec<String>);

impl Cells {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// One cell with a word or a whole number.
    pub fn text(mut self, value: impl ToString) -> Self {
        self.0.push(value.to_string());
        self
    }

    /// One cell, which is empty for `None`.
    pub fn real(self, value: impl Into<Option<f64>>) -> Self {
        self.text(value.into().map(write_real).unwrap_or_default())
    }

    /// Three cells: the value, and the two ends of its interval.
    pub fn estimate(self, estimate: Option<Estimate>) -> Self {
        let value = estimate.map(|estimate| estimate.value);
        let (low, high) = estimate.and_then(|estimate| estimate.interval).unzip();
        self.real(value).real(low).real(high)
    }

    /// Four cells: the hits, and the estimate of their rate.
    pub fn rate(self, hits: u64, trials: u64) -> Self {
        let estimate = if trials > 0 {
            Some(Rate { hits, trials }.estimate())
        } else {
            None
        };
        self.text(hits).estimate(estimate)
    }

    pub fn append(mut self, more: &Self) -> Self {
        self.0.extend_from_slice(&more.0);
        self
    }
}

fn write_real(value: f64) -> String {
    match value.abs() {
        0.0 => "0".to_string(),
        size @ 1e-4..1e6 => {
            // Unlike the system's logarithm, that of `libm` is the same on every machine.
            let exponent = libm::log10(size).floor();
            let decimals = (DIGITS_AFTER_THE_FIRST as f64 - exponent) as usize;
            format!("{value:.decimals$}")
        }
        size if size.is_finite() => format!("{value:.DIGITS_AFTER_THE_FIRST$e}"),
        _ => String::new(),
    }
}

/// A CSV file whose rows begin with their problem.
pub struct CsvWriter(csv::Writer<Vec<u8>>);

impl CsvWriter {
    /// `header` has the names of the further columns, with commas between them.
    pub fn new(header: &str) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let names = PROBLEM_COLUMNS.into_iter().chain(header.split(','));
        writer.write_record(names).map_err(Error::failed)?;
        Ok(Self(writer))
    }

    /// For a later piece of a file.
    pub fn without_header() -> Self {
        Self(csv::Writer::from_writer(Vec::new()))
    }

    pub fn write(&mut self, problem: &Problem, rows: Vec<Cells>) -> Result<()> {
        self.write_under(&problem.key(), rows)
    }

    pub fn write_under(&mut self, key: &ProblemKey, rows: Vec<Cells>) -> Result<()> {
        for Cells(cells) in rows {
            let record = [&key.board, &key.start, &key.goal]
                .into_iter()
                .chain(&cells);
            self.0.write_record(record).map_err(Error::failed)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.0.into_inner().map_err(Error::failed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_real_number_has_twelve_digits_at_any_size() {
        assert_eq!(write_real(2.0 / 3.0), "0.666666666667");
        assert_eq!(write_real(-12.5), "-12.5000000000");
        assert_eq!(write_real(2.5e-8), "2.50000000000e-8");
        assert_eq!(write_real(-0.0), "0");
        assert_eq!(write_real(f64::NAN), "");
    }
}
