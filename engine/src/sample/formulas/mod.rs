//! The kernel for policies that go by formulas.
//!
//! It plays a *round* of 128 games in lockstep, in the rows of [`formula::rows`](crate::formula).
//! One move is:
//!
//! | step | module |
//! | --- | --- |
//! | find the legal lines, and the best of them | `formula::rows`, through a [`Judge`](crate::policy) |
//! | give each a weight | `mover`, `softmax` |
//! | draw a line | `dice`, `draw`, `halving` |
//! | jump along it | `formula::rows` |
//!
//! The first moves, which have few positions, are looked up in an [`Opening`] instead. A game
//! that comes to a move of `optimal` is handed back unfinished.
//!
//! Weights are rounded to 16 bits, which settles all but some few draws in a thousand. Each of
//! those is made again from exact weights, so the games are the very same as in plain play.

mod dice;
mod draw;
mod halving;
mod mover;
mod softmax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use dice::RoundDice;
use mover::{Mover, Part};

use super::kernel::{Games, LiveGame};
use super::successors::Opening;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::{GAMES, Geometry, Positions, Row, mask};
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

    /// Plays `games`, and returns those that it hands over, which are all at the same move. The
    /// `opening` is of the policy and the `problem` that this was compiled for.
    pub fn play(
        &self,
        cpu: Cpu,
        problem: &Problem,
        opening: &Opening,
        games: &mut Games<'_>,
        limits: &Limits,
    ) -> Result<Vec<LiveGame>> {
        let mut unfinished = Vec::new();
        let mut round = Round::new(self, opening, cpu);
        for first in games.indices.clone().step_by(GAMES) {
            limits.progress.check_running()?;
            let wanted = (games.indices.end - first).min(GAMES as u64) as usize;
            let (pegs_left, dice) = round.play(games.seed, first, wanted, limits)?;
            let reached = self.hands_over.then(|| round.reached());
            for game in 0..wanted {
                let index = first + game as u64;
                if let Some(reached) = &reached
                    && round.positions.moves[game] > 0
                {
                    unfinished.push(LiveGame {
                        index,
                        state: reached[game].into(),
                        dice: dice.of_game(game),
                    });
                    continue;
                }
                let outcome = match pegs_left[game] {
                    1 => problem.outcome(round.positions.of_game(game)),
                    pegs => pegs.into(),
                };
                games.end(index, outcome);
            }
        }
        Ok(unfinished)
    }
}

/// The room that rounds are played in.
struct Round<'a> {
    policy: &'a FormulaPolicy,
    opening: &'a Opening,
    cpu: Cpu,
    geometry: &'a Geometry,
    /// One for each part of the policy.
    movers: Vec<Mover<'a>>,
    positions: Positions,
}

impl<'a> Round<'a> {
    fn new(policy: &'a FormulaPolicy, opening: &'a Opening, cpu: Cpu) -> Self {
        let geometry = policy.parts[0].rubric.geometry();
        let mover_of = |part: &'a Part| Mover::new(part, cpu);
        Self {
            policy,
            opening,
            cpu,
            geometry,
            movers: policy.parts.iter().map(mover_of).collect(),
            positions: Positions::new(geometry),
        }
    }

    /// Plays so many `games` from the index `first` on, and returns the pegs that each leaves,
    /// and their dice.
    fn play(
        &mut self,
        seed: Seed,
        first: u64,
        games: usize,
        limits: &Limits,
    ) -> Result<(Row<u8>, RoundDice)> {
        let mut dice = RoundDice::new(seed, first);
        let reached = self.open(&mut dice);
        let geometry = self.geometry;
        let positions = &mut self.positions;
        let mut pegs = self.cpu.run(
            #[inline(always)]
            || {
                let wanted = reached[..games].iter();
                positions.set(wanted.map(|state| (state.position, state.landing())));
                Row::of(|game| reached[game].position.pegs() as u8)
            },
        );
        for &part in self.policy.by_move.iter().skip(self.opening.moves) {
            self.cpu.run(
                #[inline(always)]
                || {
                    positions.find_moves(geometry);
                    pegs.add(|game| mask(positions.moves[game] > 0));
                },
            );
            if positions.live.is_empty() {
                break;
            }
            let lines = self.movers[part].draw(positions, &mut dice, limits)?;
            self.cpu.run(
                #[inline(always)]
                || positions.jump(geometry, &lines),
            );
        }
        Ok((pegs, dice))
    }

    /// Where each game stands after the opening.
    fn open(&self, dice: &mut RoundDice) -> [State; GAMES] {
        let opening = self.opening;
        let mut places = Row::splat(opening.start());
        for _ in 0..opening.moves {
            let dice_before = dice.clone();
            let is_uniform = Row::of(|game| mask(opening.is_uniform(places[game])));
            let bits = self.cpu.run(
                #[inline(always)]
                || dice.roll(|game| is_uniform[game]),
            );
            for (game, place) in places.0.iter_mut().enumerate() {
                let quickly = opening.after_bits(*place, is_uniform[game] != 0, bits[game]);
                *place = quickly.unwrap_or_else(|| {
                    let mut own_dice = dice_before.of_game(game);
                    let next = opening.after_move(*place, &mut own_dice);
                    dice.set_game(game, &own_dice);
                    next
                });
            }
        }
        places.0.map(|place| opening.state(place))
    }

    /// The position of each game. It also finds their moves.
    fn reached(&mut self) -> [Position; GAMES] {
        self.cpu.run(
            #[inline(always)]
            || {
                self.positions.find_moves(self.geometry);
                self.positions.by_game()
            },
        )
    }
}
