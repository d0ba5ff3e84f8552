//! A results folder: one writer at a time, whole results or none, and only peglab's own files.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{Files, HEADER, RECORD};
use super::{Checkpoint, Shard};
use crate::error::{Error, Result};

const LOCK: &str = ".peglab-lock";
const STAGING: &str = ".peglab-staging";
const MANIFEST: &str = ".peglab-files";
/// Work of more seconds than this is replaced only by force.
pub(super) const COSTLY: u64 = 60;

/// What peglab last wrote in a folder.
#[derive(Default, Serialize, Deserialize)]
struct Manifest {
    costly: bool,
    files: BTreeSet<String>,
}

/// A folder that this process alone may write, until this is dropped.
pub struct Folder {
    path: PathBuf,
    /// The folders that were made for it, innermost first. They go again if they stay empty.
    made: Vec<PathBuf>,
    manifest: Manifest,
    _lock: File,
}

impl Folder {
    pub fn claim(path: &Path) -> Result<Self> {
        let path = if path.as_os_str().is_empty() {
            Path::new(".")
        } else {
            path
        };
        let unwritable = |cause: io::Error| {
            Error::input(format!("cannot write in `{}`: {cause}", path.display()))
                .help("choose a folder that you may write, with --out")
        };
        let made = path
            .ancestors()
            .take_while(|folder| !folder.as_os_str().is_empty() && !folder.exists())
            .map(PathBuf::from)
            .collect();
        fs::create_dir_all(path).map_err(unwritable)?;
        let lock = lock(&path.join(LOCK)).map_err(unwritable)?.ok_or_else(|| {
            Error::failed(format!("another peglab is writing in `{}`", path.display()))
                .help("wait for it to end, or choose another --out")
        })?;
        let mut manifest: Manifest = fs::read_to_string(path.join(MANIFEST))
            .ok()
            .and_then(|text| toml::from_str(&text).ok())
            .unwrap_or_default();
        manifest
            .files
            .retain(|name| Path::new(name).file_name() == Some(name.as_ref()));
        let folder = Self {
            path: path.into(),
            made,
            manifest,
            _lock: lock,
        };
        fs::remove_dir_all(path.join(STAGING)).ok();
        fs::create_dir(path.join(STAGING)).map_err(unwritable)?;
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether peglab wrote this file, and it is still there.
    pub fn holds(&self, name: &str) -> bool {
        self.manifest.files.contains(name) && self.path.join(name).is_file()
    }

    /// Refuses to start afresh over costly work.
    pub fn spare_costly_work(&self) -> Result<()> {
        let checkpoint = Checkpoint::load(&self.path)?;
        let has_costly_results =
            self.manifest.costly && self.manifest.files.iter().any(|name| self.holds(name));
        if has_costly_results
            || checkpoint
                .as_ref()
                .is_some_and(|checkpoint| checkpoint.seconds >= COSTLY)
        {
            let resume = if checkpoint.is_some() {
                "; `peglab run … --resume` carries it on"
            } else {
                ""
            };
            return Err(Error::input(format!(
                "`{}` holds work that took more than a minute",
                self.path.display()
            ))
            .help(format!(
                "add --force to replace it, or choose another --out{resume}"
            )));
        }
        Ok(())
    }

    /// Refuses if any of `names` is taken by something that peglab did not write, unless it is a
    /// file and there is `force`.
    pub fn spare_other_files(
        &self,
        names: impl IntoIterator<Item = String>,
        force: bool,
    ) -> Result<()> {
        let force = force || self.manifest.files.is_empty() && self.is_copy_of_results();
        for name in names {
            let path = self.path.join(&name);
            if path.is_dir()
                || !force && path.symlink_metadata().is_ok() && !self.manifest.files.contains(&name)
            {
                let or_force = if path.is_dir() {
                    ""
                } else {
                    ", or add --force to replace it"
                };
                return Err(Error::input(format!(
                    "`{}` is in the way, and peglab did not write it",
                    path.display()
                ))
                .help(format!("move it, or choose another --out{or_force}")));
            }
        }
        Ok(())
    }

    /// A copy of a results folder often lacks the hidden manifest. It is known by its record, and
    /// by a table or a checkpoint, since a user's own experiment may have begun as a record.
    fn is_copy_of_results(&self) -> bool {
        let begins = |path: &Path, start: &str| {
            let mut found = vec![0; start.len()];
            File::open(path)
                .and_then(|mut file| file.read_exact(&mut found))
                .is_ok()
                && found == start.as_bytes()
        };
        let is_table = |path: PathBuf| {
            path.extension().is_some_and(|ending| ending == "csv") && begins(&path, "board")
        };
        let mut paths = fs::read_dir(&self.path)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        begins(&self.path.join(RECORD), HEADER)
            && (self.path.join(Checkpoint::FILE).exists() || paths.any(is_table))
    }

    /// Refuses if one of `inputs` would go as stale once `files` are in place.
    pub fn spare_inputs(&self, inputs: &[PathBuf], files: &Files) -> Result<()> {
        let inputs: Vec<PathBuf> = inputs.iter().flat_map(fs::canonicalize).collect();
        let mut stale = self
            .manifest
            .files
            .iter()
            .filter(|name| !files.contains_key(*name))
            .map(|name| self.path.join(name));
        match stale.find(|path| path.canonicalize().is_ok_and(|path| inputs.contains(&path))) {
            Some(path) => Err(Error::input(format!(
                "this run plays `{}`, and its results would replace it",
                path.display()
            ))
            .help("choose another --out")),
            None => Ok(()),
        }
    }

    /// Replaces one file at a stroke.
    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.stage(name, bytes)?;
        self.install(name)
    }

    /// Puts `files`, which took so many `seconds` of work, in place of all that peglab wrote before.
    pub fn replace(&mut self, files: &Files, seconds: u64) -> Result<()> {
        self.manifest.costly |= seconds >= COSTLY;
        self.add(files)?;
        let earlier = self
            .manifest
            .files
            .iter()
            .map(String::as_str)
            .chain([Checkpoint::FILE]);
        for stale in earlier.filter(|name| !files.contains_key(*name)) {
            fs::remove_file(self.path.join(stale)).ok();
        }
        self.manifest = Manifest {
            costly: seconds >= COSTLY,
            files: files.keys().cloned().collect(),
        };
        self.write_manifest()
    }

    /// Notes that the files here took so many `seconds` of work.
    pub fn note_cost(&mut self, seconds: u64) -> Result<()> {
        self.manifest.costly |= seconds >= COSTLY;
        self.write_manifest()
    }

    /// Removes all that peglab wrote, and the folder too if nothing else is in it.
    pub fn clear(mut self) -> Result<()> {
        self.replace(&Files::new(), 0)?;
        self.made = vec![self.path.clone()];
        fs::remove_file(self.path.join(MANIFEST))
            .map_err(|cause| Error::unwritable(&self.path, cause))
    }

    /// Adds `files` to peglab's own. None is put in place until all are written.
    pub fn add(&mut self, files: &Files) -> Result<()> {
        files
            .iter()
            .try_for_each(|(name, bytes)| self.stage(name, bytes))?;
        self.manifest.files.extend(files.keys().cloned());
        self.write_manifest()?;
        // The checkpoint goes last, since it says that the others are there.
        let (last, first): (Vec<_>, Vec<_>) =
            files.keys().partition(|&name| name == Checkpoint::FILE);
        first
            .into_iter()
            .chain(last)
            .try_for_each(|name| self.install(name))
    }

    /// Adds `files` that were made from the results here. A copy without a manifest gets none, since
    /// it would have to disown the results.
    pub fn add_to_results(&mut self, files: &Files) -> Result<()> {
        if self.manifest.files.is_empty() {
            return files
                .iter()
                .try_for_each(|(name, bytes)| self.save(name, bytes));
        }
        self.spare_other_files(files.keys().cloned(), false)
            .map_err(|error| error.help("move it"))?;
        self.add(files)
    }

    fn write_manifest(&self) -> Result<()> {
        let text = toml::to_string_pretty(&self.manifest).map_err(Error::failed)?;
        self.stage(
            MANIFEST,
            format!("# The files here that peglab wrote, and may replace.\n{text}").as_bytes(),
        )?;
        self.install(MANIFEST)
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> Result<()> {
        // Waiting for the disk is slow, so only what cannot be made again from the rest does.
        let is_precious = name == Checkpoint::FILE || name.ends_with(".safetensors");
        let written = File::create(self.path.join(STAGING).join(name)).and_then(|mut file| {
            file.write_all(bytes)?;
            if is_precious { file.sync_all() } else { Ok(()) }
        });
        written.map_err(|cause| {
            Error::unwritable(&self.path.join(name), cause)
                .help("the earlier files are as they were")
        })
    }

    fn install(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        fs::rename(self.path.join(STAGING).join(name), &path)
            .map_err(|cause| Error::unwritable(&path, cause))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(self.path.join(STAGING)).ok();
        fs::remove_file(self.path.join(LOCK)).ok();
        // Only the innermost, if it is a shard's: other shards may be making theirs beside it.
        let is_shard = Shard::is_folder(&self.path);
        self.made
            .iter()
            .take(if is_shard { 1 } else { usize::MAX })
            .try_for_each(fs::remove_dir)
            .ok();
    }
}

/// Locks the file at `path`, or gives `None` if another process has. A lock dies with its process.
fn lock(path: &Path) -> io::Result<Option<File>> {
    loop {
        let file = File::options().create(true).append(true).open(path)?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok(None),
            // Some cluster file systems have no locks. Working unguarded beats not working.
            Err(TryLockError::Error(_)) => return Ok(Some(file)),
            // Its last holder may have removed the file between the opening and the locking.
            Ok(()) if is_still_at(&file, path) => return Ok(Some(file)),
            Ok(()) => {}
        }
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata()
        .is_ok_and(|open| path.metadata().is_ok_and(|named| named.ino() == open.ino()))
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    path.exists()
}
