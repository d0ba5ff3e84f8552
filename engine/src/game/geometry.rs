//! Where a board's holes are: on its lattice and on paper, at its rim or at its centre.
//!
//! A board without a lattice measures by steps instead. Its `places` are only for pictures.

use super::board::Geometry;
use super::lattice::Cell;
use super::{Board, Hole, Lattice, Listing, Position};
use crate::error::{Error, Result};

impl Board {
    /// `None` if it is made of lines or edges.
    #[doc(hidden)]
    pub fn lattice(&self) -> Option<Lattice> {
        match self.geometry() {
            Geometry::Grid { lattice, .. } => Some(*lattice),
            Geometry::Listed(_) => None,
        }
    }

    /// The name of its lattice, or `none`.
    #[doc(hidden)]
    pub fn lattice_name(&self) -> &'static str {
        self.lattice().map_or("none", Lattice::name)
    }

    /// Its lattice, or else a refusal of `what` needs one.
    pub(crate) fn lattice_for(&self, what: &str, fix: &str) -> Result<Lattice> {
        self.lattice().ok_or_else(|| {
            let message = format!("{what} needs a lattice, and {} has none", self.name());
            Error::input(message).help(fix)
        })
    }

    /// The lines or edges that it was made from, if it has no lattice.
    #[doc(hidden)]
    pub fn listing(&self) -> Option<&Listing> {
        match self.geometry() {
            Geometry::Grid { .. } => None,
            Geometry::Listed(listed) => Some(&listed.listing),
        }
    }

    /// The places that were given with its lines or edges.
    #[doc(hidden)]
    pub fn places(&self) -> Option<&[[f64; 2]]> {
        match self.geometry() {
            Geometry::Grid { .. } => None,
            Geometry::Listed(listed) => listed.places.as_deref(),
        }
    }

    /// Without a lattice, the holes count as one row.
    pub(crate) fn cell(&self, hole: Hole) -> Cell {
        match self.geometry() {
            Geometry::Grid { cells, .. } => cells[hole.index()],
            Geometry::Listed(_) => Cell::new(0, hole.index() as i32),
        }
    }

    /// The row of `hole` on its lattice, from 0 at the top.
    #[doc(hidden)]
    pub fn row(&self, hole: Hole) -> i32 {
        self.cell(hole).row
    }

    /// The column of `hole` on its lattice, from 0 at the left.
    pub(crate) fn column(&self, hole: Hole) -> i32 {
        self.cell(hole).column
    }

    /// Where `hole` stands in its row on paper, in half steps to the right.
    pub(crate) fn across(&self, hole: Hole) -> i32 {
        let lattice = self.lattice().unwrap_or(Lattice::Square);
        lattice.across(self.cell(hole))
    }

    /// How far right and how far down a picture has `hole`. No two holes are less than 1 apart.
    #[doc(hidden)]
    pub fn centre_on_paper(&self, hole: Hole) -> (f64, f64) {
        let row_height = match self.geometry() {
            Geometry::Listed(listed) => return listed.centre_on_paper(hole, self.steps()).into(),
            Geometry::Grid { lattice, .. } => match lattice {
                // The height of an equilateral triangle.
                Lattice::Triangular => 3.0_f64.sqrt() / 2.0,
                Lattice::Square | Lattice::Diagonal => 1.0,
            },
        };
        let right = f64::from(self.across(hole)) / 2.0;
        let down = f64::from(self.row(hole)) * row_height;
        (right, down)
    }

    /// Whether `other` has the same holes on the same lattice, or with no lattice the same jumps
    /// and neighbours. Names and places do not matter.
    #[doc(hidden)]
    pub fn has_shape_of(&self, other: &Self) -> bool {
        if self.lattice() != other.lattice() || self.size() != other.size() {
            return false;
        }
        if self.lattice().is_some() {
            return self.holes().all(|hole| self.cell(hole) == other.cell(hole));
        }
        let has_same_neighbours = |hole| self.neighbours(hole) == other.neighbours(hole);
        self.jumps() == other.jumps() && self.holes().all(has_same_neighbours)
    }

    /// `hole` and its images, also under any symmetries that the board's group has no room for.
    pub(crate) fn orbit(&self, hole: Hole) -> Position {
        match self.geometry() {
            Geometry::Grid { .. } => self.group().orbit(hole),
            Geometry::Listed(listed) => listed.orbits[hole.index()],
        }
    }

    /// The holes that have every neighbour of their lattice. Without one, those that have as many
    /// neighbours as any, and can be jumped over.
    pub(crate) fn interior(&self) -> Position {
        let count = |hole| self.neighbours(hole).pegs();
        let most = match self.lattice() {
            Some(lattice) => lattice.steps().count(),
            None => self.holes().map(count).max().unwrap_or(0),
        };
        let surrounded: Position = self.holes().filter(|&hole| count(hole) == most).collect();
        surrounded.without(self.corners())
    }

    /// The holes that cannot be jumped over.
    pub(crate) fn corners(&self) -> Position {
        let middles = self.jumps().iter().map(|jump| jump.over).collect();
        self.complement(middles)
    }

    /// The holes that are neither corner nor interior.
    pub(crate) fn edges(&self) -> Position {
        self.complement(self.corners().union(self.interior()))
    }

    /// The hole at the centre of gravity, if there is one. Without a lattice, the hole that is
    /// nearer to the rest than any other is.
    #[doc(hidden)]
    pub fn centre(&self) -> Option<Hole> {
        let distance = |hole| self.squared_distance(hole, self.full());
        let least = match self.lattice() {
            Some(_) => 0.0,
            None => self.holes().map(distance).fold(f64::INFINITY, f64::min),
        };
        let mut nearest = self.holes().filter(|&hole| distance(hole) == least);
        nearest.next().filter(|_| nearest.next().is_none())
    }

    /// The square of the distance, in steps, from `hole` to the centre of gravity of `holes`.
    /// Without a lattice, the mean square of the steps to each, which on one would rank holes alike.
    pub(crate) fn squared_distance(&self, hole: Hole, holes: Position) -> f64 {
        let Some(lattice) = self.lattice() else {
            let square = |other| self.steps().between(hole, other).pow(2);
            return holes.holes().map(square).sum::<usize>() as f64 / holes.pegs() as f64;
        };
        // Summing first and dividing last keeps all but one step in whole numbers.
        let cell = self.cell(hole);
        let mut total_offset = Cell::new(0, 0);
        for other in holes.holes() {
            total_offset = total_offset + (cell - self.cell(other));
        }
        lattice.squared_length(total_offset) as f64 / holes.pegs().pow(2) as f64
    }
}
