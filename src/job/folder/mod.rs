//! Writing a results folder: one writer at a time, only whole files, and only peglab's own.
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
//! A file is peglab's own while it has a digest that the `manifest` lists. Any other is replaced
//! only by force, and never removed.
//!
//! Saving and committing both write all their files in a staging folder first, so that a full disk
//! changes nothing. Then the manifest takes in the new digests beside the old, and each file is
//! renamed into its place. The checkpoint goes last, since it says that the others are there. A
//! kill between two renames leaves old results mixed with new, but every file whole and still known
//! as peglab's, so that running again puts it right.

mod lock;
mod manifest;
mod recognition;
mod stream;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lock::Lock;
use manifest::Manifest;
use stream::{Stream, digest_of_file, no_room};

use crate::error::{Error, Result, Setting};
use crate::experiment::{Checkpoint, Files};
use crate::input::digest;
use crate::limits::Progress;

/// Work of so many seconds is replaced only by force.
pub const COSTLY: u64 = 60;

/// The SHA-256 of files, by name.
pub type Digests = BTreeMap<String, String>;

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
    effect: Effect,
    is_forced: bool,
    streamed: Digests,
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
    pub fn begin(self, change: &Change) -> Result<Transaction> {
        self.begin_with(change, &Files::new())
    }

    /// The same, for a change of which some files are `ready`. A user who has edited one of those
    /// into just what would be written loses nothing.
    pub fn begin_with(mut self, change: &Change, ready: &Files) -> Result<Transaction> {
        if change.effect == Effect::StartAfresh && !change.force {
            self.spare_costly_work()?;
        }
        self.manifest
            .infer(self.lock.folder(), change.effect, &change.writes);
        self.spare_inputs(change)?;
        let transaction = Transaction {
            folder: self,
            effect: change.effect,
            is_forced: change.force,
            streamed: Digests::new(),
        };
        let ready = digests_of(ready);
        for name in &change.writes {
            transaction.spare_users_file(name, ready.get(name))?;
        }
        Ok(transaction)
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

    /// Stages the file `name`, which `write` gives a piece at a time, as a part of the commit.
    pub fn stream(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut Stream) -> Result<()>,
    ) -> Result<()> {
        let staged = self.folder.lock.staging().join(name);
        let mut stream = Stream::create(staged, self.path().join(name))?;
        write(&mut stream)?;
        self.streamed.insert(name.to_string(), stream.finish()?);
        Ok(())
    }

    /// The files that have been staged by [`Self::stream`].
    pub fn streamed(&self) -> &Digests {
        &self.streamed
    }

    /// Puts `files`, which took so many `seconds` of work, beside what the folder holds.
    pub fn save(&mut self, files: &Files, seconds: u64) -> Result<()> {
        self.put(files, &digests_of(files), seconds)
    }

    /// Puts in place each file that has one of the `digests`. Those not in `files` are staged already.
    fn put(&mut self, files: &Files, digests: &Digests, seconds: u64) -> Result<()> {
        let (checkpoint, others): (Vec<&String>, Vec<&String>) =
            digests.keys().partition(|&name| name == Checkpoint::FILE);
        // The user may have written here since the work began.
        for &name in &others {
            self.spare_users_file(name, digests.get(name))?;
        }
        for (name, bytes) in files {
            self.stage(name, bytes)?;
        }
        // What was inferred from the checkpoint must be written down before that is replaced.
        if !others.is_empty() || self.folder.manifest.is_inferred {
            self.folder.manifest.add(digests, seconds >= COSTLY);
            self.write_manifest()?;
        }
        self.install(&others)?;
        self.install(&checkpoint)
    }

    /// Puts `files` and those streamed, which took so many `seconds` of work, in place of all that
    /// peglab wrote before. Without any files, it leaves no trace of peglab.
    pub fn commit(&mut self, files: &Files, seconds: u64) -> Result<()> {
        let mut digests = digests_of(files);
        digests.append(&mut self.streamed);
        self.put(files, &digests, seconds)?;
        let manifest = &self.folder.manifest;
        let stale = manifest.names().filter(|&name| !digests.contains_key(name));
        for name in stale.filter(|name| manifest.owns(self.path(), name)) {
            fs::remove_file(self.path().join(name)).ok();
        }
        if !files.contains_key(Checkpoint::FILE) {
            fs::remove_file(self.path().join(Checkpoint::FILE)).ok();
        }
        if digests.is_empty() {
            fs::remove_file(self.path().join(Manifest::FILE)).ok();
            self.folder.lock.remove_folder_if_empty();
            return Ok(());
        }
        self.folder.manifest = Manifest::default();
        self.folder.manifest.add(&digests, seconds >= COSTLY);
        self.write_manifest()
    }

    /// Refuses if writing `name`, with this `digest` if it is known, would lose a user's work.
    fn spare_users_file(&self, name: &str, digest: Option<&String>) -> Result<()> {
        let manifest = &self.folder.manifest;
        let path = self.path().join(name);
        let is_free = path.symlink_metadata().is_err();
        let is_no_change =
            || manifest.lists(name) && digest.is_some() && digest_of_file(&path).as_ref() == digest;
        if is_free
            || self.is_forced && !path.is_dir()
            || manifest.owns(self.path(), name)
            || is_no_change()
        {
            return Ok(());
        }
        let reason = if manifest.lists(name) {
            "it is not as peglab wrote it"
        } else {
            "peglab did not write it"
        };
        let message = format!("`{}` is in the way, and {reason}", path.display());
        let mut refusal = Error::input(message).help("move it");
        if self.effect != Effect::Add {
            refusal = refusal.or_another_folder();
            if !path.is_dir() {
                refusal = refusal.or_with("replace it", Setting::Force);
            }
        }
        Err(refusal)
    }

    fn write_manifest(&mut self) -> Result<()> {
        self.stage(Manifest::FILE, &self.folder.manifest.to_bytes()?)?;
        self.install(&[&Manifest::FILE.to_string()])?;
        self.folder.manifest.is_inferred = false;
        Ok(())
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> Result<()> {
        // Waiting for the disk is slow, and charts can be drawn again from the rest.
        let is_chart = name.ends_with(".png") || name.ends_with(".svg");
        write(&self.folder.lock.staging().join(name), bytes, !is_chart)
            .map_err(|cause| no_room(&self.path().join(name), cause))
    }

    /// Moves staged files into their places, and waits until the disk has them there.
    fn install(&self, names: &[&String]) -> Result<()> {
        for name in names {
            let path = self.path().join(name);
            fs::rename(self.folder.lock.staging().join(name), &path)
                .map_err(|cause| Error::unwritable(&path, cause))?;
        }
        // Not every system can open a folder as a file.
        if !names.is_empty()
            && let Ok(folder) = File::open(self.path())
        {
            folder.sync_all().ok();
        }
        Ok(())
    }
}

fn digests_of(files: &Files) -> Digests {
    let of_file = |(name, bytes): (&String, &Vec<u8>)| (name.clone(), digest([&bytes[..]]));
    files.iter().map(of_file).collect()
}

fn write(path: &Path, bytes: &[u8], waits_for_disk: bool) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(bytes)?;
    if waits_for_disk {
        file.sync_all()?;
    }
    Ok(())
}
