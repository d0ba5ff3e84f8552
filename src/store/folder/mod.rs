//! Writing a results folder: one writer at a time, only whole files, and nothing lost.
//!
//! Every command writes through the same steps:
//!
//! ```text
//! Folder::lock         no other peglab may write here; the checkpoint can be read in peace
//! Folder::begin        every refusal that can be foreseen, before any work is done
//! Transaction::save    work in progress goes beside the earlier results, any number of times
//! Transaction::stream  a file too large for memory is staged as it is made, for the commit
//! Transaction::commit  the new results take the place of the earlier ones
//! ```
//!
//! Whatever is replaced with something different is set `aside`. The `manifest` says which files
//! make up the results, and whether each is still as peglab wrote it.

mod aside;
mod lock;
mod manifest;
mod stream;
mod transaction;

use aside::{Aside, Worth};
use lock::Lock;
use manifest::Manifest;
use stream::digest_of_file;
pub use transaction::Transaction;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result};
use peglab_engine::input::digest;
use peglab_engine::limits::Progress;

use super::checkpoint::Checkpoint;

/// The SHA-256 of files, by name.
pub type Digests = BTreeMap<String, String>;

/// A folder that this process alone may write, until this is dropped.
pub struct Folder {
    lock: Lock,
    manifest: Manifest,
    aside: Aside,
}

/// What a command means to do to a folder.
pub struct Change {
    pub effect: Effect,
    /// The names of all the files that it may write.
    pub writes: Vec<String>,
    /// Files that it needs, and so must not move.
    pub reads: Vec<PathBuf>,
}

/// How new files stand to those that a folder holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// They are other work.
    StartAfresh,
    /// They include all the work in its checkpoint.
    CarryOn,
    /// They are peglab's own notes, whose earlier states are of no use.
    KeepNotes,
}

impl Folder {
    /// Makes the folder if need be, and locks it.
    pub fn lock(path: &Path, progress: &Progress) -> Result<Self> {
        let lock = Lock::take(path, progress)?;
        Ok(Self {
            manifest: Manifest::of_results(lock.folder()),
            aside: Aside::of(lock.folder(), progress),
            lock,
        })
    }

    pub fn path(&self) -> &Path {
        self.lock.folder()
    }

    /// Allows `change`, or refuses it if it could not be finished.
    pub fn begin(mut self, change: &Change) -> Result<Transaction> {
        self.check_places(&change.writes)?;
        self.spare_inputs(change)?;
        self.aside.needs(&change.reads);
        aside::adopt(self.path());
        Ok(Transaction::new(self, change.effect))
    }

    /// Sets aside some `folders` in this one, which hold so many `seconds` of work together.
    pub fn set_aside(&self, folders: &[&Path], seconds: u64) -> Result<()> {
        let set = self.aside.create(Worth::Work { seconds })?;
        for folder in folders {
            set.take_folder(folder)?;
        }
        self.aside.announce(&set);
        Ok(())
    }

    fn check_places<'a>(&self, names: impl IntoIterator<Item = &'a String>) -> Result<()> {
        let mut paths = names.into_iter().map(|name| self.path().join(name));
        let Some(path) = paths.find(|path| path.is_dir()) else {
            return Ok(());
        };
        let message = format!("the folder `{}` is in the way", path.display());
        Err(Error::input(message).help("move it").or_another_folder())
    }

    /// Refuses if the commit would move a file that the change reads, which could then be neither
    /// resumed nor run again.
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

/// Whether the checkpoint in `folder` is of the results beside it, or carries them on.
pub fn has_results_of_checkpoint(folder: &Path) -> bool {
    let Ok(Some(checkpoint)) = Checkpoint::load(folder) else {
        return false;
    };
    let waiting = Aside::of(folder, &Progress::default()).waiting();
    checkpoint.is_finished || waiting.is_some_and(|set| set.worth() == Worth::Derived)
}

/// Writes a picture that belongs to no results, and sets aside any different file at its `path`.
/// It takes no lock, since any number of commands may draw in one folder.
pub fn write_picture(path: &Path, bytes: &[u8], progress: &Progress) -> Result<()> {
    let successor = digest([bytes]);
    if path.is_file() && digest_of_file(path).as_ref() != Some(&successor) {
        let folder = path.parent().unwrap_or(Path::new(""));
        Aside::of(folder, progress).keep_picture(path, successor)?;
    }
    fs::write(path, bytes).map_err(|cause| Error::unwritable(path, cause))
}
