//! A number that may be a range or a list.
//!
//! ```text
//! numbers = item | "[" item { "," item } [ "," ] "]"
//! item    = NUMBER [ ".." [ "=" ] NUMBER [ "by" NUMBER ] ]
//! ```

use std::ops::Range;

use rust_decimal::Decimal;

use super::cursor::Cursor;
use crate::bounds;
use crate::error::{Error, Result};

/// The most digits that a `Decimal` is sure to hold.
const DECIMAL_DIGITS: usize = 28;

/// What the sweeps of a policy are for, which decides how many values they may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// A row for each combination.
    Rows,
    /// A search among the combinations.
    Search,
}

/// The values that one number of a policy takes.
pub struct Numbers {
    pub values: Vec<f64>,
    /// Whether it was written as a range or a list, even of one value.
    pub is_sweep: bool,
    pub span: Range<usize>,
    purpose: Purpose,
}

impl Numbers {
    /// `None` if no number and no list comes next.
    pub fn parse(cursor: &mut Cursor<'_>, purpose: Purpose) -> Result<Option<Self>> {
        let start = cursor.place();
        let mut numbers = Self {
            values: Vec::new(),
            is_sweep: false,
            span: start..start,
            purpose,
        };
        let read = if cursor.eat("[") {
            numbers.read_list(cursor)
        } else if let Some(first) = cursor.number() {
            numbers.read_item(cursor, &first)
        } else {
            return Ok(None);
        };
        numbers.span = cursor.since(start);
        read.map_err(|error| error.at(numbers.span.clone()))?;
        numbers.refuse_repeats()?;
        Ok(Some(numbers))
    }

    /// Reads on from just after the `[`.
    fn read_list(&mut self, cursor: &mut Cursor<'_>) -> Result<()> {
        self.is_sweep = true;
        loop {
            let first = cursor.expect_number("a number")?;
            self.read_item(cursor, &first)?;
            if !cursor.rest().starts_with(']') {
                cursor.expect(",", "`,` or `]`")?;
            }
            if cursor.eat("]") {
                return Ok(());
            }
        }
    }

    /// Adds the number `first`, or the range that it begins.
    fn read_item(&mut self, cursor: &mut Cursor<'_>, first: &str) -> Result<()> {
        if !cursor.eat("..") {
            self.values.push(parse_float(first)?);
            return Ok(());
        }
        self.is_sweep = true;
        let range = SteppedRange::parse(cursor, first)?;
        let mut next = Some(range.first);
        while let Some(value) = next
            && value <= range.last
        {
            if self.values.len() >= self.purpose.most_values() {
                return Err(self.purpose.too_many_values());
            }
            self.values.push(parse_float(&value.to_string())?);
            next = value.checked_add(range.step);
        }
        Ok(())
    }

    fn refuse_repeats(&self) -> Result<()> {
        let mut sorted = self.values.clone();
        sorted.sort_by(f64::total_cmp);
        if let Some(pair) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::input(format!("this sweep holds {} twice", pair[0]))
                .help("give each value once")
                .at(self.span.clone()));
        }
        Ok(())
    }
}

/// It steps in decimal, so that `0..1 by 0.1` holds 0.3 and not 0.30000000000000004.
struct SteppedRange {
    first: Decimal,
    last: Decimal,
    step: Decimal,
}

impl SteppedRange {
    /// Reads on from just after the `..` that follows `first`.
    fn parse(cursor: &mut Cursor<'_>, first: &str) -> Result<Self> {
        cursor.eat("=");
        let last = cursor.expect_number("the end of the range")?;
        let step = if cursor.eat("by") {
            Some(cursor.expect_number("a step")?)
        } else {
            None
        };

        let first = parse_decimal(first)?;
        let last = parse_decimal(&last)?;
        if first > last {
            let message = format!("the range {first}..{last} runs backwards");
            return Err(Error::input(message).help(format!("write `{last}..{first}`")));
        }
        let step = match step {
            Some(step) => parse_decimal(&step)?,
            None if first.fract() == last.fract() => Decimal::ONE,
            None => {
                let fix = format!("write `{first}..{last} by 0.1`, or another step");
                return Err(Error::input("this range needs a step").help(fix));
            }
        };
        if step <= Decimal::ZERO {
            let message = format!("the step {step} is not allowed");
            return Err(Error::input(message).help("give a step above 0"));
        }
        Ok(Self { first, last, step })
    }
}

impl Purpose {
    fn most_values(self) -> usize {
        match self {
            Self::Rows => bounds::ROWS,
            Self::Search => bounds::TUNED_VALUES,
        }
    }

    pub fn too_many_values(self) -> Error {
        let most = self.most_values();
        let limit = match self {
            Self::Rows => format!("an experiment has at most {most} rows"),
            Self::Search => format!("one sweep has at most {most} values"),
        };
        Error::input("this sweep has too many values")
            .help(format!("{limit}; take a shorter range or a longer step"))
    }
}

fn parse_float(text: &str) -> Result<f64> {
    match text.parse::<f64>() {
        // Adding zero turns -0 into 0, so that the two have one `spec`.
        Ok(value) if value.is_finite() => Ok(value + 0.0),
        _ => {
            Err(Error::input(format!("the number {text} is too large")).help("keep it below 1e308"))
        }
    }
}

fn parse_decimal(text: &str) -> Result<Decimal> {
    let digits = parse_float(text)?.to_string();
    if digits.len() <= DECIMAL_DIGITS
        && let Ok(decimal) = Decimal::from_str_exact(&digits)
    {
        return Ok(decimal);
    }
    let message = format!("the number {text} has too many digits for a range");
    Err(Error::input(message).help("use a list, such as [1e-30, 1e30]"))
}
