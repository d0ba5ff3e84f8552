//! A formula as a person would write it.
//!
//! `1 * moves + -2 * corners + 0 * pairs`, which is what a template's sweeps leave, becomes
//! `moves - 2 * corners`.

use super::operators::{Operator, Precedence};
use super::tree::Formula;

/// A formula with its minus sign taken off.
struct Signed {
    is_negative: bool,
    size: Formula,
}

impl Formula {
    /// The same without factors of 1, terms of 0 and doubled signs.
    pub(crate) fn tidied(&self) -> Self {
        Signed::of(self).joined()
    }

    /// The same for each of the `criteria` of a `prefer`, without those that can break no tie.
    pub(crate) fn tidied_criteria(criteria: &[Self]) -> Vec<Self> {
        let mut kept = Vec::new();
        let mut sizes = Vec::new();
        for criterion in criteria.iter().map(Signed::of) {
            let size = criterion.size.to_string();
            if !criterion.size.is_constant() && !sizes.contains(&size) {
                sizes.push(size);
                kept.push(criterion.joined());
            }
        }
        if kept.is_empty() {
            kept.push(Self::Number(0.0));
        }
        kept
    }

    pub(crate) fn is_constant(&self) -> bool {
        self.all_features(&|_| false)
    }

    fn is(&self, number: f64) -> bool {
        matches!(self, Self::Number(own) if *own == number)
    }
}

impl Signed {
    fn plus(size: Formula) -> Self {
        Self {
            is_negative: false,
            size,
        }
    }

    fn of(formula: &Formula) -> Self {
        match formula {
            Formula::Number(number) => Self {
                is_negative: *number < 0.0,
                size: Formula::Number(number.abs()),
            },
            Formula::Negated(inner) => Self::of(inner).negated_if(true),
            Formula::Terms { first, rest } => match rest[0].0.precedence() {
                Precedence::Sum => Self::of_sum(first, rest),
                Precedence::Product => Self::of_product(first, rest),
                _ => Self::plus(rest.iter().fold(first.tidied(), |left, (operator, right)| {
                    left.then(*operator, right.tidied())
                })),
            },
            Formula::Call {
                function,
                arguments,
            } => Self::plus(Formula::Call {
                function: *function,
                arguments: arguments.iter().map(Formula::tidied).collect(),
            }),
            Formula::Feature { .. } => Self::plus(formula.clone()),
        }
    }

    fn of_sum(first: &Formula, rest: &[(Operator, Formula)]) -> Self {
        let mut terms = vec![Self::of(first)];
        for (operator, term) in rest {
            terms.push(Self::of(term).negated_if(*operator == Operator::Subtract));
        }
        terms.retain(|term| !term.size.is(0.0));
        if terms.len() < 2 {
            return terms.pop().unwrap_or(Self::plus(Formula::Number(0.0)));
        }
        let mut sum = terms.remove(0).joined();
        for term in terms {
            let operator = if term.is_negative {
                Operator::Subtract
            } else {
                Operator::Add
            };
            sum = sum.then(operator, term.size);
        }
        Self::plus(sum)
    }

    fn of_product(first: &Formula, rest: &[(Operator, Formula)]) -> Self {
        let mut product = Self::of(first);
        for (operator, factor) in rest {
            let factor = Self::of(factor);
            product.is_negative ^= factor.is_negative;
            let left = product.size;
            let right = factor.size;
            product.size = match operator {
                _ if right.is(1.0) => left,
                Operator::Multiply if left.is(1.0) || right.is(0.0) => right,
                Operator::Multiply if left.is(0.0) => left,
                Operator::Divide if left.is(0.0) && right.is_constant() && !right.is(0.0) => left,
                _ => left.then(*operator, right),
            };
        }
        product
    }

    fn negated_if(self, is_negated: bool) -> Self {
        Self {
            is_negative: self.is_negative != is_negated,
            ..self
        }
    }

    /// With its sign, which a product gives to its first factor.
    fn joined(self) -> Formula {
        match self.size {
            size if !self.is_negative => size,
            Formula::Terms { first, rest } if rest[0].0.precedence() == Precedence::Product => {
                let first = Box::new(first.negated());
                Formula::Terms { first, rest }
            }
            size => size.negated(),
        }
    }
}
