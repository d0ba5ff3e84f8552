//! Every legal move out of a page, for random play and for counting.

use std::ops::Range;

use super::layout::{INNER_BITS, Layout, SplitJump};
use super::level::Page;
use super::route::Route;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::limits::{Limits, Reserved};

/// Every legal move of a page, unlisted: for each inner hole, a bit for each position. Three of
/// these columns test a jump in 64 positions at once.
pub struct Columns {
    /// Column by column, and last a column of ones that stands in for outer holes.
    words: Vec<u64>,
    height: usize,
    _memory: Reserved,
}

impl Columns {
    pub fn new(inners: &[u32], cpu: Cpu, limits: &Limits) -> Result<Self> {
        let height = inners.len().div_ceil(64);
        let _memory = limits.reserve(8 * height * (INNER_BITS + 1))?;
        let mut words = vec![u64::MAX; height * (INNER_BITS + 1)];
        cpu.run(
            #[inline(always)]
            || {
                for (row, inners) in inners.chunks(64).enumerate() {
                    for (hole, word) in transpose(inners).into_iter().take(INNER_BITS).enumerate() {
                        words[hole * height + row] = word;
                    }
                }
            },
        );
        Ok(Self {
            words,
            height,
            _memory,
        })
    }

    /// For each 64 positions that meet `span`: the first one's place, and which allow `jump`.
    #[inline(always)]
    pub fn allowing(
        &self,
        jump: &SplitJump,
        span: Range<usize>,
    ) -> impl Iterator<Item = (usize, u64)> {
        let column = |holes: u32| {
            &self.words[(holes.trailing_zeros() as usize).min(INNER_BITS) * self.height..]
                [..self.height]
        };
        let (takes, fills) = (jump.inner_takes, jump.inner_flips ^ jump.inner_takes);
        let (first, second, third) = (
            column(takes),
            column(takes & takes.wrapping_sub(1)),
            column(fills),
        );
        let invert = if fills == 0 { 0 } else { u64::MAX };
        (span.start / 64..span.end.div_ceil(64)).map(move |row| {
            let inside = u64::MAX << span.start.saturating_sub(64 * row)
                & u64::MAX >> (64 * row + 64).saturating_sub(span.end);
            (
                64 * row,
                first[row] & second[row] & (third[row] ^ invert) & inside,
            )
        })
    }

    pub fn routes<T>(&self, layout: &Layout, index: usize, page: &Page<T>) -> Vec<Route> {
        let mut routes = Vec::new();
        for block in &page.blocks {
            for (jump, split) in layout.jumps.iter().enumerate() {
                if block.outer & split.outer_flips == split.outer_takes
                    && self
                        .allowing(split, block.span.clone())
                        .any(|(_, some)| some != 0)
                {
                    routes.push(Route::new(
                        layout,
                        index,
                        block.outer,
                        jump,
                        block.span.clone(),
                    ));
                }
            }
        }
        routes
    }
}

/// Bit `i` of word `b` is bit `b` of `values[i]`, for up to 64 values.
#[inline(always)]
fn transpose(values: &[u32]) -> [u64; 32] {
    let mut padded = [0; 64];
    padded[..values.len()].copy_from_slice(values);
    let mut words: [u64; 32] =
        std::array::from_fn(|i| u64::from(padded[i]) | u64::from(padded[i + 32]) << 32);
    for width in [16, 8, 4, 2, 1] {
        let mask = u64::MAX / ((1 << width) + 1);
        for pair in 0..16 {
            let i = pair / width * 2 * width + pair % width;
            let swapped = (words[i] >> width ^ words[i + width]) & mask;
            words[i] ^= swapped << width;
            words[i + width] ^= swapped;
        }
    }
    words
}
