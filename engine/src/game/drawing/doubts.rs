//! The ways in which one drawing can be meant. Each doubt gives its readings, none of which has
//! that doubt any more.

use super::sheet::Sheet;
use super::spacing::Spacing;
use super::{BLANK, Drawing, EMPTY, PEG, guess, padding, written};
use crate::error::Result;
use crate::game::lattice::Cell;
use crate::game::{Board, Lattice, Position};

/// Fewer rows than this make no triangle.
const TRIANGLE_ROWS: usize = 3;

/// A text and the keys to read it by.
#[derive(Clone)]
pub struct Reading<'a> {
    pub drawing: Drawing<'a>,
    pub text: String,
    /// What sets it apart from the other readings.
    pub traits: Vec<String>,
}

impl Reading<'_> {
    /// The readings that the first doubt about the board's shape leaves. A plain drawing has none.
    pub fn of_shape(&self) -> Result<Vec<Self>> {
        let sheet = self.drawing.sheet(&self.text)?;
        if let Some(readings) = self
            .of_blank_lines(&sheet)
            .or_else(|| self.of_padding(&sheet))
        {
            return Ok(readings);
        }
        let (board, pegs) = self.drawing.read(&self.text)?;
        let readings = self
            .of_wide_columns(&sheet, &board, pegs)
            .or_else(|| self.of_lattice(&board))
            .or_else(|| self.of_slant(&sheet, &board, pegs));
        Ok(readings.unwrap_or_default())
    }

    /// The same for the position, which matters only if it is the start.
    pub fn of_position(&self, board: &Board, pegs: Position) -> Vec<Self> {
        let readings = self.of_swapped_marks(board, pegs);
        let readings = readings.or_else(|| self.of_gaps(board, pegs));
        readings.unwrap_or_default()
    }

    /// The likeliest other keys for a text that these cannot read.
    pub fn mended(&self) -> Option<Self> {
        let mut mended = self.clone();
        let drawing = &mut mended.drawing;
        if drawing.sheet(&self.text).is_err() {
            drawing.marks = guess::marks(drawing, &self.text)?;
            drawing.sheet(&self.text).ok()?;
        } else if drawing.lattice != Lattice::Triangular {
            drawing.lattice = Lattice::Triangular;
            drawing.is_lattice_stated = true;
        } else {
            return None;
        }
        Some(mended)
    }

    /// Whether a blank line parts its rows, and no key says what that means.
    pub fn has_blank_line(&self, sheet: &Sheet) -> bool {
        let parts = sheet.lines.split(Vec::is_empty);
        let parts = parts.filter(|part| !part.is_empty());
        parts.count() > 1 && !self.drawing.marks.none.contains(&BLANK)
    }

    fn of_blank_lines(&self, sheet: &Sheet) -> Option<Vec<Self>> {
        if !self.has_blank_line(sheet) {
            return None;
        }
        let mut readings = vec![self.with_none(BLANK, "one board in parts")];
        let is_double_spaced = sheet.lines.split(Vec::is_empty).all(|part| part.len() <= 1);
        let rows = self.text.lines().filter(|line| !line.trim().is_empty());
        let text = rows.collect::<Vec<_>>().join("\n");
        if is_double_spaced && text != self.text {
            readings.push(Self {
                text,
                ..self.with("rows that touch")
            });
        }
        Some(readings)
    }

    fn of_padding(&self, sheet: &Sheet) -> Option<Vec<Self>> {
        let marks = &self.drawing.marks;
        if !marks.none.is_empty() || marks.empty == BLANK {
            return None;
        }
        padding::removed(sheet, marks.peg)?;
        let empty = written(marks.empty);
        Some(vec![
            self.with_none(
                marks.empty,
                &format!("no holes where `{empty}` pads the shape"),
            ),
            self.with_none(BLANK, &format!("an empty hole at each `{empty}`")),
        ])
    }

    /// As in `o   o   .`, where no two holes would be neighbours.
    fn of_wide_columns(&self, sheet: &Sheet, board: &Board, pegs: Position) -> Option<Vec<Self>> {
        let drawing = &self.drawing;
        let has_neighbours = steps_in_rows(board).any(|step| step == 1);
        if !has_gap(board) || has_neighbours || drawing.marks.none.contains(&BLANK) {
            return None;
        }
        let holes = sheet.placed(|mark| drawing.marks.is_hole(mark));
        let spacing = Spacing::widest(&holes)?;
        let lattice = match spacing {
            Spacing::Aligned { .. } => drawing.lattice,
            Spacing::Staggered { .. } => Lattice::Triangular,
        };
        let cells = holes.iter().map(|hole| spacing.cell_of(hole));
        let close = Board::new(drawing.name, lattice, cells).ok()?;
        let has_other_lattice = drawing.is_lattice_stated && lattice != drawing.lattice;
        if has_other_lattice || close.has_shape_of(board) {
            return None;
        }
        Some(vec![
            self.redrawn(&close, pegs, "neighbours in each row"),
            self.with_none(BLANK, "gaps between the holes"),
        ])
    }

    fn of_lattice(&self, board: &Board) -> Option<Vec<Self>> {
        if self.drawing.is_lattice_stated || !looks_triangular(board) {
            return None;
        }
        let on = |lattice: Lattice, jumps: &str| {
            let mut reading = self.with(jumps);
            reading.drawing.lattice = lattice;
            reading.drawing.is_lattice_stated = true;
            reading
        };
        Some(vec![
            on(Lattice::Triangular, "jumps along three axes"),
            on(Lattice::Square, "jumps along rows and columns"),
        ])
    }

    /// Rows in columns lean one way on the triangular lattice. They may make a more regular shape
    /// if they lean the other way, or are centred.
    fn of_slant(&self, sheet: &Sheet, board: &Board, pegs: Position) -> Option<Vec<Self>> {
        let holes = sheet.placed(|mark| self.drawing.marks.is_hole(mark));
        let lattice = board.lattice()?;
        let spacing = Spacing::of(sheet, &holes, lattice).ok()?;
        if lattice != Lattice::Triangular || matches!(spacing, Spacing::Staggered { .. }) {
            return None;
        }
        let shifted = |shift: &dyn Fn(i32) -> i32| {
            let cells = board.holes().map(|hole| board.cell(hole));
            let cells = cells.map(|cell| cell + Cell::new(0, shift(cell.row)));
            Board::new(board.name(), Lattice::Triangular, cells).ok()
        };
        let mut others = Vec::from_iter(shifted(&|row| row));
        if looks_triangular(board) {
            others.extend(shifted(&|row| shift_to_centre(board, row)));
        }
        let symmetries = |board: &Board| board.symmetries().len();
        let regular = others.into_iter().max_by_key(symmetries)?;
        (symmetries(&regular) > symmetries(board)).then(|| {
            vec![
                self.redrawn(&regular, pegs, "the regular shape"),
                self.redrawn(board, pegs, "the slanted shape"),
            ]
        })
    }

    /// One peg is no puzzle, but one empty hole is.
    fn of_swapped_marks(&self, board: &Board, pegs: Position) -> Option<Vec<Self>> {
        let marks = &self.drawing.marks;
        let are_marks_stated =
            self.drawing.is_peg_stated || (marks.peg, marks.empty) != (PEG, EMPTY);
        if are_marks_stated || pegs.pegs() != 1 || board.count_moves(board.complement(pegs)) == 0 {
            return None;
        }
        let with_marks = |peg: char, empty: char| {
            let mut reading = self.with(&format!("`{peg}` as the peg"));
            reading.drawing.marks.peg = peg;
            reading.drawing.marks.empty = empty;
            reading.drawing.is_peg_stated = true;
            reading
        };
        Some(vec![with_marks(EMPTY, PEG), with_marks(PEG, EMPTY)])
    }

    fn of_gaps(&self, board: &Board, pegs: Position) -> Option<Vec<Self>> {
        if pegs != board.full() || !has_gap(board) || !self.drawing.marks.none.is_empty() {
            return None;
        }
        let mut filled = self.with("an empty hole in each gap");
        filled.drawing.marks.empty = BLANK;
        Some(vec![filled, self.with_none(BLANK, "no hole in a gap")])
    }

    fn with(&self, new_trait: &str) -> Self {
        let mut reading = self.clone();
        reading.traits.push(new_trait.to_string());
        reading
    }

    fn with_none(&self, mark: char, new_trait: &str) -> Self {
        let mut reading = self.with(new_trait);
        reading.drawing.marks.none.push(mark);
        reading
    }

    /// A reading that no key gives, and so needs the plain drawing of its `board`.
    fn redrawn(&self, board: &Board, pegs: Position, new_trait: &str) -> Self {
        let mut reading = self.with(new_trait);
        let drawing = &mut reading.drawing;
        drawing.lattice = board.lattice().unwrap_or(drawing.lattice);
        drawing.is_lattice_stated |= drawing.lattice != Lattice::Square;
        let marks = &mut drawing.marks;
        marks.none.retain(|&mark| mark != marks.empty);
        let own = |mark: char| match mark {
            PEG => written(marks.peg),
            EMPTY => written(marks.empty),
            other => other.to_string(),
        };
        reading.text = board.draw(pegs).chars().map(own).collect();
        reading
    }
}

/// Whether some row lacks a hole between two of its own.
fn has_gap(board: &Board) -> bool {
    steps_in_rows(board).any(|step| step > 1)
}

/// The columns from each hole to the next in its row.
fn steps_in_rows(board: &Board) -> impl Iterator<Item = i32> {
    let pairs = board.holes().zip(board.holes().skip(1));
    let steps = pairs.map(|(hole, next)| board.cell(next) - board.cell(hole));
    steps.filter(|step| step.row == 0).map(|step| step.column)
}

/// Whether the rows are whole, and grow by one hole each, or shrink so, or first grow and then shrink.
fn looks_triangular(board: &Board) -> bool {
    let mut lengths: Vec<i32> = Vec::new();
    for hole in board.holes() {
        let row = board.row(hole) as usize;
        lengths.resize(row + 1, 0);
        lengths[row] += 1;
    }
    let changes = lengths.windows(2).map(|pair| pair[1] - pair[0]);
    let mut after_growth = changes.skip_while(|&change| change == 1);
    lengths.len() >= TRIANGLE_ROWS && !has_gap(board) && after_growth.all(|change| change == -1)
}

/// The columns by which `row` must move for its middle to stand below that of the first.
fn shift_to_centre(board: &Board, row: i32) -> i32 {
    let middle = |row: i32| {
        let holes = board.holes().filter(|&hole| board.row(hole) == row);
        let places: Vec<i32> = holes.map(|hole| board.across(hole)).collect();
        places.iter().sum::<i32>() / places.len().max(1) as i32
    };
    (middle(0) - middle(row)) / 2
}
