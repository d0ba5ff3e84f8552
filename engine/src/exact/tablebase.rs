//! The best outcome that can still be reached, for every position of a problem.
//!
//! A walk forwards keeps every level, and gives each position the outcome of stopping there. Then,
//! from the last level back to the first, each position takes the least outcome of its children.
//! A child has fewer pegs, so only a position without a move keeps its own.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::WIN;
use super::columns::{Allowing, Columns};
use super::growth;
use super::layout::{InnerPegs, Layout};
use super::level::{Level, Page};
use super::route::Route;
use super::walk::Walk;
use crate::error::Result;
use crate::game::{Position, Problem, bits};
use crate::limits::Limits;

/// A level of so many positions is far enough into a walk to foretell the rest.
const POSITIONS_TO_FORETELL: u64 = 4000;

/// For each position that the start can reach: [`WIN`] if it can be won, else the fewest pegs.
pub struct Tablebase {
    pub(super) layout: Layout,
    /// By the number of moves made.
    pub(super) levels: Vec<Level<u8>>,
}

impl Tablebase {
    pub fn new(problem: &Problem, limits: &Limits) -> Result<Self> {
        let walk = Walk::new(problem, limits, |symmetry| problem.goal_has(symmetry))?;
        let there_and_back = 2 * problem.start().pegs();
        let task = format!("solving every position, {problem}");
        limits.progress.begin(&task, there_and_back as u64);

        let mut levels = outcomes_of_stopping(&walk)?;
        for moves_made in (1..levels.len()).rev() {
            let (earlier, later) = levels.split_at_mut(moves_made);
            back_up(&walk, &mut earlier[moves_made - 1], &later[0])?;
            limits.progress.advance(1);
        }
        Ok(Self {
            layout: walk.layout,
            levels,
        })
    }

    /// About how many positions [`Self::new`] would meet, from the growth of its first levels.
    pub fn foretell_positions(problem: &Problem, limits: &Limits) -> Result<u64> {
        let walk = Walk::new(problem, limits, |symmetry| problem.goal_has(symmetry))?;
        let mut level = walk.first_level(())?;
        let mut positions_met = level.len();
        while !level.is_empty() {
            let next = walk.step_copying(&level, positions_met)?;
            positions_met += next.len();
            if next.len() >= POSITIONS_TO_FORETELL {
                let factor = next.len() as f64 / level.len() as f64;
                let size_after = growth::foretell(next.len() as f64, factor, next.pegs - 1);
                let later: f64 = (1..next.pegs).map(size_after).sum();
                return Ok(positions_met.saturating_add(later as u64));
            }
            level = next;
        }
        Ok(positions_met)
    }

    /// The best outcome from `position`, if the start can reach it.
    pub fn best(&self, position: Position) -> Option<usize> {
        let moves_made = self.levels[0].pegs.checked_sub(position.pegs())?;
        let outcome = self.levels.get(moves_made)?.get(&self.layout, position)?;
        Some(usize::from(outcome))
    }

    /// How many positions have an outcome that `is_counted`.
    pub fn count(&self, is_counted: impl Fn(usize) -> bool + Sync) -> u64 {
        let in_level = |level: &Level<u8>| {
            level.count_with_images(&self.layout, |outcome| is_counted(outcome.into()))
        };
        self.levels.iter().map(in_level).sum()
    }

    /// Each position that `is_wanted`, with its outcome. One that is symmetric comes several times.
    pub fn select(
        &self,
        is_wanted: impl Fn(Position, usize) -> bool + Sync,
        limits: &Limits,
    ) -> Result<Vec<(Position, usize)>> {
        let of_page = |page: &Page<u8>| {
            limits.progress.check_running()?;
            let mut found = Vec::new();
            for (position, &outcome) in page.positions(&self.layout).zip(&page.values) {
                let images = self
                    .layout
                    .images(position)
                    .map(|image| (image, outcome.into()));
                found.extend(images.filter(|&(image, outcome)| is_wanted(image, outcome)));
            }
            Ok(found)
        };
        let pages = self.levels.par_iter().flat_map(|level| &level.pages);
        Ok(pages.map(of_page).collect::<Result<Vec<_>>>()?.concat())
    }

    /// How many positions can still be won, after each number of moves.
    pub(super) fn winnable_counts(&self) -> Vec<u64> {
        let is_win = |outcome: u8| usize::from(outcome) == WIN;
        self.levels
            .iter()
            .map(|level| level.count_with_images(&self.layout, is_win))
            .collect()
    }
}

/// Every level, with the outcome of a game that stops at each position.
fn outcomes_of_stopping(walk: &Walk<'_, ()>) -> Result<Vec<Level<u8>>> {
    let outcome = |position, ()| Some(walk.problem.outcome(position) as u8);
    let mut levels = Vec::new();
    let mut level = walk.first_level(())?;
    let mut positions_met = 0;
    while !level.is_empty() {
        positions_met += level.len();
        levels.push(level.filter_map(&walk.layout, walk.limits, outcome)?);
        level = walk.step_copying(&level, positions_met)?;
        walk.limits.progress.advance(1);
    }
    Ok(levels)
}

/// Lowers each parent's outcome to the least of its children's, along the routes of a step.
fn back_up(walk: &Walk<'_, ()>, parents: &mut Level<u8>, children: &Level<u8>) -> Result<()> {
    let moves = walk.legal_moves(parents)?;

    // A parent's children lie in many blocks, so several threads may lower its outcome at once.
    let _memory = walk.limits.reserve(parents.len() as usize)?;
    let best_by_page: Vec<Vec<AtomicU8>> = parents
        .pages
        .iter()
        .map(|page| page.values.iter().copied().map(AtomicU8::new).collect())
        .collect();

    let run_task = |block: &mut ChildBlock<'_>, task: &[Route]| {
        for (outer, into_block) in moves.routes.by_target(task) {
            block.load(children, outer);
            for route in into_block {
                let page = route.page();
                let inners = &parents.pages[page].inners;
                block.lower_parents(route, &moves.by_page[page], inners, &best_by_page[page]);
            }
        }
    };
    let tasks = moves.routes.tasks().into_par_iter();
    tasks.for_each_init(|| ChildBlock::new(&walk.layout), run_task);

    for (page, best) in parents.pages.iter_mut().zip(best_by_page) {
        for (outcome, best) in page.values.iter_mut().zip(best) {
            *outcome = best.into_inner();
        }
    }
    Ok(())
}

/// The outcomes of one block of children, laid out by index.
struct ChildBlock<'a> {
    layout: &'a Layout,
    /// What earlier blocks left here is never read, since a route leads only to real children.
    outcomes: Vec<u8>,
}

impl<'a> ChildBlock<'a> {
    fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            outcomes: vec![0; layout.index_count()],
        }
    }

    fn load(&mut self, children: &Level<u8>, outer: Position) {
        let layout = self.layout;
        let outcomes = &mut self.outcomes[..];
        let block = children.block(outer).expect("the walk made this block");
        // A route may arrive at any image that stays within the block.
        let symmetries = layout.block_symmetries(outer);
        for (&inner, &outcome) in block.inners.iter().zip(block.values) {
            outcomes[layout.index(inner)] = outcome;
            for map in &symmetries {
                outcomes[layout.index(map.of(inner))] = outcome;
            }
        }
    }

    /// Lowers the `best` of each parent on `route`. The other arguments are of the route's page.
    #[inline(always)]
    fn lower_parents(
        &self,
        route: &Route,
        columns: &Columns,
        inners: &[InnerPegs],
        best: &[AtomicU8],
    ) {
        let layout = self.layout;
        let outcomes = &self.outcomes[..];
        let jump = route.jump(layout);
        let inner_map = route.inner_map(layout);
        for Allowing { first, mask } in columns.allowing(jump, route.span()) {
            for bit in bits(mask) {
                let parent = first + bit;
                let mut child = inners[parent] ^ jump.inner_flips;
                if let Some(map) = inner_map {
                    child = map.of(child);
                }
                let outcome = outcomes[layout.index(child)];
                // Reading is far cheaper than writing, and most children improve nothing.
                if outcome < best[parent].load(Relaxed) {
                    best[parent].fetch_min(outcome, Relaxed);
                }
            }
        }
    }
}
