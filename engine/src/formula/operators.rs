//! What joins the features of a formula: operators and functions.

use super::exact::Exact;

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

    pub(super) fn apply(self, left: Exact, right: Exact) -> Exact {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Less => Exact::from(left < right),
            Self::AtMost => Exact::from(left <= right),
            Self::Equal => Exact::from(left == right),
            Self::Unequal => Exact::from(left != right),
            Self::AtLeast => Exact::from(left >= right),
            Self::Greater => Exact::from(left > right),
            Self::And => Exact::from(left.is_true() && right.is_true()),
            Self::Or => Exact::from(left.is_true() || right.is_true()),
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

    /// There must be as many `arguments` as it takes.
    pub(super) fn apply(self, mut arguments: impl Iterator<Item = Exact>) -> Exact {
        const COUNTED: &str = "the parser has counted the arguments";
        let first = arguments.next().expect(COUNTED);
        match self {
            Self::Not => Exact::from(!first.is_true()),
            Self::If => arguments.nth((!first.is_true()).into()).expect(COUNTED),
            Self::Min => arguments.fold(first, Exact::min),
            Self::Max => arguments.fold(first, Exact::max),
            Self::Abs => first.clone().max(-first),
        }
    }
}
