//! The guide: a guess at what each position is worth, beside the others of its level.
//!
//! Its logarithm is a sum over [`Windows`], of one number for the pattern of pegs in each. The game
//! is cut into stages of a few levels, and each stage has its own table of those numbers.

use serde::{Deserialize, Serialize};

use super::step::Walker;
use crate::cpu::Cpu;
use crate::error::{Error, Result};
use crate::game::{Position, Windows};

/// The levels that share a table.
const LEVELS_PER_STAGE: usize = 4;
/// A stored entry counts in these parts of a doubling.
const STORED_PARTS: f32 = 32.0;
/// No guess is more than so many doublings from 1, so that none is 0 or infinite.
const MOST_DOUBLINGS: f32 = 100.0;

/// For each stage, from the last, a table of logarithms to base 2. With no tables it is flat.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<String>", try_from = "Vec<String>")]
pub struct Guide {
    pub tables: Vec<Vec<f32>>,
}

/// The guide of one level.
pub struct LevelGuide<'a> {
    windows: &'a Windows,
    table: Option<&'a [f32]>,
    cpu: Cpu,
}

/// The stage of the level with so many `pegs`.
pub fn stage(pegs: usize) -> usize {
    pegs / LEVELS_PER_STAGE
}

impl Guide {
    /// A flat guide that is ready to learn.
    pub fn blank(walker: &Walker<'_>) -> Self {
        let stages = stage(walker.problem.start().pegs()) + 1;
        Self {
            tables: vec![vec![0.0; walker.windows.entries]; stages],
        }
    }

    /// The memory that a blank one takes.
    pub fn bytes(walker: &Walker<'_>) -> usize {
        let stages = stage(walker.problem.start().pegs()) + 1;
        stages * walker.windows.entries * size_of::<f32>()
    }

    pub fn entries(&self) -> usize {
        self.tables.iter().map(Vec::len).sum()
    }

    pub fn at<'a>(&'a self, walker: &'a Walker<'_>, pegs: usize) -> LevelGuide<'a> {
        LevelGuide {
            windows: &walker.windows,
            table: self.tables.get(stage(pegs)).map(Vec::as_slice),
            cpu: walker.cpu,
        }
    }

    /// Refuses a guide that was stored for some other problem.
    pub fn check_fits(&self, walker: &Walker<'_>) -> Result<()> {
        let entries = walker.windows.entries;
        if self.tables.iter().any(|table| table.len() != entries) {
            return Err(Error::input("the stored guide does not fit this problem")
                .help("begin the estimate afresh"));
        }
        Ok(())
    }

    /// As it will be once it has been stored and read again.
    pub fn rounded(mut self) -> Self {
        for entry in self.tables.iter_mut().flatten() {
            *entry = from_stored(to_stored(*entry));
        }
        self
    }
}

impl LevelGuide<'_> {
    /// Adds to `guesses` that for the `position` of each of `items`, raised to `power`.
    pub fn extend<T>(
        &self,
        guesses: &mut Vec<f64>,
        items: &[T],
        position: impl Fn(&T) -> Position,
        power: f32,
    ) {
        let Some(table) = self.table else {
            guesses.extend(items.iter().map(|_| 1.0));
            return;
        };
        self.cpu.run(
            #[inline(always)]
            || {
                for item in items {
                    let logarithm = self.windows.sum(table, position(item));
                    guesses.push(rough_exp2(power * logarithm));
                }
            },
        );
    }
}

/// 2 to the power of `x`, by straight lines between the whole powers. That is near enough for a
/// guess, quick, and the same on every machine.
#[inline(always)]
pub fn rough_exp2(x: f32) -> f64 {
    const EXPONENT_BIAS: f32 = (f32::MAX_EXP - 1) as f32;
    const EXPONENT_UNIT: f32 = (1 << (f32::MANTISSA_DIGITS - 1)) as f32;
    let exponent = x.clamp(-MOST_DOUBLINGS, MOST_DOUBLINGS) + EXPONENT_BIAS;
    f32::from_bits((exponent * EXPONENT_UNIT) as u32).into()
}

fn to_stored(entry: f32) -> i16 {
    (entry * STORED_PARTS).round() as i16
}

fn from_stored(stored: i16) -> f32 {
    f32::from(stored) / STORED_PARTS
}

/// A table is stored as one string of whole numbers, so that it takes one line of a file.
impl From<Guide> for Vec<String> {
    fn from(guide: Guide) -> Self {
        let line = |table: &Vec<f32>| {
            let words = table.iter().map(|&entry| to_stored(entry).to_string());
            words.collect::<Vec<_>>().join(" ")
        };
        guide.tables.iter().map(line).collect()
    }
}

impl TryFrom<Vec<String>> for Guide {
    type Error = std::num::ParseIntError;

    fn try_from(lines: Vec<String>) -> Result<Self, Self::Error> {
        let mut tables = Vec::new();
        for line in lines {
            let entries = line.split(' ').map(|word| word.parse().map(from_stored));
            tables.push(entries.collect::<Result<_, _>>()?);
        }
        Ok(Self { tables })
    }
}
