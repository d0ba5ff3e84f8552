//! The job of `train`: each kind of learner on each problem, beside two plain policies.

use std::sync::Arc;

use super::{Findings, Job, Journal};
use crate::error::{Error, ErrorKind, Result};
use crate::experiment::{Files, Plan, RECORD};
use crate::game::Problem;
use crate::learn::{Evaluation, Settings, Trainer};
use crate::limits::Limits;
use crate::policy::Rule;
use crate::report::{self, Training};

const BASELINES: [(&str, Rule); 2] = [("random", Rule::Any), ("max-next-moves", Rule::MostReplies)];

pub struct Train<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Settings,
}

impl Job for Train<'_> {
    fn own_files(&self) -> Vec<String> {
        let mut names = Vec::new();
        for case in 0..self.plan.cases.len() {
            for kind in 0..self.settings.kinds.len() {
                names.push(self.model_name(case, kind));
            }
        }
        names
    }

    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let mut models = Files::new();
        let mut trainings = Vec::new();
        for case in 0..self.plan.cases.len() {
            match self.train(case, &mut models, limits) {
                Ok(training) => trainings.push(training),
                Err(error) => return Err(rescue(models, journal, error)),
            }
        }
        Ok(Findings {
            tables: report::learning_tables(&trainings)?,
            own_files: models,
            document: report::of_trainings(&trainings, self.settings.learners),
            ..Findings::default()
        })
    }
}

impl Train<'_> {
    /// Trains every kind of learner on one problem, and adds each model as soon as there is one.
    fn train(&self, case: usize, models: &mut Files, limits: &Limits) -> Result<Training> {
        let problem = &self.plan.cases[case].problem;
        let games = self.plan.games;
        let mut runs = Vec::new();
        for (index, &kind) in self.settings.kinds.iter().enumerate() {
            let mut trainer =
                Trainer::new(problem, kind, self.settings, games, self.seed(), limits)?;
            let name = self.model_name(case, index);
            while !trainer.is_finished() {
                if let Err(error) = trainer.advance() {
                    models.insert(name, trainer.model().to_bytes()?);
                    return Err(error);
                }
            }
            let run = trainer.finish()?;
            models.insert(name, run.model.to_bytes()?);
            limits.progress.check_running()?;
            runs.push((kind, run));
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

/// Saves the models of a training that was interrupted, and returns the error to report.
fn rescue(models: Files, journal: &mut Journal, error: Error) -> Error {
    let seconds = journal.seconds();
    let Some(transaction) = journal.transaction() else {
        return error;
    };
    if error.kind() != ErrorKind::Interrupted || models.is_empty() {
        return error;
    }
    let mut files = Files::new();
    for (mut name, model) in models {
        // Finished results keep their own models.
        if transaction.holds(RECORD) {
            name = name.replace('.', "-interrupted.");
        }
        files.insert(name, model);
    }
    if let Err(unsaved) = transaction.save(&files, seconds) {
        return unsaved;
    }
    let names: Vec<String> = files.into_keys().collect();
    error.help(format!(
        "what was learned so far is saved in {} as {}",
        transaction.path().display(),
        names.join(", ")
    ))
}
