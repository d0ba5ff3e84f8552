//! The `genetic` learner: it evolves one weight for each hole.

use std::ops::Range;

use super::model::weigh_holes;
use super::{Environment, Learned, Learner};
use crate::error::Result;
use crate::limits::Reserved;
use crate::policy::Dice;

/// The chance that a child's weight mutates.
const MUTATIONS: f64 = 0.25;

#[derive(Clone)]
struct Genome {
    weights: Vec<f32>,
    /// The sum of its rewards in this generation.
    fitness: f32,
}

pub struct Genetic {
    /// The champion of the last generation comes first.
    population: Vec<Genome>,
    champion: Vec<f32>,
    dice: Dice,
    _memory: Reserved,
}

impl Genetic {
    pub fn new(environment: &Environment<'_>) -> Result<Self> {
        let (holes, mut dice) = (
            environment.problem.board().size(),
            environment.private_dice(),
        );
        let _memory = environment
            .limits
            .reserve(environment.settings.population * (4 * holes + 48))?;
        let genome = |_| Genome {
            weights: (0..holes).map(|_| noise(&mut dice)).collect(),
            fitness: 0.0,
        };
        Ok(Self {
            population: (0..environment.settings.population).map(genome).collect(),
            champion: vec![0.0; holes],
            dice,
            _memory,
        })
    }

    /// Keeps the fittest, and fills the rest with mutated crosses of tournament winners.
    fn breed(&mut self, mutation: f32) {
        self.population
            .sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        let (parents, dice) = (self.population.clone(), &mut self.dice);
        for child in &mut self.population[1..] {
            let pair = [(); 2]
                .map(|()| &parents[dice.below(parents.len()).min(dice.below(parents.len()))]);
            for (hole, weight) in child.weights.iter_mut().enumerate() {
                *weight = pair[dice.below(2)].weights[hole];
                if dice.fraction() < MUTATIONS {
                    *weight += mutation * noise(dice);
                }
            }
        }
        self.population
            .iter_mut()
            .for_each(|genome| genome.fitness = 0.0);
    }
}

impl Learner for Genetic {
    fn learn_from(&mut self, environment: &Environment<'_>, games: Range<u64>) -> Result<()> {
        let (size, trials) = (
            self.population.len() as u64,
            environment.settings.trials as u64,
        );
        for game in games {
            let member = (game / trials % size) as usize;
            let weights = &self.population[member].weights;
            self.population[member].fitness += environment
                .play(game, 0.0, |child| weigh_holes(weights, child))
                .reward;
            if (game + 1) % trials == 0 {
                let Genome { weights, fitness } = &self.population[member];
                if self.population[..member]
                    .iter()
                    .all(|earlier| earlier.fitness < *fitness)
                {
                    self.champion.clone_from(weights);
                }
                if member as u64 + 1 == size {
                    self.breed(environment.settings.mutation as f32);
                }
            }
            environment.report(1)?;
        }
        Ok(())
    }

    fn learned(&self) -> Learned {
        Learned::Genetic(self.champion.clone())
    }
}

/// Close to a standard normal number.
fn noise(dice: &mut Dice) -> f32 {
    (2.0 * (dice.fraction() + dice.fraction() + dice.fraction()) - 3.0) as f32
}
