//! What the walks estimate.

use crate::policy::{Policy, Rule};

/// What is to be estimated.
#[derive(Clone, Copy)]
pub enum Target<'a> {
    /// The chance that this policy wins. It must be prepared, and state its weights.
    WinRate(&'a dyn Policy),
    /// The number of winning games.
    Wins,
}

impl Target<'_> {
    /// Whether some moves may carry far less weight than others.
    pub(super) fn needs_scout(self) -> bool {
        matches!(self, Self::WinRate(policy) if Rule::of(policy) != Some(Rule::Any))
    }
}
