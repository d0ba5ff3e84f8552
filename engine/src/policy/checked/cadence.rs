//! How often a policy's positions are asked again, and in batches of what size.
//!
//! Suppose that one answer in 200 is a random move. Among two moves only half of those show, and
//! 3,680 repeats miss them all once in 10,000 runs: (1 − 1/400)^3680. Nobody knows how many positions
//! are still to come, so the first ones bear most of the repeats. The k-th with a choice is asked
//! 1,500 / k more times:
//!
//! ```text
//! positions met       1       2       7      20   1,500
//! repeats so far  1,500   2,250   3,890   5,402  12,690
//! ```
//!
//! A policy may also toss one coin for a whole batch, so the first 2,048 batches are nearly all tiny.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use crate::policy::Batch;

const REPEATS_OF_FIRST: usize = 1500;
const TINY_BATCHES: usize = 2048;
/// Among them, one in so many is of any size.
const ONE_OF_ANY_SIZE: usize = 200;
/// A policy whose quickest call takes longer is spared them. No answer that is used depends on it.
const QUICK_CALL: Duration = Duration::from_millis(2);

/// How far the checking of one policy has got.
pub struct Cadence {
    positions: AtomicUsize,
    batches: AtomicUsize,
    quickest_microseconds: AtomicU64,
}

impl Default for Cadence {
    fn default() -> Self {
        Self {
            positions: AtomicUsize::new(0),
            batches: AtomicUsize::new(0),
            quickest_microseconds: AtomicU64::new(u64::MAX),
        }
    }
}

impl Cadence {
    /// How often the next new position is asked again.
    pub(super) fn next_repeats(&self) -> usize {
        let number = self.positions.fetch_add(1, Relaxed) + 1;
        REPEATS_OF_FIRST.div_ceil(number)
    }

    /// The most repeats in the next batch.
    pub(super) fn next_batch_size(&self) -> usize {
        let index = self.batches.fetch_add(1, Relaxed);
        let quickest = Duration::from_micros(self.quickest_microseconds.load(Relaxed));
        if index >= TINY_BATCHES || quickest > QUICK_CALL {
            any_size(index)
        } else if index.is_multiple_of(ONE_OF_ANY_SIZE) {
            any_size(index / ONE_OF_ANY_SIZE)
        } else {
            1 + index % 2
        }
    }

    /// Takes note of how long a batch took.
    pub(super) fn record(&self, took: Duration) {
        let microseconds = took.as_micros() as u64;
        self.quickest_microseconds.fetch_min(microseconds, Relaxed);
    }
}

/// 1, 2, 4 and so on to a full batch, and then from 1 again.
fn any_size(index: usize) -> usize {
    1 << (index % (Batch::SIZE.ilog2() as usize + 1))
}
