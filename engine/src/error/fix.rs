//! How to put a fault right, in words that suit any front.
//!
//! The library never names a flag. A fix names a [`Setting`], and each front spells that in its
//! own way: "replace it with `Output::force`" in Rust, and the same with a flag in a terminal.

use std::fmt::Display;

/// Something that the caller can set to get past a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    AllowExternal,
    ExactAlways,
    ExactNever,
    Folder,
    Force,
    Games,
    Memory,
    NoCharts,
    NoEnumerate,
    NoExplain,
    Notation,
    NotationFrom0,
    NotationSlanted,
    Resume,
    SaveGames,
    Walks,
    WinsOnly,
}

impl Setting {
    /// Its name in the public API.
    pub fn in_rust(self) -> &'static str {
        match self {
            Self::AllowExternal => "`Experiment::allow_external`",
            Self::ExactAlways => "`Exactness::Always`",
            Self::ExactNever => "`Exactness::Never`",
            Self::Folder => "`Output`",
            Self::Force => "`Output::force`",
            Self::Games => "`Experiment::games`",
            Self::Memory => "`Limits::with_memory`",
            Self::NoCharts => "`Output::charts`",
            Self::NoEnumerate => "`Experiment::enumerate(false)`",
            Self::NoExplain => "`Experiment::explain(false)`",
            Self::Notation => "`Experiment::notation` or `Puzzle::replay_in`",
            Self::NotationFrom0 => "`Puzzle::replay_in` and the notation `from-0`",
            Self::NotationSlanted => "`Puzzle::replay_in` and the notation `slanted`",
            Self::Resume => "`Output::resume`",
            Self::SaveGames => "`Experiment::save_games`",
            Self::Walks => "`Experiment::estimate_walks`",
            Self::WinsOnly => "`Experiment::wins_only`",
        }
    }
}

/// One thing that the user could do, and the setting that does it.
#[derive(Clone, Debug)]
pub struct Fix {
    /// The words before the setting's name.
    action: String,
    setting: Option<Setting>,
}

impl Fix {
    pub fn new(action: impl Display, setting: Option<Setting>) -> Self {
        let action = match setting {
            Some(_) => format!("{action} with"),
            None => action.to_string(),
        };
        Self { action, setting }
    }

    pub fn another_folder() -> Self {
        Self {
            action: "choose another".to_string(),
            setting: Some(Setting::Folder),
        }
    }

    /// The whole fix, if it takes no setting.
    pub fn without_setting(&self) -> Option<&str> {
        self.setting.is_none().then_some(&self.action)
    }

    pub fn render(&self, spell: fn(Setting) -> &'static str) -> String {
        match self.setting {
            Some(setting) => format!("{} {}", self.action, spell(setting)),
            None => self.action.clone(),
        }
    }
}
