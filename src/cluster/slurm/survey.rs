//! How far the work in a results folder has come, read from its files.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use crate::plan::Plan;
use crate::plan::record::RECORD;
use crate::plan::shard::Shard;
use crate::tasks::{Checkpoint, Job};

/// What a folder holds, as against one part of a plan.
pub enum Work {
    /// Nothing, or some of its games.
    Unfinished,
    /// All its games, but perhaps not the files that follow from them.
    Played,
    Finished,
    /// The games of something else, which took so long.
    Other {
        seconds: u64,
    },
    Damaged,
}

/// The shard folders inside a results folder.
pub struct Survey {
    /// The numbers of the shards that have yet to finish.
    pub unfinished: Vec<u64>,
    /// The folders that the merge would stumble over.
    pub others: Vec<OtherShard>,
}

pub struct OtherShard {
    pub folder: PathBuf,
    pub work: Work,
}

impl Work {
    /// Reads the checkpoint in `folder`, and compares it with the one that is `wanted` for `plan`.
    pub fn in_folder(folder: &Path, wanted: &Checkpoint, plan: &Plan) -> Self {
        let found = match Checkpoint::load(folder) {
            Ok(Some(found)) => found.keyed_like(wanted, plan),
            Ok(None) => return Self::Unfinished,
            Err(_) => return Self::Damaged,
        };
        let has_all_rows = found.header.identity.has_rows_of(&wanted.header.identity);
        if found.obstacle(wanted).is_some() {
            let seconds = found.stamp.seconds;
            Self::Other { seconds }
        } else if !has_all_rows
            || found.header.games != wanted.header.games
            || !found.has_all_games()
        {
            Self::Unfinished
        } else if found.stamp.is_finished && folder.join(RECORD).exists() {
            Self::Finished
        } else {
            Self::Played
        }
    }

    pub fn has_all_games(&self) -> bool {
        matches!(self, Self::Played | Self::Finished)
    }

    fn can_be_carried_on(&self) -> bool {
        !matches!(self, Self::Other { .. } | Self::Damaged)
    }
}

impl Survey {
    /// Looks in `out` for so many `shards` of `job`, and reads each checkpoint once.
    pub fn take(out: &Path, job: &dyn Job, shards: u64) -> Self {
        let mut unfinished: BTreeSet<u64> = (1..=shards).collect();
        let mut others = Vec::new();
        let mut wanted = job.no_work(None);
        for entry in fs::read_dir(out).into_iter().flatten().flatten() {
            let folder = entry.path();
            let Some(Shard { number, of }) = Shard::of_folder(&folder) else {
                continue;
            };
            wanted.header.shard = Some(Shard { number, of: shards });
            let work = Work::in_folder(&folder, &wanted, job.plan());
            if of != shards || !work.can_be_carried_on() {
                others.push(OtherShard { folder, work });
            } else if matches!(work, Work::Finished) {
                unfinished.remove(&number);
            }
        }
        let unfinished = unfinished.into_iter().collect();
        Self { unfinished, others }
    }
}
