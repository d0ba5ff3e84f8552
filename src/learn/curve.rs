//! Training several learners side by side, and evaluating them as they go.

use std::sync::Arc;

use rayon::prelude::*;

use super::genetic::Genetic;
use super::network::Network;
use super::table::ValueTable;
use super::{Environment, Learner, LearnerKind, Model, Settings, View};
use crate::error::{ErrorKind, Result};
use crate::exact::{AUTO_POSITIONS, odds_of_each};
use crate::game::Problem;
use crate::limits::Limits;
use crate::policy::{Policy, Rule, Seed, Shared, Switch};
use crate::sample::Sampler;
use crate::stats::{Estimate, Mean, milestones};

/// A policy that reaches more positions than this is evaluated by so many sampled games instead.
const EXACT_POSITIONS: u64 = 2_000_000;
const SAMPLED_GAMES: u64 = 20_000;

/// How well a policy plays after the openings that training uses.
#[derive(Clone, Copy)]
pub struct Evaluation {
    pub mean_pegs: f64,
    pub win_rate: f64,
    pub is_sampled: bool,
}

/// How the learners of one kind did, after so many games each.
pub struct CurvePoint {
    pub games: u64,
    pub mean_pegs: Estimate,
    pub win_rate: Estimate,
    pub is_sampled: bool,
}

/// The training of one kind of learner. If it was interrupted, the curve stops short.
pub struct TrainingRun {
    pub curve: Vec<CurvePoint>,
    /// The first learner's.
    pub model: Model,
}

pub fn train(
    problem: &Problem,
    kind: LearnerKind,
    settings: &Settings,
    games: u64,
    seed: u64,
    limits: &Limits,
) -> Result<TrainingRun> {
    let view = &View::new(problem.board(), problem.goal())?;
    let new_learner = |index: usize| {
        let environment = Environment {
            problem,
            settings,
            view,
            limits,
            games,
            seed: Seed::new(Seed::new(seed).dice(index as u64).bits()),
        };
        let learner: Box<dyn Learner> = match kind {
            LearnerKind::Network => Box::new(Network::new(&environment)?),
            LearnerKind::Table => Box::new(ValueTable::default()),
            LearnerKind::Genetic => Box::new(Genetic::new(&environment)?),
        };
        Ok((environment, learner))
    };
    let mut learners: Vec<(Environment<'_>, Box<dyn Learner>)> = (0..settings.learners)
        .map(new_learner)
        .collect::<Result<_>>()?;
    let model_of = |learner: &dyn Learner| Model {
        view: view.clone(),
        learned: learner.learned(),
    };
    limits.progress.begin(
        &format!("training {}, {problem}", kind.name()),
        games.saturating_mul(learners.len() as u64),
    );

    let (mut curve, mut played) = (Vec::new(), 0);
    for stop in std::iter::once(0).chain(milestones(games)) {
        let train_and_evaluate =
            |(environment, learner): &mut (Environment<'_>, Box<dyn Learner>)| {
                learner.learn_from(environment, played..stop)?;
                Evaluation::of(
                    problem,
                    Arc::new(model_of(&**learner)),
                    settings,
                    seed,
                    limits,
                )
            };
        let evaluations: Vec<Evaluation> = match learners
            .par_iter_mut()
            .map(train_and_evaluate)
            .collect::<Result<_>>()
        {
            Err(error) if error.kind() == ErrorKind::Interrupted => {
                return Ok(TrainingRun {
                    curve,
                    model: model_of(&*learners[0].1),
                });
            }
            evaluations => evaluations?,
        };
        let mean = |figure: fn(&Evaluation) -> f64| {
            Mean::of(evaluations.iter().map(|evaluation| (figure(evaluation), 1))).estimate()
        };
        curve.push(CurvePoint {
            games: stop,
            mean_pegs: mean(|evaluation| evaluation.mean_pegs),
            win_rate: mean(|evaluation| evaluation.win_rate),
            is_sampled: evaluations.iter().any(|evaluation| evaluation.is_sampled),
        });
        played = stop;
    }
    Ok(TrainingRun {
        curve,
        model: model_of(&*learners[0].1),
    })
}

impl Evaluation {
    /// Exact where the board allows, and averaged over the lengths of the opening.
    pub fn of(
        problem: &Problem,
        policy: Shared,
        settings: &Settings,
        seed: u64,
        limits: &Limits,
    ) -> Result<Self> {
        let limits = limits.without_progress();
        let after = |opening: usize| Switch {
            at: opening + 1,
            before: Arc::new(Rule::Any),
            after: Arc::clone(&policy),
        };
        let switches: Vec<Switch> = settings.opening.clone().map(after).collect();
        let policies: Vec<&dyn Policy> = switches
            .iter()
            .map(|switch| switch as &dyn Policy)
            .collect();
        let (mut evaluations, mut is_sampled) = (vec![(0.0, 0.0); policies.len()], false);
        // A built-in rule is far quicker to ask than a model.
        let most = if policy.rule().is_some() {
            AUTO_POSITIONS
        } else {
            EXACT_POSITIONS
        };
        odds_of_each(
            problem,
            &policies,
            &limits.clone().with_positions(most),
            &mut |index, odds| {
                evaluations[index] = if let Ok(odds) = odds {
                    (odds.mean_pegs(), odds.win())
                } else {
                    is_sampled = true;
                    let tally = Sampler::new(problem, policies[index], 0, &limits)?
                        .play(seed, 0..SAMPLED_GAMES)?;
                    (
                        tally.pegs().estimate().value,
                        tally.win_rate().estimate().value,
                    )
                };
                Ok(())
            },
        )?;
        let mean = |figure: fn(&(f64, f64)) -> f64| {
            evaluations.iter().map(figure).sum::<f64>() / evaluations.len() as f64
        };
        Ok(Self {
            mean_pegs: mean(|evaluation| evaluation.0),
            win_rate: mean(|evaluation| evaluation.1),
            is_sampled,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_learner_improves_and_its_saved_model_plays_as_before() {
        let (problem, limits) = (
            Problem::parse("triangle", "5", "any").unwrap(),
            Limits::default(),
        );
        for kind in LearnerKind::ALL {
            let run = train(&problem, kind, &Settings::default(), 100, 0, &limits).unwrap();
            let [untrained, .., trained] = &run.curve[..] else {
                panic!("too short a curve")
            };
            assert!(
                trained.mean_pegs.interval.unwrap().1 < untrained.mean_pegs.value - 0.5,
                "{kind:?}"
            );

            let bytes = run.model.to_bytes().unwrap();
            let loaded = Model::from_bytes(&bytes, problem.board()).unwrap();
            for start in ["1", "2", "4", "5"] {
                let problem = Problem::parse("triangle", start, "any").unwrap();
                let [before, after] = [&run.model, &loaded]
                    .map(|model| crate::play(&problem, model, 500, 1).unwrap());
                assert_eq!(before, after);
            }
            assert_eq!(loaded.to_bytes().unwrap(), bytes);
        }
    }

    #[test]
    fn no_damaged_model_plays_differently() {
        let problem = Problem::parse("triangle", "5", "any").unwrap();
        let settings = Settings {
            learners: 1,
            hidden: vec![2],
            ..Settings::default()
        };
        let bytes = train(
            &problem,
            LearnerKind::Network,
            &settings,
            5,
            0,
            &Limits::default(),
        )
        .unwrap()
        .model
        .to_bytes()
        .unwrap();
        for at in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[at] ^= 1;
            assert!(
                Model::from_bytes(&damaged, problem.board()).is_err(),
                "byte {at}"
            );
            assert!(Model::from_bytes(&bytes[..at], problem.board()).is_err());
        }
    }
}
