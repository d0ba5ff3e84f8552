//! The weights of a softmax in 16 bits, for every move of every game.
//!
//! A move's weight is `exp(-decay * gap)`, where the gap is its points behind the best. Vectors can
//! look up only tables of 16 entries, so the gap is cut into hexadecimal digits, and each digit looks
//! up a factor of the weight. For a gap of 0x2A:
//!
//! ```text
//! exp(-decay * 0x2A) = exp(-decay * 0x20) * exp(-decay * 0xA)
//! ```

use super::look_up::{DIGIT_BITS, Factors, multiply_factors, product};
use super::points::{Points, Whole};
use super::row::{Mask, Row, mask};
use crate::cpu::Cpu;
use crate::policy::{Lowered, Ranking, UNDERFLOW};

/// The weight of a best move.
pub const FULL_WEIGHT: u16 = u16::MAX;
/// A weight whose exponent is so far below 0 rounds to 0.
const VANISHING_EXPONENT: f64 = 12.0;

pub struct Softmax {
    decay: f64,
    /// Gaps are counted in *steps* of 2 to this power, so that they fit in 16 bits.
    step_bits: u32,
    /// Any wider gap counts as so many steps.
    most_steps: u16,
    /// For each digit of the steps, the lowest first.
    factors: Vec<Factors>,
    pub error: WeightError,
}

/// A weight is within `absolute` of its true value times some factor. The factors of any two moves
/// differ by the share `relative` at most.
#[derive(Clone, Copy, Default)]
pub struct WeightError {
    pub absolute: f32,
    pub relative: f32,
}

/// What the weights of each game's moves come to.
pub struct Totals {
    pub weight: Row<u32>,
    /// The moves that tie with the best.
    pub best: Row<u8>,
}

/// Whether any move but the best has a true weight above 0, however small.
pub struct Others {
    pub surely: Row<Mask>,
    pub perhaps: Row<Mask>,
}

impl Softmax {
    /// `None` if `lowered` is no softmax.
    pub fn of(lowered: &Lowered) -> Option<Self> {
        Some(Self::new(lowered.rankings.first()?, lowered.decay?))
    }

    fn new(ranking: &Ranking, decay: f64) -> Self {
        let widest_gap = (VANISHING_EXPONENT / decay).ceil();
        let widest_gap = widest_gap.min(ranking.highest.into()) as u32;
        let mut step_bits = 0;
        while widest_gap.div_ceil(1 << step_bits) > u16::MAX.into() {
            step_bits += 1;
        }
        let step = 1 << step_bits;
        let most_steps = widest_gap.div_ceil(step) as u16;
        let mut factors = Vec::new();
        for place in (0..=most_steps.ilog2()).step_by(DIGIT_BITS as usize) {
            factors.push(factors_of_digit(decay * f64::from(step << place)));
        }
        // Points are out by the slack, which is also taken off each gap before it is rounded up.
        let lost_points = 2 * ranking.slack as u32 + step - 1;
        let mut softmax = Self {
            decay,
            step_bits,
            most_steps,
            factors,
            error: WeightError::default(),
        };
        softmax.error = WeightError {
            absolute: softmax.measure_error(),
            relative: (f64::from(lost_points) * decay).exp_m1() as f32,
        };
        softmax
    }

    /// The most that the rounding of factors and products moves any weight.
    fn measure_error(&self) -> f32 {
        let ratio = libm::exp(-self.decay * f64::from(1 << self.step_bits));
        let mut truth = f64::from(FULL_WEIGHT);
        let mut error = 0.0_f64;
        for steps in 0..=self.most_steps {
            let weight = product(&self.factors, steps);
            error = error.max((f64::from(weight) - truth).abs());
            truth *= ratio;
        }
        // A gap beyond the widest has less than half a unit of weight to lose.
        error as f32 + 0.5
    }

    /// Sets `weights` from the `points` of the legal lines.
    #[inline(always)]
    pub fn weigh<P: Whole>(
        &self,
        cpu: Cpu,
        points: &Points<'_, P>,
        legal: &[Row<Mask>],
        weights: &mut [Row<u16>],
    ) -> Totals {
        // Gaps are rounded up, so that only those within the slack come to 0.
        let rounding = P::cut((1 << self.step_bits) - 1 - points.ranking.slack);
        let top = Row::of(|game| points.best[game].plus(rounding));
        let mut best = Row::splat(0);
        for ((own, is_legal), row) in points.by_line.iter().zip(legal).zip(&mut *weights) {
            let steps = Row::of(|game| top[game].minus(own[game]).in_steps(self.step_bits));
            best.count(|game| mask(steps[game] == 0) & is_legal[game]);
            *row = Row::of(|game| steps[game].min(self.most_steps));
        }
        multiply_factors(cpu, &self.factors, weights);

        // The sum in 32 bits follows from its low 16 bits and the sum of the high bytes.
        let mut wrapped_sum = Row::<u16>::splat(0);
        let mut sum_of_highs = Row::<u16>::splat(0);
        for (is_legal, row) in legal.iter().zip(weights) {
            let own = Row::of(|game| row[game] & (is_legal[game] as i8 as u16));
            wrapped_sum.update(|sum, game| sum.wrapping_add(own[game]));
            sum_of_highs.update(|sum, game| sum.wrapping_add(own[game] >> u8::BITS));
            *row = own;
        }
        let weight = Row::of(|game| {
            let of_highs = u32::from(sum_of_highs[game]) << u8::BITS;
            of_highs.wrapping_add(wrapped_sum[game].wrapping_sub(of_highs as u16).into())
        });
        Totals { weight, best }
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
fn factors_of_digit(step: f64) -> Factors {
    Factors::new(std::array::from_fn(|digit| {
        (f64::from(FULL_WEIGHT) * libm::exp(-step * digit as f64)).round() as u16
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::policy::Mover;
    use crate::{Problem, parse_policy};

    #[test]
    fn a_weight_is_within_its_stated_error() {
        let problem = Problem::parse("english", "centre", "any").unwrap();
        for weight in ["1", "0.1", "0.01", "0.001", "0.00001", "0.1234567890123"] {
            let text = format!("softmax(moves + {weight} * pairs, 0.9)");
            let policy = parse_policy(&text, &problem).unwrap();
            let mover = Mover::of(&*policy, 1);
            let softmax = Softmax::of(mover.lowered(problem.board()).unwrap()).unwrap();
            let step = f64::from(1 << softmax.step_bits);
            for steps in (0..=softmax.most_steps).step_by(softmax.most_steps as usize / 500 + 1) {
                let exponent = -softmax.decay * step * f64::from(steps);
                let truth = f32::from(FULL_WEIGHT) * exponent.exp() as f32;
                for cpu in Cpu::available() {
                    let mut weights = [Row::splat(steps)];
                    multiply_factors(cpu, &softmax.factors, &mut weights);
                    let error = (f32::from(weights[0][77]) - truth).abs();
                    assert!(error <= softmax.error.absolute, "{text}");
                }
            }
        }
    }
}
