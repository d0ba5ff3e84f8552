//! Boards without a lattice: from lists of holes in a line, or from the edges of a graph.
//!
//! ```text
//! lines = [[1, 2, 3, 4], [2, 5]]              edges = [[1, 2], [2, 3], [3, 4], [2, 5]]
//!
//!   1 - 2 - 3 - 4     1 2 3                     1 - 2 - 3 - 4     1 2 3    1 2 5
//!       |             2 3 4                         |             2 3 4    3 2 5
//!       5                                           5
//! ```
//!
//! Both have the same neighbours, but on the graph a peg may also jump round a bend. The lines of
//! three holes, shown beside each, go by their middle, then by their earlier end, then by the other.

mod layout;
mod listing;
mod symmetries;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use super::steps::Steps;
use super::{Hole, Position};
use crate::error::Result;
pub use listing::Listing;
pub(super) use listing::Network;
pub(super) use symmetries::Symmetries;

/// What a board has in place of a lattice.
#[derive(Debug)]
pub(super) struct Listed {
    pub listing: Listing,
    /// As they were given.
    pub places: Option<Vec<[f64; 2]>>,
    /// By hole, its images under every symmetry that was found, be it in the board's group or not.
    pub orbits: Vec<Position>,
    on_paper: OnceLock<Vec<[f64; 2]>>,
}

impl Listed {
    /// `orbits` has an entry for each hole.
    pub fn new(
        listing: Listing,
        places: Option<&[[f64; 2]]>,
        orbits: Vec<Position>,
    ) -> Result<Self> {
        if let Some(places) = places {
            layout::check(places, orbits.len())?;
        }
        Ok(Self {
            listing,
            places: places.map(<[_]>::to_vec),
            orbits,
            on_paper: OnceLock::new(),
        })
    }

    /// How far right and how far down a picture has `hole`, with the nearest two holes 1 apart.
    pub fn centre_on_paper(&self, hole: Hole, steps: &Steps) -> [f64; 2] {
        let all = self.on_paper.get_or_init(|| match &self.places {
            Some(places) => layout::to_scale(places),
            None => layout::to_scale(&layout::arrange(steps)),
        });
        all[hole.index()]
    }
}
