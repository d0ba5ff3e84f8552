//! The positions through which the pilots found most of their wins.
//!
//! A guide judges by patterns, and cannot single out the handful of games that hold nearly all the
//! chance of a policy that seldom wins. These are remembered one by one.

use serde::{Deserialize, Serialize};

use crate::game::Position;

/// A position from which a pilot has won.
#[derive(Clone, Copy)]
pub struct Sighting {
    pub position: Position,
    /// The chance of the wins that the pilot saw from here, which is at most the true one.
    pub worth: f64,
    /// That times the position's weight.
    pub wins: f64,
}

/// For each number of pegs, some positions in order, each with the halvings from 1 to its worth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracks(Vec<Vec<(Position, u16)>>);

impl Tracks {
    /// Those of the `sightings`, by the number of pegs, that hold at least so many `wins`.
    pub fn new(sightings: &[Vec<Sighting>], least_wins: f64) -> Self {
        let of_level = |sightings: &Vec<Sighting>| {
            let worthwhile = sightings.iter().filter(|seen| seen.wins >= least_wins);
            let mut tracks: Vec<_> = worthwhile
                .map(|seen| (seen.position, -libm::log2(seen.worth).round() as u16))
                .collect();
            tracks.sort_unstable();
            tracks
        };
        Self(sightings.iter().map(of_level).collect())
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(Vec::len).sum()
    }

    /// The worth that was seen from `position`, or else 0.
    pub fn worth(&self, position: Position) -> f64 {
        let Some(tracks) = self.0.get(position.pegs()) else {
            return 0.0;
        };
        let found = tracks.binary_search_by_key(&position, |&(position, _)| position);
        found.map_or(0.0, |index| libm::scalbn(1.0, -i32::from(tracks[index].1)))
    }
}

/// Leaves the `most` positions that hold the most wins, each once and with its highest worth.
pub fn keep_best(sightings: &mut Vec<Sighting>, most: usize) {
    sightings.sort_by_key(|seen| seen.position);
    sightings.dedup_by(|again, first| {
        let is_same = again.position == first.position;
        if is_same {
            first.worth = first.worth.max(again.worth);
            first.wins = first.wins.max(again.wins);
        }
        is_same
    });
    sightings.sort_by(|one, other| other.wins.total_cmp(&one.wins));
    sightings.truncate(most);
    sightings.shrink_to_fit();
}
