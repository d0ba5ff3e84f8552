//! Numbers as people type them: `100,000`, `100k`, `1e5`, `4G`, `1..100`.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::quote;
use crate::error::{Error, Result};

/// A whole number in `allowed`. `what` names it in a refusal.
pub fn count(what: &str, text: &str, allowed: RangeInclusive<u64>) -> Result<u64> {
    let text = text.trim();
    let refuse = |why: &str| Error::input(format!("{what} {} {why}", quote(text)));
    if !text.starts_with('0') && is_grouped(text, '.') {
        return Err(
            refuse("is ambiguous: the full stop could mark thousands or decimals").help(format!(
                "write it without a full stop, such as {}",
                text.replace('.', "")
            )),
        );
    }
    let units = [("k", 3), ("m", 6), ("g", 9), ("b", 9), ("t", 12)]
        .map(|(unit, zeros)| (unit, 10u64.pow(zeros)));
    let value = scaled(&text.to_lowercase(), &units)
        .filter(Decimal::is_integer)
        .and_then(|n| n.to_u64());
    value
        .filter(|value| allowed.contains(value))
        .ok_or_else(|| {
            let forms = if *allowed.end() > 100_000 {
                ", such as 100000, \"100,000\", \"100k\" or 1e5"
            } else {
                ""
            };
            refuse("is not allowed").help(format!(
                "give a whole number from {} to {}{forms}",
                allowed.start(),
                allowed.end()
            ))
        })
}

/// One whole number, or all from `A..B` with both ends included.
pub fn whole_range(
    what: &str,
    text: &str,
    allowed: RangeInclusive<u64>,
) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = count(what, first, allowed.clone())?;
    let last = count(what, last.trim_start_matches('='), allowed)?;
    if first > last {
        return Err(
            Error::input(format!("the range {} runs backwards", quote(text)))
                .help(format!("write `{last}..{first}`")),
        );
    }
    Ok(first..=last)
}

/// A number with a fraction, in `allowed`.
pub fn real(what: &str, text: &str, allowed: RangeInclusive<f64>) -> Result<f64> {
    text.trim()
        .parse()
        .ok()
        .filter(|value| allowed.contains(value))
        .ok_or_else(|| {
            Error::input(format!("{what} {} is not allowed", quote(text))).help(format!(
                "give a number from {} to {}, with a decimal point",
                allowed.start(),
                allowed.end()
            ))
        })
}

/// An amount of memory in bytes, from `300M` or `4 GiB`. Units are powers of 1024.
pub fn size(text: &str) -> Result<u64> {
    let lower = text.trim().to_lowercase();
    let bare = lower
        .strip_suffix("ib")
        .or(lower.strip_suffix('b'))
        .unwrap_or(&lower);
    let units = [
        ("k", 1 << 10),
        ("m", 1 << 20),
        ("g", 1 << 30),
        ("t", 1 << 40),
    ];
    scaled(bare, &units)
        .and_then(|bytes| bytes.to_u64())
        .filter(|&bytes| bytes >= 1 << 10)
        .ok_or_else(|| {
            Error::input(format!("{} is not an amount of memory", quote(text)))
                .help("give a size with its unit, such as 300M or 4G")
        })
}

/// The number in `text` times the unit that follows it, without rounding.
fn scaled(text: &str, units: &[(&str, u64)]) -> Option<Decimal> {
    let with_unit = units
        .iter()
        .find_map(|&(unit, factor)| Some((text.strip_suffix(unit)?, factor)));
    let (digits, factor) = with_unit.unwrap_or((text, 1));
    let digits = digits.trim();
    if digits.len() > 40 {
        return None;
    }
    let whole = digits.split('.').next()?;
    let mark = [',', ' ', '\u{a0}', '\u{202f}', '\'']
        .into_iter()
        .find(|&mark| is_grouped(whole, mark));
    let digits = digits.replace(|c| Some(c) == mark || c == '_', "");
    let number = match digits.split_once('e') {
        Some((_, power)) if power.parse::<i8>().is_ok() => {
            Decimal::from_scientific(&digits).ok()?
        }
        _ => Decimal::from_str_exact(&digits).ok()?,
    };
    number
        .checked_mul(factor.into())
        .filter(|number| *number >= Decimal::ZERO)
}

/// Whether `text` is digits in threes, such as `12,345,678`.
pub fn is_grouped(text: &str, mark: char) -> bool {
    let digits = |group: &str, lengths: RangeInclusive<usize>| {
        lengths.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    (text.split_once(mark)).is_some_and(|(head, rest)| {
        digits(head, 1..=3) && rest.split(mark).all(|group| digits(group, 3..=3))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_as_people_type_them() {
        for text in [
            "100000",
            " 100_000 ",
            "100,000",
            "100 000",
            "100k",
            "100 K",
            "0.1M",
            "1e5",
            "1E+5",
            "100000.0",
        ] {
            assert_eq!(
                count("games", text, 0..=u64::MAX).unwrap(),
                100_000,
                "{text}"
            );
        }
        assert_eq!(
            count("seed", "18446744073709551615", 0..=u64::MAX).unwrap(),
            u64::MAX
        );
    }

    #[test]
    fn doubtful_counts_are_refused() {
        for text in [
            "100.000",
            "1.000.000",
            "1,5",
            "1,5k",
            "2.5",
            "-1",
            "-0.5",
            "1e30",
            "1e999999999",
            "nan",
            "",
            "k",
        ] {
            assert!(count("games", text, 0..=u64::MAX).is_err(), "{text}");
        }
    }

    #[test]
    fn sizes_need_a_unit() {
        assert_eq!(size("300M").unwrap(), 300 << 20);
        assert_eq!(size("1.5 GiB").unwrap(), 3 << 29);
        assert!(size("4").is_err());
    }
}
