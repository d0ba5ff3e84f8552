//! The test of a finished model: its own starts and others, after short and long openings.
//!
//! Every effort follows from the games of the training, so the test is a small part of the work
//! and the same on every machine.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use peglab_engine::error::{ErrorKind, Result};
use peglab_engine::exact::{self, AUTO_POSITIONS, Handicap};
use peglab_engine::game::{Position, Problem, ProblemKey};
use peglab_engine::learn::Effort;
use peglab_engine::limits::Limits;
use peglab_engine::policy::{Seed, Shared};

use super::training::{BASELINES, Baselines, Score};
use crate::render::TrainedModel;

const MOST_OTHER_STARTS: usize = 8;
/// Openings are tested in steps of a sixth of the game, but of no more than 4 moves.
const STEPS_IN_A_GAME: usize = 6;
const LONGEST_STEP: usize = 4;
/// A sampled win rate is then within 5 points.
const FEWEST_GAMES: u64 = 400;
/// What a baseline may meet. It plays a game for every so many of the training.
const BASELINE_POSITIONS: u64 = 20_000;
const TRAINING_PER_BASELINE_GAME: u64 = 200;
/// The ceiling of a start with more pegs is nearly never cheap.
const MOST_PEGS_OF_A_CEILING: usize = 32;
/// What all the ceilings of a model may meet for each game of its training, and each at the least.
const CEILING_POSITIONS_PER_GAME: u64 = 40;
const FEWEST_CEILING_POSITIONS: u64 = 100_000;

pub struct Examiner<'a> {
    trained_openings: RangeInclusive<usize>,
    /// That each learner has played.
    games: u64,
    seed: u64,
    limits: &'a Limits,
    /// Those that have been found, by opening.
    ceilings: HashMap<ProblemKey, Vec<f64>>,
}

impl<'a> Examiner<'a> {
    /// For the models of a training with these openings, `games` and `seed`.
    pub fn new(
        trained_openings: RangeInclusive<usize>,
        games: u64,
        seed: u64,
        limits: &'a Limits,
    ) -> Self {
        Self {
            trained_openings,
            games,
            // The games that chose the best learner would flatter it.
            seed: Seed::mix(!seed),
            limits,
            ceilings: HashMap::new(),
        }
    }

    /// The scores of a `model` that was trained on these problems, which come first.
    pub fn examine(&mut self, model: &TrainedModel, trained: &[Problem]) -> Result<Vec<Score>> {
        let policy = model.policy()?;
        let problems = [trained.to_vec(), other_starts(trained)?].concat();
        let task = format!("testing {}", model.name());
        self.limits.progress.begin(&task, problems.len() as u64);
        let mut scores = Vec::new();
        for (index, problem) in problems.iter().enumerate() {
            let is_trained_start = index < trained.len();
            let openings = self.openings(problem);
            let mut effort = Effort::beside_training(self.games, problems.len() * openings.len());
            effort.games = effort.games.max(FEWEST_GAMES);
            let own = effort.evaluate(problem, &policy, &openings, self.seed, self.limits)?;
            let brief = brief_effort(self.games);
            let baselines = baselines(problem, &openings, brief, self.seed, self.limits)?;
            let positions = if is_trained_start {
                self.games.saturating_mul(CEILING_POSITIONS_PER_GAME) / trained.len() as u64
            } else {
                0
            };
            let ceilings = self.ceilings(problem, &openings, positions)?;
            for (place, &opening) in openings.iter().enumerate() {
                scores.push(Score {
                    problem: problem.clone(),
                    opening,
                    is_trained_on: is_trained_start && self.trained_openings.contains(&opening),
                    own: own[place],
                    games: if own[place].is_sampled {
                        effort.games
                    } else {
                        0
                    },
                    baselines: baselines[place],
                    ceiling: ceilings.get(place).copied(),
                });
            }
            self.limits.progress.advance(1);
        }
        Ok(scores)
    }

    /// None, two short ones, the longest of the training, and a longer one.
    fn openings(&self, problem: &Problem) -> Vec<usize> {
        let pegs = problem.start().pegs();
        let step = (pegs / STEPS_IN_A_GAME).clamp(1, LONGEST_STEP);
        let longest = *self.trained_openings.end();
        let mut openings = vec![0, step, 2 * step, longest, longest + step];
        openings.retain(|&moves| moves < pegs);
        openings.sort_unstable();
        openings.dedup();
        openings
    }

    /// One for each of `openings`; or none, if they would take more than so many `positions`.
    fn ceilings(
        &mut self,
        problem: &Problem,
        openings: &[usize],
        positions: u64,
    ) -> Result<Vec<f64>> {
        if let Some(known) = self.ceilings.get(&problem.key()) {
            return Ok(known.clone());
        }
        if problem.start().pegs() > MOST_PEGS_OF_A_CEILING {
            return Ok(Vec::new());
        }
        let handicap = |&opening: &usize| Handicap { opening, slip: 0.0 };
        let handicaps: Vec<Handicap> = openings.iter().map(handicap).collect();
        let positions = positions.clamp(FEWEST_CEILING_POSITIONS, AUTO_POSITIONS);
        let mut limits = self.limits.clone().with_fewer_positions(positions);
        limits.progress = limits.progress.muted();
        match exact::ceilings(problem, &handicaps, &limits) {
            Ok(found) => {
                self.ceilings.insert(problem.key(), found.clone());
                Ok(found)
            }
            Err(error) => match error.kind() {
                ErrorKind::TooManyPositions | ErrorKind::OutOfMemory => Ok(Vec::new()),
                _ => Err(error),
            },
        }
    }
}

/// That of the baselines beside a training of so many `games`.
pub fn brief_effort(games: u64) -> Effort {
    Effort {
        positions: BASELINE_POSITIONS,
        games: (games / TRAINING_PER_BASELINE_GAME).clamp(FEWEST_GAMES, Effort::THOROUGH.games),
    }
}

/// How the baselines do after each of `openings`.
pub fn baselines(
    problem: &Problem,
    openings: &[usize],
    effort: Effort,
    seed: u64,
    limits: &Limits,
) -> Result<Vec<Baselines>> {
    let mut by_opening = vec![Baselines::default(); openings.len()];
    for (index, (_, rule)) in BASELINES.into_iter().enumerate() {
        let policy: Shared = Arc::new(rule);
        let evaluations = effort.evaluate(problem, &policy, openings, seed, limits)?;
        for (all, evaluation) in by_opening.iter_mut().zip(evaluations) {
            all[index] = evaluation;
        }
    }
    Ok(by_opening)
}

/// Starts with one empty hole and the same goal, of which position class allows a win. None is an
/// image of another, or of one that was `trained` on. A puzzle with more empty holes has no others.
pub fn other_starts(trained: &[Problem]) -> Result<Vec<Problem>> {
    let first = &trained[0];
    let board = first.board();
    let mut others: Vec<Problem> = Vec::new();
    if first.vacancies().pegs() > 1 {
        return Ok(others);
    }
    for hole in board.holes() {
        let start = board.complement(Position::only(hole));
        let problem = Problem::new(board.clone(), start, first.goal())?;
        let is_image = |known: &Problem| {
            let mut symmetries = board.symmetries().iter();
            symmetries.any(|symmetry| known.has_image(symmetry, &problem))
        };
        let is_new = !trained.iter().chain(&others).any(is_image);
        if is_new && !problem.possible_finishes().is_empty() {
            others.push(problem);
        }
    }
    others.truncate(MOST_OTHER_STARTS);
    Ok(others)
}
