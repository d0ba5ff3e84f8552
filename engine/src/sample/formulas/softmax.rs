//! The weights of a softmax in 16 bits, for every move of every game.

use std::hint::{black_box, select_unpredictable};

use crate::cpu::Cpu;
use crate::formula::Program;
use crate::formula::rows::{Positions, Row, high_half};
use crate::policy::{Dice, Judge};

/// The weight of a best move.
pub const FULL_WEIGHT: u16 = u16::MAX;
/// A weight whose exponent is so far below 0 rounds to 0.
const VANISHING_EXPONENT: f32 = 12.0;
/// `exp(-x)` is 0 in floating point for some `x` between these, and beyond.
pub const UNDERFLOW: [f32; 2] = [745.0, 746.0];
/// A weight whose exponent is nearer to 0 might be taken for the best.
pub const LEAST_EXPONENT: f32 = 1e-5;
/// With more factors than this, the series is as quick and closer.
const MOST_FACTORS: u32 = 9;

/// A weight is within `absolute` of its true value times some factor. The factors of any two moves
/// differ by the share `relative` at most.
#[derive(Clone, Copy, Default)]
pub struct WeightError {
    pub absolute: f32,
    pub relative: f32,
}

/// That of [`weight_at`], and of the exponents that it is given.
const SERIES_ERROR: WeightError = WeightError {
    absolute: 0.6,
    relative: 3e-5,
};

/// What the weights of each game's moves come to.
pub struct Totals {
    pub weight: Row<u32>,
    pub error: WeightError,
    /// The least exponent of a move that is not among the best. It is NaN if there is none, and may
    /// be if no exponent is near 0 or near underflow.
    pub nearest: Row<f32>,
}

/// A softmax whose gaps are small whole numbers. Each bit of a gap then gives one factor of its weight.
pub struct Powers {
    /// Any wider gap counts as this.
    widest: u16,
    /// By bit, as a fraction of 2^16.
    /// Each fills a row, since the compiler would widen a single one and multiply in 32 bits.
    factors: Vec<Row<u16>>,
}

impl Powers {
    /// `None` unless these are quicker than the series, and no weight is near 1 or near underflow.
    pub fn of(program: &Program) -> Option<Self> {
        let decay = program.decay;
        let gap = program.widest_gap?;
        let widest = (f64::from(VANISHING_EXPONENT) / decay)
            .ceil()
            .min(gap.into()) as u16;
        let bits = u16::BITS - widest.leading_zeros();
        let is_clear =
            decay > LEAST_EXPONENT.into() && decay * f64::from(gap) < UNDERFLOW[0].into();
        let factor =
            |bit| (libm::exp(-decay * f64::from(1 << bit)) * f64::from(Dice::RANGE)).round() as u16;
        (is_clear && bits <= MOST_FACTORS).then(|| Self {
            widest,
            factors: (0..bits).map(factor).map(Row::splat).collect(),
        })
    }

    /// As [`weigh`].
    pub fn weigh(
        &self,
        cpu: Cpu,
        judge: &Judge<'_>,
        positions: &Positions,
        weights: &mut [Row<u16>],
    ) -> Totals {
        judge.whole_gaps(weights);
        let mut total = Row::<u32>::splat(0);
        cpu.run(
            #[inline(always)]
            || {
                for (row, is_legal) in weights.iter_mut().zip(&positions.legal) {
                    let gaps = Row::of(|game| row[game].min(self.widest));
                    let mut own = Row::of(|game| FULL_WEIGHT & is_legal[game] as i8 as u16);
                    for (bit, factor) in self.factors.iter().enumerate() {
                        let factor = black_box(factor);
                        let has_bit = |game: usize| gaps[game] & (1 << bit) != 0;
                        own.update(|own, game| {
                            select_unpredictable(has_bit(game), high_half(own, factor[game]), own)
                        });
                    }
                    total.update(|sum, game| sum.wrapping_add(own[game].into()));
                    *row = own;
                }
            },
        );
        Totals {
            weight: total,
            // Each factor is rounded, and each product is rounded down.
            error: WeightError {
                absolute: 0.5 + 1.5 * self.factors.len() as f32,
                relative: 0.0,
            },
            nearest: Row::splat(f32::NAN),
        }
    }
}

/// Sets `weights`, by line, for the `positions` that `judge` has heard.
pub fn weigh(
    cpu: Cpu,
    judge: &Judge<'_>,
    positions: &Positions,
    weights: &mut [Row<u16>],
) -> Totals {
    let mut total = Row::<u32>::splat(0);
    // Floats that are not negative are in the order of their bits, and the highest bits are a NaN.
    let mut nearest = Row::splat(u32::MAX);
    let mut exponents = Row::splat(0.0);
    weights.fill(Row::splat(0));
    for &line in &positions.live {
        judge.exponents(line, &mut exponents);
        let (is_legal, is_best) = (&positions.legal[line], &judge.best[line]);
        let row = &mut weights[line];
        cpu.run(
            #[inline(always)]
            || {
                let wide = |mask: u8| mask as i8 as u32;
                let own = Row::of(|game| weight_at(exponents[game]) & wide(is_legal[game]));
                total.update(|sum, game| sum.wrapping_add(own[game]));
                row.set(|game| own[game] as u16);
                nearest.update(|least, game| {
                    least.min(exponents[game].to_bits() | wide(is_best[game] | !is_legal[game]))
                });
            },
        );
    }
    Totals {
        weight: total,
        error: SERIES_ERROR,
        nearest: Row::of(|game| f32::from_bits(nearest[game])),
    }
}

/// [`FULL_WEIGHT`] times `exp(-exponent)`, in operations that vectors have.
///
/// That is a power of 2. Its whole part goes straight into the exponent of a float, and five terms of
/// Taylor's series give the rest, which is at most a half.
#[inline(always)]
fn weight_at(exponent: f32) -> u32 {
    use std::f32::consts::{LN_2, LOG2_E};
    /// Adding this to a float rounds it, and leaves the whole number in its lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    const TAYLOR: [f32; 5] = [1.0 / 24.0, 1.0 / 6.0, 1.0 / 2.0, 1.0, 1.0];

    let exponent = if exponent < VANISHING_EXPONENT {
        exponent
    } else {
        VANISHING_EXPONENT
    };
    let halvings = exponent * LOG2_E + ROUNDER;
    let rest = (halvings - ROUNDER) * LN_2 - exponent;
    let mut factor = 1.0 / 120.0;
    for coefficient in TAYLOR {
        factor = factor * rest + coefficient;
    }
    let halved = halvings.to_bits() << (f32::MANTISSA_DIGITS - 1);
    let full = f32::from(FULL_WEIGHT).to_bits();
    let weight = factor * f32::from_bits(full.wrapping_sub(halved));
    (weight + ROUNDER).to_bits() & u32::from(u16::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_is_within_its_stated_error() {
        assert_eq!(weight_at(0.0), u32::from(FULL_WEIGHT));
        assert_eq!(weight_at(f32::INFINITY), 0);
        // The share is for two moves, and leaves room for the error of an exponent.
        let share = f64::from(SERIES_ERROR.relative) / 4.0;
        for step in 0..200_000 {
            let exponent = step as f32 * 7e-5;
            let truth = f64::from(FULL_WEIGHT) * f64::from(-exponent).exp();
            let error = (f64::from(weight_at(exponent)) - truth).abs();
            assert!(
                error <= f64::from(SERIES_ERROR.absolute) + share * truth,
                "{exponent}"
            );
        }
    }
}
