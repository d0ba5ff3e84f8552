//! What a search has learnt, kept so that it can be resumed.
//!
//! A search chooses its rules by its seed and by the outcomes so far. So a search that is told the
//! outcomes of its first batches goes the same way again, without scoring them.

use serde::{Deserialize, Serialize};

use crate::error::Result;

/// Where the batches of one search are kept, under their numbers.
pub trait Logbook: Sync {
    fn recall(&self, number: u64) -> Option<Scores>;

    fn keep(&self, number: u64, scores: Scores) -> Result<()>;
}

/// The outcome of one batch of rules.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scores {
    /// The rules that were scored.
    pub trials: u64,
    /// Of the rules and their bars. Another release may try others, and then scores them afresh.
    pub(super) hash: u32,
    pub(super) work: u64,
    pub(super) has_sampled: bool,
    /// For each rule that passed its bar: its place in the batch, its merit and its mean pegs.
    pub(super) passed: Vec<(usize, f64, f64)>,
}
