//! Joining the shards of a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::input::some_of;
use peglab_engine::limits::Limits;

use crate::plan::record::RECORD;
use crate::plan::shard::Shard;
use crate::settings::as_ranges;
use crate::store::checkpoint::CHECKPOINT;
use crate::tasks::{Checkpoint, Job};

/// The shards of one run: each of them once, finished, and in order.
pub struct Shards(Vec<StoredShard>);

struct StoredShard {
    folder: PathBuf,
    shard: Shard,
    checkpoint: Checkpoint,
}

/// The shards in or under `folders`. A refusal names everything that is wrong with the set.
pub fn gather(folders: &[PathBuf]) -> Result<Shards> {
    let mut found = Vec::new();
    let mut faults = Vec::new();
    for folder in folders {
        for folder in shard_folders(folder)? {
            if is_abandoned(&folder) {
                continue;
            }
            match StoredShard::load(folder) {
                Ok(stored) => found.push(stored),
                Err(fault) => faults.push(fault.message().to_string()),
            }
        }
    }
    if found.is_empty() && faults.is_empty() {
        faults.push("unfinished: no shard has saved any games".to_string());
    }
    let mut shards = largest_run(found, &mut faults);
    shards.sort_by_key(|stored| stored.shard);
    check_complete(&shards, &mut faults);
    if !faults.is_empty() {
        let message = format!("these shards cannot be merged\n  {}", faults.join("\n  "));
        let fix = "give each shard of one experiment once; finish one by running it again";
        return Err(Error::input(message).help_with(fix, Setting::RESUME));
    }
    Ok(Shards(shards))
}

impl Shards {
    /// The file of the experiment that they belong to.
    pub fn record(&self) -> PathBuf {
        self.0[0].folder.join(RECORD)
    }

    /// All their games that its policies would play, as the work so far on `job`.
    pub fn join(&self, job: &dyn Job, limits: &Limits) -> Result<Checkpoint> {
        let mut whole = job.no_work(None);
        let mut parts = Vec::new();
        for stored in &self.0 {
            let mut part = whole.clone();
            part.header.shard = Some(stored.shard);
            let done = stored.checkpoint.clone().keyed_like(&part, job.plan());
            if let Some(obstacle) = done.obstacle(&part) {
                return Err(stored.outdated(&obstacle));
            }
            // Its rows may stand in another order than the plan's.
            part.take_over(&done);
            parts.push(part);
        }
        // Shards that agree can be added up where their programs cannot run.
        let agree = parts
            .iter()
            .all(|part| part.run.has_policies_of(&parts[0].run));
        if !(agree && job.only_samples())
            && let Some(changed) = job.vetter(limits).vet(&mut parts)?
        {
            return Err(self.0[changed.part].outdated(&changed.difference));
        }
        for part in &parts {
            whole.append(part);
        }
        Ok(whole)
    }
}

/// The shard folders inside `folder`, or else itself.
fn shard_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    let refuse = |why: String| {
        Error::input(why)
            .help("give the results folder of the shards, or the shard-K-of-N folders in it")
    };
    let inside = Shard::folders_in(folder)
        .map_err(|cause| refuse(format!("cannot read `{}`: {cause}", folder.display())))?;
    if !inside.is_empty() {
        Ok(inside)
    } else if Shard::is_folder(folder) || folder.join(CHECKPOINT).exists() {
        Ok(vec![folder.into()])
    } else {
        Err(refuse(format!(
            "there is no shard in `{}`",
            folder.display()
        )))
    }
}

/// Whether `folder` has only hidden files, as a shard leaves it that ended before its first save.
/// If that shard is needed, it will be named as missing.
fn is_abandoned(folder: &Path) -> bool {
    let is_hidden = |entry: DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    std::fs::read_dir(folder).is_ok_and(|entries| entries.flatten().all(is_hidden))
}

/// The shards of the run that most belong to. Each other run is a fault.
fn largest_run(shards: Vec<StoredShard>, faults: &mut Vec<String>) -> Vec<StoredShard> {
    let mut runs: Vec<Vec<StoredShard>> = Vec::new();
    for stored in shards {
        match runs
            .iter_mut()
            .find(|run| run[0].difference(&stored).is_none())
        {
            Some(run) => run.push(stored),
            None => runs.push(vec![stored]),
        }
    }
    runs.sort_by_key(|run| Reverse(run.len()));
    let mut runs = runs.into_iter();
    let largest = runs.next().unwrap_or_default();
    for other in runs {
        let names: Vec<String> = other.iter().map(StoredShard::name).collect();
        let difference = largest[0].difference(&other[0]).unwrap_or_default();
        faults.push(format!(
            "from another experiment: {} ({difference})",
            some_of(&names)
        ));
    }
    largest
}

/// Notes the shards of one run that are unfinished, doubled or missing.
fn check_complete(shards: &[StoredShard], faults: &mut Vec<String>) {
    let Some(first) = shards.first() else {
        return;
    };
    let of = first.shard.of;
    let mut by_number: BTreeMap<u64, Vec<String>> = BTreeMap::new();
    for stored in shards {
        by_number
            .entry(stored.shard.number)
            .or_default()
            .push(stored.name());
        if !stored.checkpoint.has_all_games() || !stored.folder.join(RECORD).exists() {
            faults.push(format!(
                "unfinished: shard {} in {}",
                stored.shard,
                stored.name()
            ));
        }
    }
    for (number, names) in &by_number {
        if names.len() > 1 {
            let names = some_of(names);
            faults.push(format!(
                "doubled: shard {number}/{of} is given twice or more, in {names}"
            ));
        }
    }
    let missing: Vec<u64> = (1..=of)
        .filter(|number| !by_number.contains_key(number))
        .collect();
    if !missing.is_empty() {
        faults.push(format!(
            "missing: shard {} of {of}",
            as_ranges(&missing).join(", ")
        ));
    }
}

impl StoredShard {
    fn load(folder: PathBuf) -> Result<Self> {
        if let Some(checkpoint) = Checkpoint::load(&folder)?
            && let Some(shard) = checkpoint.header.shard
        {
            return Ok(Self {
                folder,
                shard,
                checkpoint,
            });
        }
        let folder = folder.display();
        Err(Error::input(format!(
            "unfinished: `{folder}` holds no games of a shard"
        )))
    }

    fn name(&self) -> String {
        format!("`{}`", self.folder.display())
    }

    fn outdated(&self, change: &str) -> Error {
        let name = self.name();
        let message = format!("the experiment has changed since {name} was played: {change}");
        Error::input(message).help("undo the change, or play the shards again")
    }

    /// How `other` is of another run than this shard, if it is.
    fn difference(&self, other: &Self) -> Option<String> {
        self.checkpoint.mismatch(&other.checkpoint)
    }
}
