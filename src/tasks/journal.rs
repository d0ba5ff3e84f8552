//! The work of a job so far, saved from time to time.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use peglab_engine::error::{Error, ErrorKind, Result, Setting};
use peglab_engine::policy::Policy;
use peglab_engine::system::Instant;

use super::checkpoint::Checkpoint;
use super::vetting::Vetter;
use crate::plan::record::Files;
use crate::store::checkpoint::{CHECKPOINT, to_bytes};
use crate::store::folder::Transaction;

const SAVE_INTERVAL: Duration = Duration::from_secs(2);
/// A large checkpoint is saved less often, so that work takes at least so many times as long.
const WORK_PER_SAVE: u32 = 30;

pub struct Journal {
    pub checkpoint: Checkpoint,
    /// `None` for a job that is done in memory.
    transaction: Option<Transaction>,
    has_unsaved_work: bool,
    /// Whether any of the work would outlast this process.
    has_saved_work: bool,
    earlier_seconds: u64,
    began: Instant,
    next_save: Instant,
}

impl Journal {
    /// For work that is done in memory, from this `checkpoint`.
    pub fn in_memory(checkpoint: Checkpoint) -> Self {
        Self {
            earlier_seconds: checkpoint.stamp.seconds,
            has_unsaved_work: false,
            has_saved_work: checkpoint.has_work(),
            checkpoint,
            transaction: None,
            began: Instant::now(),
            next_save: Instant::now() + SAVE_INTERVAL,
        }
    }

    pub fn in_folder(checkpoint: Checkpoint, transaction: Transaction) -> Self {
        Self {
            transaction: Some(transaction),
            ..Self::in_memory(checkpoint)
        }
    }

    /// Whether results can be made again from the checkpoint alone.
    pub fn holds_results(&self) -> bool {
        !self.checkpoint.is_one_piece()
    }

    /// The folder that the job is writing, if it has one.
    pub fn transaction(&mut self) -> Option<&mut Transaction> {
        self.transaction.as_mut()
    }

    /// Makes the policies of the case with this index. Work that is saved says what they do.
    pub fn make_policies(
        &mut self,
        vetter: Vetter<'_>,
        case: usize,
    ) -> Result<Vec<Arc<dyn Policy>>> {
        let policies = vetter.plan.make_policies(&vetter.plan.cases[case])?;
        if self.transaction.is_some() {
            vetter.observe(&mut self.checkpoint, case, &policies)?;
        }
        Ok(policies)
    }

    /// The time spent on the work, in all sittings.
    pub fn seconds(&self) -> u64 {
        seconds_since(self.began, self.earlier_seconds)
    }

    /// Notes that the checkpoint has gained some work, and saves it unless that was done a moment
    /// ago.
    pub fn note_progress(&mut self) -> Result<()> {
        self.has_unsaved_work = true;
        if Instant::now() >= self.next_save {
            self.save()?;
        }
        Ok(())
    }

    /// Saves any work that is not saved yet, before something slow that adds none.
    pub fn save_now(&mut self) -> Result<()> {
        if self.has_unsaved_work {
            self.save()?;
        }
        Ok(())
    }

    /// Whether it has a folder, in which nothing was saved a moment ago.
    pub fn is_save_due(&self) -> bool {
        self.transaction.is_some() && Instant::now() >= self.next_save
    }

    fn save(&mut self) -> Result<()> {
        self.save_with(Files::new(), Instant::now())
    }

    /// Saves the checkpoint with the `files` that belong to it, whose making `began` then.
    pub fn save_with(&mut self, mut files: Files, began: Instant) -> Result<()> {
        let seconds = self.seconds();
        let mut outcome = Ok(());
        if let Some(transaction) = &mut self.transaction {
            self.checkpoint.stamp.seconds = seconds;
            files.insert(CHECKPOINT.to_string(), to_bytes(&self.checkpoint)?);
            outcome = transaction.save(&files, seconds);
            self.has_saved_work |= outcome.is_ok();
        }
        self.has_unsaved_work &= outcome.is_err();
        self.next_save = Instant::now() + SAVE_INTERVAL.max(began.elapsed() * WORK_PER_SAVE);
        outcome
    }

    /// Saves what a job has done before it met `error`, and returns the error to report. A job that
    /// has done nothing leaves the folder as it was.
    pub fn abandon(&mut self, mut error: Error, resumed_with: &[Setting]) -> Error {
        let is_interrupted = error.kind() == ErrorKind::Interrupted;
        if (self.has_unsaved_work || is_interrupted && self.checkpoint.has_work())
            && let Err(unsaved) = self.save()
            && is_interrupted
        {
            error = unsaved;
        }
        if self.has_saved_work {
            error = error.with_work_saved(resumed_with);
        }
        error
    }

    /// Puts `files` beside the folder's earlier results.
    pub fn save_beside(&mut self, files: &Files) -> Result<()> {
        let seconds = self.seconds();
        match &mut self.transaction {
            Some(transaction) => transaction.save(files, seconds),
            None => Ok(()),
        }
    }

    /// Puts `files`, and the checkpoint, in place of the folder's earlier results.
    pub fn commit(&mut self, mut files: Files) -> Result<()> {
        let seconds = self.seconds();
        let Some(transaction) = &mut self.transaction else {
            return Ok(());
        };
        self.checkpoint.stamp.seconds = seconds;
        let mut finished = self.checkpoint.finished_with(&files);
        finished.stamp.files.extend(transaction.streamed().clone());
        files.insert(CHECKPOINT.to_string(), to_bytes(&finished)?);
        let repeats = |folder: &Path| self.checkpoint.is_finished_in(folder);
        transaction.commit(&files, seconds, repeats)
    }
}

fn seconds_since(began: Instant, earlier_seconds: u64) -> u64 {
    earlier_seconds + began.elapsed().as_secs_f64().round() as u64
}
