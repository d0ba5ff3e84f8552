//! The `network` learner: a value network that replays the positions it has met.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::net::{Floats, Net, Pass, add_scaled, logistic};
use super::settings::Target;
use super::{Environment, Episode, Learned, Learner};
use crate::error::Result;
use crate::game::Position;
use crate::limits::Reserved;
use crate::policy::Dice;

/// Examples whose gradient one task adds up. It is fixed, so that threads change no sum.
const CHUNK: usize = 128;

pub struct Network {
    net: Net,
    adam: Adam,
    memory: ReplayBuffer,
    dice: Dice,
    /// Examples that are due to be replayed, short of a whole batch.
    owed: f64,
    _memory: Reserved,
}

/// The latest examples, each a position with its target.
#[derive(Default)]
struct ReplayBuffer {
    examples: Vec<(Position, f32)>,
    oldest: usize,
    /// Where each position stands, when its best result is what counts.
    places: FxHashMap<Position, usize>,
}

impl Network {
    pub fn new(environment: &Environment<'_>) -> Result<Self> {
        let settings = environment.settings;
        let widths = [
            &[environment.problem.board().size()],
            &settings.hidden[..],
            &[1],
        ]
        .concat();
        let size = Net::size(&widths);
        let examples = (settings.memory as u64)
            .min(environment.games * environment.problem.outcomes() as u64)
            as usize;
        let _memory = environment
            .limits
            .reserve(4 * size * (5 + settings.batch / CHUNK) + 64 * examples)?;
        let mut dice = environment.private_dice();
        let adam = Adam {
            means: vec![0.0; size],
            squares: vec![0.0; size],
            decayed: (1.0, 1.0),
        };
        Ok(Self {
            net: Net::new(widths, &mut dice),
            adam,
            memory: ReplayBuffer::default(),
            dice,
            owed: 0.0,
            _memory,
        })
    }

    fn examples(&self, environment: &Environment<'_>, game: u64) -> Vec<(Position, f32)> {
        let (settings, mut pass) = (environment.settings, Pass::default());
        let Episode { visits, reward } = environment.view.cpu.run(
            #[inline(always)]
            || {
                environment.play(
                    game,
                    settings.explore,
                    #[inline(always)]
                    |child| self.net.forward(environment.view.of(child), &mut pass),
                )
            },
        );
        let mut target = reward;
        let examples = visits.iter().rev().map(|visit| {
            if let (Target::BestChild, Some(best)) = (settings.target, visit.best_child) {
                let trace = if visit.was_best {
                    settings.trace as f32
                } else {
                    0.0
                };
                // The game itself proves that the position is worth at least its reward.
                target = (trace * target + (1.0 - trace) * logistic(best)).max(reward);
            }
            (environment.view.of(visit.position), target)
        });
        examples.collect()
    }

    /// One step down the cross-entropy of a random batch.
    fn gradient_step(&mut self, environment: &Environment<'_>, rate: f32) {
        let (net, cpu, examples) = (&self.net, environment.view.cpu, &self.memory.examples);
        let batch: Vec<_> = (0..environment.settings.batch)
            .map(|_| examples[self.dice.below(examples.len())])
            .collect();
        let gradient_of = |chunk: &[(Position, f32)]| {
            let (mut gradient, mut pass) = (
                Floats::from_iter(64, net.parameters.iter().map(|_| 0.0)),
                Pass::default(),
            );
            cpu.run(
                #[inline(always)]
                || {
                    for &(position, target) in chunk {
                        let error = logistic(net.forward(position, &mut pass)) - target;
                        net.backward(error / batch.len() as f32, &mut pass, &mut gradient);
                    }
                },
            );
            gradient
        };
        let mut parts: Vec<Floats> = batch.par_chunks(CHUNK).map(gradient_of).collect();
        cpu.run(
            #[inline(always)]
            || {
                let (gradient, others) = parts.split_at_mut(1);
                for other in others {
                    add_scaled(&mut gradient[0], 1.0, other);
                }
                self.adam.step(&mut self.net.parameters, &gradient[0], rate);
            },
        );
    }
}

impl Learner for Network {
    fn learn_from(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()> {
        let settings = environment.settings;
        for first in games.clone().step_by(settings.round) {
            let count = (games.end - first).min(settings.round as u64) as usize;
            let played: Vec<_> = (0..count)
                .into_par_iter()
                .map(|game| self.examples(environment, first + game as u64))
                .collect();
            for example in played.into_iter().flatten() {
                self.memory.add(example, settings.target, settings.memory);
                self.owed += settings.replay;
            }
            let rate = settings.rate
                * (1.0 - (1.0 - settings.anneal) * first as f64 / environment.games as f64);
            while self.owed >= settings.batch as f64 {
                environment.limits.progress.check_running()?;
                self.owed -= settings.batch as f64;
                self.gradient_step(environment, rate as f32);
            }
            environment.report(count as u64)?;
        }
        Ok(())
    }

    fn learned(&self) -> Learned {
        Learned::Network(self.net.clone())
    }
}

impl ReplayBuffer {
    fn add(&mut self, (position, target): (Position, f32), kind: Target, capacity: usize) {
        if let Some(&place) = self.places.get(&position) {
            self.examples[place].1 = self.examples[place].1.max(target);
            return;
        }
        let place = if self.examples.len() < capacity {
            self.examples.push((position, target));
            self.examples.len() - 1
        } else {
            let (place, forgotten) = (
                self.oldest,
                std::mem::replace(&mut self.examples[self.oldest], (position, target)),
            );
            self.places.remove(&forgotten.0);
            self.oldest = (place + 1) % capacity;
            place
        };
        if kind == Target::BestResult {
            self.places.insert(position, place);
        }
    }
}

/// Kingma and Ba's optimiser.
struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    /// The two decay rates to the power of the steps taken.
    decayed: (f64, f64),
}

impl Adam {
    #[inline(always)]
    fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32) {
        self.decayed = (self.decayed.0 * 0.9, self.decayed.1 * 0.999);
        let rate = rate * ((1.0 - self.decayed.1).sqrt() / (1.0 - self.decayed.0)) as f32;
        for (((parameter, slope), mean), square) in parameters
            .iter_mut()
            .zip(gradient)
            .zip(&mut self.means)
            .zip(&mut self.squares)
        {
            // The tiny terms keep idle units out of the subnormal numbers, which are slow.
            *mean = 0.9 * *mean + 0.1 * slope + 1e-30;
            *square = 0.999 * *square + 0.001 * slope * slope + 1e-30;
            *parameter -= rate * *mean / (square.sqrt() + 1e-8);
        }
    }
}
