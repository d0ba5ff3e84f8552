//! Arithmetic on whole numbers that depend on the move, with the range of each worked out beforehand.
//!
//! Whatever is linear stays a [`Sum`], and costs no step of its own. Anything else becomes a *node*.
//! A node is made once however often it is asked for, and not at all if the ranges decide its value.

use std::ops::RangeInclusive;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::sum::{Atom, Range, Sum};
use crate::formula::features::Feature;
use crate::formula::program::{Binary, Unary};
use crate::game::Board;

pub struct Graph<'a> {
    pub board: &'a Board,
    /// How many pegs a move may leave.
    pegs: RangeInclusive<usize>,
    pub features: Vec<Leaf>,
    pub nodes: Vec<Node>,
}

pub struct Leaf {
    pub feature: Feature,
    range: Range,
    /// Its range in the scope [`Scope::Position`].
    change: Range,
}

pub struct Node {
    pub operation: Operation,
    range: Range,
    /// The largest number that is met on the way to it.
    peak: BigInt,
}

#[derive(PartialEq)]
pub enum Operation {
    Unary(Unary, Sum),
    Binary(Binary, [Sum; 2]),
    Select([Sum; 3]),
}

/// Among which moves the values of a sum must be comparable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Those of one position. Of most features it is then enough to know how the move changes them.
    Position,
    All,
}

impl<'a> Graph<'a> {
    pub fn new(board: &'a Board, pegs: RangeInclusive<usize>) -> Self {
        Self {
            board,
            pegs,
            features: Vec::new(),
            nodes: Vec::new(),
        }
    }

    pub fn feature(&mut self, feature: &Feature) -> Sum {
        let known = self.features.iter().position(|own| own.feature == *feature);
        let index = known.unwrap_or(self.features.len());
        if known.is_none() {
            let [mut range, change] = [feature.range(self.board), feature.change(self.board)]
                .map(|range| Range::new(*range.start(), *range.end()));
            if *feature == Feature::PegsIn(self.board.full()) {
                range = Range::new(*self.pegs.start(), *self.pegs.end());
            }
            self.features.push(Leaf {
                feature: feature.clone(),
                range,
                change,
            });
        }
        Sum::atom(Atom::Feature(index))
    }

    pub fn range_of_atom(&self, atom: Atom, scope: Scope) -> &Range {
        match (atom, scope) {
            (Atom::Feature(index), Scope::Position) => &self.features[index].change,
            (Atom::Feature(index), Scope::All) => &self.features[index].range,
            (Atom::Node(index), _) => &self.nodes[index].range,
        }
    }

    pub fn range_within(&self, sum: &Sum, scope: Scope) -> Range {
        let mut range = Range::new(sum.constant.clone(), sum.constant.clone());
        for (&atom, weight) in &sum.weights {
            let Range { low, high } = self.range_of_atom(atom, scope);
            let [low, high] = if weight.is_negative() {
                [high, low]
            } else {
                [low, high]
            };
            range.low += low * weight;
            range.high += high * weight;
        }
        range
    }

    pub fn range(&self, sum: &Sum) -> Range {
        self.range_within(sum, Scope::All)
    }

    /// A bound on `sum` and its weights, and on every part of it as it is added up.
    pub fn size(&self, sum: &Sum, scope: Scope) -> BigInt {
        let mut size = sum.constant.abs();
        for (&atom, weight) in &sum.weights {
            let mut own = self.range_of_atom(atom, scope).size();
            if scope == Scope::All && matches!(atom, Atom::Feature(_)) {
                own += self.range_of_atom(atom, Scope::Position).size();
            }
            size += own.max(BigInt::one()) * weight.abs();
        }
        size
    }

    /// The largest number that is met on the way to any of the atoms of `sum`.
    pub fn peak_within(&self, sum: &Sum) -> BigInt {
        let peak = |&atom: &Atom| match atom {
            Atom::Feature(index) => self.features[index].change.size(),
            Atom::Node(index) => self.nodes[index].peak.clone(),
        };
        sum.weights.keys().map(peak).max().unwrap_or_default()
    }

    /// The largest number that is met on the way to `sum`.
    pub fn peak(&self, sum: &Sum) -> BigInt {
        self.peak_within(sum).max(self.size(sum, Scope::All))
    }

    fn node(&mut self, operation: Operation, range: Range) -> Sum {
        if range.low == range.high {
            return Sum::number(range.low);
        }
        let known = self.nodes.iter().position(|own| own.operation == operation);
        let index = known.unwrap_or(self.nodes.len());
        if known.is_none() {
            let peaks = operation.operands().iter().map(|sum| self.peak(sum));
            self.nodes.push(Node {
                peak: peaks.fold(range.size(), BigInt::max),
                operation,
                range,
            });
        }
        Sum::atom(Atom::Node(index))
    }

    pub fn multiply(&mut self, one: &Sum, other: &Sum) -> Sum {
        if one.is_constant() {
            return other.times(&one.constant);
        }
        if other.is_constant() {
            return one.times(&other.constant);
        }
        let [(factor, one), (other_factor, other)] = [one, other].map(Sum::normalised);
        let range = self.range(&one).times(&self.range(&other));
        let product = self.node(Operation::Binary(Binary::Multiply, [one, other]), range);
        product.times(&(factor * other_factor))
    }

    /// 1 if `sum` is above 0, and else 0.
    pub fn is_positive(&mut self, sum: &Sum) -> Sum {
        // Only whole multiples of the weights' common factor count in the constant.
        let varying = sum.clone().minus(&Sum::number(sum.constant.clone()));
        let (factor, least) = varying.factored();
        let sum = least.plus(&Sum::number(sum.constant.div_ceil(&factor)));
        let Range { low, high } = self.range(&sum);
        if low.is_zero() && high.is_one() {
            return sum;
        }
        let range = Range::new(u8::from(low.is_positive()), u8::from(high.is_positive()));
        self.node(Operation::Unary(Unary::IsPositive, sum), range)
    }

    /// 1 if `sum` is 0, and else 0.
    pub fn is_zero(&mut self, sum: &Sum) -> Sum {
        let (_, sum) = sum.normalised();
        let range = self.range(&sum);
        if range.low.is_zero() && range.high.is_one() {
            return Sum::number(1).minus(&sum);
        }
        let range = Range::new(u8::from(range.size().is_zero()), u8::from(range.has_zero()));
        self.node(Operation::Unary(Unary::IsZero, sum), range)
    }

    /// −1, 0 or 1.
    pub fn sign(&mut self, sum: &Sum) -> Sum {
        let is_negative = self.is_positive(&sum.negated());
        self.is_positive(sum).minus(&is_negative)
    }

    pub fn abs(&mut self, sum: &Sum) -> Sum {
        let (factor, least) = sum.normalised();
        let range = self.range(sum);
        if !range.low.is_negative() {
            return sum.clone();
        }
        if !range.high.is_positive() {
            return sum.negated();
        }
        let range = Range::new(0, self.range(&least).size());
        let size = self.node(Operation::Unary(Unary::Abs, least), range);
        size.times(&factor.abs())
    }

    pub fn max(&mut self, one: &Sum, other: &Sum) -> Sum {
        let lead = self.range(&one.clone().minus(other));
        if !lead.low.is_negative() {
            return one.clone();
        }
        if !lead.high.is_positive() {
            return other.clone();
        }
        let (factor, operands) = normalise_both(one, other);
        let [one, other] = operands.each_ref().map(|sum| self.range(sum));
        let (binary, pick): (_, fn(_, _) -> _) = match factor.is_negative() {
            true => (Binary::Min, BigInt::min),
            false => (Binary::Max, BigInt::max),
        };
        let range = Range::new(pick(one.low, other.low), pick(one.high, other.high));
        let most = self.node(Operation::Binary(binary, operands), range);
        most.times(&factor)
    }

    /// `yes` if `test`, which is 0 or 1, is 1; and else `no`.
    pub fn select(&mut self, test: &Sum, yes: &Sum, no: &Sum) -> Sum {
        let lead = yes.clone().minus(no);
        if test.is_constant() || lead.is_constant() {
            return self.multiply(test, &lead).plus(no);
        }
        let (factor, [yes, no]) = normalise_both(yes, no);
        let [one, other] = [&yes, &no].map(|sum| self.range(sum));
        let range = Range::new(one.low.min(other.low), one.high.max(other.high));
        let chosen = self.node(Operation::Select([test.clone(), yes, no]), range);
        chosen.times(&factor)
    }
}

impl Operation {
    fn operands(&self) -> &[Sum] {
        match self {
            Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => operands,
            Self::Select(operands) => operands,
        }
    }
}

/// The greatest factor of both, and what is left of each.
pub fn factor_both(one: &Sum, other: &Sum) -> (BigInt, [Sum; 2]) {
    let factor = one.content().gcd(&other.content()).max(BigInt::one());
    let rest = [one, other].map(|sum| sum.over(&factor));
    (factor, rest)
}

/// The same, with a negative factor if that spares the steps that would negate both.
fn normalise_both(one: &Sum, other: &Sum) -> (BigInt, [Sum; 2]) {
    let (factor, rest) = factor_both(one, other);
    if rest.iter().any(|sum| sum.lean() == Sign::Plus) {
        return (factor, rest);
    }
    (-factor, rest.map(|sum| sum.negated()))
}
