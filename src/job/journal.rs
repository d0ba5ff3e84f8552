//! The work of a job so far, saved from time to time.

use std::time::Duration;

use super::folder::Transaction;
use crate::error::{Error, ErrorKind, Result, Setting};
use crate::experiment::{Checkpoint, Files, Plan};
use crate::system::Instant;

const SAVE_INTERVAL: Duration = Duration::from_secs(2);

pub struct Journal {
    pub checkpoint: Checkpoint,
    /// `None` for a job that is done in memory.
    transaction: Option<Transaction>,
    /// Whether the checkpoint says anything that is worth a file.
    keeps_checkpoint: bool,
    earlier_seconds: u64,
    began: Instant,
    saved: Instant,
}

impl Journal {
    pub fn new(plan: &Plan, mut checkpoint: Checkpoint, transaction: Option<Transaction>) -> Self {
        checkpoint.is_finished = false;
        Self {
            earlier_seconds: checkpoint.seconds,
            checkpoint,
            transaction,
            keeps_checkpoint: plan.has_rows(),
            began: Instant::now(),
            saved: Instant::now(),
        }
    }

    /// The folder that the job is writing, if it has one.
    pub fn transaction(&mut self) -> Option<&mut Transaction> {
        self.transaction.as_mut()
    }

    /// The time spent on the work, in all sittings.
    pub fn seconds(&self) -> u64 {
        self.earlier_seconds + self.began.elapsed().as_secs_f64().round() as u64
    }

    /// Saves the checkpoint, unless that was done a moment ago.
    pub fn save_if_due(&mut self) -> Result<()> {
        if self.saved.elapsed() >= SAVE_INTERVAL {
            self.save()?;
        }
        Ok(())
    }

    fn save(&mut self) -> Result<()> {
        self.checkpoint.seconds = self.seconds();
        if let Some(transaction) = &mut self.transaction {
            let file = Files::from([(Checkpoint::FILE.to_string(), self.checkpoint.to_bytes()?)]);
            transaction.save(&file, 0).map_err(|error| {
                error.help_with("make room, then run the same again", Setting::Resume)
            })?;
        }
        self.saved = Instant::now();
        Ok(())
    }

    /// Ends a job that met `error`, and returns the error to report.
    pub fn abandon(mut self, error: Error) -> Error {
        if error.kind() != ErrorKind::Interrupted || !self.keeps_checkpoint {
            return error;
        }
        match self.save() {
            Ok(()) => error.help_with(
                "the work so far is saved; to carry on, run the same again",
                Setting::Resume,
            ),
            Err(unsaved) => unsaved,
        }
    }

    /// Ends a job whose work is done, and puts `files` in place of the folder's earlier results.
    pub fn commit(mut self, mut files: Files) -> Result<()> {
        self.checkpoint.seconds = self.seconds();
        self.checkpoint.is_finished = true;
        if self.keeps_checkpoint {
            files.insert(Checkpoint::FILE.to_string(), self.checkpoint.to_bytes()?);
        }
        match self.transaction {
            Some(transaction) => transaction.commit(&files, self.checkpoint.seconds),
            None => Ok(()),
        }
    }
}
