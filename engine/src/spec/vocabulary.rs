//! The words of a formula.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use crate::formula::{FEATURES, Function};

/// A function that is written with brackets.
pub struct FunctionKind {
    pub(super) function: Function,
    /// How many it takes.
    pub(super) arguments: RangeInclusive<usize>,
    pub usage: &'static str,
    pub about: &'static str,
}

pub static FUNCTIONS: [FunctionKind; 4] = [
    FunctionKind {
        function: Function::If,
        arguments: 3..=3,
        usage: "if(C, A, B)",
        about: "A if C is true, else B",
    },
    FunctionKind {
        function: Function::Min,
        arguments: 2..=usize::MAX,
        usage: "min(A, B, …)",
        about: "the least of them",
    },
    FunctionKind {
        function: Function::Max,
        arguments: 2..=usize::MAX,
        usage: "max(A, B, …)",
        about: "the greatest of them",
    },
    FunctionKind {
        function: Function::Abs,
        arguments: 1..=1,
        usage: "abs(A)",
        about: "A without its sign",
    },
];

/// Those of every feature and function.
pub fn names() -> Vec<&'static str> {
    let features = FEATURES.iter().map(|kind| kind.name);
    let functions = FUNCTIONS.iter().map(|kind| kind.function.name());
    features.chain(functions).collect()
}

/// Whether a word that only a formula can begin with comes next.
pub fn begins_formula(mut cursor: Cursor<'_>) -> bool {
    cursor.eat_keyword("not") || cursor.known_name(&names()).is_some()
}
