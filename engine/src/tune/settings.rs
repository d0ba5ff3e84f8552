//! The `[tune]` table. `docs/tuning.md` explains each key.

use crate::bounds;
use crate::error::Result;
use crate::input::{self, Given, TomlTable};

const DEFAULT_TERMS: usize = 4;
const KEYS: [&str; 7] = [
    "policy",
    "terms",
    "objective",
    "over",
    "opening",
    "trials",
    "games",
];

/// What a tuned rule is to be good at.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Objective {
    /// The highest chance of a win.
    #[default]
    Wins,
    /// The fewest pegs left, on average.
    Pegs,
}

/// How the figures from several starts come to one score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Over {
    /// Their mean. Each of the `distinct` starts counts for all its images.
    #[default]
    Mean,
    /// The worst of them.
    Worst,
}

/// The rules to search among.
#[derive(Clone)]
pub enum Rules {
    /// Sums of at most so many features.
    Terms(usize),
    /// A policy with sweeps.
    Template(Given),
}

#[derive(Clone, Default)]
pub struct Settings {
    pub rules: Rules,
    pub objective: Objective,
    pub over: Over,
    /// The random moves that begin each game.
    pub opening: usize,
    /// The most rules to score, if not as many as suit the work.
    pub trials: Option<u64>,
}

impl Default for Rules {
    fn default() -> Self {
        Self::Terms(DEFAULT_TERMS)
    }
}

impl Objective {
    pub fn parse(text: &str) -> Result<Self> {
        let all = [Self::Wins, Self::Pegs];
        input::choose("objective", text, &all.map(|one| (one.name(), one)))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Wins => "wins",
            Self::Pegs => "pegs",
        }
    }
}

impl Over {
    pub fn parse(text: &str) -> Result<Self> {
        let all = [Self::Mean, Self::Worst];
        input::choose("`over` setting", text, &all.map(|one| (one.name(), one)))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Worst => "worst",
        }
    }
}

impl Settings {
    pub fn read(table: &TomlTable) -> Result<Self> {
        table.allow(&KEYS)?;
        if let Some(entry) = table.get("policy").and(table.get("terms")) {
            return Err(entry.refuse("cannot stand beside `policy`", "keep one of the two"));
        }
        let mut settings = Self::default();
        if let Some(given) = table.one("policy")? {
            settings.rules = Rules::Template(given);
        }
        if let Some(given) = table.one("terms")? {
            settings.rules = Rules::Terms(given.parse(Self::parse_terms)?);
        }
        if let Some(given) = table.one("objective")? {
            settings.objective = given.parse(Objective::parse)?;
        }
        if let Some(given) = table.one("over")? {
            settings.over = given.parse(Over::parse)?;
        }
        if let Some(given) = table.one("opening")? {
            settings.opening = given.parse(Self::parse_opening)?;
        }
        if let Some(given) = table.one("trials")? {
            settings.trials = Some(given.parse(Self::parse_trials)?);
        }
        Ok(settings)
    }

    pub fn parse_terms(text: &str) -> Result<usize> {
        Ok(input::count("terms", text, 1..=bounds::TERMS)? as usize)
    }

    pub fn parse_opening(text: &str) -> Result<usize> {
        Ok(input::count("opening", text, 0..=bounds::HOLES as u64)? as usize)
    }

    pub fn parse_trials(text: &str) -> Result<u64> {
        input::count("trials", text, 1..=bounds::TRIALS)
    }

    /// Every key that has a value.
    pub fn to_toml(&self) -> toml::Table {
        let mut table = toml::Table::new();
        match &self.rules {
            Rules::Terms(terms) => table.insert("terms".into(), (*terms as i64).into()),
            Rules::Template(given) => table.insert("policy".into(), given.text().into()),
        };
        table.insert("objective".into(), self.objective.name().into());
        table.insert("over".into(), self.over.name().into());
        table.insert("opening".into(), (self.opening as i64).into());
        if let Some(trials) = self.trials {
            table.insert("trials".into(), (trials as i64).into());
        }
        table
    }
}
