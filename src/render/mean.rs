//! The one way in which tables and charts take a mean over starts or puzzles.
//!
//! The rows of a mean share their random numbers, so their errors may all lean one way. Its interval
//! is therefore the mean of their intervals, in which an exact row has no width: a sum's deviation is
//! at most the sum of its terms' deviations, however they move together.

use peglab_engine::stats::{Interval, weighted_mean};

/// Some rows, each with the number of starts that it stands for.
pub struct Weighted<'a, T> {
    pub rows: &'a [T],
    pub weights: &'a [usize],
}

impl<T> Weighted<'_, T> {
    /// There is none if any row lacks the `figure`.
    pub fn mean(&self, figure: impl Fn(&T) -> Option<f64>) -> Option<f64> {
        let figures: Vec<f64> = self.rows.iter().map(figure).collect::<Option<_>>()?;
        let weights = self.weights.iter().map(|&weight| weight as f64);
        Some(weighted_mean(figures, weights))
    }

    /// That of the mean, given each row's own.
    pub fn interval(&self, own: impl Fn(&T) -> Option<Interval>) -> Option<Interval> {
        let low = self.mean(|row| Some(own(row)?.0))?;
        let high = self.mean(|row| Some(own(row)?.1))?;
        Some((low, high))
    }
}
