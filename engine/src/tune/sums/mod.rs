//! Searching the sums of a few features with small whole weights.
//!
//! The search first tries every sum of the smallest `shells`. It then breeds from the best sums of each
//! number of terms, so that long rules are built on good short ones.
//!
//! | module | its job |
//! | --- | --- |
//! | `ingredients` | the features |
//! | `shells` | listing all sums, the simplest first |
//! | `pools`, `breeding` | keeping varied parents, and making new sums of them |
//! | `scorer`, `columns` | judging sums |

mod breeding;
mod columns;
mod ingredients;
mod pools;
mod scorer;
mod shells;
#[cfg(test)]
mod tests;

use std::hash::BuildHasher;

use columns::LANES;
use ingredients::{Sum, Term};
use pools::Pools;
use rustc_hash::{FxBuildHasher, FxHashSet};
use scorer::Sums;
use shells::{Shell, largest_weight};

use super::contest::Contest;
use super::search::{Budget, Found, Search};
use super::space::Complexity;
use super::unless::unless;
use super::{Coverage, Covered, Task};
use crate::error::{ErrorKind, Result};
use crate::limits::{Charged, Limits};
use crate::policy::Dice;

/// Unless the user gives the trials.
const USUAL_BUDGET: Budget = Budget {
    trials: 2_000_000,
    work: 8_000_000_000,
};
/// The shells get this part of a budget.
const SHELLS_PART: u64 = 8;
/// Once a sum never loses, only a simpler one is sought, and with this part of the usual budget.
const PERFECT_PART: Budget = Budget { trials: 3, work: 8 };
/// Breeding ends when so many sums of a generation have been tried before, for each that it should have.
const MOST_REPEATS: usize = 64;

/// How widely the search looks. Exact scores are cheap enough for more parents, and in larger batches.
#[derive(Clone, Copy)]
struct Breadth {
    pool: usize,
    generation: u64,
}

const IN_SMALL_GAMES: Breadth = Breadth {
    pool: 256,
    generation: 8192,
};
const IN_LARGE_GAMES: Breadth = Breadth {
    pool: 32,
    generation: 512,
};

struct SumSearch<'a> {
    space: &'a Sums<'a>,
    search: Search<'a, Sums<'a>>,
    pools: Pools,
    generation: u64,
    trials: u64,
    /// By the number of terms, from 1.
    covered: Vec<Covered>,
    /// The hashes of the sums that breeding has tried.
    bred: Charged<FxHashSet<u64>>,
    dice: Dice,
}

pub fn search(
    task: &Task<'_>,
    contest: &Contest<'_>,
    most_terms: usize,
    limits: &Limits,
) -> Result<Found> {
    let space = Sums::new(contest, most_terms, limits)?;
    let (budget, once_perfect) = match task.settings.trials {
        Some(trials) => {
            let work = u64::MAX;
            (Budget { trials, work }, Budget { trials, work })
        }
        None => {
            let trials = USUAL_BUDGET.trials / PERFECT_PART.trials;
            let work = USUAL_BUDGET.work / PERFECT_PART.work;
            (USUAL_BUDGET, Budget { trials, work })
        }
    };
    let breadth = if contest.is_small {
        IN_SMALL_GAMES
    } else {
        IN_LARGE_GAMES
    };
    let mut own = SumSearch {
        space: &space,
        search: Search::begin(&space, task, budget, limits),
        pools: Pools::new(most_terms, breadth.pool),
        generation: breadth.generation,
        trials: 0,
        covered: vec![Covered::default(); most_terms],
        bred: Charged::default(),
        dice: contest.private_dice(),
    };
    // Where a sum may never lose, the shells must leave room for breeding in the shorter budget.
    let is_calm = task.settings.slip == 0.0 && task.settings.opening == 0;
    let surely_spent = if is_calm { once_perfect } else { budget };
    let has_tried_all = own.cover_shells(Budget {
        trials: surely_spent.trials.div_ceil(SHELLS_PART),
        work: surely_spent.work / SHELLS_PART,
    })?;
    if !has_tried_all {
        own.breed(budget, once_perfect, limits)?;
        // If breeding has run out of new sums, the shells get what is left.
        own.cover_shells(own.budget_now(budget, once_perfect))?;
    }
    Ok(own.search.finish(Coverage::Sums(own.covered)))
}

impl SumSearch<'_> {
    /// Tries the shells that are left, until it has spent `budget`. Returns whether it tried all.
    fn cover_shells(&mut self, budget: Budget) -> Result<bool> {
        let ingredients = &self.space.ingredients;
        for shell in Shell::all(self.space.most_terms, ingredients) {
            if *self.covered_in(shell) >= shell.weight {
                continue;
            }
            if self.has_use_for(shell.terms, shell.weight) {
                let mut sums = shell.sums(ingredients).peekable();
                while sums.peek().is_some() {
                    let size = self.search.batch_size(self.generation, budget);
                    if size == 0 {
                        return Ok(false);
                    }
                    let batch: Vec<Sum> = sums.by_ref().take(size).collect();
                    self.try_batch(&batch)?;
                }
                if self.search.was_stopped {
                    return Ok(false);
                }
            }
            *self.covered_in(shell) = shell.weight;
        }
        Ok(true)
    }

    fn covered_in(&mut self, shell: Shell) -> &mut i8 {
        let own = &mut self.covered[shell.terms - 1];
        if shell.is_local {
            &mut own.local
        } else {
            &mut own.board_wide
        }
    }

    fn budget_now(&self, budget: Budget, once_perfect: Budget) -> Budget {
        if self.pools.has_perfect() {
            once_perfect
        } else {
            budget
        }
    }

    fn breed(&mut self, budget: Budget, once_perfect: Budget, limits: &Limits) -> Result<()> {
        loop {
            let budget = self.budget_now(budget, once_perfect);
            let size = self.search.batch_size(self.generation, budget);
            let room = unless(ErrorKind::Interrupted, self.bred.make_room(size, limits))?;
            self.search.was_stopped |= room.is_none();
            let batch = self.next_generation(size);
            if batch.is_empty() || self.search.was_stopped {
                return Ok(());
            }
            self.try_batch(&batch)?;
        }
    }

    /// At most so many new sums. They come in families, which share most of their features.
    fn next_generation(&mut self, size: usize) -> Vec<Sum> {
        let ingredients = &self.space.ingredients;
        // Longer sums are far more numerous, and get more of the trials.
        let mut lengths = Vec::new();
        for terms in (1..=self.space.most_terms).filter(|&terms| self.has_use_for(terms, 1)) {
            lengths.extend(std::iter::repeat_n(terms, terms * terms));
        }
        let mut batch = Vec::new();
        let mut repeats = 0;
        while batch.len() < size && repeats < MOST_REPEATS * size && !lengths.is_empty() {
            let terms = lengths[self.dice.below(lengths.len())];
            let parent_terms = match self.dice.below(16) {
                0 => (terms + 1).min(self.space.most_terms),
                1..=5 => (terms - 1).max(1),
                _ => terms,
            };
            let parent = self.pools.draw(parent_terms, &mut self.dice);
            for _ in 0..LANES.min(size - batch.len()) {
                let other = self.pools.draw(self.space.most_terms, &mut self.dice);
                let dice = &mut self.dice;
                let sum = match parent.zip(other) {
                    Some(parents) => breeding::breed(ingredients, parents.into(), terms, dice),
                    None => breeding::draw(ingredients, terms, dice),
                };
                if !self.is_covered(&sum) && self.bred.insert(FxBuildHasher.hash_one(&sum)) {
                    batch.push(sum);
                } else {
                    repeats += 1;
                }
            }
        }
        batch
    }

    fn try_batch(&mut self, batch: &[Sum]) -> Result<()> {
        self.space.begin_batch(self.trials);
        self.trials += batch.len() as u64;
        let passed = self.search.try_batch(batch, |sum| self.pools.bar(sum))?;
        self.pools.admit(passed);
        Ok(())
    }

    /// Whether a sum of so many `terms` and such a largest `weight` could still become a leader.
    fn has_use_for(&self, terms: usize, weight: i8) -> bool {
        self.search.has_use_for(Complexity {
            terms,
            largest_weight: weight.into(),
            total_weight: 0.0,
        })
    }

    fn is_covered(&self, sum: &Sum) -> bool {
        let own = self.covered[sum.len() - 1];
        let board_wide = self.space.ingredients.board_wide;
        let is_local = |term: &Term| usize::from(term.ingredient) >= board_wide;
        if sum.iter().any(is_local) {
            largest_weight(sum) <= own.local
        } else {
            largest_weight(sum) <= own.board_wide
        }
    }
}
