//! Finding where a fraction falls among moves of only two lengths: that of the best, and that of the rest.
//!
//! Where a line starts then follows from two counts, of the legal lines and of the best ones before it.
//! So the lines are packed into bytes, the last byte that starts in time is kept, and that is halved three
//! times. Say that any move is 1 long and a best one 10 more, and that the fraction is at 13:
//!
//! ```text
//! legal   1 0 1 1 0 1 0 1
//! best    0 0 1 0 0 1 0 0
//!                 ^ line 4 starts at 3 + 10, which is in time
//!                     ^ line 6 starts at 4 + 20, which is not
//!                   ^ line 5 starts at 3 + 10, and is the one
//! ```

use crate::formula::rows::{Mask, Row, either, mask};

/// The lines in a byte.
const BYTE: usize = 8;

/// A byte for the legal lines, and one for the best.
type Sets = [Row<u8>; 2];

pub struct Lengths<'a> {
    pub of_any: &'a Row<u16>,
    pub more_for_best: &'a Row<u16>,
}

pub struct Found {
    pub lines: Row<u16>,
    /// Where each of them starts.
    pub starts: Row<u16>,
}

/// The lines that each game has yet to choose among.
struct Window {
    /// A bit for each, the first one lowest.
    members: Sets,
    /// How many come before them.
    before: Sets,
    /// The place of the first in its byte.
    places: Row<u8>,
}

/// Each game's last line that starts at its `fraction` or before. It is legal unless all of those end
/// by then.
#[inline(always)]
pub fn find(
    legal: &[Row<Mask>],
    best: &[Row<Mask>],
    lengths: &Lengths<'_>,
    fractions: &Row<u16>,
) -> Found {
    let none = [Row::splat(0); 2];
    let mut window = Window {
        members: none,
        before: none,
        places: Row::splat(0),
    };
    // The first byte is always in time, which brings this to 0.
    let mut bytes = Row::splat(u8::MAX);
    let mut before = none;
    for (legal, best) in legal.chunks(BYTE).zip(best.chunks(BYTE)) {
        let members = [packed(legal), packed(best)];
        let is_in_time = lengths.is_in_time(&before, fractions);
        window.move_on(&is_in_time, &members, &before);
        bytes.count(|game| is_in_time[game]);
        for (before, members) in before.iter_mut().zip(&members) {
            before.add(|game| members[game].count_ones() as u8);
        }
    }
    window.halve::<4>(lengths, fractions);
    window.halve::<2>(lengths, fractions);
    window.halve::<1>(lengths, fractions);
    Found {
        lines: Row::of(|game| {
            u16::from(bytes[game]) << BYTE.ilog2() | u16::from(window.places[game])
        }),
        starts: Row::of(|game| lengths.start(&window.before, game)),
    }
}

/// A bit for each of up to eight `lines`.
#[inline(always)]
fn packed(lines: &[Row<Mask>]) -> Row<u8> {
    let mut bits = Row::<u8>::splat(0);
    for is_member in lines.iter().rev() {
        bits.update(|bits, game| bits.wrapping_add(bits).wrapping_sub(is_member[game]));
    }
    bits
}

impl Lengths<'_> {
    /// Where a line starts that has so many `before` it.
    #[inline(always)]
    fn start(&self, [legal, best]: &Sets, game: usize) -> u16 {
        let of_all = self.of_any[game].wrapping_mul(legal[game].into());
        of_all.wrapping_add(self.more_for_best[game].wrapping_mul(best[game].into()))
    }

    #[inline(always)]
    fn is_in_time(&self, before: &Sets, fractions: &Row<u16>) -> Row<Mask> {
        Row::of(|game| mask(self.start(before, game) <= fractions[game]))
    }
}

impl Window {
    /// Keeps its later `HALF` lines if they start in time, and else the earlier.
    #[inline(always)]
    fn halve<const HALF: u8>(&mut self, lengths: &Lengths<'_>, fractions: &Row<u16>) {
        let (mut later, mut before) = (self.members, self.before);
        for (members, before) in later.iter_mut().zip(&mut before) {
            before.add(|game| (members[game] & ((1 << HALF) - 1)).count_ones() as u8);
            members.update(|bits, _| bits >> HALF);
        }
        let is_in_time = lengths.is_in_time(&before, fractions);
        self.move_on(&is_in_time, &later, &before);
        self.places.add(|game| is_in_time[game] & HALF);
    }

    /// Takes other `members` in the games where the `condition` holds.
    #[inline(always)]
    fn move_on(&mut self, condition: &Row<Mask>, members: &Sets, before: &Sets) {
        for set in 0..members.len() {
            self.members[set].update(|own, game| either(condition[game], members[set][game], own));
            self.before[set].update(|own, game| either(condition[game], before[set][game], own));
        }
    }
}
