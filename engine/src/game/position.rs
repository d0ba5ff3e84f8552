//! Holes, jumps and positions.

use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

/// A hole of a board. It prints as its number, counted from 1 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Hole(u8);

impl Hole {
    /// The hole whose number is `index + 1`.
    #[doc(hidden)]
    #[inline]
    pub fn at(index: usize) -> Self {
        Self(index as u8)
    }

    /// The hole's number, from 1.
    ///
    /// ```
    /// # let board = peglab_engine::Board::named("triangle")?;
    /// assert_eq!(board.hole("b3")?.number(), 5);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn number(self) -> usize {
        self.index() + 1
    }

    #[doc(hidden)]
    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub(crate) fn bit(self) -> u128 {
        1 << self.0
    }
}

impl Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// One move: a peg jumps a neighbour, which leaves the board. It prints as `6->1`, or with the
/// hole jumped over as `6->3->1` if its board has another jump between those ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Jump {
    /// The hole that the peg leaves.
    pub from: Hole,
    /// The hole whose peg is taken.
    pub over: Hole,
    /// The hole where the peg lands.
    pub to: Hole,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_twin: bool,
}

impl Jump {
    /// A jump that has no twin.
    pub(crate) fn new(from: Hole, over: Hole, to: Hole) -> Self {
        Self {
            from,
            over,
            to,
            has_twin: false,
        }
    }

    /// The holes that name it after its first: the last, and before that the middle if its board
    /// has another jump between the same ends.
    #[doc(hidden)]
    pub fn onward(self) -> impl Iterator<Item = Hole> {
        let middle = self.has_twin.then_some(self.over);
        middle.into_iter().chain([self.to])
    }

    /// The three holes that the jump changes.
    #[inline]
    pub(crate) fn flips(self) -> u128 {
        self.takes() | self.to.bit()
    }

    /// The two holes that must hold pegs.
    #[inline]
    pub(crate) fn takes(self) -> u128 {
        self.from.bit() | self.over.bit()
    }

    /// The opposite jump on the same line.
    pub(crate) fn reversed(self) -> Self {
        Self {
            from: self.to,
            to: self.from,
            ..self
        }
    }
}

impl Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.from)?;
        self.onward().try_for_each(|hole| write!(f, "->{hole}"))
    }
}

/// The holes that hold pegs. It prints as their numbers: `2, 4, 8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
// Aligned as a 64-bit word, so that it leaves no gap beside a mass or a count.
#[repr(Rust, packed(8))]
pub struct Position(u128);

impl Position {
    #[doc(hidden)]
    pub const EMPTY: Self = Self(0);

    /// A peg in `hole` and in no other.
    #[inline(always)]
    #[doc(hidden)]
    pub fn only(hole: Hole) -> Self {
        Self(hole.bit())
    }

    /// Pegs in holes 1 to `count`, which is from 1 to 128.
    #[inline(always)]
    pub(super) fn first_holes(count: usize) -> Self {
        Self(u128::MAX >> (u128::BITS as usize - count))
    }

    /// A peg in hole n + 1 for each bit n that is set. For kernels and stored formats.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u128) -> Self {
        Self(bits)
    }

    /// The inverse of [`Self::from_bits`].
    #[inline(always)]
    pub(crate) fn bits(self) -> u128 {
        self.0
    }

    /// The bits of holes 1 to 64, and those of holes 65 to 128.
    #[inline(always)]
    pub(crate) fn words(self) -> [u64; 2] {
        [self.0 as u64, (self.0 >> u64::BITS) as u64]
    }

    /// One word for hashes and tie-breaks. With no peg past hole 64 it is [`Self::bits`], on which
    /// seeded results depend. Past that, different positions may share it.
    #[inline(always)]
    pub(crate) fn digest(self) -> u64 {
        let [low, high] = self.words();
        let product = u128::from(high) * 0x9e37_79b9_7f4a_7c15;
        low ^ product as u64 ^ (product >> u64::BITS) as u64
    }

    #[inline(always)]
    #[doc(hidden)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The pegs that are in both.
    #[inline(always)]
    #[doc(hidden)]
    pub fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The pegs that are in either.
    #[inline(always)]
    #[doc(hidden)]
    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The pegs that are not in `other`.
    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The number of pegs.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (_, position) = peglab::Board::from_drawing("row", "square", "oo.o")?;
    /// assert_eq!(position.pegs(), 3);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn pegs(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether `hole` holds a peg.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.o")?;
    /// assert!(position.has_peg(board.hole("2")?));
    /// assert!(!position.has_peg(board.hole("3")?));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn has_peg(self, hole: Hole) -> bool {
        self.0 & hole.bit() != 0
    }

    /// The holes that hold pegs, in order.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (_, position) = peglab::Board::from_drawing("row", "square", "oo.o")?;
    /// let numbers: Vec<_> = position.holes().map(|hole| hole.number()).collect();
    /// assert_eq!(numbers, [1, 2, 4]);
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn holes(self) -> impl Iterator<Item = Hole> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let first = (rest != 0).then(|| Hole(rest.trailing_zeros() as u8))?;
            rest &= rest - 1;
            Some(first)
        })
    }

    /// The position after `jump`, which must be legal here.
    /// [`Board::after`](crate::Board::after) checks that.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.o")?;
    /// let jump = board.moves(position).next().unwrap();
    /// assert_eq!(position.after(jump).to_string(), "3, 4");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn after(self, jump: Jump) -> Self {
        Self(self.0 ^ jump.flips())
    }

    /// Whether `jump`, which must be one of the board's, is legal here.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("row", "square", "oo.")?;
    /// assert!(position.allows(board.jumps()[0]) && !position.allows(board.jumps()[1]));
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    #[inline]
    pub fn allows(self, jump: Jump) -> bool {
        self.0 & jump.flips() == jump.takes()
    }

    /// The first reason why `jump` is not legal here, in words.
    pub(super) fn why_illegal(self, jump: Jump) -> Option<String> {
        if self.allows(jump) {
            None
        } else if !self.has_peg(jump.from) {
            Some(format!("hole {} has no peg to move", jump.from))
        } else if !self.has_peg(jump.over) {
            Some(format!("hole {} has no peg to jump over", jump.over))
        } else {
            Some(format!("hole {} is not empty", jump.to))
        }
    }

    /// The numbers of the holes that hold pegs, with `separator` between them.
    #[doc(hidden)]
    pub fn joined(self, separator: &str) -> String {
        let numbers: Vec<String> = self.holes().map(|hole| hole.to_string()).collect();
        numbers.join(separator)
    }
}

impl FromIterator<Hole> for Position {
    fn from_iter<I: IntoIterator<Item = Hole>>(holes: I) -> Self {
        holes
            .into_iter()
            .map(Self::only)
            .fold(Self::EMPTY, Self::union)
    }
}

impl Hash for Position {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.digest());
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.joined(", "))
    }
}
