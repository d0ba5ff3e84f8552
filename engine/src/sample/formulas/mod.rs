//! The kernel for policies that go by formulas.
//!
//! It plays a *round* of 128 games in lockstep, in the rows of [`formula::rows`](crate::formula).
//! One move is:
//!
//! | step | module |
//! | --- | --- |
//! | find the legal moves, and the best of them | `formula::rows`, through a [`Judge`](crate::policy) |
//! | give each a weight | `mover`, `softmax`, `whole_gaps` |
//! | draw one | `draw` |
//! | make it | `formula::rows` |
//!
//! For as long as a game keeps to likely positions, it looks its moves up in an [`Opening`] instead.
//! A game that comes to a move of `optimal` is handed back unfinished.
//!
//! A move costs as much however few games make it. So a round breaks up once half of its games are
//! over, and the others wait to make up new rounds with games that stopped at the same move.
//!
//! Weights are rounded to 16 bits, which settles all but some few draws in a thousand. Each of
//! those is made again from exact weights, so the games are the very same as in plain play.

mod draw;
mod mover;
mod softmax;
#[cfg(test)]
mod tests;
mod whole_gaps;

use std::ops::Range;
use std::sync::Arc;

use mover::{Mover, Part};

use super::kernel::{Games, LiveGame};
use super::round_dice::RoundDice;
use super::successors::Opening;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::{GAMES, Geometry, Positions, Row};
use crate::game::{Position, Problem};
use crate::limits::Limits;
use crate::policy::{Recall, Schedule, Seed, State};

/// A deeper lookahead spends so long on a move that its games are better shared out in small tasks.
const DEEPEST: usize = 2;

/// The moves of a policy that go by formulas, compiled for one problem.
pub struct FormulaPolicy {
    parts: Vec<Part>,
    /// For the move with each index, the index of the part that makes it.
    by_move: Vec<usize>,
    /// Whether more moves follow those.
    pub hands_over: bool,
}

impl FormulaPolicy {
    /// `None` unless `schedule` begins with moves that can be played in rows, and those go on to the
    /// end or until `optimal` takes over.
    pub fn new(schedule: &Schedule<'_>) -> Option<Self> {
        let board = schedule.problem.board();
        let mut parts: Vec<Part> = Vec::new();
        let mut by_move = Vec::new();
        let mut moves = schedule.moves().peekable();
        while let Some(mover) = moves.next_if(|mover| mover.oracle.is_none()) {
            let rubric = mover.rubric(board).filter(|own| own.depth <= DEEPEST)?;
            let pegs = schedule.problem.start().pegs() - by_move.len();
            let part = Part {
                rubric: rubric
                    .for_level(pegs)
                    .map_or_else(|| Arc::clone(rubric), Arc::new),
                noises: mover.noises.to_vec(),
                noise: mover.noise(),
            };
            if !parts.last().is_some_and(|last| last.plays_as(&part)) {
                parts.push(part);
            }
            by_move.push(parts.len() - 1);
        }
        let hands_over = moves.peek().is_some();
        // Games are handed over without their last move. Any other kind of policy may be so slow
        // that a table of its answers pays better than this kernel.
        let can_go_on = moves.all(|mover| {
            mover.recall == Recall::Nothing && (mover.oracle.is_some() || mover.recipe.is_some())
        });
        (can_go_on && !parts.is_empty()).then_some(Self {
            parts,
            by_move,
            hands_over,
        })
    }

    /// The most moves that it makes in a game.
    pub fn moves(&self) -> usize {
        self.by_move.len()
    }

    /// Plays `games`, and returns those that it hands over, which are all at the same move. The
    /// `opening` is of the policy and the `problem` that this was compiled for, and makes no more moves.
    pub fn play(
        &self,
        cpu: Cpu,
        problem: &Problem,
        opening: &Opening,
        games: &mut Games<'_>,
        limits: &Limits,
    ) -> Result<Vec<LiveGame>> {
        let (seed, indices) = (games.seed, games.indices.clone());
        let on_end = &mut |index, position| games.end(index, problem.outcome(position));
        let round = Round::new(self, seed, cpu);
        self.play_out(round, opening, indices, limits, on_end)
    }

    /// As [`Self::play`]. It tells `on_end` the index and last position of each game that ends.
    fn play_out(
        &self,
        mut round: Round<'_>,
        opening: &Opening,
        indices: Range<u64>,
        limits: &Limits,
        on_end: &mut impl FnMut(u64, Position),
    ) -> Result<Vec<LiveGame>> {
        let mut in_opening = opening.begin(round.seed, indices);
        // By the number of moves that they have made.
        let mut waiting = Vec::new();
        let last = self.moves();
        waiting.resize_with(last + 1, Vec::new);
        for moves in 0..last {
            loop {
                opening.let_out(&mut in_opening, GAMES, &mut waiting[moves], on_end);
                let games = &waiting[moves];
                // A round that is not full stops where others can join it.
                let has_others = |&at: &usize| !(in_opening.is_empty() && waiting[at].is_empty());
                let end = match games.len() {
                    0 => break,
                    GAMES.. => last,
                    _ => (moves + 1..last).find(has_others).unwrap_or(last),
                };
                let others = games.len().saturating_sub(GAMES);
                round.resume(&games[others..]);
                waiting[moves].truncate(others);
                let stopped = round.play(moves..end, limits)?;
                round.break_up(&mut waiting[stopped], stopped < last, on_end);
            }
            in_opening.advance(round.cpu);
        }
        opening.let_out(&mut in_opening, usize::MAX, &mut waiting[last], on_end);
        Ok(waiting.swap_remove(last))
    }
}

/// The room that rounds are played in.
struct Round<'a> {
    policy: &'a FormulaPolicy,
    seed: Seed,
    cpu: Cpu,
    geometry: &'a Geometry,
    /// One for each part of the policy.
    movers: Vec<Mover<'a>>,
    /// The index of each game that is being played.
    indices: Vec<u64>,
    positions: Positions,
    dice: RoundDice,
}

impl<'a> Round<'a> {
    fn new(policy: &'a FormulaPolicy, seed: Seed, cpu: Cpu) -> Self {
        let geometry = policy.parts[0].rubric.geometry();
        let mover_of = |part: &'a Part| Mover::new(part, cpu);
        Self {
            policy,
            seed,
            cpu,
            geometry,
            movers: policy.parts.iter().map(mover_of).collect(),
            indices: Vec::new(),
            positions: Positions::new(geometry),
            dice: RoundDice::new(seed),
        }
    }

    fn resume(&mut self, games: &[LiveGame]) {
        self.indices.clear();
        self.indices.extend(games.iter().map(|game| game.index));
        for (game, own) in games.iter().enumerate() {
            self.dice.set_game(game, &own.dice);
        }
        let states = games
            .iter()
            .map(|own| (own.state.position, own.state.landing()));
        self.cpu.run(
            #[inline(always)]
            || self.positions.set(states),
        );
    }

    /// Makes the moves with these `indices` until the round should break up, and returns the index of the next.
    fn play(&mut self, indices: Range<usize>, limits: &Limits) -> Result<usize> {
        let mut moves = indices.start;
        limits.progress.check_running()?;
        let (geometry, positions) = (self.geometry, &mut self.positions);
        loop {
            positions.find_moves(self.cpu, geometry);
            let can_move = Row::of(|game| u8::from(positions.moves[game] > 0));
            let going_on = can_move.0.into_iter().fold(0, u8::wrapping_add);
            if moves == indices.end || 2 * usize::from(going_on) <= self.indices.len() {
                return Ok(moves);
            }
            let part = self.policy.by_move[moves];
            let slots = self.movers[part].draw(positions, &mut self.dice, limits)?;
            self.cpu.run(
                #[inline(always)]
                || positions.jump(geometry, &slots),
            );
            moves += 1;
        }
    }

    /// Ends the games that have no move. The others are `waiting`, with their landings if they `stay`
    /// in this kernel.
    fn break_up(
        &self,
        waiting: &mut Vec<LiveGame>,
        stay: bool,
        on_end: &mut impl FnMut(u64, Position),
    ) {
        let positions = &self.positions;
        let reached = self.cpu.run(
            #[inline(always)]
            || positions.by_game(),
        );
        for (game, &index) in self.indices.iter().enumerate() {
            let position = reached[game];
            if positions.moves[game] > 0 {
                let landing = positions.landing(game).filter(|_| stay);
                let last_move = landing.map(Recall::landing_in);
                waiting.push(LiveGame {
                    index,
                    state: State {
                        position,
                        last_move,
                    },
                    dice: self.dice.of_game(game),
                });
            } else {
                on_end(index, position);
            }
        }
    }
}
