//! Boards as text: reading a drawing, and making one.

use super::{Board, Hole, Lattice, Position};
use crate::bounds;
use crate::error::{Error, Result};

/// How a drawing is to be read.
pub struct Drawing<'a> {
    pub name: &'a str,
    pub lattice: Lattice,
    pub peg: char,
    pub empty: char,
}

/// A hole in a drawing.
struct Mark {
    row: i32,
    column: i32,
    byte: usize,
    has_peg: bool,
}

impl<'a> Drawing<'a> {
    /// With the default marks.
    pub fn new(name: &'a str, lattice: Lattice) -> Self {
        Self {
            name,
            lattice,
            peg: 'o',
            empty: '.',
        }
    }

    /// The board that `text` shows, and the pegs on it.
    pub fn read(&self, text: &str) -> Result<(Board, Position)> {
        let marks = self.marks(text)?;
        let is_spaced = marks
            .windows(2)
            .all(|pair| pair[0].row != pair[1].row || pair[1].column > pair[0].column + 1);
        let out_of_step = |slant: i32| {
            let parity = |mark: &Mark| (mark.column + slant * mark.row) % 2;
            marks.iter().find(|mark| parity(mark) != parity(&marks[0]))
        };
        let is_centred =
            is_spaced && self.lattice == Lattice::Triangular && out_of_step(1).is_none();
        if let Some(mark) = out_of_step(0).filter(|_| is_spaced && !is_centred) {
            return Err(Error::input("this hole is out of step with the first one").at(mark.byte..mark.byte + 1).help(
                "put a hole in every second column; rows shift by half a step only with lattice = \"triangular\", \
                 and then every row must",
            ));
        }
        let column = |mark: &Mark| match (is_centred, is_spaced) {
            (true, _) => (mark.column + mark.row) / 2,
            (_, true) => mark.column / 2,
            _ => mark.column,
        };
        let board = Board::new(
            self.name,
            self.lattice,
            marks.iter().map(|mark| (mark.row, column(mark))),
        )?;
        let pegs = board
            .holes()
            .filter(|hole| marks[hole.index()].has_peg)
            .collect();
        Ok((board, pegs))
    }

    fn marks(&self, text: &str) -> Result<Vec<Mark>> {
        let margin = shared_indent(text);
        let (mut marks, mut line_start) = (Vec::new(), 0);
        for (row, line) in text.split_inclusive('\n').enumerate() {
            for (column, (at, symbol)) in line.trim_end().char_indices().skip(margin).enumerate() {
                let byte = line_start + at;
                let refuse =
                    |why: String, fix: String| Err(Error::input(why).help(fix).at(byte..byte + 1));
                if row.max(column) >= bounds::DRAWING {
                    return refuse(
                        "the drawing is too large".into(),
                        format!("keep it to {} rows and columns", bounds::DRAWING),
                    );
                } else if symbol == self.peg || symbol == self.empty {
                    marks.push(Mark {
                        row: row as i32,
                        column: column as i32,
                        byte,
                        has_peg: symbol == self.peg,
                    });
                } else if symbol == '\t' {
                    return refuse(
                        "a tab has no fixed width in a drawing".into(),
                        "line the holes up with spaces".into(),
                    );
                } else if !symbol.is_whitespace() {
                    let fix = format!(
                        "`{}` is a peg, `{}` an empty hole and a space no hole; for other marks set `peg` and `empty`",
                        self.peg, self.empty
                    );
                    return refuse(
                        format!("unknown mark `{}` in the drawing", symbol.escape_debug()),
                        fix,
                    );
                }
            }
            line_start += line.len();
        }
        Ok(marks)
    }
}

/// How many characters of white space all rows begin with alike.
fn shared_indent(text: &str) -> usize {
    let mut rows = text.lines().filter(|line| !line.trim().is_empty());
    let first = rows.next().unwrap_or_default();
    let indent = || first.chars().take_while(|c| c.is_whitespace());
    rows.map(|row| {
        indent()
            .zip(row.chars())
            .take_while(|(a, b)| a == b)
            .count()
    })
    .fold(indent().count(), usize::min)
}

impl Board {
    /// A board from a drawing as in a board file, with `o` for a peg and `.` for an empty hole,
    /// and the position that it shows. The lattice is `square`, `triangular` or `diagonal`.
    pub fn from_drawing(name: &str, lattice: &str, drawing: &str) -> Result<(Self, Position)> {
        Drawing::new(name, Lattice::parse(lattice)?).read(drawing)
    }

    /// `position` as a drawing that reads back as the same board.
    pub fn draw(&self, position: Position) -> String {
        self.draw_with(|hole| if position.has_peg(hole) { "o" } else { "." }.to_string())
    }

    /// `position` with each peg as the number of its hole.
    pub(crate) fn draw_numbered(&self, position: Position) -> String {
        self.draw_with(|hole| {
            format!(
                "{:>2}",
                if position.has_peg(hole) {
                    hole.to_string()
                } else {
                    ".".to_string()
                }
            )
        })
    }

    /// The board with any short text in each hole.
    pub(crate) fn draw_with(&self, text: impl Fn(Hole) -> String) -> String {
        let width = self.holes().map(|hole| text(hole).len()).max().unwrap_or(1);
        let across = |hole| self.lattice().across(self.cell(hole));
        let left = self.holes().map(across).min().unwrap_or(0);
        let mut rows: Vec<String> = Vec::new();
        for hole in self.holes() {
            rows.resize(self.cell(hole).0 as usize + 1, String::new());
            let row = &mut rows[self.cell(hole).0 as usize];
            let field = (across(hole) - left) as usize * (width / 2 + 1) + width - row.len();
            row.push_str(&format!("{:>field$}", text(hole)));
        }
        rows.join("\n") + "\n"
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
            let (read, pegs) = Drawing::new("b", board.lattice()).read(&board.draw(problem.start())).unwrap();
            prop_assert!(read.has_shape_of(board));
            prop_assert_eq!(pegs, problem.start());
        }
    }
}
