//! The moves out of a level, grouped by block and jump, and sorted by where they lead.

use std::ops::Range;

use rayon::prelude::*;

use super::layout::{InnerMap, Layout, SplitJump};
use crate::error::Result;
use crate::game::{IDENTITY, Image, Jump, Position};
use crate::limits::{Limits, Reserved};

/// Roughly how many positions or moves one task reads. Each task writes one page, and sums go
/// page by page, so a change here changes the last bits of the odds.
const TASK_WORK: usize = 1 << 16;
/// What starting on a route costs, in the same unit.
const ROUTE_WORK: usize = 8;

/// All moves by one jump out of one block. They lead into one block of the next level.
///
/// The numbers are stored narrow, since a wide level has millions of routes.
#[derive(Clone)]
pub struct Route {
    /// The outer pegs of the block that it leads into.
    pub target: Position,
    page: u32,
    span: Range<u32>,
    jump: u16,
    /// The symmetry that makes the children's outer pegs canonical.
    symmetry: u8,
}

impl Route {
    /// The route by the board's jump number `jump`, out of the block with these `outer` pegs.
    pub fn new(
        layout: &Layout,
        page: usize,
        outer: Position,
        jump: usize,
        span: Range<usize>,
    ) -> Self {
        let after = layout.jumps[jump].outer_after(outer);
        let image = if after == outer {
            // The outer pegs of a stored block are canonical already.
            Image {
                position: outer,
                symmetry: IDENTITY,
            }
        } else {
            layout.canonical_outer(after)
        };
        Self {
            target: image.position,
            page: page as u32,
            span: span.start as u32..span.end as u32,
            jump: jump as u16,
            symmetry: image.symmetry as u8,
        }
    }

    /// The place, in its level, of the page that the route comes from.
    #[inline(always)]
    pub fn page(&self) -> usize {
        self.page as usize
    }

    /// Where its parents are. If every legal move is made, that is the whole block's part of the
    /// page. If a policy chooses, it is the route's own part of the page's chosen moves.
    #[inline(always)]
    pub fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }

    #[inline(always)]
    pub fn jump<'a>(&self, layout: &'a Layout) -> &'a SplitJump {
        &layout.jumps[usize::from(self.jump)]
    }

    /// The jump as the children show it, which is after the route's symmetry.
    pub fn last_move(&self, layout: &Layout) -> Jump {
        let jump = layout.board.jumps()[usize::from(self.jump)];
        layout.symmetry(usize::from(self.symmetry)).of_jump(jump)
    }

    /// The symmetry to apply to each child's inner pegs, unless it is the identity.
    #[inline(always)]
    pub fn inner_map<'a>(&self, layout: &'a Layout) -> Option<&'a InnerMap> {
        layout.inner_map(usize::from(self.symmetry))
    }
}

/// The routes out of one page.
pub struct PageRoutes {
    routes: Vec<Route>,
    _memory: Reserved,
}

impl PageRoutes {
    pub fn new(routes: Vec<Route>, limits: &Limits) -> Result<Self> {
        let _memory = limits.reserve(routes.capacity() * size_of::<Route>())?;
        Ok(Self { routes, _memory })
    }
}

/// The routes out of a whole level, sorted by the block that they lead into.
pub struct Routes {
    routes: Vec<Route>,
    _memory: Reserved,
}

impl Routes {
    pub fn new(by_page: Vec<PageRoutes>, limits: &Limits) -> Result<Self> {
        let count: usize = by_page.iter().map(|page| page.routes.len()).sum();
        let _memory = limits.reserve(count * size_of::<Route>())?;
        let mut routes = Vec::with_capacity(count);
        for page in by_page {
            routes.extend(page.routes);
        }
        // No two routes have the same key, so masses are always added in the same order.
        routes.par_sort_unstable_by_key(|route| {
            (route.target, route.page, route.span.start, route.jump)
        });
        Ok(Self { routes, _memory })
    }

    /// The routes, cut into tasks of about equal work. All routes into a block are in one task.
    pub fn tasks(&self) -> Vec<&[Route]> {
        let mut tasks = Vec::new();
        let mut task = 0..0;
        let mut work = 0;
        for into_block in by_target(&self.routes) {
            task.end += into_block.len();
            for route in into_block {
                work += ROUTE_WORK + route.span.len();
            }
            if work >= TASK_WORK || task.end == self.routes.len() {
                tasks.push(&self.routes[task.clone()]);
                task.start = task.end;
                work = 0;
            }
        }
        tasks
    }
}

/// The routes into each block in turn.
pub fn by_target(routes: &[Route]) -> impl Iterator<Item = &[Route]> {
    routes.chunk_by(|a, b| a.target == b.target)
}
