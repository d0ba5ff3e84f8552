//! One way to come to a position, in as few bytes as the board allows.

use crate::game::{Hole, Position};

/// A number with a bit for each hole of a board: `u64` up to 64 holes, and `u128` past that.
pub trait Word: Copy + Ord + Default + Send + Sync + Into<u128> {
    /// `position` must fit.
    fn of(position: Position) -> Self;

    #[inline(always)]
    fn position(self) -> Position {
        Position::from_bits(self.into())
    }

    /// The same `position`, in a form of which the compiler knows that it fits.
    #[inline(always)]
    fn fitted(position: Position) -> Position {
        Self::of(position).position()
    }
}

impl Word for u64 {
    #[inline(always)]
    fn of(position: Position) -> Self {
        position.words()[0]
    }
}

impl Word for u128 {
    #[inline(always)]
    fn of(position: Position) -> Self {
        position.bits()
    }
}

/// A different number for each `word`, whose high bits depend on all of that.
#[inline(always)]
pub fn scrambled(word: u64) -> u64 {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Puts positions in an order that is as good as random. No two have the same key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    /// Past 64 holes, positions may share this.
    pub hash: u64,
    /// With these holes known, the hash gives the others.
    high_holes: u64,
}

impl Key {
    #[inline(always)]
    pub fn of(position: Position) -> Self {
        Self {
            hash: scrambled(position.digest()),
            high_holes: position.words()[1],
        }
    }
}

/// One way to come to a position from one end of a game.
#[derive(Clone, Copy)]
#[repr(C, packed(4))]
pub struct Entry<W: Word> {
    pegs: W,
    /// Between here and that end, counting one that may go on.
    pub chains: u8,
    /// The hole of the peg whose chain may go on.
    pub hinge: Option<Hole>,
}

impl<W: Word> Entry<W> {
    #[inline(always)]
    pub fn new(position: Position, chains: u8, hinge: Option<Hole>) -> Self {
        Self {
            pegs: W::of(position),
            chains,
            hinge,
        }
    }

    #[inline(always)]
    pub fn position(&self) -> Position {
        { self.pegs }.position()
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        Key::of(self.position())
    }

    /// The pegs but for one in mid-chain, which is only passing through.
    #[inline(always)]
    pub fn at_rest(&self) -> Position {
        let passing = self.hinge.map_or(Position::EMPTY, Position::only);
        self.position().without(passing)
    }
}
