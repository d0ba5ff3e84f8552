//! A formula as a fraction of two whole numbers, by the rules of school arithmetic.
//!
//! ```text
//! moves / 2 + 0.2 * pairs     (5 * moves + 2 * pairs) / 10
//! pairs / pegs + 1            (pairs + pegs) / pegs
//! ```
//!
//! A denominator is never negative. It is 0 for an infinity. 0 / 0 stands for 0, and takes steps to
//! *settle*, so that is put off until a sum or an inverse needs it.

use num_bigint::BigInt;
use num_traits::Zero;

use super::graph::{Graph, factor_both};
use super::sum::Sum;
use crate::formula::exact::decimal;
use crate::formula::features::Feature;
use crate::formula::operators::{Function, Operator};
use crate::formula::tree::Formula;

/// No number on the way may have more bits. That is room for 1e300 beside 1e-300, and keeps the
/// longest formula quick to compile.
const MOST_BITS: u64 = 4096;

#[derive(Clone)]
pub struct Fraction {
    pub above: Sum,
    pub below: Sum,
    /// Whether it may be 0 / 0.
    is_unsettled: bool,
}

impl Fraction {
    /// A settled one in its lowest terms, as far as constant factors go.
    fn new(above: &Sum, below: &Sum) -> Self {
        let (_, [above, below]) = factor_both(above, below);
        Self {
            above,
            below,
            is_unsettled: false,
        }
    }

    pub fn number(number: f64) -> Self {
        let (above, below) = decimal(number).into_raw();
        Self::new(&Sum::number(above), &Sum::number(below))
    }

    fn whole(above: Sum) -> Self {
        Self::new(&above, &Sum::number(1))
    }

    fn unsettled_if(self, is_unsettled: bool) -> Self {
        if self.above.content().is_zero() {
            return Self::whole(self.above);
        }
        Self {
            is_unsettled,
            ..self
        }
    }

    pub fn negated(self) -> Self {
        let above = self.above.negated();
        Self { above, ..self }
    }
}

impl Graph<'_> {
    /// `None` if its numbers grow too long.
    pub fn fraction(&mut self, formula: &Formula) -> Option<Fraction> {
        match formula {
            Formula::Number(number) => Some(Fraction::number(*number)),
            Formula::Feature { feature, .. } => Some(self.fraction_of_feature(feature)),
            Formula::Negated(inner) => Some(self.fraction(inner)?.negated()),
            Formula::Terms { first, rest } => {
                let mut so_far = self.fraction(first)?;
                for (operator, term) in rest {
                    let term = self.fraction(term)?;
                    so_far = self.join(so_far, *operator, term)?;
                }
                Some(so_far)
            }
            Formula::Call {
                function,
                arguments,
            } => {
                let arguments = arguments.iter().map(|one| self.fraction(one));
                let arguments = arguments.collect::<Option<Vec<_>>>()?;
                self.call(*function, arguments)
            }
        }
    }

    pub fn fraction_of_feature(&mut self, feature: &Feature) -> Fraction {
        Fraction::new(&self.feature(feature), &Sum::number(feature.divisor()))
    }

    fn if_short(&self, fraction: Fraction) -> Option<Fraction> {
        let is_short = |sum: &Sum| self.peak(sum).bits() <= MOST_BITS;
        (is_short(&fraction.above) && is_short(&fraction.below)).then_some(fraction)
    }

    /// `None` if its numbers grow too long.
    pub fn join(
        &mut self,
        left: Fraction,
        operator: Operator,
        right: Fraction,
    ) -> Option<Fraction> {
        let joined = self.joined(left, operator, right);
        self.if_short(joined)
    }

    fn joined(&mut self, left: Fraction, operator: Operator, right: Fraction) -> Fraction {
        let not = |test: Sum| Sum::number(1).minus(&test);
        let test = match operator {
            Operator::Add => return self.add(&left, &right),
            Operator::Subtract => return self.add(&left, &right.negated()),
            Operator::Multiply => return self.product(&left, &right),
            Operator::Divide => {
                let inverse = self.inverse(&right);
                return self.product(&left, &inverse);
            }
            Operator::Less => self.is_ahead(&right, &left),
            Operator::AtMost => not(self.is_ahead(&left, &right)),
            Operator::AtLeast => not(self.is_ahead(&right, &left)),
            Operator::Greater => self.is_ahead(&left, &right),
            Operator::Equal => self.are_equal(&left, right),
            Operator::Unequal => not(self.are_equal(&left, right)),
            Operator::And => {
                let [left, right] = [left, right].map(|one| self.is_true(&one));
                self.multiply(&left, &right)
            }
            Operator::Or => {
                let [left, right] = [left, right].map(|one| self.is_true(&one));
                self.max(&left, &right)
            }
        };
        Fraction::whole(test)
    }

    /// `None` if its numbers grow too long.
    pub fn call(&mut self, function: Function, arguments: Vec<Fraction>) -> Option<Fraction> {
        let first = &arguments[0];
        let result = match function {
            Function::Not => Fraction::whole(self.is_zero(&first.above)),
            Function::If => {
                let test = self.is_true(first);
                self.choose(&test, &arguments[1], &arguments[2])
            }
            Function::Min => {
                let opposites = arguments.into_iter().map(Fraction::negated).collect();
                self.call(Function::Max, opposites)?.negated()
            }
            Function::Max => {
                let mut most = first.clone();
                for other in &arguments[1..] {
                    let greater = self.greater(&most, other);
                    most = self.if_short(greater)?;
                }
                most
            }
            Function::Abs => Fraction::new(&self.abs(&first.above), &first.below)
                .unsettled_if(first.is_unsettled),
        };
        self.if_short(result)
    }

    fn may_be_infinite(&self, fraction: &Fraction) -> bool {
        self.range(&fraction.below).has_zero()
    }

    /// The two numerators over one denominator, if neither is infinite and that takes no product of
    /// two denominators that vary.
    fn over_one_denominator(
        &mut self,
        one: &Fraction,
        other: &Fraction,
    ) -> Option<([Sum; 2], Sum)> {
        if self.may_be_infinite(one) || self.may_be_infinite(other) {
            return None;
        }
        let (factor, shared) = one.below.factored();
        let (other_factor, other_shared) = other.below.factored();
        let [for_other, for_one] = if shared == other_shared {
            [factor, other_factor].map(Sum::number)
        } else if shared.is_constant() || other_shared.is_constant() {
            [one.below.clone(), other.below.clone()]
        } else {
            return None;
        };
        let above = self.multiply(&one.above, &for_one);
        let other_above = self.multiply(&other.above, &for_other);
        Some(([above, other_above], self.multiply(&one.below, &for_one)))
    }

    fn add(&mut self, one: &Fraction, other: &Fraction) -> Fraction {
        let [one, other] = &[one, other].map(|own| self.settled(own));
        if let Some(([above, other_above], below)) = self.over_one_denominator(one, other) {
            return Fraction::new(&above.plus(&other_above), &below);
        }
        let above = self.multiply(&one.above, &other.below);
        let above = above.plus(&self.multiply(&other.above, &one.below));
        let below = self.multiply(&one.below, &other.below);
        if !(self.may_be_infinite(one) && self.may_be_infinite(other)) {
            return Fraction::new(&above, &below);
        }
        // Two infinities make 0 / 0 so far, and their signs must decide.
        let are_infinite = self.is_zero(&one.below.clone().plus(&other.below));
        let signs = self.sign(&one.above).plus(&self.sign(&other.above));
        let above = above.plus(&self.multiply(&are_infinite, &signs));
        Fraction::new(&above, &below).unsettled_if(true)
    }

    fn product(&mut self, one: &Fraction, other: &Fraction) -> Fraction {
        let above = self.multiply(&one.above, &other.above);
        let below = self.multiply(&one.below, &other.below);
        let may_clash = |nothing: &Fraction, infinite: &Fraction| {
            nothing.is_unsettled
                || self.range(&nothing.above).has_zero() && self.may_be_infinite(infinite)
        };
        Fraction::new(&above, &below).unsettled_if(may_clash(one, other) || may_clash(other, one))
    }

    /// With 0 / 1 for 0 / 0.
    pub fn settled(&mut self, fraction: &Fraction) -> Fraction {
        if !(fraction.is_unsettled && self.may_be_infinite(fraction)) {
            return fraction.clone().unsettled_if(false);
        }
        let (factor, least): (BigInt, Sum) = fraction.below.factored();
        let is_nothing = self.is_zero(&fraction.above);
        Fraction::new(
            &fraction.above,
            &self.max(&least, &is_nothing).times(&factor),
        )
    }

    /// That of 0 is plus infinity.
    fn inverse(&mut self, fraction: &Fraction) -> Fraction {
        let Fraction { above, below, .. } = &self.settled(fraction);
        let is_negative = self.is_positive(&above.negated());
        let signed = self.select(&is_negative, &below.negated(), below);
        Fraction::new(&signed, &self.abs(above))
    }

    fn is_true(&mut self, fraction: &Fraction) -> Sum {
        Sum::number(1).minus(&self.is_zero(&fraction.above))
    }

    fn is_ahead(&mut self, one: &Fraction, other: &Fraction) -> Sum {
        let lead = self.add(one, &other.clone().negated());
        self.is_positive(&lead.above)
    }

    fn are_equal(&mut self, one: &Fraction, other: Fraction) -> Sum {
        let lead = self.add(one, &other.negated());
        self.is_zero(&lead.above)
    }

    fn choose(&mut self, test: &Sum, yes: &Fraction, no: &Fraction) -> Fraction {
        if let Some(([yes, no], below)) = self.over_one_denominator(yes, no) {
            return Fraction::new(&self.select(test, &yes, &no), &below);
        }
        let above = self.select(test, &yes.above, &no.above);
        let below = self.select(test, &yes.below, &no.below);
        Fraction::new(&above, &below).unsettled_if(yes.is_unsettled || no.is_unsettled)
    }

    fn greater(&mut self, one: &Fraction, other: &Fraction) -> Fraction {
        if let Some(([one, other], below)) = self.over_one_denominator(one, other) {
            return Fraction::new(&self.max(&one, &other), &below);
        }
        let [one, other] = &[one, other].map(|own| self.settled(own));
        let is_first = self.is_ahead(one, other);
        self.choose(&is_first, one, other)
    }
}
