//! Numbers for people to read.

use peglab_engine::stats::{Estimate, Interval, are_equal};

use crate::table::rounded;

/// The significant digits of an exact probability, and the most that samples can give one.
const DIGITS: usize = 4;
const MOST_DIGITS: usize = 12;
/// Those of the half-width of a difference between probabilities.
const DIGITS_OF_MARGIN: usize = 2;
const PEG_DECIMALS: usize = 3;
/// Those of a sampled mean whose error is not known.
const ROUGH_PEG_DECIMALS: usize = 2;
/// A smaller probability is written with an exponent.
const LEAST_IN_FULL: f64 = 1e-7;
/// A probability so near to 1 is also 1 in the twelve digits of a CSV file.
const ROUNDING_OF_CERTAINTY: f64 = 5e-13;
/// What rounding leaves of a difference that is truly 0.
const NOISE: f64 = 1e-14;
/// An interval is written with ± if its shorter arm is at least this share of its longer one.
const EVEN_ENOUGH: f64 = 0.9;

const RAISED_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Units of time with their lengths in seconds, longest first.
const LONG_UNITS: [(&str, f64); 4] = [
    ("year", 365.25 * 86_400.0),
    ("day", 86_400.0),
    ("hour", 3600.0),
    ("minute", 60.0),
];

/// `1,234,567`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (index, digit) in digits.char_indices() {
        let digits_left = digits.len() - index;
        if index > 0 && digits_left.is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Whether a probability is 1 but for the rounding of the sums that gave it.
pub fn is_certain(probability: f64) -> bool {
    probability >= 1.0 - ROUNDING_OF_CERTAINTY
}

/// A probability to four digits, always in percent: `0.1726 %`, or `2.698×10⁻⁶ %` where it would be
/// mostly zeros. Only a certainty is `100 %`; anything less has the digits that show it, as in `99.996 %`.
pub fn chance(probability: f64) -> String {
    percent(probability, DIGITS)
}

/// A probability with the digits that its interval leaves it: one win in 82,000 games is `0.001 %`.
pub fn measured_chance(estimate: Estimate) -> String {
    let Some(interval) = true_interval(estimate) else {
        return chance(estimate.value);
    };
    let digits = 1 + exponent(estimate.value) - exponent(standard_error(interval));
    percent(estimate.value, (digits.max(1) as usize).min(MOST_DIGITS))
}

/// The same, with a `~` if it is sampled.
pub fn flagged_chance(estimate: Estimate) -> String {
    flag_sampled(measured_chance(estimate), true_interval(estimate).is_some())
}

/// `0.165 % to 0.181 %`.
pub fn chance_interval((low, high): Interval) -> String {
    let low = if low < high * NOISE { 0.0 } else { low };
    let interval = Some((low, high));
    let [low, high] = [low, high].map(|value| measured_chance(Estimate { value, interval }));
    format!("{low} to {high}")
}

/// Roughly. A sampled figure ends at the first digit of this.
fn standard_error((low, high): Interval) -> f64 {
    (high - low) / 4.0
}

/// A difference between two probabilities, in percentage points however small it is:
/// `+0.254 ±0.053`, or `+0.2541` without an interval.
pub fn chance_difference(difference: Estimate) -> String {
    let interval = margin_interval(difference).map(|(low, high)| (low.max(-1.0), high.min(1.0)));
    let size = difference.value.abs();
    let (decimals, largest) = match interval {
        Some((low, high)) => {
            let margin = (high - low) / 2.0;
            (
                decimals_for(100.0 * margin, DIGITS_OF_MARGIN),
                high.max(-low),
            )
        }
        None if size == 0.0 => return "0".to_string(),
        None => (decimals_for(100.0 * size, DIGITS), size),
    };
    let write = |size: f64| {
        if largest < LEAST_IN_FULL {
            with_power(&format!("{:.2e}", 100.0 * size))
        } else {
            percentage(size, decimals)
        }
    };
    with_interval(
        Estimate {
            interval,
            ..difference
        },
        true,
        write,
    )
}

/// `3.664`.
pub fn mean_pegs(mean: f64) -> String {
    format!("{mean:.PEG_DECIMALS$}")
}

/// A sampled mean with the digits that its interval leaves it: `3.71`.
pub fn measured_pegs(mean: Estimate) -> String {
    let known = |interval| decimals_for(standard_error(interval), 1).min(PEG_DECIMALS);
    let decimals = true_interval(mean).map_or(ROUGH_PEG_DECIMALS, known);
    format!("{:.decimals$}", mean.value)
}

/// `3.710 ±0.147`, or `1.000 (1.000 to 1.037)` if the interval is lopsided.
pub fn mean_pegs_with_error(mean: Estimate) -> String {
    pegs(mean, false)
}

/// The same with a sign: `-0.120 ±0.033`.
pub fn pegs_difference(difference: Estimate) -> String {
    pegs(difference, true)
}

/// There are more decimals where a margin, or a lone difference, would round to nothing.
fn pegs(estimate: Estimate, is_signed: bool) -> String {
    let least_shown = match margin_interval(estimate) {
        Some((low, high)) => (high - low) / 2.0,
        None => estimate.value.abs(),
    };
    let decimals = decimals_for(least_shown, 1).max(PEG_DECIMALS);
    with_interval(estimate, is_signed, |size| format!("{size:.decimals$}"))
}

/// The interval of an estimate, unless it has no width but for rounding.
pub fn true_interval(estimate: Estimate) -> Option<Interval> {
    estimate
        .interval
        .filter(|&(low, high)| !are_equal(low, high))
}

/// The same for what may be a difference, whose rounding does not shrink with it.
fn margin_interval(estimate: Estimate) -> Option<Interval> {
    true_interval(estimate).filter(|(low, high)| high - low > NOISE)
}

/// An estimate, with each number's size written by `write`.
fn with_interval(estimate: Estimate, is_signed: bool, write: impl Fn(f64) -> String) -> String {
    let number = |value: f64| {
        let size = write(value.abs());
        let is_zero = size == write(0.0);
        if is_zero && is_signed {
            "0".to_string()
        } else if value < 0.0 && !is_zero {
            format!("-{size}")
        } else if is_signed {
            format!("+{size}")
        } else {
            size
        }
    };
    let value = number(estimate.value);
    let Some((low, high)) = margin_interval(estimate) else {
        return value;
    };
    let below = estimate.value - low;
    let above = high - estimate.value;
    let margin = below.max(above);
    if below.min(above) >= EVEN_ENOUGH * margin {
        format!("{value} ±{}", write(margin))
    } else {
        format!("{value} ({} to {})", number(low), number(high))
    }
}

/// To so many significant `digits`.
fn percent(probability: f64, digits: usize) -> String {
    if probability <= 0.0 {
        "0 %".to_string()
    } else if probability < LEAST_IN_FULL {
        with_power(&format!("{:.*e}", digits - 1, 100.0 * probability)) + " %"
    } else {
        let decimals = decimals_for(100.0 * probability, digits);
        format!("{} %", percentage(probability, decimals))
    }
}

/// `2.7×10⁻⁶` for `2.7e-6`, and `10⁻⁶` for `1e-6`. Any other number stays as it is.
pub fn with_power(number: &str) -> String {
    let Some((factor, exponent)) = number.split_once("e-") else {
        return number.to_string();
    };
    let digits = exponent.chars().filter_map(|digit| digit.to_digit(10));
    let raised: String = digits.map(|digit| RAISED_DIGITS[digit as usize]).collect();
    match factor {
        "1" => format!("10⁻{raised}"),
        _ => format!("{factor}×10⁻{raised}"),
    }
}

/// A share in hundredths, with more than so many `decimals` if those would round it up to 100.
pub fn percentage(share: f64, decimals: usize) -> String {
    if is_certain(share) {
        return "100".to_string();
    }
    let text = format!("{:.decimals$}", 100.0 * share);
    if text.starts_with("100") {
        return percentage(share, decimals + 1);
    }
    text
}

/// The decimals that show `size` to so many significant `digits`.
fn decimals_for(size: f64, digits: usize) -> usize {
    // The exponent is taken after rounding, which can carry, as from 9.9999 to 10.00.
    (digits - 1).saturating_add_signed(-exponent(rounded(size, digits - 1)))
}

/// The power of ten of a number's first digit.
fn exponent(size: f64) -> isize {
    let text = format!("{size:e}");
    let exponent = text.rsplit('e').next().and_then(|text| text.parse().ok());
    exponent.unwrap_or(0)
}

/// `1 peg left`, `2 pegs left`.
pub fn pegs_left(pegs: usize) -> String {
    format!("{} left", plural(pegs, "peg"))
}

/// `1 game`, `1,000 games`.
pub fn plural(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// A rough length of time, in the longest unit of which it has at least two.
pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 {
        return "under 1 second".to_string();
    }
    for (unit, length) in LONG_UNITS {
        if seconds >= 2.0 * length {
            return plural((seconds / length).round(), unit);
        }
    }
    plural(seconds.round(), "second")
}

/// A cell of a table, which is empty if there is no value.
pub fn cell<T>(value: Option<T>, write: impl Fn(T) -> String) -> String {
    value.map(write).unwrap_or_default()
}

/// Marks a figure that rests on games, where others are exact.
pub fn flag_sampled(value: String, is_sampled: bool) -> String {
    if is_sampled {
        format!("~{value}")
    } else {
        value
    }
}

#[cfg(test)]
mod tests {
    use peglab_engine::stats::Rate;
    use proptest::prelude::*;

    use super::*;

    fn estimate(value: f64, low: f64, high: f64) -> Estimate {
        let interval = Some((low, high));
        Estimate { value, interval }
    }

    /// The probability that a text stands for.
    fn read(text: &str) -> f64 {
        let mut text = text.replace("×10⁻", "e-").replace("10⁻", "1e-");
        for (digit, raised) in RAISED_DIGITS.into_iter().enumerate() {
            text = text.replace(raised, &digit.to_string());
        }
        match text.strip_suffix(" %") {
            Some(percentage) => percentage.parse::<f64>().unwrap() / 100.0,
            None => text.parse().unwrap(),
        }
    }

    /// Near to 0 or near to 1, in any decade, but never certain.
    fn probability() -> impl Strategy<Value = f64> {
        let small = || (-12.0..-0.01f64).prop_map(|exponent| 10f64.powf(exponent));
        prop_oneof![small(), small().prop_map(|rest| 1.0 - rest)]
    }

    proptest! {
        #[test]
        fn a_chance_reads_back_to_four_digits_and_never_as_certain(value in probability()) {
            let shown = read(&chance(value));
            prop_assert!(shown < 1.0 && (shown - value).abs() <= 5.001e-4 * value);
        }

        #[test]
        fn an_interval_has_one_unit_and_two_ends(high in probability(), gap in -8.0..-0.001f64) {
            let text = chance_interval((high * (1.0 - 10f64.powf(gap)), high));
            let (low, high) = text.split_once(" to ").unwrap();
            prop_assert!(low.ends_with('%') && high.ends_with('%'));
            prop_assert!(low != high && read(low) <= read(high) && read(high) < 1.0, "{}", text);
        }

        #[test]
        fn a_margin_is_never_nothing(value in -0.4..0.4f64, exponent in -9.0..-0.5f64) {
            let margin = 10f64.powf(exponent);
            let around = |value| estimate(value, value - margin, value + margin);
            let texts = [
                mean_pegs_with_error(around(value + 1.4)),
                pegs_difference(around(value)),
                chance_difference(around(value)) + " %",
                chance_difference(around(value * margin)) + " %",
            ];
            for text in texts {
                let shown = read(text.split_once('±').unwrap().1);
                prop_assert!((0.6..1.4).contains(&(shown / margin)), "{}", text);
            }
        }
    }

    #[test]
    fn a_certainty_always_looks_the_same() {
        for sum in [1.0, 0.999_999_999_999_999_8, 1.000_000_000_000_000_2] {
            assert_eq!(chance(sum), "100 %");
            assert_eq!(chance_interval((0.99995, sum)), "99.995 % to 100 %");
        }
    }

    #[test]
    fn an_interval_is_written_in_the_form_that_suits_it() {
        assert_eq!(chance_interval((5.485e-6, 7.293e-5)), "0.0005 % to 0.007 %");
        assert_eq!(chance_interval((1e-19, 0.01885)), "0 % to 1.9 %");
        assert_eq!(
            mean_pegs_with_error(estimate(2.0, 2.0, 2.0 + 4e-16)),
            "2.000"
        );
        assert_eq!(
            mean_pegs_with_error(estimate(1.0, 1.0, 1.037)),
            "1.000 (1.000 to 1.037)"
        );
        assert_eq!(
            pegs_difference(estimate(-0.12, -0.153, -0.087)),
            "-0.120 ±0.033"
        );
        assert_eq!(
            chance_difference(estimate(0.00254, 0.00201, 0.00307)),
            "+0.254 ±0.053"
        );
        assert_eq!(
            chance_difference(estimate(0.999, 0.9, 1.01)),
            "+99.9 (+90.0 to +100)"
        );
    }

    #[test]
    fn a_sampled_figure_has_only_the_digits_that_are_known() {
        let shown = |hits, trials| flagged_chance(Rate { hits, trials }.estimate());
        assert_eq!(shown(0, 82_000), "~0 %");
        assert_eq!(shown(1, 82_000), "~0.001 %");
        assert_eq!(shown(3477, 100_000), "~3.48 %");
        assert_eq!(shown(33, 100), "~33 %");
        assert_eq!(shown(999, 1000), "~99.9 %");
        assert_eq!(flagged_chance(estimate(0.25, 0.25, 0.25)), "25.00 %");
        assert_eq!(
            flagged_chance(estimate(2.1e-15, 1e-15, 3e-15)),
            "~2.1×10⁻¹³ %"
        );
        assert_eq!(measured_pegs(estimate(3.712, 3.4, 4.0)), "3.7");
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(
            [0.0, 2.69776e-8, 0.001_726_355, 0.099_999_9, 0.5, 1.0].map(chance),
            [
                "0 %",
                "2.698×10⁻⁶ %",
                "0.1726 %",
                "10.00 %",
                "50.00 %",
                "100 %"
            ]
        );
        assert_eq!(
            [
                plural(1, "game"),
                plural(1_234_567, "game"),
                duration(7300.0)
            ],
            ["1 game", "1,234,567 games", "2 hours"]
        );
    }
}
