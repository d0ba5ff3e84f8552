//! Writing a results folder: one writer at a time, whole results or none, and only peglab's files.
//!
//! Every command writes through the same steps:
//!
//! ```text
//! Folder::lock         no other peglab may write here; the checkpoint can be read in peace
//! Folder::begin        every refusal, before any work is done
//! Transaction::save    work in progress goes beside the earlier results, any number of times
//! Transaction::commit  the new results take the place of the earlier ones
//! ```
//!
//! Saving and committing both write all their files in a staging folder first, so that a full disk
//! changes nothing. Then the manifest takes in their names, and each is renamed into its place. The
//! checkpoint goes last, since it says that the others are there. A kill at any point leaves only
//! whole files, all of which the manifest lists.

mod lock;
mod manifest;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lock::Lock;
use manifest::Manifest;

use crate::error::{Error, Result, Setting};
use crate::experiment::{Checkpoint, Files};
use crate::limits::Progress;

/// Work of so many seconds is replaced only by force.
pub const COSTLY: u64 = 60;

/// A folder that this process alone may write, until this is dropped.
pub struct Folder {
    lock: Lock,
    manifest: Manifest,
}

/// What a command means to do to a folder.
pub struct Change {
    pub effect: Effect,
    /// The names of all the files that it may write.
    pub writes: Vec<String>,
    /// Files that it needs, and so must not remove.
    pub reads: Vec<PathBuf>,
    /// Whether it may replace costly work, and files that are not peglab's.
    pub force: bool,
}

/// What becomes of the work that a folder holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// It is lost.
    StartAfresh,
    /// Its files are replaced, by results that include it.
    CarryOn,
    /// It stays as it is, with more files beside it.
    Add,
}

/// A folder in which a [`Change`] has been allowed. Dropping it keeps what was saved.
pub struct Transaction {
    folder: Folder,
}

impl Folder {
    /// Makes the folder if need be, and locks it.
    pub fn lock(path: &Path, progress: &Progress) -> Result<Self> {
        let lock = Lock::take(path, progress)?;
        let manifest = Manifest::read(lock.folder());
        Ok(Self { lock, manifest })
    }

    pub fn path(&self) -> &Path {
        self.lock.folder()
    }

    /// Allows `change`, or refuses it if it would lose something.
    pub fn begin(mut self, change: &Change) -> Result<Transaction> {
        if change.effect == Effect::StartAfresh && !change.force {
            self.spare_costly_work()?;
        }
        self.manifest
            .recognise_copy(self.lock.folder(), change.effect);
        for name in &change.writes {
            self.spare_other_file(name, change)?;
        }
        self.spare_inputs(change)?;
        Ok(Transaction { folder: self })
    }

    fn holds(&self, name: &str) -> bool {
        self.manifest.lists(name) && self.path().join(name).is_file()
    }

    fn spare_costly_work(&self) -> Result<()> {
        let checkpoint = Checkpoint::load(self.path())?;
        let has_results = self.manifest.names().any(|name| self.holds(name));
        let has_costly_results = has_results && self.manifest.is_costly;
        let has_costly_checkpoint = checkpoint
            .as_ref()
            .is_some_and(|found| found.seconds >= COSTLY);
        if !has_costly_results && !has_costly_checkpoint {
            return Ok(());
        }
        let message = format!(
            "`{}` holds work that took more than a minute",
            self.path().display()
        );
        let mut refusal = Error::input(message)
            .help_with("replace it", Setting::Force)
            .or_another_folder();
        if checkpoint.is_some() {
            refusal = refusal.or_with("carry it on", Setting::Resume);
        }
        Err(refusal)
    }

    fn spare_other_file(&self, name: &str, change: &Change) -> Result<()> {
        let path = self.path().join(name);
        let is_free = path.symlink_metadata().is_err();
        let may_replace = change.force || self.manifest.is_copy || self.manifest.lists(name);
        if is_free || may_replace && !path.is_dir() {
            return Ok(());
        }
        let message = format!(
            "`{}` is in the way, and peglab did not write it",
            path.display()
        );
        let mut refusal = Error::input(message).help("move it");
        if change.effect != Effect::Add {
            refusal = refusal.or_another_folder();
            if !path.is_dir() {
                refusal = refusal.or_with("replace it", Setting::Force);
            }
        }
        Err(refusal)
    }

    /// Refuses if the commit would remove, as stale, a file that the change reads.
    fn spare_inputs(&self, change: &Change) -> Result<()> {
        let inputs: Vec<PathBuf> = change.reads.iter().flat_map(fs::canonicalize).collect();
        for name in self.manifest.names() {
            let path = self.path().join(name);
            let is_input = path.canonicalize().is_ok_and(|real| inputs.contains(&real));
            if is_input && !change.writes.contains(name) {
                let path = path.display();
                let message = format!("this run plays `{path}`, and its results would replace it");
                return Err(Error::input(message).or_another_folder());
            }
        }
        Ok(())
    }
}

impl Transaction {
    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Whether peglab wrote this file, and it is still there.
    pub fn holds(&self, name: &str) -> bool {
        self.folder.holds(name)
    }

    /// Puts `files`, which took so many `seconds` of work, beside what the folder holds.
    pub fn save(&mut self, files: &Files, seconds: u64) -> Result<()> {
        for (name, bytes) in files {
            self.stage(name, bytes)?;
        }
        let (checkpoint, others): (Vec<&String>, Vec<&String>) =
            files.keys().partition(|&name| name == Checkpoint::FILE);
        // The checkpoint is peglab's by its name, and a list in a copy would disown the rest of it.
        if !others.is_empty() && !self.folder.manifest.is_copy {
            self.folder.manifest.add(files, seconds >= COSTLY);
            self.write_manifest()?;
        }
        for name in others.into_iter().chain(checkpoint) {
            self.install(name)?;
        }
        Ok(())
    }

    /// Puts `files`, which took so many `seconds` of work, in place of all that peglab wrote
    /// before. Without any files, it leaves no trace of peglab.
    pub fn commit(&mut self, files: &Files, seconds: u64) -> Result<()> {
        self.save(files, seconds)?;
        let earlier = self.folder.manifest.names().map(String::as_str);
        for name in earlier.chain([Checkpoint::FILE]) {
            if !files.contains_key(name) {
                fs::remove_file(self.path().join(name)).ok();
            }
        }
        if files.is_empty() {
            fs::remove_file(self.path().join(Manifest::FILE)).ok();
            self.folder.lock.remove_folder_if_empty();
            return Ok(());
        }
        self.folder.manifest = Manifest::default();
        self.folder.manifest.add(files, seconds >= COSTLY);
        self.write_manifest()
    }

    fn write_manifest(&self) -> Result<()> {
        self.stage(Manifest::FILE, &self.folder.manifest.to_bytes()?)?;
        self.install(Manifest::FILE)
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> Result<()> {
        // Waiting for the disk is slow, so only what cannot be made again from the rest does.
        let is_precious = name == Checkpoint::FILE || name.ends_with(".safetensors");
        write(&self.folder.lock.staging().join(name), bytes, is_precious).map_err(|cause| {
            Error::unwritable(&self.path().join(name), cause)
                .help("make room there; no file has been left half written")
        })
    }

    fn install(&self, name: &str) -> Result<()> {
        let path = self.path().join(name);
        fs::rename(self.folder.lock.staging().join(name), &path)
            .map_err(|cause| Error::unwritable(&path, cause))
    }
}

fn write(path: &Path, bytes: &[u8], waits_for_disk: bool) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    if waits_for_disk {
        file.sync_all()?;
    }
    Ok(())
}
