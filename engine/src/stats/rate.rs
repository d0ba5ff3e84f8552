//! A rate, and an interval that holds it at least 94 times in 100, whatever the rate and the trials.
//!
//! Wilson's interval does so once hits and misses are both many. With fewer it can cover as little
//! as 84 %, so there the interval is Clopper and Pearson's, which never covers less than 95 %.

use super::{Estimate, Interval, UPPER_QUANTILE, Z};

/// Wilson's interval is used from so many hits and so many misses on.
const MANY: u64 = 100;
/// From an end of Wilson's interval, these bring Newton's method to the last digits.
const NEWTON_STEPS: usize = 8;

/// So many hits in so many trials, of which there is at least one.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub hits: u64,
    pub trials: u64,
}

impl Rate {
    pub(super) fn value(self) -> f64 {
        self.hits as f64 / self.trials as f64
    }

    pub fn estimate(self) -> Estimate {
        Estimate {
            value: self.value(),
            interval: Some(self.interval()),
        }
    }

    fn interval(self) -> Interval {
        let misses = self.trials - self.hits;
        if self.hits.min(misses) >= MANY {
            return self.wilson();
        }
        if self.hits <= misses {
            return self.clopper_pearson();
        }
        let of_misses = Self {
            hits: misses,
            ..self
        };
        let (low, high) = of_misses.clopper_pearson();
        (1.0 - high, 1.0 - low)
    }

    /// Wilson's score interval. Its ends are the roots of (trials + Z²)p² − (2 hits + Z²)p +
    /// hits² / trials.
    fn wilson(self) -> Interval {
        let hits = self.hits as f64;
        let misses = (self.trials - self.hits) as f64;
        let trials = self.trials as f64;
        let centre = hits + Z * Z / 2.0;
        let radius = Z * (hits * misses / trials + Z * Z / 4.0).sqrt();
        let high = (centre + radius) / (trials + Z * Z);
        // `centre - radius` would lose digits, so the low end comes from the product of the roots.
        let low = hits * hits / trials / (centre + radius);
        (low, high)
    }

    /// The rates at which so many hits, and so few, each have a chance of 2.5 %. The hits are few,
    /// and at most half of the trials.
    fn clopper_pearson(self) -> Interval {
        let (near_low, near_high) = self.wilson();
        let high = self.rate_where_no_more_has(1.0 - UPPER_QUANTILE, near_high);
        let Some(hits) = self.hits.checked_sub(1) else {
            return (0.0, high);
        };
        let fewer = Self { hits, ..self };
        (fewer.rate_where_no_more_has(UPPER_QUANTILE, near_low), high)
    }

    /// The rate at which no more than these hits have this `chance`, by Newton's method from one
    /// that is `near` it.
    fn rate_where_no_more_has(self, chance: f64, near: f64) -> f64 {
        let trials = self.trials as f64;
        let mut rate = near;
        for _ in 0..NEWTON_STEPS {
            let odds = rate / (1.0 - rate);
            let mut of_exactly = libm::exp(trials * libm::log1p(-rate));
            let mut of_no_more = of_exactly;
            for hits in 0..self.hits {
                of_exactly *= odds * (trials - hits as f64) / (hits + 1) as f64;
                of_no_more += of_exactly;
            }
            let fall = of_exactly * (trials - self.hits as f64) / (1.0 - rate);
            rate += (of_no_more - chance) / fall;
        }
        rate
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(hits: u64, trials: u64) -> Interval {
        Rate { hits, trials }.interval()
    }

    /// The binomial chances of no hit, one hit and so on up to `most`.
    fn chances(most: u64, trials: u64, rate: f64) -> impl Iterator<Item = f64> {
        let log_odds = (rate / (1.0 - rate)).ln();
        let mut logarithm = trials as f64 * (-rate).ln_1p();
        (0..=most).map(move |hits| {
            let chance = logarithm.exp();
            logarithm += log_odds + ((trials - hits) as f64 / (hits + 1) as f64).ln();
            chance
        })
    }

    fn numbers_of_trials() -> impl Iterator<Item = u64> {
        let few = (1..=40).chain((41..=320).step_by(9));
        few.chain([199, 200, 201, 500, 1000, 10_000, 1 << 30, 1 << 50])
    }

    #[test]
    fn intervals_cover_94_percent_at_every_rate_and_number_of_trials() {
        for trials in numbers_of_trials() {
            let most = trials.min(400);
            let intervals: Vec<Interval> = (0..=most).map(|hits| interval(hits, trials)).collect();
            // Coverage is least just outside the end of an interval.
            let outside = |&(low, high): &Interval| [low * (1.0 - 1e-9), high * (1.0 + 1e-9)];
            let rates = intervals.iter().take(300).flat_map(outside);
            for rate in rates.filter(|&rate| 0.0 < rate && rate < 1.0) {
                let coverage: f64 = chances(most, trials, rate)
                    .zip(&intervals)
                    .filter(|&(_, &(low, high))| low <= rate && rate <= high)
                    .map(|(chance, _)| chance)
                    .sum();
                assert!(coverage >= 0.94, "{coverage} at {rate} in {trials}");
            }
        }
    }

    #[test]
    fn few_hits_leave_exactly_one_chance_in_forty_to_each_side() {
        for trials in numbers_of_trials() {
            for hits in 0..MANY.min(trials / 2 + 1) {
                let (low, high) = interval(hits, trials);
                let no_more: f64 = chances(hits, trials, high).sum();
                assert!((no_more - 0.025).abs() < 1e-10, "{hits} in {trials}");
                if hits > 0 {
                    let fewer: f64 = chances(hits - 1, trials, low).sum();
                    assert!((fewer - 0.975).abs() < 1e-10, "{hits} in {trials}");
                }
            }
        }
    }

    #[test]
    fn intervals_reach_the_ends_and_many_hits_have_wilsons() {
        assert_eq!(interval(0, 1 << 50).0, 0.0);
        assert_eq!(interval(7, 7).1, 1.0);
        // 0.5 ± 1.96 × 0.5 / √(400 + 1.96²)
        let (low, high) = interval(200, 400);
        assert!((low - 0.45123).abs() + (high - 0.54877).abs() < 2e-5);
    }
}
