//! Short weights that rank moves just as some long ones do.
//!
//! A few small whole numbers have few combinations, so all weights near the given ones put those in the
//! same order. Say that `a` and `b` are each 0, 1 or 2:
//!
//! ```text
//! (a, b)                  0,0   1,0   0,1   2,0   1,1   0,2   2,1   1,2   2,2
//! 7123 a + 13123 b          0  7123 13123 14246 20246 26246 27369 33369 40492
//! 2 a + 3 b                 0     2     3     4     5     6     7     8    10
//! ```
//!
//! Weights keep that order if they keep the sign of each *rung*, the difference from one combination to
//! the next. Only a few rungs differ, here (1, 0), (−1, 1) and (2, −1), so many weights can be tried.

use std::collections::BTreeMap;

use num_traits::ToPrimitive;

use super::graph::{Graph, Scope};
use super::sum::{Range, Sum};
use crate::formula::program::Width;

/// More would take too long to sort. So many are enough for `moves`, `isolated` and `pairs` on a square lattice.
const MOST_COMBINATIONS: i64 = 10_000;
/// The largest weight is tried at every size up to this, and then in steps that grow with it.
const FINE_SIZES: i64 = 512;

/// The difference between two neighbours in the order, by atom, and the sign of what it is worth.
struct Rung {
    changes: Vec<i64>,
    sign: i64,
}

/// A sum that ranks as `sum` does within `scope`, if one is found that a narrower word holds.
pub fn with_shorter_weights(sum: &Sum, graph: &Graph<'_>, scope: Scope) -> Option<Sum> {
    let bits = graph.size(sum, scope).bits();
    let mut words = [Width::I32, Width::I16].into_iter();
    let most_bits = words.find(|word| word.bits() < bits)?.bits();

    let mut weights = Vec::new();
    let mut spans = Vec::new();
    for (&atom, weight) in &sum.weights {
        let Range { low, high } = graph.range_of_atom(atom, scope);
        weights.push(weight.to_i128()?);
        spans.push((high - low).to_i64()?);
    }
    let rungs = rungs(&weights, &spans)?;

    let largest = weights.iter().map(|weight| weight.abs()).max()? as f64;
    let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / FINE_SIZES));
    let scaled_to = |size: i64| -> Vec<i64> {
        let scaled = |&weight: &i128| {
            let own = (weight.abs() as f64 / largest * size as f64).round() as i64;
            own.max(1) * weight.signum() as i64
        };
        weights.iter().map(scaled).collect()
    };
    let mut trials = sizes
        .take_while(|size| size >> most_bits == 0)
        .map(scaled_to);
    let found = trials.find(|trial| rungs.iter().all(|rung| rung.is_kept_by(trial)))?;

    let atoms = sum.weights.keys().copied();
    let shorter = Sum {
        weights: atoms.zip(found.into_iter().map(Into::into)).collect(),
        ..Sum::default()
    };
    (graph.size(&shorter, scope).bits() <= most_bits).then_some(shorter)
}

/// Those of atoms with these `weights`, each of which runs from 0 to its span. `None` if they have
/// too many combinations.
fn rungs(weights: &[i128], spans: &[i64]) -> Option<Vec<Rung>> {
    // A combination is its worth and a code, whose digits have room for the difference of two.
    let mut combinations = vec![(0_i128, 0_i64)];
    let mut place = 1;
    for (&weight, &span) in weights.iter().zip(spans) {
        if span >= MOST_COMBINATIONS / combinations.len() as i64 {
            return None;
        }
        let before = std::mem::take(&mut combinations);
        for value in 0..=span {
            let with_value = |&(worth, code): &(i128, i64)| {
                (worth + weight * i128::from(value), code + place * value)
            };
            combinations.extend(before.iter().map(with_value));
        }
        place *= 2 * span + 1;
    }
    combinations.sort_unstable();

    let mut signs = BTreeMap::new();
    for (lower, higher) in combinations.iter().zip(&combinations[1..]) {
        signs.insert(higher.1 - lower.1, i64::from(higher.0 > lower.0));
    }
    let decoded = |(mut code, sign): (i64, i64)| {
        let mut changes = Vec::new();
        for &span in spans {
            let base = 2 * span + 1;
            let change = (code + span).rem_euclid(base) - span;
            code = (code - change) / base;
            changes.push(change);
        }
        Rung { changes, sign }
    };
    Some(signs.into_iter().map(decoded).collect())
}

impl Rung {
    fn is_kept_by(&self, weights: &[i64]) -> bool {
        let terms = self.changes.iter().zip(weights);
        let worth: i64 = terms.map(|(change, weight)| change * weight).sum();
        worth.signum() == self.sign
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn just_the_weights_that_keep_every_order_and_tie_keep_the_rungs() {
        let spans = [2, 3, 1];
        let every = |[a, b, c]: [i64; 3]| {
            let pairs = (-a..=a).flat_map(move |x| (-b..=b).map(move |y| (x, y)));
            pairs.flat_map(move |(x, y)| (-c..=c).map(move |z| [x, y, z]))
        };
        let sign = |weights: [i64; 3], changes: [i64; 3]| {
            let terms = weights.into_iter().zip(changes);
            terms.map(|(one, other)| one * other).sum::<i64>().signum()
        };
        for long in [[7123, -13123, 101], [5000, 5000, -1], [-2, 3, 1]] {
            let rungs = rungs(&long.map(i128::from), &spans).unwrap();
            let mut kept = 0;
            for short in every([12, 14, 2]) {
                let is_alike = every(spans).all(|own| sign(long, own) == sign(short, own));
                let keeps_rungs = rungs.iter().all(|rung| rung.is_kept_by(&short));
                assert_eq!(keeps_rungs, is_alike, "{long:?} and {short:?}");
                kept += usize::from(is_alike);
            }
            assert!(kept > 0, "{long:?}");
        }
    }
}
