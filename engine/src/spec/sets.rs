//! The sets of holes that an experiment names.

use std::collections::BTreeMap;

use super::cursor::Cursor;
use super::items::{is_built_in, parse_list};
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::Notation;
use crate::input::{Given, fold, quote};

/// A set as its author gives it.
#[derive(Clone)]
pub struct NamedSet {
    pub name: Given,
    /// Each is a list such as `1..6, corners`.
    pub parts: Vec<Given>,
}

/// Sets whose names and notation have been checked. Their holes are looked for only when a policy
/// uses them, so a set that suits one board is no hindrance on another.
#[derive(Clone, Default)]
pub struct Sets {
    /// By the name without its letter case, `-` and `_`.
    by_name: BTreeMap<String, NamedSet>,
    /// How they, and the policies beside them, write holes.
    pub(super) notation: Notation,
}

impl NamedSet {
    /// Its parts as one list.
    pub fn text(&self) -> String {
        let parts: Vec<&str> = self
            .parts
            .iter()
            .map(|part| part.text().trim_end_matches(','))
            .collect();
        parts.join(", ")
    }
}

impl Sets {
    pub fn new(sets: &[NamedSet], notation: Notation) -> Result<Self> {
        let mut by_name = BTreeMap::new();
        let mut bytes = 0;
        for set in sets {
            bytes += set.name.text().len() + set.text().len();
            if bytes > bounds::SETS_BYTES {
                let fix = format!(
                    "keep all of them together to {} characters",
                    bounds::SETS_BYTES
                );
                return Err(set
                    .name
                    .blame(Error::input("the sets are too long").help(fix)));
            }
            set.name.parse(check_name)?;
            for part in &set.parts {
                part.parse(parse_list)?;
            }
            let name = set.name.text();
            if by_name.insert(fold(name), set.clone()).is_some() {
                let twice = Error::input(format!("the set {} is given twice", quote(name)))
                    .help("give each set once; letter case, `-` and `_` do not tell names apart");
                return Err(set.name.blame(twice));
            }
        }
        Ok(Self { by_name, notation })
    }

    pub(super) fn get(&self, name: &str) -> Option<&NamedSet> {
        self.by_name.get(&fold(name))
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.values().map(|set| set.name.text())
    }
}

fn check_name(name: &str) -> Result<()> {
    let is_one_word = Cursor::new(name)
        .word()
        .is_some_and(|word| word.text == name);
    if !is_one_word || !name.starts_with(char::is_alphabetic) {
        return Err(
            Error::input(format!("a set cannot be called {}", quote(name)))
                .help("give it one word that begins with a letter, such as top_row"),
        );
    }
    if is_built_in(name) {
        return Err(
            Error::input(format!("every board has a set called {}", quote(name)))
                .help(format!("give yours another name, such as my_{name}")),
        );
    }
    Ok(())
}
