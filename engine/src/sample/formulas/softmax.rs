//! The weights of a softmax in 16 bits, for every move of every game.

use crate::cpu::Cpu;
use crate::formula::Program;
use crate::formula::rows::{GAMES, Mask, Positions, Row, high_half};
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
/// The values of a digit of a gap: as many as one look-up can choose among.
const BASE: usize = size_of::<ByteTable>();
const DIGIT_BITS: u32 = BASE.ilog2();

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

/// A softmax whose gaps are whole numbers of 16 bits. Each hexadecimal digit of a gap gives one factor of
/// its weight.
pub struct WholeGaps {
    /// Any wider gap counts as this.
    widest: u16,
    /// By digit, the lowest first: the low bytes of its factors, and the high ones.
    tables: Vec<[ByteTable; 2]>,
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
        let widest = (f64::from(VANISHING_EXPONENT) / decay).ceil().min(widest) as u16;
        let factor = |gap: usize| {
            let exact = f64::from(FULL_WEIGHT) * libm::exp(-decay * gap as f64);
            (exact.round() as u16).to_le_bytes()
        };
        let tables_at = |shift: u32| {
            [0, 1].map(|byte| std::array::from_fn(|digit| factor(digit << shift)[byte]))
        };
        let shifts = (0..=widest.max(1).ilog2()).step_by(DIGIT_BITS as usize);
        is_clear.then(|| Self {
            widest,
            tables: shifts.map(tables_at).collect(),
        })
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
            error: self.error(),
            nearest: Row::splat(f32::NAN),
        }
    }

    /// Each factor is rounded, and each product is rounded down.
    fn error(&self) -> WeightError {
        WeightError {
            absolute: 1.5 * self.tables.len() as f32 - 1.0,
            relative: 0.0,
        }
    }

    #[inline(always)]
    fn weights(&self, lanes: impl Lanes, gaps: &Row<u16>, is_legal: &Row<Mask>) -> Row<u16> {
        let gaps = Row::of(|game| gaps[game].min(self.widest));
        let mut weights = factors(lanes, &self.tables[0], &gaps);
        let mut rest = gaps;
        for tables in &self.tables[1..] {
            rest.update(|gap, _| gap >> DIGIT_BITS);
            let factors = factors(lanes, tables, &rest);
            weights.update(|weight, game| high_half(weight, factors[game]));
        }
        Row::of(|game| weights[game] & is_legal[game] as i8 as u16)
    }
}

/// The factor of the lowest digit of each game's gap.
///
/// Vectors are slow to narrow and widen. So two games that are half a row apart share 16 bits.
#[inline(always)]
fn factors(lanes: impl Lanes, [of_low, of_high]: &[ByteTable; 2], gaps: &Row<u16>) -> Row<u16> {
    const HALF: usize = GAMES / 2;
    const LOW_BYTE: u16 = u8::MAX as u16;
    let digit = |game: usize| gaps[game] % BASE as u16;
    let mut digits = Row::splat(0);
    for (game, pair) in digits.0.as_chunks_mut().0.iter_mut().enumerate() {
        *pair = (digit(game) | digit(game + HALF) << u8::BITS).to_le_bytes();
    }
    let (mut low, mut high) = (Row::splat(0), Row::splat(0));
    lanes.flip_by_table(&mut low, of_low, &digits);
    lanes.flip_by_table(&mut high, of_high, &digits);
    let mut factors = Row::splat(0);
    for game in 0..HALF {
        let pair = |bytes: &Row<u8>| u16::from_le_bytes(bytes.0.as_chunks().0[game]);
        let (low, high) = (pair(&low), pair(&high));
        factors[game] = high << u8::BITS | (low & LOW_BYTE);
        factors[game + HALF] = (high & !LOW_BYTE) | low >> u8::BITS;
    }
    factors
}

impl WorkInLanes<Work<'_>> for WholeGaps {
    fn work_in<L: Lanes>(&self, lanes: L, work: Work<'_>) {
        lanes.run(
            #[inline(always)]
            || {
                // Sums in 16 bits wrap, and those of the high bytes tell how often.
                let mut sums = Row::<u16>::splat(0);
                let mut of_high = Row::<u16>::splat(0);
                for (row, is_legal) in work.rows.iter_mut().zip(work.legal) {
                    let weights = self.weights(lanes, row, is_legal);
                    sums.update(|sum, game| sum.wrapping_add(weights[game]));
                    of_high.update(|sum, game| sum.wrapping_add(weights[game] >> u8::BITS));
                    *row = weights;
                }
                *work.total = Row::of(|game| {
                    let high = u32::from(of_high[game]) << u8::BITS;
                    high + u32::from(sums[game].wrapping_sub(high as u16))
                });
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
    use crate::formula::rows::{GAMES, YES};
    use crate::policy::Mover;
    use crate::{Problem, parse_policy};

    #[test]
    fn the_factors_of_a_whole_gap_are_within_their_stated_error() {
        let problem = Problem::parse("english", "centre", "any").unwrap();
        for (temperature, digits) in [(1, 1), (9, 2), (30, 3), (900, 4)] {
            let weight = temperature.min(500) - 1;
            let text = format!("softmax({weight} * moves + pairs, {temperature})");
            let policy = parse_policy(&text, &problem).unwrap();
            let recipe = Mover::of(&*policy, 1).recipe.unwrap();
            let program = &recipe.rubric(problem.board()).unwrap().program;
            let whole_gaps = WholeGaps::of(program).unwrap();
            assert_eq!(whole_gaps.tables.len(), digits, "{text}");

            let gaps = 0..=program.widest_gap.unwrap();
            let mut rows = Row::table(gaps.len().div_ceil(GAMES));
            let place = |gap: u16| (usize::from(gap) / GAMES, usize::from(gap) % GAMES);
            gaps.clone()
                .for_each(|gap| rows[place(gap).0][place(gap).1] = gap);
            let work = Work {
                legal: &vec![Row::splat(YES); rows.len()],
                rows: &mut rows,
                total: &mut Row::splat(0),
            };
            whole_gaps.work_on(Cpu::chosen().unwrap(), work);
            // Each product is of a fraction of 2^16, which scales all weights alike.
            let full = f64::from(FULL_WEIGHT);
            let full = full * (full / (full + 1.0)).powi(digits as i32 - 1);
            for gap in gaps {
                let truth = full * (-program.decay * f64::from(gap)).exp();
                let found = f64::from(rows[place(gap).0][place(gap).1]);
                let error = whole_gaps.error().absolute.into();
                assert!((found - truth).abs() <= error, "{text} at {gap}");
            }
        }
    }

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
