//! A formula as a weighted sum. Lowering, and the tuner's words and comparisons, all go by this.
//!
//! ```text
//! formula        2 * (moves - chain) / 4
//! its summand    moves - chain, times 2, over 4
//! its terms      0.5 of moves, and -0.5 of chain
//! ```

use super::score::Score;
use super::{Formula, Operator};

/// A direct part of a sum.
pub(super) struct Summand<'a> {
    pub formula: &'a Formula,
    /// In the order that they are worked out, on which their rounding depends.
    pub scalings: Vec<Scaling>,
}

#[derive(Clone, Copy)]
pub(super) enum Scaling {
    Minus,
    Times(Score),
    /// Never 0.
    Over(Score),
}

pub struct Term<'a> {
    pub weight: f64,
    /// A feature, or any formula that is no sum.
    pub formula: &'a Formula,
}

impl Scaling {
    pub fn of(self, number: Score) -> Score {
        match self {
            Self::Minus => -number,
            Self::Times(factor) => number * factor,
            Self::Over(divisor) => number / divisor,
        }
    }
}

impl Formula {
    /// Its terms, with its brackets multiplied out. Constants and terms of no weight are left out,
    /// since they choose no move.
    pub(crate) fn terms(&self) -> Vec<Term<'_>> {
        let mut terms = Vec::new();
        self.collect_terms(1.0, &mut terms);
        terms
    }

    fn collect_terms<'a>(&'a self, weight: f64, terms: &mut Vec<Term<'a>>) {
        if weight == 0.0 || self.constant().is_some() {
            return;
        }
        let Some(summands) = self.summands() else {
            terms.push(Term {
                weight,
                formula: self,
            });
            return;
        };
        for Summand { formula, scalings } in summands {
            let scale = |own, scaling: Scaling| scaling.of(own);
            let own = scalings.into_iter().fold(Score::from(1.0), scale);
            formula.collect_terms(weight * own.value, terms);
        }
    }

    /// What it adds up, if it is a sum, a negation, or a constant multiple.
    pub(super) fn summands(&self) -> Option<Vec<Summand<'_>>> {
        match self {
            Self::Negated(inner) => Some(vec![Summand::signed(Operator::Subtract, inner)]),
            Self::Terms { first, rest } => match rest[0].0 {
                Operator::Add | Operator::Subtract => {
                    let mut summands = vec![Summand::signed(Operator::Add, first)];
                    summands.extend(rest.iter().map(|(sign, part)| Summand::signed(*sign, part)));
                    Some(summands)
                }
                Operator::Multiply | Operator::Divide => {
                    Some(vec![Summand::of_product(first, rest)?])
                }
                _ => None,
            },
            _ => None,
        }
    }
}

impl<'a> Summand<'a> {
    fn signed(sign: Operator, formula: &'a Formula) -> Self {
        let mut scalings = Vec::new();
        if sign == Operator::Subtract {
            scalings.push(Scaling::Minus);
        }
        Self { formula, scalings }
    }

    /// A product in which all the factors but one are constants, as a multiple of that one.
    fn of_product(first: &'a Formula, rest: &'a [(Operator, Formula)]) -> Option<Self> {
        let mut formula = first;
        let mut scalings = Vec::new();
        // The product so far, for as long as it is a constant.
        let mut leading = first.constant();
        for (operator, factor) in rest {
            match (leading, operator, factor.constant()) {
                (Some(so_far), _, Some(number)) => leading = Some(operator.apply(so_far, number)),
                (Some(so_far), Operator::Multiply, None) => {
                    formula = factor;
                    scalings.push(Scaling::Times(so_far));
                    leading = None;
                }
                (None, Operator::Multiply, Some(number)) => scalings.push(Scaling::Times(number)),
                (None, Operator::Divide, Some(number)) if number.is_true() => {
                    scalings.push(Scaling::Over(number));
                }
                _ => return None,
            }
        }
        leading.is_none().then_some(Self { formula, scalings })
    }
}

#[cfg(test)]
mod tests {
    use crate::policy::Mover;
    use crate::{Problem, parse_policy};

    #[test]
    fn brackets_and_constants_are_multiplied_out() {
        let problem = Problem::parse("triangle", "1", "any").unwrap();
        for (text, expected) in [
            ("2 * (moves - chain) / 4 + 1", "0.5 moves; -0.5 chain"),
            ("(1 + 2) / 4 * -pairs * abs(-2)", "-1.5 pairs"),
            ("0 * chain - moves * pairs", "-1 moves * pairs"),
            (
                "2 / moves + moves / (1 - 1)",
                "1 2 / moves; 1 moves / (1 - 1)",
            ),
            ("2 * 3", ""),
        ] {
            let policy = parse_policy(&format!("maximize({text})"), &problem).unwrap();
            let formula = &Mover::of(&*policy, 1).recipe.unwrap().criteria[0];
            let terms = formula.terms().into_iter();
            let written: Vec<String> = terms
                .map(|term| format!("{} {}", term.weight, term.formula))
                .collect();
            assert_eq!(written.join("; "), expected, "{text}");
        }
    }
}
