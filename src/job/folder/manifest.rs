//! The hidden list of the files in a folder that peglab wrote, each with the digest of its content.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::recognition::{has_our_form, is_copy_of_results, usual_names};
use super::stream::digest_of_file;
use super::{Digests, Effect};
use crate::error::{Error, Result};
use crate::experiment::Checkpoint;
use crate::input::digest;
use crate::job::slurm;
use crate::report::GAMES;

const HEADER: &str =
    "# The files here that peglab wrote, and may replace while they are unchanged.";

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(rename = "costly")]
    pub is_costly: bool,
    files: BTreeSet<String>,
    /// A file has two digests while it is being replaced. Format 1 has none.
    #[serde(default)]
    sha256: BTreeMap<String, BTreeSet<String>>,
    /// Whether it knows more than the list on the disk does.
    #[serde(skip)]
    pub is_inferred: bool,
}

impl Manifest {
    pub const FILE: &str = ".peglab-files";

    /// The list in `folder`; an empty one if it is missing or damaged.
    pub fn read(folder: &Path) -> Self {
        let text = fs::read_to_string(folder.join(Self::FILE)).unwrap_or_default();
        let mut manifest: Self = toml::from_str(&text).unwrap_or_default();
        manifest.files.retain(|name| is_bare(name));
        manifest
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let text = toml::to_string(self).map_err(Error::failed)?;
        Ok(format!("{HEADER}\n{text}").into_bytes())
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.files.iter()
    }

    /// Whether peglab once wrote a file of this name.
    pub fn lists(&self, name: &str) -> bool {
        self.files.contains(name)
    }

    /// Whether the file of this name in `folder` is still as peglab wrote it.
    pub fn owns(&self, folder: &Path, name: &str) -> bool {
        if !self.lists(name) {
            return false;
        }
        let Some(found) = digest_of_file(&folder.join(name)) else {
            return false;
        };
        let is_known = self
            .sha256
            .get(name)
            .is_some_and(|known| known.contains(&found));
        // A power cut can leave a chart empty.
        is_known || found == digest([])
    }

    pub fn add(&mut self, files: &Digests, are_costly: bool) {
        for (name, digest) in files {
            self.files.insert(name.clone());
            // It changes too often to be followed here, and has a checksum of its own.
            if name != Checkpoint::FILE {
                self.allow(name, digest.clone());
            }
        }
        self.is_costly |= are_costly;
    }

    fn allow(&mut self, name: &str, digest: String) {
        self.files.insert(name.to_string());
        let digests = self.sha256.entry(name.to_string()).or_default();
        digests.insert(digest);
    }

    /// Finds the digests that are missing from a list of format 1, or from a copy of results that
    /// has lost its list. A finished checkpoint has them; failing that, a file's form must do.
    pub fn infer(&mut self, folder: &Path, effect: Effect, writes: &[String]) {
        if !self.sha256.is_empty() {
            return;
        }
        let checkpoint = Checkpoint::load(folder).ok().flatten();
        let digests = checkpoint.as_ref().map(|found| &found.files);
        let digests = digests.cloned().unwrap_or_default();
        if self.files.is_empty() && is_copy_of_results(folder, effect) {
            let names = usual_names().chain(writes.iter().cloned());
            self.files
                .extend(names.filter(|name| folder.join(name).is_file()));
        }
        // A list of format 1 leaves out the ids of the Slurm jobs.
        for name in writes {
            if content(folder, name).is_some_and(|bytes| slurm::has_our_form(name, &bytes)) {
                self.files.insert(name.clone());
            }
        }
        for name in self.files.clone() {
            if let Some(bytes) = content(folder, &name)
                && !digests.contains_key(&name)
                && has_our_form(&name, &bytes, folder, checkpoint.as_ref())
            {
                self.allow(&name, digest([&bytes[..]]));
            }
        }
        for (name, digest) in digests {
            if is_bare(&name) {
                self.allow(&name, digest);
            }
        }
        self.is_inferred = !self.sha256.is_empty();
    }
}

/// A name with a path in it could reach outside the folder.
fn is_bare(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref())
}

/// The bytes of a plain file. Reading a pipe could wait for ever, and the games, which may be of
/// any size, are known by their digest alone.
pub fn content(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let path = folder.join(name);
    if !path.is_file() || name == GAMES {
        return None;
    }
    fs::read(path).ok()
}
