//! A folder that is locked, and what a command may do to it.

use std::fs;
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result};
use peglab_engine::limits::Progress;

use super::aside::{Aside, Worth, adopt};
use super::lock::Lock;
use super::manifest::Manifest;

/// A folder that this process alone may write, until this is dropped.
pub struct Folder {
    pub(super) lock: Lock,
    pub(super) manifest: Manifest,
    pub(super) aside: Aside,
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

    /// Knows results here by their `usual_names`, if they are a copy that nothing lists.
    pub fn recognize(&mut self, usual_names: impl Iterator<Item = String>) {
        self.manifest.recognize(self.lock.folder(), usual_names);
    }

    /// Makes ready for `change`, or refuses it if it could not be finished.
    pub(super) fn allow(&mut self, change: &Change) -> Result<()> {
        self.check_places(&change.writes)?;
        self.spare_inputs(change)?;
        self.aside.needs(&change.reads);
        adopt(self.path());
        Ok(())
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

    pub(super) fn check_places<'a>(
        &self,
        names: impl IntoIterator<Item = &'a String>,
    ) -> Result<()> {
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
