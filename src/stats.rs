//! Intervals and tests, as pure functions. `docs/statistics.md` explains the choices.

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal, StudentsT};

/// The normal quantile of a two-sided 95 % interval.
const Z: f64 = 1.959_963_984_540_054;
/// The chance of any false verdict in one family of comparisons.
const FALSE_VERDICT: f64 = 0.05;
/// The chance that a sound run, of however many rows, draws a warning about its fit.
const FALSE_ALARM: f64 = 0.001;
/// The fewest games expected in a bin of the fit test.
const FULL_BIN: f64 = 10.0;

/// A figure, with its 95 % interval if the sample is large enough to have one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub interval: Option<(f64, f64)>,
}

/// A difference between two samples, and its p-value if there is none in truth.
#[derive(Clone, Copy, Debug)]
pub struct Difference {
    pub estimate: Estimate,
    pub p: f64,
}

/// Whether two exact figures are the same but for rounding.
pub fn are_equal(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-9 * a.abs().max(b.abs())
}

/// So many hits in so many trials, of which there is at least one.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub hits: u64,
    pub trials: u64,
}

impl Rate {
    fn value(self) -> f64 {
        self.hits as f64 / self.trials as f64
    }

    fn wilson(self) -> (f64, f64) {
        let (hits, misses, trials) = (
            self.hits as f64,
            (self.trials - self.hits) as f64,
            self.trials as f64,
        );
        let far = hits + Z * Z / 2.0 + Z * (hits * misses / trials + Z * Z / 4.0).sqrt();
        // The lower end comes from the product of the two roots, which cancels nothing.
        let high = if misses == 0.0 {
            1.0
        } else {
            (far / (trials + Z * Z)).min(1.0)
        };
        (hits * hits / trials / far, high)
    }

    pub fn estimate(self) -> Estimate {
        Estimate {
            value: self.value(),
            interval: Some(self.wilson()),
        }
    }

    /// Newcombe's interval, and the pooled z test with a continuity correction.
    pub fn minus(self, other: Self) -> Difference {
        let (a, b) = (self.value(), other.value());
        let ((a_low, a_high), (b_low, b_high)) = (self.wilson(), other.wilson());
        let value = a - b;
        let interval = (
            value - libm::hypot(a - a_low, b_high - b),
            value + libm::hypot(a_high - a, b - b_low),
        );
        let pooled = Self {
            hits: self.hits + other.hits,
            trials: self.trials + other.trials,
        }
        .value();
        let spread = 1.0 / self.trials as f64 + 1.0 / other.trials as f64;
        let p = two_sided(
            value.abs() - spread / 2.0,
            (pooled * (1.0 - pooled) * spread).sqrt(),
            f64::INFINITY,
        );
        Difference {
            estimate: Estimate {
                value,
                interval: Some(interval),
            },
            p,
        }
    }
}

/// The mean of a sample of at least one value.
#[derive(Clone, Copy, Debug)]
pub struct Mean {
    value: f64,
    size: f64,
    /// The variance of the mean.
    variance: f64,
}

impl Mean {
    /// From each value and how often it came.
    pub fn of(counted: impl Iterator<Item = (f64, u64)> + Clone) -> Self {
        let total = |term: &dyn Fn(f64) -> f64| {
            counted
                .clone()
                .map(|(x, count)| term(x) * count as f64)
                .sum::<f64>()
        };
        let size = total(&|_| 1.0);
        let value = total(&|x| x) / size;
        Self {
            value,
            size,
            variance: total(&|x| (x - value) * (x - value)) / (size - 1.0).max(1.0) / size,
        }
    }

    /// With Student's interval.
    pub fn estimate(self) -> Estimate {
        around(self.value, self.variance, self.size - 1.0)
    }

    /// Welch's interval and test, with the smaller sample's degrees of freedom.
    pub fn minus(self, other: Self) -> Difference {
        let (value, variance) = (self.value - other.value, self.variance + other.variance);
        let freedom = self.size.min(other.size) - 1.0;
        // A few games that happen to end alike show no spread; grant them that of one odd game.
        let least = 1.0 / (self.size * self.size) + 1.0 / (other.size * other.size);
        let p = if freedom < 1.0 {
            1.0
        } else {
            two_sided(value.abs(), variance.max(least).sqrt(), freedom)
        };
        Difference {
            estimate: around(value, variance, freedom),
            p,
        }
    }
}

/// Student's distribution, where it differs from the normal one. `statrs` is not to be trusted
/// with huge degrees of freedom.
fn student(freedom: f64) -> Option<StudentsT> {
    StudentsT::new(0.0, 1.0, freedom)
        .ok()
        .filter(|_| freedom < 5000.0)
}

fn around(value: f64, variance: f64, freedom: f64) -> Estimate {
    let half = student(freedom).map_or(Z, |t| t.inverse_cdf(0.975)) * variance.sqrt();
    Estimate {
        value,
        interval: (freedom >= 1.0).then_some((value - half, value + half)),
    }
}

fn two_sided(distance: f64, error: f64, freedom: f64) -> f64 {
    if distance <= 0.0 {
        return 1.0;
    }
    2.0 * student(freedom).map_or_else(
        || Normal::standard().sf(distance / error),
        |t| t.sf(distance / error),
    )
}

/// Which of a family of differences are real, by Holm's correction.
pub fn significant(family: &[Difference]) -> Vec<bool> {
    let mut order: Vec<usize> = (0..family.len()).collect();
    order.sort_by(|&a, &b| family[a].p.total_cmp(&family[b].p));
    let mut verdicts = vec![false; family.len()];
    for (rank, index) in order.into_iter().enumerate() {
        if family[index].p * (family.len() - rank) as f64 > FALSE_VERDICT {
            break;
        }
        verdicts[index] = family[index]
            .estimate
            .interval
            .is_some_and(|(low, high)| low > 0.0 || high < 0.0);
    }
    verdicts
}

/// The p-value of `counts` against `chances`, by the chi-square test with rare outcomes pooled.
pub fn fit(counts: &[u64], chances: &[f64]) -> f64 {
    if counts
        .iter()
        .zip(chances)
        .any(|(&count, &chance)| count > 0 && chance == 0.0)
    {
        return 0.0;
    }
    let games = counts.iter().sum::<u64>() as f64;
    let mut outcomes: Vec<(f64, f64)> = counts
        .iter()
        .zip(chances)
        .map(|(&count, chance)| (count as f64, chance * games))
        .collect();
    outcomes.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut bins: Vec<(f64, f64)> = Vec::new();
    let mut open = (0.0, 0.0);
    for (seen, expected) in outcomes {
        open = (open.0 + seen, open.1 + expected);
        if open.1 >= FULL_BIN {
            bins.push(std::mem::take(&mut open));
        }
    }
    if let Some(last) = bins.last_mut() {
        *last = (last.0 + open.0, last.1 + open.1);
    }
    let statistic: f64 = bins
        .iter()
        .map(|(seen, expected)| (seen - expected) * (seen - expected) / expected)
        .sum();
    ChiSquared::new(bins.len() as f64 - 1.0).map_or(1.0, |distribution| distribution.sf(statistic))
}

/// Whether a fit's p-value is too small to be chance, as one of so many `rows`.
pub fn is_misfit(p: f64, rows: usize) -> bool {
    p * (rows as f64) < FALSE_ALARM
}

/// The games that show a win rate `p` to within 10 % of itself, 19 times in 20.
pub fn games_needed(p: f64) -> Option<f64> {
    (p > 0.0).then(|| (384.0 * (1.0 - p) / p).ceil().max(1.0))
}

/// 1, 2, 5, 10, 20, … and last `games`: where a growing sample is looked at.
pub fn milestones(games: u64) -> impl Iterator<Item = u64> {
    let round = (0..19).flat_map(|zeros| [1, 2, 5].map(|lead| lead * 10u64.pow(zeros)));
    round
        .take_while(move |&stop| stop < games)
        .chain((games > 0).then_some(games))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_interval(estimate: Estimate, (low, high): (f64, f64)) {
        let found = estimate.interval.unwrap();
        assert!(
            (found.0 - low).abs() < 1e-4 && (found.1 - high).abs() < 1e-4,
            "{found:?}"
        );
    }

    // The first two tests use the worked examples of Newcombe (1998).
    #[test]
    fn wilson_intervals_are_right_and_reach_the_ends() {
        assert_interval(
            Rate {
                hits: 81,
                trials: 263,
            }
            .estimate(),
            (0.2553, 0.3662),
        );
        assert_interval(
            Rate {
                hits: 0,
                trials: 20,
            }
            .estimate(),
            (0.0, 0.1611),
        );
        assert_eq!(
            Rate {
                hits: 0,
                trials: 1 << 50
            }
            .wilson()
            .0,
            0.0
        );
        assert_eq!(Rate { hits: 7, trials: 7 }.wilson().1, 1.0);
    }

    #[test]
    fn a_difference_of_rates_has_newcombes_interval() {
        let difference = Rate {
            hits: 56,
            trials: 70,
        }
        .minus(Rate {
            hits: 48,
            trials: 80,
        });
        assert_interval(difference.estimate, (0.0524, 0.3339));
        assert_eq!(
            Rate { hits: 0, trials: 9 }
                .minus(Rate { hits: 0, trials: 9 })
                .p,
            1.0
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
    fn two_games_decide_nothing() {
        let twice = |pegs| Mean::of([(pegs, 2)].into_iter());
        assert_eq!(significant(&[twice(2.0).minus(twice(4.0))]), [false]);
    }

    #[test]
    fn holm_stops_at_the_first_failure() {
        let estimate = Estimate {
            value: 2.0,
            interval: Some((1.0, 3.0)),
        };
        let family = [0.04, 0.001, 0.03].map(|p| Difference { estimate, p });
        assert_eq!(significant(&family), [false, true, false]);
    }

    #[test]
    fn the_fit_test_pools_rare_outcomes_and_fails_impossible_ones() {
        assert!((fit(&[60, 40], &[0.5, 0.5]) - 0.0455).abs() < 1e-4);
        assert!(fit(&[1, 499, 500], &[1e-6, 0.5 - 1e-6, 0.5]) > 0.9);
        assert_eq!(fit(&[1, 499, 500], &[0.0, 0.5, 0.5]), 0.0);
        assert_eq!(fit(&[0, 1000], &[0.0, 1.0]), 1.0);
    }
}
