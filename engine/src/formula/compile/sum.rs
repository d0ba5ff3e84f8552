//! The linear form: a constant, and whole weights on whatever cannot be taken apart.

use std::collections::BTreeMap;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{Signed, Zero};

/// A whole number that depends on the move, by its index in the graph.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Atom {
    Feature(usize),
    Node(usize),
}

#[derive(Clone, Default, PartialEq)]
pub struct Sum {
    pub constant: BigInt,
    /// None is 0, so a term of no weight costs nothing.
    pub weights: BTreeMap<Atom, BigInt>,
}

/// The least and the most that a number can be.
#[derive(Clone)]
pub struct Range {
    pub low: BigInt,
    pub high: BigInt,
}

impl Sum {
    pub fn number(constant: impl Into<BigInt>) -> Self {
        Self {
            constant: constant.into(),
            weights: BTreeMap::new(),
        }
    }

    pub fn atom(atom: Atom) -> Self {
        Self {
            constant: BigInt::ZERO,
            weights: BTreeMap::from([(atom, 1.into())]),
        }
    }

    pub fn is_constant(&self) -> bool {
        self.weights.is_empty()
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.constant += &other.constant;
        for (&atom, weight) in &other.weights {
            *self.weights.entry(atom).or_default() += weight;
        }
        self.weights.retain(|_, weight| !weight.is_zero());
        self
    }

    pub fn minus(self, other: &Self) -> Self {
        self.plus(&other.negated())
    }

    pub fn negated(&self) -> Self {
        self.map(|number| -number)
    }

    pub fn times(&self, factor: &BigInt) -> Self {
        self.map(|number| number * factor)
    }

    /// `divisor` must divide its [`Self::content`].
    pub fn over(&self, divisor: &BigInt) -> Self {
        self.map(|number| number / divisor)
    }

    /// The greatest number that divides all of its own; 0 for the sum 0.
    pub fn content(&self) -> BigInt {
        let weights = self.weights.values();
        weights.fold(self.constant.abs(), |common, weight| common.gcd(weight))
    }

    /// A factor above 0, and the least sum of which this is that multiple.
    pub fn factored(&self) -> (BigInt, Self) {
        let factor = self.content().max(1.into());
        let rest = self.over(&factor);
        (factor, rest)
    }

    /// The sign of the weight of its last atom, if it has any.
    pub fn lean(&self) -> Sign {
        self.weights
            .values()
            .last()
            .map_or(Sign::NoSign, BigInt::sign)
    }

    /// As [`Self::factored`], with a factor of either sign, so that a sum and its opposite leave the same.
    pub fn normalised(&self) -> (BigInt, Self) {
        let (factor, rest) = self.factored();
        match self.lean() {
            Sign::Minus => (-factor, rest.negated()),
            _ => (factor, rest),
        }
    }

    /// With each of its numbers changed.
    pub fn map(&self, change: impl Fn(&BigInt) -> BigInt) -> Self {
        let changed = self.weights.iter().map(|(&atom, own)| (atom, change(own)));
        Self {
            constant: change(&self.constant),
            weights: changed.filter(|(_, weight)| !weight.is_zero()).collect(),
        }
    }
}

impl Range {
    pub fn new(low: impl Into<BigInt>, high: impl Into<BigInt>) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
        }
    }

    pub fn has_zero(&self) -> bool {
        !self.low.is_positive() && !self.high.is_negative()
    }

    /// The most that it can be without its sign.
    pub fn size(&self) -> BigInt {
        self.low.abs().max(self.high.abs())
    }

    pub fn times(&self, other: &Self) -> Self {
        let [a, b] = [&other.low, &other.high].map(|end| &self.low * end);
        let [c, d] = [&other.low, &other.high].map(|end| &self.high * end);
        let mut products = [a, b, c, d];
        products.sort_unstable();
        let [low, _, _, high] = products;
        Self { low, high }
    }
}
