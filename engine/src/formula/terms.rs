//! A formula as its reader sees it: a weighted sum of terms. The tuner's words and comparisons go by this.
//!
//! The terms of `2 * (moves - chain) / 4` are 0.5 of `moves` and −0.5 of `chain`.

use super::exact::Exact;
use super::operators::Operator;
use super::tree::Formula;

pub struct Term<'a> {
    pub weight: f64,
    /// A feature, or any formula that is no sum.
    pub formula: &'a Formula,
}

impl Formula {
    /// Its terms, with its brackets multiplied out. Constants and terms of no weight are left out,
    /// since they choose no move.
    pub(crate) fn terms(&self) -> Vec<Term<'_>> {
        let mut terms = Vec::new();
        self.collect_terms(Exact::from(true), &mut terms);
        terms
    }

    fn collect_terms<'a>(&'a self, weight: Exact, terms: &mut Vec<Term<'a>>) {
        if !weight.is_true() || self.constant().is_some() {
            return;
        }
        if let Self::Negated(inner) = self {
            inner.collect_terms(-weight, terms);
        } else if let Self::Terms { first, rest } = self
            && matches!(rest[0].0, Operator::Add | Operator::Subtract)
        {
            first.collect_terms(weight.clone(), terms);
            for (sign, part) in rest {
                part.collect_terms(sign.apply(Exact::from(false), weight.clone()), terms);
            }
        } else if let Some((factor, part)) = self.as_multiple() {
            part.collect_terms(weight * factor, terms);
        } else {
            terms.push(Term {
                weight: weight.rounded(),
                formula: self,
            });
        }
    }

    /// A product in which all the factors but one are constants, as a finite multiple of that one.
    fn as_multiple(&self) -> Option<(Exact, &Self)> {
        let Self::Terms { first, rest } = self else {
            return None;
        };
        let mut factor = Exact::from(true);
        let mut varying = None;
        let rest = rest.iter().map(|(operator, part)| (*operator, part));
        for (operator, part) in [(Operator::Multiply, &**first)].into_iter().chain(rest) {
            match (operator, part.constant()) {
                (Operator::Multiply | Operator::Divide, Some(number)) => {
                    factor = operator.apply(factor, number);
                }
                (Operator::Multiply, None) if varying.is_none() => varying = Some(part),
                _ => return None,
            }
        }
        matches!(factor, Exact::Finite(_)).then_some((factor, varying?))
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
