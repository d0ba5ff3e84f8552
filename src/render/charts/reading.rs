//! A simulated value beside its exact one, and marking the pair in a panel.

use peglab_engine::bounds;
use peglab_engine::stats::{Interval, Rate};

use super::axis::{Axis, Unit};
use super::figure::{BLUE, Figure, Mark, Point, Symbol};
use crate::render::merit::Metric;

/// The most that a cell of pegs, holes or moves can hold.
pub const MOST_PEGS: f64 = bounds::HOLES as f64;
/// The most that a cell of games can hold.
pub const MOST_GAMES: f64 = bounds::GAMES as f64;

/// A quantity that may have been sampled, and may be known exactly.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub sampled: Option<f64>,
    pub interval: Option<Interval>,
    pub exact: Option<f64>,
}

impl Reading {
    pub fn of_rate(hits: f64, trials: f64, exact: Option<f64>) -> Self {
        let rate = Rate {
            hits: hits.min(trials) as u64,
            trials: trials as u64,
        };
        if rate.trials == 0 {
            return Self::only_exact(exact);
        }
        let estimate = rate.estimate();
        Self {
            sampled: Some(estimate.value),
            interval: estimate.interval,
            exact,
        }
    }

    pub fn only_exact(exact: Option<f64>) -> Self {
        Self {
            exact,
            ..Self::default()
        }
    }

    /// The exact value, or failing that the sampled one.
    pub fn value(self) -> Option<f64> {
        self.exact.or(self.sampled)
    }

    /// The exact value and the sampled one, as far as there are any.
    pub fn values(self) -> impl Iterator<Item = f64> {
        [self.exact, self.sampled].into_iter().flatten()
    }

    /// The two ends of the interval, if there is one.
    pub fn bounds(self) -> impl Iterator<Item = f64> {
        self.interval
            .into_iter()
            .flat_map(|(low, high)| [low, high])
    }

    /// Marks the sampled value as a dot on its interval. `at` gives the point for a value.
    pub fn mark_sampled(
        self,
        figure: &mut Figure,
        marks: &mut Vec<Mark>,
        at: impl Fn(f64) -> Point,
    ) {
        if let Some((low, high)) = self.interval {
            marks.push(Mark::Line(vec![at(low), at(high)], BLUE));
        }
        if let Some(sampled) = self.sampled {
            figure.add_key(Symbol::Dot(BLUE), "simulated, with 95 % interval");
            marks.push(Mark::Dot(at(sampled), BLUE));
        }
    }

    /// Marks the exact value as a diamond. `at` gives the point for a value.
    pub fn mark_exact(self, figure: &mut Figure, marks: &mut Vec<Mark>, at: impl Fn(f64) -> Point) {
        if let Some(exact) = self.exact {
            figure.add_key(Symbol::Diamond, "exact");
            marks.push(Mark::Diamond(at(exact)));
        }
    }
}

/// The axis that holds `readings` of a metric.
pub fn metric_axis(metric: Metric, readings: &[Reading], most_ticks: usize) -> Axis {
    let values: Vec<f64> = readings.iter().copied().flat_map(Reading::values).collect();
    let bounds: Vec<f64> = readings.iter().copied().flat_map(Reading::bounds).collect();
    match metric {
        Metric::WinRate => Axis::of_rates("win rate", &values, &bounds, most_ticks),
        Metric::MeanPegs => {
            let all = [values, bounds].concat();
            Axis::linear("mean pegs left", all, Unit::Plain, most_ticks)
        }
    }
}
