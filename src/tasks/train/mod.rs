//! The job of `train`: each kind of learner on each problem, beside two plain policies.

mod chart;
pub mod outputs;
mod prose;
mod saver;
mod settings;
mod tables;
mod training;

pub use settings::Settings;

use saver::Saver;

use outputs::OUTPUTS;
use prose::of_trainings;
use training::Training;

use std::cell::OnceCell;
use std::sync::Arc;

use peglab_engine::error::{Error, ErrorKind, Result};
use peglab_engine::game::Problem;
use peglab_engine::learn::{self, Evaluation, Trainer, TrainingRun};
use peglab_engine::limits::Limits;
use peglab_engine::policy::Rule;

use super::findings::interrupted_name;
use super::{Findings, Job, Journal};
use crate::plan::Plan;
use crate::table::csv_files;

const BASELINES: [(&str, Rule); 2] = [("random", Rule::Any), ("max-next-moves", Rule::MostReplies)];

pub struct Train<'a> {
    plan: &'a Plan,
    settings: &'a learn::Settings,
    /// What the work has left in the folder, in words.
    saved: OnceCell<String>,
}

impl Job for Train<'_> {
    fn own_files(&self, _with_charts: bool) -> Vec<String> {
        let mut names = self.model_names();
        names.extend(self.model_names().iter().map(|name| interrupted_name(name)));
        names
    }

    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let mut saver = Saver::new(journal, self.plan, &self.model_names());
        let findings = self.train_all(&mut saver, limits);
        if let Some(summary) = saver.summary() {
            self.saved.get_or_init(|| summary);
        }
        findings
    }

    fn rescue(&self, error: Error) -> Error {
        match self.saved.get() {
            Some(summary) => error.with_note(summary),
            None => error,
        }
    }
}

impl<'a> Train<'a> {
    pub fn new(plan: &'a Plan, settings: &'a Settings) -> Self {
        Self {
            plan,
            settings: &settings.learning,
            saved: OnceCell::new(),
        }
    }

    fn train_all(&self, saver: &mut Saver<'_>, limits: &Limits) -> Result<Findings> {
        let mut trainings = Vec::new();
        for case in 0..self.plan.cases.len() {
            trainings.push(self.train_case(case, saver, limits)?);
        }
        let tables = OUTPUTS.tables(self.plan, &trainings);
        saver.save_tables(&csv_files(&tables))?;
        Ok(Findings {
            tables,
            own_files: saver.take_models(),
            document: of_trainings(&trainings, self.settings.learners),
            ..Findings::default()
        })
    }

    /// Trains every kind of learner on one problem.
    fn train_case(&self, case: usize, saver: &mut Saver<'_>, limits: &Limits) -> Result<Training> {
        let problem = &self.plan.cases[case].problem;
        let games = self.plan.games;
        let mut runs = Vec::new();
        for (index, &kind) in self.settings.kinds.iter().enumerate() {
            limits.progress.check_running()?;
            let trainer = Trainer::new(problem, kind, self.settings, games, self.seed(), limits)?;
            let name = self.model_name(case, index);
            runs.push((kind, train_and_save(trainer, &name, saver, limits)?));
        }
        Ok(Training {
            problem: problem.clone(),
            runs,
            baselines: self.baselines(problem, limits)?,
        })
    }

    fn baselines(
        &self,
        problem: &Problem,
        limits: &Limits,
    ) -> Result<Vec<(&'static str, Evaluation)>> {
        let mut baselines = Vec::new();
        for (spec, rule) in BASELINES {
            let evaluation =
                Evaluation::of(problem, Arc::new(rule), self.settings, self.seed(), limits)?;
            baselines.push((spec, evaluation));
        }
        Ok(baselines)
    }

    fn seed(&self) -> u64 {
        self.plan.seeds[0]
    }

    fn model_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for case in 0..self.plan.cases.len() {
            for kind in 0..self.settings.kinds.len() {
                names.push(self.model_name(case, kind));
            }
        }
        names
    }

    /// The file of a model, by the indices of its problem and of its kind.
    fn model_name(&self, case: usize, kind: usize) -> String {
        let name = self.settings.kinds[kind].name();
        match (case, kind) {
            (0, 0) => "model.safetensors".to_string(),
            (0, _) => format!("model-{name}.safetensors"),
            _ => format!("model-{name}-{}.safetensors", case + 1),
        }
    }
}

/// Takes one training to its end, and saves its model as it goes, at the end, or when interrupted.
fn train_and_save(
    mut trainer: Trainer<'_>,
    name: &str,
    saver: &mut Saver<'_>,
    limits: &Limits,
) -> Result<TrainingRun> {
    while !trainer.is_finished() {
        if saver.is_snapshot_due()
            && let Err(unsaved) = saver.save_snapshot(name, &trainer.model())
        {
            // Stopping would lose the model for certain, and the disk may have room by the end.
            let notice = format!("{}; the training goes on", unsaved.message());
            limits.progress.notice(notice);
        }
        if let Err(error) = trainer.advance() {
            if error.kind() == ErrorKind::Interrupted {
                saver.save_stopped(name, &trainer.model())?;
            }
            return Err(error);
        }
    }
    let run = trainer.finish()?;
    saver.save_finished(name, &run.model)?;
    Ok(run)
}
