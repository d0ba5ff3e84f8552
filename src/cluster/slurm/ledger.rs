//! The jobs that were submitted for a folder, and what has become of them.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use peglab_engine::error::{Error, Result};
use peglab_engine::input::quote;

use super::arrays::ShardList;
use super::cluster::{Cluster, JobId, State, Task};
use crate::plan::record::Files;
use crate::store::migrate::shard_of_unlisted_task;

/// The ids of the jobs, in the order of their submission.
const JOBS: &str = "jobs.txt";
/// A line for each job that plays shards: its id, and its [`ShardList`].
const ARRAYS: &str = "arrays.txt";

pub struct Ledger {
    jobs: Vec<Job>,
}

struct Job {
    id: JobId,
    /// `None` for a merge, and for any job of release 1.
    shards: Option<ShardList>,
    /// Those of its tasks that had not ended when the cluster was asked.
    tasks: Vec<Task>,
}

/// What each cluster has on its books. None is asked twice.
#[derive(Default)]
pub struct Queues(BTreeMap<Cluster, Vec<Task>>);

/// What the jobs of a ledger will still do with the shards.
#[derive(Default)]
pub struct Underway {
    /// The shards that a task is playing or waiting to play.
    pub shards: BTreeSet<u64>,
    /// The jobs and tasks that may hold the folders of other shards.
    pub in_the_way: BTreeSet<String>,
}

impl Queues {
    pub fn of(&mut self, cluster: &Cluster) -> Result<&[Task]> {
        Ok(match self.0.entry(cluster.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(cluster.tasks()?),
        })
    }

    fn live_tasks(&mut self, job: &JobId) -> Result<Vec<Task>> {
        let tasks = self.of(&job.cluster)?.iter();
        let live = tasks.filter(|task| task.job == job.number && task.state != State::Ended);
        Ok(live.cloned().collect())
    }
}

impl Ledger {
    pub const FILES: [&str; 2] = [ARRAYS, JOBS];

    /// The jobs listed in `folder` that have not ended. New jobs are to go to the cluster `target`.
    pub fn still_queued(folder: &Path, target: &Cluster, queues: &mut Queues) -> Result<Self> {
        let unsure = |error: Error| {
            let list = folder.join(JOBS);
            error
                .context("cannot tell whether earlier jobs are still queued")
                .help("try again later")
                .or(format!("remove `{}` if none is", list.display()))
        };
        let mut jobs = Self::read(folder).map_err(unsure)?;
        for job in &mut jobs {
            job.look_up(target, queues).map_err(unsure)?;
        }
        jobs.retain(|job| !job.tasks.is_empty());
        Ok(Self { jobs })
    }

    fn read(folder: &Path) -> Result<Vec<Job>> {
        let arrays = read_if_there(&folder.join(ARRAYS))?;
        let mut lists = BTreeMap::new();
        for line in arrays.lines() {
            let mut words = line.split_whitespace();
            lists.insert(words.next(), ShardList::from_words(words));
        }
        let mut jobs = Vec::new();
        for word in read_if_there(&folder.join(JOBS))?.split_whitespace() {
            let Some(id) = JobId::parse(word) else {
                return Err(Error::failed(format!("{} is no job id", quote(word))));
            };
            jobs.push(Job {
                id,
                shards: lists.remove(&Some(word)).flatten(),
                tasks: Vec::new(),
            });
        }
        Ok(jobs)
    }

    pub fn files(&self) -> Files {
        let mut ids = Vec::new();
        let mut arrays = String::new();
        for job in &self.jobs {
            ids.push(job.id.to_string());
            if let Some(shards) = &job.shards {
                arrays += &format!("{} {}\n", job.id, shards.to_words().join(" "));
            }
        }
        Files::from([
            (ARRAYS.to_string(), arrays.into_bytes()),
            (JOBS.to_string(), ids.join(" ").into_bytes()),
        ])
    }

    pub fn add(&mut self, id: JobId, shards: Option<ShardList>) {
        let tasks = Vec::new();
        self.jobs.push(Job { id, shards, tasks });
    }

    pub fn forget_last(&mut self) {
        self.jobs.pop();
    }

    pub fn ids(&self) -> Vec<JobId> {
        self.jobs.iter().map(|job| job.id.clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.jobs.is_empty()
    }

    /// The merge that waits for all the other jobs, if there is one.
    pub fn final_merge(&self) -> Option<&JobId> {
        let last = self.jobs.last()?;
        let is_single = |task: &Task| task.index.is_none() && task.state == State::Queued;
        let is_merge = last.shards.is_none() && last.tasks.iter().all(is_single);
        is_merge.then_some(&last.id)
    }

    /// What is underway, in a run of so many `shards`.
    pub fn underway(&self, shards: u64) -> Underway {
        let mut underway = Underway::default();
        for job in &self.jobs {
            let number = job.id.number;
            for task in &job.tasks {
                match (&job.shards, task.index, task.state) {
                    (None, None, _) => {}
                    (_, Some(index), State::Ending) => {
                        underway.in_the_way.insert(format!("{number}_{index}"));
                    }
                    (Some(list), index, State::Queued) => {
                        underway.shards.extend(list.of_task(index));
                    }
                    (None, Some(index), _)
                        if let Some(shard) = shard_of_unlisted_task(index, shards) =>
                    {
                        underway.shards.insert(shard);
                    }
                    _ => {
                        underway.in_the_way.insert(number.to_string());
                    }
                }
            }
        }
        underway
    }
}

impl Job {
    fn look_up(&mut self, target: &Cluster, queues: &mut Queues) -> Result<()> {
        // Release 1 noted no cluster, and the local one may now be called by its name.
        if self.id.cluster.0.is_none() {
            let on_target = JobId {
                number: self.id.number,
                cluster: target.clone(),
            };
            if !queues.live_tasks(&on_target)?.is_empty() {
                self.id = on_target;
            }
        }
        self.tasks = queues.live_tasks(&self.id)?;
        Ok(())
    }
}

fn read_if_there(path: &Path) -> Result<String> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(text),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(cause) => Err(Error::failed(format!(
            "cannot read `{}`: {cause}",
            path.display()
        ))),
    }
}
