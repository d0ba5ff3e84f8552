//! Every legal move out of a page, for random play and for counting.
//!
//! The moves are never listed. The page's inner pegs are turned on their side instead, so that a
//! *column* holds one hole's bit of every position:
//!
//! ```text
//!   hole          3  4  5
//!   position 0    o  o  .      column 3 & column 4 & !column 5
//!   position 1    .  o  .      has the bits of positions 0 and 2,
//!   position 2    o  o  .      which are those that allow 3->5
//! ```
//!
//! A word of each of three columns thus tests one jump in 64 positions at once.

use std::ops::Range;

use super::layout::{InnerPegs, Layout, MAX_INNER_HOLES, SplitJump};
use super::level::Page;
use super::route::PageRoutes;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::limits::{Limits, Reserved};

/// The positions that one word of a column covers.
pub const WORD: usize = u64::BITS as usize;
/// Moves are too sparse for the processor to foresee, so their positions are fetched so many words ahead.
pub const WORDS_AHEAD: usize = 3;
/// A last column, all ones, that stands in for an outer hole. Those are tested block by block.
const ALL_ONES: usize = MAX_INNER_HOLES;

/// The inner pegs of a page, hole by hole.
pub struct Columns {
    /// One column after another.
    words: Vec<u64>,
    /// The words in each column.
    height: usize,
    _memory: Reserved,
}

/// Which of 64 positions in a row allow a jump.
pub struct Allowing {
    /// The place in the page of the first of them.
    pub first: usize,
    /// Bit `n` is set if the position at `first + n` allows it.
    pub mask: u64,
}

/// A question about three columns.
pub struct Test<'a> {
    one_peg: &'a [u64],
    other_peg: &'a [u64],
    empty: &'a [u64],
    invert: u64,
}

impl Test<'_> {
    /// A bit for each position of this `row` of words that passes it.
    #[inline(always)]
    pub fn word(&self, row: usize) -> u64 {
        self.one_peg[row] & self.other_peg[row] & (self.empty[row] ^ self.invert)
    }
}

impl Columns {
    pub fn new(inners: &[InnerPegs], cpu: Cpu, limits: &Limits) -> Result<Self> {
        let height = inners.len().div_ceil(WORD);
        let word_count = height * (ALL_ONES + 1);
        let _memory = limits.reserve(word_count * size_of::<u64>())?;
        let mut words = vec![u64::MAX; word_count];
        cpu.run(
            #[inline(always)]
            || {
                for (row, inners) in inners.chunks(WORD).enumerate() {
                    let by_hole = transpose(inners);
                    for hole in 0..MAX_INNER_HOLES {
                        words[hole * height + row] = by_hole[hole];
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

    /// The column of the lowest of `holes`, or all ones if there is none.
    #[inline(always)]
    fn lowest_column(&self, holes: InnerPegs) -> &[u64] {
        let column = (holes.trailing_zeros() as usize).min(ALL_ONES);
        &self.words[column * self.height..][..self.height]
    }

    /// Whether just these `pegs` are in these `holes`: two pegs at most, and one empty hole.
    #[inline(always)]
    pub fn test(&self, holes: InnerPegs, pegs: InnerPegs) -> Test<'_> {
        let empty = holes ^ pegs;
        Test {
            one_peg: self.lowest_column(pegs),
            other_peg: self.lowest_column(pegs & pegs.wrapping_sub(1)),
            empty: self.lowest_column(empty),
            // If no inner hole must be empty, the ones must stay ones.
            invert: if empty == 0 { 0 } else { u64::MAX },
        }
    }

    /// The positions within `span` whose inner pegs allow `jump`.
    #[inline(always)]
    pub fn allowing(&self, jump: &SplitJump, span: Range<usize>) -> impl Iterator<Item = Allowing> {
        let is_legal = self.test(jump.inner_flips, jump.inner_takes);
        (span.start / WORD..span.end.div_ceil(WORD)).map(move |row| {
            let first = WORD * row;
            let from_start = u64::MAX << span.start.saturating_sub(first);
            let before_end = u64::MAX >> (first + WORD).saturating_sub(span.end);
            Allowing {
                first,
                mask: is_legal.word(row) & from_start & before_end,
            }
        })
    }

    /// A route for each block of `page` and each jump that any of the block's positions allows.
    pub fn routes<T>(&self, layout: &Layout, page_index: usize, page: &Page<T>) -> PageRoutes {
        let mut routes = PageRoutes::new(page_index);
        for block in &page.blocks {
            routes.begin_block(layout, block.outer);
            for (jump_index, jump) in layout.jumps.iter().enumerate() {
                if !jump.suits_outer(block.outer) {
                    continue;
                }
                let mut words = self.allowing(jump, block.span());
                if words.any(|allowing| allowing.mask != 0) {
                    routes.add(layout, jump_index, block.span());
                }
            }
        }
        routes
    }
}

/// Bit `i` of word `b` is bit `b` of `values[i]`, for up to 64 values.
///
/// A square of bits is transposed by exchanging its two off-diagonal quarters, and then doing the
/// same within each quarter. Here two squares of 32 by 32 lie side by side in the words.
#[inline(always)]
fn transpose(values: &[u32]) -> [u64; 32] {
    let mut padded = [0; WORD];
    padded[..values.len()].copy_from_slice(values);
    let mut words: [u64; 32] =
        std::array::from_fn(|i| u64::from(padded[i]) | (u64::from(padded[i + 32]) << 32));
    for width in [16, 8, 4, 2, 1] {
        // From the lowest bit: `width` ones, `width` zeros, and so on.
        let low_halves = u64::MAX / ((1 << width) + 1);
        for pair in 0..16 {
            let upper = pair / width * 2 * width + pair % width;
            let lower = upper + width;
            let differences = ((words[upper] >> width) ^ words[lower]) & low_halves;
            words[upper] ^= differences << width;
            words[lower] ^= differences;
        }
    }
    words
}
