//! The weights of a softmax in 128 positions at once.

use fearless_simd::dispatch;

use super::rubric::Rubric;
use crate::cpu::Cpu;
use crate::formula::rows::{
    AllGaps, DOUBLE_ROUNDER, Demands, GameSet, PackedGaps, Positions, Row, Scorer,
};

/// The weights of so many whole gaps are kept once they have been worked out.
const KEPT_WEIGHTS: usize = 1024;

/// All that it tells is of the positions that it last ranked.
pub struct Softmax<'a> {
    cpu: Cpu,
    pub scorer: Scorer<'a>,
    kept: Kept<'a>,
    /// By line, if they are whole.
    gaps: Vec<Row<u16>>,
}

struct Kept<'a> {
    rubric: &'a Rubric,
    /// Negative until it is known.
    by_gap: Vec<f64>,
}

impl<'a> Softmax<'a> {
    pub(super) fn new(rubric: &'a Rubric, demands: Demands, cpu: Cpu) -> Self {
        Self {
            cpu,
            scorer: Scorer::new(&rubric.program, rubric.geometry(), demands, cpu),
            kept: Kept {
                rubric,
                by_gap: vec![-1.0; KEPT_WEIGHTS],
            },
            gaps: Row::table(rubric.geometry().lines.len()),
        }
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
            *weight = self.kept.weight_at(*weight);
        }
    }

    /// Sets the `weights` of all games, by line, where that is legal. Returns their totals.
    ///
    /// Unless the gaps are whole, their last bits may differ from those of [`Self::weigh`].
    pub(super) fn weigh_lines(
        &mut self,
        positions: &Positions,
        weights: &mut [Row<f64>],
    ) -> Row<f64> {
        let gaps = match self.scorer.machine.all_gaps(0, &mut self.gaps) {
            AllGaps::Whole(gaps) => gaps,
            AllGaps::Packed(gaps) => return weigh_packed(self.cpu, &gaps, weights),
        };
        let mut totals = Row::splat(0.0);
        dispatch!(self.cpu.level(), simd => for &line in &positions.live {
            for game in GameSet::of(simd, &positions.legal[line]).games() {
                let weight = self.kept.weight_at(gaps[line][game].into());
                weights[line][game] = weight;
                totals[game] += weight;
            }
        });
        totals
    }
}

impl Kept<'_> {
    #[inline(always)]
    fn weight_at(&mut self, gap: f64) -> f64 {
        let whole = gap as u32;
        match self.by_gap.get_mut(whole as usize) {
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

/// As [`Softmax::weigh_lines`].
fn weigh_packed(cpu: Cpu, gaps: &PackedGaps<'_>, by_line: &mut [Row<f64>]) -> Row<f64> {
    let (mut totals, mut weights) = (Row::splat(0.0), Row::splat(0.0));
    for (row, exponents) in gaps.exponents.iter().enumerate() {
        cpu.run(
            #[inline(always)]
            || weights.set(|own| decayed(exponents[own])),
        );
        gaps.packing.unpack(row, &weights, by_line);
        for (&game, weight) in gaps.packing.games(row).iter().zip(&weights.0) {
            totals[game.into()] += weight;
        }
    }
    totals
}

/// `exp(-exponent)`, in operations that vectors have: a power of 2, times a series for the rest.
#[inline(always)]
fn decayed(exponent: f64) -> f64 {
    use std::f64::consts::{LN_2, LOG2_E};
    /// From here on the answer is 0.
    const VANISHING: f64 = 746.0;
    /// Those of the series: 1 over each factorial, the highest first.
    const COEFFICIENTS: [f64; 14] = {
        let (mut all, mut power) = ([1.0; 14], 1);
        while power < all.len() {
            let place = all.len() - 1 - power;
            all[place] = all[place + 1] / power as f64;
            power += 1;
        }
        all
    };

    let exponent = if exponent < VANISHING {
        exponent
    } else {
        VANISHING
    };
    let rounded = exponent * LOG2_E + DOUBLE_ROUNDER;
    let rest = (rounded - DOUBLE_ROUNDER) * LN_2 - exponent;
    let mut series = COEFFICIENTS[0];
    for coefficient in &COEFFICIENTS[1..] {
        series = series * rest + coefficient;
    }
    // In two steps, since the power itself may be too small for a normal float.
    let halvings = u64::from(rounded.to_bits() as u16);
    let power = |own: u64| {
        f64::from_bits(
            1_f64
                .to_bits()
                .wrapping_sub(own << (f64::MANTISSA_DIGITS - 1)),
        )
    };
    series * power(halvings / 2) * power(halvings - halvings / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decay_is_as_exact_as_its_exponent() {
        assert_eq!([0.0, 746.0, f64::INFINITY].map(decayed), [1.0, 0.0, 0.0]);
        for step in 0..100_000 {
            let exponent = f64::from(step).powi(2) * 7.45e-8;
            let truth = libm::exp(-exponent);
            let allowed = f64::EPSILON * (2.0 + exponent) * truth + f64::from_bits(1);
            assert!((decayed(exponent) - truth).abs() <= allowed, "{exponent}");
        }
    }
}
