//! The best result that can still be reached, for every position of a problem.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use rayon::prelude::*;

use super::layout::Layout;
use super::level::Level;
use super::route::{Route, into_blocks};
use super::walk::Walk;
use crate::error::Result;
use crate::game::{Position, Problem, bits};
use crate::limits::Limits;

/// For each position that the start can reach: 0 if it can be won, else the fewest pegs.
pub struct Tablebase {
    pub(super) layout: Layout,
    /// By the number of moves made.
    pub(super) levels: Vec<Level<u8>>,
}

impl Tablebase {
    pub fn new(problem: &Problem, limits: &Limits) -> Result<Self> {
        let walk = Walk::<()>::new(problem, limits, |symmetry| problem.goal_has(symmetry))?;
        limits.progress.begin(
            &format!("solving every position, {problem}"),
            2 * problem.start().pegs() as u64,
        );
        let (mut levels, mut level, mut met) = (Vec::new(), walk.first(())?, 0);
        while !level.is_empty() {
            met += level.len();
            levels.push(level.filter_map(&walk.layout, limits, |position, ()| {
                Some(problem.outcome(position) as u8)
            })?);
            level = walk.copy_onward(&level, met)?;
            limits.progress.advance(1);
        }
        for moves in (1..levels.len()).rev() {
            let (earlier, later) = levels.split_at_mut(moves);
            back_up(&walk, &mut earlier[moves - 1], &later[0])?;
            limits.progress.advance(1);
        }
        Ok(Self {
            layout: walk.layout,
            levels,
        })
    }

    /// The best outcome from `position`, if the start can reach it.
    pub fn best(&self, position: Position) -> Option<usize> {
        let level = self
            .levels
            .get(self.levels[0].pegs.checked_sub(position.pegs())?)?;
        level.get(&self.layout, position).map(usize::from)
    }

    pub fn is_winnable(&self, position: Position) -> bool {
        self.best(position) == Some(0)
    }

    /// How many positions can still be won, after each number of moves.
    pub(super) fn winnable_counts(&self) -> Vec<u64> {
        self.levels
            .iter()
            .map(|level| level.count_all(&self.layout, |best| best == 0))
            .collect()
    }
}

/// Lowers each parent's value to the least of its children's, along the routes of the forward walk.
fn back_up(walk: &Walk<'_, ()>, parents: &mut Level<u8>, children: &Level<u8>) -> Result<()> {
    let layout = &walk.layout;
    let (columns, routes) = walk.all_moves(parents)?;
    let _memory = walk.limits.reserve(parents.len() as usize)?;
    let best: Vec<Vec<AtomicU8>> = parents
        .pages
        .iter()
        .map(|page| page.values.iter().map(|&value| value.into()).collect())
        .collect();
    let lower = |by_index: &mut Vec<u8>, routes: &[Route]| {
        for routes in into_blocks(routes) {
            let (page, span) = children
                .block(routes[0].target)
                .expect("the forward walk made this block");
            let keeping: Vec<_> = layout.keeping(routes[0].target).collect();
            for (&inner, &value) in page.inners[span.clone()].iter().zip(&page.values[span]) {
                for image in keeping.iter().map(|map| map.of(inner)).chain([inner]) {
                    by_index[(image & layout.index_mask) as usize] = value;
                }
            }
            for route in routes {
                let (page, jump, map) = (
                    route.page as usize,
                    &layout.jumps[usize::from(route.jump)],
                    walk.map_of(route),
                );
                let (inners, best) = (&parents.pages[page].inners[..], &best[page][..]);
                for (first, allowing) in columns[page].allowing(jump, route.range()) {
                    for at in bits(allowing).map(|bit| first + bit) {
                        let child = inners[at] ^ jump.inner_flips;
                        let value = by_index
                            [(map.map_or(child, |map| map.of(child)) & layout.index_mask) as usize];
                        if value < best[at].load(Relaxed) {
                            best[at].fetch_min(value, Relaxed);
                        }
                    }
                }
            }
        }
    };
    routes
        .tasks()
        .into_par_iter()
        .for_each_init(|| vec![0; layout.index_mask as usize + 1], lower);
    for (page, best) in parents.pages.iter_mut().zip(best) {
        page.values
            .iter_mut()
            .zip(best)
            .for_each(|(value, best)| *value = best.into_inner());
    }
    Ok(())
}
