//! The moves out of a level, gathered by block and jump.

use std::ops::Range;

use rayon::prelude::*;

use super::layout::Layout;
use crate::error::Result;
use crate::limits::{Limits, Reserved};

/// Roughly how many source positions or moves go into one page.
const PAGE_WORK: usize = 1 << 16;

/// All moves by one jump out of one block. They lead into one block of the next level.
#[derive(Clone)]
pub struct Route {
    /// The outer pegs of the block that it leads to.
    pub target: u64,
    pub page: u32,
    /// Its positions in the page, or its entries in the page's chosen moves.
    pub span: Range<u32>,
    pub jump: u16,
    /// The symmetry that makes its children's outer pegs canonical.
    pub symmetry: u8,
}

impl Route {
    pub fn new(layout: &Layout, page: usize, outer: u64, jump: usize, span: Range<usize>) -> Self {
        let flips = layout.jumps[jump].outer_flips;
        let (target, symmetry) = if flips == 0 {
            (outer, 0)
        } else {
            layout.least_outer(outer ^ flips)
        };
        Self {
            target,
            page: page as u32,
            span: span.start as u32..span.end as u32,
            jump: jump as u16,
            symmetry: symmetry as u8,
        }
    }

    pub fn range(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }
}

/// The routes of a level, sorted by the block that they lead to.
pub struct Routes {
    routes: Vec<Route>,
    _memory: Reserved,
}

impl Routes {
    pub fn new(by_page: Vec<(Vec<Route>, Reserved)>, limits: &Limits) -> Result<Self> {
        let count: usize = by_page.iter().map(|page| page.0.len()).sum();
        let _memory = limits.reserve(count * size_of::<Route>())?;
        let mut routes = Vec::with_capacity(count);
        by_page.into_iter().for_each(|page| routes.extend(page.0));
        routes.par_sort_unstable_by_key(|route| {
            (route.target, route.page, route.span.start, route.jump)
        });
        Ok(Self { routes, _memory })
    }

    /// The routes in tasks of about equal work, each of whole blocks.
    pub fn tasks(&self) -> Vec<&[Route]> {
        let (mut tasks, mut first, mut end, mut work) = (Vec::new(), 0, 0, 0);
        for block in into_blocks(&self.routes) {
            end += block.len();
            work += block
                .iter()
                .map(|route| route.span.len() + 8)
                .sum::<usize>();
            if work >= PAGE_WORK || end == self.routes.len() {
                tasks.push(&self.routes[first..end]);
                (first, work) = (end, 0);
            }
        }
        tasks
    }
}

/// The routes into each block in turn.
pub fn into_blocks(routes: &[Route]) -> impl Iterator<Item = &[Route]> {
    routes.chunk_by(|a, b| a.target == b.target)
}
