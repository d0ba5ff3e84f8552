//! Joining the shards of a run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::record::runs;
use super::{Checkpoint, Plan, RECORD, Request, Shard, find};
use crate::error::{Error, Result};
use crate::input::some_of;

struct Part {
    folder: PathBuf,
    shard: Shard,
    checkpoint: Checkpoint,
}

/// The plan that the shards in or under `folders` belong to, and all their games.
pub fn gather(folders: &[PathBuf], is_trusted: bool) -> Result<(Plan, Checkpoint)> {
    let (mut parts, mut faults) = (Vec::new(), Vec::new());
    for folder in folders
        .iter()
        .map(|folder| shard_folders(folder))
        .collect::<Result<Vec<_>>>()?
        .concat()
    {
        match Checkpoint::load(&folder) {
            Ok(Some(
                checkpoint @ Checkpoint {
                    shard: Some(shard), ..
                },
            )) => parts.push(Part {
                folder,
                shard,
                checkpoint,
            }),
            Ok(_) => faults.push(format!(
                "unfinished: `{}` holds no games of a shard",
                folder.display()
            )),
            Err(error) => faults.extend(error.to_string().lines().next().map(str::to_string)),
        }
    }
    let parts = check(parts, &mut faults);
    if !faults.is_empty() {
        return Err(Error::input(format!("these shards cannot be merged\n  {}", faults.join("\n  "))).help(
            "give each shard of one experiment once; finish one with `peglab run … --shard K/N --resume`",
        ));
    }
    let plan = Plan::new(Request {
        is_trusted,
        ..Request::read(find(&parts[0].folder.join(RECORD))?)?
    })?;
    let mut whole = Checkpoint::new(&plan, None);
    for Part {
        folder,
        shard,
        checkpoint,
    } in &parts
    {
        if let Some(obstacle) = checkpoint.obstacle(&Checkpoint::new(&plan, Some(*shard))) {
            return Err(Error::input(format!(
                "the experiment has changed since `{}` was played: {obstacle}",
                folder.display()
            ))
            .help("undo the change, or play the shards again"));
        }
        let rows = whole
            .cases
            .iter_mut()
            .flatten()
            .flat_map(|progress| &mut progress.played);
        rows.zip(
            checkpoint
                .cases
                .iter()
                .flatten()
                .flat_map(|progress| &progress.played),
        )
        .for_each(|(row, part)| row.append(part));
        whole.seconds += checkpoint.seconds;
    }
    Ok((plan, whole))
}

/// The shard folders inside `folder`, or else itself.
fn shard_folders(folder: &Path) -> Result<Vec<PathBuf>> {
    let refuse = |why: String| {
        Error::input(why)
            .help("give the --out folder of the shards, or the shard-K-of-N folders in it")
    };
    let entries = std::fs::read_dir(folder)
        .map_err(|cause| refuse(format!("cannot read `{}`: {cause}", folder.display())))?;
    let is_shard = |path: &PathBuf| path.is_dir() && Shard::is_folder(path);
    let mut inside: Vec<PathBuf> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(is_shard)
        .collect();
    inside.sort();
    if !inside.is_empty() {
        Ok(inside)
    } else if is_shard(&folder.into()) || folder.join(Checkpoint::FILE).exists() {
        Ok(vec![folder.into()])
    } else {
        Err(refuse(format!(
            "there is no shard in `{}`",
            folder.display()
        )))
    }
}

/// The parts of the experiment that most belong to, in order, and whatever is wrong with the set.
fn check(parts: Vec<Part>, faults: &mut Vec<String>) -> Vec<Part> {
    let mut runs_found: Vec<Vec<Part>> = Vec::new();
    for part in parts {
        match runs_found
            .iter_mut()
            .find(|run| run[0].difference(&part).is_none())
        {
            Some(run) => run.push(part),
            None => runs_found.push(vec![part]),
        }
    }
    runs_found.sort_by_key(|run| std::cmp::Reverse(run.len()));
    let mut runs_found = runs_found.into_iter();
    let Some(mut parts) = runs_found.next() else {
        return Vec::new();
    };
    let name = |part: &Part| format!("`{}`", part.folder.display());
    for strangers in runs_found {
        let names: Vec<String> = strangers.iter().map(name).collect();
        faults.push(format!(
            "from another experiment: {} ({})",
            some_of(&names),
            parts[0].difference(&strangers[0]).unwrap_or_default()
        ));
    }
    parts.sort_by_key(|part| part.shard);
    let mut by_number: BTreeMap<u64, Vec<String>> = BTreeMap::new();
    for part in &parts {
        by_number
            .entry(part.shard.number)
            .or_default()
            .push(name(part));
        if !part.checkpoint.has_all_games() || !part.folder.join(RECORD).exists() {
            faults.push(format!(
                "unfinished: shard {} in {}",
                part.shard,
                name(part)
            ));
        }
    }
    let of = parts[0].shard.of;
    let doubled = by_number.iter().filter(|(_, names)| names.len() > 1);
    faults.extend(doubled.map(|(number, names)| {
        format!(
            "doubled: shard {number}/{of} is given twice or more, in {}",
            some_of(names)
        )
    }));
    let missing: Vec<u64> = (1..=of)
        .filter(|number| !by_number.contains_key(number))
        .collect();
    if !missing.is_empty() {
        faults.push(format!(
            "missing: shard {} of {of}",
            runs(&missing).join(", ")
        ));
    }
    parts
}

impl Part {
    /// How `other` is of another run than this part, if it is.
    fn difference(&self, other: &Self) -> Option<String> {
        let differ = |what: &str, own: u64, its: u64| {
            (own != its).then(|| format!("it has {its} {what}, not {own}"))
        };
        (other
            .checkpoint
            .identity
            .difference(&self.checkpoint.identity))
        .or_else(|| differ("games", self.checkpoint.games, other.checkpoint.games))
        .or_else(|| differ("shards", self.shard.of, other.shard.of))
    }
}
