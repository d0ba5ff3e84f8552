//! The weights of a softmax in 128 positions at once.

use super::game_set::GameSet;
use super::rubric::Rubric;
use crate::cpu::Cpu;
use crate::error::Result;
use crate::formula::rows::{Mask, Positions, Row, Scorer};
use crate::limits::Limits;

/// The weights of so many whole gaps are kept once they have been worked out.
const KEPT_WEIGHTS: usize = 1024;

/// All that it tells is of the positions that it last ranked.
pub struct Softmax<'a> {
    rubric: &'a Rubric,
    scorer: Scorer<'a>,
    /// By gap; negative until it is known.
    kept: Vec<f64>,
    /// Room for [`Self::whole_gaps`].
    gaps: Vec<Row<u16>>,
}

impl<'a> Softmax<'a> {
    pub(super) fn new(rubric: &'a Rubric, cpu: Cpu) -> Self {
        Self {
            rubric,
            scorer: Scorer::new(&rubric.program, rubric.geometry(), cpu),
            kept: vec![-1.0; KEPT_WEIGHTS],
            gaps: Row::table(rubric.geometry().lines.len()),
        }
    }

    /// As [`Scorer::rank`].
    pub(super) fn rank(
        &mut self,
        positions: &Positions,
        best: &mut [Row<Mask>],
        limits: &Limits,
    ) -> Result<()> {
        self.scorer.rank(positions, best, limits)
    }

    /// Roughly, how far the exponent of a line's weight is below 0 in each game.
    pub fn exponents(&self, line: usize, exponents: &mut Row<f32>) {
        self.scorer.machine.exponents(line, exponents);
    }

    /// For a program that has a widest gap: by line, how far it is behind the best.
    pub fn whole_gaps(&self, gaps: &mut [Row<u16>]) {
        self.scorer.machine.whole_gaps(gaps);
    }

    /// Sets the exact `weights` of the legal `jumps` of one game, given one of its best lines.
    #[inline]
    pub(super) fn weigh(
        &mut self,
        game: usize,
        best_line: usize,
        jumps: &[u16],
        weights: &mut [f64],
    ) {
        self.scorer.machine.gaps(game, best_line, jumps, weights);
        for weight in weights {
            *weight = self.weight_at(*weight);
        }
    }

    /// Sets the same `weights` for all games, by line, where that is legal. Returns their totals.
    pub(super) fn weigh_lines(
        &mut self,
        positions: &Positions,
        best: &[Row<Mask>],
        weights: &mut [Row<f64>],
    ) -> Row<f64> {
        let has_whole_gaps = self.rubric.program.widest_gap.is_some();
        let mut best_lines = Row::<u16>::splat(0);
        if has_whole_gaps {
            self.scorer.machine.whole_gaps(&mut self.gaps);
        } else {
            for (line, is_best) in (0..).zip(best) {
                best_lines.update(|own, game| own.max(line & is_best[game] as i8 as u16));
            }
        }
        let mut totals = Row::splat(0.0);
        for &line in &positions.live {
            for game in GameSet::of(&positions.legal[line]).games() {
                let mut weight = [0.0];
                if has_whole_gaps {
                    weight = [self.weight_at(self.gaps[line][game].into())];
                } else {
                    let jump = [2 * line as u16];
                    self.weigh(game, best_lines[game].into(), &jump, &mut weight);
                }
                weights[line][game] = weight[0];
                totals[game] += weight[0];
            }
        }
        totals
    }

    #[inline(always)]
    fn weight_at(&mut self, gap: f64) -> f64 {
        let whole = gap as u32;
        match self.kept.get_mut(whole as usize) {
            Some(kept) if f64::from(whole) == gap => {
                if *kept < 0.0 {
                    *kept = self.rubric.weight_at(gap);
                }
                *kept
            }
            _ => self.rubric.weight_at(gap),
        }
    }
}
