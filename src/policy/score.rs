//! Arithmetic for formulas that never gives NaN, and in which rounding never breaks a tie.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// A number, with a bound on how far rounding may have moved it.
#[derive(Clone, Copy, Debug)]
pub struct Score {
    pub value: f64,
    slack: f64,
}

impl Score {
    pub const LOWEST: Self = Self {
        value: f64::NEG_INFINITY,
        slack: 0.0,
    };

    /// A result that was rounded once more. What has no value, such as 0/0 or ∞ − ∞, is 0.
    #[inline]
    fn rounded(value: f64, slack: f64) -> Self {
        if value.is_finite() {
            Self {
                value,
                slack: slack + value.abs() * f64::EPSILON,
            }
        } else {
            Self {
                value: if value.is_nan() { 0.0 } else { value },
                slack: 0.0,
            }
        }
    }

    /// The value, or 0 if only rounding keeps it from that.
    #[inline]
    fn cleaned(self) -> f64 {
        if self.value.abs() <= self.slack {
            0.0
        } else {
            self.value
        }
    }

    /// Whether the two agree to a relative 1e-9, or to within their rounding.
    #[inline]
    pub fn ties(self, other: Self) -> bool {
        let gap = (self.value - other.value).abs();
        let tolerance =
            (1e-9 * self.value.abs().max(other.value.abs())).max(self.slack + other.slack);
        self.value == other.value || (gap.is_finite() && gap <= tolerance)
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        if (other.value, other.slack) > (self.value, self.slack) {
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
        Self::rounded(self.value + other.value, self.slack + other.slack)
    }
}

impl Sub for Score {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::rounded(self.value - other.value, self.slack + other.slack)
    }
}

impl Mul for Score {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::rounded(
            self.cleaned() * other.cleaned(),
            self.slack * other.value.abs() + other.slack * self.value.abs(),
        )
    }
}

impl Div for Score {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let quotient = self.cleaned() / other.cleaned();
        Self::rounded(
            quotient,
            (self.slack + other.slack * quotient.abs()) / other.value.abs(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn n(value: f64) -> Score {
        value.into()
    }

    #[test]
    fn scores_that_are_equal_on_paper_tie() {
        assert!((n(0.1) * n(3.0) - n(0.3)).ties(n(0.0)));
        assert!((n(1e12) + n(0.1) - n(1e12)).ties(n(0.1)));
        assert!(!n(1e-30).ties(n(2e-30)));
        assert!(!n(f64::INFINITY).ties(n(1e300)));
    }

    #[test]
    fn division_by_zero_and_overflow_have_values() {
        let nothing = n(0.3) - n(0.1) * n(3.0);
        let infinity = n(1.0) / nothing;
        assert_eq!(infinity.value, f64::INFINITY);
        assert_eq!((n(1.0) / -n(0.0)).value, f64::INFINITY);
        assert_eq!((n(-1e300) * n(1e300)).value, f64::NEG_INFINITY);
        for undefined in [
            n(0.0) / n(0.0),
            nothing / n(0.0),
            infinity + -infinity,
            infinity * nothing,
        ] {
            assert_eq!(undefined.value, 0.0);
        }
    }
}
