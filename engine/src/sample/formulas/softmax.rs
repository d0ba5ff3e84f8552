//! The weights of a softmax in 16 bits, for every move of every game.

use crate::cpu::Cpu;
use crate::formula::Program;
use crate::formula::rows::{Mask, Positions, Row, mask};
use crate::policy::Softmax;
use crate::sample::dispatch::WorkInLanes;
use crate::sample::lanes::{ByteTable, Lanes};

/// The weight of a best move.
pub const FULL_WEIGHT: u16 = u16::MAX;
/// A weight whose exponent is so far below 0 rounds to 0.
const VANISHING_EXPONENT: f32 = 12.0;
/// `exp(-x)` is 0 in floating point for some `x` between these, and beyond.
pub const UNDERFLOW: [f32; 2] = [745.0, 746.0];
/// A weight whose exponent is nearer to 0 might be taken for the best.
pub const LEAST_EXPONENT: f32 = 1e-5;
/// The gaps that one look-up can choose among.
const BLOCK: usize = size_of::<ByteTable>();
/// With more blocks than this, the series is quicker.
const MOST_BLOCKS: usize = 10;

/// A weight is within `absolute` of its true value times some factor. The factors of any two moves
/// differ by the share `relative` at most.
#[derive(Clone, Copy, Default)]
pub struct WeightError {
    pub absolute: f32,
    pub relative: f32,
}

/// That of [`weight_at`], and of the exponents that it is given. A table is closer.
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

/// A softmax whose gaps are whole numbers of 16 bits.
pub struct WholeGaps {
    decay: f32,
    /// For each block of gaps, the low bytes of their weights and the high ones. Wider gaps have no
    /// weight. It is empty if the series is quicker.
    table: Vec<[ByteTable; 2]>,
}

/// Gaps by line, which become weights, and the sum of those.
struct Work<'a> {
    rows: &'a mut [Row<u16>],
    legal: &'a [Row<Mask>],
    total: &'a mut Row<u32>,
}

impl WholeGaps {
    /// `None` unless `program` has such gaps, and no weight is near 1 or near underflow.
    pub fn of(program: &Program) -> Option<Self> {
        let decay = program.decay;
        let widest = f64::from(program.widest_gap?);
        let is_clear = decay > LEAST_EXPONENT.into() && decay * widest < UNDERFLOW[0].into();
        let last = (f64::from(VANISHING_EXPONENT) / decay).min(widest) as usize;
        let weight = |gap: usize| {
            let exact = f64::from(FULL_WEIGHT) * libm::exp(-decay * gap as f64);
            (exact.round() as u16).to_le_bytes()
        };
        let block_from =
            |first: usize| [0, 1].map(|byte| std::array::from_fn(|gap| weight(first + gap)[byte]));
        let mut table = Vec::new();
        if last < MOST_BLOCKS * BLOCK {
            table.extend((0..=last).step_by(BLOCK).map(block_from));
        }
        let decay = (decay as f32).min(f32::MAX);
        is_clear.then_some(Self { decay, table })
    }

    /// As [`weigh`].
    pub fn weigh(
        &self,
        cpu: Cpu,
        softmax: &Softmax<'_>,
        positions: &Positions,
        weights: &mut [Row<u16>],
    ) -> Totals {
        softmax.whole_gaps(weights);
        let mut total = Row::splat(0);
        let work = Work {
            rows: weights,
            legal: &positions.legal,
            total: &mut total,
        };
        self.work_on(cpu, work);
        Totals {
            weight: total,
            error: SERIES_ERROR,
            nearest: Row::splat(f32::NAN),
        }
    }

    #[inline(always)]
    fn look_up(&self, lanes: impl Lanes, gaps: &Row<u16>, is_legal: &Row<Mask>) -> Row<u16> {
        let mut gaps = Row::of(|game| gaps[game].min(u8::MAX.into()) as u8 | !is_legal[game]);
        let (mut low, mut high) = (Row::splat(0), Row::splat(0));
        for [of_low, of_high] in &self.table {
            let indices = Row::of(|game| gaps[game] | mask(gaps[game] >= BLOCK as u8));
            lanes.flip_by_table(&mut low, of_low, &indices);
            lanes.flip_by_table(&mut high, of_high, &indices);
            gaps.subtract(|_| BLOCK as u8);
        }
        Row::of(|game| u16::from(high[game]) << u8::BITS | u16::from(low[game]))
    }
}

impl WorkInLanes<Work<'_>> for WholeGaps {
    fn work_in<L: Lanes>(&self, lanes: L, work: Work<'_>) {
        lanes.run(
            #[inline(always)]
            || {
                let mut total = Row::<u32>::splat(0);
                for (row, is_legal) in work.rows.iter_mut().zip(work.legal) {
                    let weights = if self.table.is_empty() {
                        let weight = |game: usize| weight_at(f32::from(row[game]) * self.decay);
                        Row::of(|game| weight(game) as u16 & is_legal[game] as i8 as u16)
                    } else {
                        self.look_up(lanes, row, is_legal)
                    };
                    total.update(|sum, game| sum.wrapping_add(weights[game].into()));
                    *row = weights;
                }
                *work.total = total;
            },
        );
    }
}

/// Sets `weights`, by line, for the `positions` that `softmax` has ranked, and their `best` lines.
pub fn weigh(
    cpu: Cpu,
    softmax: &Softmax<'_>,
    positions: &Positions,
    best: &[Row<Mask>],
    weights: &mut [Row<u16>],
) -> Totals {
    let mut total = Row::<u32>::splat(0);
    // Floats that are not negative are in the order of their bits, and the highest bits are a NaN.
    let mut nearest = Row::splat(u32::MAX);
    let mut exponents = Row::splat(0.0);
    weights.fill(Row::splat(0));
    for &line in &positions.live {
        softmax.exponents(line, &mut exponents);
        let (is_legal, is_best) = (&positions.legal[line], &best[line]);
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
/// That is a power of 2. Its whole part goes straight into the exponent of a float, and a series of
/// five terms gives the rest, which is at most a half.
#[inline(always)]
fn weight_at(exponent: f32) -> u32 {
    use std::f32::consts::LOG2_E;
    /// Adding this to a float rounds it, and leaves the whole number in its lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    /// For 2^x, the highest power first. They are fitted so that the worst error is least.
    const SERIES: [f32; 5] = [0.009_582_85, 0.055_906_42, 0.240_240_99, 0.693_124_2, 1.0];

    let exponent = if exponent < VANISHING_EXPONENT {
        exponent
    } else {
        VANISHING_EXPONENT
    };
    let halvings = exponent * LOG2_E;
    let rounded = halvings + ROUNDER;
    let rest = (rounded - ROUNDER) - halvings;
    let full = f32::from(FULL_WEIGHT);
    let mut unhalved = SERIES[0] * full;
    for coefficient in &SERIES[1..] {
        unhalved = unhalved * rest + coefficient * full;
    }
    let halved = rounded.to_bits() << (f32::MANTISSA_DIGITS - 1);
    let weight = f32::from_bits(unhalved.to_bits().wrapping_sub(halved));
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
