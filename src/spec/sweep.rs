//! A number that may be a range or a list.

use std::ops::Range;

use rust_decimal::Decimal;

use super::cursor::Cursor;
use crate::bounds;
use crate::error::{Error, Result};

/// The values that one number of a policy takes.
pub struct Values {
    pub values: Vec<f64>,
    /// Whether it was written as a range or a list, even of one value.
    pub is_sweep: bool,
    pub span: Range<usize>,
}

impl Values {
    /// `None` if no number and no list comes next.
    pub fn parse(cursor: &mut Cursor<'_>) -> Result<Option<Self>> {
        let start = cursor.place();
        let mut values = Vec::new();
        let is_sweep = if cursor.eat("[") {
            while values.is_empty() || !cursor.eat("]") {
                let first = cursor.number().ok_or_else(|| cursor.expected("a number"))?;
                item(cursor, &first, &mut values).map_err(|error| error.at(cursor.since(start)))?;
                if !cursor.rest().starts_with(']') {
                    cursor.expect(",", "`,` or `]`")?;
                }
            }
            true
        } else if let Some(first) = cursor.number() {
            item(cursor, &first, &mut values).map_err(|error| error.at(cursor.since(start)))?
        } else {
            return Ok(None);
        };
        let span = cursor.since(start);
        let mut sorted = values.clone();
        sorted.sort_by(f64::total_cmp);
        if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::input(format!("this sweep holds {} twice", twice[0]))
                .help("give each value once")
                .at(span));
        }
        Ok(Some(Self {
            values,
            is_sweep,
            span,
        }))
    }
}

/// Adds the number `first`, or the range that it begins, and tells whether it was a range.
fn item(cursor: &mut Cursor<'_>, first: &str, values: &mut Vec<f64>) -> Result<bool> {
    if !cursor.eat("..") {
        values.push(float(first)?);
        return Ok(false);
    }
    cursor.eat("=");
    let last = cursor
        .number()
        .ok_or_else(|| cursor.expected("the end of the range"))?;
    let step = if cursor.eat("by") {
        Some(cursor.number().ok_or_else(|| cursor.expected("a step"))?)
    } else {
        None
    };
    let (first, last) = (decimal(first)?, decimal(&last)?);
    if first > last {
        return Err(
            Error::input(format!("the range {first}..{last} runs backwards"))
                .help(format!("write `{last}..{first}`")),
        );
    }
    let step = match step {
        Some(step) => decimal(&step)?,
        None if first.fract() == last.fract() => Decimal::ONE,
        None => {
            return Err(Error::input("this range needs a step")
                .help(format!("write `{first}..{last} by 0.1`, or another step")));
        }
    };
    if step <= Decimal::ZERO {
        return Err(
            Error::input(format!("the step {step} is not allowed")).help("give a step above 0")
        );
    }
    for value in std::iter::successors(Some(first), |value| value.checked_add(step))
        .take_while(|value| *value <= last)
    {
        if values.len() >= bounds::ROWS {
            return Err(too_many_rows());
        }
        values.push(float(&value.to_string())?);
    }
    Ok(true)
}

pub fn too_many_rows() -> Error {
    Error::input("this sweep has too many values").help(format!(
        "an experiment has at most {} rows; take a shorter range or a longer step",
        bounds::ROWS
    ))
}

fn float(text: &str) -> Result<f64> {
    let value = text.parse().ok().filter(|value: &f64| value.is_finite());
    value.map(|value| value + 0.0).ok_or_else(|| {
        Error::input(format!("the number {text} is too large")).help("keep it below 1e308")
    })
}

/// Ranges are stepped in decimal, so that `0..1 by 0.1` holds 0.3 and not 0.30000000000000004.
fn decimal(text: &str) -> Result<Decimal> {
    let exact = Some(float(text)?.to_string())
        .filter(|digits| digits.len() <= 28)
        .and_then(|digits| Decimal::from_str_exact(&digits).ok());
    exact.ok_or_else(|| {
        Error::input(format!("the number {text} has too many digits for a range"))
            .help("use a list, such as [1e-30, 1e30]")
    })
}
