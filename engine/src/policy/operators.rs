//! What joins the features of a formula: operators and functions.

use super::score::Score;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    And,
    Or,
}

/// How tightly a formula holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Atom,
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
            Self::And => "and",
            Self::Or => "or",
        }
    }

    pub(super) fn precedence(self) -> Precedence {
        match self {
            Self::Add | Self::Subtract => Precedence::Sum,
            Self::Multiply | Self::Divide => Precedence::Product,
            Self::Less
            | Self::AtMost
            | Self::Equal
            | Self::Unequal
            | Self::AtLeast
            | Self::Greater => Precedence::Comparison,
            Self::And => Precedence::And,
            Self::Or => Precedence::Or,
        }
    }

    #[inline(always)]
    pub(super) fn apply(self, left: Score, right: Score) -> Score {
        let lead = || (left - right).snapped_to_zero();
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Less => Score::from(lead() < 0.0),
            Self::AtMost => Score::from(lead() <= 0.0),
            Self::Equal => Score::from(lead() == 0.0),
            Self::Unequal => Score::from(lead() != 0.0),
            Self::AtLeast => Score::from(lead() >= 0.0),
            Self::Greater => Score::from(lead() > 0.0),
            Self::And => Score::from(left.is_true() && right.is_true()),
            Self::Or => Score::from(left.is_true() || right.is_true()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    /// Written before its argument, without brackets.
    Not,
    If,
    Min,
    Max,
    Abs,
}

impl Function {
    pub fn name(self) -> &'static str {
        match self {
            Self::Not => "not",
            Self::If => "if",
            Self::Min => "min",
            Self::Max => "max",
            Self::Abs => "abs",
        }
    }

    /// The value for so many arguments, of which `argument` gives each by its index.
    #[inline(always)]
    pub(super) fn apply(self, count: usize, argument: impl Fn(usize) -> Score) -> Score {
        let first = argument(0);
        let others = (1..count).map(&argument);
        match self {
            Self::Not => Score::from(!first.is_true()),
            Self::If if first.is_true() => argument(1),
            Self::If => argument(2),
            Self::Min => -others.fold(-first, |most, other| most.greater(-other)),
            Self::Max => others.fold(first, Score::greater),
            Self::Abs => first.greater(-first),
        }
    }
}
