//! Intervals and tests, as pure functions. `docs/statistics.md` explains the choices.

mod fit;
mod mean;
mod paired;
mod precision;
mod rate;

pub use fit::{contradicts, fit};
pub use mean::Mean;
pub use paired::{GroupDifference, Pairs};
pub use precision::Precision;
pub use rate::Rate;
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use crate::sorting::SharedSort;

/// A two-sided 95 % interval ends at this quantile.
const UPPER_QUANTILE: f64 = 0.975;
/// That quantile of the normal distribution.
const Z: f64 = 1.959_963_984_540_054;
/// The chance of any false verdict in one family of comparisons.
const FALSE_VERDICT: f64 = 0.05;
/// From these degrees of freedom on, the normal distribution stands in for Student's. The two
/// hardly differ there, and `statrs` is not to be trusted with huge degrees of freedom.
const NORMAL_FREEDOM: f64 = 5000.0;
/// Exact values that differ by this share of their size differ only by rounding.
const ROUNDING_ERROR: f64 = 1e-9;

/// The low end and the high end.
pub type Interval = (f64, f64);

/// A value, with its 95 % interval if the sample is large enough to have one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<Interval>,
}

/// A difference between two samples.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub estimate: Estimate,
    /// The chance of so large a difference if there is none in truth.
    pub p_value: f64,
}

/// Whether two exact values are the same but for rounding.
pub fn are_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING_ERROR * a.abs().max(b.abs())
}

/// The mean of `values`, each of which counts as often as its weight says.
pub fn weighted_mean(
    values: impl IntoIterator<Item = f64>,
    weights: impl IntoIterator<Item = f64>,
) -> f64 {
    let mut sum = 0.0;
    let mut total_weight = 0.0;
    for (value, weight) in values.into_iter().zip(weights) {
        sum += value * weight;
        total_weight += weight;
    }
    sum / total_weight
}

/// Student's distribution, or `None` where the normal one stands in for it.
fn student(freedom: f64) -> Option<StudentsT> {
    if freedom >= NORMAL_FREEDOM {
        return None;
    }
    StudentsT::new(0.0, 1.0, freedom).ok()
}

fn student_estimate(value: f64, variance: f64, freedom: f64) -> Estimate {
    let mut interval = None;
    if freedom >= 1.0 {
        let quantile = student(freedom).map_or(Z, |t| t.inverse_cdf(UPPER_QUANTILE));
        let error = quantile * variance.sqrt();
        interval = Some((value - error, value + error));
    }
    Estimate { value, interval }
}

fn two_sided_p_value(distance: f64, standard_error: f64, freedom: f64) -> f64 {
    if distance <= 0.0 {
        return 1.0;
    }
    let statistic = distance / standard_error;
    let one_tail = match student(freedom) {
        Some(student) => student.sf(statistic),
        None => Normal::standard().sf(statistic),
    };
    2.0 * one_tail
}

/// Which of a family of differences are real, by Holm's correction: from the smallest p-value up,
/// each must pass a limit that is shared among those left, and the first to fail ends the search.
pub fn significant(family: &[Difference]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..family.len()).collect();
    order.order_by(|&a, &b| family[a].p_value.total_cmp(&family[b].p_value));
    let mut is_real = vec![false; family.len()];
    for (rank, index) in order.into_iter().enumerate() {
        let Difference { estimate, p_value } = family[index];
        let tests_left = (family.len() - rank) as f64;
        if p_value * tests_left > FALSE_VERDICT {
            break;
        }
        // A verdict must not contradict the interval that is printed beside it.
        is_real[index] = estimate
            .interval
            .is_some_and(|(low, high)| low > 0.0 || high < 0.0);
    }
    is_real
}

/// 1, 2, 5, 10, 20, … and last `games`: where a growing sample is looked at.
pub fn milestones(games: u64) -> impl Iterator<Item = u64> {
    let mut milestones: Vec<u64> = (0..u64::MAX.ilog10())
        .flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10u64.pow(zeros)))
        .take_while(|&round| round < games)
        .collect();
    if games > 0 {
        milestones.push(games);
    }
    milestones.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_interval(estimate: Estimate, (low, high): Interval) {
        let (found_low, found_high) = estimate.interval.unwrap();
        assert!(
            (found_low - low).abs() < 1e-4 && (found_high - high).abs() < 1e-4,
            "{estimate:?}"
        );
    }

    #[test]
    fn a_mean_has_students_interval_and_one_value_has_none() {
        assert_interval(
            Mean::of([(1.0, 1), (2.0, 1), (3.0, 1)].into_iter()).estimate(),
            (-0.4841, 4.4841),
        );
        assert_eq!(
            Mean::of([(4.0, 1)].into_iter()).estimate(),
            Estimate {
                value: 4.0,
                interval: None
            }
        );
    }

    #[test]
    fn holm_stops_at_the_first_failure() {
        let estimate = Estimate {
            value: 2.0,
            interval: Some((1.0, 3.0)),
        };
        let family = [0.04, 0.001, 0.03].map(|p_value| Difference { estimate, p_value });
        assert_eq!(significant(&family), [false, true, false]);
    }
}
