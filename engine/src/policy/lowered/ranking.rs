//! Whole points that put any two moves in the same order as a formula does.
//!
//! Weights such as 0.25 and 1.5 are whole multiples of one unit, and then the points are exact.
//! Weights such as 0.31415926 and 2.7182818 are rounded instead. That is safe if no two moves can
//! come so close that rounding could swap them, which is checked for every difference that two
//! moves could have.

use super::linear::Linear;
use crate::game::Board;
use crate::policy::score::{RELATIVE_TOLERANCE, Score};

/// The most points that a move may have.
const MOST_POINTS: f64 = (1 << 30) as f64;
/// Two rankings are made one if their points together stay within this, which kernels hold in
/// half the room.
const MOST_JOINT_POINTS: i64 = i16::MAX as i64;
/// Scores are sure not to tie if they differ by this part of the formula's size.
const CLEAR_GAP: f64 = 4.0 * RELATIVE_TOLERANCE;
/// Even the longest formula is rounded by less than this part of its size.
const MOST_ROUNDING: f64 = 1e-12;
/// The finest unit that is looked for, as a part of the largest weight.
const MOST_UNITS: f64 = 1e8;
/// The most gaps between moves that are checked before weights are rounded. Only a board whose holes
/// have very many neighbours needs more.
const MOST_GAPS: f64 = (1 << 21) as f64;

/// A move's points are its jump's constant, plus each count's change times its weight. They are
/// from 1 to `highest`.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// By `Count`.
    pub weights: [i32; 3],
    /// By jump.
    pub constants: Vec<i32>,
    pub highest: i32,
    /// Moves tie if their points differ by no more than this. It is 0 unless weights were rounded.
    pub slack: i32,
    /// What a point is worth in the formula.
    pub(super) unit: f64,
    /// In the formula, two moves that do not tie differ by this at least.
    pub(super) least_gap: f64,
}

/// The numbers of a [`Ranking`] before they are made whole.
struct Terms {
    weights: [Score; 3],
    /// Less the least of them.
    constants: Vec<Score>,
    /// The most that one jump can change each count.
    reach: [i32; 3],
}

impl Ranking {
    /// `reach` is the most that one jump can change each count.
    pub(super) fn new(board: &Board, linear: &Linear, reach: [i32; 3]) -> Option<Self> {
        // A term that is lost beside the others would still count wherever those are 0.
        if linear.finest < MOST_ROUNDING * linear.size {
            return None;
        }
        let terms = Terms::new(board, linear, reach)?;
        let clear_gap = CLEAR_GAP * linear.size;
        if terms.range() == 0.0 {
            return Some(terms.in_units(1.0, f64::INFINITY, 0));
        }
        if let Some(unit) = terms.common_unit()
            && unit > clear_gap
            && terms.range() / unit < MOST_POINTS
        {
            return Some(terms.in_units(unit, unit, 0));
        }
        let unit = terms.range() / MOST_POINTS;
        // Gaps that are lost in the formula's own rounding count as ties, so they must be small.
        if MOST_ROUNDING * linear.size > unit || terms.count_gaps() > MOST_GAPS {
            return None;
        }
        // Each number is out by half a point at most, and two moves differ by twice the reach.
        let slack = reach.iter().sum::<i32>() + 2;
        let least_gap = terms.least_gap();
        if least_gap > clear_gap && least_gap > f64::from(2 * slack + 1) * unit {
            Some(terms.in_units(unit, least_gap, slack))
        } else {
            None
        }
    }

    /// The ranking by `self` and among equals by `next`, if it has few enough points.
    pub(super) fn then(&self, next: &Self) -> Option<Self> {
        let step = next.highest;
        let highest = i64::from(self.highest) * i64::from(step);
        if self.slack > 0 || next.slack > 0 || highest > MOST_JOINT_POINTS {
            return None;
        }
        let mut both = next.clone();
        both.highest = highest as i32;
        for (joint, own) in both.weights.iter_mut().zip(self.weights) {
            *joint += step * own;
        }
        for (joint, own) in both.constants.iter_mut().zip(&self.constants) {
            *joint += step * (own - 1);
        }
        Some(both)
    }

    /// Whether the points of a line of so many moves can be added up exactly.
    pub(super) fn can_add(&self, depth: usize) -> bool {
        self.slack == 0 && self.highest_of_line(depth) <= i64::from(i32::MAX)
    }

    /// What each move after the first adds to a line, so that a longer line always has more points.
    pub fn bonus_for_length(&self, depth: usize) -> i64 {
        (depth as i64 - 1) * i64::from(self.highest)
    }

    /// The most points of a line of up to so many moves, with its bonuses.
    pub fn highest_of_line(&self, depth: usize) -> i64 {
        let moves = depth as i64;
        moves * i64::from(self.highest) + (moves - 1) * self.bonus_for_length(depth)
    }
}

impl Terms {
    fn new(board: &Board, linear: &Linear, reach: [i32; 3]) -> Option<Self> {
        let jumps = board.jumps().iter().enumerate();
        let mut constants: Vec<Score> = jumps
            .map(|(index, &jump)| linear.constant_of(index, jump))
            .collect();
        let least = *constants
            .iter()
            .min_by(|a, b| a.value.total_cmp(&b.value))?;
        for constant in &mut constants {
            *constant = *constant - least;
        }
        Some(Self {
            weights: linear.counts,
            constants,
            reach,
        })
    }

    fn all(&self) -> impl Iterator<Item = Score> {
        self.weights.iter().chain(&self.constants).copied()
    }

    /// The widest gap that two moves could have.
    fn range(&self) -> f64 {
        let constants = self.constants.iter().map(|number| number.snapped_to_zero());
        let mut range = constants.fold(0.0, f64::max);
        for (weight, reach) in self.weights.iter().zip(self.reach) {
            range += weight.snapped_to_zero().abs() * f64::from(2 * reach);
        }
        range
    }

    /// The largest unit of which every number is a whole multiple, but for its rounding.
    fn common_unit(&self) -> Option<f64> {
        let largest = self.all().map(|number| number.max(-number));
        let largest = largest.fold(Score::LOWEST, Score::max);
        let mut units = 1.0;
        for number in self.all() {
            units *= denominator(number / largest * Score::from(units), MOST_UNITS / units)?;
        }
        Some(largest.value / units)
    }

    /// The least gap between two moves, but for those that only rounding keeps from 0.
    fn least_gap(&self) -> f64 {
        let mut by_constants = Vec::new();
        for &one in &self.constants {
            by_constants.extend(self.constants.iter().map(|&other| one - other));
        }
        by_constants.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
        by_constants.dedup_by(|a, b| (*a - *b).snapped_to_zero() == 0.0);

        let mut least = f64::INFINITY;
        for by_counts in self.gaps_by_counts() {
            // The nearest on each side, and the next in case the nearest is a tie.
            let place = by_constants.partition_point(|gap| gap.value < by_counts.value);
            for &near in by_constants.iter().skip(place.saturating_sub(2)).take(4) {
                let gap = (near - by_counts).snapped_to_zero();
                if gap != 0.0 {
                    least = least.min(gap.abs());
                }
            }
        }
        least
    }

    /// The length of [`Self::gaps_by_counts`].
    fn count_gaps(&self) -> f64 {
        let terms = self.weights.iter().zip(self.reach);
        let used = terms.filter(|(weight, _)| weight.snapped_to_zero() != 0.0);
        used.map(|(_, reach)| f64::from(4 * reach + 1)).product()
    }

    /// Every gap that the counts alone could make between two moves.
    fn gaps_by_counts(&self) -> Vec<Score> {
        let mut gaps = vec![Score::from(0.0)];
        for (&weight, reach) in self.weights.iter().zip(self.reach) {
            if weight.snapped_to_zero() == 0.0 {
                continue;
            }
            let mut wider = Vec::new();
            for difference in -2 * reach..=2 * reach {
                let term = weight * Score::from(f64::from(difference));
                wider.extend(gaps.iter().map(|&gap| gap + term));
            }
            gaps = wider;
        }
        gaps
    }

    fn in_units(&self, unit: f64, least_gap: f64, slack: i32) -> Ranking {
        let points = |number: &Score| (number.snapped_to_zero() / unit).round() as i32;
        let weights = self.weights.each_ref().map(points);
        let mut swing = 0;
        for (weight, reach) in weights.iter().zip(self.reach) {
            swing += weight.abs() * reach;
        }
        let constants = self.constants.iter();
        let constants: Vec<i32> = constants.map(|number| points(number) + swing + 1).collect();
        Ranking {
            weights,
            highest: constants.iter().fold(0, |most, &own| own.max(most)) + swing,
            constants,
            slack,
            unit,
            least_gap,
        }
    }
}

/// The least whole number, up to `most`, that `number` must be multiplied by to be whole. The
/// candidates are the denominators of its continued fraction.
fn denominator(number: Score, most: f64) -> Option<f64> {
    let mut earlier = 0.0;
    let mut candidate = 1.0;
    let mut rest = number.value.abs().fract();
    while candidate <= most {
        let product = number * Score::from(candidate);
        if (product - Score::from(product.value.round())).snapped_to_zero() == 0.0 {
            return Some(candidate);
        }
        let inverse = rest.recip();
        rest = inverse.fract();
        (earlier, candidate) = (candidate, inverse.trunc() * candidate + earlier);
    }
    None
}
