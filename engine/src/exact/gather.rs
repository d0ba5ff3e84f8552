//! The second half of a step: from the sorted routes to the next level.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::layout::{InnerMap, InnerPegs, Layout};
use super::level::{Block, Mass, Page};
use super::route::{Route, Routes};
use super::sums::Sums;
use super::walk::Walk;
use crate::error::Result;
use crate::game::{Jump, Position};

/// The pages that `routes` lead into, after a walk has met `positions_met` positions.
///
/// `add_children` adds the children on one route to the sums of their block. One thread builds
/// each block, in the order of its routes, so no sum depends on the threads.
pub fn gather<T: Mass>(
    walk: &Walk<'_, T>,
    routes: &Routes,
    positions_met: u64,
    add_children: impl Fn(&Route, &mut Sums<T>) + Sync,
) -> Result<Vec<Page<T>>> {
    gather_by(
        walk,
        routes,
        positions_met,
        |outer, into_block, sums, draft| {
            walk.cpu.run(
                #[inline(always)]
                || {
                    for route in into_block {
                        add_children(route, sums);
                    }
                },
            );
            draft.append(&walk.layout.block_symmetries(outer), sums);
            draft.end_block(outer, None);
        },
    )
}

/// As [`gather`], where `add_blocks` builds all that the routes to some outer pegs lead into. It
/// gets empty sums, and leaves them so.
pub fn gather_by<T: Mass>(
    walk: &Walk<'_, T>,
    routes: &Routes,
    positions_met: u64,
    add_blocks: impl Fn(Position, &[Route], &mut Sums<T>, &mut DraftPage<T>) + Sync,
) -> Result<Vec<Page<T>>> {
    let positions_met = AtomicU64::new(positions_met);
    let run_task = |draft: &mut DraftPage<T>, task: &[Route]| {
        let mut sums = walk.spare_sums.take(&walk.layout, walk.limits)?;
        draft.clear();
        for (outer, to_outer) in routes.by_target(task) {
            add_blocks(outer, to_outer, &mut sums, draft);
        }
        walk.spare_sums.put_back(sums);
        debug_assert!(
            draft.has_one_class_to_a_block(&walk.layout),
            "a block has one position class"
        );

        let new = draft.inners.len() as u64;
        let earlier = positions_met.fetch_add(new, Relaxed);
        walk.limits.check_positions(earlier + new)?;
        Page::new(&draft.blocks, &draft.inners, &draft.masses, walk.limits)
    };
    let tasks = routes.tasks().into_par_iter();
    tasks.map_init(DraftPage::default, run_task).collect()
}

/// A page that is still growing. The positions after its last block make up an open one.
#[derive(Default)]
pub struct DraftPage<T> {
    blocks: Vec<Block>,
    inners: Vec<InnerPegs>,
    masses: Vec<T>,
}

impl<T: Mass> DraftPage<T> {
    /// Empties `sums` into the open block, which has these `symmetries`.
    pub fn append(&mut self, symmetries: &[&InnerMap], sums: &mut Sums<T>) {
        let first = self.inners.len();
        sums.drain_into(&mut self.inners, &mut self.masses);

        // A route makes only the outer pegs canonical. If those are symmetric themselves, images
        // of one position may still be apart in the block, and a second pass joins them.
        if !symmetries.is_empty() {
            let inners = self.inners.drain(first..);
            let canonical = inners.map(|inner| least_image(symmetries, inner));
            sums.add_all(canonical.zip(self.masses.drain(first..)));
            sums.drain_into(&mut self.inners, &mut self.masses);
        }
    }

    /// Closes the open block, unless it is empty.
    pub fn end_block(&mut self, outer: Position, last_move: Option<Jump>) {
        let span = self.open_block();
        if !span.is_empty() {
            self.blocks.push(Block::new(outer, last_move, span));
        }
    }

    fn clear(&mut self) {
        self.blocks.clear();
        self.inners.clear();
        self.masses.clear();
    }

    fn open_block(&self) -> Range<usize> {
        let first = self.blocks.last().map_or(0, |block| block.span().end);
        first..self.inners.len()
    }

    fn has_one_class_to_a_block(&self, layout: &Layout) -> bool {
        let is_one_class = |block: &Block| layout.is_one_class(&self.inners[block.span()]);
        self.blocks.iter().all(is_one_class)
    }
}

#[inline(always)]
fn least_image(symmetries: &[&InnerMap], inner: InnerPegs) -> InnerPegs {
    let images = symmetries.iter().map(|map| map.of(inner));
    images.fold(inner, InnerPegs::min)
}
