//! Numbers as people type them: `100,000`, `100k`, `1e5`, `4G`, `1..100`.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::quote;
use crate::error::{Error, Result};

/// A suffix that multiplies the number before it.
struct Unit {
    suffix: char,
    factor: u64,
}

impl Unit {
    const fn new(suffix: char, factor: u64) -> Self {
        Self { suffix, factor }
    }
}

const COUNT_UNITS: [Unit; 5] = [
    Unit::new('k', 1_000),
    Unit::new('m', 1_000_000),
    Unit::new('g', 1_000_000_000),
    Unit::new('b', 1_000_000_000),
    Unit::new('t', 1_000_000_000_000),
];

const MEMORY_UNITS: [Unit; 4] = [
    Unit::new('k', 1 << 10),
    Unit::new('m', 1 << 20),
    Unit::new('g', 1 << 30),
    Unit::new('t', 1 << 40),
];

/// A comma, a space, the two no-break spaces, and an apostrophe.
const THOUSANDS_SEPARATORS: [char; 5] = [',', ' ', '\u{a0}', '\u{202f}', '\''];
/// No number that anything here takes needs more bytes than this.
const LONGEST_NUMBER: usize = 40;
/// Where a count may be larger than this, its refusal shows the shorter ways to write one.
const LARGE_COUNT: u64 = 100_000;
/// Less memory than this is surely a number whose unit was forgotten.
const LEAST_MEMORY: u64 = 1 << 10;

/// A whole number in `allowed`. `what` names it in a refusal.
pub fn count(what: &str, text: &str, allowed: RangeInclusive<u64>) -> Result<u64> {
    let text = text.trim();
    let refusal = |why: &str| Error::input(format!("{what} {} {why}", quote(text)));
    // `100.000` is a hundred in some countries and a hundred thousand in others.
    if is_grouped(text, '.') && !text.starts_with('0') {
        let digits = text.replace('.', "");
        let why = "is ambiguous: the full stop could mark thousands or decimals";
        return Err(refusal(why).help(format!("write it without a full stop, such as {digits}")));
    }
    if let Some(number) = parse_with_unit(&text.to_lowercase(), &COUNT_UNITS)
        && number.is_integer()
        && let Some(count) = number.to_u64()
        && allowed.contains(&count)
    {
        return Ok(count);
    }
    let (least, most) = allowed.into_inner();
    let mut advice = format!("give a whole number from {least} to {most}");
    if most > LARGE_COUNT {
        advice.push_str(r#", such as 100000, "100,000", "100k" or 1e5"#);
    }
    Err(refusal("is not allowed").help(advice))
}

/// One whole number, or all from `A..B` with both ends included. `A..=B` means the same.
pub fn whole_range(
    what: &str,
    text: &str,
    allowed: RangeInclusive<u64>,
) -> Result<RangeInclusive<u64>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let first = count(what, first, allowed.clone())?;
    let last = count(what, last.trim_start_matches('='), allowed)?;
    if first > last {
        let message = format!("the range {} runs backwards", quote(text));
        return Err(Error::input(message).help(format!("write `{last}..{first}`")));
    }
    Ok(first..=last)
}

/// A number with a fraction, in `allowed`.
pub fn real(what: &str, text: &str, allowed: RangeInclusive<f64>) -> Result<f64> {
    if let Ok(number) = text.trim().parse()
        && allowed.contains(&number)
    {
        return Ok(number);
    }
    let (least, most) = allowed.into_inner();
    let message = format!("{what} {} is not allowed", quote(text));
    let advice = format!("give a number from {least} to {most}, with a decimal point");
    Err(Error::input(message).help(advice))
}

/// An amount of memory in bytes, from `300M` or `4 GiB`. Units are powers of 1024.
pub fn size(text: &str) -> Result<u64> {
    let lowercase = text.trim().to_lowercase();
    let without_bytes = lowercase
        .strip_suffix("ib")
        .or(lowercase.strip_suffix('b'))
        .unwrap_or(&lowercase);
    if let Some(number) = parse_with_unit(without_bytes, &MEMORY_UNITS)
        && let Some(bytes) = number.to_u64()
        && bytes >= LEAST_MEMORY
    {
        return Ok(bytes);
    }
    let message = format!("{} is not an amount of memory", quote(text));
    Err(Error::input(message).help("give a size with its unit, such as 300M or 4G"))
}

/// The number in lowercase `text` times any unit that follows it, unless that is negative. It is a
/// decimal, since a float would round a large seed.
fn parse_with_unit(text: &str, units: &[Unit]) -> Option<Decimal> {
    let product = match units.iter().find(|unit| text.ends_with(unit.suffix)) {
        Some(unit) => {
            let number = parse_decimal(text.strip_suffix(unit.suffix)?)?;
            number.checked_mul(unit.factor.into())?
        }
        None => parse_decimal(text)?,
    };
    (product >= Decimal::ZERO).then_some(product)
}

/// A number that may have separators and an exponent.
fn parse_decimal(text: &str) -> Option<Decimal> {
    let text = text.trim();
    if text.len() > LONGEST_NUMBER {
        return None;
    }
    // A separator counts only between groups of three, so that `1,5` is not read as 15.
    let whole_part = text.split('.').next()?;
    let separator = THOUSANDS_SEPARATORS
        .into_iter()
        .find(|&separator| is_grouped(whole_part, separator));
    let plain = text.replace(|c| Some(c) == separator || c == '_', "");

    // No decimal has an exponent that is too large for a byte.
    let has_small_exponent = plain
        .split_once('e')
        .is_some_and(|(_, exponent)| exponent.parse::<i8>().is_ok());
    if has_small_exponent {
        Decimal::from_scientific(&plain).ok()
    } else {
        Decimal::from_str_exact(&plain).ok()
    }
}

/// Whether `text` is digits in threes, such as `12,345,678`.
pub fn is_grouped(text: &str, separator: char) -> bool {
    let Some((first_group, later_groups)) = text.split_once(separator) else {
        return false;
    };
    let is_digits = |group: &str, lengths: RangeInclusive<usize>| {
        lengths.contains(&group.len()) && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    let mut later_groups = later_groups.split(separator);
    is_digits(first_group, 1..=3) && later_groups.all(|group| is_digits(group, 3..=3))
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
