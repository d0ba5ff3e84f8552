//! The values in a table, and how a CSV file writes them.

use std::borrow::Cow;
use std::sync::Arc;

use peglab_engine::formula::Formula;
use peglab_engine::stats::{Estimate, Interval, Rate};

use super::schema::Type;

/// Real numbers have twelve significant digits.
const DIGITS_AFTER_THE_FIRST: usize = 11;

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Empty,
    /// In a stored file, also whatever does not fit its column.
    Text(Arc<str>),
    /// A column of real numbers may hold one too, which is then written in full.
    Whole(u128),
    Real(f64),
    Swept(f64),
    Truth(bool),
}

impl Cell {
    pub fn text(text: &str) -> Self {
        if text.is_empty() {
            return Self::Empty;
        }
        Self::Text(text.into())
    }

    fn real(value: f64) -> Self {
        if value.is_finite() {
            Self::Real(value)
        } else {
            Self::Empty
        }
    }

    /// A real one is rounded to the digits that a file keeps, so that a table gives the same
    /// numbers before and after it is stored.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Whole(number) => Some(number as f64),
            Self::Real(number) => Some(rounded(number, DIGITS_AFTER_THE_FIRST)),
            Self::Swept(number) => Some(number),
            Self::Empty | Self::Text(_) | Self::Truth(_) => None,
        }
    }

    pub fn fits(&self, column: Type) -> bool {
        match self {
            Self::Empty => true,
            Self::Text(_) => matches!(column, Type::Text | Type::Holes),
            Self::Whole(_) => matches!(column, Type::Whole | Type::Real),
            Self::Real(_) => column == Type::Real,
            Self::Swept(_) => column == Type::Swept,
            Self::Truth(_) => column == Type::Truth,
        }
    }

    /// As in a CSV file.
    pub fn written(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) => Cow::Borrowed(text),
            Self::Whole(number) => number.to_string().into(),
            Self::Real(number) => write_real(*number).into(),
            Self::Swept(number) => Formula::write_number(*number).into(),
            Self::Truth(truth) => truth.to_string().into(),
        }
    }
}

/// Some cells of one row, built from left to right.
pub struct Cells(pub(super) Vec<Cell>);

impl Cells {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    fn with(mut self, cell: Cell) -> Self {
        self.0.push(cell);
        self
    }

    pub fn text(self, text: &str) -> Self {
        self.with(Cell::text(text))
    }

    pub fn whole(self, number: impl TryInto<u128>) -> Self {
        self.with(number.try_into().map_or(Cell::Empty, Cell::Whole))
    }

    pub fn empty(self) -> Self {
        self.with(Cell::Empty)
    }

    pub fn real(self, number: impl Into<Option<f64>>) -> Self {
        self.with(number.into().map_or(Cell::Empty, Cell::real))
    }

    pub fn truth(self, truth: bool) -> Self {
        self.with(Cell::Truth(truth))
    }

    /// Three cells: the value, and the two ends of its interval.
    pub fn estimate(self, estimate: Option<Estimate>) -> Self {
        let value = estimate.map(|estimate| estimate.value);
        self.real(value)
            .interval(estimate.and_then(|estimate| estimate.interval))
    }

    /// Two cells: the low end, and the high end.
    pub fn interval(self, interval: Option<Interval>) -> Self {
        let (low, high) = interval.unzip();
        self.real(low).real(high)
    }

    /// Four cells: the hits, and the estimate of their rate.
    pub fn rate(self, hits: u64, trials: u64) -> Self {
        let estimate = if trials > 0 {
            Some(Rate { hits, trials }.estimate())
        } else {
            None
        };
        self.whole(hits).estimate(estimate)
    }
}

/// `value` to so many decimal digits after its first.
pub fn rounded(value: f64, digits: usize) -> f64 {
    // Adding 0 takes the sign from a negative zero.
    format!("{value:.digits$e}").parse().unwrap_or(value) + 0.0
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
        _ => format!("{value:.DIGITS_AFTER_THE_FIRST$e}"),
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
        assert_eq!(Cell::real(f64::NAN).written(), "");
    }

    #[test]
    fn a_cell_gives_the_number_that_its_file_will_hold() {
        for value in [2.0 / 3.0, 1.0 - 1e-14, 1e-4 - 1e-18, 1e6 - 1e-8, 1e20 / 7.0] {
            let cell = Cell::real(value);
            assert_eq!(cell.number(), cell.written().parse().ok(), "{value}");
        }
    }
}
