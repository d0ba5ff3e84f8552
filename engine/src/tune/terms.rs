//! A formula as a list of weighted terms.

use crate::policy::{Formula, Operator};

pub struct Term<'a> {
    pub weight: f64,
    /// A feature, or any formula that is no sum.
    pub formula: &'a Formula,
}

/// The terms of `formula`, with its brackets multiplied out. Plain numbers and terms of no weight are
/// left out, since they choose no move.
pub fn terms_of(formula: &Formula) -> Vec<Term<'_>> {
    let mut terms = Vec::new();
    collect(formula, 1.0, &mut terms);
    terms
}

fn collect<'a>(formula: &'a Formula, weight: f64, terms: &mut Vec<Term<'a>>) {
    if weight == 0.0 {
        return;
    }
    match formula {
        Formula::Number(_) => {}
        Formula::Negated(inner) => collect(inner, -weight, terms),
        Formula::Terms { first, rest } if sign_of(rest[0].0).is_some() => {
            collect(first, weight, terms);
            for (operator, term) in rest {
                collect(term, weight * sign_of(*operator).unwrap_or(1.0), terms);
            }
        }
        _ => match as_multiple(formula) {
            Some(part) => collect(part.formula, weight * part.weight, terms),
            None => terms.push(Term { weight, formula }),
        },
    }
}

fn sign_of(operator: Operator) -> Option<f64> {
    match operator {
        Operator::Add => Some(1.0),
        Operator::Subtract => Some(-1.0),
        _ => None,
    }
}

/// A product in which all the factors but one are numbers, as a multiple of that one.
fn as_multiple(formula: &Formula) -> Option<Term<'_>> {
    let Formula::Terms { first, rest } = formula else {
        return None;
    };
    let mut multiple = Term {
        weight: 1.0,
        formula: first,
    };
    for (operator, factor) in rest {
        match (multiple.formula, operator, factor) {
            (_, Operator::Multiply, Formula::Number(number)) => multiple.weight *= number,
            (_, Operator::Divide, Formula::Number(number)) if *number != 0.0 => {
                multiple.weight /= number;
            }
            (Formula::Number(number), Operator::Multiply, _) => {
                multiple.weight *= number;
                multiple.formula = factor;
            }
            _ => return None,
        }
    }
    Some(multiple)
}
