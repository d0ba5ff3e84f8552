//! Whether sampled games fit their exact odds.

use statrs::distribution::{ChiSquared, ContinuousCDF};

use crate::sorting::SharedSort;

/// The most that the chance can be that a sound run, of however many rows, is failed.
const FALSE_ALARM: f64 = 1e-6;
/// The fewest games expected in a bin of the fit test.
const FULL_BIN: f64 = 10.0;

/// The games with one outcome, or with several that are pooled.
#[derive(Clone, Copy, Default)]
struct Bin {
    observed: f64,
    expected: f64,
}

impl Bin {
    fn absorb(&mut self, other: Self) {
        self.observed += other.observed;
        self.expected += other.expected;
    }

    fn chi_square(&self) -> f64 {
        let excess = self.observed - self.expected;
        excess * excess / self.expected
    }
}

/// The p-value of `counts` against `chances`, by the chi-square test with rare outcomes pooled.
pub fn fit(counts: &[u64], chances: &[f64]) -> f64 {
    let games = counts.iter().sum::<u64>() as f64;
    let mut outcomes = Vec::new();
    for (&count, &chance) in counts.iter().zip(chances) {
        if count > 0 && chance == 0.0 {
            return 0.0;
        }
        outcomes.push(Bin {
            observed: count as f64,
            expected: chance * games,
        });
    }
    let bins = pool_rare(outcomes);
    let statistic: f64 = bins.iter().map(Bin::chi_square).sum();
    match ChiSquared::new(bins.len() as f64 - 1.0) {
        Ok(distribution) => distribution.sf(statistic),
        // With fewer than two bins there is nothing to test.
        Err(_) => 1.0,
    }
}

/// Joins outcomes, the rarest first, into bins that each expect at least [`FULL_BIN`] games.
fn pool_rare(mut outcomes: Vec<Bin>) -> Vec<Bin> {
    outcomes.order_by(|a, b| a.expected.total_cmp(&b.expected));
    let mut bins = Vec::new();
    let mut filling = Bin::default();
    for outcome in outcomes {
        filling.absorb(outcome);
        if filling.expected >= FULL_BIN {
            bins.push(filling);
            filling = Bin::default();
        }
    }
    if let Some(last) = bins.last_mut() {
        last.absorb(filling);
    }
    bins
}

/// Whether `counts` are too far from `chances` for luck, as one of so many `rows`.
///
/// The chi-square p-value is too rough this far into its tail. Chernoff's bound holds at any count:
/// an outcome of chance p takes a share q of n games, or one further off, with a chance of at most
/// exp(−n × the relative entropy of q to p) (Hoeffding 1963, theorem 1).
pub fn contradicts(counts: &[u64], chances: &[f64], rows: usize) -> bool {
    let games = counts.iter().sum::<u64>() as f64;
    let tails = 2 * chances.len() * rows;
    let most_surprise = libm::log(tails as f64 / FALSE_ALARM);
    counts.iter().zip(chances).any(|(&count, &chance)| {
        // Rounding can carry a certainty just past 1.
        let chance = chance.min(1.0);
        let hits = surprise(count as f64, games * chance);
        let misses = surprise(games - count as f64, games * (1.0 - chance));
        hits + misses > most_surprise
    })
}

/// One term of the relative entropy, times the games.
fn surprise(observed: f64, expected: f64) -> f64 {
    if observed == 0.0 {
        return 0.0;
    }
    observed * libm::log(observed / expected)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_test_pools_rare_outcomes_and_fails_impossible_ones() {
        assert!((fit(&[60, 40], &[0.5, 0.5]) - 0.0455).abs() < 1e-4);
        assert!(fit(&[1, 499, 500], &[1e-6, 0.5 - 1e-6, 0.5]) > 0.9);
        assert_eq!(fit(&[1, 499, 500], &[0.0, 0.5, 0.5]), 0.0);
        assert_eq!(fit(&[0, 1000], &[0.0, 1.0]), 1.0);
    }

    #[test]
    fn luck_is_no_contradiction_but_a_rare_outcome_that_recurs_is() {
        assert!(!contradicts(&[560, 440], &[0.5, 0.5], 1));
        assert!(contradicts(&[600, 400], &[0.5, 0.5], 1));
        assert!(!contradicts(&[600, 400], &[0.5, 0.5], 10_000));
        assert!(!contradicts(&[1, 999], &[1e-6, 1.0 - 1e-6], 1));
        assert!(contradicts(&[4, 996], &[1e-6, 1.0 - 1e-6], 1));
        assert!(contradicts(&[1, 999], &[0.0, 1.0], 1));
        assert!(!contradicts(&[0, 1000], &[0.0, 1.0 + 1e-15], 1));
        assert!(!contradicts(&[0, 0], &[0.5, 0.5], 1));
    }
}
