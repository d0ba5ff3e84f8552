//! A policy as it was written, before any board is known.

use std::ops::Range;

use super::catalog::PolicyKind;
use super::items::Item;
use crate::error::{Error, Result};
use crate::formula::{FeatureKind, Function, Operator, Shape};

/// The features that ask the board of each turn, and so hold nothing of the one they were made for.
const FEATURES_OF_ANY_BOARD: [&str; 4] = ["moves", "isolated", "pairs", "chain"];

/// A policy whose sweeps have no values yet.
pub struct Template {
    pub(super) root: Call,
    /// In the order of the text.
    pub(super) sweeps: Vec<Sweep>,
}

/// A number that was written as a range or a list.
pub(super) struct Sweep {
    /// Its name in the CSV files.
    pub column: String,
    pub values: Vec<f64>,
    pub span: Range<usize>,
    pub role: Option<Role>,
}

/// What a swept number does. A term is as it was written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is the argument with this name.
    Argument(String),
    /// It multiplies this term.
    Weight(String),
    /// It divides this term.
    Divisor(String),
    /// It is compared with this term.
    Threshold(String),
}

/// A policy with an argument for each of its parameters.
pub(super) struct Call {
    pub kind: &'static PolicyKind,
    pub arguments: Vec<Argument>,
    pub span: Range<usize>,
}

pub(super) enum Argument {
    Policy(Call),
    Formula(Expression),
    Formulas(Vec<Expression>),
    Number(Number),
    Text(String),
}

#[derive(Clone, Copy)]
pub(super) enum Number {
    Fixed(f64),
    /// The index of a sweep.
    Swept(usize),
}

/// A formula whose holes are still words.
pub(super) enum Expression {
    Number(Number),
    Feature {
        kind: &'static FeatureKind,
        holes: Vec<Item>,
        /// Empty unless the kind takes a drawing.
        shape: Shape,
    },
    Negated(Box<Expression>),
    /// Operators of one precedence, worked from left to right. As a list, and not as nested pairs,
    /// a long sum needs no deep recursion.
    Operations {
        first: Box<Expression>,
        rest: Vec<Operation>,
    },
    Call {
        function: Function,
        arguments: Vec<Expression>,
    },
}

/// An operator with the operand on its right.
pub(super) struct Operation {
    pub operator: Operator,
    pub operand: Expression,
}

impl Template {
    /// The CSV column of each sweep.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.sweeps.iter().map(|sweep| sweep.column.as_str())
    }

    /// The role of each sweep, where it has a plain one.
    pub fn roles(&self) -> impl Iterator<Item = Option<&Role>> {
        self.sweeps.iter().map(|sweep| sweep.role.as_ref())
    }

    /// The values of each sweep.
    pub fn values(&self) -> impl Iterator<Item = &[f64]> {
        self.sweeps.iter().map(|sweep| &sweep.values[..])
    }

    /// Every choice of a value for each sweep. The last sweep changes fastest.
    pub fn choices(&self) -> Vec<Vec<f64>> {
        let mut choices = vec![Vec::new()];
        for sweep in &self.sweeps {
            let mut longer_choices = Vec::new();
            for choice in &choices {
                for &value in &sweep.values {
                    let mut longer = choice.clone();
                    longer.push(value);
                    longer_choices.push(longer);
                }
            }
            choices = longer_choices;
        }
        choices
    }

    pub fn runs_program(&self) -> bool {
        self.root.runs_program()
    }

    pub(super) fn refuse_sweeps(&self) -> Result<()> {
        if let Some(sweep) = self.sweeps.first() {
            return Err(Error::input("one policy is wanted here, not a sweep")
                .help("give a single number")
                .at(sweep.span.clone()));
        }
        Ok(())
    }
}

impl Call {
    /// Whether this policy, or one inside it, is `external`.
    pub fn runs_program(&self) -> bool {
        let inner_runs_program = |argument: &Argument| match argument {
            Argument::Policy(inner) => inner.runs_program(),
            _ => false,
        };
        self.kind.name == "external" || self.arguments.iter().any(inner_runs_program)
    }

    /// The kind and the holes of each feature in its own formulas.
    pub fn features(&self) -> Vec<(&'static FeatureKind, &[Item])> {
        let mut features = Vec::new();
        for argument in &self.arguments {
            let formulas = match argument {
                Argument::Formula(expression) => std::slice::from_ref(expression),
                Argument::Formulas(all) => all,
                _ => continue,
            };
            for formula in formulas {
                formula.collect_features(&mut features);
            }
        }
        features
    }

    /// Whether this policy itself will be right for only one shape of board. Any policy inside it
    /// answers for itself.
    pub fn depends_on_board(&self) -> bool {
        let mut kinds = self.features().into_iter().map(|(kind, _)| kind);
        self.kind.depends_on_board || kinds.any(|kind| !FEATURES_OF_ANY_BOARD.contains(&kind.name))
    }
}

impl Expression {
    /// The index of the sweep that this is, but for its sign.
    pub fn sweep(&self) -> Option<usize> {
        match self {
            Self::Number(Number::Swept(index)) => Some(*index),
            Self::Negated(inner) => inner.sweep(),
            _ => None,
        }
    }

    fn collect_features<'a>(&'a self, found: &mut Vec<(&'static FeatureKind, &'a [Item])>) {
        match self {
            Self::Number(_) => {}
            Self::Feature { kind, holes, .. } => found.push((kind, holes)),
            Self::Negated(inner) => inner.collect_features(found),
            Self::Operations { first, rest } => {
                first.collect_features(found);
                for next in rest {
                    next.operand.collect_features(found);
                }
            }
            Self::Call { arguments, .. } => {
                for argument in arguments {
                    argument.collect_features(found);
                }
            }
        }
    }
}

impl Number {
    /// `choice` has a value for each of the template's sweeps.
    pub fn value(self, choice: &[f64]) -> f64 {
        match self {
            Self::Fixed(value) => value,
            Self::Swept(index) => choice[index],
        }
    }
}
