//! What a kernel needs of an instruction set.
//!
//! A vector holds one word of each of several games, and a game's place in it is its *lane*.

use std::ops::Range;

use crate::bounds;
use crate::policy::Seed;

/// Vectors played side by side, so that one's latency hides behind the others' work.
pub const GROUPS: usize = 8;

/// A value for each group of a round.
pub type Groups<T> = [T; GROUPS];

/// A value for each of the two sets of line bits that describe a position: see `line_bits`.
#[derive(Clone, Copy)]
pub struct LineSets<T> {
    /// For the lines whose middle hole holds a peg.
    pub middles: T,
    /// For the lines with a peg at just one end.
    pub ends: T,
}

impl<T: Copy> LineSets<T> {
    /// Flips the bits that `effect` has.
    #[inline(always)]
    pub fn flip<L: Lanes<Words = T>>(&mut self, lanes: L, effect: Self) {
        self.middles = lanes.xor(self.middles, effect.middles);
        self.ends = lanes.xor(self.ends, effect.ends);
    }
}

/// A table with a word for each line of a board, in both widths that lanes have.
#[repr(align(64))]
pub struct PerLine {
    pub wide: [u64; Self::LENGTH],
    pub narrow: [u32; Self::LENGTH],
    /// Keeps the tables of a list from all falling in the same sets of the cache.
    _stagger: [u8; 320],
}

impl PerLine {
    /// More than any board has lines, and a power of two, so that a mask can replace the check of
    /// an index.
    pub const LENGTH: usize = (bounds::LINES + 1).next_power_of_two();

    pub fn new(word_of_line: impl Fn(usize) -> u64) -> Self {
        let wide: [u64; Self::LENGTH] = std::array::from_fn(word_of_line);
        Self {
            wide,
            narrow: wide.map(|word| word as u32),
            _stagger: [0; _],
        }
    }
}

/// For each of a position's `W` words, the bits that a jump along each line flips.
pub type Effects<const W: usize> = [LineSets<PerLine>; W];

/// Operations on a word of each of several games, lane by lane unless they say otherwise.
///
/// A value of this type proves that the processor has the instructions. Every method must be
/// `#[inline(always)]`.
pub trait Lanes: Copy {
    /// Games in a vector.
    const COUNT: usize;
    /// Bits in a word.
    const BITS: usize;
    /// A word for each game.
    type Words: Copy;
    /// A yes or no for each game.
    type Mask: Copy;
    /// The state of a PCG32 generator for each game.
    type Generators: Copy;

    /// Runs `work` compiled for these instructions. Only what is inlined into it is compiled so,
    /// and the rest is many times slower. That is why kernels mark every function
    /// `#[inline(always)]`, and use plain loops where `map` or `from_fn` would take a closure.
    fn run(self, work: impl FnOnce());

    /// The same word in every lane.
    fn splat(self, word: u64) -> Self::Words;
    /// 0, 1, 2, …
    fn lane_numbers(self) -> Self::Words;
    fn and(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn xor(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn multiply(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn shift_down(self, a: Self::Words, bits: u32) -> Self::Words;
    /// The ones in all of a game's `words` together.
    fn count_ones(self, words: &[Self::Words]) -> Self::Words;
    /// The place of the one that has `n` ones below it; anything if there is none.
    fn nth_one(self, a: Self::Words, n: Self::Words) -> Self::Words;
    /// The OR of the words of all lanes.
    fn union(self, a: Self::Words) -> u64;

    /// Writes each lane's word, which is below 256, to the first [`Self::COUNT`] of `bytes`.
    fn write_bytes(self, a: Self::Words, bytes: &mut [u8]);

    /// Whether `a < b`, for numbers whose highest bit is clear.
    fn less(self, a: Self::Words, b: Self::Words) -> Self::Mask;
    /// Whether `a` has the single one of `bit`.
    fn has_bit(self, a: Self::Words, bit: Self::Words) -> Self::Mask;
    /// `if mask { yes } else { no }`.
    fn select(self, mask: Self::Mask, yes: Self::Words, no: Self::Words) -> Self::Words;
    /// How many lanes say yes.
    fn count_true(self, mask: Self::Mask) -> u64;

    /// Whether `a > 0`.
    #[inline(always)]
    fn is_positive(self, a: Self::Words) -> Self::Mask {
        self.less(self.splat(0), a)
    }

    /// Yes in the first `count` lanes, or in all if there are fewer.
    #[inline(always)]
    fn first_lanes(self, count: u64) -> Self::Mask {
        let count = count.min(Self::COUNT as u64);
        self.less(self.lane_numbers(), self.splat(count))
    }

    /// The word of one `line`, in every lane.
    #[inline(always)]
    fn broadcast(self, table: &PerLine, line: usize) -> Self::Words {
        let line = line % PerLine::LENGTH;
        if Self::BITS == 64 {
            self.splat(table.wide[line])
        } else {
            self.splat(table.narrow[line].into())
        }
    }

    /// The effect of each game's own line, which is at most `last_line`.
    fn look_up<const W: usize>(
        self,
        effects: &Effects<W>,
        last_line: usize,
        lines: Self::Words,
    ) -> [LineSets<Self::Words>; W];
    /// One word of the effect of each game's own line. It must be 0 for the lines outside `span`.
    fn look_up_word(
        self,
        effect: &LineSets<PerLine>,
        span: &Range<usize>,
        lines: Self::Words,
    ) -> LineSets<Self::Words>;
    /// `table[index]`, from a table whose length is a power of two.
    fn gather(self, table: &[u32], indices: Self::Words) -> Self::Words;

    /// The generators of consecutive games, as [`Seed::generator`] makes them.
    fn generators(self, seed: Seed, first_game: u64) -> Self::Generators;
    /// Steps each generator, and gives its 32 bits of output.
    fn next_outputs(self, generators: &mut Self::Generators, seed: Seed) -> Self::Words;
    /// What [`crate::policy::reject_biased`] makes of each game's product.
    fn reject_biased(
        self,
        generators: &mut Self::Generators,
        seed: Seed,
        products: Self::Words,
        counts: Self::Words,
    ) -> Self::Words;
}
