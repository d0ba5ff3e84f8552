//! The SAX rule of the 15-hole triangle.

use super::{Policy, Turn, weigh_highest};
use crate::error::Result;
use crate::formula::sax;
use crate::game::{Board, Symmetry};

/// Any move that does not lower the SAX count; any move at all if there is none.
pub struct Sax(());

impl Sax {
    pub fn new(board: &Board) -> Result<Self> {
        sax::check(board)?;
        Ok(Self(()))
    }
}

impl Policy for Sax {
    fn weigh(&self, turn: &Turn<'_>, weights: &mut [f64]) -> Result<()> {
        let now = sax::count(turn.position);
        let keeps_count = |child| f64::from(sax::count(child) >= now);
        weigh_highest(turn.children().map(keeps_count), weights);
        Ok(())
    }

    fn has_symmetry(&self, _: &Symmetry) -> bool {
        true
    }
}
