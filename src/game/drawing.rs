//! Boards as text: reading a drawing, and making one.

use std::ops::Range;

use super::lattice::Cell;
use super::{Board, Hole, Lattice, Position};
use crate::bounds;
use crate::error::{Error, Result};

const PEG: char = 'o';
const EMPTY: char = '.';

/// How a drawing is to be read.
pub struct Drawing<'a> {
    pub name: &'a str,
    pub lattice: Lattice,
    pub peg: char,
    pub empty: char,
}

/// A hole in a drawing.
struct Mark {
    /// Its line, and its character in the line, not counting the shared indent.
    place: Cell,
    span: Range<usize>,
    has_peg: bool,
}

/// How the characters of a drawing stand for columns.
#[derive(Clone, Copy)]
enum Spacing {
    /// A hole in every column of text: `ooo`.
    Tight,
    /// A hole in every second column: `o o o`.
    Spaced,
    /// Spaced, with each row half a step from the one above, as a triangle is drawn.
    Staggered,
}

impl Spacing {
    fn of(marks: &[Mark], lattice: Lattice) -> Result<Self> {
        let touch = |pair: &[Mark]| pair[1].place - pair[0].place == Cell::new(0, 1);
        if marks.windows(2).any(touch) {
            return Ok(Self::Tight);
        }
        if lattice == Lattice::Triangular && first_out_of_step(marks, 1).is_none() {
            return Ok(Self::Staggered);
        }
        if let Some(mark) = first_out_of_step(marks, 0) {
            let fix = "put a hole in every second column; rows shift by half a step only with \
                       lattice = \"triangular\", and then every row must";
            return Err(Error::input("this hole is out of step with the first one")
                .help(fix)
                .at(mark.span.clone()));
        }
        Ok(Self::Spaced)
    }

    fn cell_of(self, mark: &Mark) -> Cell {
        let Cell { row, column } = mark.place;
        match self {
            Self::Tight => Cell::new(row, column),
            Self::Spaced => Cell::new(row, column / 2),
            Self::Staggered => Cell::new(row, (column + row) / 2),
        }
    }
}

/// The first mark that is an odd number of characters from the first of all, once each row has
/// been moved `shift` characters further than the one above.
fn first_out_of_step(marks: &[Mark], shift: i32) -> Option<&Mark> {
    let parity = |mark: &Mark| (mark.place.column + shift * mark.place.row) % 2;
    let first = marks.first()?;
    marks.iter().find(|mark| parity(mark) != parity(first))
}

impl<'a> Drawing<'a> {
    /// With the default marks.
    pub fn new(name: &'a str, lattice: Lattice) -> Self {
        Self {
            name,
            lattice,
            peg: PEG,
            empty: EMPTY,
        }
    }

    /// The board that `text` shows, and the pegs on it.
    pub fn read(&self, text: &str) -> Result<(Board, Position)> {
        let marks = self.marks(text)?;
        let spacing = Spacing::of(&marks, self.lattice)?;
        let cells = marks.iter().map(|mark| spacing.cell_of(mark));
        let board = Board::new(self.name, self.lattice, cells)?;
        // Marks and holes are both in reading order.
        let pegs = board
            .holes()
            .filter(|hole| marks[hole.index()].has_peg)
            .collect();
        Ok((board, pegs))
    }

    fn marks(&self, text: &str) -> Result<Vec<Mark>> {
        let indent = shared_indent(text);
        let mut marks = Vec::new();
        let mut line_start = 0;
        for (row, line) in text.split_inclusive('\n').enumerate() {
            let symbols = line.trim_end().char_indices().skip(indent);
            for (column, (offset, symbol)) in symbols.enumerate() {
                let start = line_start + offset;
                let span = start..start + 1;
                if row.max(column) >= bounds::DRAWING {
                    let fix = format!("keep it to {} rows and columns", bounds::DRAWING);
                    return Err(Error::input("the drawing is too large").help(fix).at(span));
                }
                if symbol == self.peg || symbol == self.empty {
                    marks.push(Mark {
                        place: Cell::new(row as i32, column as i32),
                        span,
                        has_peg: symbol == self.peg,
                    });
                } else if symbol == '\t' || !symbol.is_whitespace() {
                    return Err(self.bad_symbol(symbol).at(span));
                }
            }
            line_start += line.len();
        }
        Ok(marks)
    }

    fn bad_symbol(&self, symbol: char) -> Error {
        if symbol == '\t' {
            return Error::input("a tab has no fixed width in a drawing")
                .help("line the holes up with spaces");
        }
        let message = format!("unknown mark `{}` in the drawing", symbol.escape_debug());
        Error::input(message).help(format!(
            "`{}` is a peg, `{}` an empty hole and a space no hole; \
             for other marks set `peg` and `empty`",
            self.peg, self.empty
        ))
    }
}

/// How many characters of white space all rows begin with alike.
fn shared_indent(text: &str) -> usize {
    let mut rows = text.lines().filter(|line| !line.trim().is_empty());
    let first = rows.next().unwrap_or_default();
    let mut indent: Vec<char> = first.chars().take_while(|c| c.is_whitespace()).collect();
    for row in rows {
        let pairs = row.chars().zip(&indent);
        let shared = pairs.take_while(|(own, other)| own == *other).count();
        indent.truncate(shared);
    }
    indent.len()
}

impl Board {
    /// A board from a drawing as in a board file, with `o` for a peg and `.` for an empty hole,
    /// and the position that it shows. The lattice is `square`, `triangular` or `diagonal`.
    ///
    /// ```
    /// let (board, position) = peglab::Board::from_drawing("ell", "square", "oo.\no")?;
    /// assert_eq!(board.holes().len(), 4);
    /// assert_eq!(position.to_string(), "1, 2, 4");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn from_drawing(name: &str, lattice: &str, drawing: &str) -> Result<(Self, Position)> {
        Drawing::new(name, Lattice::parse(lattice)?).read(drawing)
    }

    /// `position` as a drawing that reads back as the same board.
    ///
    /// ```
    /// let problem = peglab::Problem::parse("triangle3", "1", "any")?;
    /// assert_eq!(problem.board().draw(problem.start()), "  .\n o o\no o o\n");
    /// # Ok::<(), peglab::Error>(())
    /// ```
    pub fn draw(&self, position: Position) -> String {
        self.draw_with(|hole| {
            let mark = if position.has_peg(hole) { PEG } else { EMPTY };
            mark.to_string()
        })
    }

    /// `position` with each peg as the number of its hole.
    pub(crate) fn draw_numbered(&self, position: Position) -> String {
        self.draw_with(|hole| {
            if position.has_peg(hole) {
                format!("{:>2}", hole.number())
            } else {
                format!("{EMPTY:>2}")
            }
        })
    }

    /// The board with any short text in each hole.
    pub(crate) fn draw_with(&self, text: impl Fn(Hole) -> String) -> String {
        let width = self.holes().map(|hole| text(hole).len()).max().unwrap_or(1);
        let half_step = width / 2 + 1;
        let left = self
            .holes()
            .map(|hole| self.across(hole))
            .min()
            .unwrap_or(0);
        let mut lines: Vec<String> = Vec::new();
        for hole in self.holes() {
            let row = self.row(hole) as usize;
            lines.resize(row + 1, String::new());
            let end = (self.across(hole) - left) as usize * half_step + width;
            let field = end - lines[row].len();
            lines[row].push_str(&format!("{:>field$}", text(hole)));
        }
        lines.join("\n") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::testing::{any_problem, seeded};

    #[test]
    fn every_way_to_draw_a_triangle_gives_the_same_board() {
        let triangle = Board::named("triangle3").unwrap();
        for text in [
            "  .\n o o\no o o",
            "\n\t   .\n\t  o o \n\t o o o\n",
            ".\noo\nooo",
            " .\n o o\n o o o",
        ] {
            let (board, pegs) = Board::from_drawing("t", "triangular", text).unwrap();
            assert!(board.has_shape_of(&triangle), "{text}");
            assert_eq!(pegs.to_string(), "2, 3, 4, 5, 6");
        }
    }

    #[test]
    fn doubtful_drawings_are_refused() {
        for text in ["  .\n o o\no o o", "o x .", "o\to .", "", &"o".repeat(65)] {
            assert!(Board::from_drawing("t", "square", text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_drawing_reads_back(problem in any_problem(6, 6)) {
            let board = problem.board();
            let text = board.draw(problem.start());
            let (read, pegs) = Drawing::new("b", board.lattice()).read(&text).unwrap();
            prop_assert!(read.has_shape_of(board));
            prop_assert_eq!(pegs, problem.start());
        }
    }
}
