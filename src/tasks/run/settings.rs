//! The settings of a run. `docs/experiments.md` explains each.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};
use peglab_engine::stats::Precision;

use crate::settings::{
    DEFAULT_TOP, Declared, Exactness, Handicaps, Key, Options, Outline, Seeds, Settled, shared,
};

/// The most games, by default, of a run that stops at a precision.
const MOST_GAMES: u64 = 1_000_000_000;

#[derive(Clone)]
pub struct Settings {
    /// For each row; with a `precision`, at most.
    pub games: u64,
    pub precision: Option<Precision>,
    pub seeds: Seeds,
    pub handicaps: Handicaps,
    pub exact: Exactness,
    pub enumerate: bool,
    /// Whether the wins alone are counted. If so, `enumerate` is off.
    pub wins_only: bool,
    pub explain: bool,
    /// How many of each row's games are to be kept move by move, if it plays so many.
    pub save_games: u64,
    /// How many of the best policies are shown beside the baseline.
    pub top: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            games: 100_000,
            precision: None,
            seeds: Seeds::default(),
            handicaps: Handicaps::default(),
            exact: Exactness::Auto,
            enumerate: false,
            wins_only: false,
            explain: false,
            save_games: 0,
            top: DEFAULT_TOP,
        }
    }
}

impl Declared for Settings {
    const KIND: &'static str = "run";

    fn keys(&mut self) -> Vec<Key<'_>> {
        let [slip, opening] = self.handicaps.keys();
        vec![
            shared::games(&mut self.games).flag(
                "N",
                "Games for each row, such as 100000, 100k or 1e9; 0 for exact odds alone",
            ),
            shared::precision(&mut self.precision).shared().flag(
                "5%",
                "Stop once every win rate is known to within this part of itself; \
                 `games` is then the most, by default 1e9",
            ),
            shared::seeds(&mut self.seeds),
            slip,
            opening,
            shared::exact(&mut self.exact),
            Key::yes_or_no("enumerate", &mut self.enumerate).shared(),
            Key::yes_or_no("wins_only", &mut self.wins_only).shared(),
            Key::yes_or_no("explain", &mut self.explain).shared(),
            Key::count("save_games", &mut self.save_games, 0..=bounds::GAMES)
                .shared()
                .keeps_games()
                .omits_default()
                .flag(
                    "N",
                    "Write each row's first N games, move by move, to games.csv",
                ),
            shared::top(&mut self.top).flag(
                "N",
                "Of many policies, show only the best N and the baseline",
            ),
        ]
    }
}

impl Settled for Settings {
    fn settle(&mut self, given: &Options) -> Result<()> {
        if self.precision.is_some() && !given.has("games") {
            self.games = MOST_GAMES;
        }
        self.enumerate &= !self.wins_only;
        if !(self.has_rows() || self.explain || self.enumerate || self.wins_only) {
            return Err(
                Error::input("with 0 games and no exact odds there is nothing to do")
                    .help("play some games, or set `exact` to auto"),
            );
        }
        Ok(())
    }

    fn outline(&self) -> Outline {
        let needs_policies = self.has_rows() || self.explain;
        Outline {
            games: self.games,
            precision: self.precision,
            seeds: self.seeds.clone(),
            exact: self.exact,
            top: self.top,
            handicaps: self.handicaps.clone(),
            default_policies: Some(if needs_policies {
                &["random", "max-next-moves"]
            } else {
                &[]
            }),
            needs_weights: self.explain,
            template: None,
        }
    }
}

impl Settings {
    /// Whether there are games to play or odds to find.
    pub fn has_rows(&self) -> bool {
        self.games > 0 || self.exact != Exactness::Never
    }

    /// How many of each row's games are kept.
    pub fn saved_games(&self) -> u64 {
        self.save_games.min(self.games)
    }
}
