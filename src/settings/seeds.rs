//! Lists of seeds: `7`, `1..100`, `[1, 5, 9]`.

use std::collections::HashSet;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::{self, Given, quote};

use super::rows::check_rows;
use super::{Stored, number_or_text, one_or_list};

/// At least one, and each once. The default is 0 alone.
#[derive(Clone)]
pub struct Seeds(pub Vec<u64>);

impl Default for Seeds {
    fn default() -> Self {
        Self(vec![0])
    }
}

impl Seeds {
    /// The seeds of all these lists, in order.
    pub fn parse(lists: &[Given]) -> Result<Self> {
        let mut seeds = Vec::new();
        for given in lists {
            given.parse(|text| add_seeds(text, &mut seeds))?;
        }
        if let Some(last) = lists.last() {
            check_distinct(&seeds).map_err(|error| last.blame(error))?;
        }
        Ok(Self(seeds))
    }
}

impl Stored for Seeds {
    fn stored(&self) -> toml::Value {
        let ranges = as_ranges(&self.0);
        one_or_list(ranges.iter().map(|range| number_or_text(range)).collect())
    }
}

fn add_seeds(text: &str, seeds: &mut Vec<u64>) -> Result<()> {
    let list = text.trim_matches(['[', ']']).trim().trim_end_matches(',');
    if !text.starts_with('[') && list.split("..").any(has_grouped_digits) {
        let message = format!(
            "the seed {} is ambiguous: its comma could group digits or part a list",
            quote(text)
        );
        let ungrouped = list.replace(',', "");
        return Err(Error::input(message).help(format!("write `{ungrouped}` or `[{list}]`")));
    }
    for part in list.split(',') {
        for seed in input::whole_range("seed", part, 0..=u64::MAX)? {
            seeds.push(seed);
            check_rows(seeds.len())?;
        }
    }
    Ok(())
}

/// Whether one end of a range reads as a number such as `1,000`.
fn has_grouped_digits(end: &str) -> bool {
    let number = end.trim_start_matches('=');
    number.contains(',') && input::count("seed", number, 0..=u64::MAX).is_ok()
}

fn check_distinct(seeds: &[u64]) -> Result<()> {
    let mut seen = HashSet::new();
    for &seed in seeds {
        if !seen.insert(seed) {
            let message = format!("the seed {seed} is given twice");
            return Err(Error::input(message).help("give each seed once"));
        }
    }
    Ok(())
}

/// The numbers, with each run of three or more as a range: `1..4`, `7`.
pub fn as_ranges(numbers: &[u64]) -> Vec<String> {
    let mut parts = Vec::new();
    for run in numbers.chunk_by(|number, next| number.checked_add(1) == Some(*next)) {
        match run {
            [first, _, .., last] => parts.push(format!("{first}..{last}")),
            _ => parts.extend(run.iter().map(u64::to_string)),
        }
    }
    parts
}
