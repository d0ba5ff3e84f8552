//! What the manifest and the Slurm ledger of an earlier release leave unsaid.

/// What is assumed of work that a manifest only calls `costly`, which meant more than a minute.
pub const COSTLY_SECONDS: u64 = 3600;

/// The most tasks that release 1 put in one array.
const ARRAY_TASKS: u64 = 1000;

/// The shard that the task with this `index` plays, in a run of so many `shards` that release 1
/// submitted. `None` if that cannot be told.
pub fn shard_of_unlisted_task(index: u64, shards: u64) -> Option<u64> {
    (shards <= ARRAY_TASKS).then_some(index)
}
