//! The weights of a softmax in 16 bits, for every move of every game.

use super::points::{Points, Whole};
use super::row::{Mask, Row, mask};
use crate::policy::UNDERFLOW;

/// The weight of a best move.
pub const FULL_WEIGHT: u16 = u16::MAX;
/// How far [`weight_of`] can be from the truth, in its own units.
const ERROR: f32 = 1.0;
/// A weight that has been halved so often is 0 in 16 bits.
const MOST_HALVINGS: f32 = 18.0;

/// What a draw must know of the weights, beside the weights themselves.
pub struct Softened {
    pub total: Row<u32>,
    /// Whether any move but the best has a true weight above 0, however small.
    pub has_others: Row<Mask>,
    /// Whether it cannot be told from the points if any has.
    pub is_in_doubt: Row<Mask>,
    /// How far any weight can be from the truth.
    pub error: f32,
}

/// Sets `weights` from the `points` of the legal lines.
#[inline(always)]
pub fn soften<P: Whole>(points: &Points<'_, P>, decay: f64, weights: &mut [Row<u16>]) -> Softened {
    let slack = points.ranking.slack;
    let halvings_per_point = (decay * std::f64::consts::LOG2_E) as f32;
    let best = points.best;
    let least_tie = Row::of(|game| best[game].minus(P::cut(slack)));
    let mut total = Row::<u32>::splat(0);
    let mut second = Row::splat(P::default());
    for (own, row) in points.by_line.iter().zip(weights) {
        let weights = Row::of(|game| {
            let gap: i32 = best[game].minus(own[game]).into();
            let weight = weight_of(gap as f32 * halvings_per_point);
            if own[game] > P::default() { weight } else { 0 }
        });
        total.update(|sum, game| sum.wrapping_add(weights[game].into()));
        second.update(|most, game| most.max(own[game].only_if(mask(own[game] < least_tie[game]))));
        *row = weights;
    }

    let points_of = |exponent: f64, margin: i32| {
        let gap = exponent / decay + f64::from(margin);
        P::cut(gap.min(f64::from(P::MAX.into())) as i32)
    };
    let surely_positive = points_of(UNDERFLOW[0], -slack);
    let perhaps_positive = points_of(UNDERFLOW[1], slack);
    let is_within = |game: usize, reach: P| {
        mask(second[game] > P::default()) & mask(best[game].minus(second[game]) <= reach)
    };
    Softened {
        total,
        has_others: Row::of(|game| is_within(game, surely_positive)),
        is_in_doubt: Row::of(|game| {
            is_within(game, surely_positive) ^ is_within(game, perhaps_positive)
        }),
        error: ERROR + (f64::from(FULL_WEIGHT) * f64::from(slack) * decay) as f32,
    }
}

/// [`FULL_WEIGHT`] halved so many times, which need not be a whole number of times.
#[inline(always)]
fn weight_of(halvings: f32) -> u16 {
    /// Adding this rounds a small number to a whole one, and leaves that in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    /// A polynomial that is close to 2^-x for x from −0.5 to 0.5; the highest power first.
    const POWERS: [f32; 5] = [
        0.009_570_1,
        -0.055_917_86,
        0.240_247_45,
        -0.693_121_8,
        0.999_999_3,
    ];

    let halvings = if halvings < MOST_HALVINGS {
        halvings
    } else {
        MOST_HALVINGS
    };
    let whole = halvings + ROUNDER;
    let rest = halvings - (whole - ROUNDER);
    let mut weight = POWERS[0] * f32::from(FULL_WEIGHT);
    for power in &POWERS[1..] {
        weight = weight * rest + power * f32::from(FULL_WEIGHT);
    }
    // The whole halvings are taken off the exponent.
    let exponent = whole.to_bits() << (f32::MANTISSA_DIGITS - 1);
    let weight = f32::from_bits(weight.to_bits().wrapping_sub(exponent));
    (weight + ROUNDER).to_bits() as u16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_weight_is_within_its_stated_error() {
        for step in 0..400_000 {
            let halvings = f64::from(step) / 20_000.0;
            let truth = f64::from(FULL_WEIGHT) * (-halvings).exp2();
            let error = (f64::from(weight_of(halvings as f32)) - truth).abs();
            assert!(error < f64::from(ERROR) - 0.1, "{halvings}: {error}");
        }
        assert_eq!(weight_of(f32::INFINITY), 0);
    }
}
