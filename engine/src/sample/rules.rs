//! The kernel for `random`, `max-next-moves`, `min-next-moves` and switches among them.
//!
//! It holds a game as line bits (see `line_bits`), and runs in the loop of `kernel`. For `random`
//! the candidates are the legal lines. For the other two rules they are the legal lines that leave
//! the most *replies* (legal moves after the jump), or the fewest. For one game that is:
//!
//! ```text
//! best = below any score; candidates = none
//! for line in the legal lines:
//!     score = how well the rule likes the number of replies after jumping along line
//!     if score > best:  candidates = none
//!     if score >= best: add line to candidates
//!     best = max(best, score)
//! ```
//!
//! The games of a vector have different legal lines. So the loop runs over every line that is legal
//! in any of them, and a game in which it is not legal scores it too low to count.

use super::dispatch::PlayInLanes;
use super::kernel::{Games, Kernel};
use super::lanes::{GROUPS, Groups, Lanes, PerLine};
use super::line_bits::{LineBits, LineTables, MOST_WORDS, Positions, SomeLines};
use crate::policy::{Mover, Rule, Schedule};

/// The score of a line in a game where it is not legal.
const ILLEGAL_SCORE: u64 = 0;
/// The best score before any line is tried: above an illegal line's, and below every legal one's.
const NO_SCORE_YET: u64 = 1;
/// A legal line's score is its replies XOR one of the next two masks, so both rules seek the
/// highest. This one is a power of two above any number of replies, and so adds itself to them.
const MOST_REPLIES_MASK: u64 = PerLine::LENGTH as u64;
/// This one also flips the bits of the count.
const FEWEST_REPLIES_MASK: u64 = 2 * MOST_REPLIES_MASK - 1;

/// A policy all of whose moves are made by a [`Rule`], compiled for one problem.
pub struct RulePolicy {
    /// The rule for the move with each index.
    rules: Vec<Rule>,
    line_bits: LineBits,
}

impl RulePolicy {
    /// `None` unless the start has at least two pegs, and a rule makes every move.
    pub fn new(schedule: &Schedule<'_>) -> Option<Self> {
        let rules: Vec<Rule> = schedule.moves().map(Mover::rule).collect::<Option<_>>()?;
        if rules.is_empty() {
            return None;
        }
        Some(Self {
            rules,
            line_bits: LineBits::new(schedule.problem),
        })
    }

    fn play_in_words<L: Lanes, const W: usize>(&self, lanes: L, games: Games<'_>) {
        let kernel = RuleKernel::<W> {
            rules: &self.rules,
            tables: self.line_bits.tables::<L, W>(),
        };
        games.play(lanes, &kernel);
    }
}

impl PlayInLanes for RulePolicy {
    fn play_in<L: Lanes>(&self, lanes: L, games: Games<'_>) {
        // Up to 191 lines, the words have a kernel for their number. The guards keep kernels that
        // wide words do not need for that from being compiled.
        match self.line_bits.words::<L>() {
            1 => self.play_in_words::<L, 1>(lanes, games),
            2 => self.play_in_words::<L, 2>(lanes, games),
            3 => self.play_in_words::<L, 3>(lanes, games),
            4 if L::BITS == 32 => self.play_in_words::<L, 4>(lanes, games),
            5 if L::BITS == 32 => self.play_in_words::<L, 5>(lanes, games),
            6 if L::BITS == 32 => self.play_in_words::<L, 6>(lanes, games),
            _ => self.play_in_words::<L, MOST_WORDS>(lanes, games),
        }
    }
}

/// A [`RulePolicy`] on a board whose lines fit in `W` words.
struct RuleKernel<'a, const W: usize> {
    rules: &'a [Rule],
    tables: LineTables<'a, W>,
}

#[derive(Clone, Copy)]
struct State<L: Lanes, const W: usize> {
    positions: Positions<L, W>,
    candidates: SomeLines<L, W>,
}

impl<const W: usize> RuleKernel<'_, W> {
    /// Of the candidates, which are still all the legal lines, those with the highest score.
    #[inline(always)]
    fn best_lines<L: Lanes>(
        &self,
        lanes: L,
        score_mask: u64,
        state: &State<L, W>,
    ) -> SomeLines<L, W> {
        let score_mask = lanes.splat(score_mask);
        let words = self.tables.words();
        let mut best = BestLines::new(lanes);
        let mut replies = [lanes.splat(0); W];
        for word in 0..words {
            let legal = state.candidates[word];
            let mut untried = lanes.union(legal);
            while untried != 0 {
                let line = word * L::BITS + untried.trailing_zeros() as usize;
                let lowest_bit = untried & untried.wrapping_neg();
                untried ^= lowest_bit;

                self.tables
                    .find_replies(lanes, &state.positions, line, &mut replies);
                let mut score = lanes.xor(self.tables.count(lanes, &replies), score_mask);
                let bit = lanes.splat(lowest_bit);
                // With one game to a vector, every line that is tried is legal.
                if L::COUNT > 1 {
                    let is_legal = lanes.has_bit(legal, bit);
                    score = lanes.select(is_legal, score, lanes.splat(ILLEGAL_SCORE));
                }
                best.consider(lanes, words, word, bit, score);
            }
        }
        best.lines
    }
}

/// Each game's highest score so far, and the lines that have it.
struct BestLines<L: Lanes, const W: usize> {
    score: L::Words,
    lines: SomeLines<L, W>,
}

impl<L: Lanes, const W: usize> BestLines<L, W> {
    #[inline(always)]
    fn new(lanes: L) -> Self {
        Self {
            score: lanes.splat(NO_SCORE_YET),
            lines: [lanes.splat(0); W],
        }
    }

    /// Takes in the `score` of the line that is `bit` of `word`, of so many `words` in use. No line
    /// may come twice.
    #[inline(always)]
    fn consider(&mut self, lanes: L, words: usize, word: usize, bit: L::Words, score: L::Words) {
        let none = lanes.splat(0);
        let is_better = lanes.less(self.score, score);
        for lines in &mut self.lines[..words] {
            *lines = lanes.select(is_better, none, *lines);
        }
        let is_worse = lanes.less(score, self.score);
        self.lines[word] = lanes.xor(self.lines[word], lanes.select(is_worse, none, bit));
        self.score = lanes.max(self.score, score);
    }
}

impl<L: Lanes, const W: usize> Kernel<L> for RuleKernel<'_, W> {
    type State = State<L, W>;

    #[inline(always)]
    fn start(&self, lanes: L, is_used: L::Mask) -> Self::State {
        State {
            positions: self.tables.start(lanes, is_used),
            candidates: [lanes.splat(0); W],
        }
    }

    #[inline(always)]
    fn find_candidates(
        &self,
        lanes: L,
        move_index: usize,
        states: &mut Groups<Self::State>,
        counts: &mut Groups<L::Words>,
    ) {
        for (state, count) in states.iter_mut().zip(counts.iter_mut()) {
            self.tables
                .find_legal(lanes, &state.positions, &mut state.candidates);
            *count = self.tables.count(lanes, &state.candidates);
        }
        let score_mask = match self.rules[move_index] {
            Rule::Any => return,
            Rule::MostReplies => MOST_REPLIES_MASK,
            Rule::FewestReplies => FEWEST_REPLIES_MASK,
        };
        for (state, count) in states.iter_mut().zip(counts) {
            state.candidates = self.best_lines(lanes, score_mask, state);
            *count = self.tables.count(lanes, &state.candidates);
        }
    }

    #[inline(always)]
    fn make_moves(
        &self,
        lanes: L,
        states: &mut Groups<Self::State>,
        counts: &Groups<L::Words>,
        draws: &Groups<L::Words>,
    ) {
        // Each step waits long for its own results, so all groups do one before any does the next.
        let mut lines = [lanes.splat(0); GROUPS];
        for group in 0..GROUPS {
            let candidates = &states[group].candidates;
            lines[group] = self
                .tables
                .nth_line(lanes, candidates, counts[group], draws[group]);
        }
        for (state, &line) in states.iter_mut().zip(&lines) {
            self.tables.jump(lanes, &mut state.positions, line);
        }
    }

    #[inline(always)]
    fn is_at_goal(&self, lanes: L, state: &Self::State) -> L::Mask {
        self.tables.is_goal_filled(lanes, &state.positions)
    }
}
