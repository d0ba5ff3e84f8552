//! The weights of a softmax in 16 bits, for every move of every game.
//!
//! A move's weight is `exp(-decay * gap)`, where the gap is its points behind the best. Vectors can
//! look up only tables of 16 entries, so the gap is cut into hexadecimal digits, and each digit looks
//! up a factor of the weight. For a gap of 0x2A:
//!
//! ```text
//! exp(-decay * 0x2A) = exp(-decay * 0x20) * exp(-decay * 0xA)
//! ```

use super::look_up::{ENTRIES, SmallTable};
use super::points::{Points, Whole};
use super::row::{GAMES, Mask, Row, YES, high_half, mask};
use crate::cpu::Cpu;
use crate::policy::{Ranking, UNDERFLOW};

/// The weight of a best move.
pub const FULL_WEIGHT: u16 = u16::MAX;
/// A weight whose exponent is so far below 0 rounds to 0.
const VANISHING_EXPONENT: f64 = 12.0;
const DIGIT_BITS: u32 = ENTRIES.ilog2();

pub struct Softmax {
    decay: f64,
    /// Any wider gap counts as this one.
    widest_gap: i32,
    /// So many of a gap's lowest bits are dropped, to leave 16.
    dropped_bits: u32,
    /// For each digit of what is left, the lowest first.
    factors: Vec<SmallTable>,
    pub error: WeightError,
}

/// A weight is within `absolute + relative * weight` of the truth.
#[derive(Clone, Copy, Default)]
pub struct WeightError {
    pub absolute: f32,
    pub relative: f32,
}

/// Whether any move but the best has a true weight above 0, however small.
pub struct Others {
    pub surely: Row<Mask>,
    pub perhaps: Row<Mask>,
}

impl Softmax {
    pub fn new(cpu: Cpu, ranking: &Ranking, decay: f64) -> Self {
        let widest_gap = (VANISHING_EXPONENT / decay).ceil();
        let widest_gap = widest_gap.min(ranking.highest.into()) as i32;
        let bits = i32::BITS - widest_gap.leading_zeros();
        let dropped_bits = bits.saturating_sub(u16::BITS);
        let mut factors = Vec::new();
        for place in (dropped_bits..bits).step_by(DIGIT_BITS as usize) {
            factors.push(factors_of_digit(decay * f64::from(1 << place)));
        }
        let lost_points = ranking.slack + (1 << dropped_bits) - 1;
        let mut softmax = Self {
            decay,
            widest_gap,
            dropped_bits,
            factors,
            error: WeightError::default(),
        };
        softmax.error = WeightError {
            absolute: softmax.measure_error(cpu),
            relative: (f64::from(lost_points) * decay).exp_m1() as f32,
        };
        softmax
    }

    /// The most that the rounding of factors and products moves any weight.
    fn measure_error(&self, cpu: Cpu) -> f32 {
        let ratio = libm::exp(-self.decay * f64::from(1 << self.dropped_bits));
        let last_gap = (self.widest_gap >> self.dropped_bits) as usize;
        let mut truth = f64::from(FULL_WEIGHT);
        let mut error = 0.0_f64;
        for first in (0..=last_gap).step_by(GAMES) {
            let gaps = Row::of(|game| (first + game) as u16);
            let weights = self.weights_of(cpu, &gaps, &Row::splat(YES));
            for &weight in weights.0.iter().take(last_gap + 1 - first) {
                error = error.max((f64::from(weight) - truth).abs());
                truth *= ratio;
            }
        }
        // A gap beyond the widest has less than half a unit of weight to lose.
        error as f32 + 0.5
    }

    /// Sets `weights` from the `points` of the legal lines, and returns their sum.
    #[inline(always)]
    pub fn weigh<P: Whole>(
        &self,
        cpu: Cpu,
        points: &Points<'_, P>,
        legal: &[Row<Mask>],
        weights: &mut [Row<u16>],
    ) -> Row<u32> {
        let widest = P::cut(self.widest_gap);
        let best = points.best;
        // The sum in 32 bits follows from its low 16 bits and the sum of the high bytes.
        let mut wrapped_sum = Row::<u16>::splat(0);
        let mut sum_of_highs = Row::<u16>::splat(0);
        for ((own, is_legal), row) in points.by_line.iter().zip(legal).zip(weights) {
            let gaps = Row::of(|game| {
                let gap = best[game].minus(own[game]).min(widest);
                gap.low_bits_after(self.dropped_bits)
            });
            *row = self.weights_of(cpu, &gaps, is_legal);
            wrapped_sum.update(|sum, game| sum.wrapping_add(row[game]));
            sum_of_highs.update(|sum, game| sum.wrapping_add(row[game] >> u8::BITS));
        }
        Row::of(|game| {
            let of_highs = u32::from(sum_of_highs[game]) << u8::BITS;
            of_highs.wrapping_add(wrapped_sum[game].wrapping_sub(of_highs as u16).into())
        })
    }

    #[inline(always)]
    fn weights_of(&self, cpu: Cpu, gaps: &Row<u16>, is_legal: &Row<Mask>) -> Row<u16> {
        let mut weights = self.factors[0].look_up(cpu, gaps);
        let mut digits = *gaps;
        for factors in &self.factors[1..] {
            digits.update(|digits, _| digits >> DIGIT_BITS);
            let factors = factors.look_up(cpu, &digits);
            weights.update(|weight, game| high_half(weight, factors[game]));
        }
        weights.update(|weight, game| weight & (is_legal[game] as i8 as u16));
        weights
    }

    /// `None` if no gap is wide enough to underflow, so that every move has some weight.
    #[inline(always)]
    pub fn others<P: Whole>(&self, points: &Points<'_, P>) -> Option<Others> {
        let Ranking { slack, highest, .. } = *points.ranking;
        let gap_of = |exponent: f64, margin: i32| {
            (exponent / self.decay + f64::from(margin)).min(highest.into()) as i32
        };
        let surely_positive = gap_of(UNDERFLOW[0], -slack);
        let perhaps_positive = gap_of(UNDERFLOW[1], slack);
        if surely_positive == highest {
            return None;
        }
        let best = &points.best;
        let least_tie = Row::of(|game| best[game].minus(P::cut(slack)));
        let mut second = Row::splat(P::default());
        for own in &points.by_line {
            let is_behind = |game: usize| mask(own[game] < least_tie[game]);
            second.update(|most, game| most.max(own[game].only_if(is_behind(game))));
        }
        let is_within = |game: usize, gap: i32| {
            mask(second[game] > P::default()) & mask(best[game].minus(second[game]) <= P::cut(gap))
        };
        Some(Others {
            surely: Row::of(|game| is_within(game, surely_positive)),
            perhaps: Row::of(|game| is_within(game, perhaps_positive)),
        })
    }
}

/// The factor for each value of a digit, which lowers the exponent by so much with each `step`.
fn factors_of_digit(step: f64) -> SmallTable {
    SmallTable::new(std::array::from_fn(|digit| {
        (f64::from(FULL_WEIGHT) * libm::exp(-step * digit as f64)).round() as u16
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Lowered;
    use crate::{Problem, parse_policy};

    #[test]
    fn a_weight_is_within_its_stated_error() {
        let problem = Problem::parse("english", "centre", "any").unwrap();
        for weight in ["1", "0.1", "0.01", "0.001", "0.00001", "0.1234567890123"] {
            let text = format!("softmax(moves + {weight} * pairs, 0.9)");
            let policy = parse_policy(&text, &problem).unwrap();
            let recipe = crate::policy::policy_for_move(&*policy, 1).recipe(1);
            let lowered = Lowered::new(problem.board(), recipe.unwrap()).unwrap();
            let cpu = Cpu::available().last().unwrap();
            let softmax = Softmax::new(cpu, &lowered.rankings[0], lowered.decay.unwrap());
            let WeightError { absolute, relative } = softmax.error;
            let stride = softmax.widest_gap as usize / 3000 + 1;
            for gap in (0..=softmax.widest_gap).step_by(stride) {
                let gaps = Row::splat(gap.low_bits_after(softmax.dropped_bits));
                let truth = f32::from(FULL_WEIGHT) * (-softmax.decay * f64::from(gap)).exp() as f32;
                for cpu in Cpu::available() {
                    let found = f32::from(softmax.weights_of(cpu, &gaps, &Row::splat(YES))[77]);
                    assert!(
                        (found - truth).abs() <= absolute + relative * truth,
                        "{text}"
                    );
                    assert_eq!(softmax.weights_of(cpu, &gaps, &Row::splat(0))[77], 0);
                }
            }
        }
    }
}
