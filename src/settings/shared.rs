//! The settings that several kinds of job have. Each kind takes the keys that bear on it.

use peglab_engine::bounds;
use peglab_engine::error::Result;
use peglab_engine::input;
use peglab_engine::stats::Precision;
use toml::Value;

use super::{Field, Key, Seeds, Stored};

pub const DEFAULT_TOP: usize = 20;

/// When an experiment computes exact odds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Exactness {
    /// For each row that does not meet too many positions.
    #[default]
    Auto,
    /// For each row whose policy states its weights, however long that takes.
    Always,
    /// For no row.
    Never,
}

impl Exactness {
    fn parse(text: &str) -> Result<Self> {
        let all = [Self::Auto, Self::Always, Self::Never];
        input::choose(
            "`exact` setting",
            text,
            &all.map(|exact| (exact.name(), exact)),
        )
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Always => "always",
            Self::Never => "never",
        }
    }
}

impl Stored for Exactness {
    fn stored(&self) -> Value {
        self.name().into()
    }
}

pub fn games(field: &mut impl Field<Value = u64>) -> Key<'_> {
    Key::count("games", field, 0..=bounds::GAMES).shared()
}

pub fn precision(field: &mut Option<Precision>) -> Key<'_> {
    Key::one("precision", field, Precision::parse)
}

pub fn seeds(field: &mut Seeds) -> Key<'_> {
    Key::list("seed", field, Seeds::parse)
        .shared()
        .flag("N", "A seed, or a range (1..100) that repeats every row")
}

pub fn exact(field: &mut Exactness) -> Key<'_> {
    Key::one("exact", field, Exactness::parse)
        .shared()
        .keeps_games()
        .flag(
            "WHEN",
            "When to compute exact figures too: auto, always or never",
        )
}

pub fn top(field: &mut usize) -> Key<'_> {
    Key::one("top", field, parse_top)
        .shared()
        .keeps_games()
        .omits_default()
}

pub fn parse_top(text: &str) -> Result<usize> {
    Ok(input::count("top", text, 1..=bounds::ROWS as u64)? as usize)
}
