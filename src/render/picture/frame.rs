//! What one board of a picture shows.

use peglab_engine::game::{Jump, Position};

pub struct Frame<'a> {
    pub position: Position,
    /// The jumps that are about to be made.
    pub chain: &'a [Jump],
    /// Other moves, which would have been better than the chain.
    pub alternatives: Vec<Jump>,
    pub caption: String,
}

impl<'a> Frame<'a> {
    pub fn of_chain(position: Position, chain: &'a [Jump], caption: String) -> Self {
        Self {
            position,
            chain,
            alternatives: Vec::new(),
            caption,
        }
    }
}
