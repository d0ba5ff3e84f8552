//! Laying shards out as job arrays that a cluster can hold.
//!
//! An array has a list of shards and a number of shards to a task. Task 1 plays the first so many
//! in the list, task 2 the next, and so on. Say that shards 1, 3, 4, 5 and 7 are wanted, and an
//! array may have 4 tasks:
//!
//! ```text
//! room for 5 tasks   tasks 1,3,4 of the list 1-4       tasks 1,3 of the list 5-7
//! room for 3 tasks   tasks 1-3 of the list 1 3-5 7, two shards to a task
//! ```
//!
//! With one shard to a task the list has no gaps, so that a log's index tells its shard.

use peglab_engine::bounds;
use peglab_engine::error::{Error, Result};

use super::cluster::Capacity;
use crate::settings::as_ranges;

/// With more tasks, a list of scattered indices could be too long for one argument of a program.
const MOST_TASKS: u64 = 10_000;
/// One in so many of a cluster's free places is left to others, who go on submitting meanwhile.
const LEFT_FREE: u64 = 10;

pub struct Array {
    pub indices: Vec<u64>,
    pub shards: ShardList,
}

/// Which shards the tasks of an array play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShardList {
    pub per_task: usize,
    numbers: Vec<u64>,
}

/// The arrays that play each of the `wanted` shards once, on a cluster that holds so many tasks
/// already. They leave a place for the merge.
pub fn lay_out(wanted: &[u64], capacity: &Capacity, held: u64) -> Result<Vec<Array>> {
    if wanted.is_empty() {
        return Ok(Vec::new());
    }
    let free = capacity.jobs.saturating_sub(held);
    let room = (free - free / LEFT_FREE).saturating_sub(1);
    if room == 0 {
        let most = capacity.jobs;
        let message = format!("the cluster is full: it holds {held} jobs, and may hold {most}");
        return Err(Error::failed(message).help("submit again once some have ended"));
    }
    let size = array_size(capacity);
    let per_task = (wanted.len() as u64).div_ceil(room) as usize;
    if per_task == 1 {
        Ok(one_to_a_task(wanted, size))
    } else {
        Ok(several_to_a_task(wanted, size, per_task))
    }
}

/// The most tasks in one array. Where arrays are switched off, each task is a job of its own.
pub fn array_size(capacity: &Capacity) -> u64 {
    capacity.array_tasks.clamp(1, MOST_TASKS)
}

fn one_to_a_task(wanted: &[u64], size: u64) -> Vec<Array> {
    let offset_of = |number: u64| (number - 1) / size * size;
    let mut arrays = Vec::new();
    for numbers in wanted.chunk_by(|&a, &b| offset_of(a) == offset_of(b)) {
        let offset = offset_of(numbers[0]);
        let last = numbers[numbers.len() - 1];
        arrays.push(Array {
            indices: numbers.iter().map(|number| number - offset).collect(),
            shards: ShardList {
                per_task: 1,
                numbers: (offset + 1..=last).collect(),
            },
        });
    }
    arrays
}

fn several_to_a_task(wanted: &[u64], size: u64, per_task: usize) -> Vec<Array> {
    let mut arrays = Vec::new();
    for numbers in wanted.chunks(size as usize * per_task) {
        let tasks = numbers.len().div_ceil(per_task) as u64;
        arrays.push(Array {
            indices: (1..=tasks).collect(),
            shards: ShardList {
                per_task,
                numbers: numbers.to_vec(),
            },
        });
    }
    arrays
}

/// Ascending `numbers` as Slurm writes them, such as `1` and `3-5`.
pub fn ranges(numbers: &[u64]) -> Vec<String> {
    let ranges = as_ranges(numbers).into_iter();
    ranges.map(|range| range.replace("..", "-")).collect()
}

impl ShardList {
    /// The shards of the task with this `index`, or of a job that is no array.
    pub fn of_task(&self, index: Option<u64>) -> &[u64] {
        let Some(index) = index else {
            return &self.numbers;
        };
        let mut tasks = self.numbers.chunks(self.per_task);
        let place = index.saturating_sub(1) as usize;
        tasks.nth(place).unwrap_or_default()
    }

    /// The list as the shard script takes it: the shards to a task, and then ranges of shards.
    pub fn to_words(&self) -> Vec<String> {
        let mut words = vec![self.per_task.to_string()];
        words.extend(ranges(&self.numbers));
        words
    }

    pub fn from_words<'a>(mut words: impl Iterator<Item = &'a str>) -> Option<Self> {
        let per_task = words.next()?.parse().ok().filter(|&shards| shards > 0)?;
        let mut numbers = Vec::new();
        for range in words {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let first: u64 = first.parse().ok()?;
            let last: u64 = last.parse().ok()?;
            numbers.extend(first..=last.min(bounds::SHARDS));
        }
        Some(Self { per_task, numbers })
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::btree_set;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn every_wanted_shard_is_played_once_within_the_limits(
            wanted in btree_set(1..200_u64, 1..150),
            array_tasks in 0..40_u64,
            free in 2..200_u64,
            held in 0..50_u64,
        ) {
            let wanted = Vec::from_iter(wanted);
            let capacity = Capacity { array_tasks, jobs: held + free };
            let mut played = Vec::new();
            let mut tasks = 0;
            for array in lay_out(&wanted, &capacity, held).unwrap() {
                let words = array.shards.to_words();
                let stored = ShardList::from_words(words.iter().map(String::as_str)).unwrap();
                for index in array.indices {
                    prop_assert!((1..=array_tasks.max(1)).contains(&index));
                    played.extend_from_slice(stored.of_task(Some(index)));
                    tasks += 1;
                }
            }
            prop_assert_eq!(played, wanted);
            prop_assert!(tasks < free, "the merge needs a place");
        }
    }
}
