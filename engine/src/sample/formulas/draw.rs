//! [`Dice::pick`] for every game of a round, in 16 bits.
//!
//! A draw by weights lays the moves' chances end to end, and finds the one that a random fraction
//! falls in. Here the chances are rounded, so the ends are known only to within some margin. A
//! fraction that falls within the margin of an end is *in doubt*, and its move is drawn again from exact weights.
//!
//! ```text
//!            move 1          move 2              move 3
//!   0 |------------------|-----------|-----------------------------| WHOLE
//!              [-^-]               [-^-]
//!              move 1             in doubt
//! ```
//!
//! A draw among equal weights is the same search, with a length of 1 for each and no margin.

use std::hint::black_box;

use super::softmax::WeightError;
use crate::formula::rows::{Mask, Row, SINGLE_ROUNDER, YES, high_half, mask, nth_of};
use crate::policy::Dice;
use crate::sample::round_dice::{RoundDice, may_be_biased};

/// The length that stands for a chance of 1. It leaves room in 16 bits for the margins.
const WHOLE: f32 = 64_000.0;
/// 2^16, by which [`high_half`] divides.
const SCALE: f32 = Dice::RANGE as f32;

pub struct Drawn {
    pub slots: Row<u16>,
    pub is_in_doubt: Row<Mask>,
}

/// The weights of a round's moves, which are then mixed with some `noise`.
pub struct Weights<'a> {
    pub by_slot: &'a [Row<u16>],
    pub total: &'a Row<u32>,
    pub error: WeightError,
    /// The number of moves that have a weight.
    pub weighted: &'a Row<u8>,
    /// The number that have the highest.
    pub best: &'a Row<u8>,
    /// Whether plain play would find all its chances above 0 to be equal.
    pub is_uniform: &'a Row<Mask>,
    pub noise: f32,
}

/// Draws one of each game's `candidates`, of which there are `counts`.
#[inline(always)]
pub fn among_equals(candidates: &[Row<Mask>], counts: &Row<u8>, dice: &mut RoundDice) -> Drawn {
    let bits = dice.roll(|_| YES);
    let nth = Row::of(|game| high_half(bits[game], counts[game].into()));
    Drawn {
        slots: nth_of(candidates, &nth),
        is_in_doubt: Row::of(|game| may_be_biased(bits[game], counts[game])),
    }
}

/// Draws one of each game's `legal` moves, of which there are `moves`.
#[inline(always)]
pub fn by_weights(
    weights: &Weights<'_>,
    legal: &[Row<Mask>],
    moves: &Row<u8>,
    dice: &mut RoundDice,
) -> Drawn {
    let bits = dice.roll(|game| weights.is_uniform[game]);
    let ruler = Ruler::new(weights, moves, &bits);
    let mut drawn = scan(&ruler, weights.by_slot, legal, weights.noise > 0.0);
    drawn.is_in_doubt.update(|is_near_an_end, game| {
        let is_biased = may_be_biased(bits[game], weights.best[game]);
        let is_near_zero = mask(ruler.low[game] == 0);
        let is_uniform = weights.is_uniform[game];
        is_near_an_end | (is_uniform & is_biased) | (!is_uniform & is_near_zero)
    });
    drawn
}

/// Measures move after move, counts those that end past the fraction, and finds the nearest such end.
#[inline(always)]
fn scan(ruler: &Ruler, weights: &[Row<u16>], legal: &[Row<Mask>], has_noise: bool) -> Drawn {
    let Ruler {
        per_weight,
        by_noise,
        ..
    } = ruler;
    // The ends wrap around, so that just past `low` is the least number. Vectors compare signed ones.
    let from_low = |length: u16, game| (length.wrapping_add(!ruler.low[game]) as i16) ^ i16::MIN;
    let start = Row::of(|game| from_low(0, game));
    let mut end = start;
    let mut nearest = Row::splat(i16::MAX);
    let mut past_low = Row::<u16>::splat(0);
    for (weight, is_legal) in weights.iter().zip(legal) {
        // Left to itself the compiler widens this row before the loop, and multiplies in 32 bits.
        let per_weight = black_box(per_weight);
        end.update(|end, game| end.wrapping_add(high_half(weight[game], per_weight[game]) as i16));
        if has_noise {
            let by_noise = |game| by_noise[game] as i16 & i16::from(is_legal[game] as i8);
            end.update(|end, game| end.wrapping_add(by_noise(game)));
        }
        past_low.update(|count, game| count.wrapping_add((end[game] < start[game]).into()));
        nearest.update(|least, game| least.min(end[game]));
    }
    Drawn {
        slots: Row::of(|game| (legal.len() as u16).wrapping_sub(past_low[game])),
        is_in_doubt: Row::of(|game| {
            mask(nearest[game] < from_low(ruler.high[game].wrapping_add(1), game))
        }),
    }
}

/// How each game measures its moves, and where its fraction falls.
struct Ruler {
    /// A move's length is the high half of its weight times this,
    per_weight: Row<u16>,
    /// plus this.
    by_noise: Row<u16>,
    /// A move that ends here or before is surely passed over.
    low: Row<u16>,
    /// One that ends after here is surely not.
    high: Row<u16>,
}

impl Ruler {
    #[inline(always)]
    fn new(weights: &Weights<'_>, moves: &Row<u8>, bits: &Row<u16>) -> Self {
        let noise = weights.noise;
        let noise_roundings = if noise > 0.0 { 1.0 } else { 0.0 };
        let total = Row::of(|game| weights.total[game] as i32 as f32);
        let moves = Row::of(|game| f32::from(moves[game]));
        let length_of_weight = Row::of(|game| WHOLE * (1.0 - noise) / total[game]);
        let per_weight = Row::of(|game| rounded(length_of_weight[game] * SCALE));
        let by_noise = Row::of(|game| rounded(WHOLE * noise / moves[game]));

        // Errors in the weights can move an end either way, and so can the rounding of the two
        // factors. Scaling some weights by 1 + r moves a share s of the whole by s (1 − s) r at most.
        let by_scaling = WHOLE * weights.error.relative / 4.0;
        let margin = Row::of(|game| {
            let weighted = f32::from(weights.weighted[game]);
            let drift = weighted * weights.error.absolute * length_of_weight[game] + by_scaling;
            rounded(drift + 0.5 * (total[game] / SCALE + noise_roundings * moves[game]) + 1.0)
        });
        let target = Row::of(|game| high_half(bits[game], WHOLE as u16));
        // The high half of each product is rounded down.
        let low = Row::of(|game| {
            let margin = margin[game].saturating_add(weights.weighted[game].into());
            target[game].saturating_sub(margin)
        });
        let high = Row::of(|game| target[game].saturating_add(margin[game].saturating_add(2)));

        let nth = Row::of(|game| high_half(bits[game], weights.best[game].into()));
        let is_uniform = weights.is_uniform;
        Self {
            // The high half of twice the full weight is 1.
            per_weight: Row::either(is_uniform, &Row::splat(2), &per_weight),
            by_noise: Row::either(is_uniform, &Row::splat(0), &by_noise),
            low: Row::either(is_uniform, &nth, &low),
            high: Row::either(is_uniform, &nth, &high),
        }
    }
}

/// The nearest whole number, if that fits. Unlike a cast, this is one vector instruction.
#[inline(always)]
fn rounded(number: f32) -> u16 {
    (number + SINGLE_ROUNDER).to_bits() as u16
}
