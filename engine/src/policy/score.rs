//! Arithmetic for formulas that never gives NaN, and in which rounding never breaks a tie.
//!
//! In floating point, `0.1 * 3 - 0.3` is 5.6e-17, so a move with that score would beat one with 0.
//! Here each value carries a bound on its rounding error, which for that one is about 2.7e-16. The
//! two are closer than their bounds, and so they tie.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// Scores tie if they differ by no more than this part of the larger.
pub const RELATIVE_TOLERANCE: f64 = 1e-9;
/// The most rounding behind one feature, in units of the last place: `spread` adds up a number for
/// each of 128 holes, and each sum is out by half a unit at most.
const ROUNDINGS_IN_A_SUM: f64 = 64.0;

/// A number, with a bound on how far rounding may have moved it.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub value: f64,
    error: f64,
}

impl Score {
    pub const LOWEST: Self = Self {
        value: f64::NEG_INFINITY,
        error: 0.0,
    };

    /// A result that was rounded once more. What has no value, such as 0/0 or ∞ − ∞, is 0.
    #[inline]
    fn rounded(value: f64, error: f64) -> Self {
        if value.is_finite() {
            let error = error + value.abs() * f64::EPSILON;
            return Self { value, error };
        }
        Self {
            value: if value.is_nan() { 0.0 } else { value },
            error: 0.0,
        }
    }

    /// The value, or 0 if only rounding keeps it from that.
    #[inline]
    pub fn snapped_to_zero(self) -> f64 {
        if self.value.abs() <= self.error {
            0.0
        } else {
            self.value
        }
    }

    /// Any number but 0 is true.
    #[inline]
    pub fn is_true(self) -> bool {
        self.snapped_to_zero() != 0.0
    }

    /// The function `max`. Its bound covers the lower one too, where rounding may have swapped them.
    #[inline]
    pub fn greater(self, other: Self) -> Self {
        let value = self.value.max(other.value);
        if !value.is_finite() {
            return Self::from(value);
        }
        let reach = |score: Self| score.error - (value - score.value);
        Self {
            value,
            error: reach(self).max(reach(other)),
        }
    }

    /// The same value, with a bound that allows for its being the sum of many rounded numbers.
    pub fn as_long_sum(self) -> Self {
        Self {
            error: self.error * ROUNDINGS_IN_A_SUM,
            ..self
        }
    }

    /// A bound on the value, and on whatever has cancelled in it.
    pub fn size(self) -> f64 {
        let cancelled = self.error / (ROUNDINGS_IN_A_SUM * f64::EPSILON);
        self.value.abs().max(cancelled)
    }

    /// The widest gap at which the two would still tie.
    #[inline]
    pub fn tolerance(self, other: Self) -> f64 {
        let larger = self.value.abs().max(other.value.abs());
        (RELATIVE_TOLERANCE * larger).max(self.error + other.error)
    }

    /// Whether the two agree to [`RELATIVE_TOLERANCE`], or to within their rounding.
    #[inline]
    pub fn ties(self, other: Self) -> bool {
        let gap = (self.value - other.value).abs();
        self.value == other.value || (gap.is_finite() && gap <= self.tolerance(other))
    }

    /// The higher value; of two equal ones, that with the wider bound, so that order plays no part.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        if (other.value, other.error) > (self.value, self.error) {
            other
        } else {
            self
        }
    }
}

impl From<f64> for Score {
    #[inline]
    fn from(value: f64) -> Self {
        Self::rounded(value, 0.0)
    }
}

impl From<bool> for Score {
    #[inline]
    fn from(is_true: bool) -> Self {
        Self::from(f64::from(is_true))
    }
}

impl Neg for Score {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            value: -self.value,
            ..self
        }
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::rounded(self.value + other.value, self.error + other.error)
    }
}

impl Sub for Score {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::rounded(self.value - other.value, self.error + other.error)
    }
}

impl Mul for Score {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let product = self.snapped_to_zero() * other.snapped_to_zero();
        let error = self.error * other.value.abs() + other.error * self.value.abs();
        Self::rounded(product, error)
    }
}

impl Div for Score {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let quotient = self.snapped_to_zero() / other.snapped_to_zero();
        let error = (self.error + other.error * quotient.abs()) / other.value.abs();
        Self::rounded(quotient, error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn score(value: f64) -> Score {
        value.into()
    }

    #[test]
    fn scores_that_are_equal_on_paper_tie() {
        assert!((score(0.1) * score(3.0) - score(0.3)).ties(score(0.0)));
        assert!((score(1e12) + score(0.1) - score(1e12)).ties(score(0.1)));
        assert!(!score(1e-30).ties(score(2e-30)));
        assert!(!score(f64::INFINITY).ties(score(1e300)));
    }

    #[test]
    fn division_by_zero_and_overflow_have_values() {
        let nothing = score(0.3) - score(0.1) * score(3.0);
        let infinity = score(1.0) / nothing;
        assert_eq!(infinity.value, f64::INFINITY);
        assert_eq!((score(1.0) / -score(0.0)).value, f64::INFINITY);
        assert_eq!((score(-1e300) * score(1e300)).value, f64::NEG_INFINITY);
        for undefined in [
            score(0.0) / score(0.0),
            nothing / score(0.0),
            infinity + -infinity,
            infinity * nothing,
        ] {
            assert_eq!(undefined.value, 0.0);
        }
    }
}
