//! A place on paper.

use std::fmt::{self, Display};

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub fn distance_to(self, other: Self) -> f64 {
        libm::hypot(other.x - self.x, other.y - self.y)
    }

    /// To the nearest point of the straight way between two others.
    pub fn distance_to_segment(self, from: Self, to: Self) -> f64 {
        let (right, down) = (to.x - from.x, to.y - from.y);
        let along = (self.x - from.x) * right + (self.y - from.y) * down;
        let share = along / (right * right + down * down);
        self.distance_to(from.blend(to, share.clamp(0.0, 1.0)))
    }

    /// The point at this `share` of the way to `target`.
    pub fn blend(self, target: Self, share: f64) -> Self {
        Self {
            x: self.x + share * (target.x - self.x),
            y: self.y + share * (target.y - self.y),
        }
    }

    /// The top left and the bottom right of the smallest box that holds the `points`.
    pub fn corners_around(points: impl Iterator<Item = Self>) -> (Self, Self) {
        let far = |place| Self { x: place, y: place };
        let mut least = far(f64::INFINITY);
        let mut most = far(f64::NEG_INFINITY);
        for Self { x, y } in points {
            least.x = least.x.min(x);
            least.y = least.y.min(y);
            most.x = most.x.max(x);
            most.y = most.y.max(y);
        }
        (least, most)
    }

    /// The point so far `ahead` on the way to `target`, and so far to the `left` of that way.
    pub fn towards(self, target: Self, ahead: f64, left: f64) -> Self {
        let distance = self.distance_to(target);
        let right = (target.x - self.x) / distance;
        let down = (target.y - self.y) / distance;
        Self {
            x: self.x + ahead * right + left * down,
            y: self.y + ahead * down - left * right,
        }
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.0} {:.0}", self.x, self.y)
    }
}
