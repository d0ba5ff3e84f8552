//! Setting weights, and checking those that a policy gives.

use super::{Policy, Turn};
use crate::error::{Error, Result};

/// Each turn with its own part of `weights`.
pub fn each_turn<'t, 'w, 'a>(
    turns: &'t [Turn<'a>],
    mut weights: &'w mut [f64],
) -> impl Iterator<Item = (&'t Turn<'a>, &'w mut [f64])> {
    turns.iter().map_while(move |turn| {
        let own = weights.split_off_mut(..turn.moves.len())?;
        Some((turn, own))
    })
}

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

/// Asks `policy` for its weights, and refuses bad ones. Each turn's are scaled so that the highest
/// is 1, and so no sum of them overflows.
pub fn weigh_checked(policy: &dyn Policy, turns: &[Turn<'_>], weights: &mut [f64]) -> Result<()> {
    if turns.is_empty() {
        return Ok(());
    }
    policy.weigh_all(turns, weights)?;
    for (turn, weights) in each_turn(turns, weights) {
        let highest = highest_weight(weights);
        let is_allowed = |weight: &f64| (0.0..f64::INFINITY).contains(weight);
        if highest == 0.0 || !weights.iter().all(is_allowed) {
            return Err(bad_weights(turn, weights));
        }
        if highest != 1.0 {
            for weight in weights {
                *weight /= highest;
            }
        }
    }
    Ok(())
}

#[inline]
fn highest_weight(weights: &[f64]) -> f64 {
    weights.iter().copied().fold(0.0, f64::max)
}

#[cold]
fn bad_weights(turn: &Turn<'_>, weights: &[f64]) -> Error {
    let position = turn.position;
    let message = format!("the policy gave the weights {weights:?} with pegs in {position}");
    Error::failed(message).help("weights must be finite, not negative, and not all zero")
}
