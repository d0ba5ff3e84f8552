//! A board of any shape: its holes, their names and their geometry.

use std::sync::Arc;

use super::lattice::Cell;
use super::{Hole, Jump, Lattice, Lines, Position, Span, Symmetry};
use crate::bounds;
use crate::error::{Error, Result};
use crate::input::{self, quote};

/// A board of up to 64 holes. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Board(Arc<Shape>);

#[derive(Debug)]
struct Shape {
    name: String,
    lattice: Lattice,
    /// In reading order, from row 0 and column 0.
    cells: Vec<Cell>,
    neighbours: Vec<Position>,
    lines: Lines,
    symmetries: Vec<Symmetry>,
    moves_span: Span,
}

impl Board {
    pub(crate) fn new(
        name: &str,
        lattice: Lattice,
        cells: impl IntoIterator<Item = Cell>,
    ) -> Result<Self> {
        let mut cells: Vec<Cell> = cells.into_iter().take(bounds::HOLES + 1).collect();
        if cells.is_empty() || cells.len() > bounds::HOLES {
            let count = if cells.is_empty() { "no" } else { "too many" };
            return Err(
                Error::input(format!("the board {} has {count} holes", quote(name)))
                    .help(format!("a board has from 1 to {} holes", bounds::HOLES)),
            );
        }
        cells.sort_unstable();
        let (top, left) = (
            cells[0].0,
            cells.iter().map(|cell| cell.1).min().unwrap_or(0),
        );
        cells
            .iter_mut()
            .for_each(|cell| *cell = (cell.0 - top, cell.1 - left));

        let beside = |cell: Cell, step: Cell| {
            cells
                .binary_search(&(cell.0 + step.0, cell.1 + step.1))
                .ok()
                .map(Hole::at)
        };
        let line = |cell: Cell, axis: Cell| {
            Some(Jump {
                from: beside(cell, (-axis.0, -axis.1))?,
                over: beside(cell, (0, 0))?,
                to: beside(cell, axis)?,
            })
        };
        let lines: Vec<Jump> = cells
            .iter()
            .flat_map(|&cell| {
                lattice
                    .axes()
                    .iter()
                    .filter_map(move |&axis| line(cell, axis))
            })
            .collect();
        let mut moves_span = Span::default();
        for line in &lines {
            moves_span.insert(line.flips());
        }
        Ok(Self(Arc::new(Shape {
            name: name.to_string(),
            lattice,
            neighbours: cells
                .iter()
                .map(|&cell| {
                    lattice
                        .steps()
                        .filter_map(|step| beside(cell, step))
                        .collect()
                })
                .collect(),
            lines: Lines::new(cells.len(), &lines),
            symmetries: Symmetry::all(lattice, &cells),
            moves_span,
            cells,
        })))
    }

    /// The board's name, as the CSV files give it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// All holes, in reading order.
    pub fn holes(&self) -> impl ExactSizeIterator<Item = Hole> + use<> {
        (0..self.size()).map(Hole::at)
    }

    /// The hole that a number (`17`), a name (`d4`) or `centre` stands for.
    pub fn hole(&self, text: &str) -> Result<Hole> {
        let typed = text.trim().to_lowercase();
        let found = match typed.as_str() {
            "centre" | "center" => self.centre(),
            _ => match input::count("hole", &typed, 1..=self.size() as u64) {
                Ok(number) => Some(Hole::at(number as usize - 1)),
                Err(_) => self.holes().find(|&hole| self.hole_name(hole) == typed),
            },
        };
        found.ok_or_else(|| {
            let why = match typed.as_str() {
                "0" => "holes count from 1, not from 0; ",
                "centre" | "center" => "no hole lies at its very centre; ",
                _ => "",
            };
            Error::input(format!("{} has no hole {}", self.name(), quote(text.trim()))).help(format!(
                "{why}its holes are 1 to {}, or names such as {}; `peglab list boards BOARD` draws them",
                self.size(),
                self.hole_name(Hole::at(self.size() / 2)),
            ))
        })
    }

    /// The legal moves in `position`, in the fixed order that policies see them in.
    #[inline]
    pub fn moves(&self, position: Position) -> impl Iterator<Item = Jump> {
        self.lines()
            .legal(position)
            .map(|jump| self.lines().jumps[jump])
    }

    /// The number of legal moves in `position`.
    #[inline]
    pub fn count_moves(&self, position: Position) -> usize {
        self.lines().count_legal(position)
    }

    /// The holes one step from `hole`, as a position with pegs in them.
    pub fn neighbours(&self, hole: Hole) -> Position {
        self.0.neighbours[hole.index()]
    }

    pub(crate) fn size(&self) -> usize {
        self.0.cells.len()
    }

    pub(crate) fn lattice(&self) -> Lattice {
        self.0.lattice
    }

    pub(crate) fn lines(&self) -> &Lines {
        &self.0.lines
    }

    /// All symmetries, the identity first.
    pub(crate) fn symmetries(&self) -> &[Symmetry] {
        &self.0.symmetries
    }

    /// The row of `hole` on its lattice, from 0 at the top.
    pub(crate) fn row(&self, hole: Hole) -> i32 {
        self.cell(hole).0
    }

    /// The column of `hole` on its lattice, from 0 at the left.
    pub(crate) fn column(&self, hole: Hole) -> i32 {
        self.cell(hole).1
    }

    /// Where `hole` stands on paper, in half steps to the right.
    pub(crate) fn across(&self, hole: Hole) -> i32 {
        self.lattice().across(self.cell(hole))
    }

    pub(super) fn cell(&self, hole: Hole) -> Cell {
        self.0.cells[hole.index()]
    }

    /// Whether `other` has the same holes on the same lattice, whatever its name.
    pub(crate) fn has_shape_of(&self, other: &Self) -> bool {
        self.lattice() == other.lattice() && self.0.cells == other.0.cells
    }

    /// Pegs where `position` has none.
    pub(crate) fn complement(&self, position: Position) -> Position {
        Position(!position.0 & u64::MAX >> (64 - self.size()))
    }

    /// A number that is the same for all positions of one game.
    pub(crate) fn class(&self, position: Position) -> u64 {
        self.0.moves_span.reduce(position.0)
    }

    /// The holes that have every neighbour of their lattice.
    pub(crate) fn interior(&self) -> Position {
        let all = self.lattice().steps().count();
        self.holes()
            .filter(|&hole| self.neighbours(hole).pegs() == all)
            .collect()
    }

    /// The holes that cannot be jumped over.
    pub(crate) fn corners(&self) -> Position {
        self.complement(self.lines().jumps.iter().map(|jump| jump.over).collect())
    }

    /// The hole at the centre of gravity, if there is one.
    pub(crate) fn centre(&self) -> Option<Hole> {
        let all = self.complement(Position(0));
        self.holes()
            .find(|&hole| self.squared_distance(hole, all) == 0.0)
    }

    /// The square of the distance, in steps, from `hole` to the centre of gravity of `holes`.
    pub(crate) fn squared_distance(&self, hole: Hole, holes: Position) -> f64 {
        let (row, column) = self.cell(hole);
        let offset = (holes.holes().map(|other| self.cell(other))).fold((0, 0), |sum, cell| {
            (
                sum.0 + i64::from(row - cell.0),
                sum.1 + i64::from(column - cell.1),
            )
        });
        self.lattice().norm(offset) as f64 / holes.pegs().pow(2) as f64
    }

    /// A name such as `d4`: the column, or on a triangular lattice the place in the row, then the row.
    pub(crate) fn hole_name(&self, hole: Hole) -> String {
        let (row, column) = self.cell(hole);
        let place = match self.lattice() {
            Lattice::Triangular => self.0.cells[..hole.index()]
                .iter()
                .filter(|cell| cell.0 == row)
                .count(),
            _ => column as usize,
        };
        let letters = (place / 26).checked_sub(1).into_iter().chain([place % 26]);
        let letters: String = letters
            .map(|letter| char::from(b'a' + letter as u8))
            .collect();
        format!("{letters}{}", row + 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::game::testing::{any_problem, naive_moves, seeded};
    use crate::game::{Board, Position};

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn moves_are_those_of_a_naive_generator(problem in any_problem(8, 8)) {
            let (board, position) = (problem.board(), problem.start());
            let mut moves: Vec<_> = board.moves(position).collect();
            moves.sort();
            prop_assert_eq!(board.count_moves(position), moves.len());
            prop_assert_eq!(moves, naive_moves(board, position));
        }

        #[test]
        fn jumps_keep_the_class_and_symmetries_keep_the_moves(problem in any_problem(5, 5)) {
            let (board, position) = (problem.board(), problem.start());
            for jump in board.moves(position) {
                prop_assert_eq!(board.class(position.after(jump)), board.class(position));
                for symmetry in board.symmetries() {
                    let image = symmetry.of(position);
                    prop_assert!(board.moves(image).any(|other| image.after(other) == symmetry.of(position.after(jump))));
                }
            }
        }
    }

    #[test]
    fn the_order_of_moves_is_pinned() {
        let board = Board::named("triangle").unwrap();
        let start = board.complement(Position(board.hole("4").unwrap().bit()));
        let moves: Vec<_> = board.moves(start).map(|jump| jump.to_string()).collect();
        assert_eq!(moves, ["1->4", "6->4", "11->4", "13->4"]);
    }

    #[test]
    fn holes_have_numbers_and_names() {
        let numbers = |board: &str, names: &[&str]| -> Vec<usize> {
            let board = Board::named(board).unwrap();
            names
                .iter()
                .map(|name| board.hole(name).unwrap().number())
                .collect()
        };
        assert_eq!(
            numbers("triangle", &["a1", "a2", "A3", "b3", " 15 "]),
            [1, 2, 4, 5, 15]
        );
        assert_eq!(
            numbers("english", &["c1", "d4", "Centre", "center"]),
            [1, 17, 17, 17]
        );
        assert_eq!(numbers("line30", &["z1", "aa1"]), [26, 27]);
        assert!(Board::named("triangle").unwrap().hole("centre").is_err());
    }
}
