//! How the characters of a drawing stand for columns.

use super::sheet::{Placed, Sheet};
use crate::error::{Error, Result};
use crate::game::Lattice;
use crate::game::lattice::Cell;

#[derive(Clone, Copy)]
pub enum Spacing {
    /// A hole in every so many characters: 1 for `ooo`, and 2 for `o o o`.
    Aligned { pitch: i32 },
    /// Each row is half a step from the one above, as a triangle is drawn.
    Staggered { half_step: i32 },
}

impl Spacing {
    /// The spacing of `holes`, which are on `sheet`.
    pub fn of(sheet: &Sheet, holes: &[Placed], lattice: Lattice) -> Result<Self> {
        if any_touch(holes, 1) {
            return Ok(Self::Aligned { pitch: 1 });
        }
        let widest = common_step(holes);
        let shown = shown_pitch(sheet, holes);
        if lattice == Lattice::Triangular {
            let half_step = if shown.is_some() { widest.max(1) } else { 1 };
            let rows_alternate = holes.iter().any(|hole| {
                let rows_down = hole.place.row - holes[0].place.row;
                rows_down % 2 == 1
            });
            let is_staggered = !any_touch(holes, half_step)
                && first_out_of_step(holes, half_step, half_step).is_none();
            if is_staggered && (shown.is_none() || rows_alternate) {
                return Ok(Self::Staggered { half_step });
            }
        }
        if let Some(pitch) = shown {
            return Ok(Self::Aligned { pitch });
        }
        let Some(hole) = first_out_of_step(holes, 1, 0) else {
            return Ok(Self::Aligned { pitch: 2 });
        };
        if widest > 1 {
            return Ok(Self::Aligned { pitch: widest });
        }
        let fix = "put a hole in every second column; rows shift by half a step only with \
                   lattice = \"triangular\", and then every row must";
        Err(Error::input("this hole is out of step with the first one")
            .help(fix)
            .at(hole.symbol.span()))
    }

    /// The spacing by which the closest of `holes` in a row are neighbours, if there is one.
    pub fn widest(holes: &[Placed]) -> Option<Self> {
        let step = common_step(holes).max(1);
        if any_touch(holes, step) {
            return Some(Self::Aligned { pitch: step });
        }
        let is_staggered =
            any_touch(holes, 2 * step) && first_out_of_step(holes, step, step).is_none();
        is_staggered.then_some(Self::Staggered { half_step: step })
    }

    pub fn cell_of(self, hole: &Placed) -> Cell {
        let Cell { row, column } = hole.place;
        match self {
            Self::Aligned { pitch } => Cell::new(row, column / pitch),
            Self::Staggered { half_step } => Cell::new(row, (column / half_step + row) / 2),
        }
    }
}

/// The width of a column, where labels, dividers or the marks for no hole show it.
fn shown_pitch(sheet: &Sheet, holes: &[Placed]) -> Option<i32> {
    let mut marks = sheet.placed(|_| true);
    // A line without a hole may be a border, which keeps to no columns.
    marks.retain(|mark| holes.iter().any(|hole| hole.place.row == mark.place.row));
    let has_fillers = marks.len() > holes.len();
    if !has_fillers && !sheet.is_divided && sheet.label_step.is_none() {
        return None;
    }
    let pitch = gcd(common_step(&marks), sheet.label_step.unwrap_or(0));
    let is_tight = any_touch(&marks, 1) || sheet.label_step == Some(1);
    (pitch > 1 || is_tight).then_some(pitch.max(1))
}

/// Whether two marks in a row are just `step` characters apart.
fn any_touch(marks: &[Placed], step: i32) -> bool {
    let touch = |pair: &[Placed]| pair[1].place - pair[0].place == Cell::new(0, step);
    marks.windows(2).any(touch)
}

/// The longest step that leads from any mark's column to any other's, or 0 if all are in one.
fn common_step(marks: &[Placed]) -> i32 {
    let steps = marks.windows(2);
    let steps = steps.map(|pair| (pair[1].place.column - pair[0].place.column).abs());
    steps.fold(0, gcd)
}

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 { a } else { gcd(b, a % b) }
}

/// The first mark that is an odd number of half steps from the first of all, once each row has
/// been moved `shift` characters further than the one above.
fn first_out_of_step(marks: &[Placed], half_step: i32, shift: i32) -> Option<&Placed> {
    let phase = |mark: &Placed| (mark.place.column + shift * mark.place.row) % (2 * half_step);
    let first = marks.first()?;
    marks.iter().find(|mark| phase(mark) != phase(first))
}
