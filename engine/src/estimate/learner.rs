//! Teaching the guide by pilot walks.
//!
//! A position is worth the sum of what its moves lead to, each times its share. So a round walks
//! forwards to find positions that matter, and then backwards: the guide of each level learns from
//! the worths of the level after it. This is fitted value iteration. No pilot needs to win, since the
//! deepest level that one reaches stands in for the goal, and the next round gets further.

use rayon::prelude::*;

use super::guide::{Guide, rough_exp2, stage};
use super::level::{Kept, Level};
use super::merit::{Scout, merits};
use super::primer::{first_guide, shuffle};
use super::step::{Edge, Walker};
use super::tracks::{Sighting, keep_best};
use crate::error::Result;
use crate::game::Position;
use crate::limits::{Charged, Reserved};
use crate::policy::{Dice, Seed};

/// Pilots that walk with the same guide, side by side.
pub const PILOTS_PER_ROUND: u64 = 2;
/// The size of AdaGrad's steps.
const LEARNING_RATE: f32 = 0.3;
/// AdaGrad's sums start from this, which keeps the first steps small.
const FIRST_SQUARES: f32 = 20.0;
/// Each lesson keeps this share of those sums, since the worths change as the guide improves.
const SQUARES_KEPT: f32 = 0.97;
/// No gradient is steeper, so that no sum overflows.
const STEEPEST: f64 = 1000.0;
/// The share of the way that the guide follows its draft after a round, which evens out the noise.
const FOLLOWING: f32 = 0.5;
/// The error in the guess for a position that was kept stands for the errors of at most so many.
/// With no bound the worths would be unbiased but noisy; with 1, steady but slow to carry news.
const MOST_REPRESENTED: f64 = 4.0;
/// The most positions of a level whose worth is remembered.
const MOST_TRACKS: usize = 512;

/// What a pilot met in one level.
struct Trace {
    /// All the positions, before thinning.
    positions: Charged<Vec<Position>>,
    kept: Charged<Vec<Kept>>,
    /// The weights of those, after thinning.
    weights: Charged<Vec<f64>>,
    /// From those that were kept to the positions of the next level.
    edges: Charged<Vec<Edge>>,
}

struct Pilot {
    /// From the start on. None is empty.
    levels: Vec<Trace>,
    /// Its estimate of the target.
    value: f64,
    /// On the way back, the worth of each position of the level that was last taken off.
    worths: Charged<Vec<f64>>,
}

/// A position, and what it seems to be worth one move later.
#[derive(Clone, Copy)]
struct Example {
    position: Position,
    weight: f64,
    worth: f64,
}

pub struct Learner<'a> {
    walker: &'a Walker<'a>,
    seed: u64,
    rounds: u64,
    /// What the pilots go by: a moving average of the drafts.
    pub guide: Guide,
    /// What they go by beside it. It has no tracks, so that each pilot must find its own wins.
    pub scout: Option<Scout>,
    /// With a scout, the best positions that any pilot has won from, by the number of pegs.
    pub sightings: Vec<Vec<Sighting>>,
    /// What each lesson changes.
    draft: Guide,
    /// For each entry of the draft, the sum of its squared gradients.
    squares: Vec<Vec<f32>>,
    _memory: Reserved,
}

impl<'a> Learner<'a> {
    /// Begins with what so many `backward_games` teach.
    pub fn new(
        walker: &'a Walker<'a>,
        scout: Option<Scout>,
        seed: u64,
        backward_games: u64,
    ) -> Result<Self> {
        // The counted walks must not draw the numbers that their guide was fitted to.
        let seed = Seed::mix(!seed);
        // The guide, its draft and their squares, and a scout's guide.
        let guides = 3 + usize::from(scout.is_some());
        let memory = walker.limits.reserve(guides * Guide::bytes(walker))?;
        let guide = first_guide(walker, backward_games, &mut Dice::new(seed, u64::MAX))?;
        Ok(Self {
            walker,
            seed,
            rounds: 0,
            draft: guide.clone(),
            guide,
            scout,
            sightings: vec![Vec::new(); walker.problem.start().pegs() + 1],
            squares: Guide::blank(walker).tables,
            _memory: memory,
        })
    }

    /// Walks some pilots and learns from them. Returns their estimates.
    pub fn round(&mut self, width: u64) -> Result<Vec<f64>> {
        let first = self.rounds * (PILOTS_PER_ROUND + 1);
        self.rounds += 1;
        let mut pilots: Vec<Pilot> = (first..first + PILOTS_PER_ROUND)
            .into_par_iter()
            .map(|index| self.pilot(width, Dice::new(self.seed, index)))
            .collect::<Result<_>>()?;
        let mut dice = Dice::new(self.seed, first + PILOTS_PER_ROUND);
        if self.scout.is_some() {
            let most = MOST_TRACKS.min(width as usize);
            let sightings = self.sightings.len() * most;
            let _memory = self
                .walker
                .limits
                .reserve(sightings * size_of::<Sighting>())?;
            for pilot in &pilots {
                self.note_wins(pilot, most)?;
            }
        }

        // A level's examples are held twice: pilot by pilot, and shuffled together.
        let examples = 2 * PILOTS_PER_ROUND as usize * width as usize;
        let _memory = self
            .walker
            .limits
            .reserve(examples * size_of::<Example>())?;
        let deepest = pilots.iter().map(|pilot| pilot.levels.len()).max();
        let deepest = deepest.unwrap_or(0);
        let is_won = pilots.iter().any(|pilot| pilot.value > 0.0);
        for depth in (0..deepest).rev() {
            let pegs = self.walker.problem.start().pegs() - depth;
            let mut here: Vec<&mut Pilot> = pilots.iter_mut().collect();
            here.retain(|pilot| pilot.levels.len() > depth);
            let mut examples: Vec<Vec<Example>> =
                here.par_iter().map(|pilot| pilot.examples()).collect();
            if depth + 1 == deepest {
                for example in examples.iter_mut().flatten() {
                    example.worth = self.final_worth(example.position, is_won);
                }
            }
            let scale = self.learn(pegs, examples.concat(), &mut dice);
            here.par_iter_mut()
                .zip(&examples)
                .try_for_each(|(pilot, examples)| self.step_back(pilot, pegs, examples, scale))?;
        }
        let drafts = self.draft.tables.iter().flatten();
        for (entry, draft) in self.guide.tables.iter_mut().flatten().zip(drafts) {
            *entry += FOLLOWING * (draft - *entry);
        }
        Ok(pilots.iter().map(|pilot| pilot.value).collect())
    }

    fn pilot(&self, width: u64, mut dice: Dice) -> Result<Pilot> {
        let walker = self.walker;
        let mut pilot = Pilot {
            levels: Vec::new(),
            value: 0.0,
            worths: Charged::default(),
        };
        let mut level = walker.first_level()?;
        let mut next = Level::default();
        while level.len() > 0 {
            pilot.value = level.won(walker.problem);
            let merits = || merits(walker, &level, &self.guide, self.scout.as_ref());
            let width = walker.width_at(width, level.pegs);
            let mut trace = Trace {
                positions: Charged::default(),
                kept: level.choose(width, merits, &mut dice, walker.limits)?,
                weights: Charged::default(),
                edges: Charged::default(),
            };
            trace.positions.make_room(level.len(), walker.limits)?;
            let positions = level.nodes.iter().map(|node| node.position);
            trace.positions.extend(positions);
            level.keep(&trace.kept);
            trace.weights.make_room(level.len(), walker.limits)?;
            trace
                .weights
                .extend(level.nodes.iter().map(|node| node.weight));
            walker.step(&level, &mut next, Some(&mut trace.edges))?;
            pilot.levels.push(trace);
            std::mem::swap(&mut level, &mut next);
        }
        Ok(pilot)
    }

    /// Follows the wins of `pilot` back to the start, and keeps the `most` sightings of each level.
    fn note_wins(&mut self, pilot: &Pilot, most: usize) -> Result<()> {
        let Walker {
            problem, limits, ..
        } = self.walker;
        let mut later = Charged::<Vec<f64>>::default();
        for (depth, trace) in pilot.levels.iter().enumerate().rev() {
            let mut worths = Charged::<Vec<f64>>::default();
            worths.make_room(trace.positions.len(), limits)?;
            worths.extend(
                trace
                    .positions
                    .iter()
                    .map(|&at| f64::from(problem.is_won(at))),
            );
            for edge in trace.edges.iter() {
                let parent = trace.kept[edge.parent as usize].index as usize;
                worths[parent] += f64::from(edge.share) * later[edge.child as usize];
            }

            let _memory = limits.reserve(2 * trace.kept.len() * size_of::<Sighting>())?;
            let sighting = |(kept, weight): (&Kept, &f64)| Sighting {
                position: trace.positions[kept.index as usize],
                worth: worths[kept.index as usize],
                wins: weight * worths[kept.index as usize],
            };
            let seen = trace.kept.iter().zip(trace.weights.iter()).map(sighting);
            let sightings = &mut self.sightings[problem.start().pegs() - depth];
            sightings.extend(seen.filter(|seen| seen.wins > 0.0));
            keep_best(sightings, most);
            later = worths;
        }
        Ok(())
    }

    /// The worth of a position of the deepest level. Until a pilot wins, one is better the nearer
    /// its pegs are to a hole where a win may end.
    fn final_worth(&self, position: Position, is_won: bool) -> f64 {
        let problem = self.walker.problem;
        if is_won {
            return f64::from(problem.is_won(position));
        }
        let distance = |finish| -> f64 {
            let of_peg = |peg| {
                problem
                    .board()
                    .squared_distance(peg, Position::only(finish))
            };
            position.holes().map(|peg| of_peg(peg).sqrt()).sum()
        };
        let distances = self.walker.finishes.holes().map(distance);
        rough_exp2(-distances.fold(f64::INFINITY, f64::min) as f32)
    }

    /// Moves the draft of a level towards the worths of `examples`, by a pass of AdaGrad on the loss
    /// of Poisson regression. Only ratios matter, so the worths are brought to the scale of the
    /// draft. Returns the factor that does so afterwards.
    fn learn(&mut self, pegs: usize, mut examples: Vec<Example>, dice: &mut Dice) -> f64 {
        let windows = &self.walker.windows;
        let table = &mut self.draft.tables[stage(pegs)];
        let squares = &mut self.squares[stage(pegs)];
        let guess = |table: &[f32], example: &Example| {
            example.weight * rough_exp2(windows.sum(table, example.position))
        };
        let worth = |example: &Example| example.weight * example.worth;
        shuffle(&mut examples, dice);
        let all_guesses =
            |table: &[f32]| -> f64 { examples.iter().map(|example| guess(table, example)).sum() };
        let guessed = all_guesses(table);
        let found: f64 = examples.iter().map(worth).sum();
        if !(found.is_normal() && guessed.is_normal()) {
            return 0.0;
        }
        for square in squares.iter_mut() {
            *square *= SQUARES_KEPT;
        }
        for example in &examples {
            let error = worth(example) / found - guess(table, example) / guessed;
            let gradient = (error * examples.len() as f64).clamp(-STEEPEST, STEEPEST) as f32;
            windows.each_entry(example.position, |entry| {
                squares[entry] += gradient * gradient;
                table[entry] += LEARNING_RATE * gradient / (FIRST_SQUARES + squares[entry]).sqrt();
            });
        }
        all_guesses(table) / found
    }

    /// Takes the last level off `pilot`, and sets the worths of its positions: the draft's guesses,
    /// corrected by `examples` for those that were kept.
    fn step_back(
        &self,
        pilot: &mut Pilot,
        pegs: usize,
        examples: &[Example],
        scale: f64,
    ) -> Result<()> {
        let Some(trace) = pilot.levels.pop() else {
            return Ok(());
        };
        let limits = self.walker.limits;
        limits.progress.check_running()?;
        pilot.worths.clear();
        pilot.worths.make_room(trace.positions.len(), limits)?;
        let guide = self.draft.at(self.walker, pegs);
        guide.extend(&mut pilot.worths, &trace.positions, |&at| at, 1.0);
        for (kept, example) in trace.kept.iter().zip(examples) {
            let represented = (1.0 / kept.chance).min(MOST_REPRESENTED);
            let worth = &mut pilot.worths[kept.index as usize];
            *worth += represented * (scale * example.worth - *worth);
        }
        Ok(())
    }
}

impl Pilot {
    /// The positions that were kept of its last level, each worth what its moves lead to.
    fn examples(&self) -> Vec<Example> {
        let Some(trace) = self.levels.last() else {
            return Vec::new();
        };
        let example = |(kept, &weight): (&Kept, &f64)| Example {
            position: trace.positions[kept.index as usize],
            weight,
            worth: 0.0,
        };
        let kept = trace.kept.iter().zip(trace.weights.iter());
        let mut examples: Vec<Example> = kept.map(example).collect();
        for edge in trace.edges.iter() {
            let worth = self.worths[edge.child as usize];
            examples[edge.parent as usize].worth += f64::from(edge.share) * worth;
        }
        // A correction can overshoot.
        for example in &mut examples {
            example.worth = example.worth.max(0.0);
        }
        examples
    }
}
