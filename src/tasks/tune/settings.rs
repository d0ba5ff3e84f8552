//! The settings of a search for the best rule. `docs/tuning.md` explains each.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::input::Given;
use peglab_engine::tune::{self, DEFAULT_TERMS, Objective, Over, Rules};
use toml::Value;

use crate::settings::handicaps::{one_opening, one_slip};
use crate::settings::{Declared, Key, Options, Outline, Seeds, Settled, Stored, shared};

#[derive(Clone)]
pub struct Settings {
    /// A checked tuning has either this or `terms`, and its `search` has them as its rules.
    pub policy: Option<Given>,
    pub terms: Option<usize>,
    pub search: tune::Settings,
    /// Unless they are given, they depend on the speed of each rule.
    pub games: Option<u64>,
    pub seeds: Seeds,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            policy: None,
            terms: Some(DEFAULT_TERMS),
            search: tune::Settings::default(),
            games: None,
            seeds: Seeds::default(),
        }
    }
}

impl Declared for Settings {
    const KIND: &'static str = "tune";

    fn keys(&mut self) -> Vec<Key<'_>> {
        let search = &mut self.search;
        vec![
            Key::text("policy", &mut self.policy).rival("terms").flag(
                "TEMPLATE",
                "A policy with sweeps, which give the values to search",
            ),
            Key::count("terms", &mut self.terms, 1..=bounds::TERMS)
                .rival("policy")
                .flag(
                    "K",
                    "Search the sums of at most K features, with whole weights from -9 to 9",
                ),
            Key::one("objective", &mut search.objective, Objective::parse)
                .flag("WHAT", "What a rule is to be good at: wins or pegs"),
            Key::one("over", &mut search.over, Over::parse)
                .flag("HOW", "How several starts come to one score: mean or worst"),
            one_slip(&mut search.slip),
            one_opening(&mut search.opening),
            Key::count("trials", &mut search.trials, 1..=bounds::TRIALS).flag(
                "N",
                "The most rules to score [default: as many as suit the board and the policy]",
            ),
            shared::games(&mut self.games).flag(
                "N",
                "Games that confirm a finalist where exact odds are costly \
                 [default: 1000 to 100000, by its speed]",
            ),
            shared::seeds(&mut self.seeds).flag("N", "The seed"),
        ]
    }
}

impl Settled for Settings {
    fn settle(&mut self, _: &Options) -> Result<()> {
        if let Some(template) = &self.policy {
            self.search.rules = Rules::Template(template.clone());
            self.terms = None;
        }
        if let Some(terms) = self.terms {
            self.search.rules = Rules::Terms(terms);
        }
        if self.seeds.0.len() > 1 {
            return Err(Error::input("tuning takes one seed").help("tune once for each"));
        }
        if self.games == Some(0) {
            return Err(
                Error::input("tuning needs games where exact odds are costly")
                    .help_with("ask for some", Setting::key("games")),
            );
        }
        Ok(())
    }

    fn outline(&self) -> Outline {
        Outline {
            template: self.policy.clone(),
            ..Outline::without_policies(self.games.unwrap_or_default(), &self.seeds)
        }
    }
}

impl Stored for Objective {
    fn stored(&self) -> Value {
        self.name().into()
    }
}

impl Stored for Over {
    fn stored(&self) -> Value {
        self.name().into()
    }
}
