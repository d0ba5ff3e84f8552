//! How to put a fault right, in words that suit any front.
//!
//! The library never names a flag. A fix names a [`Setting`], and each front spells that in its
//! own way: "replace it with `Output::force`" in Rust, and the same with a flag in a terminal.

use std::fmt::Display;

use super::setting::{Setting, Spelling};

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
            setting: Some(Setting::FOLDER),
        }
    }

    /// The whole fix, if it takes no setting.
    pub fn without_setting(&self) -> Option<&str> {
        self.setting.is_none().then_some(&self.action)
    }

    pub fn render(&self, spell: Spelling) -> String {
        match self.setting {
            Some(setting) => format!("{} {}", self.action, spell(setting)),
            None => self.action.clone(),
        }
    }
}
