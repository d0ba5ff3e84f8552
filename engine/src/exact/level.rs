//! The positions after some number of moves, each with a value.
//!
//! A level is a list of pages, a page is a run of blocks, and a block is the positions that share
//! their outer pegs. Only canonical positions are stored.
//!
//! For a policy that looks at the last move, the positions of a block share that too. A position
//! may then be in several blocks of a page, and is counted in each. Such a level cannot be searched.

use std::ops::Range;

use rayon::prelude::*;

use super::layout::{InnerPegs, Layout};
use crate::error::Result;
use crate::game::{Jump, Position};
use crate::limits::{Limits, Reserved};
use crate::policy::State;

/// A value that a walk hands on and adds up: a chance, a count, or nothing. Its default is zero.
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

/// For a walk that asks only which positions can be reached.
impl Mass for () {
    fn plus(self, (): Self) {}
}

pub struct Level<T> {
    /// The pegs in each of its positions.
    pub pegs: usize,
    /// None is empty, and their blocks are in the order of their outer pegs.
    pub pages: Vec<Page<T>>,
}

/// The blocks that one task builds or reads. Where pages end depends on the positions alone, never
/// on the threads, so sums over them always come out the same.
pub struct Page<T> {
    pub blocks: Vec<Block>,
    /// The inner pegs of each position, block after block.
    pub inners: Vec<InnerPegs>,
    /// The value of each position, in the same order.
    pub values: Vec<T>,
    _memory: Reserved,
}

#[derive(Clone)]
pub struct Block {
    pub outer: Position,
    /// As much of the move that led here as the policy of the next move needs.
    pub last_move: Option<Jump>,
    /// Stored narrow, since a scattered level has a block for nearly every position.
    span: Range<u32>,
}

impl Block {
    pub fn new(outer: Position, last_move: Option<Jump>, span: Range<usize>) -> Self {
        Self {
            outer,
            last_move,
            span: span.start as u32..span.end as u32,
        }
    }

    /// The places of its positions in the page.
    #[inline(always)]
    pub fn span(&self) -> Range<usize> {
        self.span.start as usize..self.span.end as usize
    }
}

/// One block's part of a page.
pub struct BlockContents<'a, T> {
    pub inners: &'a [InnerPegs],
    pub values: &'a [T],
}

impl<T: Copy> Page<T> {
    /// Copies its parts, so that the page holds no spare capacity.
    pub fn new(
        blocks: &[Block],
        inners: &[InnerPegs],
        values: &[T],
        limits: &Limits,
    ) -> Result<Self> {
        let bytes = size_of_val(blocks) + size_of_val(inners) + size_of_val(values);
        let _memory = limits.reserve(bytes)?;
        Ok(Self {
            blocks: blocks.to_vec(),
            inners: inners.to_vec(),
            values: values.to_vec(),
            _memory,
        })
    }

    #[inline(always)]
    pub fn contents(&self, block: &Block) -> BlockContents<'_, T> {
        BlockContents {
            inners: &self.inners[block.span()],
            values: &self.values[block.span()],
        }
    }

    /// The positions, in the order of their values.
    pub fn positions(&self, layout: &Layout) -> impl Iterator<Item = Position> {
        self.blocks.iter().flat_map(move |block| {
            let inners = self.contents(block).inners.iter();
            inners.map(move |&inner| layout.position(block.outer, inner))
        })
    }

    /// The positions with their last moves, in the order of their values.
    pub fn states(&self, layout: &Layout) -> impl Iterator<Item = State> {
        self.blocks.iter().flat_map(move |block| {
            let inners = self.contents(block).inners.iter();
            inners.map(move |&inner| State {
                position: layout.position(block.outer, inner),
                last_move: block.last_move,
            })
        })
    }

    /// See [`Level::count_with_images`].
    fn count_with_images(&self, layout: &Layout, is_counted: impl Fn(T) -> bool) -> u64 {
        let mut count = 0;
        for block in &self.blocks {
            let symmetries = layout.block_symmetries(block.outer);
            let BlockContents { inners, values } = self.contents(block);
            for (&inner, &value) in inners.iter().zip(values) {
                if is_counted(value) {
                    count += layout.orbit_size(&symmetries, inner);
                }
            }
        }
        count
    }

    /// See [`Level::filter_map`].
    fn filter_map<U: Copy>(
        &self,
        layout: &Layout,
        limits: &Limits,
        new_value: impl Fn(Position, T) -> Option<U>,
    ) -> Result<Page<U>> {
        let mut blocks = Vec::new();
        let mut kept = Vec::new();
        for block in &self.blocks {
            let first = kept.len();
            let BlockContents { inners, values } = self.contents(block);
            for (&inner, &value) in inners.iter().zip(values) {
                if let Some(value) = new_value(layout.position(block.outer, inner), value) {
                    kept.push((inner, value));
                }
            }
            if kept.len() > first {
                kept[first..].sort_unstable_by_key(|&(inner, _)| inner);
                blocks.push(Block::new(block.outer, block.last_move, first..kept.len()));
            }
        }
        let (inners, values): (Vec<InnerPegs>, Vec<U>) = kept.into_iter().unzip();
        Page::new(&blocks, &inners, &values, limits)
    }
}

impl Level<()> {
    /// The level of some `positions`, which are of one position class and have as many pegs.
    pub fn of(layout: &Layout, positions: &[Position], limits: &Limits) -> Result<Self> {
        let mut split: Vec<_> = positions.iter().map(|&at| layout.canonical(at)).collect();
        split.sort_unstable();
        split.dedup();
        let mut blocks: Vec<Block> = Vec::new();
        for run in split.chunk_by(|a, b| a.outer == b.outer) {
            let first = blocks.last().map_or(0, |block| block.span().end);
            blocks.push(Block::new(run[0].outer, None, first..first + run.len()));
        }
        let inners: Vec<InnerPegs> = split.iter().map(|position| position.inner).collect();
        Ok(Self {
            pegs: positions[0].pegs(),
            pages: vec![Page::new(
                &blocks,
                &inners,
                &vec![(); inners.len()],
                limits,
            )?],
        })
    }
}

impl<T: Copy + Send + Sync> Level<T> {
    pub fn copy(&self, limits: &Limits) -> Result<Self> {
        let copy = |page: &Page<T>| Page::new(&page.blocks, &page.inners, &page.values, limits);
        Ok(Self {
            pegs: self.pegs,
            pages: self.pages.iter().map(copy).collect::<Result<_>>()?,
        })
    }

    /// The number of canonical positions.
    pub fn len(&self) -> u64 {
        self.pages.iter().map(|page| page.inners.len() as u64).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// The value of each canonical position.
    pub fn values(&self) -> impl Iterator<Item = T> {
        self.pages.iter().flat_map(|page| &page.values).copied()
    }

    /// Each canonical position with its value.
    pub fn entries(&self, layout: &Layout) -> impl Iterator<Item = (Position, T)> {
        let positions = self.pages.iter().flat_map(|page| page.positions(layout));
        positions.zip(self.values())
    }

    /// The number of positions whose value `is_counted`, each with all of its images.
    pub fn count_with_images(&self, layout: &Layout, is_counted: impl Fn(T) -> bool + Sync) -> u64 {
        self.pages
            .par_iter()
            .map(|page| page.count_with_images(layout, &is_counted))
            .sum()
    }

    /// The positions to which `new_value` gives one. Each block is sorted, as [`Self::get`] needs.
    pub fn filter_map<U: Copy + Send>(
        &self,
        layout: &Layout,
        limits: &Limits,
        new_value: impl Fn(Position, T) -> Option<U> + Sync,
    ) -> Result<Level<U>> {
        let mut pages: Vec<Page<U>> = self
            .pages
            .par_iter()
            .map(|page| page.filter_map(layout, limits, &new_value))
            .collect::<Result<_>>()?;
        pages.retain(|page| !page.blocks.is_empty());
        Ok(Level {
            pegs: self.pegs,
            pages,
        })
    }

    /// The positions that `is_kept`, with their values. Each block is sorted.
    pub fn filter(
        &self,
        layout: &Layout,
        limits: &Limits,
        is_kept: impl Fn(Position) -> bool + Sync,
    ) -> Result<Self> {
        self.filter_map(layout, limits, |position, value| {
            if is_kept(position) { Some(value) } else { None }
        })
    }

    /// The block with these outer pegs.
    #[inline]
    pub fn block(&self, outer: Position) -> Option<BlockContents<'_, T>> {
        let pages_not_after = self
            .pages
            .partition_point(|page| page.blocks[0].outer <= outer);
        let page = self.pages[..pages_not_after].last()?;
        let place = page
            .blocks
            .binary_search_by_key(&outer, |block| block.outer)
            .ok()?;
        Some(page.contents(&page.blocks[place]))
    }

    /// Whether the level holds an image of `position`. Its blocks need not be sorted.
    pub fn contains(&self, layout: &Layout, position: Position) -> bool {
        let canonical = layout.canonical(position);
        self.block(canonical.outer)
            .is_some_and(|block| block.inners.contains(&canonical.inner))
    }

    /// The value of the canonical image of `position`, in a level that [`Self::filter_map`] made.
    pub fn get(&self, layout: &Layout, position: Position) -> Option<T> {
        let canonical = layout.canonical(position);
        let block = self.block(canonical.outer)?;
        let place = block.inners.binary_search(&canonical.inner).ok()?;
        Some(block.values[place])
    }
}

impl<T: Mass> Level<T> {
    /// The mass of each of so many `kinds` of position, unless `kind_of` does not know of one.
    pub fn mass_by(
        &self,
        layout: &Layout,
        kinds: usize,
        kind_of: impl Fn(Position) -> Option<usize> + Sync,
    ) -> Option<Vec<T>> {
        let of_page = |page: &Page<T>| {
            let mut masses = vec![T::default(); kinds];
            for (position, &mass) in page.positions(layout).zip(&page.values) {
                let sum = masses.get_mut(kind_of(position)?)?;
                *sum = sum.plus(mass);
            }
            Some(masses)
        };
        let by_page: Vec<Vec<T>> = self.pages.par_iter().map(of_page).collect::<Option<_>>()?;
        let total = |kind: usize| {
            by_page
                .iter()
                .map(|masses| masses[kind])
                .fold(T::default(), T::plus)
        };
        Some((0..kinds).map(total).collect())
    }

    /// The mass of all the positions together.
    pub fn total(&self) -> T {
        self.values().fold(T::default(), T::plus)
    }
}
