//! The second half of a step: from the sorted routes to the next level.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::layout::{InnerMap, InnerPegs, Layout};
use super::level::{Block, Mass, Page};
use super::route::{Route, Routes, by_target};
use super::sums::Sums;
use super::walk::Walk;
use crate::error::Result;
use crate::game::Position;
use crate::limits::Limits;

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
    let positions_met = AtomicU64::new(positions_met);
    let run_task = |task: &[Route]| {
        let draft = draft_page(walk, task, &add_children)?;
        let new = draft.inners.len() as u64;
        let earlier = positions_met.fetch_add(new, Relaxed);
        walk.limits.check_positions(earlier + new)?;
        Page::new(&draft.blocks, &draft.inners, &draft.masses, walk.limits)
    };
    routes.tasks().into_par_iter().map(run_task).collect()
}

fn draft_page<T: Mass>(
    walk: &Walk<'_, T>,
    task: &[Route],
    add_children: &impl Fn(&Route, &mut Sums<T>),
) -> Result<DraftPage<T>> {
    let mut sums = walk.spare_sums.take(&walk.layout, walk.limits)?;
    let mut draft = DraftPage::default();
    for into_block in by_target(task) {
        walk.cpu.run(
            #[inline(always)]
            || {
                for route in into_block {
                    add_children(route, &mut sums);
                }
            },
        );
        draft.push_block(&walk.layout, into_block[0].target, &mut sums);
    }
    walk.spare_sums.put_back(sums);
    Ok(draft)
}

/// A page that is still growing.
#[derive(Default)]
struct DraftPage<T> {
    blocks: Vec<Block>,
    inners: Vec<InnerPegs>,
    masses: Vec<T>,
}

impl<T: Mass> DraftPage<T> {
    /// Empties `sums` into a new block with these outer pegs.
    fn push_block(&mut self, layout: &Layout, outer: Position, sums: &mut Sums<T>) {
        let first = self.inners.len();
        sums.drain_into(&mut self.inners, &mut self.masses);

        // A route makes only the outer pegs canonical. If those are symmetric themselves, images
        // of one position may still be apart in the block, and a second pass joins them.
        let symmetries = layout.block_symmetries(outer);
        if !symmetries.is_empty() {
            let inners = self.inners.drain(first..);
            let canonical = inners.map(|inner| least_image(&symmetries, inner));
            sums.add_all(canonical.zip(self.masses.drain(first..)));
            sums.drain_into(&mut self.inners, &mut self.masses);
        }

        debug_assert!(
            layout.is_one_class(&self.inners[first..]),
            "a block has one position class"
        );
        self.blocks.push(Block {
            outer,
            span: first..self.inners.len(),
        });
    }
}

#[inline(always)]
fn least_image(symmetries: &[&InnerMap], inner: InnerPegs) -> InnerPegs {
    let images = symmetries.iter().map(|map| map.of(inner));
    images.fold(inner, InnerPegs::min)
}

/// Empty [`Sums`] that no task is using. They are too large to make anew for each.
#[derive(Default)]
pub struct SpareSums<T>(Mutex<Vec<Sums<T>>>);

impl<T: Mass> SpareSums<T> {
    fn take(&self, layout: &Layout, limits: &Limits) -> Result<Sums<T>> {
        let spare = self.0.lock().ok().and_then(|mut spares| spares.pop());
        match spare {
            Some(sums) => Ok(sums),
            None => Sums::new(layout, limits),
        }
    }

    fn put_back(&self, sums: Sums<T>) {
        if let Ok(mut spares) = self.0.lock() {
            spares.push(sums);
        }
    }
}
