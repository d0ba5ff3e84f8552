//! The settings of a training. `docs/learning.md` explains each.

use std::ops::RangeInclusive;

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::game::Problem;
use peglab_engine::input::{self, Given};
use peglab_engine::learn::{self, LearnerKind, Target, patterns};
use toml::Value;

use crate::settings::{
    Declaration, Declared, Key, Options, Outline, Seeds, Settled, Stored, shared,
};

/// The most hidden layers of a network, and the most units in one.
const HIDDEN_LAYERS: usize = 8;
const LAYER_WIDTH: u64 = 1024;

/// The defaults of every training but one of `patterns` alone.
const GAMES: u64 = 1000;
const LEARNERS: usize = 10;

/// Those that are options are known once they [suit](Settings::suit) the problems.
#[derive(Clone)]
pub struct Settings {
    /// But for its `opening` and its `learners`.
    learning: learn::Settings,
    opening: Option<RangeInclusive<usize>>,
    learners: Option<usize>,
    /// That each learner plays.
    games: Option<u64>,
    pub has_one_model: bool,
    seeds: Seeds,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            learning: learn::Settings {
                kinds: vec![LearnerKind::Patterns],
                ..learn::Settings::default()
            },
            opening: None,
            learners: None,
            games: None,
            has_one_model: false,
            seeds: Seeds::default(),
        }
    }
}

impl Settings {
    /// Gives the defaults that depend on the `problems`. Those of the hardest board serve them all.
    pub fn suit(&mut self, problems: &[&Problem]) {
        if !self.has_only_patterns() {
            self.opening.get_or_insert(0..=0);
            self.learners.get_or_insert(LEARNERS);
            self.games.get_or_insert(GAMES);
            return;
        }
        let mut games = 0;
        let mut longest_opening = 0;
        for problem in problems {
            let board = problem.board();
            games = games.max(patterns::default_games(board, problem.goal()));
            // Half of a puzzle with few pegs is left to the learner.
            let half = problem.start().pegs() / 2;
            let opening = half.min(*patterns::default_opening(board).end());
            longest_opening = longest_opening.max(opening);
        }
        self.opening.get_or_insert(0..=longest_opening);
        self.learners.get_or_insert(1);
        self.games.get_or_insert(games);
    }

    pub fn has_only_patterns(&self) -> bool {
        self.learning.kinds == [LearnerKind::Patterns]
    }

    /// What the learners need to know.
    pub fn learning(&self) -> learn::Settings {
        learn::Settings {
            opening: self.opening.clone().unwrap_or(0..=0),
            learners: self.learners.unwrap_or(LEARNERS),
            ..self.learning.clone()
        }
    }
}

impl Declared for Settings {
    const KIND: &'static str = "train";

    fn keys(&mut self) -> Vec<Key<'_>> {
        let learning = &mut self.learning;
        vec![
            Key::list("learner", &mut learning.kinds, parse_kinds).flag(
                "L",
                "patterns, network, table or genetic; give it again for more",
            ),
            Key::one("opening", &mut self.opening, parse_opening).flag(
                "N",
                "Random moves that begin each game: a number, or a range such as 4..10 \
                 [default: by the board for patterns, else 0]",
            ),
            Key::yes_or_no("one_model", &mut self.has_one_model)
                .flag("", "Train each learner on all the starts together"),
            Key::list("hidden", &mut learning.hidden, parse_layers),
            Key::one("target", &mut learning.target, Target::parse),
            Key::count("learners", &mut self.learners, 1..=bounds::LEARNERS).flag(
                "K",
                "Independent learners of each kind [default: 1 for patterns, else 10]",
            ),
            Key::count("round", &mut learning.round, 1..=10_000),
            Key::count("batch", &mut learning.batch, 1..=10_000),
            Key::count("memory", &mut learning.memory, 1..=100_000_000),
            Key::count("population", &mut learning.population, 2..=10_000),
            Key::count("trials", &mut learning.trials, 1..=10_000),
            Key::real("decay", &mut learning.decay, 0.0..=0.99),
            Key::real("explore", &mut learning.explore, 0.0..=1.0),
            Key::real("rate", &mut learning.rate, 0.0..=1.0),
            Key::real("anneal", &mut learning.anneal, 0.0..=1.0),
            Key::real("replay", &mut learning.replay, 0.0..=1000.0),
            Key::real("trace", &mut learning.trace, 0.0..=1.0),
            Key::real("step", &mut learning.step, 0.0..=1.0),
            Key::real("mutation", &mut learning.mutation, 0.0..=100.0),
            shared::games(&mut self.games).flag(
                "N",
                "Games that each learner plays [default: by the board for patterns, else 1000]",
            ),
            shared::seeds(&mut self.seeds).flag("N", "The seed"),
        ]
    }
}

impl Settled for Settings {
    fn settle(&mut self, given: &Options) -> Result<()> {
        // The keys without a flag tune the other learners, among which the network is the default.
        let is_tuned = |key: &Declaration| key.help.is_none() && given.has(key.name);
        if !given.has("learner") && Self::declarations().iter().any(is_tuned) {
            self.learning.kinds = vec![LearnerKind::Network];
        }
        if self.seeds.0.len() > 1 {
            return Err(Error::input("training takes one seed")
                .help("for several independent learners, set `learners`"));
        }
        Ok(())
    }

    fn outline(&self) -> Outline {
        Outline::without_policies(self.games.unwrap_or(GAMES), &self.seeds)
    }
}

fn parse_kinds(lists: &[Given]) -> Result<Vec<LearnerKind>> {
    let mut kinds = Vec::new();
    for given in lists {
        for name in given.text().split(',') {
            let kind = LearnerKind::parse(name.trim()).map_err(|error| given.blame(error))?;
            if kinds.contains(&kind) {
                let message = format!("the learner `{}` is given twice", kind.name());
                return Err(given.blame(Error::input(message).help("give it once")));
            }
            kinds.push(kind);
        }
    }
    Ok(kinds)
}

fn parse_opening(text: &str) -> Result<RangeInclusive<usize>> {
    let moves = input::whole_range("opening", text, 0..=bounds::HOLES as u64)?;
    Ok(*moves.start() as usize..=*moves.end() as usize)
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

impl Stored for LearnerKind {
    fn stored(&self) -> Value {
        self.name().into()
    }
}

impl Stored for Target {
    fn stored(&self) -> Value {
        self.name().into()
    }
}
