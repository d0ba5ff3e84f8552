//! The ways between neighbouring holes, on a board without a lattice.
//!
//! A track is straight unless that would take it under a third hole. Then it bows out, as little as
//! clears every hole. So the row of a torus shows that it is a ring:
//!
//! ```text
//!  .---------------.
//! 1 --- 2 --- 3 --- 4
//! ```

use std::collections::BTreeMap;

use peglab_engine::game::{Board, Hole};

use super::point::Point;

/// How near a track may come to the centre of a hole that it does not serve.
const CLEARANCE: f64 = 48.0;
/// A bow grows by so much at a time, so many times at most.
const BOW_STEP: f64 = 20.0;
const BOWS_TRIED: u32 = 16;
/// A curve is measured as so many straight pieces.
const PIECES: u32 = 12;

/// A quadratic Bézier curve.
#[derive(Clone, Copy)]
pub struct Curve {
    pub from: Point,
    pub control: Point,
    pub to: Point,
}

impl Curve {
    /// With its control point so far to the `left` of halfway.
    pub fn bowed(from: Point, to: Point, left: f64) -> Self {
        let control = from.towards(to, from.distance_to(to) / 2.0, left);
        Self { from, control, to }
    }

    pub fn path(self) -> String {
        format!("M{}Q{} {}", self.from, self.control, self.to)
    }

    /// The point at this `share` of the way.
    fn at(self, share: f64) -> Point {
        let early = self.from.blend(self.control, share);
        let late = self.control.blend(self.to, share);
        early.blend(late, share)
    }

    pub fn outline(self) -> impl Iterator<Item = Point> {
        (0..=PIECES).map(move |piece| self.at(f64::from(piece) / f64::from(PIECES)))
    }

    /// How near it comes to any of the `obstacles`.
    fn clearance(self, obstacles: &[Point]) -> f64 {
        let outline: Vec<Point> = self.outline().collect();
        let mut least = f64::INFINITY;
        for piece in outline.windows(2) {
            for obstacle in obstacles {
                least = least.min(obstacle.distance_to_segment(piece[0], piece[1]));
            }
        }
        least
    }

    /// The flattest curve that clears the `obstacles`, or else the one that comes nearest to that.
    /// Of two that are alike, it takes the one that bows away from the `middle` of the board.
    fn around(from: Point, to: Point, obstacles: &[Point], middle: Point) -> Self {
        let distance = |left| Self::bowed(from, to, left).control.distance_to(middle);
        let outwards = BOW_STEP.copysign(distance(BOW_STEP) - distance(-BOW_STEP));
        let mut best = Self::bowed(from, to, 0.0);
        let mut best_clearance = best.clearance(obstacles);
        for steps in 1..=BOWS_TRIED {
            for step in [outwards, -outwards] {
                if best_clearance >= CLEARANCE {
                    return best;
                }
                let curve = Self::bowed(from, to, f64::from(steps) * step);
                let clearance = curve.clearance(obstacles);
                if clearance > best_clearance {
                    best = curve;
                    best_clearance = clearance;
                }
            }
        }
        best
    }
}

/// The curve between each two neighbours, from the earlier hole to the later.
pub struct Tracks(BTreeMap<(Hole, Hole), Curve>);

impl Tracks {
    pub fn of(board: &Board, centres: &BTreeMap<Hole, Point>) -> Self {
        let (top_left, bottom_right) = Point::corners_around(centres.values().copied());
        let middle = top_left.blend(bottom_right, 0.5);
        let mut curves = BTreeMap::new();
        for (&hole, &centre) in centres {
            for later in board.neighbours(hole).holes().filter(|&other| other > hole) {
                let others = board.holes().filter(|&own| own != hole && own != later);
                let obstacles: Vec<Point> = others.map(|other| centres[&other]).collect();
                let curve = Curve::around(centre, centres[&later], &obstacles, middle);
                curves.insert((hole, later), curve);
            }
        }
        Self(curves)
    }

    /// The way `from` one hole `to` another, if they are neighbours.
    pub fn between(&self, from: Hole, to: Hole) -> Option<Curve> {
        let backwards = |curve: &Curve| Curve {
            from: curve.to,
            to: curve.from,
            ..*curve
        };
        let forwards = self.0.get(&(from, to)).copied();
        forwards.or_else(|| self.0.get(&(to, from)).map(backwards))
    }

    /// The points that define the curves, for moving them.
    pub fn handles(&mut self) -> impl Iterator<Item = &mut Point> {
        let curves = self.0.values_mut();
        curves.flat_map(|curve| [&mut curve.from, &mut curve.control, &mut curve.to])
    }

    pub fn curves(&self) -> impl Iterator<Item = Curve> {
        self.0.values().copied()
    }

    /// Points all along the tracks.
    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.curves().flat_map(Curve::outline)
    }
}
