//! Training several learners side by side, and evaluating them as they go.
//!
//! The learners are evaluated at milestones: after 0, 1, 2, 5, 10, … games. Between two milestones
//! they play in slices of about a second, so that the caller can save their state in between.
//!
//! The clock chooses the slices, and yet changes no model. A learner counts its rounds from the
//! last milestone, and pauses only between two. With rounds of 8 games, the way from 20 to 50 has
//! the rounds 20..28, 28..36, 36..44 and 44..50, however they are grouped.

use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::state::{Reader, Writer, damaged};
use super::{Effort, Environment, Evaluation, LearnerKind, Model, Settings, StateSpace};
use crate::bounds;
use crate::cpu::Cpu;
use crate::error::{Error, Result};
use crate::game::Problem;
use crate::limits::{Limits, Progress};
use crate::policy::{Seed, Shared};
use crate::stats::{Estimate, Mean, milestones};
use crate::system::Instant;

const SLICE_TIME: Duration = Duration::from_secs(1);

/// How the learners of one kind did on one problem, after so many games each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    pub games: u64,
    pub mean_pegs: Estimate,
    pub win_rate: Estimate,
    pub is_sampled: bool,
}

pub type Curve = Vec<CurvePoint>;

/// The finished training of one kind of learner.
pub struct TrainingRun {
    /// By problem.
    pub curves: Vec<Curve>,
    /// The best learner's.
    pub model: Model,
}

/// A training of one kind of learner that is under way.
pub struct Trainer<'a> {
    agents: Vec<Agent<'a>>,
    /// The index of the agent that did best at the last milestone.
    leader: usize,
    milestones: Vec<u64>,
    /// By problem, with a point for each milestone that has been passed.
    curves: Vec<Curve>,
    /// The seed of the evaluations, which all the learners share.
    seed: u64,
    effort: Effort,
    slice_time: Duration,
    limits: &'a Limits,
}

impl<'a> Trainer<'a> {
    /// Untrained learners, each of which is to play so many `games` of all the `problems` together.
    /// There must be at least one problem, and they may differ only in their starts.
    pub fn new(
        problems: &'a [Problem],
        kind: LearnerKind,
        settings: &'a Settings,
        games: u64,
        seed: u64,
        limits: &'a Limits,
    ) -> Result<Self> {
        let cpu = Cpu::chosen()?;
        let first = &problems[0];
        let states = Arc::new(StateSpace::new(first.board(), first.goal()));
        let mut agents = Vec::new();
        for index in 0..settings.learners as u64 {
            let own_seed = Seed::new(seed).dice(index).bits();
            let environment = Environment {
                problems,
                settings,
                states: Arc::clone(&states),
                cpu,
                limits,
                seed: Seed::new(own_seed),
                total_games: games,
            };
            agents.push(Agent::new(kind, environment)?);
        }
        let milestones: Vec<u64> = std::iter::once(0).chain(milestones(games)).collect();
        let figures = milestones.len() * problems.len() * settings.opening.clone().count();
        let effort = match kind {
            LearnerKind::Patterns => Effort::beside_training(games, figures),
            _ => Effort::THOROUGH,
        };
        let task = format!("training {}, {}", kind.name(), in_words(problems));
        let steps = games.saturating_mul(agents.len() as u64);
        limits.progress.begin(&task, steps);
        Ok(Self {
            agents,
            leader: 0,
            milestones,
            curves: vec![Curve::new(); problems.len()],
            seed,
            effort,
            slice_time: SLICE_TIME,
            limits,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.next_milestone().is_none()
    }

    /// The games of all its learners.
    pub fn games_played(&self) -> u64 {
        self.agents.iter().map(|agent| agent.played).sum()
    }

    /// Plays one slice, or evaluates the learners if they stand at a milestone. After an error only
    /// [`Self::model`] and [`Self::state`] are of any use.
    pub fn advance(&mut self) -> Result<()> {
        let Some(milestone) = self.next_milestone() else {
            return Ok(());
        };
        if self.agents.iter().all(|agent| agent.played == milestone) {
            return self.evaluate(milestone);
        }
        let deadline = Instant::now() + self.slice_time;
        self.agents
            .par_iter_mut()
            .try_for_each(|agent| agent.play_until(milestone, deadline))
    }

    /// What has been learned so far by the learner that did best at the last milestone.
    pub fn model(&self) -> Model {
        self.agents[self.leader].model()
    }

    /// Does whatever is left of the training.
    pub fn finish(mut self) -> Result<TrainingRun> {
        while !self.is_finished() {
            self.advance()?;
        }
        Ok(TrainingRun {
            model: self.model(),
            curves: self.curves,
        })
    }

    /// All that [`Self::restore`] needs; `None` if a learner was stopped in the middle of a round.
    pub fn state(&self) -> Result<Option<Vec<u8>>> {
        if self.agents.iter().any(|agent| agent.is_torn) {
            return Ok(None);
        }
        let mut state = Writer::default();
        state.bytes(&serde_json::to_vec(&self.curves).map_err(Error::failed)?);
        state.whole(self.leader as u64);
        // The state is wanted most once the work has been told to stop.
        let mut limits = self.limits.clone();
        limits.progress = Progress::default();
        let mut reservations = Vec::new();
        for agent in &self.agents {
            let before = state.0.len();
            agent.save(&mut state);
            if state.0.len() as u64 > bounds::DATA_BYTES {
                return Err(Error::failed("the learners are too large for a checkpoint"));
            }
            reservations.push(limits.reserve(state.0.len() - before)?);
        }
        Ok(Some(state.0))
    }

    /// Takes up the [`state`](Self::state) of a trainer that was made with the same arguments.
    pub fn restore(&mut self, state: &[u8]) -> Result<()> {
        let mut state = Reader(state);
        self.curves = serde_json::from_slice(state.bytes()?).map_err(|_| damaged())?;
        self.leader = state.whole()? as usize;
        for agent in &mut self.agents {
            agent.restore(&mut state)?;
        }
        self.limits.progress.advance(self.games_played());
        Ok(())
    }

    fn next_milestone(&self) -> Option<u64> {
        self.milestones.get(self.curves[0].len()).copied()
    }

    /// Adds a point to each curve, and finds the leader.
    fn evaluate(&mut self, games: u64) -> Result<()> {
        let by_agent: Vec<Vec<Evaluation>> = self
            .agents
            .par_iter()
            .map(|agent| self.evaluations_of(agent))
            .collect::<Result<_>>()?;
        for (problem, curve) in self.curves.iter_mut().enumerate() {
            let evaluations: Vec<Evaluation> = by_agent.iter().map(|own| own[problem]).collect();
            curve.push(CurvePoint::of(games, &evaluations));
        }
        let overall: Vec<Evaluation> = by_agent.iter().map(|own| Evaluation::mean(own)).collect();
        self.leader = 0;
        for (index, evaluation) in overall.iter().enumerate() {
            if evaluation.beats(&overall[self.leader]) {
                self.leader = index;
            }
        }
        Ok(())
    }

    /// By problem.
    fn evaluations_of(&self, agent: &Agent<'_>) -> Result<Vec<Evaluation>> {
        let model: Shared = Arc::new(agent.model());
        let environment = &agent.environment;
        let openings: Vec<usize> = environment.settings.opening.clone().collect();
        let mut evaluations = Vec::new();
        for problem in environment.problems {
            let by_opening =
                self.effort
                    .evaluate(problem, &model, &openings, self.seed, self.limits)?;
            evaluations.push(Evaluation::mean(&by_opening));
        }
        Ok(evaluations)
    }
}

impl CurvePoint {
    fn of(games: u64, evaluations: &[Evaluation]) -> Self {
        let mean_of = |figure: fn(&Evaluation) -> f64| {
            let each_once = evaluations.iter().map(|evaluation| (figure(evaluation), 1));
            Mean::of(each_once).estimate()
        };
        Self {
            games,
            mean_pegs: mean_of(|evaluation| evaluation.mean_pegs),
            win_rate: mean_of(|evaluation| evaluation.win_rate),
            is_sampled: evaluations.iter().any(|evaluation| evaluation.is_sampled),
        }
    }
}

/// The name of some `problems` that are trained on together.
pub fn in_words(problems: &[Problem]) -> String {
    let first = &problems[0];
    if problems.len() == 1 {
        return first.to_string();
    }
    let words = format!("{} from {} starts", first.board().name(), problems.len());
    match first.goal() {
        Some(goal) => format!("{words} to hole {goal}"),
        None => words,
    }
}

#[cfg(test)]
mod tests;
