//! What each feature measures: its definition, its bounds, and how a program finds it.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::chain::{LONGEST_CHAIN, longest_chain};
use super::counts::{asymmetry, groups, most_groups, pairs};
use super::places::Arrangement;
use super::purges::Purges;
use super::sax;
use crate::error::Result;
use crate::game::{Board, Hole, Jump, Position, Symmetry};
use crate::limits::Limits;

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
    /// What each fit of a shape asks. All ask it of equally many holes.
    Shape(Arc<[Arrangement]>),
    Groups,
    Asymmetry,
    /// By hole, the steps to the nearest of some holes.
    Distance(Vec<i64>),
    Sax,
    Into(Position),
    OutOf(Position),
    Over(Position),
    /// As for [`Self::Distance`].
    Towards(Vec<i64>),
    SamePeg,
    FromLast,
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
            Self::Sum { by_hole, .. } | Self::Distance(by_hole) => {
                after.holes().map(|hole| by_hole[hole.index()]).sum()
            }
            Self::Chain => longest_chain(board, after).into(),
            Self::Purges(purges) => purges.available(board, after).len() as i64,
            Self::Shape(fits) => fits.iter().filter(|fit| fit.is_in(after)).count() as i64,
            Self::Groups => groups(board, after),
            Self::Asymmetry => asymmetry(board, after),
            Self::Sax => sax::count(after),
            Self::Into(holes) => holes.has_peg(jump.to).into(),
            Self::OutOf(holes) => holes.has_peg(jump.from).into(),
            Self::Over(holes) => holes.has_peg(jump.over).into(),
            Self::Towards(steps) => steps[jump.from.index()] - steps[jump.to.index()],
            Self::SamePeg => (candidate.landing == Some(jump.from)).into(),
            Self::FromLast => match candidate.landing {
                Some(landing) => board.steps().between(landing, jump.from) as i64,
                None => 0,
            },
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
            Self::Chain
            | Self::Purges(_)
            | Self::Shape(_)
            | Self::Groups
            | Self::Asymmetry
            | Self::Sax
            | Self::SamePeg
            | Self::FromLast => Form::Measured,
            Self::PegsIn(_)
            | Self::Sum { .. }
            | Self::Distance(_)
            | Self::Into(_)
            | Self::OutOf(_)
            | Self::Over(_)
            | Self::Towards(_) => {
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
            Self::Sum { by_hole, .. } | Self::Distance(by_hole) => by_hole[hole.index()],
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
            // Each is a group.
            Self::Isolated => 0..=most_groups(board),
            Self::Pairs => 0..=pairs(board, board.full()),
            Self::Sum { by_hole, .. } | Self::Distance(by_hole) => {
                let lowest = by_hole.iter().map(|&own| own.min(0)).sum();
                lowest..=by_hole.iter().map(|&own| own.max(0)).sum()
            }
            Self::Chain => 0..=LONGEST_CHAIN.into(),
            // The sets of two pegs and of three.
            Self::Purges(_) => 0..=(holes.pow(3) - holes) / 6,
            Self::Into(_) | Self::OutOf(_) | Self::Over(_) | Self::SamePeg => 0..=1,
            // Two fits that ask about the same holes are never both found.
            Self::Shape(fits) => {
                let places = BTreeSet::from_iter(fits.iter().map(|fit| fit.holes()));
                0..=places.len() as i64
            }
            Self::Groups => 1..=most_groups(board),
            Self::Asymmetry if board.group().others().is_empty() => 0..=0,
            // Each such peg has an empty hole of its own.
            Self::Asymmetry => 0..=holes / 2,
            Self::Sax => sax::RANGE,
            Self::Towards(_) => self.change(board),
            Self::FromLast => {
                let farthest = |one| {
                    board
                        .holes()
                        .map(move |other| board.steps().between(one, other))
                };
                0..=board.holes().flat_map(farthest).max().unwrap_or(0) as i64
            }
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
            Self::Purges(purges) => purges.places(limits).map(drop),
            _ => Ok(()),
        }
    }

    pub(super) fn uses_last_move(&self) -> bool {
        matches!(self, Self::SamePeg | Self::FromLast)
    }

    /// Whether the jump alone decides its value, wherever the pegs are.
    pub fn looks_only_at_the_jump(&self) -> bool {
        matches!(
            self,
            Self::Into(_) | Self::OutOf(_) | Self::Over(_) | Self::Towards(_)
        )
    }

    /// Whether a move and its image under `symmetry` always measure the same.
    pub fn has_symmetry(&self, symmetry: &Symmetry) -> bool {
        match self {
            Self::PegsIn(holes) | Self::Into(holes) | Self::OutOf(holes) | Self::Over(holes) => {
                symmetry.keeps(*holes)
            }
            Self::Distance(steps) | Self::Towards(steps) => {
                let mut holes = (0..steps.len()).map(Hole::at);
                holes.all(|hole| steps[symmetry.of_hole(hole).index()] == steps[hole.index()])
            }
            Self::Moves
            | Self::Isolated
            | Self::Pairs
            | Self::Sum { .. }
            | Self::Chain
            | Self::Purges(_)
            | Self::Shape(_)
            | Self::Groups
            | Self::Asymmetry
            | Self::Sax
            | Self::SamePeg
            | Self::FromLast => true,
        }
    }
}
