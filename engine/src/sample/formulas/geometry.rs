//! A board as lists of indices, for loops that go through all its holes or all its lines.

use crate::game::{Board, Hole, Jump, Position};

pub struct Geometry {
    pub holes: Vec<HoleLinks>,
    /// In the order of the legal moves.
    pub lines: Vec<Line>,
}

#[derive(Default)]
pub struct HoleLinks {
    pub neighbours: Vec<usize>,
    /// The lines that it lies on.
    pub lines: Vec<u8>,
    /// The two ends of each line whose middle it is.
    pub between: Vec<[usize; 2]>,
    /// The middle and the other end of each line that ends here.
    pub ending: Vec<[usize; 2]>,
}

/// Three holes in a row. Its *forward* jump goes from `first` to `last`.
pub struct Line {
    pub first: usize,
    pub middle: usize,
    pub last: usize,
    /// The holes that prolong the row, if the board has them.
    pub before_first: Option<usize>,
    pub after_last: Option<usize>,
    pub shared: Vec<Shared>,
}

/// A hole beside a line that is next to its middle and to just one of its ends.
pub struct Shared {
    pub hole: usize,
    pub is_beside_last: bool,
}

impl Geometry {
    pub fn new(board: &Board) -> Self {
        let mut holes = Vec::new();
        for hole in board.holes() {
            holes.push(HoleLinks {
                neighbours: indices(board.neighbours(hole)),
                ..HoleLinks::default()
            });
        }
        let beyond = |inner: Hole, end: Hole| {
            let mut jumps = board.jumps().iter();
            let onward = jumps.find(|jump| jump.from == inner && jump.over == end);
            onward.map(|jump| jump.to.index())
        };
        let mut lines = Vec::new();
        for (index, forward) in board.jumps().iter().step_by(2).enumerate() {
            let [first, middle, last] = [forward.from, forward.over, forward.to].map(Hole::index);
            for hole in [first, middle, last] {
                holes[hole].lines.push(index as u8);
            }
            holes[first].ending.push([middle, last]);
            holes[middle].between.push([first, last]);
            holes[last].ending.push([middle, first]);
            lines.push(Line {
                first,
                middle,
                last,
                before_first: beyond(forward.over, forward.from),
                after_last: beyond(forward.over, forward.to),
                shared: Shared::all(board, *forward),
            });
        }
        Self { holes, lines }
    }
}

impl Shared {
    fn all(board: &Board, forward: Jump) -> Vec<Self> {
        let mut shared = Vec::new();
        for hole in board.neighbours(forward.over).holes() {
            let is_beside_first = board.neighbours(forward.from).has_peg(hole);
            let is_beside_last = board.neighbours(forward.to).has_peg(hole);
            if is_beside_first != is_beside_last {
                let hole = hole.index();
                shared.push(Self {
                    hole,
                    is_beside_last,
                });
            }
        }
        shared
    }
}

fn indices(holes: Position) -> Vec<usize> {
    holes.holes().map(Hole::index).collect()
}
