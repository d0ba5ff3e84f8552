//! The weights of a softmax in 16 bits, for every move of every game.

use crate::cpu::Cpu;
use crate::formula::rows::{Positions, Row};
use crate::policy::Judge;

/// The weight of a best move.
pub const FULL_WEIGHT: u16 = u16::MAX;
/// A weight whose exponent is so far below 0 rounds to 0.
const VANISHING_EXPONENT: f32 = 12.0;

/// A weight is within `absolute` of its true value times some factor. The factors of any two moves
/// differ by the share `relative` at most.
#[derive(Clone, Copy, Default)]
pub struct WeightError {
    pub absolute: f32,
    pub relative: f32,
}

/// That of [`weight_at`], and of the exponents that it is given.
pub const SOFTMAX_ERROR: WeightError = WeightError {
    absolute: 0.6,
    relative: 3e-5,
};

/// What the weights of each game's moves come to.
pub struct Totals {
    pub weight: Row<u32>,
    /// The least exponent of a move that is not among the best; NaN if there is none.
    pub nearest: Row<f32>,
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
        let share = f64::from(SOFTMAX_ERROR.relative) / 4.0;
        for step in 0..200_000 {
            let exponent = step as f32 * 7e-5;
            let truth = f64::from(FULL_WEIGHT) * f64::from(-exponent).exp();
            let error = (f64::from(weight_at(exponent)) - truth).abs();
            assert!(
                error <= f64::from(SOFTMAX_ERROR.absolute) + share * truth,
                "{exponent}"
            );
        }
    }
}
