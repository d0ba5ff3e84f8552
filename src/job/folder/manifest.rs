//! The hidden list of the files in a folder that peglab wrote.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Effect;
use crate::error::{Error, Result};
use crate::experiment::{Checkpoint, Files, RECORD, RECORD_HEADER};
use crate::report::TABLES;

const HEADER: &str = "# The files here that peglab wrote, and may replace.";

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(rename = "costly")]
    pub is_costly: bool,
    files: BTreeSet<String>,
    /// The folder is a copy of results that lost its list.
    #[serde(skip)]
    pub is_copy: bool,
}

impl Manifest {
    pub const FILE: &str = ".peglab-files";

    /// The list in `folder`; an empty one if it is missing or damaged.
    pub fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(Self::FILE)).unwrap_or_default();
        let mut manifest: Self = toml::from_str(&text).unwrap_or_default();
        // A name with a path in it could reach outside the folder.
        manifest
            .files
            .retain(|name| Path::new(name).file_name() == Some(name.as_ref()));
        manifest
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let text = toml::to_string_pretty(self).map_err(Error::failed)?;
        Ok(format!("{HEADER}\n{text}").into_bytes())
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files.iter()
    }

    pub fn lists(&self, name: &str) -> bool {
        self.files.contains(name)
    }

    pub fn add(&mut self, files: &Files, are_costly: bool) {
        self.files.extend(files.keys().cloned());
        self.is_costly |= are_costly;
    }

    /// A copy of a results folder often lacks the list. Tables are enough to add charts to. To be
    /// replaced it needs its record too, but that alone may be a user's own experiment.
    pub fn recognise_copy(&mut self, folder: &Path, effect: Effect) {
        let mut tables = TABLES.iter().map(|name| folder.join(name));
        let is_results = if effect == Effect::Add {
            tables.any(|table| table.exists())
        } else {
            let has_work = folder.join(Checkpoint::FILE).exists()
                || tables.any(|table| begins_with(&table, "board"));
            has_work && begins_with(&folder.join(RECORD), RECORD_HEADER)
        };
        self.is_copy = self.files.is_empty() && is_results;
    }
}

fn begins_with(path: &Path, start: &str) -> bool {
    let mut found = vec![0; start.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut found));
    read.is_ok() && found == start.as_bytes()
}
