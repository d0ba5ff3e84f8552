//! Numbers for people to read.

/// `1,234,567`.
pub fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups: Vec<&str> = digits
        .as_bytes()
        .rchunks(3)
        .rev()
        .filter_map(|group| str::from_utf8(group).ok())
        .collect();
    groups.join(",")
}

/// A probability to four digits: `0.1726 %`, or `2.698e-8` where a percentage would be mostly zeros.
pub fn chance(p: f64) -> String {
    match p {
        0.0 => "0".to_string(),
        ..1e-5 => format!("{p:.3e}"),
        1.0.. => "100 %".to_string(),
        _ => format!(
            "{:.*} %",
            (1.0 - (p * 1.000_05).log10().floor()) as usize,
            100.0 * p
        ),
    }
}

pub fn pegs_left(pegs: usize) -> String {
    format!("{} left", plural(pegs, "peg"))
}

/// `1 game`, `1,000 games`.
pub fn plural(count: impl ToString, noun: &str) -> String {
    let count = grouped(count);
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}

/// A rough length of time.
pub fn duration(seconds: f64) -> String {
    let units = [
        ("year", 31_557_600.0),
        ("day", 86_400.0),
        ("hour", 3600.0),
        ("minute", 60.0),
        ("second", 1.0),
    ];
    let (unit, length) = units
        .into_iter()
        .find(|(_, length)| seconds >= 2.0 * length)
        .unwrap_or(units[4]);
    if seconds < 1.0 {
        "under 1 second".to_string()
    } else {
        plural((seconds / length).round(), unit)
    }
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
