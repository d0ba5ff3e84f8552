//! Where a picture puts a board's holes and tracks, for a chart that draws its own.

use peglab_engine::game::{Board, Hole};

use super::board::{Figure, STEP};
use super::point::Point;
use super::tracks::{Curve, Tracks};
use crate::render::charts::figure;

/// In steps of a lattice, with y pointing upwards, as in a chart.
pub struct Outline {
    pub centres: Vec<(Hole, figure::Point)>,
    /// Only a board without a lattice has any.
    pub tracks: Vec<Vec<figure::Point>>,
}

impl Outline {
    pub fn of(board: &Board) -> Self {
        let drawn = Figure::of(board);
        let in_chart = |point: Point| (point.x / STEP, -point.y / STEP);
        let centre = |(&hole, &point)| (hole, in_chart(point));
        let track = |curve: Curve| curve.outline().map(in_chart).collect();
        let curves = drawn.tracks.iter().flat_map(Tracks::curves);
        Self {
            centres: drawn.centres.iter().map(centre).collect(),
            tracks: curves.map(track).collect(),
        }
    }

    /// Every centre, and points all along the tracks.
    pub fn points(&self) -> impl Iterator<Item = figure::Point> {
        let centres = self.centres.iter().map(|&(_, centre)| centre);
        centres.chain(self.tracks.iter().flatten().copied())
    }
}
