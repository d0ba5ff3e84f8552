//! Move generation for any shape, from the lines of three holes.
//!
//! A line allows a jump exactly when its middle holds a peg and its two ends differ. With one bit
//! for each line in two sets, `middles & ends` is the set of legal moves, and a jump changes both
//! sets by a fixed XOR. Legal moves are always listed in the order of their lines: by the hole
//! jumped over, then by axis. Seeded games depend on that order.

use std::ops::BitXor;

use super::{ByteMap, Jump, Position, bits};

/// Words that hold a bit for every line of any board of 64 holes, with one bit to spare.
pub const WORDS: usize = 3;

/// How a position meets up to 64 lines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contact {
    pub middles: u64,
    pub ends: u64,
}

impl Contact {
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

#[derive(Debug)]
pub struct Lines {
    /// Each line's jump towards its later hole at `2 * line`, and the opposite one after it.
    pub jumps: Vec<Jump>,
    /// What a jump along each line does to a position's contacts.
    pub effects: Vec<[Contact; WORDS]>,
    contacts: Vec<ByteMap<Contact>>,
}

impl Lines {
    pub fn new(holes: usize, lines: &[Jump]) -> Self {
        let of_hole = |lines: &[Jump], hole: usize| {
            let set = |holes: fn(&Jump) -> u64| {
                lines
                    .iter()
                    .enumerate()
                    .map(|(bit, line)| (holes(line) >> hole & 1) << bit)
                    .sum()
            };
            Contact {
                middles: set(|line| line.over.bit()),
                ends: set(|line| line.from.bit() | line.to.bit()),
            }
        };
        let contacts = lines
            .chunks(64)
            .map(|word| ByteMap::new(holes, |hole| of_hole(word, hole)))
            .collect();
        let jumps = lines
            .iter()
            .flat_map(|&line| [line, line.reversed()])
            .collect();
        let mut all = Self {
            jumps,
            effects: Vec::new(),
            contacts,
        };
        all.effects = lines
            .iter()
            .map(|line| all.contacts(Position(line.flips())))
            .collect();
        all
    }

    pub fn count(&self) -> usize {
        self.effects.len()
    }

    /// The contacts with the first `64 * W` lines.
    #[inline(always)]
    pub fn contacts<const W: usize>(&self, position: Position) -> [Contact; W] {
        let mut contacts = [Contact::default(); W];
        for (contact, map) in contacts.iter_mut().zip(&self.contacts) {
            *contact = map.get(position.0);
        }
        contacts
    }

    /// The index in `jumps` of the jump that a legal `line` allows.
    #[inline(always)]
    pub fn jump_along(&self, line: usize, position: Position) -> usize {
        2 * line + usize::from(position.has_peg(self.jumps[2 * line].to))
    }

    /// The indices in `jumps` of the legal moves.
    #[inline]
    pub fn legal(&self, position: Position) -> impl Iterator<Item = usize> {
        self.contacts
            .iter()
            .enumerate()
            .flat_map(move |(word, map)| {
                bits(map.get(position.0).legal())
                    .map(move |bit| self.jump_along(64 * word + bit, position))
            })
    }

    #[inline(always)]
    pub fn count_legal(&self, position: Position) -> usize {
        let mut count = 0;
        for map in &self.contacts {
            count += map.get(position.0).legal().count_ones() as usize;
        }
        count
    }
}
