//! Training several learners side by side, and evaluating them as they go.
//!
//! The learners are evaluated at milestones: after 0, 1, 2, 5, 10, … games. Between two milestones
//! they play in slices of a few seconds, so that the caller can save the model in between.
//!
//! The clock chooses the slices, and yet changes no model. A network counts its rounds from the
//! last milestone, and every slice is a whole number of rounds. With rounds of 8 games, the way
//! from 20 to 50 has the rounds 20..28, 28..36, 36..44 and 44..50, however they are grouped.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::genetic::GeneticLearner;
use super::network::NetworkLearner;
use super::table::TableLearner;
use super::{Environment, Evaluation, Learner, LearnerKind, Model, Settings, StateSpace};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::Seed;
use crate::stats::{Estimate, Mean, milestones};
use crate::system::Instant;

/// Long enough that threads seldom wait for each other at the end of a slice.
const SLICE_TIME: Duration = Duration::from_secs(5);

/// How the learners of one kind did, after so many games each.
pub struct CurvePoint {
    pub games: u64,
    pub mean_pegs: Estimate,
    pub win_rate: Estimate,
    pub is_sampled: bool,
}

/// The finished training of one kind of learner.
pub struct TrainingRun {
    pub curve: Vec<CurvePoint>,
    /// The first learner's.
    pub model: Model,
}

/// A training of one kind of learner that is under way.
pub struct Trainer<'a> {
    agents: Vec<Agent<'a>>,
    /// The seed of the evaluations, which all the learners share.
    seed: u64,
    /// The games that each learner has played.
    played: u64,
    /// Those that are still to be evaluated.
    milestones: VecDeque<u64>,
    curve: Vec<CurvePoint>,
    games_per_round: u64,
    rounds_per_slice: u64,
}

/// A learner in its own environment.
struct Agent<'a> {
    learner: Box<dyn Learner>,
    environment: Environment<'a>,
}

impl<'a> Trainer<'a> {
    /// Untrained learners, each of which is to play so many `games`.
    pub fn new(
        problem: &'a Problem,
        kind: LearnerKind,
        settings: &'a Settings,
        games: u64,
        seed: u64,
        limits: &'a Limits,
    ) -> Result<Self> {
        let cpu = Cpu::chosen()?;
        let states = Arc::new(StateSpace::new(problem.board(), problem.goal()));
        let mut agents = Vec::new();
        for index in 0..settings.learners as u64 {
            let own_seed = Seed::new(seed).dice(index).bits();
            let environment = Environment {
                problem,
                settings,
                states: Arc::clone(&states),
                cpu,
                limits,
                seed: Seed::new(own_seed),
                total_games: games,
            };
            agents.push(Agent::new(kind, environment)?);
        }
        let task = format!("training {}, {problem}", kind.name());
        let steps = games.saturating_mul(agents.len() as u64);
        limits.progress.begin(&task, steps);
        Ok(Self {
            agents,
            seed,
            played: 0,
            milestones: std::iter::once(0).chain(milestones(games)).collect(),
            curve: Vec::new(),
            games_per_round: settings.round as u64,
            rounds_per_slice: 1,
        })
    }

    pub fn is_finished(&self) -> bool {
        self.milestones.is_empty()
    }

    /// Plays one slice, or evaluates the learners if they stand at a milestone. After an error only
    /// [`Self::model`] is of any use, since they may have played part of a slice.
    pub fn advance(&mut self) -> Result<()> {
        let Some(&milestone) = self.milestones.front() else {
            return Ok(());
        };
        if self.played < milestone {
            return self.play_slice(milestone);
        }
        let point = self.evaluate()?;
        self.curve.push(point);
        self.milestones.pop_front();
        Ok(())
    }

    /// What the first learner has learned so far.
    pub fn model(&self) -> Model {
        self.agents[0].model()
    }

    /// Does whatever is left of the training.
    pub fn finish(mut self) -> Result<TrainingRun> {
        while !self.is_finished() {
            self.advance()?;
        }
        Ok(TrainingRun {
            model: self.model(),
            curve: self.curve,
        })
    }

    fn play_slice(&mut self, milestone: u64) -> Result<()> {
        let whole_slice = self.rounds_per_slice.saturating_mul(self.games_per_round);
        let length = whole_slice.min(milestone - self.played);
        let games = self.played..self.played + length;
        let began = Instant::now();
        self.agents
            .par_iter_mut()
            .try_for_each(|agent| agent.learner.learn_from(&agent.environment, games.clone()))?;
        self.played = games.end;

        // If the clock has not moved the quotient is infinite, and the cast saturates.
        let rounds = length as f64 / self.games_per_round as f64;
        let rounds_in_time = rounds * SLICE_TIME.div_duration_f64(began.elapsed());
        self.rounds_per_slice = (rounds_in_time as u64).max(1);
        Ok(())
    }

    fn evaluate(&self) -> Result<CurvePoint> {
        let evaluations: Vec<Evaluation> = self
            .agents
            .par_iter()
            .map(|agent| agent.evaluate(self.seed))
            .collect::<Result<_>>()?;
        let mean_of = |figure: fn(&Evaluation) -> f64| {
            let each_once = evaluations.iter().map(|evaluation| (figure(evaluation), 1));
            Mean::of(each_once).estimate()
        };
        Ok(CurvePoint {
            games: self.played,
            mean_pegs: mean_of(|evaluation| evaluation.mean_pegs),
            win_rate: mean_of(|evaluation| evaluation.win_rate),
            is_sampled: evaluations.iter().any(|evaluation| evaluation.is_sampled),
        })
    }
}

impl Learner for super::patterns::PatternLearner {
    fn learn_from(
        &mut self,
        environment: &Environment<'_>,
        games: std::ops::Range<u64>,
    ) -> Result<()> {
        self.learn_until(games.end, environment.limits)
    }

    fn value_function(&self) -> super::ValueFunction {
        super::ValueFunction::Patterns(self.tables())
    }
}

impl<'a> Agent<'a> {
    fn new(kind: LearnerKind, environment: Environment<'a>) -> Result<Self> {
        let learner: Box<dyn Learner> = match kind {
            LearnerKind::Network => Box::new(NetworkLearner::new(&environment)?),
            LearnerKind::Table => Box::new(TableLearner::default()),
            LearnerKind::Patterns => Box::new(super::patterns::PatternLearner::new(
                environment.problem.board(),
                environment.problem.goal(),
                &[environment.problem.start()],
                environment.settings.opening.clone(),
                environment.total_games,
                environment.seed,
                environment.limits,
            )?),
            LearnerKind::Genetic => Box::new(GeneticLearner::new(&environment)?),
        };
        Ok(Self {
            learner,
            environment,
        })
    }

    fn model(&self) -> Model {
        Model {
            states: Arc::clone(&self.environment.states),
            function: self.learner.value_function(),
            cpu: self.environment.cpu,
        }
    }

    fn evaluate(&self, seed: u64) -> Result<Evaluation> {
        let environment = &self.environment;
        Evaluation::of(
            environment.problem,
            Arc::new(self.model()),
            environment.settings,
            seed,
            environment.limits,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::learn::Claim;

    fn triangle(start: &str) -> Problem {
        Problem::parse("triangle", start, "any").unwrap()
    }

    fn train(kind: LearnerKind, settings: &Settings, games: u64) -> TrainingRun {
        Trainer::new(&triangle("5"), kind, settings, games, 0, &Limits::default())
            .and_then(Trainer::finish)
            .unwrap()
    }

    #[test]
    fn each_learner_improves_and_its_saved_model_plays_as_before() {
        for kind in LearnerKind::ALL {
            let run = train(kind, &Settings::default(), 100);
            let [untrained, .., trained] = &run.curve[..] else {
                panic!("too short a curve")
            };
            let (_, most_pegs) = trained.mean_pegs.interval.unwrap();
            assert!(most_pegs < untrained.mean_pegs.value - 0.5, "{kind:?}");

            let bytes = run.model.to_bytes().unwrap();
            let loaded = Model::from_bytes(&bytes, triangle("5").board(), Claim::Nothing).unwrap();
            for problem in ["1", "2", "4", "5"].map(triangle) {
                let before = crate::play(&problem, &run.model, 500, 1).unwrap();
                let after = crate::play(&problem, &loaded, 500, 1).unwrap();
                assert_eq!(before, after);
            }
            assert_eq!(loaded.to_bytes().unwrap(), bytes);
        }
    }

    #[test]
    fn the_length_of_the_slices_changes_no_model() {
        let problem = triangle("5");
        let limits = Limits::default();
        let settings = Settings {
            learners: 1,
            round: 7,
            replay: 4.0,
            anneal: 0.1,
            trials: 3,
            ..Settings::default()
        };
        for kind in LearnerKind::ALL {
            let [short, longer, unsliced] = [1, 3, u64::MAX].map(|rounds| {
                let mut trainer = Trainer::new(&problem, kind, &settings, 100, 0, &limits).unwrap();
                while !trainer.is_finished() {
                    trainer.rounds_per_slice = rounds;
                    trainer.advance().unwrap();
                }
                trainer.model().to_bytes().unwrap()
            });
            assert!(short == unsliced && longer == unsliced, "{kind:?}");
        }
    }

    #[test]
    fn no_damaged_model_plays_differently() {
        let problem = triangle("5");
        let settings = Settings {
            learners: 1,
            hidden: vec![2],
            ..Settings::default()
        };
        let model = train(LearnerKind::Network, &settings, 5).model;
        let bytes = model.to_bytes().unwrap();
        // A file without a checksum is not taken for ours, and must be told its activation.
        let relu = Claim::Stated(crate::learn::Activation::Relu);
        let open = |bytes: &[u8]| Model::from_bytes(bytes, problem.board(), relu);
        let key = bytes.windows(8).position(|word| word == b"checksum");
        let key = key.map(|start| start..start + 8).unwrap();
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1;
            if key.contains(&index) {
                // That is the same model without a checksum.
                assert_eq!(open(&damaged).unwrap().to_bytes().unwrap(), bytes);
            } else {
                assert!(open(&damaged).is_err(), "byte {index} changed");
            }
            assert!(open(&bytes[..index]).is_err(), "cut at byte {index}");
        }
    }
}
