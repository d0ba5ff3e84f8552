//! Positions as a kernel holds them: a bit for each line of three holes, in two sets.
//!
//! A line allows a jump exactly when its middle holds a peg and its ends differ. So the legal moves
//! are `middles & ends`. A jump flips its three holes whichever way it goes, and so changes both
//! sets by an XOR that depends on its line alone: the line's *effect*.
//!
//! The pegs themselves are not kept, so one *spare line*, after the board's last, does two jobs:
//!
//! - Its bit of `middles` says whether the goal holds a peg; it is always 1 if any hole will do.
//!   Its bit of `ends` is always 0, so it is never legal.
//! - Its effect is nothing. A game that is over jumps along it, and stays as it is.
//!
//! Take a row of four holes with the goal at hole 2. Line 0 is holes 1 to 3, and line 1 is 2 to 4.
//!
//! ```text
//!                          middles       ends         legal
//!                  line:  0 1 spare    0 1 spare    0 1 spare
//! o o . o                 1 0   1      1 0   0      1 0   0
//! effect of line 0        1 1   1      0 1   0
//! . . o o                 0 1   0      1 1   0      0 1   0
//! effect of line 1        1 1   1      1 0   0
//! . o . .                 1 0   1      0 1   0      0 0   0     over, and at the goal
//! ```
//!
//! A board has more lines than a lane has bits, so each set is cut into `W` words, lowest lines
//! first. For most boards `W` is a constant, so that the loops over words unroll. All larger boards
//! share one kernel, which has room for [`MOST_WORDS`] and uses as many as it needs.

use std::ops::Range;

use super::lanes::{Lanes, LineSets, PerLine};
use crate::game::{Contact, Position, Problem, WORDS};

/// Enough of the narrowest words for the lines of any board.
pub const MOST_WORDS: usize = PerLine::LENGTH / 32;

const NOTHING: LineSets<u64> = LineSets {
    middles: 0,
    ends: 0,
};

/// The line bits of a vector of games.
pub type Positions<L, const W: usize> = [LineSets<<L as Lanes>::Words>; W];

/// Some lines for each game of a vector, as bits.
pub type SomeLines<L, const W: usize> = [<L as Lanes>::Words; W];

/// A problem's start and effects as line bits, in both widths that lanes have.
pub struct LineBits {
    spare_line: usize,
    narrow: Encoding,
    wide: Encoding,
}

/// The start and the effects, word by word, for words of one width.
struct Encoding {
    start: Vec<LineSets<u64>>,
    effects: Vec<LineSets<PerLine>>,
    /// The lines whose jumps can change each word. On a lattice they lie within a few rows.
    spans: Vec<Range<usize>>,
}

impl LineBits {
    pub fn new(problem: &Problem) -> Self {
        Self {
            spare_line: problem.board().lines().count(),
            narrow: Encoding::new(problem, 32),
            wide: Encoding::new(problem, 64),
        }
    }

    /// How many words of `L` a set of lines takes, with the spare line.
    pub fn words<L: Lanes>(&self) -> usize {
        self.spare_line / L::BITS + 1
    }

    /// The tables for `L`. `W` must be [`Self::words`] or [`MOST_WORDS`].
    pub fn tables<L: Lanes, const W: usize>(&self) -> LineTables<'_, W> {
        let encoding = if L::BITS == 64 {
            &self.wide
        } else {
            &self.narrow
        };
        LineTables {
            spare_line: self.spare_line,
            start: &encoding.start,
            effects: &encoding.effects,
            spans: &encoding.spans,
        }
    }
}

impl Encoding {
    fn new(problem: &Problem, width: usize) -> Self {
        let spare_line = problem.board().lines().count();
        let last_word = spare_line / width;
        let whole_start = encode(problem, problem.start());
        let whole_effects = effect_of_each_line(problem);
        let mut start = Vec::new();
        let mut effects = Vec::new();
        for word in 0..=last_word {
            start.push(cut(&whole_start, width, word));
            // The spare line and those beyond it have no effect.
            let effect = |line: usize| {
                let whole = whole_effects.get(line);
                whole.map_or(NOTHING, |whole| cut(whole, width, word))
            };
            effects.push(LineSets {
                middles: PerLine::new(|line| effect(line).middles),
                ends: PerLine::new(|line| effect(line).ends),
            });
        }
        if problem.goal().is_none() {
            // No effect has this bit, so it stays set.
            start[last_word].middles |= 1 << (spare_line % width);
        }
        let spans = effects.iter().map(span_of).collect();
        Self {
            start,
            effects,
            spans,
        }
    }
}

/// From the first to the last of the lines that have some `effect` on a word.
fn span_of(effect: &LineSets<PerLine>) -> Range<usize> {
    let has_effect = |&line: &usize| effect.middles.wide[line] | effect.ends.wide[line] != 0;
    let first = (0..PerLine::LENGTH).find(has_effect);
    let last = (0..PerLine::LENGTH).rfind(has_effect);
    first
        .zip(last)
        .map_or(0..0, |(first, last)| first..last + 1)
}

/// The line bits of `position`.
fn encode(problem: &Problem, position: Position) -> [Contact; WORDS] {
    let lines = problem.board().lines();
    let spare_line = lines.count();
    let mut wide_words = lines.contacts::<WORDS>(position);
    if problem.goal().is_some_and(|goal| position.has_peg(goal)) {
        wide_words[spare_line / 64].middles |= 1 << (spare_line % 64);
    }
    wide_words
}

/// Each line bit is an XOR of holes, so an effect is just the line bits of the three holes that the
/// jump flips.
fn effect_of_each_line(problem: &Problem) -> Vec<[Contact; WORDS]> {
    // The list has two jumps for each line.
    let jumps = problem.board().jumps().iter().step_by(2);
    jumps
        .map(|jump| encode(problem, Position::from_bits(jump.flips())))
        .collect()
}

/// One `word` of some line bits, in words of `width` bits.
fn cut(wide_words: &[Contact; WORDS], width: usize, word: usize) -> LineSets<u64> {
    let first_line = word * width;
    let wide_word = wide_words[first_line / 64];
    let part = |bits: u64| (bits >> (first_line % 64)) & (u64::MAX >> (64 - width));
    LineSets {
        middles: part(wide_word.middles),
        ends: part(wide_word.ends),
    }
}

/// The rules of the game on line bits, for a board whose lines fit in `W` words.
pub struct LineTables<'a, const W: usize> {
    spare_line: usize,
    start: &'a [LineSets<u64>],
    effects: &'a [LineSets<PerLine>],
    spans: &'a [Range<usize>],
}

impl<const W: usize> LineTables<'_, W> {
    /// How many of the `W` words are in use.
    #[inline(always)]
    pub fn words(&self) -> usize {
        if W < MOST_WORDS {
            W
        } else {
            self.effects.len().min(W)
        }
    }

    /// The start in each lane that `is_used`. The others get no middles, and so no legal move.
    #[inline(always)]
    pub fn start<L: Lanes>(&self, lanes: L, is_used: L::Mask) -> Positions<L, W> {
        let zero = lanes.splat(0);
        let mut positions = [LineSets {
            middles: zero,
            ends: zero,
        }; W];
        for (word, start) in positions.iter_mut().zip(&self.start[..self.words()]) {
            word.middles = lanes.select(is_used, lanes.splat(start.middles), zero);
            word.ends = lanes.splat(start.ends);
        }
        positions
    }

    /// Sets `legal` to the lines that allow a jump.
    #[inline(always)]
    pub fn find_legal<L: Lanes>(
        &self,
        lanes: L,
        positions: &Positions<L, W>,
        legal: &mut SomeLines<L, W>,
    ) {
        for word in 0..self.words() {
            legal[word] = lanes.and(positions[word].middles, positions[word].ends);
        }
    }

    /// Sets `replies` to the lines that allow a jump after every game jumps along the same `line`.
    /// They mean nothing for a game in which that is not legal.
    #[inline(always)]
    pub fn find_replies<L: Lanes>(
        &self,
        lanes: L,
        positions: &Positions<L, W>,
        line: usize,
        replies: &mut SomeLines<L, W>,
    ) {
        for (word, effect) in self.effects[..self.words()].iter().enumerate() {
            let LineSets { middles, ends } = positions[word];
            let middles = lanes.xor(middles, lanes.broadcast(&effect.middles, line));
            let ends = lanes.xor(ends, lanes.broadcast(&effect.ends, line));
            replies[word] = lanes.and(middles, ends);
        }
    }

    /// The size of each game's `set`.
    #[inline(always)]
    pub fn count<L: Lanes>(&self, lanes: L, set: &SomeLines<L, W>) -> L::Words {
        lanes.count_ones(&set[..self.words()])
    }

    /// Each game's line that has `n` lines of `set` before it, or the spare line if `count`, the
    /// size of its set, is 0.
    #[inline(always)]
    pub fn nth_line<L: Lanes>(
        &self,
        lanes: L,
        set: &SomeLines<L, W>,
        count: L::Words,
        n: L::Words,
    ) -> L::Words {
        // The line is in the last word that has at most `n` lines of the set before it.
        let mut word = set[0];
        let mut n_in_word = n;
        let mut first_line = lanes.splat(0);
        let mut lines_before = lanes.splat(0);
        for later in 1..self.words() {
            lines_before = lanes.add(lines_before, lanes.count_ones(&[set[later - 1]]));
            let is_earlier = lanes.less(n, lines_before);
            let first_of_later = lanes.splat((later * L::BITS) as u64);
            word = lanes.select(is_earlier, word, set[later]);
            n_in_word = lanes.select(is_earlier, n_in_word, lanes.sub(n, lines_before));
            first_line = lanes.select(is_earlier, first_line, first_of_later);
        }
        let line = lanes.add(first_line, lanes.nth_one(word, n_in_word));
        let spare_line = lanes.splat(self.spare_line as u64);
        lanes.select(lanes.is_positive(count), line, spare_line)
    }

    /// Makes each game jump along its own line.
    #[inline(always)]
    pub fn jump<L: Lanes>(&self, lanes: L, positions: &mut Positions<L, W>, lines: L::Words) {
        if W < MOST_WORDS {
            let effects = self.effects.as_array::<W>().expect("an effect has W words");
            let effects = lanes.look_up(effects, self.spare_line, lines);
            for (word, effect) in positions.iter_mut().zip(effects) {
                word.flip(lanes, effect);
            }
        } else {
            for ((word, effect), span) in positions.iter_mut().zip(self.effects).zip(self.spans) {
                word.flip(lanes, lanes.look_up_word(effect, span, lines));
            }
        }
    }

    /// Whether the goal holds a peg, or there is no goal.
    #[inline(always)]
    pub fn is_goal_filled<L: Lanes>(&self, lanes: L, positions: &Positions<L, W>) -> L::Mask {
        debug_assert_eq!(self.spare_line / L::BITS, self.words() - 1);
        let spare_bit = lanes.splat(1 << (self.spare_line % L::BITS));
        lanes.has_bit(positions[self.words() - 1].middles, spare_bit)
    }
}
