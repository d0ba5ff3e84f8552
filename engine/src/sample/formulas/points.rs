//! The points of every move in every game, by one ranking.

use super::changes::{Change, Changes};
use super::geometry::Geometry;
use super::positions::{Positions, nth_line};
use super::row::{GAMES, Mask, Row, mask};
use crate::cpu::Cpu;
use crate::policy::{Count, Lowered, Ranking};

/// A whole number that holds a ranking's points. A vector holds twice as many of the narrower.
pub trait Whole: Copy + Default + Ord + From<i8> {
    /// The low bits of `number`.
    fn cut(number: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// Itself where the mask says yes, and else 0.
    fn only_if(self, condition: Mask) -> Self;
    /// Itself without its lowest so many `bits`, as near as 16 bits hold that.
    fn in_steps(self, bits: u32) -> u16;
}

macro_rules! whole {
    ($type:ty) => {
        impl Whole for $type {
            #[inline(always)]
            fn cut(number: i32) -> Self {
                number as Self
            }

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }

            #[inline(always)]
            fn only_if(self, condition: Mask) -> Self {
                self & Self::from(condition as i8)
            }

            #[inline(always)]
            fn in_steps(self, bits: u32) -> u16 {
                i32::from(self.wrapping_shr(bits)).clamp(0, u16::MAX.into()) as u16
            }
        }
    };
}

whole!(i16);
whole!(i32);

/// What stays the same while a lowered policy plays.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub cpu: Cpu,
    pub geometry: &'a Geometry,
    pub lowered: &'a Lowered,
}

pub struct Points<'a, P> {
    setting: Setting<'a>,
    pub ranking: &'a Ranking,
    /// Those that have a weight in it.
    counts: Vec<Count>,
    /// By line; 0 for one that is no candidate.
    pub by_line: Vec<Row<P>>,
    pub best: Row<P>,
    /// Whether a lookahead met more moves than it could try.
    pub is_cut_short: Row<Mask>,
    /// For a lookahead, the search one move on.
    replies: Option<Box<Replies<'a, P>>>,
}

struct Replies<'a, P> {
    positions: Positions,
    changes: Changes,
    points: Points<'a, P>,
}

impl<'a, P: Whole> Points<'a, P> {
    /// The points of lines of up to `depth` moves.
    pub fn new(setting: Setting<'a>, ranking: &'a Ranking, depth: usize) -> Self {
        let mut replies = None;
        if depth > 1 {
            replies = Some(Box::new(Replies {
                positions: Positions::new(setting.geometry),
                changes: Changes::new(setting.geometry),
                points: Self::new(setting, ranking, depth - 1),
            }));
        }
        let has_weight = |&count: &Count| ranking.weights[count as usize] != 0;
        Self {
            setting,
            ranking,
            counts: Count::ALL.into_iter().filter(has_weight).collect(),
            by_line: Row::table(setting.geometry.lines.len()),
            best: Row::splat(P::default()),
            is_cut_short: Row::splat(0),
            replies,
        }
    }

    /// Gives points to the `candidates`, which are some of the legal lines.
    pub fn find(&mut self, positions: &Positions, changes: &Changes, candidates: &[Row<Mask>]) {
        self.setting.cpu.run(
            #[inline(always)]
            || self.add_up(positions, changes, candidates),
        );
        if let Some(mut replies) = self.replies.take() {
            self.is_cut_short = positions.is_crowded();
            // Every game tries its first move, then its second, and so on.
            for nth in 0..positions.moves.highest() {
                self.look_past(nth, positions, &mut replies);
            }
            self.replies = Some(replies);
            self.setting.cpu.run(
                #[inline(always)]
                || self.find_best(),
            );
        }
    }

    #[inline(always)]
    fn add_up(&mut self, positions: &Positions, changes: &Changes, candidates: &[Row<Mask>]) {
        let term = |index: usize| {
            let count = self.counts[index] as usize;
            (
                P::cut(self.ranking.weights[count]),
                &changes.by_count[count][..],
            )
        };
        // With a fixed number of terms, a move's points are summed without leaving the registers.
        match self.counts.len() {
            0 => self.add_terms([], positions, candidates),
            1 => self.add_terms([term(0)], positions, candidates),
            2 => self.add_terms([term(0), term(1)], positions, candidates),
            _ => self.add_terms([term(0), term(1), term(2)], positions, candidates),
        }
    }

    /// Each of the `terms` is the weight of a count, and its changes by line.
    #[inline(always)]
    fn add_terms<const N: usize>(
        &mut self,
        terms: [(P, &[Row<Change>]); N],
        positions: &Positions,
        candidates: &[Row<Mask>],
    ) {
        let mut best = Row::splat(P::default());
        for (index, line) in self.setting.geometry.lines.iter().enumerate() {
            let forward = P::cut(self.ranking.constants[2 * index]);
            let backward = P::cut(self.ranking.constants[2 * index + 1]);
            let terms = terms.map(|(weight, changes)| (weight, &changes[index]));
            let sum = LineSum {
                forward,
                backward,
                is_backward: &positions.pegs[line.last],
                is_candidate: &candidates[index],
                terms,
            };
            sum.write(&mut self.by_line[index], &mut best);
        }
        self.best = best;
    }

    #[inline(always)]
    fn find_best(&mut self) {
        let mut best = Row::splat(P::default());
        for row in &self.by_line {
            best.update(|most, game| most.max(row[game]));
        }
        self.best = best;
    }

    /// Adds to each game's `nth` legal move the points of the best line that can follow it.
    fn look_past(&mut self, nth: u8, positions: &Positions, replies: &mut Replies<'a, P>) {
        let Setting {
            cpu,
            geometry,
            lowered,
        } = self.setting;
        let after = &mut replies.positions;
        after.pegs.copy_from_slice(&positions.pegs);
        let lines = cpu.run(
            #[inline(always)]
            || {
                let lines = nth_line(&positions.legal, &Row::splat(nth));
                after.jump(geometry, &lines);
                after.find_moves(geometry);
                lines
            },
        );
        replies.changes.find(cpu, geometry, lowered, after);
        replies.points.find(after, &replies.changes, &after.legal);

        let bonus = P::cut(self.ranking.bonus_for_length(lowered.depth) as i32);
        let best_reply = &replies.points.best;
        cpu.run(
            #[inline(always)]
            || {
                self.is_cut_short.mark(&replies.points.is_cut_short);
                let goes_on = |game| mask(after.moves[game] > 0);
                let gain = Row::of(|game| best_reply[game].plus(bonus).only_if(goes_on(game)));
                for (line, row) in self.by_line.iter_mut().enumerate() {
                    let is_tried = |game| mask(lines[game] == line as u16);
                    row.update(|sum, game| sum.plus(gain[game].only_if(is_tried(game))));
                }
            },
        );
    }

    /// Leaves as `candidates` the lines that tie with the best, and returns their number.
    #[inline(always)]
    pub fn keep_best(&self, candidates: &mut [Row<Mask>]) -> Row<u8> {
        let slack = P::cut(self.ranking.slack + 1);
        let too_few = Row::of(|game| self.best[game].minus(slack).max(P::default()));
        let mut count = Row::splat(0);
        for (points, row) in self.by_line.iter().zip(candidates) {
            let is_best = Row::of(|game| mask(points[game] > too_few[game]));
            count.count(|game| is_best[game]);
            *row = is_best;
        }
        count
    }
}

/// All that the points of one line are made of.
struct LineSum<'a, P, const N: usize> {
    /// The constants of its two jumps.
    forward: P,
    backward: P,
    is_backward: &'a Row<Mask>,
    is_candidate: &'a Row<Mask>,
    terms: [(P, &'a Row<Change>); N],
}

impl<P: Whole, const N: usize> LineSum<'_, P, N> {
    /// Sets the line's `points`, and raises `best` to them.
    #[inline(always)]
    fn write(self, points: &mut Row<P>, best: &mut Row<P>) {
        let if_backward = self.backward.minus(self.forward);
        for game in 0..GAMES {
            let mut sum = self
                .forward
                .plus(if_backward.only_if(self.is_backward[game]));
            for (weight, change) in self.terms {
                sum = sum.plus(weight.times(P::from(change[game] as i8)));
            }
            points[game] = sum.only_if(self.is_candidate[game]);
            best[game] = best[game].max(points[game]);
        }
    }
}
