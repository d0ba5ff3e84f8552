//! Numbers for people to read.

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

/// A probability to four digits: `0.1726 %`, or `2.698e-8` where a percentage would be mostly zeros.
pub fn chance(probability: f64) -> String {
    match probability {
        0.0 => "0".to_string(),
        ..1e-5 => format!("{probability:.3e}"),
        1.0.. => "100 %".to_string(),
        _ => {
            // Rounding to four digits can carry into a fifth, as from 9.9999 to 10.00.
            let rounded_up = probability * 1.000_05;
            let decimals = (1.0 - rounded_up.log10().floor()) as usize;
            format!("{:.decimals$} %", 100.0 * probability)
        }
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(
            [0.0, 2.69776e-8, 0.001_726_355, 0.099_999_9, 0.5, 1.0].map(chance),
            ["0", "2.698e-8", "0.1726 %", "10.00 %", "50.00 %", "100 %"]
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
