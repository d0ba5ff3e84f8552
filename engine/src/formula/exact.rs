//! The numbers that formulas are defined in: fractions, and the two infinities.
//!
//! A number in a formula is the decimal that was written, so `0.1 * 3 - 0.3` is 0. Dividing by 0
//! gives an infinity, and what has no value (0/0, ∞ − ∞, 0 × ∞) is 0.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exact {
    MinusInfinity,
    Finite(BigRational),
    Infinity,
}

/// The shortest decimal that reads as `number`, which must be finite.
pub fn decimal(number: f64) -> BigRational {
    let written = format!("{number:e}");
    let (mantissa, exponent) = written.split_once('e').expect("it is finite");
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits: BigInt = [whole, decimals].concat().parse().expect("they are digits");
    let exponent = exponent.parse::<i32>().expect("it is whole") - decimals.len() as i32;
    let scale = BigInt::from(10).pow(exponent.unsigned_abs());
    if exponent < 0 {
        BigRational::new(digits, scale)
    } else {
        BigRational::from_integer(digits * scale)
    }
}

impl Exact {
    pub fn ratio(above: i64, below: i64) -> Self {
        Self::Finite(BigRational::new(above.into(), below.into()))
    }

    /// Any number but 0 is true.
    pub fn is_true(&self) -> bool {
        self.sign().is_ne()
    }

    /// The nearest float.
    pub fn rounded(&self) -> f64 {
        match self {
            Self::MinusInfinity => f64::NEG_INFINITY,
            Self::Finite(number) => number.to_f64().expect("a fraction is a number"),
            Self::Infinity => f64::INFINITY,
        }
    }

    /// How it compares with 0.
    fn sign(&self) -> Ordering {
        match self {
            Self::MinusInfinity => Ordering::Less,
            Self::Finite(number) => number.numer().cmp(&BigInt::ZERO),
            Self::Infinity => Ordering::Greater,
        }
    }

    /// The infinity with the sign of `number`, or 0.
    fn infinite(number: i8) -> Self {
        match number.cmp(&0) {
            Ordering::Less => Self::MinusInfinity,
            Ordering::Equal => Self::from(false),
            Ordering::Greater => Self::Infinity,
        }
    }

    fn inverse(self) -> Self {
        match self {
            Self::Finite(number) if number.is_zero() => Self::Infinity,
            Self::Finite(number) => Self::Finite(number.recip()),
            _ => Self::from(false),
        }
    }
}

impl From<bool> for Exact {
    fn from(is_true: bool) -> Self {
        Self::Finite(BigRational::from_integer(u8::from(is_true).into()))
    }
}

impl Neg for Exact {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::MinusInfinity => Self::Infinity,
            Self::Finite(number) => Self::Finite(-number),
            Self::Infinity => Self::MinusInfinity,
        }
    }
}

impl Add for Exact {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(one), Self::Finite(other)) => Self::Finite(one + other),
            (Self::Finite(_), infinity) | (infinity, Self::Finite(_)) => infinity,
            (one, other) => Self::infinite(one.sign() as i8 + other.sign() as i8),
        }
    }
}

impl Sub for Exact {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(-other)
    }
}

impl Mul for Exact {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        match (self, other) {
            (Self::Finite(one), Self::Finite(other)) => Self::Finite(one * other),
            (one, other) => Self::infinite(one.sign() as i8 * other.sign() as i8),
        }
    }
}

impl Div for Exact {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        self.mul(other.inverse())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn exact(number: f64) -> Exact {
        Exact::Finite(decimal(number))
    }

    #[test]
    fn decimals_are_what_was_written() {
        assert_eq!(exact(0.1) * exact(3.0), exact(0.3));
        assert_eq!(
            exact(1e300) + exact(-0.25) - exact(1e300),
            Exact::ratio(-1, 4)
        );
        assert_eq!(exact(-12.5e-3), Exact::ratio(-1, 80));
    }

    #[test]
    fn division_by_zero_has_a_value() {
        let infinity = || exact(1.0) / exact(-0.0);
        assert_eq!(infinity(), Exact::Infinity);
        assert_eq!(infinity() / exact(-2.0), Exact::MinusInfinity);
        for undefined in [
            exact(0.0) / exact(0.0),
            infinity() - infinity(),
            infinity() * exact(0.0),
            infinity() / infinity(),
        ] {
            assert_eq!(undefined, exact(0.0));
        }
    }
}
