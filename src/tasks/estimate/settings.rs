//! The settings of an estimate. `docs/estimating.md` explains each.

use peglab_engine::bounds;
use peglab_engine::error::Result;
use peglab_engine::stats::Precision;
use serde::{Deserialize, Serialize};

use crate::settings::{
    DEFAULT_TOP, Declared, Exactness, Handicaps, Key, Options, Outline, Seeds, Settled, shared,
};

#[derive(Clone)]
pub struct Settings {
    pub method: Method,
    /// A checked estimate has either this or `walks`.
    pub precision: Option<Precision>,
    /// For each row.
    pub walks: Option<u64>,
    pub seeds: Seeds,
    pub handicaps: Handicaps,
    pub exact: Exactness,
    pub top: usize,
}

/// The settings that decide which walks are made, and what each finds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Method {
    /// Whether the winning games are counted, beside the win rate of any policy.
    pub count: bool,
    /// `None` leaves it to the pilot walks.
    pub width: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            method: Method::default(),
            precision: Some(Precision::percent(5.0)),
            walks: None,
            seeds: Seeds::default(),
            handicaps: Handicaps::default(),
            exact: Exactness::Auto,
            top: DEFAULT_TOP,
        }
    }
}

impl Declared for Settings {
    const KIND: &'static str = "estimate";

    fn keys(&mut self) -> Vec<Key<'_>> {
        let [slip, opening] = self.handicaps.keys();
        vec![
            Key::yes_or_no("count", &mut self.method.count)
                .flag("", "Estimate the number of winning games"),
            shared::precision(&mut self.precision).rival("walks").flag(
                "5%",
                "Work until every figure is known to within this part of itself",
            ),
            Key::count("walks", &mut self.walks, 1..=bounds::WALKS)
                .rival("precision")
                .flag(
                    "N",
                    "Walks for each row of an estimate, in place of a precision",
                ),
            Key::count("width", &mut self.method.width, 1..=bounds::WIDTH).flag(
                "N",
                "The most positions that a walk keeps after each move \
                 [default: chosen by trial, within the memory]",
            ),
            shared::seeds(&mut self.seeds),
            slip,
            opening,
            shared::exact(&mut self.exact),
            shared::top(&mut self.top),
        ]
    }
}

impl Settled for Settings {
    fn settle(&mut self, _: &Options) -> Result<()> {
        if self.walks.is_some() {
            self.precision = None;
        }
        Ok(())
    }

    fn outline(&self) -> Outline {
        Outline {
            games: self.walks.unwrap_or(bounds::WALKS),
            precision: self.precision,
            seeds: self.seeds.clone(),
            exact: self.exact,
            top: self.top,
            handicaps: self.handicaps.clone(),
            default_policies: Some(if self.method.count { &[] } else { &["random"] }),
            needs_weights: true,
            template: None,
        }
    }
}
