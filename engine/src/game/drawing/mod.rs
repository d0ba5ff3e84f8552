//! Boards as text: reading a drawing, and making one.

mod array;
mod doubts;
mod guess;
mod labels;
mod numbered;
mod padding;
mod refusal;
mod sheet;
mod spacing;
#[cfg(test)]
mod tests;

use array::written;
use sheet::{Placed, Sheet};
use spacing::Spacing;

use super::lattice::Cell;
use super::{Board, Hole, Jump, Lattice, Position};
use crate::bounds;
use crate::error::{Error, Result};

const PEG: char = 'o';
const EMPTY: char = '.';
const BLANK: char = ' ';

/// How a drawing is to be read.
#[derive(Clone)]
pub struct Drawing<'a> {
    pub name: &'a str,
    pub lattice: Lattice,
    pub marks: Marks,
    /// Whether a key gives the lattice, which is then beyond doubt.
    pub is_lattice_stated: bool,
    /// The same for which of the usual marks is the peg.
    pub is_peg_stated: bool,
}

/// What the characters of a drawing mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks {
    pub peg: char,
    /// If it is a space, the gaps within each row are empty holes.
    pub empty: char,
    /// Those that mean no hole, as a space does. The mark of an empty hole does so where it pads the shape.
    pub none: Vec<char>,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            peg: PEG,
            empty: EMPTY,
            none: Vec::new(),
        }
    }
}

impl Marks {
    /// The marks that the text of a key gives: its characters, or one such as `-1`.
    pub fn listed_in(text: &str) -> Vec<char> {
        match array::negative_mark(text.trim()) {
            Some(mark) => vec![mark],
            None => text.chars().collect(),
        }
    }

    pub fn is_hole(&self, mark: char) -> bool {
        mark == self.peg || mark == self.empty
    }

    fn contains(&self, mark: char) -> bool {
        self.is_hole(mark) || self.none.contains(&mark)
    }

    fn all(&self) -> Vec<char> {
        [&[self.peg, self.empty], &self.none[..]].concat()
    }
}

impl<'a> Drawing<'a> {
    /// With the default marks.
    pub fn new(name: &'a str, lattice: Lattice) -> Self {
        Self {
            name,
            lattice,
            marks: Marks::default(),
            is_lattice_stated: false,
            is_peg_stated: false,
        }
    }

    /// The board that `text` shows, and the pegs on it, whatever else it could be taken for.
    pub fn read(&self, text: &str) -> Result<(Board, Position)> {
        let sheet = self.sheet(text)?;
        self.board(&sheet, &sheet.placed(|mark| self.marks.is_hole(mark)))
    }

    /// The marks of `text`, all of them known, and nothing else.
    fn sheet(&self, text: &str) -> Result<Sheet> {
        let mut sheet = self.marks_alone(&self.whole_sheet(text)?);
        let is_unknown = |mark: char| !self.marks.contains(mark);
        if let Some(unknown) = sheet.symbols().find(|symbol| is_unknown(symbol.mark)) {
            return Err(self.unknown_mark(unknown.mark).at(unknown.span()));
        }
        array::line_up(&mut sheet)?;
        if !self.marks.none.contains(&self.marks.empty) {
            return Ok(sheet);
        }
        padding::removed(&sheet, self.marks.peg).ok_or_else(|| {
            let empty = written(self.marks.empty);
            Error::input(format!(
                "`{empty}` marks both a hole and no hole, and pads no shape"
            ))
            .help("set `empty` to another mark, or take this one out of `none`")
        })
    }

    /// The rows of `text`, still with their labels.
    fn whole_sheet(&self, text: &str) -> Result<Sheet> {
        let mut sheet = Sheet::new(text)?;
        array::join_negatives(&mut sheet, &self.marks.all());
        // What can be read as a labelled row is one.
        if !self.knows_all(&self.marks_alone(&sheet)) {
            array::strip_size(&mut sheet, |rest| self.marks_alone(rest))?;
        }
        if !self.knows_all(&sheet) {
            array::break_nested_rows(&mut sheet);
        }
        Ok(sheet)
    }

    fn knows_all(&self, sheet: &Sheet) -> bool {
        sheet
            .symbols()
            .all(|symbol| self.marks.contains(symbol.mark))
    }

    /// `sheet` without its labels and rules. One that is all marks has none, whatever they spell.
    fn marks_alone(&self, sheet: &Sheet) -> Sheet {
        if self.knows_all(sheet) {
            return sheet.clone();
        }
        let stripped = labels::strip(sheet, &self.marks.all());
        let has_peg = stripped
            .symbols()
            .any(|symbol| symbol.mark == self.marks.peg);
        // If only empty holes are left, then what was taken off were the pegs.
        if self.knows_all(&stripped) && !has_peg {
            return sheet.clone();
        }
        stripped
    }

    fn board(&self, sheet: &Sheet, holes: &[Placed]) -> Result<(Board, Position)> {
        // One too many is enough for the refusal.
        let holes = &holes[..holes.len().min(bounds::HOLES + 1)];
        let spacing = Spacing::of(sheet, holes, self.lattice)?;
        let mut cells: Vec<Cell> = Vec::new();
        let mut cells_of_pegs = Vec::new();
        for hole in holes {
            let cell = spacing.cell_of(hole);
            if self.marks.empty == BLANK
                && let Some(&last) = cells.last().filter(|last| last.row == cell.row)
            {
                let gap = last.column + 1..cell.column;
                cells.extend(gap.map(|column| Cell::new(cell.row, column)));
            }
            cells.push(cell);
            if hole.symbol.mark == self.marks.peg {
                cells_of_pegs.push(cell);
            }
        }
        let board = Board::new(self.name, self.lattice, cells.iter().copied())?;
        // Cells and holes are both in reading order.
        let has_peg = |hole: &Hole| cells_of_pegs.contains(&cells[hole.index()]);
        let pegs = board.holes().filter(has_peg).collect();
        Ok((board, pegs))
    }

    fn unknown_mark(&self, mark: char) -> Error {
        let message = format!(
            "unknown mark `{}` in the drawing",
            written(mark).escape_debug()
        );
        let [peg, empty] = [self.marks.peg, self.marks.empty].map(written);
        Error::input(message).help(format!(
            "`{peg}` is a peg and `{empty}` an empty hole, and a drawing has no title; \
             for other marks set `peg` and `empty`, and `none` for no hole"
        ))
    }
}

impl Board {
    /// A board from a drawing as in a board file, with `o` for a peg and `.` for an empty hole,
    /// and the position that it shows. Every mark is a hole. The lattice is `square`, `triangular` or `diagonal`.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let (board, position) = peglab::Board::from_drawing("ell", "square", "oo.\no")?;
    /// assert_eq!(board.holes().len(), 4);
    /// assert_eq!(position.to_string(), "1, 2, 4");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn from_drawing(name: &str, lattice: &str, drawing: &str) -> Result<(Self, Position)> {
        Drawing::new(name, Lattice::parse(lattice)?).read(drawing)
    }

    /// `position` as a drawing that reads back as the same board. A board without a lattice has
    /// its holes in rows, each under its number.
    ///
    /// ```
    /// # use peglab_engine as peglab;
    /// let problem = peglab::Problem::parse("triangle3", "1", "any")?;
    /// assert_eq!(problem.board().draw(problem.start()), "  .\n o o\no o o\n");
    /// # Ok::<(), peglab_engine::Error>(())
    /// ```
    pub fn draw(&self, position: Position) -> String {
        self.draw_with(|hole| {
            let mark = if position.has_peg(hole) { PEG } else { EMPTY };
            mark.to_string()
        })
    }

    /// `position` with each peg as the number of its hole, and a star on the one that made the `last_move`.
    #[doc(hidden)]
    pub fn draw_numbered(&self, position: Position, last_move: Option<Jump>) -> String {
        let width = self.size().to_string().len().max(2);
        let drawing = self.draw_with(|hole| {
            let star = if last_move.is_some_and(|jump| jump.to == hole) {
                '*'
            } else {
                ' '
            };
            match (position.has_peg(hole), self.lattice()) {
                (true, Some(_)) => format!("{:>width$}{star}", hole.number()),
                (true, None) => format!("{PEG:>width$}{star}"),
                (false, _) => format!("{EMPTY:>width$} "),
            }
        });
        let lines: Vec<&str> = drawing.lines().map(str::trim_end).collect();
        lines.join("\n") + "\n"
    }

    /// The board with any short text in each hole.
    #[doc(hidden)]
    pub fn draw_with(&self, text: impl Fn(Hole) -> String) -> String {
        if self.lattice().is_none() {
            return numbered::rows(&self.holes().map(text).collect::<Vec<_>>());
        }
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
