//! A simulated value beside its exact one: reading the pair from a table, and marking it in a panel.

use peglab_engine::bounds;
use peglab_engine::error::Result;
use peglab_engine::stats::{Interval, Rate};

use super::axis::{Axis, Unit};
use super::figure::{BLUE, Figure, Mark, Point, Symbol};
use crate::table::TableRow;
use crate::tasks::run::results::Metric;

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

/// The sum of a column that counts games.
pub fn total(rows: &[TableRow<'_>], column: &str) -> Result<f64> {
    rows.iter().map(|row| row.amount(column, MOST_GAMES)).sum()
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

    /// The win rate of some rows together.
    pub fn of_wins(rows: &[TableRow<'_>]) -> Result<Self> {
        let wins = total(rows, "wins")?;
        let games = total(rows, "games")?;
        let exact = rows[0].optional_amount("exact_win_rate", 1.0)?;
        Ok(Self::of_rate(wins, games, exact))
    }

    /// The mean pegs of some rows together. Each is one seed's, and all played equally many games.
    pub fn of_mean_pegs(rows: &[TableRow<'_>]) -> Result<Self> {
        let means = full_column(rows, "mean_pegs")?;
        let highs = full_column(rows, "mean_pegs_high")?;
        let exact = rows[0].optional_amount("exact_mean_pegs", MOST_PEGS)?;
        let mut reading = Self::only_exact(exact);
        let Some(means) = means else {
            return Ok(reading);
        };
        let seeds = rows.len() as f64;
        let mean = means.iter().sum::<f64>() / seeds;
        reading.sampled = Some(mean);
        if let Some(highs) = highs {
            // Independent errors add in squares.
            let squares = means
                .iter()
                .zip(highs)
                .map(|(mean, high)| (high - mean).powi(2));
            let error = squares.sum::<f64>().sqrt() / seeds;
            reading.interval = Some(((mean - error).max(1.0), (mean + error).min(MOST_PEGS)));
        }
        Ok(reading)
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

/// The numbers of a column, or `None` if a cell is empty.
fn full_column(rows: &[TableRow<'_>], column: &str) -> Result<Option<Vec<f64>>> {
    rows.iter().map(|row| row.number(column)).collect()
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
