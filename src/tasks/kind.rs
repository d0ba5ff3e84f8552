//! The kinds of job.

use peglab_engine::error::Result;
use peglab_engine::game::Problem;

use super::{estimate, puzzles, run, train, tune};
use crate::settings::{Declaration, Declared, Options, Outline, Settled};

/// What an experiment is to do. `run` also enumerates and explains.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Run,
    Estimate,
    Tune,
    Train,
    Puzzles,
}

/// A kind of job, with its checked settings.
pub enum Task {
    Run(run::Settings),
    Estimate(estimate::Settings),
    Tune(tune::Settings),
    Train(train::Settings),
    Puzzles(puzzles::Settings),
}

impl Kind {
    pub const ALL: [Self; 5] = [
        Self::Run,
        Self::Train,
        Self::Tune,
        Self::Estimate,
        Self::Puzzles,
    ];

    /// That of its command, and of its table in an experiment file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => run::Settings::KIND,
            Self::Estimate => estimate::Settings::KIND,
            Self::Tune => tune::Settings::KIND,
            Self::Train => train::Settings::KIND,
            Self::Puzzles => puzzles::Settings::KIND,
        }
    }

    pub fn keys(self) -> Vec<Declaration> {
        match self {
            Self::Run => run::Settings::declarations(),
            Self::Estimate => estimate::Settings::declarations(),
            Self::Tune => tune::Settings::declarations(),
            Self::Train => train::Settings::declarations(),
            Self::Puzzles => puzzles::Settings::declarations(),
        }
    }

    pub fn task(self, given: &Options) -> Result<Task> {
        Ok(match self {
            Self::Run => Task::Run(Settled::checked(given)?),
            Self::Estimate => Task::Estimate(Settled::checked(given)?),
            Self::Tune => Task::Tune(Settled::checked(given)?),
            Self::Train => Task::Train(Settled::checked(given)?),
            Self::Puzzles => Task::Puzzles(Settled::checked(given)?),
        })
    }
}

impl Task {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Run(_) => Kind::Run,
            Self::Estimate(_) => Kind::Estimate,
            Self::Tune(_) => Kind::Tune,
            Self::Train(_) => Kind::Train,
            Self::Puzzles(_) => Kind::Puzzles,
        }
    }

    /// Gives the defaults that depend on the `problems`.
    pub fn suit(&mut self, problems: &[&Problem]) {
        if let Self::Train(settings) = self {
            settings.suit(problems);
        }
    }

    pub fn outline(&self) -> Outline {
        match self {
            Self::Run(settings) => settings.outline(),
            Self::Estimate(settings) => settings.outline(),
            Self::Tune(settings) => settings.outline(),
            Self::Train(settings) => settings.outline(),
            Self::Puzzles(settings) => settings.outline(),
        }
    }

    /// Its settings, as a record holds them.
    pub fn stored(&self) -> toml::Table {
        match self {
            Self::Run(settings) => settings.stored(),
            Self::Estimate(settings) => settings.stored(),
            Self::Tune(settings) => settings.stored(),
            Self::Train(settings) => settings.stored(),
            Self::Puzzles(settings) => settings.stored(),
        }
    }
}
