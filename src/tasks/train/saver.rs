//! Saving a training as it goes, and taking up what an earlier sitting saved.
//!
//! Each save writes the checkpoint and a model that can be played. While that model is under way,
//! [`STATE`] holds its learners. Beside other results a model has its `-interrupted` name, so those
//! stay whole until the job's commit, which also removes the files that only served to resume.

use std::collections::BTreeMap;
use std::fs;

use peglab_engine::error::Result;
use peglab_engine::input::digest;
use peglab_engine::learn::{Curve, Trainer};
use peglab_engine::limits::Limits;
use peglab_engine::system::Instant;

use super::checkpoint::{FinishedModel, Learned};
use crate::plan::Plan;
use crate::plan::record::{Files, RECORD, Record};
use crate::render::REPORT;
use crate::tasks::Journal;
use crate::tasks::findings::interrupted_name;

/// A line with a seal, a line with the name of a model, and the state of that model's trainer.
pub const STATE: &str = "checkpoint.bin";
const STATE_FORMAT: &str = "1";

/// A model that has played all its games.
pub struct Graduate {
    pub bytes: Vec<u8>,
    pub curves: Vec<Curve>,
}

pub struct Saver<'a> {
    journal: &'a mut Journal,
    /// The files that say how the models were trained. There are none beside other results.
    record: Files,
    is_beside_results: bool,
    /// What an earlier sitting left in [`STATE`], after its seal.
    earlier_state: Vec<u8>,
    /// The files that hold this training's models, and whether each is finished.
    saved: BTreeMap<String, bool>,
}

impl<'a> Saver<'a> {
    /// Without a folder it saves nothing.
    pub fn new(journal: &'a mut Journal, plan: &Plan) -> Self {
        let mut record = Files::new();
        let mut is_beside_results = false;
        if let Some(transaction) = journal.transaction() {
            let folder = transaction.path();
            let has_other_record = folder.join(RECORD).exists() && !Record::of(plan).is_in(folder);
            is_beside_results = has_other_record || folder.join(REPORT).exists();
            if !is_beside_results {
                record = Record::of(plan).files(folder);
            }
        }
        let mut saver = Self {
            journal,
            record,
            is_beside_results,
            earlier_state: Vec::new(),
            saved: BTreeMap::new(),
        };
        if saver.journal.checkpoint.has_work() {
            saver.earlier_state = saver.read_state().unwrap_or_default();
        }
        saver
    }

    /// The model of this `name`, if an earlier sitting finished it and its file is still there.
    pub fn recall(&mut self, name: &str) -> Option<Graduate> {
        let finished = self.learned().finished.get(name)?.clone();
        for file in [interrupted_name(name), name.to_string()] {
            if let Some(bytes) = self.read(&file)
                && digest([&bytes[..]]) == finished.digest
            {
                if file == self.file_of(name) {
                    self.take_up(&file);
                }
                self.saved.insert(file, true);
                let curves = finished.curves;
                return Some(Graduate { bytes, curves });
            }
        }
        self.learned().finished.remove(name);
        None
    }

    /// Puts `trainer` where an earlier sitting left the model of this `name`, if one did.
    pub fn restore(&mut self, name: &str, trainer: &mut Trainer<'_>) -> Result<()> {
        let heading = format!("{name}\n");
        if let Some(state) = self.earlier_state.strip_prefix(heading.as_bytes()) {
            trainer.restore(state)?;
            self.earlier_state = Vec::new();
            self.take_up(&self.file_of(name));
        }
        Ok(())
    }

    pub fn is_due(&self) -> bool {
        self.journal.is_save_due()
    }

    /// Saves the model of this `name` as `trainer` has it now, and if possible its learners.
    pub fn save_under_way(
        &mut self,
        name: &str,
        trainer: &Trainer<'_>,
        limits: &Limits,
    ) -> Result<()> {
        if self.journal.transaction().is_none() {
            return Ok(());
        }
        let began = Instant::now();
        let mut files = self.record.clone();
        files.insert(self.file_of(name), trainer.model().to_bytes()?);
        match trainer.state() {
            Ok(Some(state)) => {
                let content = [name.as_bytes(), b"\n", &state].concat();
                files.insert(STATE.to_string(), [self.seal(&content), content].concat());
                self.learned().games_under_way = trainer.games_played();
            }
            // The state that was saved last will do.
            Ok(None) => {}
            Err(error) => {
                let notice = format!("only the model is saved: {}", error.message());
                limits.progress.notice_once(STATE.to_string(), notice);
            }
        }
        self.journal.save_with(files, began)?;
        self.saved.insert(self.file_of(name), false);
        Ok(())
    }

    /// Saves the model of this `name`, whose learners have played so many `games` in all.
    pub fn save_finished(&mut self, name: &str, graduate: &Graduate, games: u64) -> Result<()> {
        let began = Instant::now();
        let finished = FinishedModel {
            digest: digest([&graduate.bytes[..]]),
            games,
            curves: graduate.curves.clone(),
        };
        let learned = self.learned();
        learned.finished.insert(name.to_string(), finished);
        learned.games_under_way = 0;
        let mut files = self.record.clone();
        files.insert(self.file_of(name), graduate.bytes.clone());
        self.journal.save_with(files, began)?;
        self.saved.insert(self.file_of(name), true);
        Ok(())
    }

    /// What has been saved and where, if anything has.
    pub fn summary(&mut self) -> Option<String> {
        let folder = self.journal.transaction()?.path().display();
        let mut files = Vec::new();
        for (file, &is_finished) in &self.saved {
            let mark = if is_finished { "" } else { " (unfinished)" };
            files.push(format!("{file}{mark}"));
        }
        let files = files.join(", ");
        let summary = format!("what was learned so far is saved in {folder} as {files}");
        (!self.saved.is_empty()).then_some(summary)
    }

    fn learned(&mut self) -> &mut Learned {
        let training = self.journal.checkpoint.lessons.training.as_mut();
        training.expect("the checkpoint is that of a training")
    }

    fn file_of(&self, name: &str) -> String {
        if self.is_beside_results {
            interrupted_name(name)
        } else {
            name.to_string()
        }
    }

    /// The line that shows `content` to be whole, of this training, and in this format.
    fn seal(&mut self, content: &[u8]) -> Vec<u8> {
        let mut parts = vec![STATE_FORMAT.as_bytes(), content];
        parts.extend(self.learned().settings.values().map(String::as_bytes));
        format!("{}\n", digest(parts)).into_bytes()
    }

    fn read_state(&mut self) -> Option<Vec<u8>> {
        let mut seal = self.read(STATE)?;
        let content = seal.split_off(seal.iter().position(|&byte| byte == b'\n')? + 1);
        if seal != self.seal(&content) {
            return None;
        }
        self.take_up(STATE);
        Some(content)
    }

    fn read(&mut self, file: &str) -> Option<Vec<u8>> {
        fs::read(self.journal.transaction()?.path().join(file)).ok()
    }

    fn take_up(&mut self, file: &str) {
        if let Some(transaction) = self.journal.transaction() {
            transaction.take_up(file);
        }
    }
}
