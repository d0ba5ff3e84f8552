//! A simulated value beside its exact one, and marking the pair in a panel.

use peglab_engine::bounds;
use peglab_engine::error::Result;
use peglab_engine::stats::{Estimate, Interval, Rate};

use super::axis::{Axis, Unit};
use super::figure::{BLUE, Colour, Figure, Mark, Point, Symbol};
use crate::render::mean::Weighted;
use crate::render::merit::Metric;
use crate::render::words::{chance, flag_sampled, mean_pegs, measured_chance, measured_pegs};
use crate::table::TableRow;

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

    /// The win rate of some rows with `games`, `wins` and `exact_win_rate`, taken together.
    pub fn of_wins(rows: &[TableRow<'_>]) -> Result<Self> {
        let exact = rows[0].optional_amount("exact_win_rate", 1.0)?;
        Ok(Self::of_rate(
            total(rows, "wins")?,
            total(rows, "games")?,
            exact,
        ))
    }

    /// Where only some `rows` are exact, those stand in for their samples.
    pub fn mean(rows: &[Self], weights: &[usize]) -> Self {
        if let [only] = rows {
            return *only;
        }
        let all = Weighted { rows, weights };
        let exact = all.mean(|own| own.exact);
        let known = |own: &Self| own.exact.filter(|_| exact.is_none());
        Self {
            sampled: all.mean(|own| known(own).or(own.sampled)),
            interval: all.interval(|own| known(own).zip(known(own)).or(own.interval)),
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

    /// The exact value, or else the sampled one after a `~`, with the digits that its interval supports.
    pub fn write(self, figure: &mut Figure, metric: Metric) -> String {
        match (self.exact, self.sampled, metric) {
            (Some(exact), _, Metric::WinRate) => chance(exact),
            (Some(exact), _, Metric::MeanPegs) => mean_pegs(exact),
            (None, Some(value), _) => {
                figure.add_note("A ~ marks figures that rest on samples.");
                let interval = self.interval;
                let write = match metric {
                    Metric::WinRate => measured_chance,
                    Metric::MeanPegs => measured_pegs,
                };
                flag_sampled(write(Estimate { value, interval }), true)
            }
            (None, None, _) => String::new(),
        }
    }

    /// Marks the sampled value as a dot on its interval. `at` gives the point for a value.
    pub fn mark_sampled(
        self,
        figure: &mut Figure,
        marks: &mut Vec<Mark>,
        colour: Colour,
        at: impl Fn(f64) -> Point,
    ) {
        if let Some((low, high)) = self.interval {
            marks.push(Mark::Line(vec![at(low), at(high)], colour));
        }
        if let Some(sampled) = self.sampled {
            figure.add_key(Symbol::Dot(BLUE), "simulated, with 95 % interval");
            marks.push(Mark::Dot(at(sampled), colour));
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

/// The sum of a column that counts games.
pub fn total(rows: &[TableRow<'_>], column: &str) -> Result<f64> {
    rows.iter().map(|row| row.amount(column, MOST_GAMES)).sum()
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
