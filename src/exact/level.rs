//! The positions after some number of moves, each with a value.

use std::ops::Range;

use rayon::prelude::*;

use super::layout::Layout;
use crate::error::Result;
use crate::game::Position;
use crate::limits::{Limits, Reserved};

/// What a walk carries: a probability, a count, or nothing.
pub trait Mass: Copy + Default + Send + Sync {
    fn plus(self, other: Self) -> Self;
}

impl Mass for f64 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }
}

/// A count that overflows sticks at the maximum, which whoever reads it must refuse.
impl Mass for u128 {
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }
}

impl Mass for () {
    fn plus(self, (): Self) {}
}

/// Canonical positions in pages, whose blocks are in the order of their outer pegs.
pub struct Level<T> {
    pub pegs: usize,
    pub pages: Vec<Page<T>>,
}

/// The blocks that one task builds or reads. Pages depend on the positions alone, never on the
/// threads, so sums over them come out the same.
pub struct Page<T> {
    pub blocks: Vec<Block>,
    pub inners: Vec<u32>,
    pub values: Vec<T>,
    _memory: Reserved,
}

#[derive(Clone)]
pub struct Block {
    pub outer: u64,
    pub span: Range<usize>,
}

impl<T: Copy> Page<T> {
    pub fn new(blocks: &[Block], inners: &[u32], values: &[T], limits: &Limits) -> Result<Self> {
        let _memory =
            limits.reserve(size_of_val(blocks) + size_of_val(inners) + size_of_val(values))?;
        Ok(Self {
            blocks: blocks.to_vec(),
            inners: inners.to_vec(),
            values: values.to_vec(),
            _memory,
        })
    }

    pub fn entries(&self, layout: &Layout) -> impl Iterator<Item = (Position, T)> {
        self.blocks.iter().flat_map(move |block| {
            block.span.clone().map(move |at| {
                (
                    layout.position(block.outer, self.inners[at]),
                    self.values[at],
                )
            })
        })
    }
}

impl<T: Copy + Send + Sync> Level<T> {
    pub fn len(&self) -> u64 {
        self.pages.iter().map(|page| page.inners.len() as u64).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.pages.iter().all(|page| page.inners.is_empty())
    }

    /// The number of positions that the canonical ones stand for, of those whose value `counts`.
    pub fn count_all(&self, layout: &Layout, counts: impl Fn(T) -> bool + Sync) -> u64 {
        let in_page = |page: &Page<T>| {
            let in_block = |block: &Block| {
                let keeping: Vec<_> = layout.keeping(block.outer).collect();
                let counted = block.span.clone().filter(|&at| counts(page.values[at]));
                counted
                    .map(|at| layout.orbit_size(&keeping, page.inners[at]))
                    .sum::<u64>()
            };
            page.blocks.iter().map(in_block).sum::<u64>()
        };
        self.pages.par_iter().map(in_page).sum()
    }

    /// The positions to which `change` gives a value, each block sorted so that [`Self::get`] works.
    pub fn filter_map<U: Copy + Send>(
        &self,
        layout: &Layout,
        limits: &Limits,
        change: impl Fn(Position, T) -> Option<U> + Sync,
    ) -> Result<Level<U>> {
        let convert = |page: &Page<T>| {
            let (mut blocks, mut kept) = (Vec::new(), Vec::new());
            for block in &page.blocks {
                let first = kept.len();
                let entry = |at: usize| {
                    Some((
                        page.inners[at],
                        change(
                            layout.position(block.outer, page.inners[at]),
                            page.values[at],
                        )?,
                    ))
                };
                kept.extend(block.span.clone().filter_map(entry));
                kept[first..].sort_unstable_by_key(|entry| entry.0);
                blocks.extend((kept.len() > first).then_some(Block {
                    outer: block.outer,
                    span: first..kept.len(),
                }));
            }
            let (inners, values): (Vec<u32>, Vec<U>) = kept.into_iter().unzip();
            Page::new(&blocks, &inners, &values, limits)
        };
        let mut pages: Vec<Page<U>> = self.pages.par_iter().map(convert).collect::<Result<_>>()?;
        pages.retain(|page| !page.blocks.is_empty());
        Ok(Level {
            pegs: self.pegs,
            pages,
        })
    }

    /// The page and the place in it of the block with these outer pegs.
    pub fn block(&self, outer: u64) -> Option<(&Page<T>, Range<usize>)> {
        let page = &self.pages[self
            .pages
            .partition_point(|page| page.blocks[0].outer <= outer)
            .checked_sub(1)?];
        let block = page
            .blocks
            .binary_search_by_key(&outer, |block| block.outer)
            .ok()?;
        Some((page, page.blocks[block].span.clone()))
    }

    /// The value of any image of `position`, in a level that [`Self::filter_map`] made.
    pub fn get(&self, layout: &Layout, position: Position) -> Option<T> {
        let (outer, inner) = layout.canonical(position);
        let (page, span) = self.block(outer)?;
        Some(page.values[span.start + page.inners[span].binary_search(&inner).ok()?])
    }
}
