//! Playing backwards, with some positions of every grade kept at each size.
//!
//! Plain backward play bunches: with 16 pegs nearly all that it finds is hard. But a position is
//! mostly of about the grade of the one that it was played back from, so each grade breeds its own:
//!
//! ```text
//!   pegs   grade 1   2   3   4   5
//!    9       *   *   *   *   *        drawn from the endings, which hold every position
//!            | \ | \ | \ | \ |
//!   10       *   *   *   *   *        moves are undone until each grade has `width` again
//! ```
//!
//! A chance is the mean of those after each move, so an easy position can only be played back from
//! another. They grow rare, and would die out. So the very easiest are kept too, and all their
//! offspring tried. Likewise a position with one solution leads only to others with one, so those
//! breed among themselves.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::endings::Endings;
use super::gauge::Gauge;
use super::generation::{Candidate, Generation, Offspring};
use super::grade::grade_of;
use crate::bounds;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Position, Problem};
use crate::limits::{Charged, Limits};
use crate::policy::Seed;
use crate::sorting::SharedSort;

/// A search from n pegs costs about 2^n, and so a level of the endings may be as large, up to this n.
const MOST_PEGS_THAT_PAY: usize = 19;
/// It may also have so many positions for each of the width, up to a limit.
const ENDINGS_PER_WIDTH: usize = 32;
const MOST_ENDINGS: usize = 3_500_000;
/// The easiest positions that are kept, for each of the width and at most.
const EASIEST_PER_WIDTH: usize = 4;
const MOST_EASIEST: usize = 2048;
/// An easy position leads to few others, so the search for them passes over one with more than these.
const POSITIONS_IF_EASY: usize = 1500;
/// The grades that they stock.
const EASY_GRADES: usize = 2;
/// From about here on, backward play at random runs out of moves to undo.
const CROWDED_SIZE: usize = 18;
/// To prefer more of those would favour the positions that take longest to measure.
const ENOUGH_HEIRS: usize = 3;
/// After so many positions, a generation that has plenty of candidates does without the rare grades.
const EFFORT_PER_WIDTH: u64 = 200_000;
const PLENTY_PER_WIDTH: usize = 2;
/// A size is given up once so many positions were too large to measure, if that is one in so many.
const MOST_TOO_LARGE: usize = 4;

#[derive(Default)]
struct Assessed {
    candidates: Vec<Candidate>,
    /// How many could not be measured.
    too_large: usize,
}

pub struct Breeder<'a> {
    problem: &'a Problem,
    pub endings: Endings<'a>,
    must_be_unique: bool,
    /// Decides every random order.
    salt: u64,
    limits: &'a Limits,
    /// The positions met so far, which no number of threads changes.
    pub effort: u64,
}

impl<'a> Breeder<'a> {
    pub fn new(problem: &'a Problem, must_be_unique: bool, seed: u64, limits: &'a Limits) -> Self {
        let goal = problem.goal().map_or(0, |hole| hole.number());
        Self {
            problem,
            endings: Endings::new(problem),
            must_be_unique,
            salt: Seed::new(seed).counter(goal as u64),
            limits,
            effort: 0,
        }
    }

    /// The generation of each of the `sizes`, with at most `width` candidates of each grade.
    pub fn climb(
        &mut self,
        sizes: &RangeInclusive<usize>,
        width: usize,
    ) -> Result<Vec<Generation>> {
        let (&least, &most) = (sizes.start(), sizes.end());
        let progress = &self.limits.progress;
        progress.begin("playing backwards", most as u64);
        let for_width = width.saturating_mul(ENDINGS_PER_WIDTH).min(MOST_ENDINGS);
        let level_size = for_width.max(1 << most.min(MOST_PEGS_THAT_PAY));
        self.endings.grow(most, level_size, self.limits)?;

        let first = least.min(self.endings.pegs());
        progress.advance(first as u64 - 1);
        let mut generations = Vec::new();
        for pegs in first..=most {
            let generation = match generations.last() {
                Some(parents) if pegs > self.endings.pegs() => {
                    let needs_heirs = (CROWDED_SIZE..most).contains(&pegs);
                    self.breed(parents, pegs, width, needs_heirs)?
                }
                _ => self.draw(pegs, width)?,
            };
            generations.push(generation);
            self.limits.check_positions(self.effort)?;
            progress.advance(1);
        }
        Ok(generations.split_off(least - first))
    }

    /// A random number that belongs to `position`.
    pub fn lot(&self, position: Position) -> u64 {
        Seed::mix(Seed::mix(position.digest()) ^ self.salt)
    }

    fn shuffle(&self, positions: &mut [Position]) {
        positions.sort_unstable_by_key(|&position| (self.lot(position), position));
    }

    /// A generation from the endings.
    fn draw(&mut self, pegs: usize, width: usize) -> Result<Generation> {
        let level = self.endings.level(pegs);
        let mut positions = Charged::<Vec<Position>>::default();
        positions.make_room(level.len(), self.limits)?;
        positions.extend(level.keys());
        self.shuffle(&mut positions);
        self.effort += level.len() as u64;

        let mut gauge = Gauge::new(&self.endings, usize::MAX, self.limits);
        let mut generation = Generation::default();
        for &position in positions.iter() {
            let chance = level[&position];
            if generation.room(grade_of(chance) - 1, width) == 0 {
                generation.is_partial = true;
            } else if gauge.assess(position, self.must_be_unique)?.is_some() {
                generation.add(Candidate { position, chance }, width, self.limits)?;
            }
        }
        if pegs == self.endings.pegs() {
            // Positive numbers are in the order of their bits.
            let _keys = self
                .limits
                .reserve(positions.len() * size_of::<(u64, usize)>())?;
            positions.sort_by_cached_key(|position| Reverse(level[position].to_bits()));
            for &position in positions.iter() {
                if generation.easiest.len() == room_for_easiest(width) {
                    break;
                }
                if let Some(chance) = gauge.assess(position, self.must_be_unique)? {
                    generation.easiest.push(Candidate { position, chance });
                }
            }
        }
        Ok(generation)
    }

    /// The generation of so many `pegs`, from that with one fewer. If it `needs_heirs`, the positions
    /// with enough moves to undo are tried first.
    fn breed(
        &mut self,
        parents: &Generation,
        pegs: usize,
        width: usize,
        needs_heirs: bool,
    ) -> Result<Generation> {
        let mut generation = Generation::default();
        let mut easiest = self.breed_easy(&parents.easiest)?;
        for &candidate in easiest
            .iter()
            .filter(|one| grade_of(one.chance) <= EASY_GRADES)
        {
            generation.add(candidate, width, self.limits)?;
        }
        easiest.order_by(|one, other| other.chance.total_cmp(&one.chance));
        easiest.truncate(room_for_easiest(width));
        generation.easiest = easiest;

        let mut untried = self.offspring(parents, &generation)?;
        if needs_heirs {
            for positions in &mut untried {
                let heirs = |position| self.endings.before(position).take(ENOUGH_HEIRS).count();
                positions.sort_by_cached_key(|&position| heirs(position));
            }
        }
        let mut tried = 0;
        let mut too_large = 0;
        let patience = self.effort + EFFORT_PER_WIDTH * width as u64;
        while self.effort < patience || generation.count() < PLENTY_PER_WIDTH * width {
            let batch = generation.next_batch(&mut untried, width);
            if batch.is_empty() {
                break;
            }
            tried += batch.len();
            let assessed = self.assess(&batch, bounds::PUZZLE_POSITIONS)?;
            for candidate in assessed.candidates {
                generation.add(candidate, width, self.limits)?;
            }
            too_large += assessed.too_large;
            if too_large >= MOST_TOO_LARGE.max(tried / MOST_TOO_LARGE) {
                return Err(self.too_large(pegs));
            }
        }
        let has_untried = untried.iter().any(|positions| !positions.is_empty());
        generation.is_partial |= parents.is_partial || has_untried || too_large > 0;
        for grade in &mut generation.by_grade {
            // Not by `lot` alone, which has just decided who was tried.
            grade.order_by_key(|candidate| Seed::mix(self.lot(candidate.position)));
        }
        Ok(generation)
    }

    /// The offspring of `parents` that are quickly measured, in a random order.
    fn breed_easy(&mut self, parents: &[Candidate]) -> Result<Vec<Candidate>> {
        let mut positions = Vec::new();
        for parent in parents {
            positions.extend(self.endings.before(parent.position));
        }
        self.shuffle(&mut positions);
        positions.dedup();
        Ok(self.assess(&positions, POSITIONS_IF_EASY)?.candidates)
    }

    /// Each position one move before the `parents` that is not `known`, in a random order.
    fn offspring(&self, parents: &Generation, known: &Generation) -> Result<Offspring> {
        let mut seen = Charged::<FxHashSet<Position>>::default();
        for grade in &known.by_grade {
            seen.make_room(grade.len(), self.limits)?;
            seen.extend(grade.iter().map(|candidate| candidate.position));
        }
        let mut offspring = Offspring::default();
        for (grade, positions) in parents.by_grade.iter().zip(&mut offspring) {
            for parent in grade.iter() {
                for position in self.endings.before(parent.position) {
                    seen.make_room(1, self.limits)?;
                    if seen.insert(position) {
                        positions.make_room(1, self.limits)?;
                        positions.push(position);
                    }
                }
            }
            self.shuffle(positions);
        }
        Ok(offspring)
    }

    /// Measures each position of a `batch` by a search of at `most` so many positions.
    fn assess(&mut self, batch: &[Position], most: usize) -> Result<Assessed> {
        let new_gauge = || Gauge::new(&self.endings, most, self.limits);
        let assess = |gauge: &mut Gauge<'_>, &position: &Position| {
            (gauge.assess(position, self.must_be_unique), gauge.effort())
        };
        let outcomes: Vec<_> = batch.par_iter().map_init(new_gauge, assess).collect();

        let mut assessed = Assessed::default();
        for (&position, (outcome, effort)) in batch.iter().zip(outcomes) {
            self.effort += effort;
            match outcome {
                Ok(Some(chance)) => assessed.candidates.push(Candidate { position, chance }),
                Ok(None) => {}
                Err(error) if error.kind() == ErrorKind::TooManyPositions => {
                    assessed.too_large += 1
                }
                Err(error) => return Err(error),
            }
        }
        Ok(assessed)
    }

    fn too_large(&self, pegs: usize) -> Error {
        let message = format!(
            "puzzles of {pegs} pegs on {} are too large to measure: many lead to more than {} million positions",
            self.problem.board().name(),
            bounds::PUZZLE_POSITIONS as f64 / 1e6
        );
        let fix = format!("give a `size` below {pegs}");
        Error::new(ErrorKind::TooManyPositions, message).help(fix)
    }
}

fn room_for_easiest(width: usize) -> usize {
    width.saturating_mul(EASIEST_PER_WIDTH).min(MOST_EASIEST)
}
