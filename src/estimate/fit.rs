//! Fitting the guide to pilot walks, and choosing the width.
//!
//! A position is worth the sum of what its moves lead to, each times its share. So a round walks
//! forwards to find positions that matter, and then backwards: the guide of each level learns from
//! that of the level after it. This is fitted value iteration. No pilot needs to win, since the
//! deepest level that one reaches stands in for the goal, and the next round gets further.

use rayon::prelude::*;

use super::guide::{Guide, logarithm, rough_exp2, stage};
use super::level::{Kept, Level};
use super::step::{Edge, Walker};
use super::summary::spread;
use super::{Design, Target};
use crate::error::Result;
use crate::game::{Position, Problem};
use crate::limits::{Charged, Limits};
use crate::policy::{Dice, Seed};

/// Pilots that walk with the same guide, side by side.
const PILOTS_PER_ROUND: u64 = 2;
/// Rounds before the pilots are judged, and widened if they disagree.
const ROUNDS_PER_WIDTH: u64 = 8;
const NARROWEST_PILOT: u64 = 1 << 8;
const WIDEST_PILOT: u64 = 1 << 16;
/// The guide has settled once the pilots' standard deviation is this share of their mean.
const SETTLED_SPREAD: f64 = 0.35;
/// Counted walks are so many times as wide as the last pilots.
const WIDER_THAN_PILOTS: u64 = 4;
/// Pilots for walks of a given width are at most so many times as wide.
const PILOTS_OVER_GIVEN_WIDTH: u64 = 16;
/// A problem whose levels are no wider is walked exactly.
const EXACT_WIDTH: u64 = 1 << 16;
/// No walk is wider unless it is asked to be.
const WIDEST: u64 = 1 << 20;
/// The size of AdaGrad's steps.
const LEARNING_RATE: f32 = 0.3;
/// AdaGrad's sums start from this, which keeps the first steps small.
const FIRST_SQUARES: f32 = 4.0;
/// A position that is worth more than so many times its guess teaches no more for that.
const MOST_SURPRISE: f64 = 10.0;
/// The bytes that a walk needs for each move out of a level, with room for its lists to grow.
const BYTES_PER_MOVE: u64 = 128;
/// The bytes that a pilot keeps of each move.
const BYTES_PER_TRACED_MOVE: u64 = 24;

/// Fits a guide and chooses a width, unless one is given. The design depends on the seed and, if
/// memory is short, on its budget; never on the threads, the clock or the machine.
pub fn fit(
    problem: &Problem,
    target: Target<'_>,
    seed: u64,
    width: Option<u64>,
    limits: &Limits,
) -> Result<Design> {
    let walker = Walker::new(problem, target, limits)?;
    let given = width.map(|width| width.max(1));
    let widest = given.unwrap_or(room_for_width(problem, limits).min(WIDEST));
    let exact_width = given.unwrap_or(widest.min(EXACT_WIDTH));
    if fits_unthinned(&walker, exact_width)? {
        return Ok(Design {
            width: exact_width,
            widest: exact_width,
            is_settled: true,
            is_exact: true,
            pilots: Vec::new(),
            guide: Guide::default(),
        });
    }

    let widest_pilot = room_for_pilots(problem, limits)
        .min(WIDEST_PILOT)
        .min(widest.saturating_mul(PILOTS_OVER_GIVEN_WIDTH));
    let mut learner = Learner::new(&walker, seed);
    let mut pilot_width = NARROWEST_PILOT.min(widest_pilot);
    loop {
        let mut pilots = Vec::new();
        for _ in 0..ROUNDS_PER_WIDTH {
            pilots.extend(learner.round(pilot_width)?);
        }
        let is_settled = spread(&pilots).is_some_and(|spread| spread <= SETTLED_SPREAD);
        if is_settled || 2 * pilot_width > widest_pilot {
            return Ok(Design {
                width: given.unwrap_or((pilot_width * WIDER_THAN_PILOTS).min(widest)),
                widest,
                is_settled,
                is_exact: false,
                pilots,
                guide: learner.guide.rounded(),
            });
        }
        pilot_width *= 2;
    }
}

/// About the most moves that the positions of a level have on average.
fn moves_per_position(problem: &Problem) -> u64 {
    (problem.board().lines().count() as u64 / 3).max(1)
}

/// The width of the widest walk that the memory has room for.
pub fn room_for_width(problem: &Problem, limits: &Limits) -> u64 {
    power_of_two_within(limits.memory() / (moves_per_position(problem) * BYTES_PER_MOVE))
}

/// The same for a round of pilots, which keep all their levels.
fn room_for_pilots(problem: &Problem, limits: &Limits) -> u64 {
    let levels = problem.start().pegs() as u64;
    let per_move = BYTES_PER_MOVE + levels * BYTES_PER_TRACED_MOVE;
    let per_position = PILOTS_PER_ROUND * moves_per_position(problem) * per_move;
    power_of_two_within(limits.memory() / per_position)
}

/// Rounding down keeps a small change in the free memory from changing a design.
fn power_of_two_within(number: u64) -> u64 {
    1 << number.max(1).ilog2()
}

/// Whether a walk of this width has nothing to thin.
fn fits_unthinned(walker: &Walker<'_>, width: u64) -> Result<bool> {
    let mut level = walker.first_level()?;
    let mut next = Level::default();
    while level.goes_on() {
        if level.len() as u64 > width {
            return Ok(false);
        }
        walker.step(&level, &mut next, None)?;
        std::mem::swap(&mut level, &mut next);
    }
    Ok(true)
}

/// What a pilot met in one level.
struct Trace {
    /// All the positions, before thinning.
    positions: Charged<Vec<Position>>,
    kept: Charged<Vec<Kept>>,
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
    worth: f64,
}

struct Learner<'a> {
    walker: &'a Walker<'a>,
    seed: u64,
    rounds: u64,
    guide: Guide,
    /// For each entry of the guide, the sum of its squared gradients.
    squares: Vec<Vec<f32>>,
}

impl<'a> Learner<'a> {
    fn new(walker: &'a Walker<'a>, seed: u64) -> Self {
        let guide = Guide::blank(walker);
        Self {
            walker,
            // The counted walks must not draw the numbers that their guide was fitted to.
            seed: Seed::mix(!seed),
            rounds: 0,
            squares: guide.tables.clone(),
            guide,
        }
    }

    /// Walks some pilots and learns from them. Returns their estimates.
    fn round(&mut self, width: u64) -> Result<Vec<f64>> {
        let first = self.rounds * (PILOTS_PER_ROUND + 1);
        self.rounds += 1;
        let mut pilots: Vec<Pilot> = (first..first + PILOTS_PER_ROUND)
            .into_par_iter()
            .map(|index| self.pilot(width, Dice::new(self.seed, index)))
            .collect::<Result<_>>()?;
        let mut dice = Dice::new(self.seed, first + PILOTS_PER_ROUND);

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
            let guide = self.guide.at(walker, level.pegs);
            let mut trace = Trace {
                positions: Charged::default(),
                kept: level.choose(width, &guide, &mut dice, walker.limits)?,
                edges: Charged::default(),
            };
            trace.positions.make_room(level.len(), walker.limits)?;
            let positions = level.nodes.iter().map(|node| node.state.position);
            trace.positions.extend(positions);
            level.keep(&trace.kept);
            walker.step(&level, &mut next, Some(&mut trace.edges))?;
            pilot.levels.push(trace);
            std::mem::swap(&mut level, &mut next);
        }
        Ok(pilot)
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

    /// Moves the guide of a level towards the worths of `examples`, by a pass of AdaGrad on the loss
    /// of gamma regression. Only ratios matter, so the worths are first brought to the scale of the
    /// guide. Returns the factor that does so.
    fn learn(&mut self, pegs: usize, mut examples: Vec<Example>, dice: &mut Dice) -> f64 {
        let windows = &self.walker.windows;
        let table = &mut self.guide.tables[stage(pegs)];
        let squares = &mut self.squares[stage(pegs)];
        let ratio = |table: &[f32], example: &Example| {
            example.worth / rough_exp2(logarithm(windows, table, example.position))
        };
        let ratios: f64 = examples.iter().map(|example| ratio(table, example)).sum();
        if !ratios.is_normal() {
            return 1.0;
        }
        let scale = examples.len() as f64 / ratios;
        for last in (1..examples.len()).rev() {
            examples.swap(last, dice.bits() as u32 as usize % (last + 1));
        }
        for example in &examples {
            let surprise = (scale * ratio(table, example)).min(MOST_SURPRISE);
            let gradient = surprise as f32 - 1.0;
            windows.each_entry(example.position, |entry| {
                squares[entry] += gradient * gradient;
                table[entry] += LEARNING_RATE * gradient / (FIRST_SQUARES + squares[entry]).sqrt();
            });
        }
        scale
    }

    /// Takes the last level off `pilot`, and sets the worths of its positions: those of `examples`
    /// for the ones that were kept, and the guide's guess for the others.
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
        let guide = self.guide.at(self.walker, pegs);
        guide.extend(&mut pilot.worths, &trace.positions, |&at| at, 1.0);
        for (kept, example) in trace.kept.iter().zip(examples) {
            pilot.worths[kept.index as usize] = scale * example.worth;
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
        let example = |kept: &Kept| Example {
            position: trace.positions[kept.index as usize],
            worth: 0.0,
        };
        let mut examples: Vec<Example> = trace.kept.iter().map(example).collect();
        for edge in trace.edges.iter() {
            let worth = self.worths[edge.child as usize];
            examples[edge.parent as usize].worth += f64::from(edge.share) * worth;
        }
        examples
    }
}
