//! A board as lists of indices, for loops that go through all its holes or all its lines.

use crate::game::{Board, Hole, Position};
use crate::policy::Surroundings;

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
    /// Of the forward jump, and of the backward one.
    pub surroundings: [Around; 2],
}

/// [`Surroundings`] as lists.
pub struct Around {
    pub losing_one: Vec<usize>,
    pub losing_two: Vec<usize>,
    pub gaining: Vec<usize>,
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
        let surroundings = Surroundings::of_each_jump(board);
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
                surroundings: [2 * index, 2 * index + 1].map(|jump| Around::of(surroundings[jump])),
            });
        }
        Self { holes, lines }
    }
}

impl Around {
    fn of(surroundings: Surroundings) -> Self {
        Self {
            losing_one: indices(surroundings.losing_one),
            losing_two: indices(surroundings.losing_two),
            gaining: indices(surroundings.gaining),
        }
    }
}

fn indices(holes: Position) -> Vec<usize> {
    holes.holes().map(Hole::index).collect()
}
