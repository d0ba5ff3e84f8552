//! The names that a formula can use, in one table that also feeds `list features`.

use std::sync::Arc;

use num_integer::Integer;

use super::features::Feature;
use super::purges::Purges;
use crate::error::Result;
use crate::game::{Board, Position};

/// The moves in the longest purge that `purges` counts.
const LONGEST_PURGE: usize = 3;
/// The features that have no meaning on a board of lines or edges.
const NEEDING_A_LATTICE: [&str; 1] = ["spread"];

/// A feature's name, and how to set it up for a board and the holes that were named.
#[derive(Debug)]
pub struct FeatureKind {
    pub name: &'static str,
    pub takes_holes: bool,
    pub about: &'static str,
    pub build: fn(&Board, Position) -> Feature,
}

impl FeatureKind {
    /// Refuses a board that lacks what it measures.
    pub fn check(&self, board: &Board) -> Result<()> {
        if NEEDING_A_LATTICE.contains(&self.name) {
            let fix = "to keep pegs together, use `pairs`, `isolated` or `count(HOLES…)`";
            board.lattice_for(&format!("the feature `{}`", self.name), fix)?;
        }
        Ok(())
    }

    /// How it is written, such as `count(HOLES…)`.
    pub fn usage(&self) -> String {
        let arguments = if self.takes_holes { "(HOLES…)" } else { "" };
        format!("{}{arguments}", self.name)
    }
}

pub static FEATURES: [FeatureKind; 15] = [
    FeatureKind {
        name: "moves",
        takes_holes: false,
        about: "legal moves",
        build: |_, _| Feature::Moves,
    },
    FeatureKind {
        name: "pegs",
        takes_holes: false,
        about: "pegs on the board",
        build: |board, _| Feature::PegsIn(board.holes().collect()),
    },
    FeatureKind {
        name: "corners",
        takes_holes: false,
        about: "pegs in holes that cannot be jumped over",
        build: |board, _| Feature::PegsIn(board.corners()),
    },
    FeatureKind {
        name: "edges",
        takes_holes: false,
        about: "pegs in holes that are neither corner nor interior",
        build: |board, _| Feature::PegsIn(board.edges()),
    },
    FeatureKind {
        name: "interior",
        takes_holes: false,
        about: "pegs in holes that have every neighbour",
        build: |board, _| Feature::PegsIn(board.interior()),
    },
    FeatureKind {
        name: "isolated",
        takes_holes: false,
        about: "pegs with no peg next to them",
        build: |_, _| Feature::Isolated,
    },
    FeatureKind {
        name: "pairs",
        takes_holes: false,
        about: "pairs of pegs next to each other",
        build: |_, _| Feature::Pairs,
    },
    FeatureKind {
        name: "spread",
        takes_holes: false,
        about: "the sum of the pegs' squared distances from the board's centre, in steps",
        build: |board, _| spread(board),
    },
    FeatureKind {
        name: "chain",
        takes_holes: false,
        about: "jumps in the longest chain that one peg could make, up to 12",
        build: |_, _| Feature::Chain,
    },
    FeatureKind {
        name: "purges",
        takes_holes: false,
        about: "sets of pegs that a run of 2 or 3 moves could remove, leaving the rest as it is",
        build: |board, _| Feature::Purges(Arc::new(Purges::new(board, LONGEST_PURGE))),
    },
    FeatureKind {
        name: "count",
        takes_holes: true,
        about: "pegs in those holes",
        build: |_, holes| Feature::PegsIn(holes),
    },
    FeatureKind {
        name: "into",
        takes_holes: true,
        about: "1 if the move lands in one of those holes, else 0",
        build: |_, holes| Feature::Into(holes),
    },
    FeatureKind {
        name: "out_of",
        takes_holes: true,
        about: "1 if the move starts from one of those holes, else 0",
        build: |_, holes| Feature::OutOf(holes),
    },
    FeatureKind {
        name: "over",
        takes_holes: true,
        about: "1 if the move takes the peg in one of those holes, else 0",
        build: |_, holes| Feature::Over(holes),
    },
    FeatureKind {
        name: "same_peg",
        takes_holes: false,
        about: "1 if the move is made by the peg that made the one before, else 0",
        build: |_, _| Feature::SamePeg,
    },
];

fn spread(board: &Board) -> Feature {
    // The centre of gravity is a sum over the holes, divided by their number.
    let divisor = board.size().pow(2) as i64;
    let whole = |hole| (board.squared_distance(hole, board.full()) * divisor as f64).round() as i64;
    let by_hole: Vec<i64> = board.holes().map(whole).collect();
    let common = by_hole.iter().fold(divisor, |common, own| common.gcd(own));
    Feature::Sum {
        by_hole: by_hole.iter().map(|own| own / common).collect(),
        divisor: divisor / common,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::features::Candidate;
    use crate::game::Jump;

    #[test]
    fn features_measure_a_worked_position() {
        let (board, after) =
            Board::from_drawing("t", "triangular", "o\no.\n...\n.oo.\n....o").unwrap();
        let [from, over, to] = ["7", "4", "2"].map(|name| board.hole(name).unwrap());
        let jump = Jump::new(from, over, to);
        let candidate = Candidate {
            jump,
            after,
            landing: Some(from),
        };
        let holes = board.hole_set("2, 3, 4").unwrap();
        let expected = [
            ("moves", 3.0),
            ("pegs", 5.0),
            ("corners", 2.0),
            ("edges", 1.0),
            ("interior", 2.0),
            ("isolated", 1.0),
            ("pairs", 2.0),
            ("spread", 41.0 / 3.0),
            ("chain", 3.0),
            ("purges", 1.0),
            ("count", 1.0),
            ("into", 1.0),
            ("out_of", 0.0),
            ("over", 1.0),
            ("same_peg", 1.0),
        ];
        let names: Vec<&str> = FEATURES.iter().map(|kind| kind.name).collect();
        let tested_names = expected.map(|(name, _)| name);
        assert_eq!(names, tested_names, "every feature needs a worked value");
        for (kind, (name, value)) in FEATURES.iter().zip(expected) {
            let feature = (kind.build)(&board, holes);
            let found = feature.measure(&board, candidate) as f64 / feature.divisor() as f64;
            assert!((found - value).abs() < 1e-12, "{name}: {found}");
        }
    }
}
