//! Slips and a random opening around a policy, and the sweeps that ask for them.

use std::sync::Arc;

use super::arguments::{Compiled, Value};
use super::catalog::POLICIES;
use super::cursor::Cursor;
use super::sweep::{Numbers, Purpose};
use crate::error::Result;
use crate::formula::Formula;
use crate::policy::{Epsilon, Rule, Shared, Switch};

impl Compiled {
    /// `epsilon(slip, P)`, where this is `P`.
    pub fn with_slip(&self, slip: f64) -> Self {
        let policy = Arc::new(Epsilon {
            rate: slip,
            policy: Arc::clone(&self.policy),
        });
        self.inside("epsilon", vec![Value::Number(slip)], policy)
    }

    /// `switch(at = opening + 1, after = P)`, where this is `P`.
    pub fn with_opening(&self, opening: usize) -> Self {
        let at = opening + 1;
        let random = Self {
            policy: Arc::new(Rule::Any),
            spec: "random".to_string(),
            runs_program: false,
        };
        let policy = Arc::new(Switch {
            at,
            before: Arc::clone(&random.policy),
            after: Arc::clone(&self.policy),
        });
        let values = vec![Value::Number(at as f64), Value::Policy(random)];
        self.inside("switch", values, policy)
    }

    /// The `policy` of this `name`, whose arguments are `values` and then `self`.
    fn inside(&self, name: &str, mut values: Vec<Value>, policy: Shared) -> Self {
        values.push(Value::Policy(self.clone()));
        let kind = POLICIES.iter().find(|kind| kind.name == name);
        Self {
            policy,
            spec: kind.expect("the catalog has it").spec(&values),
            runs_program: self.runs_program,
        }
    }
}

/// A number outside any policy, which may be a sweep as one inside may.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sweep {
    pub values: Vec<f64>,
    /// Whether it was written as a range or a list, even of one value.
    pub is_swept: bool,
}

impl Sweep {
    /// Reads `4`, `0..0.2 by 0.05` or `[0, 4, 8]`. A list needs no brackets.
    pub fn parse(text: &str) -> Result<Self> {
        let is_bare_list = text.contains(',') && !text.starts_with('[');
        let text = if is_bare_list {
            &format!("[{text}]")
        } else {
            text
        };
        let mut cursor = Cursor::new(text);
        match Numbers::parse(&mut cursor, Purpose::Rows)? {
            Some(numbers) if cursor.is_at_end() => Ok(Self {
                values: numbers.values,
                is_swept: numbers.is_sweep,
            }),
            _ => Err(cursor.expected("a number, a range or a list")),
        }
    }

    /// Its values, as a policy's text has them.
    pub fn written(&self) -> impl Iterator<Item = String> {
        let values = self.values.iter();
        values.map(|&value| Formula::write_number(value))
    }
}
