//! The hidden list of the files in a folder that peglab wrote, each with the digest of its content.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::digest;
use serde::{Deserialize, Serialize};

use super::stream::{Digests, digest_of_file};
use crate::plan::record::RECORD;
use crate::render::REPORT;
use crate::store::checkpoint::{CHECKPOINT, Stamp};
use crate::store::migrate::COSTLY_SECONDS;

const HEADER: &str = "# The files here that peglab wrote.";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Manifest {
    /// How long the work in these files took.
    #[serde(default)]
    pub seconds: u64,
    /// Releases 1 and 2 say only whether that was more than a minute.
    #[serde(default, rename = "costly", skip_serializing)]
    is_costly: bool,
    files: BTreeSet<String>,
    /// A file has two digests while it is being replaced. Release 1 has none.
    #[serde(default)]
    sha256: BTreeMap<String, BTreeSet<String>>,
}

impl Manifest {
    pub const FILE: &str = ".peglab-files";

    /// The list in `folder`; an empty one if it is missing or damaged.
    pub fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(Self::FILE)).unwrap_or_default();
        let mut manifest: Self = toml::from_str(&text).unwrap_or_default();
        manifest
            .files
            .retain(|name| is_bare(name) && name != CHECKPOINT);
        if manifest.is_costly {
            manifest.seconds = COSTLY_SECONDS;
        }
        manifest
    }

    /// The same, but a copy of results that has lost its hidden files is known by its checkpoint.
    pub fn of_results(folder: &Path) -> Self {
        let mut manifest = Self::read(folder);
        if !manifest.sha256.is_empty() {
            return manifest;
        }
        if let Ok(Some(stamp)) = Stamp::load(folder) {
            let mut digests = stamp.files;
            digests.retain(|name, _| is_bare(name));
            manifest.add(&digests, stamp.seconds);
        }
        manifest
    }

    /// If nothing lists the results in `folder`, lists those that have one of their `usual_names`.
    pub fn recognize(&mut self, folder: &Path, usual_names: impl Iterator<Item = String>) {
        let holds = |name: &str| folder.join(name).is_file();
        if self.is_empty() && holds(RECORD) && holds(REPORT) {
            let names = usual_names.chain([REPORT, RECORD].map(String::from));
            self.files.extend(names.filter(|name| holds(name)));
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let text = toml::to_string(self).map_err(Error::failed)?;
        Ok(format!("{HEADER}\n{text}").into_bytes())
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files.iter()
    }

    /// Whether the file of this name in `folder` is known to be as peglab wrote it.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        let Some(known) = self.sha256.get(name) else {
            return false;
        };
        // A power cut can leave a chart empty.
        digest_of_file(&folder.join(name))
            .is_some_and(|found| known.contains(&found) || found == digest([]))
    }

    /// Whether the listed file of this name in `folder` is a part of the results there. One that
    /// is known to have been changed is the user's.
    pub fn includes(&self, folder: &Path, name: &str) -> bool {
        if self.sha256.contains_key(name) {
            self.owns(folder, name)
        } else {
            folder.join(name).is_file()
        }
    }

    pub fn has_same_files(&self, other: &Self) -> bool {
        self.files == other.files && self.sha256 == other.sha256
    }

    /// Lists more `files`, which took so many `seconds` of work.
    pub fn add(&mut self, files: &Digests, seconds: u64) {
        // The checkpoint changes too often to be followed here, and has a checksum of its own.
        for (name, digest) in files.iter().filter(|(name, _)| *name != CHECKPOINT) {
            self.files.insert(name.clone());
            let digests = self.sha256.entry(name.clone()).or_default();
            digests.insert(digest.clone());
        }
        self.seconds = self.seconds.max(seconds);
    }

    /// What it says of the files with these `names`.
    pub fn only(&self, names: &[&String]) -> Self {
        let mut part = self.clone();
        part.files.retain(|name| names.contains(&name));
        part.sha256.retain(|name, _| names.contains(&name));
        part
    }
}

/// A name with a path in it could reach outside the folder.
fn is_bare(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref())
}
