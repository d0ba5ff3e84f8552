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
//! first. `W` is a constant, so that the loops over words unroll.

use super::lanes::{Effects, Lanes, LineSets, PerLine};
use crate::game::{Position, Problem, WORDS};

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

    /// The tables for `L`. `W` must be [`Self::words`].
    pub fn tables<L: Lanes, const W: usize>(&self) -> LineTables<'_, W> {
        let encoding = if L::BITS == 64 {
            &self.wide
        } else {
            &self.narrow
        };
        LineTables {
            spare_line: self.spare_line,
            start: encoding.start.as_array().expect("the start has W words"),
            effects: encoding.effects.as_array().expect("an effect has W words"),
        }
    }
}

impl Encoding {
    fn new(problem: &Problem, width: usize) -> Self {
        let spare_line = problem.board().lines().count();
        let last_word = spare_line / width;
        let mut start = Vec::new();
        let mut effects = Vec::new();
        for word in 0..=last_word {
            start.push(encode(problem, problem.start(), width, word));
            effects.push(LineSets {
                middles: PerLine::new(|line| effect(problem, line, width, word).middles),
                ends: PerLine::new(|line| effect(problem, line, width, word).ends),
            });
        }
        if problem.goal().is_none() {
            // No effect has this bit, so it stays set.
            start[last_word].middles |= 1 << (spare_line % width);
        }
        Self { start, effects }
    }
}

/// One word of the line bits of `position`, in words of `width` bits.
fn encode(problem: &Problem, position: Position, width: usize, word: usize) -> LineSets<u64> {
    let lines = problem.board().lines();
    let spare_line = lines.count();
    let mut wide_words = lines.contacts::<WORDS>(position);
    if problem.goal().is_some_and(|goal| position.has_peg(goal)) {
        wide_words[spare_line / 64].middles |= 1 << (spare_line % 64);
    }

    let first_line = word * width;
    let wide_word = wide_words[first_line / 64];
    let cut = |bits: u64| (bits >> (first_line % 64)) & (u64::MAX >> (64 - width));
    LineSets {
        middles: cut(wide_word.middles),
        ends: cut(wide_word.ends),
    }
}

/// One word of the effect of `line`. Each line bit is an XOR of holes, so the effect is just the
/// line bits of the three holes that the jump flips.
fn effect(problem: &Problem, line: usize, width: usize, word: usize) -> LineSets<u64> {
    // The list has two jumps for each line, and none for the spare line or beyond.
    let flipped = match problem.board().lines().jumps.get(2 * line) {
        Some(jump) => [jump.from, jump.over, jump.to].into_iter().collect(),
        None => Position::EMPTY,
    };
    encode(problem, flipped, width, word)
}

/// The rules of the game on line bits, for a board whose lines take `W` words.
pub struct LineTables<'a, const W: usize> {
    spare_line: usize,
    start: &'a [LineSets<u64>; W],
    effects: &'a Effects<W>,
}

impl<const W: usize> LineTables<'_, W> {
    /// The start in each lane that `is_used`. The others get no middles, and so no legal move.
    #[inline(always)]
    pub fn start<L: Lanes>(&self, lanes: L, is_used: L::Mask) -> Positions<L, W> {
        let zero = lanes.splat(0);
        let mut positions = [LineSets {
            middles: zero,
            ends: zero,
        }; W];
        for (word, start) in positions.iter_mut().zip(self.start) {
            word.middles = lanes.select(is_used, lanes.splat(start.middles), zero);
            word.ends = lanes.splat(start.ends);
        }
        positions
    }

    /// The lines that allow a jump.
    #[inline(always)]
    pub fn legal<L: Lanes>(&self, lanes: L, positions: &Positions<L, W>) -> SomeLines<L, W> {
        let mut legal = [lanes.splat(0); W];
        for (legal, word) in legal.iter_mut().zip(positions) {
            *legal = lanes.and(word.middles, word.ends);
        }
        legal
    }

    /// The positions after every game jumps along the same `line`. They mean nothing for a game in
    /// which that is not legal.
    #[inline(always)]
    pub fn after<L: Lanes>(
        &self,
        lanes: L,
        positions: &Positions<L, W>,
        line: usize,
    ) -> Positions<L, W> {
        let mut after = *positions;
        for (word, effect) in after.iter_mut().zip(self.effects) {
            word.middles = lanes.xor(word.middles, lanes.broadcast(&effect.middles, line));
            word.ends = lanes.xor(word.ends, lanes.broadcast(&effect.ends, line));
        }
        after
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
        for later in 1..W {
            lines_before = lanes.add(lines_before, lanes.count_ones([set[later - 1]]));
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
        let effects = lanes.look_up(self.effects, self.spare_line, lines);
        for (word, effect) in positions.iter_mut().zip(&effects) {
            word.middles = lanes.xor(word.middles, effect.middles);
            word.ends = lanes.xor(word.ends, effect.ends);
        }
    }

    /// Whether the goal holds a peg, or there is no goal.
    #[inline(always)]
    pub fn is_goal_filled<L: Lanes>(&self, lanes: L, positions: &Positions<L, W>) -> L::Mask {
        debug_assert_eq!(self.spare_line / L::BITS, W - 1);
        let spare_bit = lanes.splat(1 << (self.spare_line % L::BITS));
        lanes.has_bit(positions[W - 1].middles, spare_bit)
    }
}
