//! The exact figures of one position, by searching forwards as far as the [`Endings`].
//!
//! Only the chance of random play needs the lost positions. The other figures follow the moves
//! that keep a chance above 0:
//!
//! ```text
//!   oo.o    1->3    ..oo    4->2    .o..      1 win, 1 solution, 2 chains
//! ```

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::endings::Endings;
use super::grade::grade_of;
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, Jump, Position, Problem};
use crate::limits::{Charged, Limits};
use crate::policy::Seed;

/// Solutions are counted up to here.
const MOST_SOLUTIONS: usize = 1000;

/// A position that can be won, with its exact figures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GradedPuzzle {
    /// The position, with its board and its goal.
    pub problem: Problem,
    /// From 1, where random play wins at least one game in 20, to 5, where it wins under one in 540.
    pub grade: usize,
    /// The chance that random play wins.
    pub random_probability: f64,
    /// The sequences of moves that win.
    pub wins: u128,
    /// The same, with those that make the same jumps in another order as one. `None` past 1,000.
    pub solutions: Option<usize>,
    /// The legal moves.
    pub first_moves: usize,
    /// Those after which it can still be won.
    pub winning_first_moves: usize,
    /// Its par: the chains of `solution`.
    pub fewest_chains: usize,
    /// A win in the fewest chains.
    pub solution: Game,
}

/// The wins from one position.
#[derive(Clone, Copy)]
struct Wins {
    count: u128,
    fewest_chains: usize,
    /// The pegs that can begin a win in so few chains.
    openers: Position,
}

impl Wins {
    /// The fewest chains of a win that begins with the `jump` that led here.
    fn chains_with(self, jump: Jump) -> usize {
        self.fewest_chains + usize::from(!self.openers.has_peg(jump.to))
    }
}

/// Measures one position after another, and keeps only its memory between them.
pub struct Gauge<'a> {
    endings: &'a Endings<'a>,
    /// A search that meets more ends in [`ErrorKind::TooManyPositions`].
    most_positions: usize,
    limits: &'a Limits,
    chances: Charged<FxHashMap<Position, f64>>,
    wins: Charged<FxHashMap<Position, Wins>>,
    /// Where the solutions of each position stand in `sums`.
    solutions: Charged<FxHashMap<Position, Range<usize>>>,
    /// A solution is the sum of the [`code`]s of its jumps, which no order changes.
    sums: Charged<Vec<u128>>,
}

impl<'a> Gauge<'a> {
    pub fn new(endings: &'a Endings<'a>, most_positions: usize, limits: &'a Limits) -> Self {
        Self {
            endings,
            most_positions,
            limits,
            chances: Charged::default(),
            wins: Charged::default(),
            solutions: Charged::default(),
            sums: Charged::default(),
        }
    }

    /// The chance that random play wins from a `position` that can be won. `None` if it
    /// `must_be_unique` and has several solutions.
    pub fn assess(&mut self, position: Position, must_be_unique: bool) -> Result<Option<f64>> {
        self.forget()?;
        if must_be_unique && self.solutions(position, 1)?.is_none() {
            return Ok(None);
        }
        self.chance(position, position.pegs()).map(Some)
    }

    /// The positions that the last measurement met.
    pub fn effort(&self) -> u64 {
        (self.chances.len() + self.solutions.len() + 1) as u64
    }

    /// All the figures of a `problem` that random play wins with this `chance`.
    pub fn measure(&mut self, problem: Problem, chance: f64) -> Result<GradedPuzzle> {
        self.forget()?;
        let start = problem.start();
        let wins = self.wins(start)?;
        let solutions = self.solutions(start, MOST_SOLUTIONS)?;
        Ok(GradedPuzzle {
            grade: grade_of(chance),
            random_probability: chance,
            wins: wins.count,
            solutions: solutions.map(|range| range.len()),
            first_moves: self.endings.lines.count_legal(start),
            winning_first_moves: self.winning_moves(start)?.len(),
            fewest_chains: wins.fewest_chains,
            solution: Game::new(&problem, self.shortest_line(start)?),
            problem,
        })
    }

    fn forget(&mut self) -> Result<()> {
        self.chances.clear();
        self.wins.clear();
        self.solutions.clear();
        self.sums.clear();
        self.limits.progress.check_running()
    }

    fn chance(&mut self, position: Position, pegs: usize) -> Result<f64> {
        let endings = self.endings;
        if let Some(&known) = self.chances.get(&position) {
            return Ok(known);
        }
        if pegs < endings.pegs() {
            return Ok(endings.chance(position, pegs));
        }
        let chance = if pegs == endings.pegs() {
            endings.chance(position, pegs)
        } else {
            let mut sum = 0.0;
            let mut moves = 0;
            for jump in endings.lines.legal(position) {
                sum += self.chance(endings.lines.after_jump(jump, position), pegs - 1)?;
                moves += 1;
            }
            sum / f64::from(moves.max(1))
        };
        if self.chances.len() >= self.most_positions {
            return Err(Error::new(
                ErrorKind::TooManyPositions,
                "a puzzle is too large to measure",
            ));
        }
        self.chances.make_room(1, self.limits)?;
        self.chances.insert(position, chance);
        Ok(chance)
    }

    fn can_win(&mut self, position: Position) -> Result<bool> {
        Ok(self.chance(position, position.pegs())? > 0.0)
    }

    fn winning_moves(&mut self, position: Position) -> Result<Vec<Jump>> {
        let lines = self.endings.lines;
        let mut moves = Vec::new();
        for jump in lines.legal(position) {
            if self.can_win(lines.after_jump(jump, position))? {
                moves.push(lines.jumps[jump]);
            }
        }
        Ok(moves)
    }

    /// `position` can be won.
    fn wins(&mut self, position: Position) -> Result<Wins> {
        if let Some(&known) = self.wins.get(&position) {
            return Ok(known);
        }
        self.limits.progress.check_running()?;
        let mut wins = Wins {
            count: u128::from(position.pegs() == 1),
            fewest_chains: position.pegs() - 1,
            openers: Position::EMPTY,
        };
        for jump in self.winning_moves(position)? {
            let later = self.wins(position.after(jump))?;
            let count = wins.count.checked_add(later.count);
            wins.count = count.ok_or_else(too_many_wins)?;
            let chains = later.chains_with(jump);
            if chains < wins.fewest_chains {
                wins.fewest_chains = chains;
                wins.openers = Position::EMPTY;
            }
            if chains == wins.fewest_chains {
                wins.openers = wins.openers.union(Position::only(jump.from));
            }
        }
        self.wins.make_room(1, self.limits)?;
        self.wins.insert(position, wins);
        Ok(wins)
    }

    fn shortest_line(&mut self, mut position: Position) -> Result<Vec<Jump>> {
        let mut line: Vec<Jump> = Vec::new();
        loop {
            let mut choices = Vec::new();
            for jump in self.winning_moves(position)? {
                let goes_on = line.last().is_some_and(|last| last.to == jump.from);
                let chains = self.wins(position.after(jump))?.chains_with(jump);
                choices.push((chains - usize::from(goes_on), jump));
            }
            let Some((_, jump)) = choices.into_iter().min() else {
                return Ok(line);
            };
            line.push(jump);
            position = position.after(jump);
        }
    }

    /// Those of a `position` that can be won, or `None` if there are more than `most`. No position
    /// has fewer than one that it leads to, so the first with too many ends the search.
    fn solutions(&mut self, position: Position, most: usize) -> Result<Option<Range<usize>>> {
        if let Some(known) = self.solutions.get(&position) {
            return Ok(Some(known.clone()));
        }
        let lines = self.endings.lines;
        let mut own: Vec<u128> = Vec::new();
        if position.pegs() == 1 {
            own.push(0);
        }
        for jump in lines.legal(position) {
            let next = lines.after_jump(jump, position);
            if !self.can_win(next)? {
                continue;
            }
            let Some(later) = self.solutions(next, most)? else {
                return Ok(None);
            };
            let code = code(jump);
            own.extend(self.sums[later].iter().map(|sum| sum.wrapping_add(code)));
            own.sort();
            own.dedup();
            if own.len() > most {
                return Ok(None);
            }
        }
        let range = self.sums.len()..self.sums.len() + own.len();
        self.sums.make_room(own.len(), self.limits)?;
        self.sums.extend(own);
        self.solutions.make_room(1, self.limits)?;
        self.solutions.insert(position, range.clone());
        Ok(Some(range))
    }
}

/// 128 random bits for the jump with this index. Among a thousand solutions, two share a sum with a
/// chance of less than 1 in 10^30.
fn code(jump: usize) -> u128 {
    let half = |number: usize| Seed::mix((number as u64).wrapping_mul(Seed::STRIDE));
    (u128::from(half(2 * jump + 1)) << u64::BITS) | u128::from(half(2 * jump + 2))
}

fn too_many_wins() -> Error {
    Error::failed("a puzzle has more wins than 128 bits can count").help("ask for fewer pegs")
}
