//! The kernel for policies that go by sums of features: see `policy::lowered`.
//!
//! It plays a *round* of 128 games in lockstep. Each fact about the board, such as "hole 5 has a
//! peg" or "line 7 scores so many points", is a [`Row`] with a byte or two for each game. Each step
//! is a loop over holes or lines whose body is a plain loop over the games, and the compiler turns
//! that into vector code for whichever processor there is. One move is:
//!
//! | step | module |
//! | --- | --- |
//! | find the legal lines | `positions` |
//! | find how each would change `moves`, `isolated` and `pairs` | `changes` |
//! | give each its points, and keep the best | `points`, `mover` |
//! | for a softmax, turn points into weights | `softmax`, `look_up` |
//! | draw a line | `dice`, `draw` |
//! | jump along it | `positions` |
//!
//! The first moves, which have few positions, are looked up in an [`Opening`] instead.
//!
//! Weights are rounded to 16 bits, which settles all but some few draws in a thousand. Each of
//! those is made again by the `referee`, so the games are the very same as in plain play. The
//! referee also moves for a game that has more legal moves than a byte can count.

mod changes;
mod dice;
mod draw;
mod geometry;
mod look_up;
mod mover;
mod points;
mod positions;
mod referee;
mod row;
mod softmax;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use changes::LARGEST_CHANGE;
use dice::RoundDice;
use draw::Drawn;
use geometry::Geometry;
use mover::Mover;
use points::Setting;
use positions::Positions;
pub use referee::Referee;
use row::{GAMES, Row, mask};
use softmax::Softmax;

use super::kernel::Games;
use super::successors::Opening;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::Board;
use crate::policy::{Chances, Lowered, Schedule, Seed};

/// A policy all of whose moves go by lowered formulas, compiled for one problem.
pub struct FormulaPolicy {
    board: Board,
    geometry: Geometry,
    parts: Vec<Part>,
    /// For the move with each index, the index of the part that makes it.
    by_move: Vec<usize>,
}

/// What makes some of a policy's moves.
struct Part {
    lowered: Arc<Lowered>,
    softmax: Option<Softmax>,
}

impl FormulaPolicy {
    /// `None` unless every move of `schedule` can be lowered, and goes by changes that fit in a byte.
    pub fn new(schedule: &Schedule<'_>) -> Option<Self> {
        let board = schedule.problem.board();
        let mut parts: Vec<Part> = Vec::new();
        let mut by_move = Vec::new();
        for mover in schedule.moves() {
            let lowered = mover.lowered(board)?;
            if lowered.largest_change() > LARGEST_CHANGE {
                return None;
            }
            let goes_on = |last: &Part| Arc::ptr_eq(&last.lowered, lowered);
            if !parts.last().is_some_and(goes_on) {
                parts.push(Part {
                    lowered: Arc::clone(lowered),
                    softmax: Softmax::of(lowered),
                });
            }
            by_move.push(parts.len() - 1);
        }
        Some(Self {
            board: board.clone(),
            geometry: Geometry::new(board),
            parts,
            by_move,
        })
    }

    /// Plays `games`. The `opening` and the `referee` have the policy that this was compiled from.
    pub fn play(
        &self,
        cpu: Cpu,
        opening: &Opening,
        mut referee: Referee<'_>,
        mut games: Games<'_>,
    ) -> Result<()> {
        let mut round = Round::new(self, opening, cpu);
        let problem = referee.problem;
        for first in games.indices.clone().step_by(GAMES) {
            referee.limits.progress.check_running()?;
            let pegs_left = round.play(games.seed, first, &mut referee)?;
            // The last round plays more games than are wanted.
            let wanted = (games.indices.end - first).min(GAMES as u64);
            for game in 0..wanted as usize {
                let outcome = match pegs_left[game] {
                    1 => problem.outcome(round.positions.of_game(game)),
                    pegs => pegs.into(),
                };
                games.end(first + game as u64, outcome);
            }
        }
        Ok(())
    }
}

/// The room that rounds are played in.
struct Round<'a> {
    policy: &'a FormulaPolicy,
    opening: &'a Opening,
    cpu: Cpu,
    /// One for each part of the policy.
    movers: Vec<Mover<'a>>,
    /// The same, for the referee.
    chances: Vec<Option<Chances<'a>>>,
    positions: Positions,
}

impl<'a> Round<'a> {
    fn new(policy: &'a FormulaPolicy, opening: &'a Opening, cpu: Cpu) -> Self {
        let geometry = &policy.geometry;
        let mover_of = |part: &'a Part| {
            let setting = Setting {
                cpu,
                geometry,
                lowered: &part.lowered,
            };
            Mover::new(setting, part.softmax.as_ref())
        };
        let chances_of = |part: &'a Part| Chances::new(&policy.board, &part.lowered);
        Self {
            policy,
            opening,
            cpu,
            movers: policy.parts.iter().map(mover_of).collect(),
            chances: policy.parts.iter().map(chances_of).collect(),
            positions: Positions::new(geometry),
        }
    }

    /// Plays the games from the index `first` on, and returns the pegs that each leaves.
    fn play(&mut self, seed: Seed, first: u64, referee: &mut Referee<'_>) -> Result<Row<u8>> {
        let geometry = &self.policy.geometry;
        let positions = &mut self.positions;
        let mut by_game = std::array::from_fn(|game| seed.dice(first.wrapping_add(game as u64)));
        let reached = self.opening.play(&mut by_game);
        let mut dice = RoundDice::new(seed, &by_game);
        let mut pegs = self.cpu.run(
            #[inline(always)]
            || {
                positions.set(&reached);
                Row::of(|game| reached[game].pegs() as u8)
            },
        );
        for &part in self.policy.by_move.iter().skip(self.opening.moves) {
            let most_moves = self.cpu.run(
                #[inline(always)]
                || {
                    positions.find_moves(geometry);
                    pegs.add(|game| mask(positions.moves[game] > 0));
                    positions.moves.highest()
                },
            );
            if most_moves == 0 {
                break;
            }
            let dice_before = dice.clone();
            let Drawn {
                mut lines,
                is_in_doubt,
            } = self.movers[part].draw(positions, &mut dice);
            for game in is_in_doubt.games() {
                let mut own_dice = dice_before.of_game(game);
                let chances = self.chances[part].as_mut();
                let position = positions.of_game(game);
                lines[game] = referee.line(self.cpu, chances, position, &mut own_dice)?;
                dice.set_game(game, &own_dice);
            }
            self.cpu.run(
                #[inline(always)]
                || positions.jump(geometry, &lines),
            );
        }
        Ok(pegs)
    }
}
