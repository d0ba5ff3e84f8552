//! The `genetic` learner: it evolves one weight for each hole.
//!
//! In a generation each genome in turn plays `trials` games. The next generation keeps the fittest,
//! and breeds the rest by tournament selection, uniform crossover and mutation.

use std::ops::Range;

use super::model::linear_value;
use super::state::{Reader, Writer};
use super::{Environment, Learner, ValueFunction};
use crate::error::Result;
use crate::limits::Reserved;
use crate::policy::Dice;
use crate::sorting::SharedSort;

/// The chance that one weight of an offspring mutates.
const MUTATION_CHANCE: f64 = 0.25;
/// What a genome takes beside its weights.
const GENOME_OVERHEAD_BYTES: usize = 48;
/// Mutation does the exploring, so that fitness measures a genome's own play.
const NO_EXPLORATION: f64 = 0.0;

#[derive(Clone)]
struct Genome {
    weights: Vec<f32>,
    /// The sum of its rewards in this generation.
    fitness: f32,
}

pub struct GeneticLearner {
    /// The fittest of the last generation comes first.
    population: Vec<Genome>,
    /// The weights of the fittest that has played all its trials in the latest generation.
    best_weights: Vec<f32>,
    dice: Dice,
    _reserved: Reserved,
}

impl GeneticLearner {
    pub fn new(environment: &Environment<'_>) -> Result<Self> {
        let holes = environment.states.board.size();
        let genomes = environment.settings.population;
        let genome_bytes = holes * size_of::<f32>() + GENOME_OVERHEAD_BYTES;
        let reserved = environment.limits.reserve(genomes * genome_bytes)?;

        let mut dice = environment.private_dice();
        let random_genome = |_| Genome {
            weights: (0..holes).map(|_| roughly_normal(&mut dice)).collect(),
            fitness: 0.0,
        };
        Ok(Self {
            population: (0..genomes).map(random_genome).collect(),
            best_weights: vec![0.0; holes],
            dice,
            _reserved: reserved,
        })
    }

    /// Takes the weights of this member of the population, if it has beaten all before it.
    fn keep_if_best(&mut self, member: usize) {
        let genome = &self.population[member];
        let earlier = &self.population[..member];
        if earlier.iter().all(|rival| rival.fitness < genome.fitness) {
            self.best_weights.clone_from(&genome.weights);
        }
    }

    /// Keeps the fittest, and fills the rest with mutated crosses of tournament winners.
    fn breed(&mut self, mutation_size: f32) {
        self.population
            .order_by(|a, b| b.fitness.total_cmp(&a.fitness));
        let ranked = self.population.clone();
        let dice = &mut self.dice;
        for offspring in &mut self.population[1..] {
            let parents = [tournament(&ranked, dice), tournament(&ranked, dice)];
            for (hole, weight) in offspring.weights.iter_mut().enumerate() {
                let parent = parents[dice.below(parents.len())];
                *weight = parent.weights[hole];
                if dice.fraction() < MUTATION_CHANCE {
                    *weight += mutation_size * roughly_normal(dice);
                }
            }
        }
        for genome in &mut self.population {
            genome.fitness = 0.0;
        }
    }
}

impl Learner for GeneticLearner {
    fn play_round(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()> {
        let genomes = self.population.len();
        let trials = environment.settings.trials as u64;
        for game in games {
            let member = (game / trials % genomes as u64) as usize;
            let genome = &mut self.population[member];
            let value_of = |child| linear_value(&genome.weights, child);
            let episode = environment.play(game, NO_EXPLORATION, value_of);
            genome.fitness += episode.reward;

            let was_last_trial = (game + 1) % trials == 0;
            if was_last_trial {
                self.keep_if_best(member);
                if member + 1 == genomes {
                    self.breed(environment.settings.mutation as f32);
                }
            }
        }
        Ok(())
    }

    fn value_function(&self) -> ValueFunction {
        ValueFunction::Genetic(self.best_weights.clone())
    }

    fn save(&self, state: &mut Writer) {
        for genome in &self.population {
            state.floats(&genome.weights);
            state.float(genome.fitness);
        }
        state.floats(&self.best_weights);
        state.dice(&self.dice);
    }

    fn restore(&mut self, environment: &Environment<'_>, state: &mut Reader<'_>) -> Result<()> {
        for genome in &mut self.population {
            state.floats(&mut genome.weights)?;
            genome.fitness = state.float()?;
        }
        state.floats(&mut self.best_weights)?;
        self.dice = state.dice(environment.seed)?;
        Ok(())
    }
}

/// The fitter of two that are drawn from `ranked`, in which the fittest comes first.
fn tournament<'a>(ranked: &'a [Genome], dice: &mut Dice) -> &'a Genome {
    let one = dice.below(ranked.len());
    let other = dice.below(ranked.len());
    &ranked[one.min(other)]
}

/// A sum of three uniform numbers, moved and scaled to have mean 0 and variance 1.
fn roughly_normal(dice: &mut Dice) -> f32 {
    let sum = dice.fraction() + dice.fraction() + dice.fraction();
    (2.0 * sum - 3.0) as f32
}
