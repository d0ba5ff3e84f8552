//! Which learners, and their settings. `docs/learning.md` explains each.

use std::ops::RangeInclusive;

use crate::error::Result;
use crate::input;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LearnerKind {
    Network,
    Table,
    Genetic,
    Patterns,
}

impl LearnerKind {
    pub const ALL: [Self; 4] = [Self::Network, Self::Table, Self::Genetic, Self::Patterns];

    pub fn parse(text: &str) -> Result<Self> {
        input::choose("learner", text, &Self::ALL.map(|kind| (kind.name(), kind)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Network => "network",
            Self::Table => "table",
            Self::Genetic => "genetic",
            Self::Patterns => "patterns",
        }
    }
}

/// What a network is taught that a position is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    BestResult,
    BestChild,
}

impl Target {
    pub fn parse(text: &str) -> Result<Self> {
        let all = [Self::BestResult, Self::BestChild];
        input::choose("target", text, &all.map(|target| (target.name(), target)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::BestResult => "best-result",
            Self::BestChild => "best-child",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub kinds: Vec<LearnerKind>,
    pub learners: usize,
    pub opening: RangeInclusive<usize>,
    pub hidden: Vec<usize>,
    pub target: Target,
    pub round: usize,
    pub batch: usize,
    pub memory: usize,
    pub population: usize,
    pub trials: usize,
    pub decay: f64,
    pub explore: f64,
    pub rate: f64,
    pub anneal: f64,
    pub replay: f64,
    pub trace: f64,
    pub step: f64,
    pub mutation: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            kinds: vec![LearnerKind::Network],
            learners: 10,
            opening: 0..=0,
            hidden: vec![32],
            target: Target::BestResult,
            round: 1,
            batch: 16,
            memory: 10_000,
            population: 16,
            trials: 1,
            decay: 0.5,
            explore: 0.2,
            rate: 0.01,
            anneal: 1.0,
            replay: 40.0,
            trace: 0.5,
            step: 0.5,
            mutation: 0.5,
        }
    }
}
