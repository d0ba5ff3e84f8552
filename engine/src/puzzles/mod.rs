//! Making puzzles: positions that can be won, measured exactly and spread over five grades.
//!
//! `endings` lists the small positions that can be won, `breeding` goes on from there with some of
//! each grade, and `gauge` measures. A search that finds too few is made again, wider, until it has
//! seen all that exist.

mod breeding;
mod endings;
mod gauge;
mod generation;
mod grade;
#[cfg(test)]
mod tests;

pub use gauge::GradedPuzzle;
pub use grade::{GAMES_PER_WIN, GRADES};

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Board, Problem};
use crate::limits::Limits;
use crate::sorting::SharedSort;
use breeding::Breeder;
use gauge::Gauge;
use generation::{Candidate, Generation};

/// The candidates that are kept for each puzzle, so that few puzzles are close kin.
const CANDIDATES_PER_PUZZLE: usize = 2;
/// With fewer of each grade, the rare ones die out.
const LEAST_WIDTH: usize = 32;
const WIDENING: usize = 4;
/// From this size on, a narrow search first finds out whether it can be measured at all.
const DOUBTFUL_SIZE: usize = 22;
const SCOUTING_WIDTH: usize = 4;
/// No wider search begins after so many positions: if a grade lacks its share, and if there are too
/// few in all.
const EFFORT_FOR_SPREAD: u64 = 2_000_000;
const EFFORT_FOR_COUNT: u64 = 50_000_000;

/// The puzzles that are wanted.
#[derive(Clone, Debug)]
pub struct Order {
    /// Their numbers of pegs.
    pub sizes: RangeInclusive<usize>,
    pub count: usize,
    /// Whether each must have just one solution.
    pub is_unique: bool,
    pub seed: u64,
}

pub struct PuzzleSet {
    /// From easy to hard.
    pub puzzles: Vec<GradedPuzzle>,
    /// Whether it is known that no others exist.
    pub is_all: bool,
}

/// Those of the `sizes` that leave a hole of `board` empty. There must be one.
pub fn sizes_on(board: &Board, sizes: &RangeInclusive<usize>) -> Result<RangeInclusive<usize>> {
    let (&least, &most) = (sizes.start(), sizes.end());
    let largest = bounds::PUZZLE_PEGS.min(board.size() - 1);
    if least < 2 || least > most.min(largest) || most > bounds::PUZZLE_PEGS {
        let pegs = if least < 2 || least > largest {
            least
        } else {
            most
        };
        let message = format!("a puzzle on {} cannot have {pegs} pegs", board.name());
        return Err(Error::input(message).help(format!("give a `size` within 2..{largest}")));
    }
    Ok(least..=most.min(largest))
}

/// Puzzles with the board and the goal of `problem`, of which no two are images of each other.
pub fn make(problem: &Problem, order: &Order, limits: &Limits) -> Result<PuzzleSet> {
    let sizes = sizes_on(problem.board(), &order.sizes)?;
    let mut breeder = Breeder::new(problem, order.is_unique, order.seed, limits);
    if *sizes.end() >= DOUBTFUL_SIZE {
        breeder.climb(&sizes, SCOUTING_WIDTH)?;
    }
    let share = order.count / GRADES;
    let of_each_size = share.div_ceil(sizes.clone().count());
    let mut width = LEAST_WIDTH.max(CANDIDATES_PER_PUZZLE * of_each_size);
    loop {
        let generations = breeder.climb(&sizes, width)?;
        let supply = supply(&generations);
        let found: usize = supply.iter().sum();
        let is_whole = generations.iter().all(|generation| !generation.is_partial);
        let is_worth_widening = if found < order.count {
            width < order.count || breeder.effort < EFFORT_FOR_COUNT
        } else {
            supply.iter().any(|&own| own < share) && breeder.effort < EFFORT_FOR_SPREAD
        };
        if is_whole || !is_worth_widening {
            let chosen = spread(&generations, order.count);
            return Ok(PuzzleSet {
                puzzles: measure(problem, &breeder, &chosen, limits)?,
                is_all: is_whole && found <= order.count,
            });
        }
        width = width.saturating_mul(WIDENING);
    }
}

/// One puzzle with the board and the goal of `problem`, and a number of pegs among `sizes`. It is of
/// the given `grade`, from 1 to 5, or else of the nearest that a short search finds.
///
/// ```
/// # use peglab_engine::{Limits, Problem, deal};
/// let problem = Problem::parse("english", "centre", "centre")?;
/// let puzzle = deal(&problem, 8..=12, 3, 0, &Limits::default())?;
/// assert_eq!(puzzle.grade, 3);
/// assert_eq!(puzzle.solution.chains().count(), puzzle.fewest_chains);
/// # Ok::<(), peglab_engine::Error>(())
/// ```
///
/// # Errors
/// If there is no such grade, no puzzle of those sizes is found, or the work passes `limits`.
pub fn deal(
    problem: &Problem,
    sizes: RangeInclusive<usize>,
    grade: usize,
    seed: u64,
    limits: &Limits,
) -> Result<GradedPuzzle> {
    if !(1..=GRADES).contains(&grade) {
        let refusal = Error::input(format!("there is no grade {grade}"));
        return Err(refusal.help(format!("give one from 1 to {GRADES}")));
    }
    let sizes = sizes_on(problem.board(), &sizes)?;
    let mut breeder = Breeder::new(problem, false, seed, limits);
    let generations = breeder.climb(&sizes, LEAST_WIDTH)?;
    let mut choices = Vec::new();
    for generation in &generations {
        for (index, candidates) in generation.by_grade.iter().enumerate() {
            choices.extend(
                candidates
                    .first()
                    .map(|&one| (grade.abs_diff(index + 1), one)),
            );
        }
    }
    // Of the sizes, each is as likely as another.
    let rank = |&(miss, one): &(usize, Candidate)| (miss, breeder.lot(one.position).swap_bytes());
    let Some((_, chosen)) = choices.into_iter().min_by_key(rank) else {
        let message = format!(
            "no puzzle of that size was found on {}",
            problem.board().name()
        );
        return Err(Error::failed(message).help("ask for fewer pegs, or another goal"));
    };
    Ok(measure(problem, &breeder, &[chosen], limits)?.remove(0))
}

/// The candidates of each grade, over all sizes.
fn supply(generations: &[Generation]) -> [usize; GRADES] {
    std::array::from_fn(|index| {
        generations
            .iter()
            .map(|one| one.by_grade[index].len())
            .sum()
    })
}

/// Up to `count` candidates, from easy to hard. Each is of the grade that has the fewest so far, and
/// within that of the size that has.
fn spread(generations: &[Generation], count: usize) -> Vec<Candidate> {
    let mut of_grade = [0; GRADES];
    let mut of_size = vec![0; generations.len()];
    let mut taken = vec![[0; GRADES]; generations.len()];
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let cells =
            (0..generations.len()).flat_map(|size| (0..GRADES).map(move |grade| (size, grade)));
        let next = cells
            .filter(|&(size, grade)| taken[size][grade] < generations[size].by_grade[grade].len())
            .min_by_key(|&(size, grade)| (of_grade[grade], of_size[size], taken[size][grade]));
        let Some((size, grade)) = next else {
            break;
        };
        chosen.push(generations[size].by_grade[grade][taken[size][grade]]);
        taken[size][grade] += 1;
        of_grade[grade] += 1;
        of_size[size] += 1;
    }
    chosen.order_by(|one, other| {
        let by_size = one.position.pegs().cmp(&other.position.pegs());
        other.chance.total_cmp(&one.chance).then(by_size)
    });
    chosen
}

/// Each of the `chosen`, in a random one of its images: the least ones all lean to the top.
fn measure(
    problem: &Problem,
    breeder: &Breeder<'_>,
    chosen: &[Candidate],
    limits: &Limits,
) -> Result<Vec<GradedPuzzle>> {
    limits.progress.begin("measuring", chosen.len() as u64);
    let symmetries = breeder.endings.group.members();
    let new_gauge = || Gauge::new(&breeder.endings, usize::MAX, limits);
    let measure = |gauge: &mut Gauge<'_>, one: &Candidate| {
        let turn = breeder.lot(one.position) % symmetries.len() as u64;
        let position = symmetries[turn as usize].of(one.position);
        let own = Problem::new(problem.board().clone(), position, problem.goal())?;
        let puzzle = gauge.measure(own, one.chance)?;
        limits.progress.advance(1);
        Ok(puzzle)
    };
    chosen.par_iter().map_init(new_gauge, measure).collect()
}
