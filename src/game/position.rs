//! Holes, jumps and positions.

use std::fmt::{self, Display};
use std::ops::BitXor;

/// A hole of a board. It prints as its number, counted from 1 in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Hole(u8);

impl Hole {
    pub(crate) fn at(index: usize) -> Self {
        Self(index as u8)
    }

    /// The hole's number, from 1.
    pub fn number(self) -> usize {
        self.index() + 1
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn bit(self) -> u64 {
        1 << self.0
    }
}

impl Display for Hole {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// One move: a peg jumps a neighbour, which leaves the board. It prints as `6->1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Jump {
    /// The hole that the peg leaves.
    pub from: Hole,
    /// The hole whose peg is taken.
    pub over: Hole,
    /// The hole where the peg lands.
    pub to: Hole,
}

impl Jump {
    /// The three holes that the jump changes.
    pub(crate) fn flips(self) -> u64 {
        self.takes() | self.to.bit()
    }

    /// The two holes that must hold pegs.
    pub(crate) fn takes(self) -> u64 {
        self.from.bit() | self.over.bit()
    }

    pub(crate) fn reversed(self) -> Self {
        Self {
            from: self.to,
            over: self.over,
            to: self.from,
        }
    }
}

impl Display for Jump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}->{}", self.from, self.to)
    }
}

/// The holes that hold pegs. It prints as their numbers: `2, 4, 8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position(pub(crate) u64);

impl Position {
    pub(crate) const EMPTY: Self = Self(0);

    /// A peg in `hole` and in no other.
    #[inline(always)]
    pub(crate) fn only(hole: Hole) -> Self {
        Self(hole.bit())
    }

    /// The position with a peg in hole n + 1 for each bit n that is set. For kernels and stored formats.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The inverse of [`Self::from_bits`].
    #[inline(always)]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// The pegs that are in both.
    #[inline(always)]
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// The pegs that are in either.
    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The pegs that are not in `other`.
    #[inline(always)]
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// The number of pegs.
    pub fn pegs(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether `hole` holds a peg.
    pub fn has_peg(self, hole: Hole) -> bool {
        self.0 & hole.bit() != 0
    }

    /// The holes that hold pegs, in order.
    pub fn holes(self) -> impl Iterator<Item = Hole> {
        bits(self.0).map(Hole::at)
    }

    /// The position after `jump`, which must be legal here.
    #[must_use]
    pub fn after(self, jump: Jump) -> Self {
        Self(self.0 ^ jump.flips())
    }

    pub(crate) fn allows(self, jump: Jump) -> bool {
        self.0 & jump.flips() == jump.takes()
    }

    pub(crate) fn joined(self, separator: &str) -> String {
        self.holes()
            .map(|hole| hole.to_string())
            .collect::<Vec<_>>()
            .join(separator)
    }
}

impl FromIterator<Hole> for Position {
    fn from_iter<I: IntoIterator<Item = Hole>>(holes: I) -> Self {
        Self(holes.into_iter().fold(0, |pegs, hole| pegs | hole.bit()))
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.joined(", "))
    }
}

/// The places of the ones in `word`, lowest first.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then_some(word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// A map from a set of bits to the XOR of a value for each, looked up a byte at a time.
#[derive(Clone, Debug)]
pub(crate) struct ByteMap<T>(Vec<[T; 256]>);

impl<T: Copy + Default + BitXor<Output = T>> ByteMap<T> {
    pub fn new(width: usize, of_bit: impl Fn(usize) -> T) -> Self {
        let table = |first: usize| {
            let values: Vec<T> = (first..first + 8)
                .map(|bit| {
                    if bit < width {
                        of_bit(bit)
                    } else {
                        T::default()
                    }
                })
                .collect();
            let mut table = [T::default(); 256];
            for byte in 1..256usize {
                table[byte] = table[byte & (byte - 1)] ^ values[byte.trailing_zeros() as usize];
            }
            table
        };
        Self((0..width).step_by(8).map(table).collect())
    }

    #[inline(always)]
    pub fn get(&self, mut word: u64) -> T {
        let mut image = T::default();
        for table in &self.0 {
            image = image ^ table[usize::from(word as u8)];
            word >>= 8;
        }
        image
    }
}
