//! The kernel for `random`, `max-next-moves`, `min-next-moves` and switches among them.
//!
//! A game is its two sets of line bits (see `game::lines`), cut into `W` words. One more bit, past
//! the last line, follows the goal hole; its line is also the move of a game that is over.

use super::kernel::{Game, Games, Job};
use super::lanes::{Column, Lanes};
use crate::cpu::{Cpu, Tier};
use crate::game::{Position, Problem, WORDS, bits};
use crate::policy::{Policy, Rule, acting};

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
        let rule = |pegs: usize| acting(policy, problem.move_number(pegs)).rule();
        let rules: Vec<Rule> = (2..=problem.start().pegs()).rev().map(rule).collect::<Option<_>>()?;
        let lines = problem.board().lines().count();
        (!rules.is_empty()).then(|| Self {
            rules,
            lines,
            encodings: [32, 64].map(|width| Encoding::new(problem, width)),
        })
    }

    /// Whether working the moves out is faster than even a small table of them.
    pub fn beats_any_table(&self, cpu: Cpu) -> bool {
        cpu.tier() == Tier::Avx512 && self.rules.iter().all(|&rule| rule == Rule::Any)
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
            [set.middles, set.ends].map(|bits| bits >> (word * width % 64) & u64::MAX >> (64 - width))
        };
        let effect = |word: usize, set: usize| {
            Column::new(|line| {
                lines.jumps.get(2 * line).map_or(0, |jump| encode(Position(jump.flips()), word)[set])
            })
        };
        let words = 0..=lines.count() / width;
        let mut start: Vec<[u64; 2]> = words.clone().map(|word| encode(problem.start(), word)).collect();
        // Without a goal the bit is set, and no jump changes it.
        start[lines.count() / width][0] |= u64::from(problem.goal().is_none()) << (lines.count() % width);
        Self { start, effects: words.map(|word| [effect(word, 0), effect(word, 1)]).collect() }
    }
}

impl Job for (&Rules, Games<'_>) {
    fn run<L: Lanes>(self, lanes: L, cpu: Cpu) {
        let (rules, games) = self;
        match rules.lines / L::BITS + 1 {
            1 => Kernel::<1>::play(rules, lanes, cpu, games),
            2 => Kernel::<2>::play(rules, lanes, cpu, games),
            3 => Kernel::<3>::play(rules, lanes, cpu, games),
            4 if L::BITS == 32 => Kernel::<4>::play(rules, lanes, cpu, games),
            5 if L::BITS == 32 => Kernel::<5>::play(rules, lanes, cpu, games),
            6 if L::BITS == 32 => Kernel::<6>::play(rules, lanes, cpu, games),
            _ => unreachable!("no board has 192 lines"),
        }
    }
}

struct Kernel<'a, const W: usize> {
    rules: &'a [Rule],
    lines: usize,
    start: &'a [[u64; 2]; W],
    effects: &'a [[Column; 2]; W],
}

impl<const W: usize> Kernel<'_, W> {
    fn play<L: Lanes>(rules: &Rules, lanes: L, cpu: Cpu, games: Games<'_>) {
        let Encoding { start, effects } = &rules.encodings[L::BITS / 64];
        let (start, effects) = start.as_array().zip(effects.as_array()).expect("the encoding has W words");
        let kernel = Kernel::<W> { rules: &rules.rules, lines: rules.lines, start, effects };
        cpu.run(
            #[inline(always)]
            || games.play(lanes, &kernel),
        );
    }

    /// Narrows `legal` to the moves that leave the most replies, or the fewest.
    #[inline(always)]
    fn keep_best<L: Lanes>(
        &self,
        lanes: L,
        most: bool,
        state: &[[L::Words; 2]; W],
        legal: &mut [L::Words; W],
    ) {
        let zero = lanes.splat(0);
        // Scores are above 0, which is that of an illegal move.
        let order = lanes.splat(if most { 0x100 } else { 0x1ff });
        let (mut best, mut kept) = (lanes.splat(1), [zero; W]);
        for word in 0..W {
            for place in bits(lanes.union(legal[word])) {
                let (line, bit) = (word * L::BITS + place, lanes.splat(1 << place));
                let mut replies = zero;
                for ([middles, ends], effect) in state.iter().zip(self.effects) {
                    let middles = lanes.xor(*middles, lanes.broadcast(&effect[0], line));
                    let ends = lanes.xor(*ends, lanes.broadcast(&effect[1], line));
                    replies = lanes.add(replies, lanes.count_ones(lanes.and(middles, ends)));
                }
                let score = lanes.select(lanes.meet(legal[word], bit), lanes.xor(replies, order), zero);
                for kept in &mut kept[..=word] {
                    *kept = lanes.select(lanes.less(best, score), zero, *kept);
                }
                kept[word] = lanes.select(lanes.less(score, best), kept[word], lanes.xor(kept[word], bit));
                best = lanes.max(best, score);
            }
        }
        *legal = kept;
    }
}

impl<L: Lanes, const W: usize> Game<L> for Kernel<'_, W> {
    type State = [[L::Words; 2]; W];

    #[inline(always)]
    fn start(&self, lanes: L, play: L::Mask) -> Self::State {
        let mut state = [[lanes.splat(0); 2]; W];
        for (state, [middles, ends]) in state.iter_mut().zip(self.start) {
            *state = [lanes.select(play, lanes.splat(*middles), state[0]), lanes.splat(*ends)];
        }
        state
    }

    #[inline(always)]
    fn step(&self, lanes: L, index: usize, state: &mut Self::State, dice: &mut L::Dice) -> L::Words {
        let zero = lanes.splat(0);
        let mut legal = [zero; W];
        for (legal, [middles, ends]) in legal.iter_mut().zip(&*state) {
            *legal = lanes.and(*middles, *ends);
        }
        if self.rules[index] != Rule::Any {
            self.keep_best(lanes, self.rules[index] == Rule::MostReplies, state, &mut legal);
        }
        let (mut choices, mut before) = (zero, [zero; W]);
        for (before, &legal) in before.iter_mut().zip(&legal) {
            *before = choices;
            choices = lanes.add(choices, lanes.count_ones(legal));
        }
        let draw = lanes.below(dice, choices);

        let (mut word, mut within, mut first_line) = (legal[0], draw, zero);
        for later in 1..W {
            let is_earlier = lanes.less(draw, before[later]);
            word = lanes.select(is_earlier, word, legal[later]);
            within = lanes.select(is_earlier, within, lanes.sub(draw, before[later]));
            first_line = lanes.select(is_earlier, first_line, lanes.splat((later * L::BITS) as u64));
        }
        let line = lanes.add(first_line, lanes.nth_one(word, within));
        let line = lanes.select(lanes.less(zero, choices), line, lanes.splat(self.lines as u64));
        for ([middles, ends], effect) in state.iter_mut().zip(self.effects) {
            *middles = lanes.xor(*middles, lanes.look_up::<W>(&effect[0], line));
            *ends = lanes.xor(*ends, lanes.look_up::<W>(&effect[1], line));
        }
        choices
    }

    #[inline(always)]
    fn is_at_goal(&self, lanes: L, state: &Self::State) -> L::Mask {
        lanes.meet(state[W - 1][0], lanes.splat(1 << (self.lines % L::BITS)))
    }
}
