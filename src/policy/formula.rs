//! Formulas over features, which score a move.

use std::fmt::{self, Display};
use std::ops::Range;

use super::score::Score;
use super::{Candidate, FEATURES, Feature, FeatureKind};
use crate::error::Result;
use crate::game::{Board, Position, Symmetry};
use crate::limits::Limits;

/// Numbers of these sizes are written in full, and others with an exponent.
const WRITTEN_IN_FULL: Range<f64> = 1e-12..1e18;

/// A formula, as a tree. It prints in the policy notation.
#[derive(Clone, Debug)]
pub enum Formula {
    Number(f64),
    Feature {
        kind: &'static FeatureKind,
        /// The holes that were named, if the kind takes any.
        holes: Position,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// How tightly a formula holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Sum,
    Product,
    Atom,
}

impl Operator {
    fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '-',
            Self::Multiply => '*',
            Self::Divide => '/',
        }
    }

    fn precedence(self) -> Precedence {
        match self {
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide => Precedence::Product,
        }
    }

    #[inline]
    pub(super) fn apply(self, left: Score, right: Score) -> Score {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
        }
    }
}

impl Formula {
    /// The feature `moves`.
    pub(super) fn moves() -> Self {
        let kind = FEATURES.iter().find(|kind| kind.name == "moves");
        Self::Feature {
            kind: kind.expect("it is in the table"),
            holes: Position::EMPTY,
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
        let is_same_precedence = self.precedence() == operator.precedence();
        match self {
            Self::Terms { first, mut rest } if is_same_precedence => {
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
            _ => Precedence::Atom,
        }
    }

    /// Builds the tables that its features need, within `limits`.
    pub(super) fn prepare(&self, limits: &Limits) -> Result<()> {
        match self {
            Self::Feature {
                feature: Feature::Purges(purges),
                ..
            } => purges.prepare(limits),
            Self::Number(_) | Self::Feature { .. } => Ok(()),
            Self::Negated(inner) => inner.prepare(limits),
            Self::Terms { first, rest } => {
                first.prepare(limits)?;
                rest.iter().try_for_each(|(_, term)| term.prepare(limits))
            }
        }
    }

    /// Its value for a move.
    pub(super) fn score(&self, board: &Board, candidate: Candidate) -> Score {
        match self {
            Self::Number(number) => Score::from(*number),
            Self::Feature { feature, .. } => {
                let score = Score::from(feature.measure(board, candidate));
                if matches!(feature, Feature::Sum(_)) {
                    score.as_long_sum()
                } else {
                    score
                }
            }
            Self::Negated(inner) => -inner.score(board, candidate),
            Self::Terms { first, rest } => {
                let mut score = first.score(board, candidate);
                for (operator, term) in rest {
                    score = operator.apply(score, term.score(board, candidate));
                }
                score
            }
        }
    }

    /// Whether a single score can take so long that work must be able to stop after each.
    pub(super) fn is_slow(&self) -> bool {
        !self.all_features(&|feature| !matches!(feature, Feature::Chain | Feature::Purges(_)))
    }

    /// Whether a score can depend on the move before.
    pub(super) fn uses_last_move(&self) -> bool {
        !self.all_features(&|feature| !matches!(feature, Feature::SamePeg))
    }

    /// Whether every feature in it passes `test`.
    pub(super) fn all_features(&self, test: &impl Fn(&Feature) -> bool) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Feature { feature, .. } => test(feature),
            Self::Negated(inner) => inner.all_features(test),
            Self::Terms { first, rest } => {
                first.all_features(test) && rest.iter().all(|(_, term)| term.all_features(test))
            }
        }
    }

    /// The same formula with 0 for every number.
    pub(super) fn without_numbers(&self) -> Self {
        match self {
            Self::Number(_) => Self::Number(0.0),
            Self::Feature { .. } => self.clone(),
            Self::Negated(inner) => inner.without_numbers().negated(),
            Self::Terms { first, rest } => {
                let mut formula = first.without_numbers();
                for (operator, term) in rest {
                    formula = formula.then(*operator, term.without_numbers());
                }
                formula
            }
        }
    }

    pub(super) fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.all_features(&|feature| feature.has_symmetry(symmetry))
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
            Self::Feature { kind, holes, .. } if kind.takes_holes => {
                write!(f, "{}({holes})", kind.name)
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
        }
    }
}
