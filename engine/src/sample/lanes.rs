//! What a kernel needs of an instruction set.
//!
//! A vector holds one word of each of several games, and a game's place in it is its *lane*.

use crate::formula::rows::Row;
use crate::policy::Seed;

/// Vectors played side by side, so that one's latency hides behind the others' work.
pub const GROUPS: usize = 8;

/// A value for each group of a round.
pub type Groups<T> = [T; GROUPS];

/// As many bytes as one instruction can choose among, on every processor that has vectors.
pub type ByteTable = [u8; 16];

/// Operations on a word of each of several games, lane by lane unless they say otherwise.
///
/// A value of this type proves that the processor has the instructions. Every method must be
/// `#[inline(always)]`.
pub trait Lanes: Copy {
    /// Games in a vector.
    const COUNT: usize;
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
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn multiply(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn shift_down(self, a: Self::Words, bits: u32) -> Self::Words;

    /// Writes each lane's word, which is below 256, to the first [`Self::COUNT`] of `bytes`.
    fn write_bytes(self, a: Self::Words, bytes: &mut [u8]);

    /// Whether `a < b`, for numbers whose highest bit is clear.
    fn less(self, a: Self::Words, b: Self::Words) -> Self::Mask;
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

    /// XORs each game's byte of `row` with `table[index]`. An index of 255 leaves it as it is, and no
    /// other may be past the table. Compilers do not find this instruction by themselves.
    fn flip_by_table(self, row: &mut Row<u8>, table: &ByteTable, indices: &Row<u8>);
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
