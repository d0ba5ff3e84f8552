//! Axes: linear, logarithmic with a place for zero, or labelled by hand.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::render::words::grouped;
use crate::render::words::with_power;

/// Values that every axis draws at its two ends.
pub const BEYOND_THE_ENDS: [f64; 2] = [f64::MIN, f64::MAX];

/// Rates that differ by this factor are drawn on a log axis.
pub const WIDE_RATIO: f64 = 100.0;

/// A log axis of probabilities goes no further than this many powers of ten below its highest.
const MOST_DECADES: f64 = 12.0;

/// A linear axis stops here, so that sums of its values stay finite.
const HUGE: f64 = 1e100;

/// What the numbers on an axis are.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Plain,
    Whole,
    /// A probability.
    Percent,
}

#[derive(Clone)]
pub struct Axis {
    pub label: String,
    pub ticks: Vec<Tick>,
    /// On a log axis, these are logarithms.
    ends: Extent,
    scale: Scale,
}

#[derive(Clone)]
pub struct Tick {
    pub value: f64,
    pub label: String,
}

#[derive(Clone, Copy)]
enum Scale {
    Linear,
    /// Values below `floor`, and zero, are drawn as if their logarithm were `zero_at`.
    Log {
        floor: f64,
        zero_at: f64,
    },
}

/// The least and the greatest of some values.
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
}

impl Extent {
    /// Without values, both ends are zero.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = values.into_iter();
        let first = values.next().unwrap_or(0.0);
        let mut low = first;
        let mut high = first;
        for value in values {
            low = low.min(value);
            high = high.max(value);
        }
        Self { low, high }
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    pub fn middle(self) -> f64 {
        (self.low + self.high) / 2.0
    }

    /// With `margin` more at each end.
    pub fn widened(self, margin: f64) -> Self {
        Self {
            low: self.low - margin,
            high: self.high + margin,
        }
    }

    fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }
}

/// Whether the positive `values` differ by at least this factor.
pub fn differ_by(values: &[f64], factor: f64) -> bool {
    let positive = Extent::of(values.iter().copied().filter(|&value| value > 0.0));
    positive.low > 0.0 && positive.high >= factor * positive.low
}

impl Axis {
    /// A linear axis with the given ends and ticks.
    pub fn with_ticks(label: &str, ends: Extent, ticks: Vec<Tick>) -> Self {
        Self {
            label: label.to_string(),
            ticks,
            ends,
            scale: Scale::Linear,
        }
    }

    /// An axis with a row for each of `names`, the first at the top.
    pub fn of_list(names: impl Iterator<Item = String>) -> Self {
        let mut ticks = Vec::new();
        for (place, label) in names.enumerate() {
            let value = Self::height_in_list(place);
            ticks.push(Tick { value, label });
        }
        let ends = Extent {
            low: Self::height_in_list(ticks.len()) + 0.4,
            high: 0.6,
        };
        Self::with_ticks("", ends, ticks)
    }

    pub fn height_in_list(place: usize) -> f64 {
        -(place as f64)
    }

    /// A linear axis with a little room around `values`.
    pub fn linear(
        label: &str,
        values: impl IntoIterator<Item = f64>,
        unit: Unit,
        most_ticks: usize,
    ) -> Self {
        let values = values.into_iter().map(|value| value.clamp(-HUGE, HUGE));
        let ends = linear_ends(Extent::of(values), unit);
        let step = round_step(ends.length() / most_ticks as f64, unit);
        let first = (ends.low / step).ceil() as i64;
        let last = (ends.high / step).floor() as i64;

        let mut ticks = Vec::new();
        for multiple in first..=last {
            let value = multiple as f64 * step;
            // Rounding may put the tick for 100 % a little above 1.
            let is_probability = (0.0..1.000_001).contains(&value);
            if unit != Unit::Percent || is_probability {
                let label = unit.write(value);
                ticks.push(Tick { value, label });
            }
        }
        Self::with_ticks(label, ends, ticks)
    }

    /// A log axis over `values`. Zero has a marked place of its own below the rest, which it shares
    /// with any probability so small that it would flatten them.
    pub fn log(label: &str, values: &[f64], unit: Unit, most_ticks: usize) -> Self {
        let floor = log_floor(values, unit);
        let (shown, at_zero): (Vec<f64>, Vec<f64>) =
            values.iter().partition(|&&value| is_above(floor, value));
        let logarithms = Extent::of(shown.iter().map(|value| value.log10()));
        let spacing = LogSpacing::new(logarithms, most_ticks);
        let margin = 0.05 * logarithms.length().max(1.0);
        let zero_at = logarithms.low - spacing.gap_above_zero() - margin;

        let mut ends = logarithms.widened(margin);
        let mut ticks = spacing.ticks(ends, unit);
        if !at_zero.is_empty() {
            let label = if at_zero.iter().any(|&value| value > 0.0) {
                format!("<{}", unit.write(floor))
            } else {
                unit.write(0.0)
            };
            ticks.insert(0, Tick { value: 0.0, label });
            ends.low = zero_at - margin;
        }
        Self {
            label: format!("{label} (log scale)"),
            ticks,
            ends,
            scale: Scale::Log { floor, zero_at },
        }
    }

    /// An axis for probabilities that holds `values` and `bounds`: a log axis if the values differ
    /// widely, else a linear one from zero.
    pub fn of_rates(label: &str, values: &[f64], bounds: &[f64], most_ticks: usize) -> Self {
        let mut all = [values, bounds].concat();
        if differ_by(values, WIDE_RATIO) {
            return Self::log(label, &all, Unit::Percent, most_ticks);
        }
        all.push(0.0);
        Self::linear(label, all, Unit::Percent, most_ticks)
    }

    /// Where `value` stands, from 0 at one end to 1 at the other.
    pub fn place(&self, value: f64) -> f64 {
        let scaled = match self.scale {
            Scale::Linear => value,
            Scale::Log { floor, zero_at } if is_above(floor, value) => value.log10().max(zero_at),
            Scale::Log { zero_at, .. } => zero_at,
        };
        ((scaled - self.ends.low) / self.length()).clamp(0.0, 1.0)
    }

    /// From end to end; on a log axis, in powers of ten.
    pub fn length(&self) -> f64 {
        self.ends.length()
    }
}

fn linear_ends(values: Extent, unit: Unit) -> Extent {
    let size = values.high.abs();
    let is_flat = values.length() <= 1e-9 * size + 1e-100;
    let margin = match unit {
        // A bar at either end needs over half a step.
        Unit::Whole => (0.03 * values.length()).max(0.6).max(1e-6 * size),
        Unit::Percent if is_flat => 0.01,
        Unit::Plain if is_flat => (0.1 * size).max(0.5),
        Unit::Percent | Unit::Plain => 0.06 * values.length(),
    };
    let mut ends = values.widened(margin);
    if unit == Unit::Percent && values.low == 0.0 {
        // Nothing lies below a probability of zero, but a mark there should clear the axis.
        ends.low = -0.25 * margin;
    }
    ends
}

/// The smallest of …, 1, 2, 5, 10, 20, … that is at least `least`.
fn round_step(mut least: f64, unit: Unit) -> f64 {
    if unit == Unit::Whole {
        least = least.max(1.0);
    }
    let power_of_ten = 10f64.powf(least.log10().floor());
    let steps = [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power_of_ten);
    let step = steps.into_iter().find(|&step| step >= least);
    step.unwrap_or(least)
}

/// The least value that a log axis tells from zero.
fn log_floor(values: &[f64], unit: Unit) -> f64 {
    if unit != Unit::Percent {
        return 0.0;
    }
    let highest = values.iter().copied().fold(0.0, f64::max);
    10f64.powf(highest.log10().ceil() - MOST_DECADES)
}

fn is_above(floor: f64, value: f64) -> bool {
    value > 0.0 && value >= floor
}

/// Where the ticks of a log axis go: at each of `digits` times every `stride`-th power of ten.
struct LogSpacing {
    logarithms: Extent,
    stride: usize,
    digits: &'static [f64],
}

impl LogSpacing {
    fn new(logarithms: Extent, most_ticks: usize) -> Self {
        let powers = logarithms.high.ceil() - logarithms.low.floor() + 1.0;
        let has_room_for_three = 3.0 * logarithms.length() < most_ticks as f64;
        Self {
            logarithms,
            stride: (powers as usize).div_ceil(most_ticks),
            digits: if has_room_for_three {
                &[1.0, 2.0, 5.0]
            } else {
                &[1.0]
            },
        }
    }

    /// In powers of ten: enough to keep the label of zero clear of the next.
    fn gap_above_zero(&self) -> f64 {
        let for_label = 0.6 * self.stride as f64 / self.digits.len() as f64;
        for_label.max(0.12 * self.logarithms.length())
    }

    /// The ticks whose logarithms lie within `ends`, lowest first.
    fn ticks(&self, ends: Extent, unit: Unit) -> Vec<Tick> {
        // If one count would be mostly zeros, all are written with exponents.
        let has_exponents = unit != Unit::Percent && ends.high >= 6.0;
        let lowest = self.logarithms.low.floor() as i32;
        let highest = self.logarithms.high.ceil() as i32;
        let mut ticks = Vec::new();
        for power in (lowest..=highest).rev().step_by(self.stride) {
            for digit in self.digits {
                let value = digit * 10f64.powi(power);
                if !ends.contains(value.log10()) {
                    continue;
                }
                let label = if has_exponents {
                    format!("{value:.0e}")
                } else {
                    unit.write(value)
                };
                ticks.push(Tick { value, label });
            }
        }
        ticks.sort_by(|a, b| a.value.total_cmp(&b.value));
        ticks
    }
}

impl Unit {
    pub fn write(self, value: f64) -> String {
        let tidy = without_noise(value);
        match (self, tidy.abs()) {
            (Self::Percent, 0.0 | 1e-5..) => format!("{} %", without_noise(100.0 * value) + 0.0),
            (Self::Percent, _) => with_power(&format!("{:e}", without_noise(100.0 * value))) + " %",
            (_, 0.0) => "0".to_string(),
            // `grouped` takes a minus sign for a digit.
            (Self::Whole, 1000.0..1e6) => grouped(tidy).replace("-,", "-"),
            (Self::Whole | Self::Plain, 1e-4..1e6) => tidy.to_string(),
            _ => with_power(&format!("{tidy:e}")),
        }
    }
}

/// Rounded to nine digits, so that 0.1 + 0.2 is written as 0.3.
fn without_noise(value: f64) -> f64 {
    format!("{value:.8e}").parse().unwrap_or(value)
}

/// This lets `plotters` draw the axis, its labels and its grid lines.
impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.place(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_for_minor_lines = hint.weight().allow_light_points();
        if is_for_minor_lines {
            return Vec::new();
        }
        self.ticks.iter().map(|tick| tick.value).collect()
    }

    fn range(&self) -> Range<f64> {
        f64::MIN..f64::MAX
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        let tick = self.ticks.iter().find(|tick| tick.value == *value);
        tick.map(|tick| tick.label.clone()).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vanishing_probability_does_not_flatten_a_log_axis() {
        let axis = Axis::of_rates("", &[0.5, 0.005, 1e-200, 0.0], &[], 6);
        assert!(axis.place(0.5) - axis.place(0.005) > 0.6);
        assert_eq!(axis.place(1e-200), axis.place(0.0));
        assert_eq!(axis.ticks[0].value, 0.0);
        assert_eq!(axis.ticks[0].label, "<10⁻¹⁰ %");
    }
}
