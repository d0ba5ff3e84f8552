//! Move generation for any shape, from the lines of three holes.
//!
//! A line allows a jump exactly when its middle holds a peg and its two ends differ. With one bit
//! for each line in two sets, `middles & ends` is the set of legal moves, and a jump changes both
//! sets by a fixed XOR.
//!
//! Five holes in a row have three lines: A is holes 1 to 3, B is 2 to 4, and C is 3 to 5.
//!
//! ```text
//!              holes        middles   ends     legal
//!              1 2 3 4 5    A B C     A B C    A B C
//! before       o o . o .    1 0 1     1 0 0    1 0 0    1->3
//! A's effect   x x x        1 1 0     0 1 1
//! after        . . o o .    0 1 1     1 1 1    0 1 1    4->2 and 3->5
//! ```
//!
//! The sets do not tell which way a jump goes: that is towards the end that is empty. Legal moves
//! are always listed in the order of their lines: by the hole jumped over, then by axis. Seeded
//! games depend on that order.

use std::ops::BitXor;

use super::{ByteMap, Hole, Jump, Position};
use crate::bounds;

/// The lines of a board that one word has bits for.
pub const LINES_PER_WORD: usize = u64::BITS as usize;

/// Words that hold a bit for every line of any board, with one bit to spare.
pub const WORDS: usize = bounds::LINES / LINES_PER_WORD + 1;

/// How a position meets up to 64 lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    /// The lines whose middle holds a peg.
    pub middles: u64,
    /// The lines with a peg at exactly one end.
    pub ends: u64,
}

impl Contact {
    /// How a lone peg in `hole` meets `lines`. That of a position is the XOR over its pegs.
    fn of_peg(hole: Hole, lines: &[Jump]) -> Self {
        let mut contact = Self::default();
        for (bit, line) in lines.iter().enumerate() {
            if hole == line.over {
                contact.middles |= 1 << bit;
            } else if hole == line.from || hole == line.to {
                contact.ends |= 1 << bit;
            }
        }
        contact
    }

    /// The lines that allow a jump.
    #[inline(always)]
    pub fn legal(self) -> u64 {
        self.middles & self.ends
    }
}

impl BitXor for Contact {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self {
            middles: self.middles ^ other.middles,
            ends: self.ends ^ other.ends,
        }
    }
}

/// The lines of one board.
#[derive(Debug)]
pub struct Lines {
    /// Each line's jump towards its later hole at `2 * line`, and the opposite one after it.
    pub jumps: Vec<Jump>,
    /// By line, its three holes.
    holes: Vec<Position>,
    /// Line after line, what a jump along it does to each word of a position's contacts.
    effects: Vec<Contact>,
    /// For each word of lines, the map from a position to its contact.
    contact_maps: Vec<ByteMap<Contact>>,
    /// By hole, the jumps that start from it.
    by_origin: Vec<Vec<Jump>>,
}

impl Lines {
    /// `lines` has each line as its jump towards the later hole.
    pub fn new(holes: usize, lines: &[Jump]) -> Self {
        debug_assert!(lines.len() < WORDS * LINES_PER_WORD);
        let mut all = Self {
            jumps: Vec::new(),
            holes: Vec::new(),
            effects: Vec::new(),
            contact_maps: Vec::new(),
            by_origin: vec![Vec::new(); holes],
        };
        for word in lines.chunks(LINES_PER_WORD) {
            let map = ByteMap::new(holes, |index| Contact::of_peg(Hole::at(index), word));
            all.contact_maps.push(map);
        }
        for &line in lines {
            for jump in [line, line.reversed()] {
                all.jumps.push(jump);
                all.by_origin[jump.from.index()].push(jump);
            }
            let holes = Position::from_bits(line.flips());
            all.holes.push(holes);
            let effect = all.contacts::<WORDS>(holes);
            all.effects.extend(&effect[..all.words::<WORDS>()]);
        }
        all
    }

    /// The number of lines.
    #[inline]
    pub fn count(&self) -> usize {
        self.jumps.len() / 2
    }

    /// How many words the lines take, out of `W` that they fit in. Code that has room for
    /// [`WORDS`] works on no more than these, and code for one word has no loop at all.
    #[inline(always)]
    pub fn words<const W: usize>(&self) -> usize {
        if W == 1 {
            1
        } else {
            self.contact_maps.len().min(W)
        }
    }

    /// What a jump along `line` does to a position's contacts. The lines must fit `W` words.
    #[inline(always)]
    pub fn effect<const W: usize>(&self, line: usize) -> &[Contact] {
        let words = self.words::<W>();
        &self.effects[line * words..][..words]
    }

    /// The number of legal moves after a jump along `line`, in a position with these `contacts`.
    #[inline(always)]
    pub fn count_replies<const W: usize>(&self, contacts: &[Contact; W], line: usize) -> u32 {
        let mut replies = 0;
        for (&contact, &effect) in contacts.iter().zip(self.effect::<W>(line)) {
            replies += (contact ^ effect).legal().count_ones();
        }
        replies
    }

    /// The jumps that start from `hole`, legal or not.
    #[inline]
    pub fn jumps_from(&self, hole: Hole) -> &[Jump] {
        &self.by_origin[hole.index()]
    }

    /// The contacts with the first `64 * W` lines.
    #[inline(always)]
    pub fn contacts<const W: usize>(&self, position: Position) -> [Contact; W] {
        let mut contacts = [Contact::default(); W];
        for (contact, map) in contacts.iter_mut().zip(&self.contact_maps) {
            *contact = map.get(position.bits());
        }
        contacts
    }

    /// The index in `jumps` of the jump that a legal `line` allows.
    #[inline(always)]
    pub fn jump_along(&self, line: usize, position: Position) -> usize {
        let forward = 2 * line;
        let goes_backward = position.has_peg(self.jumps[forward].to);
        forward + usize::from(goes_backward)
    }

    /// The position after a jump along `line`, whichever way that goes.
    #[inline(always)]
    pub fn after(&self, line: usize, position: Position) -> Position {
        Position::from_bits(position.bits() ^ self.holes[line].bits())
    }

    /// The position after the jump with this `index` in `jumps`.
    #[inline(always)]
    pub fn after_jump(&self, index: usize, position: Position) -> Position {
        self.after(index / 2, position)
    }

    /// The indices in `jumps` of the legal moves.
    #[inline(always)]
    pub fn legal(&self, position: Position) -> impl Iterator<Item = usize> {
        Legal {
            lines: self,
            position,
            words_begun: 0,
            rest: 0,
        }
    }

    #[inline(always)]
    pub fn count_legal(&self, position: Position) -> usize {
        let mut count = 0;
        for map in &self.contact_maps {
            count += map.get(position.bits()).legal().count_ones() as usize;
        }
        count
    }
}

/// The legal moves of a position. Unlike a `flat_map`, it is sure to be inlined into hot loops.
struct Legal<'a> {
    lines: &'a Lines,
    position: Position,
    words_begun: usize,
    /// The legal lines of the last word begun that are still to come.
    rest: u64,
}

impl Iterator for Legal<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.rest == 0 {
            let map = self.lines.contact_maps.get(self.words_begun)?;
            self.rest = map.get(self.position.bits()).legal();
            self.words_begun += 1;
        }
        let line = LINES_PER_WORD * (self.words_begun - 1) + self.rest.trailing_zeros() as usize;
        self.rest &= self.rest - 1;
        Some(self.lines.jump_along(line, self.position))
    }
}
