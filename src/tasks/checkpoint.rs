//! The work that a job has done so far, and going on from that of an earlier sitting.
//!
//! A checkpoint is one JSON object, to which each part gives its own keys. A kind of job keeps its
//! part in its own `checkpoint.rs`, and every other kind leaves that part empty.

use std::path::Path;

use peglab_engine::error::Result;
use peglab_engine::input::digest;
use serde::Serialize;

use super::estimate::checkpoint::Walks;
use super::estimate::settings::Method;
use super::run::checkpoint::RunWork;
use super::train::checkpoint::Lessons;
use super::tune::checkpoint::Searches;
use crate::plan::Plan;
use crate::plan::record::Files;
use crate::plan::shard::Shard;
use crate::store::checkpoint::{self, Header, Stamp};
use crate::store::identity::{Identity, Key};
use crate::store::migrate;

#[derive(Clone, Serialize)]
pub struct Checkpoint {
    #[serde(flatten)]
    pub header: Header<Method>,
    #[serde(flatten)]
    pub stamp: Stamp,
    #[serde(flatten)]
    pub run: RunWork,
    #[serde(flatten)]
    pub walks: Walks,
    #[serde(flatten)]
    pub searches: Searches,
    #[serde(flatten)]
    pub lessons: Lessons,
}

impl Checkpoint {
    /// One with no rows of games or of walks, which the job of `plan` is to lay out.
    pub fn empty(plan: &Plan, shard: Option<Shard>) -> Self {
        Self {
            header: Header {
                identity: Identity::of(plan),
                games: plan.games,
                shard,
            },
            stamp: Stamp::default(),
            run: RunWork::none(plan, 0),
            walks: Walks::default(),
            searches: Searches::default(),
            lessons: Lessons::default(),
        }
    }

    /// The checkpoint in `folder`, if there is one.
    pub fn load(folder: &Path) -> Result<Option<Self>> {
        // To flatten while reading, `serde` would round counts of 128 bits.
        checkpoint::load(folder, |state| {
            Ok(Self {
                header: serde_json::from_str(state)?,
                stamp: serde_json::from_str(state)?,
                run: serde_json::from_str(state)?,
                walks: serde_json::from_str(state)?,
                searches: serde_json::from_str(state)?,
                lessons: serde_json::from_str(state)?,
            })
        })
    }

    /// The same work, under the keys that it has in `wanted`, which is of this `plan`. Stored work
    /// needs this before it is compared or taken over.
    pub fn keyed_like(mut self, wanted: &Self, plan: &Plan) -> Self {
        let identity = &mut self.header.identity;
        if identity.keys.is_empty() {
            let keys = migrate::missing_keys(identity, &self.run.start_pegs(), plan);
            identity.keys = keys.unwrap_or_default();
        }
        let stored = identity.clone();
        identity.adopt_keys(&wanted.header.identity, plan);
        self.walks.rekey(&stored, identity);
        self
    }

    /// This work, as it stands beside the `files` of its results.
    pub fn finished_with(&self, files: &Files) -> Self {
        let mut finished = self.clone();
        finished.stamp.is_finished = true;
        for (name, bytes) in files {
            let digests = &mut finished.stamp.files;
            digests.insert(name.clone(), digest([&bytes[..]]));
        }
        finished
    }

    /// Whether the checkpoint in `folder` is finished and has just this work, whatever time it took.
    pub fn is_finished_in(&self, folder: &Path) -> bool {
        let Ok(Some(mut found)) = Self::load(folder) else {
            return false;
        };
        let stamp = std::mem::replace(&mut found.stamp, self.stamp.clone());
        let [own, its] = [self, &found].map(|work| checkpoint::to_bytes(work).ok());
        stamp.is_finished && own.is_some() && own == its
    }

    /// That of the problem with this index.
    pub fn key_of_problem(&self, case: usize) -> Key {
        self.header.identity.keys[case].problem.clone()
    }

    /// Or the walks that are made, or the rules that are scored.
    pub fn games_played(&self) -> u64 {
        let games = self.run.games_by_row().sum::<u64>() + self.lessons.count();
        games + self.walks.count() + self.searches.count()
    }

    pub fn has_work(&self) -> bool {
        let has_learned = self.searches.count() > 0 || self.lessons.count() > 0;
        self.run.has_work() || self.walks.has_work() || has_learned
    }

    /// Whether it is of a tuning or a training, which has no rows. It is taken over whole or not at
    /// all, and lacks the final tests.
    pub fn is_one_piece(&self) -> bool {
        self.searches.is_tuning() || self.lessons.is_training()
    }

    pub fn has_all_games(&self) -> bool {
        let range = self.header.range();
        let games = range.end - range.start;
        self.run.games_by_row().all(|played| played == games) && self.walks.have(games)
    }

    /// Adds the work of the next shard of the same run.
    pub fn append(&mut self, shard: &Self) {
        self.run.append(&shard.run);
        self.walks.append(&shard.walks);
        self.stamp.seconds += shard.stamp.seconds;
    }

    /// Takes whatever `earlier` has done of this work. It is then to be vetted.
    pub fn take_over(&mut self, earlier: &Self) {
        if self.is_one_piece() && earlier.obstacle(self).is_none() {
            self.searches.clone_from(&earlier.searches);
            self.lessons.clone_from(&earlier.lessons);
        }
        let header = &self.header;
        let has_same_start = earlier.header.shard == header.shard
            && earlier.header.range().start == header.range().start;
        let keys = &earlier.header.identity.keys;
        let mut seeds = earlier.header.identity.seeds.as_slice();
        self.walks.borrow_designs(&earlier.walks);
        if has_same_start {
            self.walks.take_over(header, &earlier.walks);
        } else {
            seeds = &[];
        }
        self.run.take_over(header, &earlier.run, keys, seeds);
        if self.has_work() {
            self.stamp.seconds = self.stamp.seconds.max(earlier.stamp.seconds);
        }
    }

    /// What keeps `wanted` from going on from all of this checkpoint, if anything does. More rows do not.
    pub fn obstacle(&self, wanted: &Self) -> Option<String> {
        let identity = &wanted.header.identity;
        let difference = if self.is_one_piece() {
            identity.difference(&self.header.identity)
        } else {
            identity.loss(&self.header.identity)
        };
        let difference = self.searches.clash(&wanted.searches).or(difference);
        let difference = self.lessons.clash(&wanted.lessons).or(difference);
        let was = self.header.games;
        let now = wanted.header.games;
        let most = self.run.most_games_in_a_row();
        if difference.is_some() {
            difference
        } else if self.header.shard != wanted.header.shard {
            let was = self.header.extent();
            let now = wanted.header.extent();
            Some(format!("it was {was} and is now {now}"))
        } else if self.header.shard.is_some() && now != was {
            let key = self.key_of_length();
            Some(format!(
                "`{key}` was {was} and is now {now}, and only a merged run can change its length"
            ))
        } else if now < most {
            Some(format!(
                "`games` is now only {now}, and must be at least the {most} that a row has played"
            ))
        } else {
            self.walks.clash(&wanted.walks)
        }
    }

    /// How the shard `other` is of another run than this shard, whatever their numbers.
    pub fn mismatch(&self, other: &Self) -> Option<String> {
        let own = &self.header;
        let its = &other.header;
        let [own_shards, its_shards] = [own, its].map(|one| one.shard.map_or(1, |shard| shard.of));
        if let Some(difference) = its.identity.difference(&own.identity) {
            Some(difference)
        } else if its.games != own.games {
            let key = self.key_of_length();
            Some(format!("it has {} {key}, not {}", its.games, own.games))
        } else if its_shards != own_shards {
            Some(format!("it has {its_shards} shards, not {own_shards}"))
        } else {
            self.walks.clash(&other.walks)
        }
    }

    /// The key of an experiment that sets its [`games`](Header::games). Only the file can tell.
    fn key_of_length(&self) -> &'static str {
        match self.header.identity.method {
            Some(_) => "walks",
            None => "games",
        }
    }
}
