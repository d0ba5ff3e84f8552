//! The `network` learner: a value network with experience replay.
//!
//! It plays a round of games, in parallel and with fixed weights. Each position that it met joins
//! the replay buffer with a target, and earns `replay` examples of training. Those are drawn from
//! the buffer at random, a batch at a time.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::adam::Adam;
use super::environment::Episode;
use super::floats::Floats;
use super::mlp::{Mlp, Workspace, add_scaled, logistic};
use super::settings::Target;
use super::state::{Reader, Writer};
use super::{Environment, Learner, ValueFunction};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::Position;
use crate::limits::Reserved;
use crate::policy::Dice;

/// Examples whose gradient one task adds up. It is fixed, so that threads change no sum.
const EXAMPLES_PER_TASK: usize = 128;
/// Arrays as long as the parameters: themselves, a model's copy, Adam's two moments and a gradient.
/// Each further task of a batch has a gradient too.
const PARAMETER_ARRAYS: usize = 5;
/// The most that an example takes in the replay buffer, with its index.
const BYTES_PER_EXAMPLE: usize = 64;

pub struct NetworkLearner {
    mlp: Mlp,
    adam: Adam,
    buffer: ReplayBuffer,
    dice: Dice,
    /// Examples that are due to be replayed, short of a whole batch.
    examples_due: f64,
    _reserved: Reserved,
}

/// A canonical position, and the value that the network should give it.
#[derive(Clone, Copy)]
struct Example {
    position: Position,
    target: f32,
}

impl NetworkLearner {
    pub fn new(environment: &Environment<'_>) -> Result<Self> {
        let settings = environment.settings;
        let mut widths = vec![environment.states.board.size()];
        widths.extend(&settings.hidden);
        widths.push(1);
        let parameters = Mlp::parameter_count(&widths);
        let bytes = bytes_needed(environment, parameters);
        let reserved = environment.limits.reserve(bytes)?;

        let mut dice = environment.private_dice();
        Ok(Self {
            mlp: Mlp::new(widths, &mut dice),
            adam: Adam::new(parameters),
            buffer: ReplayBuffer::new(settings.memory, settings.target),
            dice,
            examples_due: 0.0,
            _reserved: reserved,
        })
    }

    /// Plays a game. The values in its episode are log-odds.
    fn play(&self, environment: &Environment<'_>, game: u64) -> Episode {
        let mut workspace = Workspace::default();
        environment.cpu.run(
            #[inline(always)]
            || {
                environment.play(
                    game,
                    environment.settings.explore,
                    #[inline(always)]
                    |child| {
                        let state = environment.states.canonical(child);
                        self.mlp.forward(state, &mut workspace)
                    },
                )
            },
        )
    }

    /// One step down the cross-entropy of a random batch.
    fn gradient_step(&mut self, environment: &Environment<'_>, learning_rate: f32) {
        let cpu = environment.cpu;
        let batch = self.buffer.draw(environment.settings.batch, &mut self.dice);
        let mut gradients: Vec<Floats> = batch
            .par_chunks(EXAMPLES_PER_TASK)
            .map(|examples| self.gradient(examples, batch.len(), cpu))
            .collect();
        let mut total = gradients.remove(0);
        cpu.run(
            #[inline(always)]
            || {
                for gradient in &gradients {
                    add_scaled(&mut total, 1.0, gradient);
                }
                let parameters = &mut self.mlp.parameters;
                self.adam.step(parameters, &total, learning_rate);
            },
        );
    }

    /// What these `examples` add to the gradient of a batch's mean cross-entropy.
    fn gradient(&self, examples: &[Example], batch_size: usize, cpu: Cpu) -> Floats {
        let mlp = &self.mlp;
        let mut gradient = Floats::zeros(mlp.parameters.len());
        let mut workspace = Workspace::default();
        cpu.run(
            #[inline(always)]
            || {
                for example in examples {
                    // This difference is the derivative of the cross-entropy by the log-odds.
                    let value = logistic(mlp.forward(example.position, &mut workspace));
                    let error = (value - example.target) / batch_size as f32;
                    mlp.backward(error, &mut workspace, &mut gradient);
                }
            },
        );
        gradient
    }
}

impl Learner for NetworkLearner {
    fn play_round(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()> {
        let settings = environment.settings;
        let examples_by_game: Vec<Vec<Example>> = (0..(games.end - games.start) as usize)
            .into_par_iter()
            .map(|offset| self.play(environment, games.start + offset as u64))
            .map(|episode| examples_from(&episode, environment))
            .collect();
        for example in examples_by_game.into_iter().flatten() {
            self.buffer.add(example);
            self.examples_due += settings.replay;
        }

        let learning_rate = learning_rate(environment, games.start);
        while self.examples_due >= settings.batch as f64 {
            environment.limits.progress.check_running()?;
            self.examples_due -= settings.batch as f64;
            self.gradient_step(environment, learning_rate);
        }
        Ok(())
    }

    fn value_function(&self) -> ValueFunction {
        ValueFunction::Network(self.mlp.clone())
    }

    fn save(&self, state: &mut Writer) {
        state.floats(&self.mlp.parameters);
        self.adam.save(state);
        self.buffer.save(state);
        state.dice(&self.dice);
        state.real(self.examples_due);
    }

    fn restore(&mut self, environment: &Environment<'_>, state: &mut Reader<'_>) -> Result<()> {
        state.floats(&mut self.mlp.parameters)?;
        self.adam.restore(state)?;
        self.buffer.restore(state)?;
        self.dice = state.dice(environment.seed)?;
        self.examples_due = state.real()?;
        Ok(())
    }
}

/// The memory of a learner whose network has so many `parameters`.
fn bytes_needed(environment: &Environment<'_>, parameters: usize) -> usize {
    let settings = environment.settings;
    let arrays = PARAMETER_ARRAYS + settings.batch / EXAMPLES_PER_TASK;
    // A game has no more positions than the board has holes.
    let visits_per_game = environment.states.board.size() as u64;
    let most_visits = environment.total_games.saturating_mul(visits_per_game);
    let examples = most_visits.min(settings.memory as u64) as usize;
    arrays * parameters * size_of::<f32>() + examples * BYTES_PER_EXAMPLE
}

/// It falls in a straight line, from `rate` at the first game to `anneal` times that at the end.
fn learning_rate(environment: &Environment<'_>, game: u64) -> f32 {
    let settings = environment.settings;
    let share_lost = (1.0 - settings.anneal) * game as f64 / environment.total_games as f64;
    (settings.rate * (1.0 - share_lost)) as f32
}

/// The positions of a game with their targets, from the last to the first.
///
/// The target is the reward, or for [`Target::BestChild`] the λ-return of Watkins's Q(λ): a blend
/// of the best child's value and the next position's target, which an exploring move cuts off.
fn examples_from(episode: &Episode, environment: &Environment<'_>) -> Vec<Example> {
    let settings = environment.settings;
    let mut examples = Vec::with_capacity(episode.visits.len());
    let mut target = episode.reward;
    for visit in episode.visits.iter().rev() {
        if settings.target == Target::BestChild
            && let Some(best_log_odds) = visit.best_value
        {
            let trace = if visit.was_greedy {
                settings.trace as f32
            } else {
                0.0
            };
            let blend = trace * target + (1.0 - trace) * logistic(best_log_odds);
            // The game itself proves that the position is worth at least its reward.
            target = blend.max(episode.reward);
        }
        let position = environment.states.canonical(visit.position);
        examples.push(Example { position, target });
    }
    examples
}

/// The latest examples, in a ring.
struct ReplayBuffer {
    examples: Vec<Example>,
    capacity: usize,
    /// The index of the example to forget next, once the ring is full.
    oldest: usize,
    /// Whether a position stands only once, with the highest target that it has had.
    keeps_best: bool,
    /// Where each position stands, if `keeps_best`.
    indices: FxHashMap<Position, usize>,
}

impl ReplayBuffer {
    fn new(capacity: usize, target: Target) -> Self {
        Self {
            examples: Vec::new(),
            capacity,
            oldest: 0,
            keeps_best: target == Target::BestResult,
            indices: FxHashMap::default(),
        }
    }

    fn add(&mut self, example: Example) {
        if let Some(&index) = self.indices.get(&example.position) {
            let known = &mut self.examples[index];
            known.target = known.target.max(example.target);
            return;
        }
        let index = if self.examples.len() < self.capacity {
            self.examples.push(example);
            self.examples.len() - 1
        } else {
            self.replace_oldest(example)
        };
        if self.keeps_best {
            self.indices.insert(example.position, index);
        }
    }

    /// Returns the index at which `example` now stands.
    fn replace_oldest(&mut self, example: Example) -> usize {
        let index = self.oldest;
        let forgotten = std::mem::replace(&mut self.examples[index], example);
        self.indices.remove(&forgotten.position);
        self.oldest = (index + 1) % self.capacity;
        index
    }

    /// So many examples at random, with replacement.
    fn draw(&self, count: usize, dice: &mut Dice) -> Vec<Example> {
        let draw_one = |_| self.examples[dice.below(self.examples.len())];
        (0..count).map(draw_one).collect()
    }

    fn save(&self, state: &mut Writer) {
        state.whole(self.examples.len() as u64);
        for example in &self.examples {
            state.position(example.position);
            state.float(example.target);
        }
        state.whole(self.oldest as u64);
    }

    /// It must be empty.
    fn restore(&mut self, state: &mut Reader<'_>) -> Result<()> {
        for _ in 0..state.whole()? {
            let position = state.position()?;
            let target = state.float()?;
            self.add(Example { position, target });
        }
        self.oldest = state.whole()? as usize;
        Ok(())
    }
}
