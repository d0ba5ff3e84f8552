//! What a formula can measure, from one table that also feeds `list features`.

use std::ops::RangeInclusive;
use std::sync::Arc;

use num_integer::Integer;
use rustc_hash::FxHashSet;

use super::purges::Purges;
use crate::error::Result;
use crate::game::{Board, Hole, Jump, Position, Symmetry};
use crate::limits::Limits;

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

/// A move that is being scored.
#[derive(Clone, Copy)]
pub struct Candidate {
    pub jump: Jump,
    /// The position after it.
    pub after: Position,
    /// Where the move before it landed.
    pub landing: Option<Hole>,
}

impl Candidate {
    /// `jump`, made from `position`.
    #[inline]
    pub fn new(position: Position, landing: Option<Hole>, jump: Jump) -> Self {
        Self {
            jump,
            after: position.after(jump),
            landing,
        }
    }

    /// The move `next`, made straight after this one.
    #[inline]
    pub fn then(self, next: Jump) -> Self {
        Self::new(self.after, Some(self.jump.to), next)
    }
}

/// A feature, set up for one board.
#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    Moves,
    PegsIn(Position),
    Isolated,
    Pairs,
    /// The sum of a number for each hole that has a peg, over a divisor.
    Sum {
        by_hole: Vec<i64>,
        divisor: i64,
    },
    Chain,
    Purges(Arc<Purges>),
    Into(Position),
    OutOf(Position),
    Over(Position),
    SamePeg,
}

/// How a program finds a feature.
pub enum Form {
    /// It is a number for each peg before the move, plus one for the jump.
    Tables {
        by_hole: Vec<i64>,
        by_jump: Vec<i64>,
    },
    Count(Count),
    /// It must be measured for each move.
    Measured,
}

/// A feature whose change follows from the pegs around the jump. Arrays of three are in this order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    Moves,
    Isolated,
    Pairs,
}

impl Count {
    pub const ALL: [Self; 3] = [Self::Moves, Self::Isolated, Self::Pairs];

    pub fn feature(self) -> Feature {
        match self {
            Self::Moves => Feature::Moves,
            Self::Isolated => Feature::Isolated,
            Self::Pairs => Feature::Pairs,
        }
    }

    /// A bound on how far one jump can change it, up or down.
    pub fn reach(self, board: &Board) -> i32 {
        let mut by_hole = vec![0; board.size()];
        if self == Self::Moves {
            // A line's two jumps start from its ends, and both go over its middle.
            for jump in board.jumps() {
                by_hole[jump.from.index()] += 2;
                by_hole[jump.over.index()] += 1;
            }
            by_hole.iter_mut().for_each(|twice| *twice /= 2);
        } else {
            for (own, hole) in by_hole.iter_mut().zip(board.holes()) {
                *own = board.neighbours(hole).pegs() as i32;
            }
        }
        let reach = |jump: &Jump| {
            let [from, over, to] = [jump.from, jump.over, jump.to].map(|own| by_hole[own.index()]);
            match self {
                Self::Moves => from + over + to - 2,
                Self::Isolated | Self::Pairs => (from + over).max(to),
            }
        };
        board.jumps().iter().map(reach).max().unwrap_or(0)
    }
}

impl Feature {
    /// Its value for a move, times its [divisor](Self::divisor). This is its definition.
    #[inline(always)]
    pub fn measure(&self, board: &Board, candidate: Candidate) -> i64 {
        let Candidate { jump, after, .. } = candidate;
        match self {
            Self::Moves => board.count_moves(after) as i64,
            Self::PegsIn(holes) => after.intersection(*holes).pegs() as i64,
            Self::Isolated => {
                let is_alone = |&hole: &Hole| board.neighbours(hole).intersection(after).is_empty();
                after.holes().filter(is_alone).count() as i64
            }
            Self::Pairs => pairs(board, after),
            Self::Sum { by_hole, .. } => after.holes().map(|hole| by_hole[hole.index()]).sum(),
            Self::Chain => longest_chain(board, after).into(),
            Self::Purges(purges) => purges.available(board, after).len() as i64,
            Self::Into(holes) => holes.has_peg(jump.to).into(),
            Self::OutOf(holes) => holes.has_peg(jump.from).into(),
            Self::Over(holes) => holes.has_peg(jump.over).into(),
            Self::SamePeg => (candidate.landing == Some(jump.from)).into(),
        }
    }

    pub fn divisor(&self) -> i64 {
        match self {
            Self::Sum { divisor, .. } => *divisor,
            _ => 1,
        }
    }

    pub(super) fn form(&self, board: &Board) -> Form {
        match self {
            Self::Moves => Form::Count(Count::Moves),
            Self::Isolated => Form::Count(Count::Isolated),
            Self::Pairs => Form::Count(Count::Pairs),
            Self::Chain | Self::Purges(_) | Self::SamePeg => Form::Measured,
            _ => {
                let by_hole: Vec<i64> = board.holes().map(|hole| self.of_peg(hole)).collect();
                let of_jump = |&jump: &Jump| {
                    let before = Position::from_iter([jump.from, jump.over]);
                    let after = self.measure(board, Candidate::new(before, None, jump));
                    after - by_hole[jump.from.index()] - by_hole[jump.over.index()]
                };
                let by_jump = board.jumps().iter().map(of_jump).collect();
                Form::Tables { by_hole, by_jump }
            }
        }
    }

    /// What a peg in `hole` adds to a feature that tables give.
    fn of_peg(&self, hole: Hole) -> i64 {
        match self {
            Self::PegsIn(holes) => holes.has_peg(hole).into(),
            Self::Sum { by_hole, .. } => by_hole[hole.index()],
            _ => 0,
        }
    }

    /// For each jump, how much more it adds to the feature than the first jump does. `None` if that
    /// depends on the other pegs.
    pub fn jump_constants(&self, board: &Board) -> Option<Vec<f64>> {
        let Form::Tables { by_jump, .. } = self.form(board) else {
            return None;
        };
        let constant = |own: &i64| (own - by_jump[0]) as f64 / self.divisor() as f64;
        Some(by_jump.iter().map(constant).collect())
    }

    /// Bounds on what it can measure.
    pub(super) fn range(&self, board: &Board) -> RangeInclusive<i64> {
        let holes = board.size() as i64;
        match self {
            Self::Moves => 0..=board.lines().count() as i64,
            // The peg that has jumped is always there.
            Self::PegsIn(own) => i64::from(*own == board.full())..=own.pegs() as i64,
            Self::Isolated => 0..=holes,
            Self::Pairs => 0..=pairs(board, board.full()),
            Self::Sum { by_hole, .. } => {
                let lowest = by_hole.iter().map(|&own| own.min(0)).sum();
                lowest..=by_hole.iter().map(|&own| own.max(0)).sum()
            }
            Self::Chain => 0..=LONGEST_CHAIN.into(),
            // The sets of two pegs and of three.
            Self::Purges(_) => 0..=(holes.pow(3) - holes) / 6,
            Self::Into(_) | Self::OutOf(_) | Self::Over(_) | Self::SamePeg => 0..=1,
        }
    }

    /// Bounds on what is left of it in its [form](Self::form) without what all the moves of a
    /// position share.
    pub(super) fn change(&self, board: &Board) -> RangeInclusive<i64> {
        match self.form(board) {
            Form::Tables { by_jump, .. } => {
                let [least, most] = [by_jump.iter().min(), by_jump.iter().max()];
                *least.unwrap_or(&0)..=*most.unwrap_or(&0)
            }
            Form::Count(count) => {
                let reach = i64::from(count.reach(board));
                -reach..=reach
            }
            Form::Measured => self.range(board),
        }
    }

    /// Builds the tables that it needs, within `limits`.
    pub(super) fn prepare(&self, limits: &Limits) -> Result<()> {
        match self {
            Self::Purges(purges) => purges.prepare(limits),
            _ => Ok(()),
        }
    }

    pub(super) fn uses_last_move(&self) -> bool {
        *self == Self::SamePeg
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
            | Self::Sum { .. }
            | Self::Chain
            | Self::Purges(_)
            | Self::SamePeg => true,
        }
    }
}

#[inline(always)]
fn pairs(board: &Board, position: Position) -> i64 {
    let beside = |hole| board.neighbours(hole).intersection(position).pegs() as i64;
    // Each pair is counted from both of its pegs.
    position.holes().map(beside).sum::<i64>() / 2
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

    #[test]
    fn a_chain_follows_one_peg() {
        let (board, position) = Board::from_drawing("l", "square", "oo.o.o.").unwrap();
        assert_eq!(longest_chain(&board, position), 3);
        let (board, position) =
            Board::from_drawing("l", "square", &("o".to_string() + &"o.".repeat(14))).unwrap();
        assert_eq!(longest_chain(&board, position), LONGEST_CHAIN);
    }
}
