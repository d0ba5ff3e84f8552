//! Narrowing a level: by pagoda functions, and to what a walk from the other end has reached.

use rayon::prelude::*;

use super::layout::{InnerPegs, Layout};
use super::level::{Block, Level, Page};
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::Position;
use crate::limits::Limits;
use crate::pagoda::Pool;

impl<T: Copy + Send + Sync> Level<T> {
    /// Drops what `pool` rules out, once it has learnt from the level.
    pub fn pruned(
        self,
        pool: &mut Pool,
        layout: &Layout,
        cpu: Cpu,
        limits: &Limits,
    ) -> Result<Self> {
        let mut starts = vec![0];
        for page in &self.pages {
            starts.push(starts[starts.len() - 1] + page.inners.len() as u64);
        }
        let nth = |place: u64| {
            let page = starts.partition_point(|&start| start <= place) - 1;
            self.pages[page].nth(layout, (place - starts[page]) as usize)
        };
        pool.learn(self.len(), nth, limits)?;
        self.sift(limits, |page, marks| {
            cpu.run(
                #[inline(always)]
                || {
                    for block in &page.blocks {
                        for &inner in page.contents(block).inners {
                            marks.push(pool.allows(layout.position(block.outer, inner)));
                        }
                    }
                },
            );
        })
    }

    /// Drops each position unless `other` holds it with pegs and gaps exchanged.
    pub fn met_by<U: Copy + Send + Sync>(
        self,
        other: &Level<U>,
        layout: &Layout,
        limits: &Limits,
    ) -> Result<Self> {
        let full = layout.canonical(layout.board.full());
        self.sift(limits, |page, marks| {
            let mut present = IndexSet::new(layout);
            for block in &page.blocks {
                let own = page.contents(block).inners;
                let image = layout.canonical_outer(full.outer.without(block.outer));
                let theirs = other
                    .block(image.position)
                    .map_or(&[][..], |block| block.inners);
                present.toggle_block(image.position, theirs, true);
                let map = layout.inner_map(image.symmetry);
                for &inner in own {
                    let exchanged = inner ^ full.inner;
                    marks.push(present.has(map.map_or(exchanged, |map| map.of(exchanged))));
                }
                present.toggle_block(image.position, theirs, false);
            }
        })
    }

    /// The positions that `mark` says yes to, as it lists a truth value for each of a page.
    fn sift(self, limits: &Limits, mark: impl Fn(&Page<T>, &mut Vec<bool>) + Sync) -> Result<Self> {
        let sift_page = |page: Page<T>| {
            let mut marks = Vec::with_capacity(page.inners.len());
            mark(&page, &mut marks);
            page.keeping(&marks, limits)
        };
        let mut pages: Vec<Page<T>> = self
            .pages
            .into_par_iter()
            .map(sift_page)
            .collect::<Result<_>>()?;
        pages.retain(|page| !page.blocks.is_empty());
        Ok(Self {
            pegs: self.pegs,
            pages,
        })
    }
}

impl<T: Copy> Page<T> {
    fn nth(&self, layout: &Layout, place: usize) -> Position {
        let block = self
            .blocks
            .partition_point(|block| block.span().end <= place);
        layout.position(self.blocks[block].outer, self.inners[place])
    }

    fn keeping(mut self, marks: &[bool], limits: &Limits) -> Result<Self> {
        let mut blocks = Vec::new();
        let mut kept = 0;
        for block in &self.blocks {
            let first = kept;
            // There is no branch on a mark, since the processor could not predict it.
            for place in block.span() {
                self.inners[kept] = self.inners[place];
                self.values[kept] = self.values[place];
                kept += usize::from(marks[place]);
            }
            if kept > first {
                blocks.push(Block::new(block.outer, block.last_move, first..kept));
            }
        }
        Self::new(&blocks, &self.inners[..kept], &self.values[..kept], limits)
    }
}

/// Some positions of one block, by their indices.
struct IndexSet<'a> {
    layout: &'a Layout,
    by_index: Vec<bool>,
}

impl<'a> IndexSet<'a> {
    fn new(layout: &'a Layout) -> Self {
        Self {
            layout,
            by_index: vec![false; layout.index_count()],
        }
    }

    /// Puts in or takes out the positions of a block, with their images that stay within it.
    fn toggle_block(&mut self, outer: Position, inners: &[InnerPegs], is_in: bool) {
        let symmetries = self.layout.block_symmetries(outer);
        for &inner in inners {
            self.by_index[self.layout.index(inner)] = is_in;
            for map in &symmetries {
                self.by_index[self.layout.index(map.of(inner))] = is_in;
            }
        }
    }

    fn has(&self, inner: InnerPegs) -> bool {
        self.by_index[self.layout.index(inner)]
    }
}
