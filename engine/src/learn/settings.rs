//! The `[train]` table: which learners, and their settings. `docs/learning.md` explains each.

use std::ops::RangeInclusive;

use crate::bounds;
use crate::error::{Error, Result};
use crate::input::{self, Given, TomlTable};

/// The most hidden layers of a network, and the most units in one.
const HIDDEN_LAYERS: usize = 8;
const LAYER_WIDTH: u64 = 1024;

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

impl Target {
    fn parse(text: &str) -> Result<Self> {
        let all = [Self::BestResult, Self::BestChild];
        input::choose("target", text, &all.map(|target| (target.name(), target)))
    }

    fn name(self) -> &'static str {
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

impl Settings {
    /// The plain numbers with their limits: one list serves reading and writing.
    fn counts(&mut self) -> [Number<'_, usize, u64>; 6] {
        [
            Number::new("learners", &mut self.learners, 1..=bounds::LEARNERS),
            Number::new("round", &mut self.round, 1..=10_000),
            Number::new("batch", &mut self.batch, 1..=10_000),
            Number::new("memory", &mut self.memory, 1..=100_000_000),
            Number::new("population", &mut self.population, 2..=10_000),
            Number::new("trials", &mut self.trials, 1..=10_000),
        ]
    }

    fn reals(&mut self) -> [Number<'_, f64, f64>; 8] {
        [
            Number::new("decay", &mut self.decay, 0.0..=0.99),
            Number::new("explore", &mut self.explore, 0.0..=1.0),
            Number::new("rate", &mut self.rate, 0.0..=1.0),
            Number::new("anneal", &mut self.anneal, 0.0..=1.0),
            Number::new("replay", &mut self.replay, 0.0..=1000.0),
            Number::new("trace", &mut self.trace, 0.0..=1.0),
            Number::new("step", &mut self.step, 0.0..=1.0),
            Number::new("mutation", &mut self.mutation, 0.0..=100.0),
        ]
    }

    pub fn read(table: &TomlTable) -> Result<Self> {
        let mut settings = Self::default();
        let defaults = settings.to_toml();
        let keys: Vec<&str> = defaults
            .keys()
            .map(String::as_str)
            .chain(["games"])
            .collect();
        table.allow(&keys)?;
        if table.get("learner").is_some() {
            settings.kinds = Self::parse_kinds(&table.list("learner")?)?;
        }
        if let Some(given) = table.one("opening")? {
            settings.opening = given.parse(Self::parse_opening)?;
        }
        for Number {
            key,
            field,
            allowed,
        } in settings.counts()
        {
            if let Some(given) = table.one(key)? {
                *field = given.parse(|text| input::count(key, text, allowed))? as usize;
            }
        }
        for Number {
            key,
            field,
            allowed,
        } in settings.reals()
        {
            if let Some(given) = table.one(key)? {
                *field = given.parse(|text| input::real(key, text, allowed))?;
            }
        }
        if let Some(given) = table.one("target")? {
            settings.target = given.parse(Target::parse)?;
        }
        if table.get("hidden").is_some() {
            settings.hidden = parse_layers(&table.list("hidden")?)?;
        }
        Ok(settings)
    }

    pub fn parse_kinds(names: &[Given]) -> Result<Vec<LearnerKind>> {
        let mut kinds = Vec::new();
        for given in names {
            let kind = given.parse(LearnerKind::parse)?;
            if kinds.contains(&kind) {
                let message = format!("the learner `{}` is given twice", kind.name());
                return Err(given.blame(Error::input(message).help("give it once")));
            }
            kinds.push(kind);
        }
        Ok(kinds)
    }

    pub fn parse_learners(text: &str) -> Result<usize> {
        Ok(input::count("learners", text, 1..=bounds::LEARNERS)? as usize)
    }

    pub fn parse_opening(text: &str) -> Result<RangeInclusive<usize>> {
        let moves = input::whole_range("opening", text, 0..=bounds::HOLES as u64)?;
        Ok(*moves.start() as usize..=*moves.end() as usize)
    }

    /// Every key, with its value.
    pub fn to_toml(&self) -> toml::Table {
        let kinds: Vec<&str> = self.kinds.iter().map(|kind| kind.name()).collect();
        let opening = format!("{}..{}", self.opening.start(), self.opening.end());
        let hidden: Vec<i64> = self.hidden.iter().map(|&width| width as i64).collect();
        let mut table = toml::Table::new();
        table.insert("learner".into(), kinds.into());
        table.insert("opening".into(), opening.into());
        table.insert("hidden".into(), hidden.into());
        table.insert("target".into(), self.target.name().into());
        let mut copy = self.clone();
        for number in copy.counts() {
            table.insert(number.key.into(), (*number.field as i64).into());
        }
        for number in copy.reals() {
            let value = *number.field;
            if value.fract() == 0.0 {
                table.insert(number.key.into(), (value as i64).into());
            } else {
                table.insert(number.key.into(), value.into());
            }
        }
        table
    }
}

fn parse_layers(layers: &[Given]) -> Result<Vec<usize>> {
    if let Some(extra) = layers.get(HIDDEN_LAYERS) {
        let refusal = Error::input("there are too many hidden layers");
        return Err(extra.blame(refusal.help(format!("give at most {HIDDEN_LAYERS}"))));
    }
    let mut widths = Vec::new();
    for given in layers {
        let width = given.parse(|text| input::count("a layer's width", text, 1..=LAYER_WIDTH))?;
        widths.push(width as usize);
    }
    Ok(widths)
}

/// A setting that is a plain number, with its limits.
struct Number<'a, Field, Limit> {
    key: &'static str,
    field: &'a mut Field,
    allowed: RangeInclusive<Limit>,
}

impl<'a, Field, Limit> Number<'a, Field, Limit> {
    fn new(key: &'static str, field: &'a mut Field, allowed: RangeInclusive<Limit>) -> Self {
        Self {
            key,
            field,
            allowed,
        }
    }
}
