//! Axes: linear, logarithmic with a place for zero, or labelled by hand.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::report::words::grouped;

/// What the numbers on an axis are.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Plain,
    Whole,
    /// A probability.
    Percent,
}

#[derive(Clone, Default)]
pub struct Axis {
    pub label: String,
    pub ticks: Vec<(f64, String)>,
    /// The two ends; on a log axis, their logarithms.
    ends: (f64, f64),
    /// On a log axis, the logarithm at which zero is drawn, and the value below which all are drawn there.
    zero: Option<(f64, f64)>,
}

/// A log axis of probabilities goes no further than this below its highest.
const DECADES: f64 = 12.0;

pub fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    values
        .into_iter()
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

impl Axis {
    /// An axis with the given ends and ticks.
    pub fn ticked(label: &str, ends: (f64, f64), ticks: Vec<(f64, String)>) -> Self {
        Self {
            label: label.to_string(),
            ticks,
            ends,
            zero: None,
        }
    }

    /// A linear axis with a little room around `values`, but none below a zero.
    pub fn linear(
        label: &str,
        values: impl IntoIterator<Item = f64>,
        unit: Unit,
        most_ticks: usize,
    ) -> Self {
        let (low, high) =
            extent(values.into_iter().map(|value| value.clamp(-1e100, 1e100))).unwrap_or_default();
        let is_flat = high - low <= 1e-9 * high.abs() + 1e-100;
        let room = match unit {
            Unit::Whole => (0.03 * (high - low)).max(0.6).max(1e-6 * high.abs()),
            Unit::Percent if is_flat => 0.01,
            _ if is_flat => (0.1 * high.abs()).max(0.5),
            _ => 0.06 * (high - low),
        };
        let ends = (
            if unit == Unit::Percent && low == 0.0 {
                -0.25 * room
            } else {
                low - room
            },
            high + room,
        );
        let least = (ends.1 - ends.0) / most_ticks as f64;
        let least = if unit == Unit::Whole {
            least.max(1.0)
        } else {
            least
        };
        let steps = [1.0, 2.0, 5.0, 10.0].map(|lead| lead * 10f64.powf(least.log10().floor()));
        let step = steps
            .into_iter()
            .find(|&step| step >= least)
            .unwrap_or(least);
        let multiples = (ends.0 / step).ceil() as i64..=(ends.1 / step).floor() as i64;
        let mut ticks: Vec<f64> = multiples.map(|multiple| multiple as f64 * step).collect();
        ticks.retain(|tick| unit != Unit::Percent || (0.0..1.000_001).contains(tick));
        Self::ticked(
            label,
            ends,
            ticks
                .into_iter()
                .map(|tick| (tick, unit.write(tick)))
                .collect(),
        )
    }

    /// A log axis over `values`. Zero has a marked place of its own below the rest, which it shares
    /// with any probability so small that it would flatten them.
    pub fn log(label: &str, values: &[f64], unit: Unit, most_ticks: usize) -> Self {
        let highest = values.iter().copied().fold(0.0, f64::max);
        let floor = if unit == Unit::Percent {
            10f64.powf(highest.log10().ceil() - DECADES)
        } else {
            0.0
        };
        let is_shown = |value: f64| value > 0.0 && value >= floor;
        let (low, high) = extent(
            values
                .iter()
                .filter(|&&value| is_shown(value))
                .map(|value| value.log10()),
        )
        .unwrap_or_default();
        let (first, last) = (low.floor() as i32, high.ceil() as i32);
        let stride = ((last - first + 1) as usize).div_ceil(most_ticks);
        let leads: &[f64] = if 3.0 * (high - low) < most_ticks as f64 {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };
        let room = 0.05 * (high - low).max(1.0);
        let zero = low - (0.12 * (high - low)).max(0.6 * stride as f64 / leads.len() as f64) - room;
        // One way of writing serves the whole axis.
        let is_vast = if unit == Unit::Percent {
            low - room < -5.5
        } else {
            high + room >= 6.0
        };
        let has_zero = !values.iter().all(|&value| is_shown(value));
        let write = |tick: f64| match tick {
            0.0 if values.iter().any(|&value| value > 0.0 && value < floor) => {
                format!("<{floor:.0e}")
            }
            _ if is_vast && tick > 0.0 => format!("{tick:.0e}"),
            _ => unit.write(tick),
        };
        let ticks = (first..=last)
            .rev()
            .step_by(stride)
            .flat_map(|power| leads.iter().map(move |lead| lead * 10f64.powi(power)));
        let mut ticks: Vec<f64> = ticks
            .filter(|tick| (low - room..=high + room).contains(&tick.log10()))
            .chain(has_zero.then_some(0.0))
            .collect();
        ticks.sort_by(f64::total_cmp);
        Self {
            label: format!("{label} (log scale)"),
            ticks: ticks.into_iter().map(|tick| (tick, write(tick))).collect(),
            ends: (if has_zero { zero } else { low } - room, high + room),
            zero: Some((zero, floor)),
        }
    }

    /// An axis for probabilities that holds `values` and `bounds`: a log axis if the values span
    /// decades, else a linear one from zero.
    pub fn of_rates(label: &str, values: &[f64], bounds: &[f64], most_ticks: usize) -> Self {
        let all = [values, bounds].concat();
        if spans(values, 100.0) {
            Self::log(label, &all, Unit::Percent, most_ticks)
        } else {
            Self::linear(
                label,
                all.into_iter().chain([0.0]),
                Unit::Percent,
                most_ticks,
            )
        }
    }

    /// Where `value` stands, from 0 at one end to 1 at the other.
    pub fn place(&self, value: f64) -> f64 {
        let position = self.zero.map_or(value, |(zero, floor)| {
            if value > 0.0 && value >= floor {
                value.log10().max(zero)
            } else {
                zero
            }
        });
        ((position - self.ends.0) / (self.ends.1 - self.ends.0)).clamp(0.0, 1.0)
    }

    /// From end to end of a linear axis.
    pub fn length(&self) -> f64 {
        self.ends.1 - self.ends.0
    }

    /// Values beyond either end.
    pub fn across(&self) -> [f64; 2] {
        [f64::MIN, f64::MAX]
    }
}

/// Whether the positive `values` differ by at least this factor.
pub fn spans(values: &[f64], factor: f64) -> bool {
    extent(values.iter().copied().filter(|&value| value > 0.0))
        .is_some_and(|(low, high)| high >= factor * low)
}

impl Unit {
    pub fn write(self, value: f64) -> String {
        let tidy = |value: f64| format!("{value:.8e}").parse::<f64>().unwrap_or(value);
        match (self, tidy(value).abs()) {
            (_, 0.0) => "0".to_string(),
            (Self::Percent, 1e-5..) => format!("{} %", tidy(100.0 * value)),
            (Self::Whole, 1000.0..1e6) => grouped(tidy(value)).replace("-,", "-"),
            (Self::Whole | Self::Plain, 1e-4..1e6) => tidy(value).to_string(),
            _ => format!("{:e}", tidy(value)),
        }
    }
}

impl Ranged for Axis {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        from + (self.place(*value) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        self.ticks
            .iter()
            .map(|tick| tick.0)
            .filter(|_| !hint.weight().allow_light_points())
            .collect()
    }

    fn range(&self) -> Range<f64> {
        f64::MIN..f64::MAX
    }
}

impl ValueFormatter<f64> for Axis {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks
            .iter()
            .find(|tick| tick.0 == *value)
            .map_or(String::new(), |tick| tick.1.clone())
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
        assert!(axis.ticks.contains(&(0.0, "<1e-12".to_string())));
    }
}
