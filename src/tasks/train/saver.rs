//! Saving the models of a training before its report is written.
//!
//! | the model is | in a new folder | beside an earlier training |
//! | --- | --- | --- |
//! | under way, each minute | `model-interrupted` | `model-interrupted` |
//! | finished, or stopped by the user | `model` | `model-interrupted` |
//!
//! So earlier results stay whole, with the models that they describe, until the job's own commit
//! replaces them. Every save tells the folder how long the work has taken, which decides how long
//! a model is kept once it is set aside.

use std::collections::BTreeSet;
use std::time::Duration;

use peglab_engine::error::Result;
use peglab_engine::learn::Model;
use peglab_engine::system::Instant;

use crate::plan::Plan;
use crate::plan::record::{Files, RECORD, Record};
use crate::tasks::Journal;
use crate::tasks::findings::interrupted_name;

/// A table may take gigabytes, so a model is saved far less often than a checkpoint.
const SNAPSHOT_INTERVAL: Duration = Duration::from_secs(60);

pub struct Saver<'a> {
    journal: &'a mut Journal,
    /// The files that say how the models were trained.
    record: Files,
    has_earlier_results: bool,
    /// The models whose training has ended, by their own names.
    models: Files,
    /// The files in the folder that hold this training's work.
    saved: BTreeSet<String>,
    /// The one among them whose model has not played all its games.
    unfinished: Option<String>,
    last_save: Instant,
}

impl<'a> Saver<'a> {
    /// For the models of `plan`, which are to have these `names`. Without a folder it only keeps them.
    pub fn new(journal: &'a mut Journal, plan: &Plan, names: &[String]) -> Self {
        let mut record = Files::new();
        let mut has_earlier_results = false;
        if let Some(transaction) = journal.transaction() {
            let folder = transaction.path();
            let exists = |name: &str| folder.join(name).exists();
            record = Record::of(plan).files(folder);
            has_earlier_results = exists(RECORD) || names.iter().any(|name| exists(name));
        }
        Self {
            journal,
            record,
            has_earlier_results,
            models: Files::new(),
            saved: BTreeSet::new(),
            unfinished: None,
            last_save: Instant::now(),
        }
    }

    pub fn is_snapshot_due(&self) -> bool {
        self.last_save.elapsed() >= SNAPSHOT_INTERVAL
    }

    /// Saves a model whose training goes on.
    pub fn save_snapshot(&mut self, name: &str, model: &Model) -> Result<()> {
        let file = interrupted_name(name);
        self.add(Files::from([(file.clone(), model.to_bytes()?)]))?;
        self.unfinished = Some(file);
        Ok(())
    }

    /// Saves a model that has played all its games.
    pub fn save_finished(&mut self, name: &str, model: &Model) -> Result<()> {
        self.save_last(name, model)?;
        self.unfinished = None;
        Ok(())
    }

    /// Saves a model whose training the user has stopped.
    pub fn save_stopped(&mut self, name: &str, model: &Model) -> Result<()> {
        self.unfinished = Some(self.save_last(name, model)?);
        Ok(())
    }

    /// Saves the curves, which cost as much as the models, unless earlier ones are in their place.
    pub fn save_tables(&mut self, tables: &Files) -> Result<()> {
        if self.has_earlier_results {
            return Ok(());
        }
        self.add(tables.clone())
    }

    /// The models, by their own names.
    pub fn take_models(&mut self) -> Files {
        std::mem::take(&mut self.models)
    }

    /// What has been saved and where, if anything has.
    pub fn summary(&mut self) -> Option<String> {
        let folder = self.journal.transaction()?.path().display();
        if self.saved.is_empty() {
            return None;
        }
        let mut files = Vec::new();
        for file in &self.saved {
            if self.unfinished.as_ref() == Some(file) {
                files.push(format!("{file} (unfinished)"));
            } else {
                files.push(file.clone());
            }
        }
        let files = files.join(", ");
        Some(format!(
            "what was learned so far is saved in {folder} as {files}"
        ))
    }

    /// Saves the last state of a model in place of its snapshot, and returns the name of its file.
    fn save_last(&mut self, name: &str, model: &Model) -> Result<String> {
        let bytes = model.to_bytes()?;
        self.models.insert(name.to_string(), bytes.clone());
        if self.has_earlier_results {
            let file = interrupted_name(name);
            self.add(Files::from([(file.clone(), bytes)]))?;
            return Ok(file);
        }
        // A commit writes every model again, so it is kept for when there may be a file to remove.
        let is_first = self.models.len() == 1;
        if is_first || self.unfinished.is_some() {
            self.commit()?;
        } else {
            self.add(Files::from([(name.to_string(), bytes)]))?;
        }
        Ok(name.to_string())
    }

    /// Puts `files` beside those that the folder holds.
    fn add(&mut self, files: Files) -> Result<()> {
        self.last_save = Instant::now();
        let seconds = self.journal.seconds();
        if let Some(transaction) = self.journal.transaction() {
            transaction.save(&files, seconds)?;
            self.saved.extend(files.into_keys());
        }
        Ok(())
    }

    /// Leaves the folder with the record and the models, and without any snapshot.
    fn commit(&mut self) -> Result<()> {
        self.last_save = Instant::now();
        let seconds = self.journal.seconds();
        if let Some(transaction) = self.journal.transaction() {
            let mut files = self.record.clone();
            files.extend(self.models.clone());
            // A training has no checkpoint that could repeat another.
            transaction.commit(&files, seconds, |_| false)?;
            self.saved = self.models.keys().cloned().collect();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use super::*;
    use crate::experiment::Experiment;
    use crate::store::folder::{Change, Effect, Folder};
    use crate::store::output::Output;
    use crate::tasks::Checkpoint;
    use crate::tasks::train::train_and_save;
    use peglab_engine::learn::{LearnerKind, Trainer};
    use peglab_engine::limits::Limits;

    const MODEL: &str = "model.safetensors";
    const SNAPSHOT: &str = "model-interrupted.safetensors";

    fn experiment() -> Experiment {
        Experiment::parse("games = 5\n[train]\nlearners = 1").unwrap()
    }

    fn train_into(folder: &Path, seed: u64) {
        let text = format!("games = 5\nseed = {seed}\n[train]\nlearners = 1");
        let output = Output::new(folder).charts(false);
        let experiment = Experiment::parse(&text).unwrap();
        experiment.run_into(&output, &Limits::default()).unwrap();
    }

    /// Does some `work` as a training would that has taken a minute, and never writes its report.
    fn after_a_minute(folder: &Path, work: impl FnOnce(&mut Saver<'_>, Trainer<'_>)) {
        let plan = experiment().plan().unwrap();
        let limits = Limits::default();
        let change = Change {
            effect: Effect::StartAfresh,
            writes: [RECORD, MODEL, SNAPSHOT].map(String::from).into(),
            reads: Vec::new(),
        };
        let folder = Folder::lock(folder, &limits.progress).unwrap();
        let mut checkpoint = Checkpoint::empty(&plan, None);
        checkpoint.stamp.seconds = 60;
        let mut journal = Journal::in_folder(checkpoint, folder.begin(&change).unwrap(), false);

        let problem = &plan.cases[0].problem;
        let settings = &Default::default();
        let trainer = Trainer::new(problem, LearnerKind::Table, settings, 5, 0, &limits).unwrap();
        work(
            &mut Saver::new(&mut journal, &plan, &[MODEL.into()]),
            trainer,
        );
    }

    fn assert_outlasts_quick_trainings(folder: &Path, name: &str) {
        let model = fs::read(folder.join(name)).unwrap();
        for seed in 1..=8 {
            train_into(folder, seed);
        }
        assert!(!folder.join(SNAPSHOT).exists());
        assert!(fs::read(folder.join(".peglab-replaced/1").join(name)).unwrap() == model);
    }

    #[test]
    fn a_finished_model_takes_the_place_of_its_snapshot() {
        let folder = tempfile::tempdir().unwrap();
        let holds = |name: &str| folder.path().join(name).exists();
        after_a_minute(folder.path(), |saver, trainer| {
            saver.save_snapshot(MODEL, &trainer.model()).unwrap();
            assert!(holds(SNAPSHOT) && !holds(MODEL));
            assert!(saver.summary().unwrap().ends_with("(unfinished)"));

            train_and_save(trainer, MODEL, saver, &Limits::default()).unwrap();
            assert!(holds(MODEL) && !holds(SNAPSHOT));
            assert!(saver.summary().unwrap().ends_with("as model.safetensors"));
        });
        assert_outlasts_quick_trainings(folder.path(), MODEL);
    }

    #[test]
    fn a_snapshot_leaves_an_earlier_model_alone() {
        let folder = tempfile::tempdir().unwrap();
        let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
        train_into(folder.path(), 0);
        let earlier = read(MODEL);
        after_a_minute(folder.path(), |saver, trainer| {
            saver.save_snapshot(MODEL, &trainer.model()).unwrap();
            assert!(read(SNAPSHOT) == trainer.model().to_bytes().unwrap());
        });
        assert!(read(MODEL) == earlier);
        assert_outlasts_quick_trainings(folder.path(), SNAPSHOT);
    }
}
