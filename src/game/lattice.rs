//! The three grids that boards are cut from.

use crate::error::Result;
use crate::input;

/// A place on a lattice: its row from the top, and its column.
pub type Cell = (i32, i32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lattice {
    Square,
    /// A cell's lower neighbours are in its own column and the next.
    Triangular,
    /// Square, with diagonal jumps too.
    Diagonal,
}

impl Lattice {
    pub const ALL: [Self; 3] = [Self::Square, Self::Triangular, Self::Diagonal];

    pub fn parse(text: &str) -> Result<Self> {
        input::choose(
            "lattice",
            text,
            &Self::ALL.map(|lattice| (lattice.name(), lattice)),
        )
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Square => "square",
            Self::Triangular => "triangular",
            Self::Diagonal => "diagonal",
        }
    }

    /// One step along each axis, towards the later hole. Their order is part of the order of moves.
    pub fn axes(self) -> &'static [Cell] {
        match self {
            Self::Square => &[(0, 1), (1, 0)],
            Self::Triangular => &[(0, 1), (1, 0), (1, 1)],
            Self::Diagonal => &[(0, 1), (1, 0), (1, 1), (1, -1)],
        }
    }

    /// The steps to all neighbours.
    pub fn steps(self) -> impl Iterator<Item = Cell> {
        self.axes()
            .iter()
            .flat_map(|&(row, column)| [(row, column), (-row, -column)])
    }

    /// Where `cell` stands on paper, in half steps from the left.
    pub fn across(self, (row, column): Cell) -> i32 {
        2 * column - if self == Self::Triangular { row } else { 0 }
    }

    /// The square of the length of a displacement, in steps.
    pub fn norm(self, (rows, columns): (i64, i64)) -> i64 {
        rows * rows + columns * columns
            - if self == Self::Triangular {
                rows * columns
            } else {
                0
            }
    }

    /// The rotations and reflections, each as the images of a step down and a step right.
    /// The identity is first.
    pub fn motions(self) -> Vec<[Cell; 2]> {
        let units = || {
            self.steps()
                .filter(move |&(row, column)| self.norm((row.into(), column.into())) == 1)
        };
        let mut motions: Vec<[Cell; 2]> = units()
            .flat_map(|down| units().map(move |right| [down, right]))
            .collect();
        motions.retain(|&motion| {
            let [down, right] = motion;
            down.0 * right.1 != down.1 * right.0
                && self
                    .steps()
                    .all(|step| self.steps().any(|other| other == moved(motion, step)))
        });
        motions.sort_by_key(|&motion| motion != [(1, 0), (0, 1)]);
        motions
    }
}

pub fn moved([down, right]: [Cell; 2], (row, column): Cell) -> Cell {
    (
        row * down.0 + column * right.0,
        row * down.1 + column * right.1,
    )
}
