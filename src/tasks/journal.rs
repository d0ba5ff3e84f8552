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
    /// Whether the checkpoint says anything that is worth a file.
    keeps_checkpoint: bool,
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
            keeps_checkpoint: false,
            began: Instant::now(),
            next_save: Instant::now() + SAVE_INTERVAL,
        }
    }

    pub fn in_folder(
        checkpoint: Checkpoint,
        transaction: Transaction,
        keeps_checkpoint: bool,
    ) -> Self {
        Self {
            transaction: Some(transaction),
            keeps_checkpoint,
            ..Self::in_memory(checkpoint)
        }
    }

    /// Whether results can be made again from the checkpoint alone. A tuning's lacks its finals.
    pub fn holds_results(&self) -> bool {
        self.keeps_checkpoint && !self.checkpoint.searches.is_tuning()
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

    fn save(&mut self) -> Result<()> {
        let began = Instant::now();
        if let Some(transaction) = &mut self.transaction {
            self.checkpoint.stamp.seconds = seconds_since(self.began, self.earlier_seconds);
            let file = Files::from([(CHECKPOINT.to_string(), to_bytes(&self.checkpoint)?)]);
            transaction.save(&file, 0)?;
            self.has_saved_work = true;
        }
        self.has_unsaved_work = false;
        self.next_save = Instant::now() + SAVE_INTERVAL.max(began.elapsed() * WORK_PER_SAVE);
        Ok(())
    }

    /// Saves what a job has done before it met `error`, and returns the error to report. A job that
    /// has done nothing leaves the folder as it was.
    pub fn abandon(&mut self, mut error: Error, resumed_with: &[Setting]) -> Error {
        if !self.keeps_checkpoint {
            return error;
        }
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
        if self.keeps_checkpoint {
            self.checkpoint.stamp.seconds = seconds;
            let mut finished = self.checkpoint.finished_with(&files);
            finished.stamp.files.extend(transaction.streamed().clone());
            files.insert(CHECKPOINT.to_string(), to_bytes(&finished)?);
        }
        let repeats =
            |folder: &Path| self.keeps_checkpoint && self.checkpoint.is_finished_in(folder);
        transaction.commit(&files, seconds, repeats)
    }
}

fn seconds_since(began: Instant, earlier_seconds: u64) -> u64 {
    earlier_seconds + began.elapsed().as_secs_f64().round() as u64
}
