//! The three grids that boards are cut from.

use std::ops::{Add, Neg, Sub};

use super::Hole;
use crate::error::Result;
use crate::input;

/// A place on a lattice, or the step from one place to another. Cells sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell {
    /// Counted from the top.
    pub row: i32,
    /// Counted from the left.
    pub column: i32,
}

const RIGHT: Cell = Cell::new(0, 1);
const DOWN: Cell = Cell::new(1, 0);
const DOWN_RIGHT: Cell = Cell::new(1, 1);
const DOWN_LEFT: Cell = Cell::new(1, -1);

impl Cell {
    pub const fn new(row: i32, column: i32) -> Self {
        Self { row, column }
    }
}

impl From<(i32, i32)> for Cell {
    fn from((row, column): (i32, i32)) -> Self {
        Self { row, column }
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.row + other.row, self.column + other.column)
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.row - other.row, self.column - other.column)
    }
}

impl Neg for Cell {
    type Output = Self;

    fn neg(self) -> Self {
        Self::new(-self.row, -self.column)
    }
}

/// The hole at `cell`, on the board whose sorted cells are `cells`.
pub(super) fn hole_at(cells: &[Cell], cell: Cell) -> Option<Hole> {
    cells.binary_search(&cell).ok().map(Hole::at)
}

/// A linear map of cells, given by where it takes a step down and a step right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Transform {
    down: Cell,
    right: Cell,
}

impl Transform {
    const IDENTITY: Self = Self {
        down: DOWN,
        right: RIGHT,
    };

    pub fn apply(self, cell: Cell) -> Cell {
        Cell {
            row: cell.row * self.down.row + cell.column * self.right.row,
            column: cell.row * self.down.column + cell.column * self.right.column,
        }
    }

    fn is_invertible(self) -> bool {
        self.down.row * self.right.column != self.down.column * self.right.row
    }
}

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
        let options = Self::ALL.map(|lattice| (lattice.name(), lattice));
        input::choose("lattice", text, &options)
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
            Self::Square => &[RIGHT, DOWN],
            Self::Triangular => &[RIGHT, DOWN, DOWN_RIGHT],
            Self::Diagonal => &[RIGHT, DOWN, DOWN_RIGHT, DOWN_LEFT],
        }
    }

    /// The steps to all neighbours.
    pub fn steps(self) -> impl Iterator<Item = Cell> {
        self.axes().iter().flat_map(|&axis| [axis, -axis])
    }

    /// Where `cell` stands on paper, in half steps from the left.
    pub fn across(self, cell: Cell) -> i32 {
        match self {
            Self::Square | Self::Diagonal => 2 * cell.column,
            Self::Triangular => 2 * cell.column - cell.row,
        }
    }

    /// The square of the length of `offset` on paper, in steps.
    pub fn squared_length(self, offset: Cell) -> i64 {
        let rows = i64::from(offset.row);
        let columns = i64::from(offset.column);
        match self {
            Self::Square | Self::Diagonal => rows * rows + columns * columns,
            // The law of cosines, for axes that meet at 120 degrees.
            Self::Triangular => rows * rows + columns * columns - rows * columns,
        }
    }

    /// The rotations and reflections of the whole lattice. The identity is first.
    pub fn isometries(self) -> Vec<Transform> {
        let unit_steps: Vec<Cell> = self
            .steps()
            .filter(|&step| self.squared_length(step) == 1)
            .collect();
        let mut isometries = vec![Transform::IDENTITY];
        for &down in &unit_steps {
            for &right in &unit_steps {
                let transform = Transform { down, right };
                if transform != Transform::IDENTITY && self.is_isometry(transform) {
                    isometries.push(transform);
                }
            }
        }
        isometries
    }

    fn is_isometry(self, transform: Transform) -> bool {
        let is_step = |cell: Cell| self.steps().any(|step| step == cell);
        transform.is_invertible() && self.steps().all(|step| is_step(transform.apply(step)))
    }
}
