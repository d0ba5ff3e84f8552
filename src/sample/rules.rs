//! The kernel for `random`, `max-next-moves`, `min-next-moves` and switches among them.
//!
//! A game is its two sets of line bits (see `game::lines`), cut into `W` words. One more bit, past
//! the last line, follows the goal hole; its line is also the move of a game that is over.

use super::kernel::{GROUPS, Game, Games, Job};
use super::lanes::{Column, Effects, Lanes};
use crate::game::{Position, Problem, WORDS};
use crate::policy::{Policy, Rule, policy_for_move};

pub struct Rules {
    /// The rule for each move.
    rules: Vec<Rule>,
    lines: usize,
    /// In words of 32 bits, and of 64.
    encodings: [Encoding; 2],
}

/// For each word: the middles, then the ends.
struct Encoding {
    start: Vec<[u64; 2]>,
    effects: Vec<[Column; 2]>,
}

impl Rules {
    /// `None` unless a rule makes every move of `policy`.
    pub fn new(problem: &Problem, policy: &dyn Policy) -> Option<Self> {
        let rule = |pegs: usize| policy_for_move(policy, problem.move_number(pegs)).rule();
        let rules: Vec<Rule> = (2..=problem.start().pegs())
            .rev()
            .map(rule)
            .collect::<Option<_>>()?;
        let lines = problem.board().lines().count();
        (!rules.is_empty()).then(|| Self {
            rules,
            lines,
            encodings: [32, 64].map(|width| Encoding::new(problem, width)),
        })
    }
}

impl Encoding {
    fn new(problem: &Problem, width: usize) -> Self {
        let lines = problem.board().lines();
        let encode = |position: Position, word: usize| {
            let mut sets = lines.contacts::<WORDS>(position);
            let at_goal = problem.goal().is_some_and(|goal| position.has_peg(goal));
            sets[lines.count() / 64].middles |= u64::from(at_goal) << (lines.count() % 64);
            let set = sets[word * width / 64];
            [set.middles, set.ends]
                .map(|bits| bits >> (word * width % 64) & u64::MAX >> (64 - width))
        };
        let effect = |word: usize, set: usize| {
            Column::new(|line| {
                lines
                    .jumps
                    .get(2 * line)
                    .map_or(0, |jump| encode(Position(jump.flips()), word)[set])
            })
        };
        let words = 0..=lines.count() / width;
        let mut start: Vec<[u64; 2]> = words
            .clone()
            .map(|word| encode(problem.start(), word))
            .collect();
        // Without a goal the bit is set, and no jump changes it.
        start[lines.count() / width][0] |=
            u64::from(problem.goal().is_none()) << (lines.count() % width);
        Self {
            start,
            effects: words
                .map(|word| [effect(word, 0), effect(word, 1)])
                .collect(),
        }
    }
}

impl Job for (&Rules, Games<'_>) {
    fn run<L: Lanes>(self, lanes: L) {
        let (rules, games) = self;
        match rules.lines / L::BITS + 1 {
            1 => Kernel::<1>::play(rules, lanes, games),
            2 => Kernel::<2>::play(rules, lanes, games),
            3 => Kernel::<3>::play(rules, lanes, games),
            4 if L::BITS == 32 => Kernel::<4>::play(rules, lanes, games),
            5 if L::BITS == 32 => Kernel::<5>::play(rules, lanes, games),
            6 if L::BITS == 32 => Kernel::<6>::play(rules, lanes, games),
            _ => unreachable!("no board has 192 lines"),
        }
    }
}

struct Kernel<'a, const W: usize> {
    rules: &'a [Rule],
    lines: usize,
    start: &'a [[u64; 2]; W],
    effects: &'a Effects<W>,
}

impl<const W: usize> Kernel<'_, W> {
    fn play<L: Lanes>(rules: &Rules, lanes: L, games: Games<'_>) {
        let Encoding { start, effects } = &rules.encodings[L::BITS / 64];
        let (start, effects) = start
            .as_array()
            .zip(effects.as_array())
            .expect("the encoding has W words");
        let kernel = Kernel::<W> {
            rules: &rules.rules,
            lines: rules.lines,
            start,
            effects,
        };
        lanes.run(
            #[inline(always)]
            || games.play(lanes, &kernel),
        );
    }

    /// Of the legal moves, those that leave the most replies, or the fewest.
    #[inline(always)]
    fn best<L: Lanes>(&self, lanes: L, rule: Rule, state: &State<L, W>) -> [L::Words; W] {
        let zero = lanes.splat(0);
        // Scores are above 1; an illegal move's is 0.
        let order = lanes.splat(if rule == Rule::MostReplies {
            0x100
        } else {
            0x1ff
        });
        let (mut best, mut kept) = (lanes.splat(1), [zero; W]);
        for word in 0..W {
            let mut lines = lanes.union(state.offered[word]);
            while lines != 0 {
                let (line, bit) = (
                    word * L::BITS + lines.trailing_zeros() as usize,
                    lines & lines.wrapping_neg(),
                );
                lines ^= bit;
                let mut replies = [zero; W];
                for ((replies, [middles, ends]), effect) in
                    replies.iter_mut().zip(state.sets).zip(self.effects)
                {
                    let middles = lanes.xor(middles, lanes.broadcast(&effect[0], line));
                    *replies =
                        lanes.and(middles, lanes.xor(ends, lanes.broadcast(&effect[1], line)));
                }
                let (bit, mut score) = (
                    lanes.splat(bit),
                    lanes.xor(lanes.count_ones(replies), order),
                );
                if L::COUNT > 1 {
                    score = lanes.select(lanes.holds(state.offered[word], bit), score, zero);
                }
                for kept in &mut kept {
                    *kept = lanes.select(lanes.less(best, score), zero, *kept);
                }
                kept[word] =
                    lanes.xor(kept[word], lanes.select(lanes.less(score, best), zero, bit));
                best = lanes.max(best, score);
            }
        }
        kept
    }
}

#[derive(Clone, Copy)]
struct State<L: Lanes, const W: usize> {
    /// For each word: the middles, then the ends.
    sets: [[L::Words; 2]; W],
    /// The lines of the moves to draw among.
    offered: [L::Words; W],
}

impl<L: Lanes, const W: usize> Game<L> for Kernel<'_, W> {
    type State = State<L, W>;

    #[inline(always)]
    fn start(&self, lanes: L, play: L::Mask) -> Self::State {
        let zero = lanes.splat(0);
        let mut sets = [[zero; 2]; W];
        for (sets, &[middles, ends]) in sets.iter_mut().zip(self.start) {
            *sets = [
                lanes.select(play, lanes.splat(middles), zero),
                lanes.splat(ends),
            ];
        }
        State {
            sets,
            offered: [zero; W],
        }
    }

    #[inline(always)]
    fn offer(
        &self,
        lanes: L,
        index: usize,
        states: &mut [Self::State; GROUPS],
        choices: &mut [L::Words; GROUPS],
    ) {
        for (state, choices) in states.iter_mut().zip(&mut *choices) {
            for (offered, [middles, ends]) in state.offered.iter_mut().zip(state.sets) {
                *offered = lanes.and(middles, ends);
            }
            *choices = lanes.count_ones(state.offered);
        }
        if self.rules[index] != Rule::Any {
            for (state, choices) in states.iter_mut().zip(choices) {
                state.offered = self.best(lanes, self.rules[index], state);
                *choices = lanes.count_ones(state.offered);
            }
        }
    }

    #[inline(always)]
    fn make(
        &self,
        lanes: L,
        states: &mut [Self::State; GROUPS],
        choices: &[L::Words; GROUPS],
        draws: &mut [L::Words; GROUPS],
    ) {
        let zero = lanes.splat(0);
        for ((State { offered, .. }, &choices), draw) in states.iter().zip(choices).zip(&mut *draws)
        {
            let (mut word, mut within, mut first_line, mut before) =
                (offered[0], *draw, zero, zero);
            for later in 1..W {
                before = lanes.add(before, lanes.count_ones([offered[later - 1]]));
                let is_earlier = lanes.less(*draw, before);
                word = lanes.select(is_earlier, word, offered[later]);
                within = lanes.select(is_earlier, within, lanes.sub(*draw, before));
                first_line = lanes.select(
                    is_earlier,
                    first_line,
                    lanes.splat((later * L::BITS) as u64),
                );
            }
            // From here on the draw is its line.
            let line = lanes.add(first_line, lanes.nth_one(word, within));
            *draw = lanes.select(
                lanes.less(zero, choices),
                line,
                lanes.splat(self.lines as u64),
            );
        }
        for (state, &line) in states.iter_mut().zip(&*draws) {
            let effects = lanes.look_up(self.effects, self.lines, line);
            for (set, &effect) in state
                .sets
                .as_flattened_mut()
                .iter_mut()
                .zip(effects.as_flattened())
            {
                *set = lanes.xor(*set, effect);
            }
        }
    }

    #[inline(always)]
    fn is_at_goal(&self, lanes: L, state: &Self::State) -> L::Mask {
        lanes.holds(
            state.sets[W - 1][0],
            lanes.splat(1 << (self.lines % L::BITS)),
        )
    }
}
