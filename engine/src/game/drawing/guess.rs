//! What the marks of a drawing probably mean. A guess is only ever shown, and never applied.

use super::array::{self, MINUS_ONE};
use super::sheet::{Line, Sheet};
use super::{Drawing, Marks, labels};
use crate::game::Lattice;

/// A text with more different marks than this is hardly a drawing.
const MOST_MARKS: usize = 5;
const USUAL_PEGS: &str = "Xx*1P@+●•⬤⚫■";
const USUAL_EMPTIES: &str = "._-0H·○◯◦⚪□";
const USUAL_NONES: &str = "#-_~";
/// A shape with so many symmetries was surely meant.
const MANY_SYMMETRIES: usize = 4;
/// So many of one mark and just one of the other are a board at the start of a game.
const FEWEST_PEGS_AT_START: usize = 3;

/// The marks under which `text` is likeliest to be a board, given those of `drawing` so far.
pub fn marks(drawing: &Drawing<'_>, text: &str) -> Option<Marks> {
    let known = &drawing.marks;
    let mut sheet = drawing.whole_sheet(text).ok()?;
    for candidate in [
        labels::strip(&sheet, &[]),
        labels::strip(&sheet, &known.all()),
    ] {
        // Labels and frames bring marks of their own, and a board keeps at least two without them.
        if (2..=kinds(&sheet).len()).contains(&kinds(&candidate).len()) {
            sheet = candidate;
        }
    }
    array::line_up(&mut sheet).ok()?;
    let mut open = kinds(&sheet);
    if open.len() > MOST_MARKS {
        return None;
    }
    let mut none = known.none.clone();
    open.retain(|mark| !none.contains(mark));
    while open.len() > 2 {
        let likeliest = open
            .iter()
            .copied()
            .max_by_key(|&mark| (odds_of_none(&sheet, mark, known), count(&sheet, mark)))?;
        none.push(likeliest);
        open.retain(|&mark| mark != likeliest);
    }
    if none.is_empty()
        && let Some(&mark) = open.iter().find(|&&mark| fills_corners(&sheet, mark))
    {
        none.push(mark);
        open.retain(|&other| other != mark);
    }
    let (peg, empty) = match open[..] {
        [first, second] if is_peg_beside(&sheet, first, second, known) => (first, second),
        [first, second] => (second, first),
        [only] => {
            let spare = [known.empty, '.', '_', 'e'].into_iter();
            let mut spare = spare.filter(|mark| *mark != only && !none.contains(mark));
            (only, spare.next()?)
        }
        _ => return None,
    };
    Some(Marks { peg, empty, none })
}

/// The different marks of `sheet`.
fn kinds(sheet: &Sheet) -> Vec<char> {
    let mut kinds: Vec<char> = sheet.symbols().map(|symbol| symbol.mark).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

fn count(sheet: &Sheet, mark: char) -> usize {
    sheet.symbols().filter(|symbol| symbol.mark == mark).count()
}

/// Points for `mark` meaning no hole. Where it stands counts for more than what it looks like.
fn odds_of_none(sheet: &Sheet, mark: char, known: &Marks) -> i32 {
    let symmetries = symmetries_without(sheet, mark);
    let has_known_holes = count(sheet, known.peg) > 0 && count(sheet, known.empty) > 0;
    let is_known = known.is_hole(mark);
    let signs = [
        (is_outside(sheet, mark), 4),
        (symmetries > 1, 1),
        (symmetries >= MANY_SYMMETRIES, 2),
        (has_known_holes && !is_known, 2),
        (USUAL_NONES.contains(mark), 1),
        (mark == MINUS_ONE, 6),
        (count(sheet, mark) == 1, -2),
        (is_known && !Marks::default().is_hole(mark), -10),
    ];
    let seen = signs.iter().filter(|(is_seen, _)| *is_seen);
    seen.map(|(_, points)| points).sum()
}

/// Whether `mark` never stands between other marks of a row.
fn is_outside(sheet: &Sheet, mark: char) -> bool {
    sheet.lines.iter().all(|line| {
        let row: String = line.iter().map(|symbol| symbol.mark).collect();
        !row.trim_matches(mark).contains(mark)
    })
}

/// Whether `mark` only pads a shape out to a rectangle, as around a full cross.
fn fills_corners(sheet: &Sheet, mark: char) -> bool {
    let mut rows = sheet.lines.iter().filter(|line| !line.is_empty());
    let is_padded = |line: &Line| {
        let ends = [line[0].mark, line[line.len() - 1].mark];
        ends == [mark; 2] && line.iter().any(|symbol| symbol.mark != mark)
    };
    let has_full_row = rows
        .clone()
        .any(|line| line.iter().all(|symbol| symbol.mark != mark));
    let has_padded_ends =
        rows.next().is_some_and(is_padded) && rows.next_back().is_some_and(is_padded);
    has_full_row && has_padded_ends && is_outside(sheet, mark)
}

/// The most symmetries, on any lattice, of the shape that the other marks make.
fn symmetries_without(sheet: &Sheet, mark: char) -> usize {
    let holes = sheet.placed(|other| other != mark);
    let symmetries = |lattice| {
        let read = Drawing::new("guess", lattice).board(sheet, &holes);
        read.map_or(0, |(board, _)| board.symmetries().len())
    };
    symmetries(Lattice::Square).max(symmetries(Lattice::Triangular))
}

/// Whether `mark` is the peg, if `other` is the only other mark of a hole.
fn is_peg_beside(sheet: &Sheet, mark: char, other: char, known: &Marks) -> bool {
    let are_both_known = known.is_hole(mark) && known.is_hole(other);
    let rank = |mark: char, other: char| {
        let is_kept = |own: char, usual: char| mark == own && (are_both_known || own != usual);
        let usual = Marks::default();
        let declared =
            i32::from(is_kept(known.peg, usual.peg)) - i32::from(is_kept(known.empty, usual.empty));
        let fills_board = count(sheet, other) == 1 && count(sheet, mark) >= FEWEST_PEGS_AT_START;
        let looks = i32::from(USUAL_PEGS.contains(mark)) - i32::from(USUAL_EMPTIES.contains(mark));
        (declared, fills_board, looks, count(sheet, mark))
    };
    rank(mark, other) >= rank(other, mark)
}
