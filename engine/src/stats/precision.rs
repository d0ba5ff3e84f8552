//! How well a figure is to be known.

use std::fmt::{self, Display};

use super::Estimate;
use crate::error::{Error, Result};
use crate::input::quote;

/// Z², to the digits that textbooks use.
const Z_SQUARED: f64 = 3.84;
const PERCENTS: std::ops::RangeInclusive<f64> = 0.0001..=100.0;
/// Rounding to so fine a step makes 0.07 and 7 % the same number.
const STEPS_PER_PERCENT: f64 = 1e9;

/// The most that the half-width of a 95 % interval may be, as a share of its estimate. It prints as
/// it is parsed: `5%`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Precision {
    percent: f64,
}

impl Precision {
    pub const fn percent(percent: f64) -> Self {
        Self { percent }
    }

    /// From `5%` or `0.05`.
    pub fn parse(text: &str) -> Result<Self> {
        let percent = match text.trim().strip_suffix('%') {
            Some(percent) => percent.trim().parse().ok(),
            // `1` could mean either, so it is refused with the larger numbers.
            None => text
                .trim()
                .parse()
                .ok()
                .filter(|&share: &f64| share < 1.0)
                .map(|share| 100.0 * share),
        };
        match percent {
            Some(percent) if PERCENTS.contains(&percent) => Ok(Self {
                percent: (percent * STEPS_PER_PERCENT).round() / STEPS_PER_PERCENT,
            }),
            _ => Err(
                Error::input(format!("the precision {} is not allowed", quote(text)))
                    .help("give a percentage from 0.0001% to 100%, such as 5%"),
            ),
        }
    }

    pub fn share(self) -> f64 {
        self.percent / 100.0
    }

    /// `5 %`, as in a sentence.
    pub fn in_words(self) -> String {
        format!("{} %", self.percent)
    }

    /// Whether `estimate` is above 0, and known so well.
    pub fn is_met_by(self, estimate: Estimate) -> bool {
        let is_narrow =
            |(low, high): (f64, f64)| (high - low) / 2.0 <= self.share() * estimate.value;
        estimate.value > 0.0 && estimate.interval.is_some_and(is_narrow)
    }

    /// About how many games show a win rate so well. No number of them does for a rate of 0.
    pub fn games_needed(self, win_rate: f64) -> Option<f64> {
        if win_rate <= 0.0 {
            return None;
        }
        let wins = Z_SQUARED * 1e4 / (self.percent * self.percent);
        Some((wins * (1.0 - win_rate) / win_rate).ceil().max(1.0))
    }
}

impl Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.percent)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_and_a_share_are_read_alike_and_a_bare_number_is_refused() {
        for text in ["7%", " 7 % ", "0.07", "7e0%"] {
            assert_eq!(Precision::parse(text).unwrap().to_string(), "7%");
        }
        for text in ["7", "1", "0", "0%", "-5%", "101%", "nan%", "%", "five"] {
            assert!(Precision::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn half_the_precision_takes_four_times_the_games() {
        assert_eq!(Precision::percent(10.0).games_needed(0.5), Some(384.0));
        assert_eq!(Precision::percent(5.0).games_needed(0.5), Some(1536.0));
    }
}
