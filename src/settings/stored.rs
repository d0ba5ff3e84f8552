//! How a value stands in the record of a run.

use std::ops::RangeInclusive;

use peglab_engine::input::Given;
use peglab_engine::stats::Precision;
use toml::Value;

/// A value that its own key reads back.
pub trait Stored {
    fn stored(&self) -> Value;
}

impl Stored for bool {
    fn stored(&self) -> Value {
        (*self).into()
    }
}

impl Stored for u64 {
    fn stored(&self) -> Value {
        number_or_text(&self.to_string())
    }
}

impl Stored for usize {
    fn stored(&self) -> Value {
        (*self as u64).stored()
    }
}

impl Stored for f64 {
    fn stored(&self) -> Value {
        if self.fract() == 0.0 {
            (*self as i64).into()
        } else {
            (*self).into()
        }
    }
}

impl Stored for RangeInclusive<usize> {
    fn stored(&self) -> Value {
        format!("{}..{}", self.start(), self.end()).into()
    }
}

impl Stored for Precision {
    fn stored(&self) -> Value {
        self.to_string().into()
    }
}

impl Stored for Given {
    fn stored(&self) -> Value {
        self.text().into()
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn stored(&self) -> Value {
        Value::Array(self.iter().map(T::stored).collect())
    }
}

/// A whole number if TOML can hold it as one.
pub fn number_or_text(text: &str) -> Value {
    match text.parse() {
        Ok(number) => Value::Integer(number),
        Err(_) => text.into(),
    }
}

/// A list of one needs no brackets.
pub fn one_or_list(mut values: Vec<Value>) -> Value {
    match values.len() {
        1 => values.remove(0),
        _ => values.into(),
    }
}
