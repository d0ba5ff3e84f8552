//! Where the holes of a board without a lattice are drawn.
//!
//! Without `places`, every two holes are joined by a spring as long as the steps between them, and
//! the holes settle where the springs are least strained. That is stress majorization (Gansner,
//! Koren and North, 2004). It needs only arithmetic and square roots, so every machine draws alike.

use crate::bounds;
use crate::error::{Error, Result};
use crate::game::Hole;
use crate::game::steps::Steps;

/// How far right, and how far down.
type Place = [f64; 2];

/// The springs may settle in a tangle, so they do so from several scatterings.
const ATTEMPTS: usize = 8;
const ROUNDS: usize = 200;
/// No two holes stay much nearer than this, in steps, since the picture would have to grow to part them.
const ELBOW_ROOM: f64 = 0.6;

/// Refuses `places` unless they can be drawn for so many `holes`.
pub fn check(places: &[Place], holes: usize) -> Result<()> {
    if places.len() != holes {
        let message = format!(
            "the board has {holes} holes, but `places` has {}",
            places.len()
        );
        return Err(Error::input(message).help("give one place for each hole, or leave them out"));
    }
    let is_plain = |place: &Place| place.iter().all(|value| value.abs() <= bounds::PLACE);
    if let Some(index) = places.iter().position(|place| !is_plain(place)) {
        let message = format!("the place of hole {} is out of range", index + 1);
        let fix = format!("give two finite numbers within {} of 0", bounds::PLACE);
        return Err(Error::input(message).help(fix));
    }
    let widest = pairs(holes).map(|(one, other)| distance(places[one], places[other]));
    let least = widest.fold(0.0, f64::max) / bounds::PLACES_SPAN;
    let is_crowded = |&(one, other): &(usize, usize)| distance(places[one], places[other]) <= least;
    let Some((one, other)) = pairs(holes).find(is_crowded) else {
        return Ok(());
    };
    let message = format!(
        "holes {} and {} have the same place, or nearly",
        one + 1,
        other + 1
    );
    let fix = format!(
        "move them apart, by more than 1/{} of the board's width",
        bounds::PLACES_SPAN
    );
    Err(Error::input(message).help(fix))
}

/// `places` from 0 at the top left, with the nearest two 1 apart.
pub fn to_scale(places: &[Place]) -> Vec<Place> {
    let gaps = pairs(places.len()).map(|(one, other)| distance(places[one], places[other]));
    let unit = gaps.reduce(f64::min).unwrap_or(1.0);
    let least = |axis: usize| places.iter().map(|at| at[axis]).fold(f64::MAX, f64::min);
    let corner = [least(0), least(1)];
    let scaled = |place: &Place| [0, 1].map(|axis| (place[axis] - corner[axis]) / unit);
    places.iter().map(scaled).collect()
}

/// Places at which holes are about as far apart as the steps between them.
pub fn arrange(steps: &Steps) -> Vec<Place> {
    let springs = Springs::new(steps);
    // Springs are slow to straighten a path, so one attempt begins straight.
    let in_a_row = (0..steps.size()).map(|index| [index as f64, 0.0]).collect();
    let beginnings = (0..ATTEMPTS).map(|attempt| scattered(steps.size(), attempt));
    let beginnings = beginnings.chain([in_a_row]);
    let attempts = beginnings.map(|places| springs.settled(places));
    let best = attempts.min_by(|one, other| springs.strain(one).total_cmp(&springs.strain(other)));
    let mut places = best.unwrap_or_default();
    make_room(&mut places);
    level(&mut places, steps);
    places
}

struct Springs {
    /// For every two holes.
    lengths: Vec<Vec<f64>>,
}

impl Springs {
    fn new(steps: &Steps) -> Self {
        let size = steps.size();
        let between = |one: usize, other: usize| steps.between(Hole::at(one), Hole::at(other));
        // Parts that nothing joins lie just beyond each other.
        let all = pairs(size).map(|(one, other)| between(one, other));
        let longest = all.filter(|&steps| steps < size).max().unwrap_or(0) + 1;
        let row = |one| (0..size).map(move |other| between(one, other).min(longest) as f64);
        Self {
            lengths: (0..size).map(|one| row(one).collect()).collect(),
        }
    }

    fn settled(&self, mut places: Vec<Place>) -> Vec<Place> {
        for round in 0..ROUNDS {
            for hole in 0..places.len() {
                places[hole] = self.rest(&places, hole, round < ROUNDS / 2);
            }
        }
        places
    }

    /// Where its springs would have `hole`. If they `are_even` they untangle the whole; otherwise
    /// the short ones are the stiffest, and tidy the detail.
    fn rest(&self, places: &[Place], hole: usize, are_even: bool) -> Place {
        let own = places[hole];
        let mut sum = [0.0; 2];
        let mut total = 0.0;
        for (&other, &length) in places.iter().zip(&self.lengths[hole]) {
            let gap = distance(own, other);
            if gap == 0.0 {
                continue;
            }
            let stiffness = if are_even {
                1.0
            } else {
                1.0 / (length * length)
            };
            for axis in 0..2 {
                sum[axis] += stiffness * (other[axis] + (own[axis] - other[axis]) * length / gap);
            }
            total += stiffness;
        }
        if total == 0.0 {
            return own;
        }
        sum.map(|value| value / total)
    }

    fn strain(&self, places: &[Place]) -> f64 {
        let of_pair = |(one, other): (usize, usize)| {
            let stretch = distance(places[one], places[other]) / self.lengths[one][other] - 1.0;
            stretch * stretch
        };
        pairs(places.len()).map(of_pair).sum()
    }
}

/// Distinct places in no order, by Roberts's sequence of the plastic number.
fn scattered(size: usize, attempt: usize) -> Vec<Place> {
    const STRIDES: Place = [0.754_877_666_246_692_7, 0.569_840_290_998_053_2];
    let place =
        |index: usize| STRIDES.map(|stride| (stride * (index * (attempt + 1)) as f64).fract());
    (0..size).map(place).collect()
}

/// Pushes apart the holes that lack [`ELBOW_ROOM`].
fn make_room(places: &mut [Place]) {
    for _ in 0..ROUNDS {
        for (one, other) in pairs(places.len()) {
            let gap = distance(places[one], places[other]);
            if gap == 0.0 {
                places[other][0] += ELBOW_ROOM;
            } else if gap < ELBOW_ROOM {
                let share = (ELBOW_ROOM / gap - 1.0) / 2.0;
                let push = [0, 1].map(|axis| (places[other][axis] - places[one][axis]) * share);
                places[one] = [0, 1].map(|axis| places[one][axis] - push[axis]);
                places[other] = [0, 1].map(|axis| places[other][axis] + push[axis]);
            }
        }
    }
}

/// Turns the picture so that hole 1 has its first neighbour to its right, and most holes below it.
fn level(places: &mut [Place], steps: &Steps) {
    let is_beside = |&other: &usize| steps.between(Hole::at(0), Hole::at(other)) == 1;
    let Some(neighbour) = (1..places.len()).find(is_beside) else {
        return;
    };
    let origin = places[0];
    let length = distance(origin, places[neighbour]);
    let [cosine, sine] = [0, 1].map(|axis| (places[neighbour][axis] - origin[axis]) / length);
    for place in places.iter_mut() {
        let [right, down] = [0, 1].map(|axis| place[axis] - origin[axis]);
        *place = [right * cosine + down * sine, down * cosine - right * sine];
    }
    if places.iter().map(|place| place[1]).sum::<f64>() < 0.0 {
        for place in places {
            place[1] = -place[1];
        }
    }
}

fn pairs(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(move |one| (one + 1..size).map(move |other| (one, other)))
}

fn distance(one: Place, other: Place) -> f64 {
    let [right, down] = [one[0] - other[0], one[1] - other[1]];
    (right * right + down * down).sqrt()
}
