//! One learner in its own environment.

use std::ops::Range;
use std::sync::Arc;

use super::genetic::GeneticLearner;
use super::network::NetworkLearner;
use super::patterns::PatternLearner;
use super::state::{Reader, Writer};
use super::table::TableLearner;
use super::{Environment, Learner, LearnerKind, Model, ValueFunction};
use crate::error::Result;
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::system::Instant;

/// A round of `patterns` ends at every multiple of this.
const PATTERN_GAMES: u64 = 1000;

pub struct Agent<'a> {
    learner: Box<dyn Learner>,
    pub environment: Environment<'a>,
    /// The games of its whole rounds.
    pub played: u64,
    /// Whether it was stopped in the middle of a round, and so cannot go on.
    pub is_torn: bool,
    games_per_round: u64,
}

impl<'a> Agent<'a> {
    pub fn new(kind: LearnerKind, environment: Environment<'a>) -> Result<Self> {
        let learner: Box<dyn Learner> = match kind {
            LearnerKind::Patterns => Box::new(pattern_learner(&environment)?),
            LearnerKind::Network => Box::new(NetworkLearner::new(&environment)?),
            LearnerKind::Table => Box::new(TableLearner::default()),
            LearnerKind::Genetic => Box::new(GeneticLearner::new(&environment)?),
        };
        let games_per_round = match kind {
            LearnerKind::Patterns => PATTERN_GAMES,
            LearnerKind::Network => environment.settings.round as u64,
            LearnerKind::Table | LearnerKind::Genetic => 1,
        };
        Ok(Self {
            learner,
            environment,
            played: 0,
            is_torn: false,
            games_per_round,
        })
    }

    /// Plays rounds until it has come to the `milestone`, or one ends after the `deadline`.
    pub fn play_until(&mut self, milestone: u64, deadline: Instant) -> Result<()> {
        let progress = &self.environment.limits.progress;
        while self.played < milestone {
            progress.check_running()?;
            let end = milestone.min(self.played + self.games_per_round);
            self.learner
                .play_round(&self.environment, self.played..end)
                .inspect_err(|_| self.is_torn = true)?;
            progress.advance(end - self.played);
            self.played = end;
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(())
    }

    pub fn model(&self) -> Model {
        Model {
            states: Arc::clone(&self.environment.states),
            function: self.learner.value_function(),
            cpu: self.environment.cpu,
        }
    }

    pub fn save(&self, state: &mut Writer) {
        state.whole(self.played);
        self.learner.save(state);
    }

    pub fn restore(&mut self, state: &mut Reader<'_>) -> Result<()> {
        self.played = state.whole()?;
        self.learner.restore(&self.environment, state)
    }
}

fn pattern_learner(environment: &Environment<'_>) -> Result<PatternLearner> {
    let starts: Vec<Position> = environment.problems.iter().map(Problem::start).collect();
    PatternLearner::new(
        &environment.states.board,
        environment.states.goal,
        &starts,
        environment.settings.opening.clone(),
        environment.total_games,
        environment.seed,
        environment.limits,
    )
}

impl Learner for PatternLearner {
    fn play_round(&mut self, _: &Environment<'_>, games: Range<u64>) -> Result<()> {
        // A round is short, and the agent tells of it and looks for a stop.
        self.learn_until(games.end, Limits::none())
    }

    fn value_function(&self) -> ValueFunction {
        ValueFunction::Patterns(self.tables())
    }

    fn save(&self, state: &mut Writer) {
        state.bytes(&self.to_bytes());
    }

    fn restore(&mut self, _: &Environment<'_>, state: &mut Reader<'_>) -> Result<()> {
        PatternLearner::restore(self, state.bytes()?)
    }
}
