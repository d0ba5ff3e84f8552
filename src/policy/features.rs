//! What a formula can measure, from one table that also feeds `list features`.

use std::sync::Arc;

use super::packages::Purges;
use crate::game::{Board, Hole, Jump, Position, Symmetry};

/// On a dense board the search for longer chains has no end in sight.
const LONGEST_CHAIN: u32 = 12;

/// A feature's name, and how to set it up for a board and the holes that were named.
#[derive(Debug)]
pub struct FeatureKind {
    pub name: &'static str,
    pub takes_holes: bool,
    pub about: &'static str,
    pub build: fn(&Board, Position) -> Feature,
}

const fn plain(
    name: &'static str,
    about: &'static str,
    build: fn(&Board, Position) -> Feature,
) -> FeatureKind {
    FeatureKind {
        name,
        takes_holes: false,
        about,
        build,
    }
}

const fn of_holes(
    name: &'static str,
    about: &'static str,
    build: fn(&Board, Position) -> Feature,
) -> FeatureKind {
    FeatureKind {
        name,
        takes_holes: true,
        about,
        build,
    }
}

pub static FEATURES: [FeatureKind; 14] = [
    plain("moves", "legal moves", |_, _| Feature::Moves),
    plain("pegs", "pegs on the board", |board, _| {
        Feature::PegsIn(board.holes().collect())
    }),
    plain(
        "corners",
        "pegs in holes that cannot be jumped over",
        |board, _| Feature::PegsIn(board.corners()),
    ),
    plain(
        "edges",
        "pegs in holes that are neither corner nor interior",
        |board, _| {
            Feature::PegsIn(board.complement(Position(board.corners().0 | board.interior().0)))
        },
    ),
    plain(
        "interior",
        "pegs in holes that have every neighbour",
        |board, _| Feature::PegsIn(board.interior()),
    ),
    plain("isolated", "pegs with no peg next to them", |_, _| {
        Feature::Isolated
    }),
    plain("pairs", "pairs of pegs next to each other", |_, _| {
        Feature::Pairs
    }),
    plain(
        "spread",
        "the sum of the pegs' squared distances from the board's centre, in steps",
        |board, _| {
            let all = board.holes().collect();
            Feature::Sum(
                board
                    .holes()
                    .map(|hole| board.squared_distance(hole, all))
                    .collect(),
            )
        },
    ),
    plain(
        "chain",
        "jumps in the longest chain that one peg could make, up to 12",
        |_, _| Feature::Chain,
    ),
    plain(
        "purges",
        "sets of pegs that a run of 2 or 3 moves could remove, leaving the rest as it is",
        |board, _| Feature::Purges(Arc::new(Purges::new(board, 3))),
    ),
    of_holes("count", "pegs in those holes", |_, holes| {
        Feature::PegsIn(holes)
    }),
    of_holes(
        "into",
        "1 if the move lands in one of those holes, else 0",
        |_, holes| Feature::Into(holes),
    ),
    of_holes(
        "out_of",
        "1 if the move starts from one of those holes, else 0",
        |_, holes| Feature::OutOf(holes),
    ),
    of_holes(
        "over",
        "1 if the move takes the peg in one of those holes, else 0",
        |_, holes| Feature::Over(holes),
    ),
];

/// A feature, set up for one board.
#[derive(Clone, Debug)]
pub enum Feature {
    Moves,
    PegsIn(Position),
    Isolated,
    Pairs,
    /// The sum of a number for each hole that has a peg.
    Sum(Vec<f64>),
    Chain,
    Purges(Arc<Purges>),
    Into(Position),
    OutOf(Position),
    Over(Position),
}

impl Feature {
    /// The value for `jump` and the position `after` it.
    #[inline]
    pub fn measure(&self, board: &Board, jump: Jump, after: Position) -> f64 {
        let beside = || {
            after
                .holes()
                .map(|hole| (board.neighbours(hole).0 & after.0).count_ones())
        };
        match self {
            Self::Moves => board.count_moves(after) as f64,
            Self::PegsIn(holes) => (after.0 & holes.0).count_ones().into(),
            Self::Isolated => beside().filter(|&pegs| pegs == 0).count() as f64,
            Self::Pairs => (beside().sum::<u32>() / 2).into(),
            Self::Sum(values) => after.holes().map(|hole| values[hole.index()]).sum(),
            Self::Chain => chain(board, after, None, LONGEST_CHAIN).into(),
            Self::Purges(purges) => purges.available(board, after).len() as f64,
            Self::Into(holes) => holes.has_peg(jump.to).into(),
            Self::OutOf(holes) => holes.has_peg(jump.from).into(),
            Self::Over(holes) => holes.has_peg(jump.over).into(),
        }
    }

    pub fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        match self {
            Self::PegsIn(holes) | Self::Into(holes) | Self::OutOf(holes) | Self::Over(holes) => {
                symmetry.keeps(*holes)
            }
            Self::Moves
            | Self::Isolated
            | Self::Pairs
            | Self::Sum(_)
            | Self::Chain
            | Self::Purges(_) => true,
        }
    }
}

/// The length of the longest chain, up to `most`, by the peg in `from` or else by any.
fn chain(board: &Board, position: Position, from: Option<Hole>, most: u32) -> u32 {
    let mut longest = 0;
    for jump in board
        .moves(position)
        .filter(|jump| from.is_none_or(|from| jump.from == from))
    {
        if longest == most {
            break;
        }
        longest = longest.max(1 + chain(board, position.after(jump), Some(jump.to), most - 1));
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_measure_a_worked_position() {
        let (board, after) =
            Board::from_drawing("t", "triangular", "o\no.\n...\n.oo.\n....o").unwrap();
        let [from, over, to] = ["7", "4", "2"].map(|hole| board.hole(hole).unwrap());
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
        ];
        for (kind, (name, value)) in FEATURES.iter().zip(expected) {
            let found = (kind.build)(&board, holes).measure(&board, Jump { from, over, to }, after);
            assert!(
                kind.name == name && (found - value).abs() < 1e-12,
                "{name}: {found}"
            );
        }
    }

    #[test]
    fn a_chain_follows_one_peg() {
        let (board, position) = Board::from_drawing("l", "square", "oo.o.o.").unwrap();
        assert_eq!(
            [12, 2].map(|most| chain(&board, position, None, most)),
            [3, 2]
        );
    }
}
