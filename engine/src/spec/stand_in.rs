//! The symmetries by which the problems of a policy that names `start` or `goal` may be joined.
//!
//! Such a policy is made afresh for each problem. From hole 1 of the triangle, `minimize(distance(start))`
//! has only the mirror through that hole. Yet it plays from hole 11 as the image of itself under a
//! turn, since the set `start` turns with the problem. Only the holes that it names besides stay put.

use crate::game::{Position, Symmetry};
use crate::policy::Policy;

/// Answers for such a policy when it is asked for its symmetries, and cannot play.
pub struct StandIn {
    /// Each of the policy's sets of holes, without `start` and `goal`.
    pub fixed_sets: Vec<Position>,
    /// Whether its formulas alone decide its moves.
    pub states_weights: bool,
}

impl Policy for StandIn {
    fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        self.states_weights && self.fixed_sets.iter().all(|&holes| symmetry.keeps(holes))
    }
}
