//! Setting weights, and looking them over.

/// Gives a weight of 1 to the moves with the highest score, and 0 to the others.
pub fn weigh_highest(scores: impl Iterator<Item = f64>, weights: &mut [f64]) {
    // The scores wait in `weights` until the highest is known.
    for (weight, score) in weights.iter_mut().zip(scores) {
        *weight = score;
    }
    let highest = weights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    for weight in weights {
        *weight = f64::from(*weight == highest);
    }
}

/// Whether all the weights that are not zero are the same.
pub fn is_uniform(weights: &[f64]) -> bool {
    let highest = highest_weight(weights);
    weights
        .iter()
        .all(|&weight| weight == 0.0 || weight == highest)
}

#[inline]
pub(super) fn highest_weight(weights: &[f64]) -> f64 {
    weights.iter().copied().fold(0.0, f64::max)
}
