//! Formulas over features, which score a move.

use std::fmt::{self, Display};
use std::ops::Range;

use super::catalog::{FEATURES, FeatureKind, Takes};
use super::exact::{Exact, decimal};
use super::features::{Candidate, Feature};
use super::operators::{Function, Operator, Precedence};
use crate::game::Board;

/// Numbers of these sizes are written in full, and others with an exponent.
const WRITTEN_IN_FULL: Range<f64> = 1e-12..1e18;

/// A formula, as a tree. It prints in the policy notation.
#[derive(Clone, Debug)]
pub enum Formula {
    Number(f64),
    Feature {
        kind: &'static FeatureKind,
        /// What stands in its brackets, as a `spec` writes it. Empty if the kind takes nothing.
        subject: String,
        feature: Feature,
    },
    Negated(Box<Formula>),
    /// Terms joined by operators of one precedence, and worked from left to right. As a list, a
    /// long sum does not make a deep tree.
    Terms {
        first: Box<Formula>,
        /// Never empty.
        rest: Vec<(Operator, Formula)>,
    },
    Call {
        function: Function,
        /// As many as the function takes.
        arguments: Vec<Formula>,
    },
}

impl Formula {
    /// The feature `moves`.
    pub(crate) fn moves() -> Self {
        let kind = FEATURES.iter().find(|kind| kind.name == "moves");
        Self::Feature {
            kind: kind.expect("it is in the table"),
            subject: String::new(),
            feature: Feature::Moves,
        }
    }

    /// `-self`, in the one form that prints and reads back.
    pub fn negated(self) -> Self {
        match self {
            // Unlike `-number`, this never gives a negative zero.
            Self::Number(number) => Self::Number(0.0 - number),
            Self::Negated(inner) => *inner,
            other => Self::Negated(Box::new(other)),
        }
    }

    /// `self`, `operator`, `term`, with no brackets that would change nothing.
    pub fn then(self, operator: Operator, term: Self) -> Self {
        // Comparisons do not chain, so one within another keeps its brackets.
        let precedence = operator.precedence();
        let joins_the_list =
            self.precedence() == precedence && precedence != Precedence::Comparison;
        match self {
            Self::Terms { first, mut rest } if joins_the_list => {
                rest.push((operator, term));
                Self::Terms { first, rest }
            }
            first => Self::Terms {
                first: Box::new(first),
                rest: vec![(operator, term)],
            },
        }
    }

    fn precedence(&self) -> Precedence {
        match self {
            Self::Terms { rest, .. } => {
                let (operator, _) = &rest[0];
                operator.precedence()
            }
            Self::Call {
                function: Function::Not,
                ..
            } => Precedence::Not,
            _ => Precedence::Atom,
        }
    }

    /// The formulas that it is directly made of, from left to right.
    fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Number(_) | Self::Feature { .. } => Vec::new(),
            Self::Negated(inner) => vec![inner],
            Self::Terms { first, rest } => {
                let mut parts = vec![&**first];
                parts.extend(rest.iter().map(|(_, term)| term));
                parts
            }
            Self::Call { arguments, .. } => arguments.iter().collect(),
        }
    }

    /// Its value for one move, by the definition. Policies play by a compiled `Program`.
    pub(crate) fn value(&self, board: &Board, candidate: Candidate) -> Exact {
        self.evaluate(&|feature| Exact::ratio(feature.measure(board, candidate), feature.divisor()))
    }

    /// Its value, if it has no feature.
    pub(super) fn constant(&self) -> Option<Exact> {
        let has_no_feature = self.all_features(&|_| false);
        has_no_feature.then(|| self.evaluate(&|_| unreachable!("it has no feature")))
    }

    fn evaluate(&self, of_feature: &dyn Fn(&Feature) -> Exact) -> Exact {
        match self {
            Self::Number(number) => Exact::Finite(decimal(*number)),
            Self::Feature { feature, .. } => of_feature(feature),
            Self::Negated(inner) => -inner.evaluate(of_feature),
            Self::Terms { first, rest } => {
                let mut value = first.evaluate(of_feature);
                for (operator, term) in rest {
                    value = operator.apply(value, term.evaluate(of_feature));
                }
                value
            }
            Self::Call {
                function,
                arguments,
            } => function.apply(arguments.iter().map(|one| one.evaluate(of_feature))),
        }
    }

    /// Whether every feature in it passes `test`.
    pub(crate) fn all_features(&self, test: &impl Fn(&Feature) -> bool) -> bool {
        match self {
            Self::Feature { feature, .. } => test(feature),
            _ => self.parts().iter().all(|part| part.all_features(test)),
        }
    }

    /// A number as the notation writes it: in full, unless that would be very long.
    pub fn write_number(number: f64) -> String {
        if number == 0.0 {
            // A negative zero too.
            "0".to_string()
        } else if WRITTEN_IN_FULL.contains(&number.abs()) {
            number.to_string()
        } else {
            format!("{number:e}")
        }
    }

    /// Formulas with commas between them.
    pub fn write_list(formulas: &[Self]) -> String {
        let written: Vec<String> = formulas.iter().map(Self::to_string).collect();
        written.join(", ")
    }

    /// Writes this as a part of a formula of the precedence `outer`, in brackets if it needs them.
    fn write_within(&self, outer: Precedence, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.precedence() > outer {
            write!(f, "{self}")
        } else {
            write!(f, "({self})")
        }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => f.write_str(&Self::write_number(*number)),
            Self::Feature { kind, subject, .. } if kind.takes != Takes::Nothing => {
                write!(f, "{}({subject})", kind.name)
            }
            Self::Feature { kind, .. } => f.write_str(kind.name),
            Self::Negated(inner) => {
                f.write_str("-")?;
                inner.write_within(Precedence::Product, f)
            }
            Self::Terms { first, rest } => {
                first.write_within(self.precedence(), f)?;
                for (operator, term) in rest {
                    write!(f, " {} ", operator.symbol())?;
                    term.write_within(self.precedence(), f)?;
                }
                Ok(())
            }
            Self::Call {
                function: Function::Not,
                arguments,
            } => {
                f.write_str("not ")?;
                arguments[0].write_within(Precedence::And, f)
            }
            Self::Call {
                function,
                arguments,
            } => write!(f, "{}({})", function.name(), Self::write_list(arguments)),
        }
    }
}
