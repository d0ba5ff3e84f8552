//! Ranking the moves of 128 positions by their best replies: a lookahead of two moves.
//!
//! Every game tries its first move, then its second, and so on. The positions after those are ranked
//! like any others, and the highest keys that a game has met so far are its *record*.

use super::geometry::Geometry;
use super::positions::Positions;
use super::registers::Outcome;
use super::row::{Mask, Row, mask};
use super::scorer::Scorer;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::program::Program;
use crate::limits::Limits;

pub struct Replies<'a> {
    cpu: Cpu,
    geometry: &'a Geometry,
    scorer: Scorer<'a>,
    /// By line: the moves that are still to be tried, those that are being tried, and the best after those.
    untried: Vec<Row<Mask>>,
    tried: Vec<Row<Mask>>,
    best_after: Vec<Row<Mask>>,
    after: Positions,
    /// Whether any move of a game has a reply.
    has_reply: Row<Mask>,
}

impl<'a> Replies<'a> {
    /// `program` must [fit rows](Program::fits_rows), and be for lines.
    pub fn new(program: &'a Program, geometry: &'a Geometry, cpu: Cpu) -> Self {
        let by_line = || Row::table(geometry.lines.len());
        Self {
            cpu,
            geometry,
            scorer: Scorer::new(program, geometry, cpu),
            untried: by_line(),
            tried: by_line(),
            best_after: by_line(),
            after: Positions::new(geometry),
            has_reply: Row::splat(0),
        }
    }

    /// Sets `best`, by line, to the moves of `positions` that begin a best line of up to two.
    pub fn rank(
        &mut self,
        positions: &Positions,
        best: &mut [Row<Mask>],
        limits: &Limits,
    ) -> Result<()> {
        self.untried.copy_from_slice(&positions.legal);
        self.has_reply = Row::splat(0);
        best.fill(Row::splat(0));
        let cpu = self.cpu;
        while let Some(goes_on) = cpu.run(
            #[inline(always)]
            || self.try_next(positions),
        ) {
            self.scorer
                .rank(&self.after, &mut self.best_after, limits)?;
            let outcome = self.scorer.machine.challenge(&goes_on, &self.has_reply);
            self.has_reply.mark(&goes_on);
            merge(cpu, best, &self.tried, &outcome);
        }
        // Where every move ends the game, the moves themselves are scored.
        let is_ending = Row::of(|game| mask(positions.moves[game] > 0) & !self.has_reply[game]);
        if is_ending.has_any() {
            self.scorer.rank(positions, &mut self.best_after, limits)?;
            let outcome = self.scorer.machine.challenge(&is_ending, &self.has_reply);
            merge(cpu, best, &self.best_after, &outcome);
        }
        Ok(())
    }

    /// The length of the best line of a game that has a move. It sets `keys` to numbers that are in
    /// the same order as those of its last move.
    pub fn best_line(&self, game: usize, keys: &mut [i128]) -> usize {
        self.scorer.machine.record(game, keys);
        1 + usize::from(self.has_reply[game] != 0)
    }

    /// Makes each game's next move, and tells which have a reply to it. `None` once all are tried.
    #[inline(always)]
    fn try_next(&mut self, positions: &Positions) -> Option<Row<Mask>> {
        let mut has_moved = Row::splat(0);
        for (untried, tried) in self.untried.iter_mut().zip(&mut self.tried) {
            let left = *untried;
            *tried = Row::of(|game| left[game] & !has_moved[game]);
            *untried = Row::of(|game| left[game] & has_moved[game]);
            has_moved.mark(&left);
        }
        if !has_moved.has_any() {
            return None;
        }
        self.after.set_after(self.geometry, positions, &self.tried);
        self.after.find_moves(self.geometry);
        Some(Row::of(|game| {
            has_moved[game] & mask(self.after.moves[game] > 0)
        }))
    }
}

/// Lets the `challengers` join the `best` lines, or take their place.
fn merge(cpu: Cpu, best: &mut [Row<Mask>], challengers: &[Row<Mask>], outcome: &Outcome) {
    let Outcome { beats, matches } = outcome;
    cpu.run(
        #[inline(always)]
        || {
            for (best, own) in best.iter_mut().zip(challengers) {
                *best = Row::of(|game| (best[game] & !beats[game]) | (own[game] & matches[game]));
            }
        },
    );
}
