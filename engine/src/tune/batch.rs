//! Scoring a batch of rules on all threads, unless an earlier sitting has done so.

use std::hash::{DefaultHasher, Hash, Hasher};

use rayon::prelude::*;

use super::contest::Verdict;
use super::logbook::{Logbook, Scores};
use super::space::{Entry, Outcome, Space};
use super::unless::unless;
use crate::error::{ErrorKind, Result};
use crate::limits::Limits;

/// A thread takes this part of a batch at a time.
const SHARES_PER_THREAD: usize = 16;
/// A batch of so many rules is shared in whole sets, which a space may score at once.
const FEWEST_FOR_SETS: usize = 1024;
const SET: usize = 16;
/// Only where scoring is cheap do more rules of a batch pass. It is then scored again on resuming.
const MOST_PASSED_TO_KEEP: usize = 1024;

/// The scores of the batch with this `number`, which the `logbook` has or is given.
pub fn recall_or_judge<S: Space>(
    space: &S,
    entries: &[Entry<'_, S::Rule>],
    number: u64,
    logbook: Option<&dyn Logbook>,
    limits: &Limits,
) -> Result<Scores> {
    let Some(logbook) = logbook else {
        return judge(space, entries, limits);
    };
    let mut hasher = DefaultHasher::new();
    for entry in entries {
        (entry.rule, entry.bar.merit.to_bits()).hash(&mut hasher);
    }
    let hash = hasher.finish() as u32;
    let is_whole = |scores: &Scores| scores.trials == entries.len() as u64;
    let recalled = logbook.recall(number);
    if let Some(scores) = recalled.filter(|scores| scores.hash == hash && is_whole(scores)) {
        limits.progress.advance(scores.trials);
        return Ok(scores);
    }
    let scores = Scores {
        hash,
        ..judge(space, entries, limits)?
    };
    if is_whole(&scores) && scores.passed.len() <= MOST_PASSED_TO_KEEP {
        logbook.keep(number, scores.clone())?;
    }
    Ok(scores)
}

/// The scores of `entries`, or of some of them if the work is stopped.
fn judge<S: Space>(space: &S, entries: &[Entry<'_, S::Rule>], limits: &Limits) -> Result<Scores> {
    let shares = SHARES_PER_THREAD * rayon::current_num_threads();
    let mut share = entries.len().div_ceil(shares).max(1);
    if entries.len() >= FEWEST_FOR_SETS {
        share = share.next_multiple_of(SET);
    }
    let by_share: Vec<Result<Vec<Outcome>>> = entries
        .par_chunks(share)
        .with_max_len(1)
        .map(|entries| judge_share(space, entries, limits))
        .collect();

    let mut scores = Scores::default();
    for (index, outcomes) in by_share.into_iter().enumerate() {
        for (place, outcome) in (index * share..).zip(outcomes?) {
            scores.trials += 1;
            scores.work += outcome.work;
            scores.has_sampled |= outcome.has_sampled;
            if let Some(Verdict { merit, mean_pegs }) = outcome.verdict {
                scores.passed.push((place, merit, mean_pegs));
            }
        }
    }
    Ok(scores)
}

/// The outcomes of `entries`, or of the first of them if the work is stopped.
fn judge_share<S: Space>(
    space: &S,
    entries: &[Entry<'_, S::Rule>],
    limits: &Limits,
) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::with_capacity(entries.len());
    let judged = space.judge_each(entries, &mut |outcome| outcomes.push(outcome));
    unless(ErrorKind::Interrupted, judged)?;
    limits.progress.advance(outcomes.len() as u64);
    Ok(outcomes)
}
