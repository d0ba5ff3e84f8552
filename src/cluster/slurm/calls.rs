//! The arguments of each call of `sbatch`.

use std::path::Path;

use super::arrays::{Array, array_size, ranges};
use super::cluster::{Capacity, Cluster};
use super::scripts::{MERGE_SCRIPT, SHARD_SCRIPT};

/// How the user wants the jobs to be queued.
#[derive(Default)]
pub struct Queueing {
    /// Options for every call of `sbatch`. None of them says what another field here does.
    pub options: Vec<String>,
    pub cluster: Option<String>,
    /// What the work must wait for, as `sbatch` takes it.
    pub dependency: Option<String>,
    /// The most tasks that may run at once.
    pub throttle: Option<u64>,
    /// Whether to return only once the merge has ended.
    pub waits: bool,
}

/// The calls of one submission. Each may wait for the jobs of those before it.
pub struct Calls<'a> {
    pub queueing: &'a Queueing,
    /// Of the scripts and the logs.
    pub folder: &'a Path,
    pub cluster: Cluster,
    pub capacity: Capacity,
    /// The jobs of earlier submissions that are still queued.
    pub earlier: Vec<String>,
    /// The earlier jobs and tasks that must end before any new task begins.
    pub in_the_way: Vec<String>,
    /// The arrays of this submission so far.
    pub arrays: Vec<String>,
}

impl Calls<'_> {
    /// The call for the next array.
    pub fn array(&self, array: &Array) -> Vec<String> {
        let has_arrays = self.capacity.array_tasks > 0;
        let log = if has_arrays {
            "shard-%A_%a.log"
        } else {
            "shard-%j.log"
        };
        let mut call = self.common(log);
        let after = self.before_array(self.arrays.len());
        call.extend(dependency(self.queueing.dependency.as_deref(), &after));
        if has_arrays {
            let mut option = format!("--array={}", ranges(&array.indices).join(","));
            if let Some(throttle) = self.queueing.throttle {
                option += &format!("%{throttle}");
            }
            call.push(option);
        }
        call.push(self.folder.join(SHARD_SCRIPT).display().to_string());
        call.extend(array.shards.to_words());
        call
    }

    pub fn merge(&self) -> Vec<String> {
        let mut call = self.common("merge-%j.log");
        // Behind new arrays, it waits for the user's dependency through them.
        let users = self.queueing.dependency.as_deref();
        let users = users.filter(|_| self.arrays.is_empty());
        let after = [self.earlier.as_slice(), &self.arrays].concat();
        call.extend(dependency(users, &after));
        if self.queueing.waits {
            call.push("--wait".to_string());
        }
        call.push(self.folder.join(MERGE_SCRIPT).display().to_string());
        call
    }

    /// Whether, in a submission of so many `arrays`, a job must wait both for the user's
    /// dependency and for other jobs of ours.
    pub fn joins_dependencies(&self, arrays: usize) -> bool {
        if arrays == 0 {
            return !self.earlier.is_empty();
        }
        let is_chained = self.arrays_at_once().is_some_and(|most| arrays > most);
        is_chained || !self.before_array(0).is_empty()
    }

    /// Slurm throttles each array by itself, so under a throttle only so many may run together.
    fn arrays_at_once(&self) -> Option<usize> {
        let arrays = self.queueing.throttle? / array_size(&self.capacity);
        Some(arrays.max(1) as usize)
    }

    /// The jobs that the array in this `place` waits for.
    fn before_array(&self, place: usize) -> Vec<String> {
        match self.arrays_at_once() {
            None => self.in_the_way.clone(),
            Some(most) if place < most => self.earlier.clone(),
            Some(most) => vec![self.arrays[place - most].clone()],
        }
    }

    fn common(&self, log: &str) -> Vec<String> {
        let folder = self.folder.display().to_string();
        let mut call = vec![
            format!("--chdir={folder}"),
            // Slurm expands `%` in the whole path of a log, even in the folder that it starts from.
            format!("--output={}/{log}", folder.replace('%', "%%")),
        ];
        call.extend_from_slice(&self.queueing.options);
        // Should the user's last option lack its value, it swallows this one, which we can spare.
        call.push("--parsable".to_string());
        call.extend(self.cluster.option());
        call
    }
}

/// The option that makes a job wait for what the user asks, and until the jobs `after` have ended.
fn dependency(users: Option<&str>, after: &[String]) -> Option<String> {
    let mut conditions = Vec::from_iter(users.map(str::to_string));
    if !after.is_empty() {
        // After `afterok`, a killed task would leave the merge waiting for ever. After `afterany`
        // it runs, and names what is unfinished.
        conditions.push(format!("afterany:{}", after.join(":")));
    }
    if conditions.is_empty() {
        return None;
    }
    Some(format!("--dependency={}", conditions.join(",")))
}
