//! Putting new files in the place of old ones.
//!
//! Saving and committing both write all their files in a staging folder first, so that a full disk
//! changes nothing. Then what they replace is set aside, the manifest takes in the new digests
//! beside the old, and each file is renamed into its place. The checkpoint goes last, since it says
//! that the others are there. A kill between two renames leaves every file whole, here or in its
//! set, and running again puts the folder right.
//!
//! A long job replaces the checkpoint well before the results. The earlier checkpoint then waits
//! in a set, which its results join at the commit; or which goes, if they have come out the same.

use std::fs::{self, File};
use std::path::Path;

use peglab_engine::error::{Error, Result};
use peglab_engine::input::digest;

use super::aside::{Set, Worth};
use super::locked::{Change, Effect, Folder};
use super::manifest::Manifest;
use super::stream::{Digests, Stream, digest_of_file, no_room, write_whole};
use crate::plan::record::Files;
use crate::render::REPORT;
use crate::store::checkpoint::{CHECKPOINT, Stamp};

/// A folder in which a [`Change`] has been allowed. Dropping it keeps what was saved.
pub struct Transaction {
    folder: Folder,
    effect: Effect,
    streamed: Digests,
    /// What it has put in the folder itself, and so may replace.
    written: Digests,
    /// Whether it has made a set wait.
    has_begun_set: bool,
}

impl Folder {
    /// Allows `change`, or refuses it if it could not be finished.
    pub fn begin(mut self, change: &Change) -> Result<Transaction> {
        self.allow(change)?;
        Ok(Transaction {
            folder: self,
            effect: change.effect,
            streamed: Digests::new(),
            written: Digests::new(),
            has_begun_set: false,
        })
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

    /// Counts the file `name`, which an earlier sitting of the same work saved, as its own. It is
    /// then replaced without being set aside, unless the user has changed it.
    pub fn take_up(&mut self, name: &str) {
        if self.folder.manifest.owns(self.path(), name)
            && let Some(found) = digest_of_file(&self.path().join(name))
        {
            self.written.insert(name.to_string(), found);
        }
    }

    /// Puts `files`, which took so many `seconds` of work, beside what the folder holds.
    pub fn save(&mut self, files: &Files, seconds: u64) -> Result<()> {
        let digests = digests_of(files);
        self.stage_all(files)?;
        if files.contains_key(CHECKPOINT) {
            self.spare_checkpoint()?;
        }
        let manifest = &self.folder.manifest;
        let mut replaced = self.earlier(digests.keys());
        replaced.retain(|name| self.changes(name, &digests));
        if self.effect == Effect::KeepNotes {
            replaced.retain(|name| !manifest.owns(self.path(), name));
        }
        if !replaced.is_empty() {
            self.move_to_new_set(&replaced, self.worth_of(&replaced))?;
        }
        self.put(digests, seconds)
    }

    /// Puts `files` and those streamed, which took so many `seconds` of work, in place of the
    /// earlier results. `repeats` says whether their checkpoint has just the work of that in a folder.
    pub fn commit(
        &mut self,
        files: &Files,
        seconds: u64,
        repeats: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let mut digests = digests_of(files);
        digests.append(&mut self.streamed);
        self.stage_all(files)?;
        let mut stale: Vec<String> = self.folder.manifest.names().cloned().collect();
        stale.retain(|name| {
            !digests.contains_key(name) && self.folder.manifest.includes(self.path(), name)
        });
        let has_checkpoint = files.contains_key(CHECKPOINT);
        let drops_checkpoint = !has_checkpoint && Stamp::load(self.path()).is_ok();
        if has_checkpoint || drops_checkpoint {
            self.spare_checkpoint()?;
        }
        self.spare_results(&digests, &stale, repeats)?;
        self.put(digests.clone(), seconds)?;

        // Whatever is left of these is this transaction's own.
        for name in stale {
            fs::remove_file(self.path().join(name)).ok();
        }
        if drops_checkpoint {
            fs::remove_file(self.path().join(CHECKPOINT)).ok();
        }
        self.folder.manifest = Manifest::default();
        self.folder.manifest.add(&digests, seconds);
        self.write_manifest()
    }

    /// Copies the earlier checkpoint into a set, unless it is only a step towards the new one.
    fn spare_checkpoint(&mut self) -> Result<()> {
        let path = self.path().join(CHECKPOINT);
        if self.written.contains_key(CHECKPOINT) || !path.is_file() {
            return Ok(());
        }
        let earlier = Stamp::load(self.path()).ok().flatten();
        let is_finished = earlier.as_ref().is_some_and(|found| found.is_finished);
        let worth = match self.effect {
            Effect::CarryOn if !is_finished => return Ok(()),
            Effect::CarryOn => Worth::Derived,
            _ => Worth::Work {
                seconds: earlier.map_or(0, |found| found.seconds),
            },
        };
        let aside = &self.folder.aside;
        let has_results = !self.folder.manifest.is_empty();
        let awaits_results = has_results && aside.waiting().is_none();
        let mut set = aside.create(worth)?;
        set.copy(&path).inspect_err(|_| set.discard())?;
        if awaits_results {
            set.wait().inspect_err(|_| set.discard())?;
            self.has_begun_set = true;
        }
        // Whoever meant to resume should hear of it at once.
        if !is_finished || !awaits_results {
            aside.announce(&set);
        }
        // The manifest may know files only from the checkpoint that is about to go.
        if has_results {
            self.write_manifest()?;
        }
        Ok(())
    }

    /// Sets aside the earlier results, unless the files with these `digests` repeat them.
    fn spare_results(
        &self,
        digests: &Digests,
        stale: &[String],
        repeats: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let earlier = self.earlier(digests.keys().chain(stale));
        let mut changed = earlier.clone();
        changed.retain(|name| self.changes(name, digests));
        let is_same_work = changed.iter().all(|name| is_derived(name));
        let mut waiting = self.folder.aside.waiting();
        if let Some(set) = waiting.take_if(|set| is_same_work && repeats(set.path())) {
            set.discard();
        }
        match waiting {
            Some(mut set) => {
                set.close(set.worth().with(self.folder.manifest.seconds))?;
                self.move_to(&set, &earlier)
            }
            None if changed.is_empty() => Ok(()),
            None if is_same_work => self.move_to_new_set(&changed, Worth::Derived),
            None => self.move_to_new_set(&earlier, self.worth_of(&changed)),
        }
    }

    /// Those of `names` that are in the folder, and not as this transaction wrote them. The
    /// checkpoint goes its own way.
    fn earlier<'a>(&self, names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
        let is_earlier = |name: &&String| {
            *name != CHECKPOINT
                && self.path().join(name).symlink_metadata().is_ok()
                && self.changes(name, &self.written)
        };
        names.filter(is_earlier).collect()
    }

    /// Whether the file `name` in the folder is other than `digests` have it.
    fn changes(&self, name: &str, digests: &Digests) -> bool {
        let is_other = |new| digest_of_file(&self.path().join(name)).as_ref() != Some(new);
        digests.get(name).is_none_or(is_other)
    }

    fn worth_of(&self, names: &[&String]) -> Worth {
        if names.iter().all(|name| is_derived(name)) {
            return Worth::Derived;
        }
        let seconds = self.folder.manifest.seconds;
        Worth::Work { seconds }
    }

    fn move_to_new_set(&self, names: &[&String], worth: Worth) -> Result<()> {
        self.move_to(&self.folder.aside.create(worth)?, names)
    }

    fn move_to(&self, set: &Set, names: &[&String]) -> Result<()> {
        let moved = set.take(self.path(), names, &self.folder.manifest);
        self.folder.aside.announce(set);
        moved
    }

    /// Puts in place the staged files, which have these `digests`.
    fn put(&mut self, mut digests: Digests, seconds: u64) -> Result<()> {
        let (checkpoint, others): (Vec<&String>, Vec<&String>) =
            digests.keys().partition(|&name| name == CHECKPOINT);
        if !others.is_empty() {
            self.folder.manifest.add(&digests, seconds);
            self.write_manifest()?;
        }
        self.install(&others)?;
        self.install(&checkpoint)?;
        self.written.append(&mut digests);
        Ok(())
    }

    fn write_manifest(&self) -> Result<()> {
        self.stage(Manifest::FILE, &self.folder.manifest.to_bytes()?)?;
        self.install(&[&Manifest::FILE.to_string()])
    }

    /// Stages all of `files` or none, since what is saved in their place may need the room.
    fn stage_all(&self, files: &Files) -> Result<()> {
        // The user may have written here since the work began.
        self.folder.check_places(files.keys())?;
        let mut all = files.iter();
        let staged = all.try_for_each(|(name, bytes)| self.stage(name, bytes));
        if staged.is_err() {
            for name in files.keys() {
                fs::remove_file(self.folder.lock.staging().join(name)).ok();
            }
        }
        staged
    }

    fn stage(&self, name: &str, bytes: &[u8]) -> Result<()> {
        // Waiting for the disk is slow, and charts can be drawn again from the rest.
        let staged = self.folder.lock.staging().join(name);
        write_whole(&staged, bytes, !is_chart(name))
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

impl Drop for Transaction {
    /// A job that ends without results has replaced the checkpoint all the same.
    fn drop(&mut self) {
        if self.has_begun_set
            && let Some(set) = self.folder.aside.waiting()
        {
            self.folder.aside.announce(&set);
        }
    }
}

fn is_chart(name: &str) -> bool {
    name.ends_with(".png") || name.ends_with(".svg")
}

/// Whether the file `name` only presents what the tables hold.
fn is_derived(name: &str) -> bool {
    is_chart(name) || name == REPORT
}

fn digests_of(files: &Files) -> Digests {
    let of_file = |(name, bytes): (&String, &Vec<u8>)| (name.clone(), digest([&bytes[..]]));
    files.iter().map(of_file).collect()
}
