//! The sets of files that have been replaced in a folder, and how long they are kept.
//!
//! ```text
//! results/x/.peglab-replaced/7/   a results folder like any other, with a label beside its files
//! ```
//!
//! A set goes once [`KEPT`] later ones are each worth at least half as much. So quick reruns never
//! push out long work, and charts and resumed results push out only each other. Even then only
//! the files go that are known to be as peglab wrote them.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result};
use peglab_engine::input::digest;
use peglab_engine::limits::Progress;
use serde::{Deserialize, Serialize};

use super::lock::Lock;
use super::manifest::Manifest;
use super::stream::{Digests, digest_of_file, no_room, write_whole};
use crate::plan::record::{RECORD, RECORD_HEADER};
use crate::plan::shard::Shard;
use crate::store::checkpoint::{CHECKPOINT, Stamp};

const FOLDER: &str = ".peglab-replaced";
const LABEL: &str = ".peglab-set";
/// The way from a set to the folder that its files were in.
const WAY_BACK: &str = "../..";

const KEPT: usize = 5;
/// Any work counts for at least so many seconds.
const LEAST_SECONDS: u64 = 5;

/// What would be lost with a set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Worth {
    /// Only what follows from work that is kept elsewhere.
    Derived,
    Work {
        seconds: u64,
    },
}

#[derive(Serialize, Deserialize)]
struct Label {
    worth: Worth,
    /// Whether it has only a checkpoint, whose results are still in their place.
    is_waiting: bool,
    /// Of a picture, the digest of the one that peglab drew in its place.
    successor: Option<String>,
}

pub struct Set {
    path: PathBuf,
    label: Label,
}

/// The sets of one folder.
pub struct Aside {
    path: PathBuf,
    progress: Progress,
    /// Files that are in use, and whose sets must stay.
    needed: Vec<PathBuf>,
}

impl Aside {
    pub fn of(folder: &Path, progress: &Progress) -> Self {
        Self {
            path: folder.join(FOLDER),
            progress: progress.clone(),
            needed: Vec::new(),
        }
    }

    pub fn needs(&mut self, files: &[PathBuf]) {
        self.needed = files.iter().flat_map(fs::canonicalize).collect();
    }

    /// A new, empty set.
    pub fn create(&self, worth: Worth) -> Result<Set> {
        fs::create_dir_all(&self.path).map_err(|cause| no_room(&self.path, cause))?;
        let mut number = self.numbers().last().copied().unwrap_or(0);
        let path = loop {
            number = number.wrapping_add(1);
            let path = self.path.join(number.to_string());
            match fs::create_dir(&path) {
                Ok(()) => break path,
                Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(no_room(&path, cause)),
            }
        };
        let label = Label {
            worth,
            is_waiting: false,
            successor: None,
        };
        let set = Set { path, label };
        set.write_label().inspect_err(|_| set.discard())?;
        Ok(set)
    }

    /// The set whose results have yet to join their checkpoint.
    pub fn waiting(&self) -> Option<Set> {
        self.sets().into_iter().find(|set| set.label.is_waiting)
    }

    /// Copies the picture at `path` into a set, before one with the digest `successor` replaces it.
    pub fn keep_picture(&self, path: &Path, successor: String) -> Result<()> {
        let name = path.file_name().unwrap_or_default();
        let mut manifest = Manifest::default();
        if let Some(found) = digest_of_file(path)
            && self.has_drawn(&found)
        {
            let name = name.to_string_lossy().into_owned();
            manifest.add(&Digests::from([(name, found)]), 0);
        }
        let mut set = self.create(Worth::Derived)?;
        set.label.successor = Some(successor);
        set.write_label()
            .and_then(|()| write_manifest(&set.path, &manifest))
            .and_then(|()| set.copy(path))
            .inspect_err(|_| set.discard())?;
        self.announce(&set);
        Ok(())
    }

    fn has_drawn(&self, digest: &String) -> bool {
        let is_its_successor = |set: &Set| set.label.successor.as_ref() == Some(digest);
        self.sets().iter().any(is_its_successor)
    }

    /// Says where `set` is, and lets go of the sets that it pushes out.
    pub fn announce(&self, set: &Set) {
        let place = set.path.display();
        let notice = format!("what this replaces is set aside in {place}");
        self.progress.notice_once(place.to_string(), notice);
        self.prune();
    }

    fn prune(&self) {
        let mut later: Vec<Set> = Vec::new();
        for set in self.sets().into_iter().rev() {
            if set.label.is_waiting {
                continue;
            }
            let rivals = later.iter().filter(|other| other.rivals(&set));
            let rivals: Vec<&Set> = rivals.collect();
            let is_due = rivals.len() >= KEPT || rivals.iter().any(|other| other.repeats(&set));
            if is_due && !self.is_needed(&set) {
                clear(&set.path);
            } else {
                later.push(set);
            }
        }
    }

    fn is_needed(&self, set: &Set) -> bool {
        let holds_one = |real: PathBuf| self.needed.iter().any(|file| file.starts_with(&real));
        set.path.canonicalize().is_ok_and(holds_one)
    }

    fn numbers(&self) -> Vec<u64> {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        let mut numbers: Vec<u64> = entries
            .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
            .collect();
        numbers.sort_unstable();
        numbers
    }

    /// The oldest first. A folder without a label is left alone for good.
    fn sets(&self) -> Vec<Set> {
        let read = |number: u64| {
            let path = self.path.join(number.to_string());
            let label = toml::from_str(&fs::read_to_string(path.join(LABEL)).ok()?).ok()?;
            Some(Set { path, label })
        };
        self.numbers().into_iter().filter_map(read).collect()
    }
}

/// If `folder` is a set, lets it stay for good: it is about to get work that its label does not count.
pub fn adopt(folder: &Path) {
    fs::remove_file(folder.join(LABEL)).ok();
}

impl Worth {
    fn weight(self) -> u64 {
        match self {
            Self::Derived => 0,
            Self::Work { seconds } => seconds.max(LEAST_SECONDS),
        }
    }

    /// The same with files that took so many `seconds`, if it counts its work.
    pub fn with(self, seconds: u64) -> Self {
        match self {
            Self::Derived => Self::Derived,
            Self::Work { seconds: own } => Self::Work {
                seconds: own.max(seconds),
            },
        }
    }
}

impl Set {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn worth(&self) -> Worth {
        self.label.worth
    }

    /// Notes that results are to join it later.
    pub fn wait(&mut self) -> Result<()> {
        self.label.is_waiting = true;
        self.write_label()
    }

    /// Notes that it is to get no more files, and what they are worth.
    pub fn close(&mut self, worth: Worth) -> Result<()> {
        self.label.worth = worth;
        self.label.is_waiting = false;
        self.write_label()
    }

    /// Takes a copy of the file at `path`, whose place is thus never empty.
    pub fn copy(&self, path: &Path) -> Result<()> {
        let copy = self.path.join(path.file_name().unwrap_or_default());
        let copied = fs::read(path).and_then(|bytes| write_whole(&copy, &bytes, true));
        copied.map_err(|cause| cannot_set_aside(path, cause))
    }

    /// Takes the files with these `names` out of `folder`, which has this `manifest`.
    pub fn take(&self, folder: &Path, names: &[&String], manifest: &Manifest) -> Result<()> {
        write_manifest(&self.path, &manifest.only(names))?;
        for name in names {
            let path = folder.join(name);
            fs::rename(&path, self.path.join(name))
                .map_err(|cause| cannot_set_aside(&path, cause))?;
        }
        follow_workdir(&self.path);
        Ok(())
    }

    pub fn take_folder(&self, folder: &Path) -> Result<()> {
        let moved = self.path.join(folder.file_name().unwrap_or_default());
        fs::rename(folder, &moved).map_err(|cause| cannot_set_aside(folder, cause))?;
        follow_workdir(&moved);
        Ok(())
    }

    /// Removes a set that holds nothing but copies.
    pub fn discard(&self) {
        fs::remove_dir_all(&self.path).ok();
        if let Some(all) = self.path.parent() {
            fs::remove_dir(all).ok();
        }
    }

    fn rivals(&self, earlier: &Self) -> bool {
        self.worth().weight().saturating_mul(2) >= earlier.worth().weight()
    }

    /// Whether it has the very files of an `earlier` set, as when a user goes to and fro.
    fn repeats(&self, earlier: &Self) -> bool {
        let manifest = Manifest::read(&self.path);
        let checkpoint = |set: &Self| digest_of_file(&set.path.join(CHECKPOINT));
        !manifest.is_empty()
            && manifest.has_same_files(&Manifest::read(&earlier.path))
            && checkpoint(self) == checkpoint(earlier)
            && manifest.names().all(|name| manifest.owns(&self.path, name))
    }

    fn write_label(&self) -> Result<()> {
        let path = self.path.join(LABEL);
        let text = toml::to_string(&self.label).map_err(Error::failed)?;
        write_whole(&path, text.as_bytes(), true).map_err(|cause| no_room(&path, cause))
    }
}

fn cannot_set_aside(path: &Path, cause: std::io::Error) -> Error {
    Error::failed(format!("cannot set `{}` aside: {cause}", path.display()))
        .help("make room for it, or move it")
}

fn write_manifest(folder: &Path, manifest: &Manifest) -> Result<()> {
    let path = folder.join(Manifest::FILE);
    write_whole(&path, &manifest.to_bytes()?, true).map_err(|cause| no_room(&path, cause))
}

/// Lets a record that has moved into `folder` find its programs, whose place it gives from its own.
/// If that fails, the record is whole all the same.
fn follow_workdir(folder: &Path) -> Option<()> {
    let mut manifest = Manifest::read(folder);
    if !manifest.owns(folder, RECORD) {
        return None;
    }
    let mut record: toml::Table = fs::read_to_string(folder.join(RECORD)).ok()?.parse().ok()?;
    let workdir = record.get_mut("workdir")?;
    *workdir = Path::new(WAY_BACK).join(workdir.as_str()?).to_str()?.into();
    let text = format!("{RECORD_HEADER}\n{record}");

    let digests = Digests::from([(RECORD.to_string(), digest([text.as_bytes()]))]);
    manifest.add(&digests, 0);
    write_manifest(folder, &manifest).ok()?;
    let lock = Lock::take(folder, &Progress::default()).ok()?;
    let staged = lock.staging().join(RECORD);
    write_whole(&staged, text.as_bytes(), true).ok()?;
    fs::rename(staged, folder.join(RECORD)).ok()
}

/// Removes what peglab wrote in `folder` and in its shards, unless a command is at work there.
fn clear(folder: &Path) {
    let Ok(mut lock) = Lock::take(folder, &Progress::default()) else {
        return;
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) && Shard::is_folder(&entry.path()) {
            clear(&entry.path());
        }
    }
    let manifest = Manifest::read(folder);
    let own = manifest.names().filter(|name| manifest.owns(folder, name));
    let mut names: Vec<&str> = own.map(String::as_str).collect();
    // Results that stay, as those of release 1 do, keep their checkpoint.
    let has_record = folder.join(RECORD).exists() && !names.contains(&RECORD);
    if !has_record && Stamp::load(folder).is_ok() {
        names.push(CHECKPOINT);
    }
    for name in names.into_iter().chain([Manifest::FILE, LABEL]) {
        fs::remove_file(folder.join(name)).ok();
    }
    lock.remove_folder_if_empty();
}
