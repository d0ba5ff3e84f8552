//! Formulas over features, which score a move.

use std::fmt::{self, Display};

use super::score::Score;
use super::{Feature, FeatureKind};
use crate::game::{Board, Jump, Position, Symmetry};

#[derive(Clone, Debug)]
pub enum Formula {
    Number(f64),
    Feature {
        kind: &'static FeatureKind,
        holes: Position,
        feature: Feature,
    },
    Negated(Box<Formula>),
    /// Terms of one precedence, worked from left to right.
    Run(Box<Formula>, Vec<(Operator, Formula)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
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

    fn precedence(self) -> u8 {
        u8::from(matches!(self, Self::Multiply | Self::Divide))
    }
}

impl Formula {
    /// `-self`, in the one form that prints and reads back.
    pub fn negated(self) -> Self {
        match self {
            Self::Number(number) => Self::Number(0.0 - number),
            Self::Negated(inner) => *inner,
            other => Self::Negated(Box::new(other)),
        }
    }

    /// `self`, `operator`, `term`, with no brackets that would change nothing.
    pub fn then(self, operator: Operator, term: Self) -> Self {
        let joins = self.precedence() == operator.precedence();
        match self {
            Self::Run(first, mut rest) if joins => {
                rest.push((operator, term));
                Self::Run(first, rest)
            }
            first => Self::Run(Box::new(first), vec![(operator, term)]),
        }
    }

    fn precedence(&self) -> u8 {
        if let Self::Run(_, rest) = self {
            rest[0].0.precedence()
        } else {
            2
        }
    }

    pub(super) fn score(&self, board: &Board, jump: Jump, after: Position) -> Score {
        match self {
            Self::Number(number) => (*number).into(),
            Self::Feature { feature, .. } => feature.measure(board, jump, after).into(),
            Self::Negated(inner) => -inner.score(board, jump, after),
            Self::Run(first, rest) => {
                rest.iter()
                    .fold(first.score(board, jump, after), |left, (operator, term)| {
                        let right = term.score(board, jump, after);
                        match operator {
                            Operator::Add => left + right,
                            Operator::Subtract => left - right,
                            Operator::Multiply => left * right,
                            Operator::Divide => left / right,
                        }
                    })
            }
        }
    }

    pub(super) fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Feature { feature, .. } => feature.has_symmetry(symmetry),
            Self::Negated(inner) => inner.has_symmetry(symmetry),
            Self::Run(first, rest) => {
                first.has_symmetry(symmetry)
                    && rest.iter().all(|term| term.1.has_symmetry(symmetry))
            }
        }
    }

    /// A number as the notation writes it: in full, unless that would be very long.
    pub fn write_number(number: f64) -> String {
        if number == 0.0 || (1e-12..1e18).contains(&number.abs()) {
            (number + 0.0).to_string()
        } else {
            format!("{number:e}")
        }
    }
}

impl Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |part: &Self, above: u8| {
            if part.precedence() > above {
                part.to_string()
            } else {
                format!("({part})")
            }
        };
        match self {
            Self::Number(number) => f.write_str(&Self::write_number(*number)),
            Self::Feature { kind, holes, .. } if kind.takes_holes => {
                write!(f, "{}({holes})", kind.name)
            }
            Self::Feature { kind, .. } => f.write_str(kind.name),
            Self::Negated(inner) => write!(f, "-{}", part(inner, 1)),
            Self::Run(first, rest) => {
                f.write_str(&part(first, self.precedence()))?;
                rest.iter().try_for_each(|(operator, term)| {
                    write!(
                        f,
                        " {} {}",
                        operator.symbol(),
                        part(term, self.precedence())
                    )
                })
            }
        }
    }
}
