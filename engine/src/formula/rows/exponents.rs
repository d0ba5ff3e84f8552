//! How far each packed move of a softmax is behind the best of its game.
//!
//! The differences are taken in whole numbers, so only their last bits are rounded, however large the scores.

use super::packing::Packing;
use super::row::{GAMES, Mask, Row};
use super::word::Word;
use crate::cpu::Cpu;
use crate::formula::program::{Gap, Program};

/// What a packed machine has found.
pub struct Ranked<'a> {
    pub cpu: Cpu,
    pub packing: &'a Packing,
    /// By output, in rows of moves.
    pub outputs: &'a [Vec<Row<f64>>],
    /// By key, for each game.
    pub highest: &'a [Row<f64>],
    pub is_best: &'a [Row<Mask>],
}

impl Ranked<'_> {
    /// Sets `exponents` to each move's gap times the decay of the `program`.
    pub fn find_exponents(&self, program: &Program, exponents: &mut Vec<Row<f64>>) {
        exponents.resize(self.packing.rows(), Row::splat(0.0));
        match program.gap {
            Gap::Digits { bits } => {
                self.of_digits((1_u64 << bits) as f64, program.decay, exponents)
            }
            Gap::Quotient => self.of_quotients(program.decay, exponents),
        }
    }

    /// For keys that are the digits of one number in this `base`.
    fn of_digits(&self, base: f64, decay: f64, exponents: &mut [Row<f64>]) {
        self.cpu.run(
            #[inline(always)]
            || {
                let mut best = Row::splat(0.0);
                for (row, gaps) in exponents.iter_mut().enumerate() {
                    *gaps = Row::splat(0.0);
                    for (rows, highest) in self.outputs.iter().zip(self.highest) {
                        self.packing.by_game(row, highest, &mut best);
                        let keys = &rows[row];
                        gaps.update(|gap, own| gap * base + (best[own] - keys[own]));
                    }
                    gaps.update(|gap, _| gap * decay);
                }
            },
        );
    }

    /// For a key that is followed by its numerator and its denominator.
    fn of_quotients(&self, decay: f64, exponents: &mut [Row<f64>]) {
        let (packing, above, below) = (self.packing, &self.outputs[1], &self.outputs[2]);
        let mut by_game = [Row::splat(0.0); 2];
        packing.each_marked(self.cpu, self.is_best, |index| {
            let (game, row, own) = (packing.place(index).1, index / GAMES, index % GAMES);
            (by_game[0][game], by_game[1][game]) = (above[row][own], below[row][own]);
        });
        self.cpu.run(
            #[inline(always)]
            || {
                let [mut best_above, mut best_below] = [Row::splat(0.0); 2];
                for (row, exponents) in exponents.iter_mut().enumerate() {
                    packing.by_game(row, &by_game[0], &mut best_above);
                    packing.by_game(row, &by_game[1], &mut best_below);
                    let (above, below, is_best) = (&above[row], &below[row], &self.is_best[row]);
                    exponents.set(|own| {
                        let lead = best_above[own] * below[own] - above[own] * best_below[own];
                        let gap = lead / (best_below[own] * below[own]);
                        // Between infinities that is 0 / 0, and they are equal if both are the best.
                        let gap = if gap >= 0.0 { gap } else { f64::INFINITY };
                        f64::either(is_best[own], 0.0, gap * decay)
                    });
                }
            },
        );
    }
}
