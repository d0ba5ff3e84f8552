//! The `[train]` table: which learners, and their settings. `docs/learning.md` explains each.

use std::ops::RangeInclusive;

use crate::bounds;
use crate::error::{Error, Result};
use crate::input::{self, Given, TomlTable};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LearnerKind {
    Network,
    Table,
    Genetic,
}

impl LearnerKind {
    pub const ALL: [Self; 3] = [Self::Network, Self::Table, Self::Genetic];

    pub fn parse(text: &str) -> Result<Self> {
        input::choose("learner", text, &Self::ALL.map(|kind| (kind.name(), kind)))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Network => "network",
            Self::Table => "table",
            Self::Genetic => "genetic",
        }
    }
}

/// What a network is taught that a position is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    BestResult,
    BestChild,
}

const TARGETS: [(&str, Target); 2] = [
    ("best-result", Target::BestResult),
    ("best-child", Target::BestChild),
];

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

impl Settings {
    /// The plain numbers with their limits: one list serves reading and writing.
    fn counts(&mut self) -> [(&'static str, &mut usize, RangeInclusive<u64>); 6] {
        [
            ("learners", &mut self.learners, 1..=bounds::LEARNERS),
            ("round", &mut self.round, 1..=10_000),
            ("batch", &mut self.batch, 1..=10_000),
            ("memory", &mut self.memory, 1..=100_000_000),
            ("population", &mut self.population, 2..=10_000),
            ("trials", &mut self.trials, 1..=10_000),
        ]
    }

    fn reals(&mut self) -> [(&'static str, &mut f64, RangeInclusive<f64>); 8] {
        [
            ("decay", &mut self.decay, 0.0..=0.99),
            ("explore", &mut self.explore, 0.0..=1.0),
            ("rate", &mut self.rate, 0.0..=1.0),
            ("anneal", &mut self.anneal, 0.0..=1.0),
            ("replay", &mut self.replay, 0.0..=1000.0),
            ("trace", &mut self.trace, 0.0..=1.0),
            ("step", &mut self.step, 0.0..=1.0),
            ("mutation", &mut self.mutation, 0.0..=100.0),
        ]
    }

    pub fn read(table: &TomlTable) -> Result<Self> {
        let mut settings = Self::default();
        let lines = settings.lines();
        table.allow(
            &lines
                .iter()
                .map(|line| line.0)
                .chain(["games"])
                .collect::<Vec<_>>(),
        )?;
        settings.set(
            &table.list("learner")?,
            None,
            table.one("opening")?.as_ref(),
        )?;
        for (key, field, allowed) in settings.counts() {
            if let Some(given) = table.one(key)? {
                *field = given.parse(|text| input::count(key, text, allowed))? as usize;
            }
        }
        for (key, field, allowed) in settings.reals() {
            if let Some(given) = table.one(key)? {
                *field = given.parse(|text| input::real(key, text, allowed))?;
            }
        }
        if let Some(given) = table.one("target")? {
            settings.target = given.parse(|text| input::choose("target", text, &TARGETS))?;
        }
        let layers = table.list("hidden")?;
        if let Some(extra) = layers.get(8) {
            return Err(extra
                .blame(Error::input("there are too many hidden layers").help("give at most 8")));
        } else if !layers.is_empty() {
            let width = |given: &Given| {
                given.parse(|text| Ok(input::count("a layer's width", text, 1..=1024)? as usize))
            };
            settings.hidden = layers.iter().map(width).collect::<Result<_>>()?;
        }
        Ok(settings)
    }

    /// Takes those of the settings that flags can give, where they are given.
    pub fn set(
        &mut self,
        kinds: &[Given],
        learners: Option<&Given>,
        opening: Option<&Given>,
    ) -> Result<()> {
        if !kinds.is_empty() {
            self.kinds.clear();
        }
        for given in kinds {
            let kind = given.parse(LearnerKind::parse)?;
            if self.kinds.contains(&kind) {
                return Err(given.blame(
                    Error::input(format!("the learner `{}` is given twice", kind.name()))
                        .help("give it once"),
                ));
            }
            self.kinds.push(kind);
        }
        if let Some(given) = learners {
            self.learners =
                given.parse(|text| input::count("learners", text, 1..=bounds::LEARNERS))? as usize;
        }
        if let Some(given) = opening {
            let moves = given
                .parse(|text| input::whole_range("opening", text, 0..=bounds::HOLES as u64))?;
            self.opening = *moves.start() as usize..=*moves.end() as usize;
        }
        Ok(())
    }

    /// Every key, with its value as TOML.
    pub fn lines(&self) -> Vec<(&'static str, String)> {
        let target = TARGETS
            .iter()
            .find(|(_, target)| *target == self.target)
            .map_or("", |found| found.0);
        let mut lines = vec![
            (
                "learner",
                format!(
                    "{:?}",
                    self.kinds
                        .iter()
                        .map(|kind| kind.name())
                        .collect::<Vec<_>>()
                ),
            ),
            (
                "opening",
                format!("\"{}..{}\"", self.opening.start(), self.opening.end()),
            ),
            ("hidden", format!("{:?}", self.hidden)),
            ("target", format!("{target:?}")),
        ];
        lines.extend(
            self.clone()
                .counts()
                .map(|(key, value, _)| (key, value.to_string())),
        );
        lines.extend(
            self.clone()
                .reals()
                .map(|(key, value, _)| (key, value.to_string())),
        );
        lines
    }
}
