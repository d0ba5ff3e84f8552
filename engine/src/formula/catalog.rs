//! The names that a formula can use, in one table that also feeds `list features`.

use std::sync::Arc;

use num_integer::Integer;

use super::features::Feature;
use super::purges::Purges;
use super::sax;
use super::shape::Shape;
use crate::error::Result;
use crate::game::{Board, Position};

/// The moves in the longest purge that `purges` counts.
const LONGEST_PURGE: usize = 3;

/// A feature's name, and how to set it up for a board.
#[derive(Debug)]
pub struct FeatureKind {
    pub name: &'static str,
    pub takes: Takes,
    pub about: &'static str,
    pub build: fn(&Board, &Subject) -> Feature,
}

/// What is written in brackets after a feature's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Holes,
    Drawing,
}

/// What that stands for. Whatever the feature does not take is empty.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subject {
    pub holes: Position,
    pub shape: Shape,
}

impl Subject {
    pub fn of_holes(holes: Position) -> Self {
        let shape = Shape::default();
        Self { holes, shape }
    }

    pub fn of_shape(shape: Shape) -> Self {
        let holes = Position::EMPTY;
        Self { holes, shape }
    }
}

impl FeatureKind {
    /// Refuses a board that lacks what it measures.
    pub fn check(&self, board: &Board) -> Result<()> {
        let fix = match self.name {
            "sax" => return sax::check(board),
            "spread" => "to keep pegs together, use `pairs`, `groups` or `distance(HOLES…)`",
            "shape" => {
                "use `pairs`, `isolated`, `groups` or `count(HOLES…)`, which suit every board"
            }
            _ => return Ok(()),
        };
        let what = format!("the feature `{}`", self.name);
        board.lattice_for(&what, fix).map(drop)
    }

    /// How it is written, such as `count(HOLES…)`.
    pub fn usage(&self) -> String {
        let arguments = match self.takes {
            Takes::Nothing => "",
            Takes::Holes => "(HOLES…)",
            Takes::Drawing => "(\"o.o\")",
        };
        format!("{}{arguments}", self.name)
    }
}

pub static FEATURES: [FeatureKind; 22] = [
    FeatureKind {
        name: "moves",
        takes: Takes::Nothing,
        about: "legal moves",
        build: |_, _| Feature::Moves,
    },
    FeatureKind {
        name: "pegs",
        takes: Takes::Nothing,
        about: "pegs on the board",
        build: |board, _| Feature::PegsIn(board.holes().collect()),
    },
    FeatureKind {
        name: "corners",
        takes: Takes::Nothing,
        about: "pegs in holes that cannot be jumped over",
        build: |board, _| Feature::PegsIn(board.corners()),
    },
    FeatureKind {
        name: "edges",
        takes: Takes::Nothing,
        about: "pegs in holes that are neither corner nor interior",
        build: |board, _| Feature::PegsIn(board.edges()),
    },
    FeatureKind {
        name: "interior",
        takes: Takes::Nothing,
        about: "pegs in holes that have every neighbour",
        build: |board, _| Feature::PegsIn(board.interior()),
    },
    FeatureKind {
        name: "isolated",
        takes: Takes::Nothing,
        about: "pegs with no peg next to them",
        build: |_, _| Feature::Isolated,
    },
    FeatureKind {
        name: "pairs",
        takes: Takes::Nothing,
        about: "pairs of pegs next to each other",
        build: |_, _| Feature::Pairs,
    },
    FeatureKind {
        name: "spread",
        takes: Takes::Nothing,
        about: "the sum of the pegs' squared distances from the board's centre, in steps",
        build: |board, _| spread(board),
    },
    FeatureKind {
        name: "chain",
        takes: Takes::Nothing,
        about: "jumps in the longest chain that one peg could make, up to 12",
        build: |_, _| Feature::Chain,
    },
    FeatureKind {
        name: "purges",
        takes: Takes::Nothing,
        about: "sets of pegs that a run of 2 or 3 moves could remove, leaving the rest as it is",
        build: |board, _| Feature::Purges(Arc::new(Purges::new(board, LONGEST_PURGE))),
    },
    FeatureKind {
        name: "shape",
        takes: Takes::Drawing,
        about: "places where it fits, turned or mirrored: o peg, . empty, # no hole, ? any, / new row",
        build: |board, subject| Feature::Shape(subject.shape.fits(board).into()),
    },
    FeatureKind {
        name: "groups",
        takes: Takes::Nothing,
        about: "sets of pegs that are joined through neighbours",
        build: |_, _| Feature::Groups,
    },
    FeatureKind {
        name: "asymmetry",
        takes: Takes::Nothing,
        about: "pegs whose image is an empty hole, under the symmetry that gives the fewest",
        build: |_, _| Feature::Asymmetry,
    },
    FeatureKind {
        name: "sax",
        takes: Takes::Nothing,
        about: "the SAX count (15-hole triangle only)",
        build: |_, _| Feature::Sax,
    },
    FeatureKind {
        name: "count",
        takes: Takes::Holes,
        about: "pegs in those holes",
        build: |_, subject| Feature::PegsIn(subject.holes),
    },
    FeatureKind {
        name: "distance",
        takes: Takes::Holes,
        about: "the steps from each peg to the nearest of those holes, added up",
        build: |board, subject| Feature::Distance(steps_to(board, subject.holes)),
    },
    FeatureKind {
        name: "into",
        takes: Takes::Holes,
        about: "1 if the move lands in one of those holes, else 0",
        build: |_, subject| Feature::Into(subject.holes),
    },
    FeatureKind {
        name: "out_of",
        takes: Takes::Holes,
        about: "1 if the move starts from one of those holes, else 0",
        build: |_, subject| Feature::OutOf(subject.holes),
    },
    FeatureKind {
        name: "over",
        takes: Takes::Holes,
        about: "1 if the move takes the peg in one of those holes, else 0",
        build: |_, subject| Feature::Over(subject.holes),
    },
    FeatureKind {
        name: "towards",
        takes: Takes::Holes,
        about: "how many steps nearer to the nearest of those holes the move brings its peg",
        build: |board, subject| Feature::Towards(steps_to(board, subject.holes)),
    },
    FeatureKind {
        name: "same_peg",
        takes: Takes::Nothing,
        about: "1 if the move is made by the peg that made the one before, else 0",
        build: |_, _| Feature::SamePeg,
    },
    FeatureKind {
        name: "from_last",
        takes: Takes::Nothing,
        about: "the steps from where the last move landed to where this one begins",
        build: |_, _| Feature::FromLast,
    },
];

/// By hole, the steps to the nearest of `targets`; the number of holes if no steps lead to any.
fn steps_to(board: &Board, targets: Position) -> Vec<i64> {
    let nearest = |hole| {
        let steps = targets
            .holes()
            .map(|target| board.steps().between(hole, target));
        steps.min().unwrap_or(board.size()) as i64
    };
    board.holes().map(nearest).collect()
}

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
        let subject = Subject {
            holes: board.hole_set("2, 3, 4").unwrap(),
            shape: Shape::parse("o#").unwrap(),
        };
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
            ("shape", 3.0),
            ("groups", 3.0),
            ("asymmetry", 2.0),
            ("sax", 0.0),
            ("count", 1.0),
            ("distance", 7.0),
            ("into", 1.0),
            ("out_of", 0.0),
            ("over", 1.0),
            ("towards", 1.0),
            ("same_peg", 1.0),
            ("from_last", 0.0),
        ];
        let names: Vec<&str> = FEATURES.iter().map(|kind| kind.name).collect();
        let tested_names = expected.map(|(name, _)| name);
        assert_eq!(names, tested_names, "every feature needs a worked value");
        for (kind, (name, value)) in FEATURES.iter().zip(expected) {
            let feature = (kind.build)(&board, &subject);
            let found = feature.measure(&board, candidate) as f64 / feature.divisor() as f64;
            assert!((found - value).abs() < 1e-12, "{name}: {found}");
        }
    }
}
