//! The values that a policy is built from.

use std::sync::Arc;

use crate::formula::Formula;
use crate::policy::Shared;

/// A policy that is ready to be prepared and played.
#[derive(Clone)]
pub struct Compiled {
    pub policy: Shared,
    /// The policy with every argument named.
    pub spec: String,
    /// Whether any part of it is `external`.
    pub runs_program: bool,
}

/// One argument, compiled for a problem.
pub enum Value {
    Policy(Compiled),
    Formula(Formula),
    Formulas(Vec<Formula>),
    Number(f64),
    Text(String),
}

/// A policy's arguments, of the types that its row of the catalog states.
pub struct Arguments {
    values: Vec<Value>,
}

impl Value {
    pub fn tidy(&mut self) {
        match self {
            Self::Formula(formula) => *formula = formula.tidied(),
            Self::Formulas(criteria) => *criteria = Formula::tidied_criteria(criteria),
            _ => {}
        }
    }

    /// Whether it is made of formulas that have no feature.
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Formula(formula) => formula.is_constant(),
            Self::Formulas(criteria) => criteria.iter().all(Formula::is_constant),
            _ => false,
        }
    }

    /// How it is written in a `spec`.
    pub fn spec(&self) -> String {
        match self {
            Self::Policy(inner) => inner.spec.clone(),
            Self::Formula(formula) => formula.to_string(),
            Self::Formulas(formulas) => Formula::write_list(formulas),
            Self::Number(number) => Formula::write_number(*number),
            Self::Text(text) if text.contains('"') => format!("'{text}'"),
            Self::Text(text) => format!("\"{text}\""),
        }
    }
}

impl Arguments {
    pub fn new(values: Vec<Value>) -> Self {
        Self { values }
    }

    pub fn policy(&self, index: usize) -> Shared {
        let Value::Policy(inner) = &self.values[index] else {
            unreachable!("the catalog states a policy")
        };
        Arc::clone(&inner.policy)
    }

    pub fn formula(&self, index: usize) -> Formula {
        let Value::Formula(formula) = &self.values[index] else {
            unreachable!("the catalog states a formula")
        };
        formula.clone()
    }

    pub fn formulas(&self, index: usize) -> Vec<Formula> {
        let Value::Formulas(formulas) = &self.values[index] else {
            unreachable!("the catalog states formulas")
        };
        formulas.clone()
    }

    pub fn text(&self, index: usize) -> &str {
        let Value::Text(text) = &self.values[index] else {
            unreachable!("the catalog states a text")
        };
        text
    }

    pub fn real(&self, index: usize) -> f64 {
        let Value::Number(number) = self.values[index] else {
            unreachable!("the catalog states a number")
        };
        number
    }

    pub fn whole(&self, index: usize) -> usize {
        self.real(index) as usize
    }
}
