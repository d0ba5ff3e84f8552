//! What a formula can measure, from one table that also feeds `list features`.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::purges::Purges;
use super::score::Score;
use crate::error::Result;
use crate::game::{Board, Hole, Jump, Position, Symmetry};

/// On a dense board the search for longer chains has no end in sight.
const LONGEST_CHAIN: u32 = 12;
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
        build: |board, _| Feature::Sum(squared_distances_from_centre(board)),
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

fn squared_distances_from_centre(board: &Board) -> Vec<f64> {
    let all_holes = board.holes().collect();
    board
        .holes()
        .map(|hole| board.squared_distance(hole, all_holes))
        .collect()
}

/// A move that is being scored.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub jump: Jump,
    /// The position after it.
    pub after: Position,
    /// Whether it is made by the peg that made the move before it.
    pub is_same_peg: bool,
}

impl Candidate {
    /// `jump`, made from `position`, to which `last_move` led.
    #[inline]
    pub fn new(position: Position, last_move: Option<Jump>, jump: Jump) -> Self {
        Self {
            jump,
            after: position.after(jump),
            is_same_peg: last_move.is_some_and(|last| last.to == jump.from),
        }
    }

    /// The move `next`, made straight after this one.
    #[inline]
    pub fn then(self, next: Jump) -> Self {
        Self::new(self.after, Some(self.jump), next)
    }
}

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
    SamePeg,
}

impl Feature {
    /// Its value for a move.
    #[inline]
    pub fn measure(&self, board: &Board, candidate: Candidate) -> f64 {
        let Candidate { jump, after, .. } = candidate;
        match self {
            Self::Moves => board.count_moves(after) as f64,
            Self::PegsIn(holes) => after.intersection(*holes).pegs() as f64,
            Self::Isolated => neighbour_counts(board, after)
                .filter(|&pegs| pegs == 0)
                .count() as f64,
            // Each pair is counted from both of its pegs.
            Self::Pairs => f64::from(neighbour_counts(board, after).sum::<u32>() / 2),
            Self::Sum(values) => after.holes().map(|hole| values[hole.index()]).sum(),
            Self::Chain => longest_chain(board, after).into(),
            Self::Purges(purges) => purges.available(board, after).len() as f64,
            Self::Into(holes) => holes.has_peg(jump.to).into(),
            Self::OutOf(holes) => holes.has_peg(jump.from).into(),
            Self::Over(holes) => holes.has_peg(jump.over).into(),
            Self::SamePeg => candidate.is_same_peg.into(),
        }
    }

    /// Its value for a move, with a bound on its rounding.
    #[inline]
    pub(super) fn score(&self, board: &Board, candidate: Candidate) -> Score {
        let score = Score::from(self.measure(board, candidate));
        if matches!(self, Self::Sum(_)) {
            score.as_long_sum()
        } else {
            score
        }
    }

    /// Whether measuring one move can take so long that work must be able to stop after each.
    pub(super) fn is_slow(&self) -> bool {
        matches!(self, Self::Chain | Self::Purges(_))
    }

    /// Whether the jump alone decides its value, wherever the pegs are.
    pub fn looks_only_at_the_jump(&self) -> bool {
        matches!(self, Self::Into(_) | Self::OutOf(_) | Self::Over(_))
    }

    /// Whether a move and its image under `symmetry` always measure the same.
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
            | Self::Purges(_)
            | Self::SamePeg => true,
        }
    }
}

/// For each peg, how many pegs are next to it.
#[inline]
fn neighbour_counts(board: &Board, position: Position) -> impl Iterator<Item = u32> {
    position
        .holes()
        .map(move |hole| board.neighbours(hole).intersection(position).pegs() as u32)
}

/// The jumps, up to [`LONGEST_CHAIN`], of the longest chain that one peg could make.
pub fn longest_chain(board: &Board, position: Position) -> u32 {
    let mut search = ChainSearch {
        board,
        met: board.lattice().is_none().then(FxHashSet::default),
    };
    let others = position.pegs().saturating_sub(1) as u32;
    search.longest_among(position, board.moves(position), LONGEST_CHAIN.min(others))
}

struct ChainSearch<'a> {
    board: &'a Board,
    /// The positions that have been tried, each with the hole of the peg that moves. On a graph a
    /// peg can take the same pegs in almost any order; on a lattice it does not pay to keep these.
    met: Option<FxHashSet<(Position, Hole)>>,
}

impl ChainSearch<'_> {
    /// The jumps, up to `most`, of the longest chain that begins with one of the legal `firsts`.
    /// It may pass over chains that are no longer than one that an earlier call has found.
    fn longest_among(
        &mut self,
        position: Position,
        firsts: impl Iterator<Item = Jump>,
        most: u32,
    ) -> u32 {
        let mut longest = 0;
        for first in firsts {
            if longest == most {
                break;
            }
            let onward = self.longest_onward(position.after(first), first.to, most - 1);
            longest = longest.max(1 + onward);
        }
        longest
    }

    /// The same, for the peg in `from`.
    fn longest_onward(&mut self, position: Position, from: Hole, most: u32) -> u32 {
        if let Some(met) = &mut self.met
            && !met.insert((position, from))
        {
            return 0;
        }
        let jumps = self.board.lines().jumps_from(from).iter().copied();
        let legal = jumps.filter(|&jump| position.allows(jump));
        self.longest_among(position, legal, most)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn features_measure_a_worked_position() {
        let (board, after) =
            Board::from_drawing("t", "triangular", "o\no.\n...\n.oo.\n....o").unwrap();
        let [from, over, to] = ["7", "4", "2"].map(|name| board.hole(name).unwrap());
        let jump = Jump::new(from, over, to);
        let candidate = Candidate {
            jump,
            after,
            is_same_peg: true,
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
            let found = feature.measure(&board, candidate);
            assert!((found - value).abs() < 1e-12, "{name}: {found}");
        }
    }

    #[test]
    fn a_chain_follows_one_peg() {
        let (board, position) = Board::from_drawing("l", "square", "oo.o.o.").unwrap();
        assert_eq!(longest_chain(&board, position), 3);
        let (board, position) =
            Board::from_drawing("l", "square", &("o".to_string() + &"o.".repeat(14))).unwrap();
        assert_eq!(longest_chain(&board, position), LONGEST_CHAIN);
    }
}
