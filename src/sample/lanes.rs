//! What a kernel needs of an instruction set.

use crate::policy::Seed;

/// A word for each line of a board, in both widths that lanes have.
#[repr(align(64))]
pub struct Column {
    pub wide: [u64; 256],
    pub narrow: [u32; 256],
}

impl Column {
    pub fn new(of_line: impl Fn(usize) -> u64) -> Self {
        let wide: [u64; 256] = std::array::from_fn(of_line);
        Self {
            wide,
            narrow: wide.map(|value| value as u32),
        }
    }
}

/// What each line's jump does to each word of a game's middles and of its ends.
pub type Effects<const W: usize> = [[Column; 2]; W];

/// Operations on a word of each of several games. A value of this type proves that the processor
/// has the instructions. Every method must be `#[inline(always)]`.
pub trait Lanes: Copy {
    /// Games in a vector.
    const COUNT: usize;
    /// Bits in a word.
    const BITS: usize;
    type Words: Copy;
    /// A yes or no for each game.
    type Mask: Copy;
    type Generators: Copy;

    /// Runs `work` compiled for these instructions, on the terms of `Cpu::run`.
    fn run(self, work: impl FnOnce());

    fn splat(self, word: u64) -> Self::Words;
    /// 0, 1, 2, …
    fn indices(self) -> Self::Words;
    fn and(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn xor(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn add(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn sub(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn max(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn multiply(self, a: Self::Words, b: Self::Words) -> Self::Words;
    fn shift_down(self, a: Self::Words, bits: u32) -> Self::Words;
    /// The ones in all the words together.
    fn count_ones<const W: usize>(self, words: [Self::Words; W]) -> Self::Words;
    /// The place of the one with `n` ones below it; anything if there is none.
    fn nth_one(self, a: Self::Words, n: Self::Words) -> Self::Words;
    /// The OR of all games' words.
    fn union(self, a: Self::Words) -> u64;

    /// Compares numbers whose highest bit is clear.
    fn less(self, a: Self::Words, b: Self::Words) -> Self::Mask;
    /// Whether `a` has the single one of `bit`.
    fn holds(self, a: Self::Words, bit: Self::Words) -> Self::Mask;
    fn select(self, mask: Self::Mask, yes: Self::Words, no: Self::Words) -> Self::Words;
    fn count(self, mask: Self::Mask) -> u64;

    /// One line's word, for every game.
    #[inline(always)]
    fn broadcast(self, column: &Column, line: usize) -> Self::Words {
        self.splat(if Self::BITS == 64 {
            column.wide[line % 256]
        } else {
            column.narrow[line % 256].into()
        })
    }

    /// The effects of each game's line, which is at most `last`.
    fn look_up<const W: usize>(
        self,
        effects: &Effects<W>,
        last: usize,
        lines: Self::Words,
    ) -> [[Self::Words; 2]; W];
    /// Looks up a table whose length is a power of two.
    fn gather(self, table: &[u32], indices: Self::Words) -> Self::Words;

    /// The PCG32 generators of consecutive games.
    fn generators(self, seed: Seed, first_game: u64) -> Self::Generators;
    /// Each generator's next output.
    fn next(self, generators: &mut Self::Generators, seed: Seed) -> Self::Words;
    /// What `policy::settle` makes of each game's product.
    fn settle(
        self,
        generators: &mut Self::Generators,
        seed: Seed,
        products: Self::Words,
        counts: Self::Words,
    ) -> Self::Words;
}

/// Methods whose bodies are intrinsics.
#[cfg(target_arch = "x86_64")]
macro_rules! with_intrinsics {
    ($(fn $name:ident $(<const $constant:ident: usize>)? ($this:ident $(, $argument:ident: $type:ty)*) $(-> $result:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<const $constant: usize>)? ($this $(, $argument: $type)*) $(-> $result)? {
            // SAFETY: `self` is only made for a processor with these instructions. The methods
            // that read memory or transmute give their own reasons.
            #[allow(unused_unsafe)]
            unsafe { $body }
        }
    )*};
}
#[cfg(target_arch = "x86_64")]
pub(super) use with_intrinsics;

/// Settles a vector's draws one by one. `states` has the generators of the even lanes, then those
/// of the odd.
#[cfg(target_arch = "x86_64")]
#[cold]
pub fn settle_each<const HALF: usize, const COUNT: usize>(
    states: &mut [[u64; HALF]; 2],
    seed: Seed,
    products: [u32; COUNT],
    counts: [u32; COUNT],
) -> [u32; COUNT] {
    std::array::from_fn(|lane| {
        seed.resume(&mut states[lane % 2][lane / 2], |generator| {
            crate::policy::settle(generator, products[lane], counts[lane])
        })
    })
}
