//! Pagoda functions that a search learns as it goes.
//!
//! Before a wide level is used, a few of its positions are each given to the linear programme. A
//! function that it finds is kept if it also rules out a fair share of the others.

use rayon::prelude::*;

use super::Pagoda;
use super::programme::{self, Programme};
use crate::error::Result;
use crate::game::{Board, Position};
use crate::limits::Limits;
use crate::sorting::SharedSort;

/// Functions whose totals are added up side by side.
const LANES: usize = 32;
const MOST_PAGODAS: usize = 8 * LANES;
/// A narrower level does not repay a programme.
const FEWEST_POSITIONS: u64 = 10_000;
/// One programme takes about a quarter as long as searching from so many positions.
const POSITIONS_PER_PROGRAMME: u64 = 150_000;
/// Programmes between two looks at what is left of the sample.
const PROGRAMMES_AT_ONCE: usize = 2;
/// A level is left once so many looks in a row have found nothing.
const PATIENCE: usize = 8;
/// The positions that a function is tried on.
const SAMPLE: u64 = 2048;
/// It is kept if it rules out so many of them.
const FEWEST_RULED_OUT: usize = 6;

type Totals = [i16; LANES];

/// Tells many positions that cannot reach any of some ends.
pub struct Pool {
    board: Board,
    /// Where the search begins, or one such position.
    origin: Position,
    ends: Vec<Position>,
    banks: Vec<Bank>,
    pagodas: Vec<Pagoda>,
}

/// Up to [`LANES`] functions.
struct Bank {
    /// For each byte of a position, the totals of each value that it can have.
    by_byte: Vec<[Totals; 256]>,
    /// The least total of any end.
    least: Totals,
}

/// A function, with the least total of any end.
struct Test {
    pagoda: Pagoda,
    least: i32,
}

impl Test {
    fn rules_out(&self, position: Position) -> bool {
        self.pagoda.total(position) < self.least
    }
}

impl Pool {
    pub fn new(board: &Board, origin: Position, ends: Vec<Position>) -> Self {
        Self {
            board: board.clone(),
            origin,
            ends,
            banks: Vec::new(),
            pagodas: Vec::new(),
        }
    }

    /// Takes nearer `ends`, through one of which every way to the old ones leads. The last moves of a
    /// game often must lose weight, and so these rule out more.
    pub fn aim_at(&mut self, ends: Vec<Position>) {
        for (place, pagoda) in self.pagodas.iter().enumerate() {
            self.banks[place / LANES].least[place % LANES] = pagoda.least_total(&ends) as i16;
        }
        self.ends = ends;
    }

    /// Whether `position` may reach an end, as far as the functions can tell.
    #[inline(always)]
    pub fn allows(&self, position: Position) -> bool {
        for bank in &self.banks {
            let mut spare = bank.least.map(i16::wrapping_neg);
            for (table, byte) in bank.by_byte.iter().zip(position.bits().to_le_bytes()) {
                for (spare, total) in spare.iter_mut().zip(&table[usize::from(byte)]) {
                    *spare = spare.wrapping_add(*total);
                }
            }
            if spare.iter().fold(0, |signs, own| signs | own) < 0 {
                return false;
            }
        }
        true
    }

    /// Learns from a level of so many positions, of which `nth` gives any, for as long as that is
    /// likely to repay.
    pub fn learn(
        &mut self,
        size: u64,
        nth: impl Fn(u64) -> Position,
        limits: &Limits,
    ) -> Result<()> {
        if size < FEWEST_POSITIONS || self.ends.is_empty() {
            return Ok(());
        }
        let mut programmes = (size / POSITIONS_PER_PROGRAMME) as usize + PROGRAMMES_AT_ONCE;
        // An odd stride visits every place once, and far from the one before.
        let places = (0..SAMPLE).map(|step| (step * 1265 % SAMPLE) * size / SAMPLE);
        let mut untried: Vec<Position> = places.map(nth).collect();
        untried.retain(|&position| self.allows(position));
        let mut sample = untried.clone();

        let mut failures = 0;
        while programmes > 0
            && failures < PATIENCE
            && !untried.is_empty()
            && self.pagodas.len() < MOST_PAGODAS
        {
            limits.progress.check_running()?;
            let tried = untried.split_off(untried.len().saturating_sub(PROGRAMMES_AT_ONCE));
            programmes = programmes.saturating_sub(tried.len());
            let found = tried
                .par_iter()
                .flat_map_iter(|&position| self.tests_from(position));
            let tests = found.collect();
            let known = self.pagodas.len();
            self.add_the_best(tests, &mut sample);
            failures = if self.pagodas.len() > known {
                0
            } else {
                failures + 1
            };
            untried.retain(|&position| self.allows(position));
        }
        Ok(())
    }

    /// A function that rules out `position`, if there is one, and its images.
    fn tests_from(&self, position: Position) -> Vec<Test> {
        let board = &self.board;
        let Some(weights) = Programme::new(board, &self.ends).tightest(position, self.origin)
        else {
            return Vec::new();
        };
        // The difference of any two totals must fit in a lane.
        let is_small = |pagoda: &Pagoda| {
            let size: i64 = pagoda
                .weights()
                .iter()
                .map(|&weight| i64::from(weight).abs())
                .sum();
            size <= i16::MAX.into()
        };
        let Some(pagoda) = programme::roundings(board, &weights)
            .next()
            .filter(is_small)
        else {
            return Vec::new();
        };
        let test_of = |symmetry| {
            let pagoda = pagoda.image(board, symmetry);
            let least = pagoda.least_total(&self.ends);
            Test { pagoda, least }
        };
        board.symmetries().iter().map(test_of).collect()
    }

    /// Adds the tests that rule out enough of `sample`, the best first, and takes those out of it.
    fn add_the_best(&mut self, mut tests: Vec<Test>, sample: &mut Vec<Position>) {
        while self.pagodas.len() < MOST_PAGODAS {
            let merit = |test: &Test| sample.iter().filter(|&&at| test.rules_out(at)).count();
            let mut rated: Vec<(usize, Test)> =
                tests.into_iter().map(|test| (merit(&test), test)).collect();
            rated.retain(|(merit, _)| *merit >= FEWEST_RULED_OUT);
            rated.order_by_key(|(merit, _)| *merit);
            let Some((_, best)) = rated.pop() else {
                return;
            };
            sample.retain(|&position| !best.rules_out(position));
            self.add(&best);
            tests = rated.into_iter().map(|(_, test)| test).collect();
        }
    }

    fn add(&mut self, test: &Test) {
        let lane = self.pagodas.len() % LANES;
        if lane == 0 {
            self.banks.push(Bank {
                by_byte: vec![[[0; LANES]; 256]; self.board.size().div_ceil(u8::BITS as usize)],
                least: [0; LANES],
            });
        }
        let bank = &mut self.banks[self.pagodas.len() / LANES];
        bank.least[lane] = test.least as i16;
        for (shift, table) in (0..).step_by(u8::BITS as usize).zip(&mut bank.by_byte) {
            for (byte, totals) in (0_u128..).zip(table) {
                totals[lane] = test.pagoda.total(Position::from_bits(byte << shift)) as i16;
            }
        }
        self.pagodas.push(test.pagoda.clone());
    }
}
