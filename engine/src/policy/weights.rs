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

/// Makes `weights` the chances of the moves, if any move is played in their place with chance `rate`.
#[inline]
pub fn add_noise(rate: f64, weights: &mut [f64]) {
    let by_chance = rate / weights.len() as f64;
    let total: f64 = weights.iter().sum();
    for weight in weights {
        let by_policy = (1.0 - rate) * *weight / total;
        *weight = by_chance + by_policy;
    }
}

/// Scales `weights` so that the highest is 1, and so no sum of them overflows.
#[inline]
pub fn scale_to_one(weights: &mut [f64]) {
    let highest = highest_weight(weights);
    if highest != 1.0 {
        for weight in weights {
            *weight /= highest;
        }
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
