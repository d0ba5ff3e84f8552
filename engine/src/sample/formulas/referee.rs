//! Settling the few draws that 16 bits leave in doubt, and those among more moves than a byte counts.

use crate::cpu::Cpu;
use crate::error::Result;
use crate::game::{Jump, Position, Problem};
use crate::limits::Limits;
use crate::policy::{Chances, Dice, Player, PolicyPlayer, Schedule, Turn};

pub struct Referee<'a> {
    pub(super) problem: &'a Problem,
    pub(super) limits: &'a Limits,
    player: PolicyPlayer<'a>,
    /// A buffer that every turn uses again.
    moves: Vec<Jump>,
}

impl<'a> Referee<'a> {
    pub fn new(schedule: &Schedule<'a>, limits: &'a Limits) -> Self {
        Self {
            problem: schedule.problem,
            limits,
            player: PolicyPlayer::new(schedule.policy),
            moves: Vec::new(),
        }
    }

    /// The line of the move that is played in `position`, which must have one. The `chances` of
    /// the lowered policy settle nearly all doubts, and plain play the rest.
    pub(super) fn line(
        &mut self,
        cpu: Cpu,
        chances: Option<&mut Chances<'_>>,
        position: Position,
        dice: &mut Dice,
    ) -> Result<u16> {
        let picked = cpu.run(
            #[inline(always)]
            || chances?.pick(position, dice),
        );
        let jump = match picked {
            Some(jump) => jump,
            None => self.play_plainly(position, dice)?,
        };
        // Each line has two jumps.
        Ok((jump / 2) as u16)
    }

    fn play_plainly(&mut self, position: Position, dice: &mut Dice) -> Result<usize> {
        let board = self.problem.board();
        self.moves.clear();
        self.moves.extend(board.moves(position));
        let turn = Turn::new(self.problem, position, &self.moves);
        let choice = self.player.choose(&turn, dice)?;
        let jump = board.jump_index(self.moves[choice]);
        Ok(jump.expect("a legal move is a jump of the board"))
    }
}
