//! Joining the shards of a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::path::{Path, PathBuf};

use peglab_engine::error::{Error, Result, Setting};
use peglab_engine::input::some_of;
use peglab_engine::limits::Limits;

use crate::experiment::Experiment;
use crate::plan::Plan;
use crate::plan::record::RECORD;
use crate::plan::shard::Shard;
use crate::settings::as_ranges;
use crate::store::checkpoint::Checkpoint;

/// A shard looks for guides in no more checkpoints than this, since there may be thousands.
const MOST_LENDERS: usize = 8;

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
        return Err(Error::input(message).help_with(fix, Setting::Resume));
    }
    Ok(Shards(shards))
}

impl Shards {
    /// The experiment that they belong to.
    pub fn experiment(&self) -> Result<Experiment> {
        Experiment::load(self.0[0].folder.join(RECORD))
    }

    /// All their games that its policies would play, as the work so far on `plan`.
    pub fn join(&self, plan: &Plan, limits: &Limits) -> Result<Checkpoint> {
        let mut whole = Checkpoint::new(plan, None);
        let mut parts = Vec::new();
        for stored in &self.0 {
            let mut part = whole.clone();
            part.shard = Some(stored.shard);
            if let Some(obstacle) = stored.checkpoint.obstacle(&part) {
                return Err(stored.outdated(&obstacle));
            }
            // Its rows may stand in another order than the plan's.
            part.take_over(&stored.checkpoint);
            parts.push(part);
        }
        // Shards that agree can be added up where their programs cannot run.
        let agree = parts.iter().all(|part| part.has_policies_of(&parts[0]));
        if !(agree && plan.only_samples())
            && let Some(changed) = plan.vet(&mut parts, limits)?
        {
            return Err(self.0[changed.part].outdated(&changed.difference));
        }
        for part in &parts {
            whole.append(part);
        }
        Ok(whole)
    }
}

/// Saves a shard of an estimate from fitting the guides that those beside its `folder` have fitted.
pub fn borrow_designs(
    checkpoint: &mut Checkpoint,
    folder: &Path,
    plan: &Plan,
    limits: &Limits,
) -> Result<()> {
    let neighbours = folder.parent().and_then(|out| shard_folders(out).ok());
    let stored = neighbours.iter().flatten().filter(|&other| other != folder);
    // Whatever is wrong with a neighbour is for the merge to report.
    let checkpoints = stored.filter_map(|other| Checkpoint::load(other).ok().flatten());
    for other in checkpoints.take(MOST_LENDERS) {
        let mut lender = Checkpoint::new(plan, other.shard);
        lender.games = other.games;
        lender.take_over(&other);
        plan.vet(std::slice::from_mut(&mut lender), limits)?;
        checkpoint.borrow_designs(&lender);
        if !checkpoint.lacks_designs() {
            break;
        }
    }
    Ok(())
}

/// The shard folders inside `folder`, or else itself.
fn shard_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    let refuse = |why: String| {
        Error::input(why)
            .help("give the results folder of the shards, or the shard-K-of-N folders in it")
    };
    let entries = std::fs::read_dir(folder)
        .map_err(|cause| refuse(format!("cannot read `{}`: {cause}", folder.display())))?;
    let paths = entries.flatten().map(|entry| entry.path());
    let mut inside: Vec<PathBuf> = paths
        .filter(|path| path.is_dir() && Shard::is_folder(path))
        .collect();
    inside.sort();
    if !inside.is_empty() {
        Ok(inside)
    } else if Shard::is_folder(folder) || folder.join(Checkpoint::FILE).exists() {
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
            && let Some(shard) = checkpoint.shard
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
        let own = &self.checkpoint;
        let its = &other.checkpoint;
        if let Some(difference) = its.identity.difference(&own.identity) {
            Some(difference)
        } else if its.games != own.games {
            let key = own.key_of_length();
            Some(format!("it has {} {key}, not {}", its.games, own.games))
        } else if other.shard.of != self.shard.of {
            Some(format!(
                "it has {} shards, not {}",
                other.shard.of, self.shard.of
            ))
        } else {
            own.clash_of_designs(its)
        }
    }
}
