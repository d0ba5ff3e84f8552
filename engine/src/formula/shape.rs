//! The drawing in `shape("…")`, and the places on a board where it could fit.
//!
//! On four holes in a row, `o.o` has two *fits*. Its mirror image asks the same of the same holes, and
//! so adds none:
//!
//! ```text
//! hole   1 2 3 4
//!        o . o
//!          o . o
//! ```

use std::collections::{BTreeMap, BTreeSet};

use super::places::Arrangement;
use crate::bounds;
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Hole, Lattice, Position};
use crate::input::quote;

const MARKS: &str = "`o` is a peg, `.` an empty hole, `#` no hole and `?` anything; \
                     `/` begins a row, as in shape(\"oo/o.\")";

/// A small drawing that knows no board.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    text: String,
}

/// What a shape asks of one cell.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Peg,
    Empty,
    NoHole,
}

/// A shape, turned in one way. The cells of which it asks nothing are left out.
type Image = Vec<(Cell, Mark)>;

impl Shape {
    pub fn parse(text: &str) -> Result<Self> {
        if let Some(stray) = text.chars().find(|&mark| !"o.#?/".contains(mark)) {
            let stray = match stray {
                ' ' => "a space".to_string(),
                _ => quote(&stray.to_string()),
            };
            return Err(Error::input(format!("a shape cannot hold {stray}")).help(MARKS));
        }
        if !text.contains(['o', '.']) {
            return Err(Error::input("this shape has no peg and no empty hole").help(MARKS));
        }
        let side = bounds::SHAPE_SIDE;
        if text.split('/').count() > side || text.split('/').any(|row| row.len() > side) {
            let fix = format!("the limit is {side} rows of {side} marks");
            return Err(Error::input("this shape is too large").help(fix));
        }
        let text = text.to_string();
        Ok(Self { text })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// What each of its different fits on `board` asks. A board without a lattice has none.
    pub(super) fn fits(&self, board: &Board) -> Vec<Arrangement> {
        let Some(lattice) = board.lattice() else {
            return Vec::new();
        };
        let holes = BTreeMap::from_iter(board.holes().map(|hole| (board.cell(hole), hole)));
        let mut fits = BTreeSet::new();
        for image in self.images(lattice) {
            let Some(&(anchor, _)) = image.iter().find(|(_, mark)| *mark != Mark::NoHole) else {
                continue;
            };
            for &cell in holes.keys() {
                fits.extend(fit(&image, cell - anchor, &holes));
            }
        }
        fits.into_iter().collect()
    }

    fn as_drawn(&self) -> Image {
        let mut image = Image::new();
        for (row, marks) in (0..).zip(self.text.split('/')) {
            for (column, mark) in (0..).zip(marks.chars()) {
                let mark = match mark {
                    'o' => Mark::Peg,
                    '.' => Mark::Empty,
                    '#' => Mark::NoHole,
                    _ => continue,
                };
                image.push((Cell::new(row, column), mark));
            }
        }
        image
    }

    /// A straight shape lies along every line on which pegs jump. That is more than its turns only on
    /// the diagonal lattice, where no turn takes a row to a diagonal.
    fn images(&self, lattice: Lattice) -> Vec<Image> {
        let drawn = self.as_drawn();
        let Some(&(first, _)) = drawn.first() else {
            return Vec::new();
        };
        let moved = |place_of: &dyn Fn(Cell) -> Cell| -> Image {
            let cells = drawn.iter();
            Image::from_iter(cells.map(|&(cell, mark)| (place_of(cell - first), mark)))
        };
        let along = |step: Cell| {
            moved(&|offset| {
                let steps = offset.row.abs().max(offset.column.abs());
                Cell::new(steps * step.row, steps * step.column)
            })
        };
        let straight: Vec<Image> = lattice.steps().map(along).collect();
        if straight.contains(&moved(&|offset| offset)) {
            return straight;
        }
        let isometries = lattice.isometries().into_iter();
        Vec::from_iter(isometries.map(|isometry| moved(&|offset| isometry.apply(offset))))
    }
}

/// What `image` asks after a `shift`, if it then has holes just where it needs them.
fn fit(image: &Image, shift: Cell, holes: &BTreeMap<Cell, Hole>) -> Option<Arrangement> {
    let (mut pegs, mut empty) = (Position::EMPTY, Position::EMPTY);
    for &(cell, mark) in image {
        match (mark, holes.get(&(cell + shift))) {
            (Mark::Peg, Some(&hole)) => pegs = pegs.union(Position::only(hole)),
            (Mark::Empty, Some(&hole)) => empty = empty.union(Position::only(hole)),
            (Mark::NoHole, None) => {}
            _ => return None,
        }
    }
    Some(Arrangement { pegs, empty })
}
