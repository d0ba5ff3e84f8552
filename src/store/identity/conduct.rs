//! Knowing a policy by what it does, where its `spec` cannot say: a program, or a caller's own code.
//!
//! The policy is asked about every position that it reaches, level by level, and once the levels are
//! too wide, about those of its first games. A digest of the answers would be too strict, since a
//! network rounds differently in another batch or on another machine. So the logarithm of each weight
//! goes into one of 64 sums, with a sign, both chosen by a hash of the position and the move:
//!
//! ```text
//! a weight that was   and is now   moves its sum by   which is
//! 0.5                 0.5000001    0.0000002          rounding
//! 0.5                 0.6          0.18               a change
//! 0                   0.001        62                 a change
//! ```
//!
//! A policy that states no weights adds 1 for each move of its first games.

use peglab_engine::error::Result;
use peglab_engine::game::{Jump, Problem};
use peglab_engine::limits::Limits;
use peglab_engine::policy::{Batch, Dice, Policy, Schedule, Seed, State, states_weights};
use peglab_engine::sample::record_game;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::plan::{Plan, PlannedPolicy};
use crate::settings::Exactness;

const SUMS: usize = 64;
/// How far rounding may move a sum.
const TOLERANCE: f32 = 0.01;
/// Beside a highest weight of 1. Below this, 32-bit floats begin to lose their digits.
const LEAST_WEIGHT: f64 = 1e-30;
const MOST_GAMES: u64 = 256;
/// A level is asked about whole while it has at most so many positions for each game. That covers
/// the 15-hole triangle.
const WIDTH_PER_GAME: usize = 8;

/// How the policy behind some stored work is known.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Conduct {
    /// Not at all: the work is from a checkpoint of format 1 or 2.
    #[default]
    Unchecked,
    /// By its key alone: it is built in, rolls its own dice, or has yet to be asked.
    AsWritten,
    Seen(Sketch),
}

/// What a policy has answered.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sketch {
    pub probe: Probe,
    sums: Vec<f32>,
}

/// The first games of a row, along which a policy is asked.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Probe {
    seed: u64,
    pub games: u64,
}

struct Sums([f64; SUMS]);

impl Conduct {
    /// Becomes that of its own work and the work of `other` together.
    pub fn join(&mut self, other: &Self) {
        if matches!(self, Self::AsWritten) || matches!(other, Self::Unchecked) {
            *self = other.clone();
        }
    }

    /// Whether the two are known to be of one policy, without asking it.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::AsWritten, Self::AsWritten) => true,
            (Self::Seen(own), Self::Seen(its)) => own.agrees_with(its),
            _ => false,
        }
    }
}

impl Sketch {
    pub fn agrees_with(&self, other: &Self) -> bool {
        let mut pairs = self.sums.iter().zip(&other.sums);
        self.probe == other.probe && pairs.all(|(own, its)| (own - its).abs() <= TOLERANCE)
    }
}

impl Probe {
    /// It asks little more of the policy than the `plan` does.
    pub fn of(plan: &Plan, planned: &PlannedPolicy) -> Self {
        let is_walked = plan.exact != Exactness::Never || plan.needs_weights;
        let games = if is_walked && planned.states_weights {
            MOST_GAMES
        } else {
            plan.games.min(MOST_GAMES)
        };
        let seed = plan.seeds.iter().copied().min().unwrap_or_default();
        Self { seed, games }
    }

    pub fn sketch(self, problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Sketch> {
        policy.prepare(problem, limits)?;
        let Sums(sums) = if states_weights(policy) {
            self.sum_weights(problem, policy, limits)?
        } else {
            self.sum_moves(problem, policy, limits)?
        };
        Ok(Sketch {
            probe: self,
            sums: sums.iter().map(|&sum| sum as f32).collect(),
        })
    }

    fn sum_weights(self, problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Sums> {
        let uses_last_move = policy.uses_last_move();
        let mut sums = Sums([0.0; SUMS]);
        let mut batch = Batch::default();
        let mut width = WIDTH_PER_GAME * self.games as usize;
        // Each state has the dice of the games that are in it.
        let mut level: FxHashMap<State, Vec<Dice>> = FxHashMap::default();
        let all_dice = (0..self.games).map(|game| Dice::new(self.seed, game));
        level.insert(Schedule::new(problem, policy).start(), all_dice.collect());
        while !level.is_empty() {
            let (states, games): (Vec<State>, Vec<Vec<Dice>>) = level.drain().unzip();
            let answers = batch.weigh(policy, problem, &states, limits)?;
            for ((&state, games), weighed) in states.iter().zip(games).zip(answers) {
                if weighed.moves.is_empty() {
                    continue;
                }
                let after = |jump| State {
                    position: state.position.after(jump),
                    last_move: uses_last_move.then_some(jump),
                };
                for (&jump, &weight) in weighed.moves.iter().zip(weighed.weights) {
                    sums.add(state, jump, libm::log(weight.max(LEAST_WEIGHT)));
                    if weight > LEAST_WEIGHT {
                        level.entry(after(jump)).or_default();
                    }
                }
                for mut dice in games {
                    let jump = weighed.moves[dice.pick(weighed.weights)];
                    level.entry(after(jump)).or_default().push(dice);
                }
            }
            if level.len() > width {
                level.retain(|_, games| !games.is_empty());
                width = 0;
            }
        }
        Ok(sums)
    }

    fn sum_moves(self, problem: &Problem, policy: &dyn Policy, limits: &Limits) -> Result<Sums> {
        let play = |game| record_game(problem, policy, Dice::new(self.seed, game), limits);
        let games: Result<Vec<_>> = (0..self.games).into_par_iter().map(play).collect();
        let mut sums = Sums([0.0; SUMS]);
        for game in games? {
            let mut state = State::from(problem.start());
            for jump in game.moves {
                sums.add(state, jump, 1.0);
                state = state.after(jump);
            }
        }
        Ok(sums)
    }
}

impl Sums {
    /// Stored sketches depend on every detail of the hash.
    fn add(&mut self, state: State, jump: Jump, value: f64) {
        let jumps = state.last_move.into_iter().chain([jump]);
        let jumped = jumps.flat_map(|jump| [jump.from, jump.over, jump.to]);
        let holes = state.position.holes().chain(jumped);
        let hash = holes.fold(0, |hash, hole| Seed::mix(hash ^ hole.number() as u64));
        let sign = if hash.is_multiple_of(2) { 1.0 } else { -1.0 };
        self.0[(hash / 2 % SUMS as u64) as usize] += sign * value;
    }
}
