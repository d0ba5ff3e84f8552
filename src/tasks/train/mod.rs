//! The job of `train`: each kind of learner on each problem, or on all together, and a test of the
//! best learner's model.

mod chart;
pub mod checkpoint;
pub mod outputs;
mod prose;
mod saver;
mod scores;
mod settings;
mod tables;
mod training;

pub use settings::Settings;

use checkpoint::Lessons;
use outputs::OUTPUTS;
use saver::{Graduate, STATE, Saver};
use scores::Examiner;
use training::{Baselines, Run, Training};

use std::cell::OnceCell;

use peglab_engine::error::{Error, ErrorKind, Result};
use peglab_engine::exact::AUTO_POSITIONS;
use peglab_engine::game::Problem;
use peglab_engine::learn::{self, Effort, Evaluation, LearnerKind, Trainer};
use peglab_engine::limits::Limits;
use peglab_engine::search::is_hopeless;

use super::findings::interrupted_name;
use super::{Checkpoint, Findings, Job, Journal};
use crate::plan::shard::Shard;
use crate::plan::{Case, Plan};
use crate::render::{TrainedModel, plural};
use crate::settings::Declared;

pub struct Train<'a> {
    plan: &'a Plan,
    settings: &'a Settings,
    learning: learn::Settings,
    /// What the work has left in the folder, in words.
    saved: OnceCell<String>,
}

impl Job for Train<'_> {
    fn check(&self) -> Result<()> {
        self.groups().try_for_each(check_together)
    }

    fn own_files(&self, _with_charts: bool) -> Vec<String> {
        let mut names = vec![STATE.to_string()];
        for group in 0..self.groups().len() {
            for &kind in &self.learning.kinds {
                let name = self.model_name(group, kind);
                names.extend([interrupted_name(&name), name]);
            }
        }
        names
    }

    fn work(&self, journal: &mut Journal, limits: &Limits) -> Result<Findings> {
        let mut saver = Saver::new(journal, self.plan);
        let trainings = self.train_all(&mut saver, limits);
        if let Some(summary) = saver.summary() {
            self.saved.get_or_init(|| summary);
        }
        let trainings = trainings?;
        let runs = trainings.iter().flat_map(|training| &training.runs);
        Ok(Findings {
            tables: OUTPUTS.tables(self.plan, &trainings),
            models: runs.map(|run| run.model.clone()).collect(),
            document: prose::of_trainings(&trainings, &self.learning),
            ..Findings::default()
        })
    }

    fn rescue(&self, error: Error) -> Error {
        match self.saved.get() {
            Some(summary) => error.with_note(summary),
            None => error,
        }
    }

    fn plan(&self) -> &Plan {
        self.plan
    }

    fn no_work(&self, shard: Option<Shard>) -> Checkpoint {
        let mut checkpoint = Checkpoint::empty(self.plan, shard);
        checkpoint.lessons = Lessons::none(self.plan, &self.settings.own_table());
        checkpoint
    }

    fn amount(&self, games: u64) -> Option<String> {
        Some(plural(games, "game"))
    }

    fn main_table(&self) -> &'static str {
        tables::LEARNING.schema.file
    }
}

impl<'a> Train<'a> {
    pub fn new(plan: &'a Plan, settings: &'a Settings) -> Self {
        Self {
            plan,
            settings,
            learning: settings.learning(),
            saved: OnceCell::new(),
        }
    }

    /// The cases that are trained on together.
    fn groups(&self) -> std::slice::Chunks<'a, Case> {
        let cases = &self.plan.cases;
        let size = if self.settings.has_one_model {
            cases.len()
        } else {
            1
        };
        cases.chunks(size)
    }

    fn train_all(&self, saver: &mut Saver<'_>, limits: &Limits) -> Result<Vec<Training>> {
        self.tell_of_hopeless(limits)?;
        let openings = self.learning.opening.clone();
        let mut examiner = Examiner::new(openings, self.plan.games, self.seed(), limits);
        let mut trainings = Vec::new();
        for (group, cases) in self.groups().enumerate() {
            let problems: Vec<Problem> = cases.iter().map(|case| case.problem.clone()).collect();
            let mut runs = Vec::new();
            for &kind in &self.learning.kinds {
                limits.progress.check_running()?;
                let name = self.model_name(group, kind);
                let Graduate { bytes, curves } = match saver.recall(&name) {
                    Some(graduate) => graduate,
                    None => self.train(&problems, kind, &name, saver, limits)?,
                };
                let model = TrainedModel::new(name, bytes, problems[0].clone());
                runs.push(Run {
                    kind,
                    curves,
                    scores: examiner.examine(&model, &problems)?,
                    model,
                });
            }
            let baselines = problems.iter().map(|own| self.baselines(own, limits));
            trainings.push(Training {
                baselines: baselines.collect::<Result<_>>()?,
                hopeless: hopeless_among(cases, limits)?,
                problems,
                runs,
            });
        }
        Ok(trainings)
    }

    /// Names the starts that cannot be won, before any time is spent on them.
    fn tell_of_hopeless(&self, limits: &Limits) -> Result<()> {
        let is_same_board =
            |one: &Case, next: &Case| one.problem.board().name() == next.problem.board().name();
        for cases in self.plan.cases.chunk_by(is_same_board) {
            let hopeless = hopeless_among(cases, limits)?;
            if hopeless.is_empty() {
                continue;
            }
            let mut notice = prose::of_hopeless(&hopeless, cases.len());
            if hopeless.len() == cases.len() {
                for other in scores::other_starts(&hopeless)? {
                    if !is_hopeless(&other, limits)? {
                        notice += &format!("; for wins, try the start {}", other.key().start);
                        break;
                    }
                }
            }
            limits.progress.notice(notice);
        }
        Ok(())
    }

    /// Takes one training to its end, and saves it as it goes, at the end, or when interrupted.
    fn train(
        &self,
        problems: &[Problem],
        kind: LearnerKind,
        name: &str,
        saver: &mut Saver<'_>,
        limits: &Limits,
    ) -> Result<Graduate> {
        let games = self.plan.games;
        let mut trainer = Trainer::new(problems, kind, &self.learning, games, self.seed(), limits)?;
        saver.restore(name, &mut trainer)?;
        while !trainer.is_finished() {
            if saver.is_due()
                && let Err(unsaved) = saver.save_under_way(name, &trainer, limits)
            {
                // Stopping would lose the model for certain, and the disk may have room by the end.
                let notice = format!("{}; the training goes on", unsaved.message());
                limits.progress.notice_once(name.to_string(), notice);
            }
            if let Err(error) = trainer.advance() {
                if error.kind() == ErrorKind::Interrupted {
                    saver.save_under_way(name, &trainer, limits)?;
                }
                return Err(error);
            }
        }
        let games_of_all = trainer.games_played();
        let run = trainer.finish()?;
        let graduate = Graduate {
            bytes: run.model.to_bytes()?,
            curves: run.curves,
        };
        saver.save_finished(name, &graduate, games_of_all)?;
        Ok(graduate)
    }

    /// The means over the openings of the training, with as much care as its curves have.
    fn baselines(&self, problem: &Problem, limits: &Limits) -> Result<Baselines> {
        let effort = if self.settings.has_only_patterns() {
            scores::brief_effort(self.plan.games)
        } else {
            Effort {
                positions: AUTO_POSITIONS,
                ..Effort::THOROUGH
            }
        };
        let openings: Vec<usize> = self.learning.opening.clone().collect();
        let by_opening = scores::baselines(problem, &openings, effort, self.seed(), limits)?;
        Ok(std::array::from_fn(|index| {
            let own: Vec<Evaluation> = by_opening.iter().map(|all| all[index]).collect();
            Evaluation::mean(&own)
        }))
    }

    fn seed(&self) -> u64 {
        self.plan.seeds[0]
    }

    /// The file of a model of the group with this index.
    fn model_name(&self, group: usize, kind: LearnerKind) -> String {
        let name = kind.name();
        match group {
            0 if kind == self.learning.kinds[0] => "model.safetensors".to_string(),
            0 => format!("model-{name}.safetensors"),
            _ => format!("model-{name}-{}.safetensors", group + 1),
        }
    }
}

/// Refuses `cases` that no single model can learn.
fn check_together(cases: &[Case]) -> Result<()> {
    let first = &cases[0].problem;
    for Case { problem, .. } in cases {
        let what = if problem.board().name() != first.board().name() {
            "board"
        } else if problem.goal() != first.goal() {
            "goal"
        } else {
            continue;
        };
        let message = format!("one model has one {what}, and cannot learn {first} and {problem}");
        return Err(Error::input(message)
            .help(format!("give one {what}"))
            .or("train a model for each problem, without `one_model`"));
    }
    Ok(())
}

/// The problems of those `cases` that are known to have no win.
fn hopeless_among(cases: &[Case], limits: &Limits) -> Result<Vec<Problem>> {
    let mut hopeless = Vec::new();
    for case in cases {
        if case.is_hopeless(limits)? {
            hopeless.push(case.problem.clone());
        }
    }
    Ok(hopeless)
}
