//! A results folder: one writer at a time, whole results or none, and only peglab's own files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::HEADER;
use super::{Checkpoint, RECORD};
use crate::error::{Error, Result};

const LOCK: &str = ".peglab-lock";
const STAGING: &str = ".peglab-staging";
const MANIFEST: &str = ".peglab-files";
/// Work of more seconds than this is replaced only by force.
const COSTLY: u64 = 60;

/// The bytes of files, by name.
pub type Files = BTreeMap<String, Vec<u8>>;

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
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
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
        manifest.files.retain(|name| Path::new(name).file_name() == Some(name.as_ref()));
        let folder = Self { path: path.into(), made, manifest, _lock: lock };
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
        if has_costly_results || checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.seconds >= COSTLY) {
            let resume = if checkpoint.is_some() { "--resume to carry it on, " } else { "" };
            return Err(Error::input(format!(
                "`{}` holds work that took more than a minute",
                self.path.display()
            ))
            .help(format!("add {resume}--force to replace it, or choose another --out")));
        }
        Ok(())
    }

    /// Refuses if any of `names` is taken by something that peglab did not write, unless it is a
    /// file and there is `force`.
    pub fn spare_other_files(&self, names: impl IntoIterator<Item = String>, force: bool) -> Result<()> {
        // A copy of a results folder often lacks the hidden manifest, and is known by its record.
        let has_record =
            || fs::read_to_string(self.path.join(RECORD)).is_ok_and(|text| text.starts_with(HEADER));
        let force = force || self.manifest.files.is_empty() && has_record();
        for name in names {
            let path = self.path.join(&name);
            if path.is_dir()
                || !force && path.symlink_metadata().is_ok() && !self.manifest.files.contains(&name)
            {
                let or_force = if path.is_dir() { "" } else { ", or add --force to replace it" };
                return Err(Error::input(format!(
                    "`{}` is in the way, and peglab did not write it",
                    path.display()
                ))
                .help(format!("move it, or choose another --out{or_force}")));
            }
        }
        Ok(())
    }

    /// Replaces one file at a stroke, and sees that it is on the disk.
    pub fn save(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.stage(name, bytes)?
            .sync_all()
            .map_err(|cause| Error::unwritable(&self.path.join(name), cause))?;
        self.install(name)
    }

    /// Puts `files`, which took so many `seconds` of work, in place of all that peglab wrote before.
    pub fn replace(&mut self, files: &Files, seconds: u64) -> Result<()> {
        self.manifest.costly |= seconds >= COSTLY;
        self.add(files)?;
        let earlier = self.manifest.files.iter().map(String::as_str).chain([Checkpoint::FILE]);
        for stale in earlier.filter(|name| !files.contains_key(*name)) {
            fs::remove_file(self.path.join(stale)).ok();
        }
        self.manifest = Manifest { costly: seconds >= COSTLY, files: files.keys().cloned().collect() };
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
        fs::remove_file(self.path.join(MANIFEST)).map_err(|cause| Error::unwritable(&self.path, cause))
    }

    /// Adds `files` to peglab's own. None is put in place until all are written.
    pub fn add(&mut self, files: &Files) -> Result<()> {
        files.iter().try_for_each(|(name, bytes)| self.stage(name, bytes).map(drop))?;
        self.manifest.files.extend(files.keys().cloned());
        self.write_manifest()?;
        files.keys().try_for_each(|name| self.install(name))
    }

    fn write_manifest(&self) -> Result<()> {
        let text = toml::to_string_pretty(&self.manifest).map_err(Error::failed)?;
        self.stage(
            MANIFEST,
            format!("# The files here that peglab wrote, and may replace.\n{text}").as_bytes(),
        )?;
        self.install(MANIFEST)
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> Result<File> {
        let written = File::create(self.path.join(STAGING).join(name))
            .and_then(|mut file| file.write_all(bytes).map(|()| file));
        written.map_err(|cause| {
            Error::unwritable(&self.path.join(name), cause).help("the earlier files are as they were")
        })
    }

    fn install(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        fs::rename(self.path.join(STAGING).join(name), &path).map_err(|cause| Error::unwritable(&path, cause))
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        fs::remove_dir_all(self.path.join(STAGING)).ok();
        fs::remove_file(self.path.join(LOCK)).ok();
        // Only the innermost, if it is a shard's: other shards may be making theirs beside it.
        let is_shard = self.path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("shard-"));
        self.made.iter().take(if is_shard { 1 } else { usize::MAX }).try_for_each(fs::remove_dir).ok();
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
    file.metadata().is_ok_and(|open| path.metadata().is_ok_and(|named| named.ino() == open.ino()))
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    path.exists()
}
