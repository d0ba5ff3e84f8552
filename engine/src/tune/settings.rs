//! What a search is for, and which rules it tries.

use crate::error::Result;
use crate::input::{self, Given};

pub const DEFAULT_TERMS: usize = 4;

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
    /// The chance that each later move is random.
    pub slip: f64,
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

    pub fn name(self) -> &'static str {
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

    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Worst => "worst",
        }
    }
}
